"""Warnings that a task will take long: from its size, and from the pace of its first steps."""

import logging
from time import monotonic

log = logging.getLogger(__name__)

_SECONDS_OF_EVIDENCE = 2
_LONG = 2 * 60
_UNITS = (("years", 365 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60))


def guess(description: str, seconds: float, hint: str) -> None:
    if seconds > _LONG:
        log.warning("%s may take %s or more, by its size. %s", description, _roughly(seconds), hint)


class Forecast:
    """The clock starts after the first step, which also pays for compiling and for sending data."""

    def __init__(self, description: str, total: int, hint: str) -> None:
        self._description, self._hint = description, hint
        self._left, self._timed = total, 0
        self._start: float | None = None
        self._warned = False

    def advance(self, steps: int) -> None:
        self._left -= steps
        if self._start is None:
            self._start = monotonic()
            return
        self._timed += steps
        elapsed = monotonic() - self._start
        if self._warned or not self._timed or elapsed < _SECONDS_OF_EVIDENCE:
            return
        if (seconds := elapsed / self._timed * self._left) > _LONG:
            self._warned = True
            pace = f"{self._description} will take about {_roughly(seconds)} at this pace."
            log.warning("%s", f"{pace} {self._hint}".strip())


def _roughly(seconds: float) -> str:
    unit, count = next((unit, seconds / size) for unit, size in _UNITS if seconds >= 2 * size)
    return f"{float(f'{count:.2g}'):,.0f} {unit}"
