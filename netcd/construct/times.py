"""Dates, date-times, years and Unix times on one scale, so that any can be compared with any."""

import math
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import polars as pl

from netcd.errors import InputError, UsageError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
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


def moment(text: object) -> float | datetime | None:
    """A number or a date-time, if the text is one. Without a zone, it is in UTC."""
    text = str(text).strip()
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        return float(text) if math.isfinite(float(text)) else None
    with suppress(ValueError):
        found = datetime.fromisoformat(text)
        return found if found.tzinfo else found.replace(tzinfo=UTC)
    for spelling in _SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), spelling).replace(tzinfo=UTC)
    return None


def comparable(column: pl.Series, value: object) -> tuple[pl.Series, float]:
    """A column of times and one time, as numbers on the same scale."""
    bound, column = moment(value), typed(column)
    if bound is None:
        raise UsageError(
            f"{value!r} is not a time.",
            "Write it as 2020-03-31, 2020-03-31T14:00, a year or Unix seconds.",
        )
    if isinstance(bound, datetime):
        return microseconds(column), (bound - _EPOCH) // timedelta(microseconds=1)
    alone = pl.Series([float(bound)])
    if column.dtype.is_numeric():
        among_them = (column <= bound).any() and (column >= bound).any()
        if among_them or unit_of(column) is None or unit_of(alone) in (None, unit_of(column)):
            return column, bound
    return microseconds(column), microseconds(alone).item()


def typed(column: pl.Series) -> pl.Series:
    """Text as the numbers or the date-times that it spells."""
    if column.dtype.is_numeric() or column.dtype in (pl.Date, pl.Datetime):
        return column
    texts = column.drop_nulls().unique().sort().to_list()
    moments = [moment(text) for text in texts]
    if None in moments:
        raise InputError(
            f"{column.name!r} must hold times, but holds {texts[moments.index(None)]!r}.",
            "Times are dates, date-times, years or Unix seconds.",
        )
    if any(isinstance(found, datetime) for found in moments):
        ticks = [comparable(pl.Series([_EPOCH]), text)[1] for text in texts]
        return column.replace_strict(texts, ticks, default=None).cast(pl.Datetime("us"))
    return column.cast(pl.String).str.strip_chars().cast(pl.Float64)


def unit_of(numbers: pl.Series) -> str | None:
    """What the size of the numbers says that they are."""
    numbers = numbers.drop_nulls()
    if (numbers.abs() <= 9999).all() and (numbers >= 1000).any():
        return "years"
    if numbers.is_between(10**7, 3 * 10**7).all() and not _days(numbers).has_nulls():
        return "days"
    sizes = numbers.cast(pl.Float64).abs()
    fitting = (
        unit for unit, ticks in PER_SECOND.items() if (sizes >= _LEAST_SECONDS * ticks).any()
    )
    return max(fitting, key=PER_SECOND.__getitem__, default=None)


def _days(numbers: pl.Series) -> pl.Series:
    """20200331 as a date."""
    return numbers.cast(pl.Int64).cast(pl.String).str.to_date("%Y%m%d", strict=False)


def microseconds(times: pl.Series) -> pl.Series:
    """Since 1970, in UTC."""
    if not times.dtype.is_numeric():
        return times.dt.epoch("us")
    unit = unit_of(times)
    if unit == "years":
        return pl.select(pl.date(pl.lit(times).cast(pl.Int32), 1, 1)).to_series().dt.epoch("us")
    if unit == "days":
        return _days(times).dt.epoch("us")
    return (times.cast(pl.Float64) * microseconds_in(unit)).round()


def microseconds_in(unit: str | None) -> float:
    """In one tick of a Unix time. Numbers without a unit are seconds."""
    return 1e6 / PER_SECOND[unit or "seconds"]
