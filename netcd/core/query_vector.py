"""A query vector as users give it: numbers, their text, or a file."""

import re
from collections.abc import Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np

from netcd.core.file_guard import note_input
from netcd.errors import UsageError
from netcd.mentions import arg

_LARGEST = 1e150
_FORMS = "Give numbers such as 0.1,0.2, a JSON list, or a file: @FILE, in Python a pathlib.Path."


def numbers_of(value: Any) -> tuple[float, ...]:
    """From text, or from anything that NumPy takes for one row of numbers."""
    given = (
        re.split(r"\s*[,;]\s*|\s+", value.strip("[] \t\r\n")) if isinstance(value, str) else value
    )
    try:
        numbers = np.asarray(given if isinstance(given, Mapping | Set) else list(given), np.float64)
    except (OverflowError, TypeError, ValueError):
        raise UsageError(f"{arg('query')} is no vector: {repr(value)[:60]}.", _FORMS) from None
    if not numbers.size or numbers.size not in numbers.shape:
        raise UsageError(f"{arg('query')} must be one vector, not of the shape {numbers.shape}.")
    numbers = numbers.ravel()
    for place in np.flatnonzero(~(np.abs(numbers) <= _LARGEST))[:1].tolist():
        raise UsageError(
            f"Number {place + 1:,} of {arg('query')} is {numbers[place]:g}.",
            f"Each must be finite, and of a size up to {_LARGEST:g}.",
        )
    return tuple(numbers.tolist())


def from_npy(name: str) -> tuple[float, ...]:
    note_input(name)
    try:
        return numbers_of(np.load(Path(name).expanduser(), allow_pickle=False))
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}.") from None
    except (EOFError, ValueError):
        raise UsageError(f"{name} holds no NumPy array of numbers.") from None
