"""Logging of notes and warnings, worded for the interface and muted for internal work."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from netcd.core.held_notes import is_held
from netcd.mentions import MARK, interface

_muted = ContextVar("netcd_muted", default=False)


@contextmanager
def muted() -> Iterator[None]:
    """Drop the notes and warnings of this context, and of the chunks of work that it starts."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)


def _is_heard(record: logging.LogRecord) -> bool:
    if MARK in (text := record.getMessage()):
        record.msg, record.args = interface.get().advice(text, keep=1), ()
    return record.levelno >= logging.ERROR or not (_muted.get() or is_held(record))


def add_filters() -> None:
    """A logger's filter does not reach its children, so each module's gets one, loaded or not."""
    package = Path(__file__).parents[1]
    for folder, inner, files in os.walk(package):
        inner[:] = [name for name in inner if name != "__pycache__"]
        prefix = ".".join(Path(folder).relative_to(package.parent).parts)
        for name in (f"{prefix}.{file[:-3]}" for file in files if file.endswith(".py")):
            logging.getLogger(name.removesuffix(".__init__")).addFilter(_is_heard)
