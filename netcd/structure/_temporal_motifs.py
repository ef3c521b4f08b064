"""The 36 temporal motifs: their names, and the order of edges in which they are counted."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, permutations, product
from typing import Annotated

import numpy as np
import polars as pl

from netcd.construct.names import property_named
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.core.tables import RETURNING, ROW, properties_of
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.features.edge_times import EdgeTimes
from netcd.features.references import PROPERTY, OnEdges
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Table
from netcd.structure._motif_counts import Motif, count_motifs, lettered

log = logging.getLogger(__name__)

Delta = Annotated[
    str | float,
    Help(
        "The most time from a motif's first edge to its last: 10min, 1h, 7d, or a number in the "
        "column's own unit.",
        metavar="PERIOD",
    ),
]
TieBreak = Annotated[
    Sequence[str],
    OnEdges(
        "Order edges of equal time by this property, such as an id, or by :row, as in the file.",
        metavar="COLUMN",
    ),
]

_GRID: list[Motif] = [
    ("ab", second, third)
    for second, third in product(
        ("cb", "bc", "ca", "ac", "ba", "ab"), ("ab", "ba", "ac", "ca", "bc", "cb")
    )
]
"""Row by row, as in the paper's figure."""
_SEQUELS = {
    (0, 1): "repeat",
    (1, 0): "reply",
    (0, -1): "fan-out",
    (-1, 1): "fan-in",
    (1, -1): "relay",
    (-1, 0): "feed",
}
"""By where the source and the target of an edge are in the edge before it."""
_UNDIRECTED = {
    ("ab", "ab", "ab"): "repeat, repeat",
    ("ab", "ab", "ac"): "repeat, switch",
    ("ab", "ac", "ab"): "switch, return",
    ("ab", "ac", "ac"): "switch, repeat",
    ("ab", "ac", "bc"): "switch, close",
}


@Facts(
    title="Temporal motifs",
    table=("Motifs", "Three edges in the order of time, between the nodes a, b and c."),
    chart="motifs",
)
@method(weights="ignored")
def temporal_motifs(network: Network, *, delta: Delta, tie_break: TieBreak = ()) -> Table:
    """Temporal motifs: how often three edges among two or three nodes follow within a time.

    Every triple of edges counts whose last is at most ``delta`` after its first, whatever lies
    between. There are 36 motifs, or 5 without direction. A name tells how the second edge follows
    the first, and the third the second: after a→b comes a repeat a→b, a reply b→a, a fan-out a→c,
    a fan-in c→b, a relay b→c or a feed c→a.

    The projection's ``time`` must give every edge a time. Edges of equal time are ordered by
    ``tie_break``. Where that leaves a tie, a count is the mean over all orders, and so may have a
    fraction. Self-loops are in no motif.

    >>> calls = nx.DiGraph([("x", "y", {"t": 1}), ("y", "z", {"t": 2}), ("z", "x", {"t": 4})])
    >>> found = netcd.structure.temporal_motifs(netcd.from_networkx(calls, time="t"), delta=3)
    >>> found.to_frame().filter(count=1).rows()
    [('M24', 'a→b b→c c→a', 'relay, relay', 'triangle', 1)]

    Paranjape, Benson and Leskovec, Motifs in temporal networks (2017).
    """
    times = EdgeTimes.of(network)
    length = times.length(delta, "delta")
    if network.directed and RETURNING in network.edges.columns:
        raise UndefinedError(
            "Some edges have a direction and some have none, so their motifs are not defined.",
            f"Add {arg('directed', False)}. Or choose the directed ones with {arg('types')}.",
        )
    rows, sizes = _in_order(network, times.ticks, tie_break)
    sixths = dict.fromkeys(_GRID, 0)
    if len(rows):
        ticks = times.ticks[rows]
        reach = ticks.dtype.type(min(length, 2 * (ticks[-1] - ticks[0]).item()))
        lasts = np.searchsorted(ticks, ticks + reach, "right") - 1
        sixths |= _mean_in_sixths(network, rows, lasts, sizes)
    found = _directed_rows(sixths) if network.directed else _undirected_rows(sixths)
    shared = any(row[-1] % 6 for row in found)
    frame = pl.DataFrame(
        [(*row[:-1], row[-1] / 6 if shared else row[-1] // 6) for row in found],
        ["motif", "edges", "name", "kind", "count"],
        orient="row",
    )
    if tied := int(sizes[sizes > 1].sum()):
        rows_too = "" if network.origin else f", or {ROW} for the order of the rows"
        log.info(
            "%s edges share their time with another, so a count is the mean over their orders. %s",
            f"{tied:,}",
            f"{arg('tie_break')} takes a property that has the true order{rows_too}.",
        )
    if loops := network.edge_count - len(rows):
        log.info("%s self-loops are in no motif.", f"{loops:,}")
    details = {"motifs": sum(sixths.values()) // 6, "tied_edges": tied, "self_loops": loops}
    return Table(network, frame, details=details)


def _in_order(network: Network, ticks: Array, tie_break: Sequence[str]) -> tuple[Array, Array]:
    """The rows of the edges that are no loops, and the size of each run of them that is tied."""
    keys = [pl.Series(ticks), *(_key(network.edges, e.removeprefix(PROPERTY)) for e in tie_break)]
    names = [f"key {i}" for i in range(len(keys))]
    frame = pl.DataFrame(dict(zip(names, keys, strict=True))).with_row_index("row")
    frame = frame.filter(network.sources != network.targets).sort(names)
    differs = pl.any_horizontal(pl.col(names).ne_missing(pl.col(names).shift()))
    firsts = frame.select(differs.arg_true()).to_series().to_numpy().astype(np.int64)
    return frame["row"].to_numpy(), np.diff(firsts, append=frame.height)


def _key(edges: pl.DataFrame, name: str) -> pl.Series:
    if name != ROW:
        name = property_named("edge property", name, properties_of(edges))
    elif ROW not in edges.columns:
        raise UsageError(
            "The network has not kept the order of its rows.",
            f"Read it from a file or a frame, with {arg('edge_attributes', ROW)}.",
        )
    if edges[name].has_nulls() or edges[name].dtype.is_nested():
        raise InputError(f"To break ties, {name!r} must have one value on every edge.")
    return edges[name]


def _mean_in_sixths(network: Network, rows: Array, lasts: Array, sizes: Array) -> dict[Motif, int]:
    """Six times the mean count over all orders of the tied edges.

    Any one order is biased: that of the network puts the edges of a source together, and so
    invents stars. Together with its reverse, it has both orders of every two tied edges. That
    leaves the triples within one tie, which are counted apart and shared among their six orders.
    """

    def counts(rows: Array, lasts: Array) -> Counter[Motif]:
        return count_motifs(network.sources[rows], network.targets[rows], lasts, network.node_count)

    forwards = backwards = counts(rows, lasts)
    if sizes.max() > 1:
        mirrored = (2 * sizes.cumsum() - sizes - 1).repeat(sizes) - np.arange(len(rows))
        backwards = counts(rows[mirrored], lasts)
    sixths = {motif: 3 * (forwards[motif] + backwards[motif]) for motif in _GRID}
    if len(large := sizes[sizes > 2]):
        within = counts(rows[(sizes > 2).repeat(sizes)], large.cumsum().repeat(large) - 1)
        for motif, count in within.items():
            for order in permutations(motif):
                sixths[lettered(order)] += count
            for counted in (motif, motif[::-1]):
                sixths[lettered(counted)] -= 3 * count
    return sixths


def _kind(motif: Motif) -> str:
    return ("two-node", "star", "triangle")[len(set(map(frozenset, motif))) - 1]


def _directed_rows(counts: dict[Motif, int]) -> list[tuple[str, str, str, str, int]]:
    return [
        (
            f"M{place // 6 + 1}{place % 6 + 1}",
            " ".join(map("→".join, motif)),
            ", ".join(_SEQUELS[a.find(b[0]), a.find(b[1])] for a, b in pairwise(motif)),
            _kind(motif),
            counts[motif],
        )
        for place, motif in enumerate(_GRID)
    ]


def _undirected_rows(counts: dict[Motif, int]) -> list[tuple[str, str, str, str, int]]:
    def repeats(motif: Motif) -> list[int]:
        pairs = list(map(set, motif))
        return list(map(pairs.index, pairs))

    return [
        (
            f"U{number}",
            " ".join(map("-".join, motif)),
            name,
            _kind(motif),
            sum(count for other, count in counts.items() if repeats(other) == repeats(motif)),
        )
        for number, (motif, name) in enumerate(_UNDIRECTED.items(), 1)
    ]
