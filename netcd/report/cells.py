"""Values as the page writes them: lists and key figures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

ROWS = 200_000
"""The most that a table holds."""
_CHARACTERS = 400
_ITEMS = 12


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def figure(value: Any) -> str:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.3g}"
    if isinstance(value, Mapping):
        value = [f"{key}: {figure(item)}" for key, item in value.items()]
    if isinstance(value, list | tuple):
        more = [f"… {len(value):,} in all"] if len(value) > _ITEMS else []
        return ", ".join([*map(figure, value[:_ITEMS]), *more])
    text = "" if value is None else str(value)
    return text if len(text) <= _CHARACTERS else text[: _CHARACTERS - 1] + "…"
