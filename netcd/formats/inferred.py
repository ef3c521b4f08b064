"""What netcd inferred about each file, and what it left out: gathered, and printed in one place."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from netcd.core.plurals import counted

log = logging.getLogger(__name__)


@dataclass
class _Notes:
    facts: dict[str, list[str]] = field(default_factory=dict)
    omissions: dict[str, list[str]] = field(default_factory=dict)
    sheets: dict[str, dict[str, bool]] = field(default_factory=dict)
    """Whether each sheet of a workbook was read, for any of the options that name the file."""


_NOTES: ContextVar[_Notes] = ContextVar("notes")


def note(file: str, *facts: str) -> None:
    _NOTES.get(_Notes()).facts.setdefault(file, []).extend(facts)


def left_out(file: str, what: str) -> None:
    _NOTES.get(_Notes()).omissions.setdefault(file, []).append(what)


def note_sheets(file: str, names: Iterable[str], read: Iterable[str]) -> None:
    sheets = _NOTES.get(_Notes()).sheets
    sheets[file] = dict.fromkeys(names, False) | sheets.get(file, {}) | dict.fromkeys(read, True)


@contextmanager
def reported() -> Iterator[None]:
    """At its end, a line for each file that was read, and a warning for what was left out."""
    notes = _Notes()
    token = _NOTES.set(notes)
    try:
        yield
    finally:
        for file, sheets in notes.sheets.items():
            if unread := [repr(name) for name, read in sheets.items() if not read]:
                left_out(file, f"{counted(len(unread), 'sheet')} not read: {', '.join(unread)}")
        _NOTES.reset(token)
        for file, facts in notes.facts.items():
            log.info("Read %s: %s.", file, ", ".join(dict.fromkeys(facts)))
        for file, omissions in notes.omissions.items():
            log.warning("Left out of %s: %s.", file, "; ".join(dict.fromkeys(omissions)))
