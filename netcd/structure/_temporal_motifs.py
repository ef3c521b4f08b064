"""The 36 temporal motifs: their names, and the order of edges in which they are counted."""

import logging
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Annotated

import numpy as np
import polars as pl

from netcd.construct.names import property_named
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.tables import RETURNING, properties_of
from netcd.errors import InputError, UndefinedError
from netcd.features.edge_times import EdgeTimes
from netcd.features.references import PROPERTY, OnEdges
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Table
from netcd.structure._motif_counts import Motif, count_motifs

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
    OnEdges("Order edges of equal time by this property, such as an id.", metavar="COLUMN"),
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
def temporal_motifs(
    network: Network, *, delta: Delta, tie_break: TieBreak = (), seed: Seed = 0
) -> Table:
    """Temporal motifs: how often three edges among two or three nodes follow within a time.

    Every triple of edges counts whose last is at most ``delta`` after its first, whatever lies
    between. There are 36 motifs, or 5 without direction. A name tells how the second edge follows
    the first, and the third the second: after a→b comes a repeat a→b, a reply b→a, a fan-out a→c,
    a fan-in c→b, a relay b→c or a feed c→a.

    The projection's ``time`` must give every edge a time. Edges of equal time are ordered by
    ``tie_break``, and then at random. Self-loops are in no motif.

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
    rows, tied = _in_order(network, times.ticks, tie_break, seed)
    counts = dict.fromkeys(_GRID, 0)
    if len(rows):
        ticks = times.ticks[rows]
        reach = ticks.dtype.type(min(length, 2 * (ticks[-1] - ticks[0]).item()))
        lasts = np.searchsorted(ticks, ticks + reach, "right") - 1
        ends = network.sources[rows], network.targets[rows]
        counts |= count_motifs(*ends, lasts, network.node_count)
    frame = pl.DataFrame(
        _directed_rows(counts) if network.directed else _undirected_rows(counts),
        ["motif", "edges", "name", "kind", "count"],
        orient="row",
    )
    if tied:
        log.info(
            "%s edges share their time with another, and were ordered at random.%s",
            f"{tied:,}",
            f" Another {arg('seed')} shows how much that matters, and {arg('tie_break')} sets it.",
        )
    if loops := network.edge_count - len(rows):
        log.info("%s self-loops are in no motif.", f"{loops:,}")
    details = {"motifs": sum(counts.values()), "tied_edges": tied, "self_loops": loops}
    return Table(network, frame, details=details)


def _in_order(
    network: Network, ticks: Array, tie_break: Sequence[str], seed: int
) -> tuple[Array, int]:
    """The rows of the edges that are no loops, and how many of them chance had to place.

    The network's own order would put the edges of one source together, and so invent stars.
    """
    keys = [pl.Series(ticks)]
    for entry in tie_break:
        known = properties_of(network.edges)
        key = network.edges[property_named("edge property", entry.removeprefix(PROPERTY), known)]
        if key.has_nulls() or key.dtype.is_nested():
            raise InputError(f"To break ties, {key.name!r} must have one value on every edge.")
        keys.append(key)
    names = [f"key {i}" for i in range(len(keys))]
    frame = pl.DataFrame(dict(zip(names, keys, strict=True))).with_row_index("row")
    frame = frame.filter(network.sources != network.targets)
    frame = frame[np.random.default_rng(seed).permutation(frame.height)]
    frame = frame.sort(names, maintain_order=True)
    same = pl.all_horizontal(pl.col(names) == pl.col(names).shift()).fill_null(False)
    return frame["row"].to_numpy(), frame.select((same | same.shift(-1)).sum()).item()


def _kind(motif: Motif) -> str:
    return ("two-node", "star", "triangle")[len(set(map(frozenset, motif))) - 1]


def _directed_rows(counts: dict[Motif, int]) -> list[tuple[object, ...]]:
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


def _undirected_rows(counts: dict[Motif, int]) -> list[tuple[object, ...]]:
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
