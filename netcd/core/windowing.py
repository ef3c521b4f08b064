"""How time is cut into windows. Plain data."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from netcd.core.parameters import Help, check_fields
from netcd.errors import ExclusionError, UsageError, closest
from netcd.mentions import arg

Every = Annotated[
    str | float | None,
    Help(
        f"Start a window of {arg('time')} each day, week, month or year, each 6h or 2w, or each N "
        "in the column's own unit.",
        metavar="PERIOD",
    ),
]
Span = Annotated[
    str | float | None,
    Help(f"How long a window lasts. More than {arg('every')} makes them slide.", metavar="PERIOD"),
]
Growing = Annotated[bool, Help("Let each window hold all earlier edges too.")]
TimeZone = Annotated[
    str | None,
    Help(
        "The zone of days, months and any time without an offset, as in Europe/Paris (UTC).",
        metavar="ZONE",
    ),
]

_WORDS = {word: word[0] for word in ("second", "minute", "hour", "day", "week", "quarter", "year")}
_UNITS = {
    **{word + s: unit for word, unit in (_WORDS | {"month": "mo"}).items() for s in ("", "s")},
    **{unit: unit for unit in ("s", "h", "d", "w", "mo", "y")},
    "min": "m",
}
PERIOD_HINT = "Write day, week, month or year, or a length such as 6h, '10 days' or '3 months'."


class Period(NamedTuple):
    """A length of time. Without a unit, it is in that of the column."""

    length: float
    unit: str = ""
    """As Polars spells it."""

    @classmethod
    def of(cls, value: object) -> "Period":
        text = str(value).strip().lower()
        if spelled := re.fullmatch(r"([1-9]\d{0,3})? *([a-z]+)", text):
            if spelled[2] in _UNITS:
                return cls(int(spelled[1] or 1), _UNITS[spelled[2]])
        elif re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text):
            if not 0 < float(text) < 2**63:
                raise UsageError(f"A window cannot be {value} long.", PERIOD_HINT)
            return cls(int(text) if text.isdigit() else float(text))
        raise UsageError(f"{value!r} is not a window.", PERIOD_HINT)

    def __str__(self) -> str:
        return f"{self.length}{self.unit}"


@dataclass(frozen=True)
class Windowing:
    """What a command or a step takes to run its method on each window of time."""

    every: Every = None
    span: Span = None
    growing: Growing = False

    def __post_init__(self) -> None:
        check_fields(self)
        if self.every is None:
            for name in self.stated:
                raise UsageError(f"{arg(name)} needs {arg('every')}.")
            return
        if self.growing and self.span is not None:
            raise ExclusionError(f"{arg('growing', True)} and {arg('span')} exclude each other.")
        if bool(Period.of(self.every).unit) != bool(self.length.unit):
            raise UsageError(f"Give {arg('every')} and {arg('span')} both a unit, or neither.")

    @property
    def length(self) -> Period:
        return Period.of(self.every if self.span is None else self.span)

    @property
    def stated(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {k: v for k, v in vars(self).items() if v is not None and v is not False}


def require_time(time: str | None) -> None:
    if time is None:
        raise UsageError(
            f"{arg('every')} needs {arg('time')}.",
            f"Name the edges' times in the projection: {arg('time', 'COLUMN')}.",
        )


def check_zone(name: str) -> None:
    try:
        known = ZoneInfo(name).key in available_timezones()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        known = False
    if not known:
        near = closest(name, available_timezones())
        hint = f"Did you mean {near!r}?" if near else "Name one such as 'America/New_York'."
        raise UsageError(f"There is no time zone {name!r}.", hint)
