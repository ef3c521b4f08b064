"""A network cut into windows of time, each built only when it is asked for."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from netcd.construct import times
from netcd.construct.backbones import filter_by_backbone
from netcd.construct.calendars import bounds
from netcd.construct.conditions import concerned
from netcd.construct.decay import Decay, decays_from
from netcd.construct.filters import filter_by_reach, restrict
from netcd.construct.half_products import half_of
from netcd.construct.metapath_syntax import parse_metapath
from netcd.construct.metapaths import count_paths, settle_steps
from netcd.construct.names import property_named
from netcd.construct.uncut import uncut
from netcd.core.lookup import positions_in
from netcd.core.network import Array, Network
from netcd.core.plurals import having
from netcd.core.signs import are_excluded
from netcd.core.tables import SOURCE, TARGET, TYPE, properties_of
from netcd.core.windowing import Windowing, require_time
from netcd.errors import EmptyError, InputError, UsageError
from netcd.mentions import arg

log = logging.getLogger(__name__)

_MOST_NAMED = 3


@dataclass(frozen=True)
class Window:
    start: str | float
    """ISO text, or a number where times are plain numbers. If windows grow, of the last step."""
    network: Network
    positions: Array
    """Where each of its nodes is in the whole network, ascending."""


class Windows:
    """The windows that hold edges, in order. Any thread may ask for any of them.

    Asking may raise `InputError` or `UndefinedError`, as when a window lacks the node of `around`.
    """

    def __init__(self, network: Network, windowing: Windowing) -> None:
        if windowing.every is None:
            raise UsageError(f"Say how long a window is, as in {arg('every', 'month')}.")
        require_time(network.projection.time)
        self.whole = uncut(network)
        """The network that `Window.positions` refer to."""
        self._stored = stored = self.whole.base or self.whole
        self._steps = self.whole.base and settle_steps(
            stored, parse_metapath(network.projection.metapath or "")
        )
        column, self._timeless, self.undated = _times_of(stored)
        cuts = bounds(column.drop_nulls(), windowing, stored.projection.time_zone)
        rows = column.is_not_null().arg_true().to_numpy()
        order, lows, highs = cuts.grouped()
        self._rows = rows.take(order)
        lows *= not windowing.growing
        self.table = pl.DataFrame([cuts.names, cuts.ends, pl.Series("timed_edges", highs - lows)])
        """A row for every window, empty ones too: `window`, `end` and `timed_edges`."""
        held = highs > lows
        self.starts: list[str | float] = cuts.names.filter(held).to_list()
        self.empty: list[str | float] = cuts.names.filter(~held).to_list()
        self._lows, self._highs = lows[held], highs[held]
        self.fullest = int((self._highs - self._lows).argmax()) if held.any() else 0
        """The index of the window with the most edges."""
        self._decays = decays_from(stored, cuts.times, cuts.stops[held])
        self._excluded = stored.filtered_out
        if self._excluded is not None:
            marked = are_excluded(self._excluded, stored.projection, stored.weight_column)
            self._excluded = self._excluded.filter(marked) if marked.any() else None
        self._note(int(np.maximum(np.r_[lows[1:], len(rows)] - highs, 0).sum()))

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[Window]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Window:
        rows = self._rows[self._lows[index] : self._highs[index]]
        if (rows[1:] < rows[:-1]).any():  # as where windows overlap
            rows = np.sort(rows)
        build = self._of_paths if self._steps else self._of_edges
        network, positions = build(rows, self._decays[index])
        if (reached := filter_by_reach(network)) is not network:
            network, positions = reached, positions[positions_in(network.nodes, reached.nodes)]
        if len(self.whole.labels) == 1:
            vars(network)["labels"] = self.whole.labels
        else:  # a node is called the same in a window with one label
            vars(network)["ids"] = self.whole.ids.gather(positions)
        vars(network)["_place"] = self.whole, positions
        return Window(self.starts[index], network, positions)

    def _of_edges(self, rows: Array, decay: Decay | None) -> tuple[Network, Array]:
        whole = self.whole
        sources, targets = (
            ends.take(rows).astype(np.intp) for ends in (whole.sources, whole.targets)
        )
        active = np.zeros(whole.node_count, np.bool_)
        active[sources] = active[targets] = True
        if len(always := self._timeless):
            among = always[active[whole.sources[always]] & active[whole.targets[always]]]
            rows = np.sort(np.r_[rows, among])
            sources, targets = whole.sources[rows], whole.targets[rows]
        positions = np.flatnonzero(active)
        moved_to = np.empty(whole.node_count, np.uint32)
        moved_to[positions] = np.arange(len(positions))
        edges = _gathered(whole.edges, rows, {SOURCE: moved_to[sources], TARGET: moved_to[targets]})
        excluded = self._excluded
        if excluded is not None:
            excluded = restrict(replace(whole, edges=excluded, filtered_out=None), active).edges
        nodes = _gathered(whole.nodes, positions, {})
        network = replace(whole, nodes=nodes, edges=edges, filtered_out=excluded, decay=decay)
        return filter_by_backbone(network), positions

    def _of_paths(self, rows: Array, decay: Decay | None) -> tuple[Network, Array]:
        """Paths are counted anew, so that none joins edges of different windows."""
        assert self._steps
        edges = self._stored.edges[np.sort(np.r_[rows, self._timeless])]
        base = replace(self._stored, edges=edges, filtered_out=self._excluded, decay=decay)
        paths = count_paths(base, self._steps, self.whole.projection)
        trips = paths.round_trips
        active = np.zeros(paths.node_count, np.bool_) if trips is None else trips != 0
        if half_of(paths) is None:
            active[paths.sources] = active[paths.targets] = True
        if not active.any():
            raise EmptyError(f"No path follows {self.whole.projection.metapath}.")
        paths = restrict(paths, active)
        return paths, positions_in(self.whole.nodes, paths.nodes)

    def _note(self, between: int) -> None:
        if self.empty:
            log.warning(
                "No edge falls in %s of the %s windows: %s.",
                *(f"{len(self.empty):,}", f"{self.table.height:,}", some_of(self.empty)),
            )
        if between:
            log.warning("%s edges fall between the windows, and are in none.", f"{between:,}")


def place_in_whole(network: Network) -> tuple[Network, Array | slice]:
    """The network that a window was cut from, and where its nodes are there."""
    place: tuple[Network, Array | slice] = vars(network).get("_place", (network, slice(None)))
    return place


def some_of(starts: list[str | float]) -> str:
    more = len(starts) - _MOST_NAMED
    return ", ".join(map(str, starts[:_MOST_NAMED])) + (f" and {more:,} more" if more > 0 else "")


def _gathered(frame: pl.DataFrame, rows: Array, ready: dict[str, Array]) -> pl.DataFrame:
    """A column at a time, since a whole frame would wait for Polars' own threads."""
    at = pl.Series(rows.astype(np.uint32, copy=False))
    return pl.DataFrame(
        [pl.Series(c.name, ready[c.name]) if c.name in ready else c[at] for c in frame]
    )


def _times_of(network: Network) -> tuple[pl.Series, Array, int]:
    """The times, the rows of those types that have none at all, and how many others lack one."""
    edges = network.edges
    name = property_named("edge property", network.projection.time or "", properties_of(edges))
    zone = network.projection.time_zone
    column = times.typed(edges[name], zone) if edges[name].count() else edges[name]
    if column.dtype.is_float():
        column = column.set(~column.is_finite().fill_null(True), None)
    if not column.count():
        raise InputError(
            f"None of the {edges.height:,} edges has a time in {name!r}.",
            f"Check {arg('time')} and the filters.",
        )
    if not column.has_nulls():
        return column, np.empty(0, np.uint32), 0
    timeless = ~concerned(edges[TYPE], [column])
    if types := sorted(edges[TYPE].filter(timeless).unique()):
        log.info("Edges of type %s have no %r, and count in every window.", ", ".join(types), name)
    if undated := column.null_count() - int(timeless.sum()):
        log.warning("%s no %r, and will be in no window.", having(undated, "edge"), name)
    return column, timeless.arg_true().to_numpy(), undated
