"""Dates, date-times, years and Unix times on one scale, so that any can be compared with any.

A `zone` is that of whatever has no offset, in a column or alone. None stands for UTC.
"""

import math
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import cast
from zoneinfo import ZoneInfo

import polars as pl

from netcd.errors import InputError, UsageError
from netcd.mentions import arg

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DAY = 86_400 * 10**6
_SPELLINGS = (
    "%Y-%m",
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%b %Y",
    "%B %Y",
)
_LEAST_SECONDS = 10**8  # 1973: smaller numbers may just count steps
PER_SECOND = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}


def moment(text: object, zone: str | None = None) -> float | datetime | None:
    """A number or a date-time, if the text is one."""
    text, clock = str(text).strip(), ZoneInfo(zone) if zone else UTC
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        return float(text) if math.isfinite(float(text)) else None
    with suppress(ValueError):
        found = datetime.fromisoformat(text)
        return found if found.tzinfo else found.replace(tzinfo=clock)
    for spelling in _SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), spelling).replace(tzinfo=clock)
    return None


def comparable(
    column: pl.Series, value: object, zone: str | None = None
) -> tuple[pl.Series, float]:
    """A column of times and one time, as numbers on the same scale."""
    bound, column = moment(value, zone), typed(column, zone)
    if bound is None:
        raise UsageError(
            f"{value!r} is not a time.",
            "Write it as 2020-03-31, 2020-03-31T14:00, a year or Unix seconds.",
        )
    if column.dtype.is_numeric() and not isinstance(bound, datetime):
        alone = pl.Series([float(bound)])
        among_them = (column <= bound).any() and (column >= bound).any()
        if among_them or unit_of(column) is None or unit_of(alone) in (None, unit_of(column)):
            return column, bound
    return microseconds(column, zone), _microseconds_of(bound, zone)


def _microseconds_of(time: float | datetime, zone: str | None) -> float:
    if isinstance(time, datetime):
        return (time - _EPOCH) // timedelta(microseconds=1)
    return cast(float, microseconds(pl.Series([float(time)]), zone).item())


def typed(column: pl.Series, zone: str | None = None) -> pl.Series:
    """Text as the numbers or the date-times that it spells."""
    if column.dtype.is_numeric() or column.dtype in (pl.Date, pl.Datetime):
        return column
    texts = column.drop_nulls().unique().sort().to_list()
    moments = [moment(text, zone) for text in texts]
    if None in moments:
        raise InputError(
            f"{column.name!r} must hold times, but holds {texts[moments.index(None)]!r}.",
            "Times are dates, date-times, years or Unix seconds.",
        )
    if any(isinstance(found, datetime) for found in moments):
        ticks = [_microseconds_of(found, zone) for found in moments if found is not None]
        placed = pl.Datetime("us", "UTC" if zone else None)  # so that the zone applies only once
        return column.replace_strict(texts, ticks, default=None).cast(placed)
    return column.cast(pl.String).str.strip_chars().cast(pl.Float64)


def unit_of(numbers: pl.Series) -> str | None:
    """What the size of the numbers says that they are."""
    if not numbers.count():
        return None
    low, high = cast(tuple[float, float], (numbers.min(), numbers.max()))
    size = max(abs(low), abs(high))
    if size <= 9999 and high >= 1000:
        return "years"
    if low >= 10**7 and high <= 3 * 10**7 and not _days(numbers.drop_nulls()).has_nulls():
        return "days"
    fitting = (unit for unit, ticks in PER_SECOND.items() if size >= _LEAST_SECONDS * ticks)
    return max(fitting, key=PER_SECOND.__getitem__, default=None)


def check_seconds(numbers: pl.Series, unit: str, option: str) -> None:
    """Numbers that as seconds would not fill a day count something else, as Excel's dates do."""
    if unit not in ("s", "m", "h") and (numbers.abs() < 86_400).all():
        raise InputError(
            f"{numbers.name!r} holds numbers such as {numbers.drop_nulls()[0]}, which are neither "
            "dates nor Unix times.",
            f"If they are a spreadsheet's dates, read the file with "
            f"{arg('date_column', numbers.name)}. "
            f"Give {arg(option)} a bare number for a length in the column's own unit.",
        )


def _days(numbers: pl.Series) -> pl.Series:
    """20200331 as a date."""
    return numbers.cast(pl.Int64).cast(pl.String).str.to_date("%Y%m%d", strict=False)


def microseconds(times: pl.Series, zone: str | None = None) -> pl.Series:
    """Since 1970 began in UTC."""
    if times.dtype.is_numeric():
        unit = unit_of(times)
        if unit == "years":
            times = pl.select(pl.date(pl.lit(times).cast(pl.Int32), 1, 1)).to_series()
        elif unit == "days":
            times = _days(times)
        else:
            return (times.cast(pl.Float64) * microseconds_in(unit)).round()
    ticks = times.dt.epoch("us")
    return (
        ticks if zone is None or getattr(times.dtype, "time_zone", None) else _placed(ticks, zone)
    )


def _placed(shown: pl.Series, zone: str) -> pl.Series:
    """A time that clocks show twice is the first. One that they skip keeps the earlier offset."""

    def instants(ticks: pl.Series) -> pl.Series:
        walls = ticks.cast(pl.Datetime("us")).dt
        return walls.replace_time_zone(zone, ambiguous="earliest", non_existent="null").dt.epoch()

    found = instants(shown)
    if found.null_count() == shown.null_count():
        return found
    return found.zip_with(found.is_not_null(), instants(shown - DAY) + DAY)


def local(instants: pl.Series, zone: str | None) -> pl.Series:
    """What the clocks of a zone show at these `microseconds`."""
    if zone is None:
        return instants.cast(pl.Int64).cast(pl.Datetime("us"))
    moments = instants.cast(pl.Int64).cast(pl.Datetime("us", "UTC"))
    return moments.dt.convert_time_zone(zone).dt.replace_time_zone(None)


def are_dates(column: pl.Series, zone: str | None) -> bool:
    """Whether no time of day is given, or only midnight."""
    if column.dtype.is_numeric():
        return unit_of(column) == "days"
    shown = (
        local(microseconds(column, zone), zone)
        if getattr(column.dtype, "time_zone", None)
        else column
    )
    return not (shown.dt.epoch("us") % DAY).sum()


def microseconds_in(unit: str | None) -> float:
    """In one tick of a Unix time. Numbers without a unit are seconds."""
    return 1e6 / PER_SECOND[unit or "seconds"]
