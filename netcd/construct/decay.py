"""Weights that halve with each half-life of an edge's age."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import polars as pl

from netcd.construct import times
from netcd.core.network import Array, Network
from netcd.core.weight_range import SMALLEST_WEIGHT
from netcd.core.windowing import Period
from netcd.errors import InputError, UsageError
from netcd.mentions import arg

log = logging.getLogger(__name__)

_HALVINGS_IN_RANGE = 100
_MOST_HALVINGS = 500  # well past the range of weights, and well short of underflow
_CYCLE = 4800  # months, after which the calendar repeats


@dataclass(frozen=True)
class Decay:
    """Gives each of some edges its factor. An edge without a time keeps its whole weight."""

    column: str
    half_life: float
    end: float
    own_unit: bool
    """Whether both are in the column's own unit, and not in microseconds."""
    zone: str | None

    def __call__(self, edges: pl.DataFrame) -> Array:
        factors: Array = np.exp2(-np.minimum(self.halvings(edges), _MOST_HALVINGS))
        return factors

    def halvings(self, edges: pl.DataFrame) -> Array:
        if not (column := edges[self.column]).count():
            return np.zeros(edges.height)
        ages = (
            self.end - _ticks(times.typed(column, self.zone), self.own_unit, self.zone).to_numpy()
        )
        return np.where(np.isfinite(ages), ages / self.half_life, 0)


def decay_of(network: Network) -> Decay:
    """Counted from `until`, or else from the last edge, whichever edges the filters then keep."""
    projection, zone = network.projection, network.projection.time_zone
    name, period = projection.time or "", Period.of(projection.half_life)
    if not network.edges[name].count():
        raise InputError(f"No edge has a time in {name!r}.", f"Check {arg('time')}.")
    column = times.typed(network.edges[name], zone)
    numbers = column.dtype.is_numeric() and times.unit_of(column) != "days"
    own_unit = numbers and not period.unit
    ticks = _ticks(column, own_unit, zone)
    if not (numbers or period.unit):
        if not times.are_dates(column, zone):
            raise UsageError(
                f"{name!r} holds no numbers, so a half-life needs a unit.",
                f"Write it as in {arg('half_life', '30d')}.",
            )
        period = Period(period.length, "d")
    elif numbers and period.unit and times.unit_of(column) is None:
        times.check_seconds(column, period.unit, "half_life")
        log.warning(
            "%r holds small numbers, which are read as seconds. %s",
            *(name, f"If they count something else, give {arg('half_life')} a number."),
        )
    half_life = period.length * (1 if own_unit else _length(period.unit))
    last = ticks.filter(ticks.is_finite()).to_numpy().max(initial=-np.inf)
    decay = Decay(name, half_life, float(last), own_unit, zone)
    if projection.until is None:
        return decay
    scaled, end = times.comparable(column, projection.until, zone)
    return replace(decay, end=_converted(decay, column, scaled, np.array([end]))[0])


def decays_from(network: Network, ticks: pl.Series | Array, ends: Array) -> list[Decay | None]:
    """Its decay, if any, counted from each of other ends. `ticks` are its times on their scale."""
    if not isinstance(decay := network.decay, Decay):
        return [None] * len(ends)
    column = times.typed(network.edges[decay.column], decay.zone)
    return [replace(decay, end=end) for end in _converted(decay, column, pl.Series(ticks), ends)]


def note_old_edges(network: Network) -> None:
    assert isinstance(network.decay, Decay)
    if old := int((network.decay.halvings(network.edges) > _HALVINGS_IN_RANGE).sum()):
        end = "the last one" if network.projection.until is None else arg("until")
        log.warning(
            f"{old:,} edges lie more than {_HALVINGS_IN_RANGE} half-lives before {end}. No "
            f"strength decays below {SMALLEST_WEIGHT:g}, so edges that old stay, and weigh alike."
        )


def _converted(decay: Decay, column: pl.Series, ticks: pl.Series, given: Array) -> list[float]:
    """Ends on the decay's scale. Like `ticks`, they come in the column's unit or microseconds."""
    own_unit = column.dtype.is_numeric() and np.isclose(_least(ticks), _least(column), atol=0)
    ends = pl.Series(given).cast(pl.Float64)
    if own_unit == decay.own_unit:
        return ends.to_list()
    unit = times.unit_of(column)
    if unit in ("years", "days") and own_unit:
        return _ticks(ends, own_unit=False, zone=decay.zone).to_list()
    if unit == "years":
        moments = times.local(ends, decay.zone)
        into_year = (moments - moments.dt.truncate("1y")).dt.total_microseconds()
        return (moments.dt.year() + into_year / _length("y")).to_list()
    microseconds = times.microseconds_in(unit)
    return (ends * microseconds if own_unit else ends / microseconds).to_list()


def _least(numbers: pl.Series) -> float:
    """The least size above 0, since 0 is the same on every scale."""
    sizes = numbers.cast(pl.Float64).abs().to_numpy()
    return float(sizes[sizes > 0].min(initial=np.inf))


def _ticks(column: pl.Series, own_unit: bool, zone: str | None) -> pl.Series:
    return (column if own_unit else times.microseconds(column, zone)).cast(pl.Float64)


def _length(unit: str) -> float:
    """In microseconds. A month or a year has its mean length."""
    later = pl.Series([datetime(1970, 1, 1)]).dt.offset_by(f"{_CYCLE}{unit}")
    return float(later.dt.epoch("us").item() / _CYCLE)
