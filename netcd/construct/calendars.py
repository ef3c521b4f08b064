"""Where windows of time begin and end."""

import logging
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl

from netcd.construct import times
from netcd.core.network import Array
from netcd.core.windowing import PERIOD_HINT, Period, Windowing
from netcd.errors import InputError, UsageError
from netcd.executor import map_chunks, spans
from netcd.mentions import arg

log = logging.getLogger(__name__)

MOST_WINDOWS = 100_000
_CLOCK = {"s": 10**6, "m": 60 * 10**6, "h": 3_600 * 10**6}
_DAYS = {"d": 1, "w": 7, "mo": 30.44, "q": 91.31, "y": 365.25}
_MICROSECONDS = _CLOCK | {unit: round(days * times.DAY) for unit, days in _DAYS.items()}
_YEARS_1_TO_9999 = (-719_161 * times.DAY, 2_932_895 * times.DAY)


@dataclass(frozen=True)
class Bounds:
    """Times, and the windows over them, on one scale. A window ends just before its stop."""

    times: Array
    starts: Array
    stops: Array
    names: pl.Series
    """Each start as it is shown: ISO text, or a number where the times are plain numbers."""
    ends: pl.Series

    def grouped(self) -> tuple[Array, Array, Array]:
        """An order of the times in which each window is one run, and where each starts and stops.

        Between two bounds they keep their order, so a radix sort of small numbers will do.
        """
        marks = np.union1d(self.starts, self.stops)

        def marks_passed(first: int, stop: int) -> Array:
            found = np.searchsorted(marks, self.times[first:stop], "right")
            return found.astype(np.min_scalar_type(len(marks)))

        passed = np.concatenate(list(map_chunks(marks_passed, spans(len(self.times), 2**17))))
        earlier = np.bincount(passed, minlength=len(marks)).cumsum()
        order = np.argsort(passed, kind="stable")
        lows, highs = (earlier[np.searchsorted(marks, end)] for end in (self.starts, self.stops))
        return order, lows, highs


def window_starts(column: pl.Series, window: str, zone: str | None = None) -> pl.Series:
    """The start of each time's window. A bare number is in the column's own unit."""
    period = Period.of(window)
    if not period.unit:
        return _floor(column, period.length)
    moments = _instants(times.typed(column, zone), zone).cast(pl.Datetime("us"))
    if zone:
        moments = moments.dt.convert_time_zone(zone)
    starts = moments.dt.truncate(str(period)).alias(column.name)
    return starts if period.unit in _CLOCK else starts.dt.date()


def bounds(column: pl.Series, windowing: Windowing, zone: str | None) -> Bounds:
    """From the window of the earliest time to the first that passes the latest. None is absent."""
    every, span = Period.of(windowing.every), windowing.length
    unit = times.unit_of(column) if column.dtype.is_numeric() else None
    if not every.unit and column.dtype.is_numeric() and unit != "days":
        return _of_numbers(column, every.length, span.length, unit, zone)
    instants = _instants(column, zone)
    if instants.has_nulls() or not instants.is_between(*_YEARS_1_TO_9999).all():
        raise InputError(
            f"{column.name!r} holds numbers that are too large for Unix times.",
            f"Give {arg('every')} a number, which is in the column's own unit.",
        )
    if not every.unit:
        dates = times.are_dates(column, zone)
        if not (dates and isinstance(every.length, int) and isinstance(span.length, int)):
            raise _lacking_a_unit(column)
        every, span = Period(every.length, "d"), Period(span.length, "d")
    elif column.dtype.is_numeric() and unit is None:
        times.check_seconds(column, every.unit, "every")
        log.warning(
            "%r holds small numbers, which are read as seconds since 1970. %s",
            *(column.name, f"If they count something else, give {arg('every')} a number."),
        )
    return _of_calendar(instants, every, span, zone)


def _of_numbers(
    column: pl.Series, every: float, span: float, unit: str | None, zone: str | None
) -> Bounds:
    whole = column.dtype.is_integer() and isinstance(every, int) and isinstance(span, int)
    column = column.cast(pl.Int64) if whole else column.cast(pl.Float64).round_sig_figs(15)
    values = column.to_numpy()
    first, last = _floor(pl.Series([values.min(), values.max()]), every).to_list()
    _require_few((last - first) / every + 1)
    starts = pl.Series(first + every * np.arange(round((last - first) / every) + 1))
    stops = starts + span
    if not whole:
        starts, stops = (
            edge.cast(pl.Float64).round(12).round_sig_figs(15) for edge in (starts, stops)
        )
    per_unit = unit in times.PER_SECOND and times.microseconds_in(unit)
    if (
        per_unit
        and _YEARS_1_TO_9999[0] < first * per_unit < (last + span) * per_unit < _YEARS_1_TO_9999[1]
    ):
        names = [_iso((edge * per_unit).round().cast(pl.Int64), zone) for edge in (starts, stops)]
    elif isinstance(every, int) and isinstance(span, int):
        names = [edge.cast(pl.Int64, strict=False) for edge in (starts, stops)]
    else:
        names = [starts, stops]
    return _until_the_last(values, starts, stops, *names)


def _of_calendar(instants: pl.Series, every: Period, span: Period, zone: str | None) -> Bounds:
    """Days and longer periods follow the calendar. Hours and shorter ones are time elapsed."""
    values = instants.to_numpy()
    earliest, latest = int(values.min()), int(values.max())
    _require_few((latest - earliest) / (every.length * _MICROSECONDS[every.unit]) + 1)
    if span.length * _MICROSECONDS[span.unit] > _YEARS_1_TO_9999[1] - latest:
        raise UsageError("The last window would end after the year 9999.", "Make it shorter.")
    local = times.local(pl.Series([earliest, latest]), zone)
    first = local.dt.truncate(str(every))[0]
    if every.unit in _CLOCK:
        origin = earliest - (local[0] - first) // timedelta(microseconds=1)
        starts = pl.Series(np.arange(origin, latest + 1, int(every.length) * _CLOCK[every.unit]))
        walls = times.local(starts, zone)
    else:
        walls = pl.datetime_range(first, local[1], str(every), time_unit="us", eager=True)
        starts = times.microseconds(walls, zone)
    if span.unit in _CLOCK:
        stops = starts + int(span.length) * _CLOCK[span.unit]
        ends = _iso(stops, zone)
    else:
        closing = walls.dt.offset_by(str(span))
        stops = times.microseconds(closing, zone)
        ends = _iso(stops, zone) if every.unit in _CLOCK else closing.dt.date().cast(pl.String)
    names = _iso(starts, zone) if every.unit in _CLOCK else walls.dt.date().cast(pl.String)
    return _until_the_last(values, starts, stops, names, ends)


def _until_the_last(
    values: Array, starts: pl.Series, stops: pl.Series, names: pl.Series, ends: pl.Series
) -> Bounds:
    """Sliding windows stop when one holds the latest time, since the rest would only shrink."""
    count = int((stops <= values.max()).sum()) + 1
    first, stop = starts[:count].to_numpy(), stops[:count].to_numpy()
    return Bounds(values, first, stop, names[:count].alias("window"), ends[:count].alias("end"))


def _floor(column: pl.Series, length: float) -> pl.Series:
    if not column.dtype.is_numeric():
        raise _lacking_a_unit(column)
    if isinstance(length, int) and column.dtype.is_integer():
        return column.cast(pl.Int64) // length * length
    # 0.3 / 0.1 falls just short of 3.
    return ((column / length).round(9).floor() * length).round_sig_figs(15)


def _instants(column: pl.Series, zone: str | None) -> pl.Series:
    return times.microseconds(column, zone).cast(pl.Int64, strict=False)


def _iso(instants: pl.Series, zone: str | None) -> pl.Series:
    moments = instants.cast(pl.Datetime("us", "UTC")).dt.convert_time_zone(zone or "UTC")
    return moments.dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z")


def _require_few(count: float) -> None:
    if not count <= MOST_WINDOWS:
        raise UsageError(
            f"That step would make about {count:,.0f} windows, and the most is {MOST_WINDOWS:,}.",
            f"Give {arg('every')} a longer one, or narrow the time with {arg('since')} and "
            f"{arg('until')}.",
        )


def _lacking_a_unit(column: pl.Series) -> UsageError:
    return UsageError(f"{column.name!r} holds no numbers, so a window needs a unit.", PERIOD_HINT)
