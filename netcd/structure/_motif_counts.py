"""The counts of the 36 temporal motifs, from edges that are in the order of time."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise, product

import numpy as np

from netcd.core.network import Array
from netcd.errors import UndefinedError
from netcd.executor import map_chunks, thread_count
from netcd.mentions import arg

Motif = tuple[str, ...]
"""Three edges such as `ab`, with the nodes lettered as they appear."""

_STAR_LEAVES = ("uuv", "uvu", "uvv")
_CHUNKS_A_THREAD = 4


def lettered(edges: Sequence[Sequence[Hashable]]) -> Motif:
    letters = dict(zip(dict.fromkeys(end for edge in edges for end in edge), "abc", strict=False))
    return tuple(letters[source] + letters[target] for source, target in edges)


def count_motifs(sources: Array, targets: Array, lasts: Array, n: int) -> Counter[Motif]:
    """`lasts` has the last edge within delta of each. There may be no self-loop."""
    ends = np.column_stack([sources, targets]).ravel()
    # With the busiest nodes last, no node has many higher neighbours.
    place = np.empty(n, np.int32)
    place[np.argsort(np.bincount(ends, minlength=n), kind="stable")] = np.arange(n)
    ends, lasts = place[ends], lasts.astype(np.int32)
    starts, order = _grouped(ends, n)
    others = ends[order ^ 1]
    counts = _stars(starts, others, order, lasts)

    # Each edge at its higher end, then sorted by its lower one: so by pair, and in time.
    at_higher = order[others < ends[order]]
    at_higher = at_higher[_grouped(ends[at_higher ^ 1], n)[1]]
    counts.update(_triangles(ends[at_higher ^ 1], ends[at_higher], at_higher, lasts, n))
    return counts


def _grouped(keys: Array, n: int) -> tuple[Array, Array]:
    from netcd.kernels.structure.temporal_motifs import group

    starts, order = np.r_[0, np.bincount(keys, minlength=n).cumsum()], np.empty(len(keys), np.int32)
    group(keys, starts.copy(), order)
    return starts, order


def _stars(starts: Array, others: Array, order: Array, lasts: Array) -> Counter[Motif]:
    """Two-node motifs too. `order` has twice each edge's rank, and 1 more at its target."""
    from netcd.kernels.structure.temporal_motifs import NEIGHBOUR_SUMS, count_stars

    shared = others, order & 1, order >> 1, lasts[order >> 1]

    def count(first: int, stop: int) -> tuple[float, Array]:
        sums = np.zeros((len(starts), NEIGHBOUR_SUMS), np.int64)
        out = np.zeros((4, 2, 2, 2), np.int64)
        return count_stars(starts[first : stop + 1], *shared, sums, out), out

    cuts = np.searchsorted(starts, np.linspace(0, len(order), thread_count() + 1))
    bounds, parts = zip(*map_chunks(count, list(pairwise(cuts))), strict=True)
    if sum(bounds) >= 2**63:
        raise UndefinedError("There are too many motifs to count.", f"Lower {arg('delta')}.")
    found = np.sum(parts, axis=0)
    counts: Counter[Motif] = Counter()
    for inward in product((0, 1), repeat=3):
        for shape, leaves in enumerate((*_STAR_LEAVES, "uuu")):
            edges = [("o" + leaf)[:: 1 - 2 * way] for leaf, way in zip(leaves, inward, strict=True)]
            # A two-node motif is found from both its nodes, and in each shape of star.
            counts[lettered(edges)] = int(found[shape][inward] - (shape < 3) * found[3][inward])
    return counts


def _triangles(lows: Array, highs: Array, order: Array, lasts: Array, n: int) -> Counter[Motif]:
    """The edges come pair by pair. `order` is as for stars, seen from the higher end."""
    from netcd.kernels.structure.temporal_motifs import count_triangles

    m, ranks = len(order), order >> 1
    starts = np.flatnonzero(np.r_[True, (np.diff(lows) != 0) | (np.diff(highs) != 0), True])
    indptr = np.r_[0, np.bincount(lows[starts[:-1]], minlength=n).cumsum()]
    firsts = np.r_[0, np.bincount(lasts, minlength=m).cumsum()]
    edges = np.zeros((m + 1, 4), np.int32)
    edges[:m, 0], edges[:m, 1], edges[:m, 2] = ranks, firsts[ranks] - 1, lasts[ranks]
    edges[1:, 3] = (1 - (order & 1)).cumsum()
    shared = indptr, highs[starts[:-1]], starts, edges
    parts = _CHUNKS_A_THREAD * thread_count()

    def count(part: int) -> Array:
        out = np.zeros((3, 2, 2, 2), np.int64)
        count_triangles(np.arange(part, n, parts), *shared, np.zeros(12 + n, np.int64), out)
        return out

    chunks = [(part,) for part in range(parts)]
    found = np.sum(list(map_chunks(count, chunks, description="Temporal triangles")), axis=0)
    counts: Counter[Motif] = Counter()
    for (place, x, y, z), number in np.ndenumerate(found):
        sides = [("po", "op")[x], ("qo", "oq")[y]]
        sides.insert(place, ("pq", "qp")[z])
        counts[lettered(sides)] += int(number)
    return counts
