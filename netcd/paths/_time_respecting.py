"""Paths whose edges follow each other in time: earliest arrival, and every node's reach."""

import logging
from datetime import date
from functools import reduce
from typing import Annotated, Literal

import numpy as np
import polars as pl

from netcd.construct.times import comparable, unit_of
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import UndefinedError
from netcd.executor import map_chunks, spans
from netcd.features.edge_times import EdgeTimes
from netcd.mentions import arg
from netcd.method import method
from netcd.paths._options import From, ends_of
from netcd.results import Arrivals, NodeScores

log = logging.getLogger(__name__)

StartTime = Annotated[
    str | float | date | None,
    Help("Take only edges from this date, time, year or Unix second on.", metavar="TIME"),
]
Direction = Annotated[
    Literal["out", "in"],
    Help("Count the nodes that each reaches (out) or that reach it (in), directed or not."),
]

_UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60))


@Facts(
    title="Earliest arrival",
    table=("Arrivals", "Each node with the time at which it is first reached, and from where."),
)
@method(weights="ignored")
def earliest_arrival(network: Network, *, from_: From, start_time: StartTime = None) -> Arrivals:
    """The earliest time at which something from some nodes can have reached each other node.

    It travels on time-respecting paths: each edge is later than the one before, so of two edges
    with equal times neither continues the other. An edge takes no time, and an undirected one runs
    both ways. The projection's ``time`` must give every edge a time.

    `via` is the node before on one earliest path, and `steps` that path's number of edges. A
    start has 0 steps and no arrival. Nodes out of reach come last, and have neither.

    >>> calls = nx.DiGraph([("a", "b", {"t": 2}), ("b", "c", {"t": 3}), ("b", "d", {"t": 1})])
    >>> network = netcd.from_networkx(calls, time="t")
    >>> netcd.paths.earliest_arrival(network, from_="a").to_dict()
    {'a': None, 'b': 2, 'c': 3, 'd': None}

    Wu et al., Path problems in temporal graphs (2014).
    """
    from netcd.kernels.paths.time_respecting import arrive

    times, starts = EdgeTimes.of(network), ends_of(network, from_, "from_")
    tails, heads, rows = _arcs(network, times, start_time)
    steps, by = np.full((2, network.node_count), -1, np.int64)
    steps[starts] = 0
    arrive(tails, heads, _moments(times.ticks[rows]), steps, by)

    reached = np.flatnonzero(by >= 0)
    edges = rows[by[reached]]
    via, values = np.full(len(by), -1), np.full(len(by), np.nan)
    via[reached] = tails[by[reached]]
    values[reached], unit = _elapsed(times, times.ticks[edges])
    taken = pl.Series(dtype=pl.Int64).clear(len(by)).scatter(reached, edges)
    if unreachable := int((steps < 0).sum()):
        log.info("Out of reach: %s of %s nodes.", f"{unreachable:,}", f"{len(by):,}")
    details = {"starts": len(starts), "reached": len(reached), "unreachable": unreachable}
    return Arrivals(network, values, unit, times.column.gather(taken), steps, via, details=details)


@Facts(title="Time-respecting reach")
@method(weights="ignored")
def temporal_reach(
    network: Network, *, direction: Direction = "out", start_time: StartTime = None
) -> NodeScores:
    """Rank nodes by how many others they reach on time-respecting paths.

    On such a path each edge is later than the one before, so of two edges with equal times neither
    continues the other. An undirected edge runs both ways, and yet reaching differs from being
    reached. The projection's ``time`` must give every edge a time.

    The counts are exact, and take one pass over the edges for every 512 nodes.

    >>> calls = nx.DiGraph([("a", "b", {"t": 2}), ("b", "c", {"t": 3}), ("b", "d", {"t": 1})])
    >>> netcd.paths.temporal_reach(netcd.from_networkx(calls, time="t")).to_dict()
    {'a': 2, 'b': 2, 'c': 0, 'd': 0}

    Holme, Network reachability of real-world contact sequences (2005).
    """
    from netcd.kernels.paths.time_respecting import BATCH, count_sources

    times, n = EdgeTimes.of(network), network.node_count
    tails, heads, rows = _arcs(network, times, start_time)
    if direction == "out":  # whom a node reaches, reaches it when time and edges run backwards
        tails, heads, rows = heads[::-1].copy(), tails[::-1].copy(), rows[::-1]
    bounds = _moments(times.ticks[rows])
    # With sources in the order of their first arcs, later passes skip more.
    firsts = np.sort(np.unique(tails, return_index=True)[1])

    def count(first: int, stop: int) -> Array:
        skipped = np.searchsorted(bounds, firsts[first], "right") - 1
        return count_sources(tails, heads, bounds[skipped:], n, tails[firsts[first:stop]])

    hint = f"A shorter time, with {arg('since')} and {arg('until')}, takes less."
    parts = map_chunks(count, spans(len(firsts), BATCH), description="Reach", hint=hint)
    values = reduce(np.add, parts)
    share = float(values.sum() / max(n * (n - 1), 1))
    return NodeScores(network, values, details={"reachable_share": share})


def _arcs(network: Network, times: EdgeTimes, start: object) -> tuple[Array, Array, Array]:
    """Tails, heads and their rows among the edges, in the order of time."""
    rows = np.argsort(times.ticks, kind="stable")
    if start is not None:
        values, bound = comparable(times.column, start, network.projection.time_zone)
        if not (kept := (values >= bound).to_numpy()).any():
            raise UndefinedError(
                f"No edge is as late as {arg('start_time', start)}.",
                f"The last is at {times.column[int(rows[-1])]}.",
            )
        rows = rows[kept[rows]]
    tails, heads = network.sources[rows].astype(np.uint32), network.targets[rows].astype(np.uint32)
    if network.directed:
        return tails, heads, rows
    return np.c_[tails, heads].ravel(), np.c_[heads, tails].ravel(), rows.repeat(2)


def _moments(ticks: Array) -> Array:
    """Where each run of equal times begins, and the end."""
    return np.flatnonzero(np.r_[True, ticks[1:] != ticks[:-1], True])


def _elapsed(times: EdgeTimes, ticks: Array) -> tuple[Array, str]:
    """Since the first, in a unit that suits them."""
    elapsed = ticks - ticks.min() if len(ticks) else ticks
    if times.per_second is None:
        return elapsed, "years" if unit_of(times.column) == "years" else "time units"
    seconds = elapsed / times.per_second
    fitting = (unit for unit in _UNITS if seconds.max(initial=0) >= 3 * unit[1])
    name, size = next(fitting, ("seconds", 1))
    return seconds / size, name
