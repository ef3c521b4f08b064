"""Dependencies by hop count, for 32 sources at a time.

Brandes, "A faster algorithm for betweenness centrality" (2001), with one lane for each source.
A visit is a node with the mask of the searches that find it at one level, and a step is an arc
with the mask of the searches that cross it. The way out lists both and counts paths in one row
for each node. The way back replaces each count by (mass + dependency) / paths, so that a step
costs one masked addition in either direction.
"""

from typing import Any

import numpy as np
from numba import njit, uint32, uint64
from numpy.typing import NDArray

from netcd.kernels.dijkstra import length_dependencies
from netcd.kernels.vectors import LANES, load, spread, store, total, where, zero_rows

Array = NDArray[Any]
BATCH = LANES
_NODE, _MASK, _FIRST_STEP = range(3)


def hop_dependencies(
    indptr: Array, indices: Array, mass: Array, twins: Array, width: int, sources: Array
) -> Array:
    """For each node v, the sum of mass[s] mass[t] (share of shortest s-t paths that go through v).

    A path may take any of the `twins[v]` nodes that v stands for. `width` sources, at most BATCH,
    are searched at a time. Should a path count overflow, a slower search takes over.
    """
    n = len(mass)
    # An arc is seldom crossed at more than a few levels, and never at more than one a search.
    for levels in (8, BATCH):
        scores = np.zeros(n)
        rows, source_mass = zero_rows(n, LANES, np.float64), zero_rows(1, LANES, np.float64)
        seen, arriving = np.zeros((2, n), np.uint32)
        steps = np.empty((levels * len(indices) + 1, 2), np.uint32)
        visits = np.empty((min(len(steps), BATCH * n) + BATCH + 1, 3), np.uint32)
        for start in range(0, len(sources), width):
            batch = sources[start : start + width]
            count = _way_out(indptr, indices, twins, batch, rows, seen, arriving, visits, steps)
            if not count:
                break
            source_mass[0, : len(batch)] = mass[batch]
            _way_back(
                mass, twins, source_mass, rows, seen, visits, steps, len(batch), count, scores
            )
        else:
            break
    if np.isfinite(scores).all():
        return scores
    return length_dependencies(indptr, indices, np.ones(len(indices)), mass, twins, sources)


@njit(cache=True, nogil=True)
def _way_out(
    indptr: Array,
    indices: Array,
    twins: Array,
    sources: Array,
    rows: Array,
    seen: Array,
    arriving: Array,
    visits: Array,
    steps: Array,
) -> int:
    """Count the paths into each node. Returns the number of visits, or 0 if `steps` is full."""
    for lane in range(len(sources)):
        source = sources[lane]
        visits[lane, _NODE] = source
        arriving[source] = 1 << lane
        rows[source, lane] = 1.0

    level_start, visit_count, step_count = uint64(0), uint64(len(sources)), uint64(0)
    while level_start < visit_count:
        level_stop = visit_count
        for i in range(level_start, level_stop):
            v = visits[i, _NODE]
            visits[i, _MASK] = arriving[v]
            seen[v] |= arriving[v]
            arriving[v] = 0

        # Lists grow without a branch: write the item, and advance only to keep it.
        for i in range(level_start, level_stop):
            v, searches = visits[i, _NODE], visits[i, _MASK]
            if step_count + indptr[v + 1] - indptr[v] >= len(steps):
                return 0
            visits[i, _FIRST_STEP] = first_step = step_count
            for arc in range(indptr[v], indptr[v + 1]):
                w = indices[arc]
                crossing = uint32(searches & ~seen[w])
                steps[step_count, _NODE] = w
                steps[step_count, _MASK] = crossing
                step_count += uint64(crossing != 0)

            paths = load(rows, v) * (twins[v] if level_start else 1.0)
            for step in range(first_step, step_count):
                w, crossing = steps[step, _NODE], steps[step, _MASK]
                before = load(rows, w)
                store(rows, w, where(crossing, before + paths, before))
                visits[visit_count, _NODE] = w
                visit_count += uint64(arriving[w] == 0)
                arriving[w] |= crossing
        level_start = level_stop

    visits[visit_count, _FIRST_STEP] = step_count
    return int(visit_count)


@njit(cache=True, nogil=True, error_model="numpy")
def _way_back(
    mass: Array,
    twins: Array,
    source_mass: Array,
    rows: Array,
    seen: Array,
    visits: Array,
    steps: Array,
    source_count: int,
    visit_count: int,
    scores: Array,
) -> None:
    """Add the dependencies to `scores`, and leave `rows` and `seen` clear for the next batch."""
    zeros = spread(0.0)
    for i in range(visit_count - 1, source_count - 1, -1):
        v, searches = visits[i, _NODE], visits[i, _MASK]
        onward = zeros
        for step in range(visits[i, _FIRST_STEP], visits[i + 1, _FIRST_STEP]):
            onward = where(steps[step, _MASK], onward + load(rows, steps[step, _NODE]), onward)
        onward = onward * twins[v]
        paths = load(rows, v)
        scores[v] += total(where(searches, paths * onward * load(source_mass, 0), zeros))
        divisor = where(searches, paths, spread(1.0))
        store(rows, v, where(searches, spread(mass[v]) / divisor + onward, paths))

    for i in range(visit_count):
        v = visits[i, _NODE]
        if seen[v]:
            seen[v] = 0
            store(rows, v, zeros)
