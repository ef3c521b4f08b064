"""The record of 32 shortest-path searches, and the way back along it that gives dependencies.

Brandes, "A faster algorithm for betweenness centrality" (2001), with one lane for each source.
A visit is a node with the mask of the searches that leave it together, and a step is an arc with
the mask of the searches that cross it. The way out lists both, and counts paths in one row for
each node. The way back replaces each count by (mass + dependency) / paths, so that a step costs
one masked addition in either direction.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import njit

from netcd.kernels.careful_brandes import careful_dependencies
from netcd.kernels.job import Array, Job
from netcd.kernels.vectors import LANES, load, spread, store, total, where, zero_rows


class Trail(NamedTuple):
    nodes: Array
    """With `masks` and `first_steps`, the visits. The sources' own come first."""
    masks: Array
    first_steps: Array
    heads: Array
    """With `crossings`, the steps: where each leads, and its mask."""
    crossings: Array
    rows: Array
    seen: Array
    """For each node, the searches that have visited it."""
    arriving: Array
    """For each node, the searches that wait for its next visit."""


def _empty_trail(n: int, steps: int) -> Trail:
    visits = min(steps, LANES * n) + LANES + 1
    nodes, masks = np.empty((2, visits), np.uint32)
    heads, crossings = np.empty((2, steps), np.uint32)
    seen, arriving = np.zeros((2, n), np.uint32)
    first_steps, rows = np.empty(visits, np.uint64), zero_rows(n, LANES, np.float64)
    return Trail(nodes, masks, first_steps, heads, crossings, rows, seen, arriving)


def follow(job: Job, way_out: Callable[[Array, Trail], int], batches: list[Array]) -> Array:
    """The dependencies (see `Job`) of batches of up to LANES sources.

    `way_out` lays one batch's trail, and returns the number of visits, or 0 if it cannot. Where
    more room does not help, or a path count overflows, the careful kernel takes over.
    """
    n, arcs = len(job.mass), len(job.indices)
    source_mass = zero_rows(1, LANES, np.float64)
    # An arc seldom makes more than a few steps, and never more than one for each search.
    for room in (8 * arcs + 1, LANES * arcs + 1):
        scores = np.zeros(n)
        trail = _empty_trail(n, room)
        for batch in batches:
            if not (visit_count := way_out(batch, trail)):
                break
            source_mass[0, : len(batch)] = job.mass[batch]
            _way_back(job, trail, len(batch), visit_count, source_mass, scores)
        else:
            if np.isfinite(scores).all():
                return scores
            break
    return careful_dependencies(job, batches)


@njit(cache=True, nogil=True)
def _way_back(
    job: Job,
    trail: Trail,
    source_count: int,
    visit_count: int,
    source_mass: Array,
    scores: Array,
) -> None:
    """Add the dependencies to `scores`, and leave the trail clear for the next batch."""
    mass, twins, abandoned = job.mass, job.twins, job.abandoned
    nodes, masks, first_steps, heads, crossings, rows, seen, _ = trail
    zeros = spread(0.0)
    for i in range(visit_count - 1, source_count - 1, -1):
        if abandoned[0]:
            return
        v, searches = nodes[i], masks[i]
        onward = zeros
        for step in range(first_steps[i], first_steps[i + 1]):
            onward = where(crossings[step], onward + load(rows, heads[step]), onward)
        onward = onward * twins[v]
        paths = load(rows, v)
        scores[v] += total(where(searches, paths * onward * load(source_mass, 0), zeros))
        store(rows, v, where(searches, spread(mass[v]) / paths + onward, paths))

    for i in range(visit_count):
        v = nodes[i]
        if seen[v]:
            seen[v] = 0
            store(rows, v, zeros)
