"""The times of a network's edges, for methods that follow the order of single edges."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl

from netcd.construct import times
from netcd.construct.names import property_named
from netcd.core.network import Array, Network
from netcd.core.tables import properties_of
from netcd.core.windowing import Period
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.mentions import arg

_TICKS_A_SECOND = times.PER_SECOND | {"ms": 10**3, "us": 10**6, "ns": 10**9}


@dataclass(frozen=True)
class EdgeTimes:
    column: pl.Series
    """Numbers, dates or date-times."""
    ticks: Array
    """The same as numbers."""
    per_second: int | None
    """The ticks in a second, where that is known."""
    per_unit: int | None
    """The ticks in the column's own unit. That of dates is a day, and date-times have none."""

    @classmethod
    def of(cls, network: Network) -> "EdgeTimes":
        column = _complete_times(network)
        unit = times.unit_of(column) if column.dtype.is_numeric() else None
        per_unit: int | None = 1
        zone = network.projection.time_zone
        if isinstance(column.dtype, pl.Datetime) and zone and not column.dtype.time_zone:
            ticks, unit, per_unit = times.microseconds(column, zone), "us", None
        elif isinstance(column.dtype, pl.Datetime):
            ticks, unit, per_unit = column.to_physical(), column.dtype.time_unit, None
        elif column.dtype == pl.Date or unit == "days":
            ticks, unit, per_unit = times.microseconds(column), "us", times.DAY
        else:
            ticks = column.cast(pl.Int64 if column.dtype.is_integer() else pl.Float64)
        return cls(column, ticks.to_numpy(), _TICKS_A_SECOND.get(unit or ""), per_unit)

    def length(self, value: str | float, option: str) -> float:
        """An option's length of time, in ticks."""
        try:
            period = Period.of(value)
        except UsageError:
            raise UsageError(
                f"{arg(option, value)} is not a length of time.",
                "Write one such as 30s, 10min, 1h or 7d, or a positive number.",
            ) from None
        name = self.column.name
        if not period.unit:
            if self.per_unit is None:
                raise UsageError(
                    f"{name!r} holds date-times, so {arg(option)} needs a unit.",
                    "Write a length such as 30s, 10min, 1h or 7d.",
                )
            return period.length * self.per_unit
        if self.per_second is None:
            raise UsageError(
                f"{name!r} holds neither dates nor Unix times, so {arg(option)} can have no unit.",
                "Give a number in the column's own unit.",
            )
        if period.unit in ("mo", "q", "y"):
            raise UsageError(
                f"{arg(option)} must be a fixed length, and months and years vary.",
                "Write it in days, such as 30d.",
            )
        start = pl.datetime(2000, 1, 1)
        span: timedelta = pl.select(start.dt.offset_by(str(period)) - start).item()
        return span // timedelta(seconds=1) * self.per_second


def _complete_times(network: Network) -> pl.Series:
    if network.base is not None:
        raise UndefinedError(
            "The edges of a metapath have no times.", f"Leave out {arg('metapath')}."
        )
    if network.projection.time is None:
        raise UsageError(
            "This method needs the time of each edge.", f"Name it with {arg('time', 'COLUMN')}."
        )
    edges = network.edges
    if edges.is_empty():
        raise UndefinedError("The network has no edges, and so no times.")
    name = property_named("edge property", network.projection.time, properties_of(edges))
    zone = network.projection.time_zone
    column = times.typed(edges[name], zone) if edges[name].count() else edges[name]
    missing = ~column.is_finite().fill_null(False) if column.dtype.is_float() else column.is_null()
    if missing.any():
        edge = int(np.argmax(missing.to_numpy()))
        source, target = (network.ids[int(end[edge])] for end in (network.sources, network.targets))
        raise InputError(
            f"The time {name!r} is missing on {missing.sum():,} of {edges.height:,} edges, such "
            f"as that from {source} to {target}.",
            f"Leave those out with {arg('where_edge', f'{name} IS NOT NULL')}. "
            f"If a whole type has no times, use {arg('exclude_types')}.",
        )
    return column
