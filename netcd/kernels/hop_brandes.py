"""Dependencies by hop count: 32 breadth-first searches at a time lay a trail, level by level."""

from functools import partial

import numpy as np
from numba import njit, uint32, uint64

from netcd.kernels.job import Array, Job
from netcd.kernels.trail import FIRST_STEP, MASK, NODE, Trail, follow
from netcd.kernels.vectors import load, store, where


def hop_dependencies(job: Job, batches: list[Array]) -> Array:
    """The dependencies (see `Job`) of batches of up to LANES sources."""
    return follow(job, partial(_way_out, job), batches)


@njit(cache=True, nogil=True)
def _way_out(job: Job, sources: Array, trail: Trail) -> int:
    indptr, indices, _, _, twins, abandoned = job
    visits, steps, rows, seen, arriving = trail
    for lane in range(len(sources)):
        v = sources[lane]
        visits[lane, NODE], arriving[v], rows[v, lane] = v, 1 << lane, 1.0

    level_start, visit_count, step_count = uint64(0), uint64(len(sources)), uint64(0)
    while level_start < visit_count:
        level_stop = visit_count
        for i in range(level_start, level_stop):
            v = visits[i, NODE]
            visits[i, MASK] = arriving[v]
            seen[v] |= arriving[v]
            arriving[v] = 0

        # Lists grow without a branch: write the item, and advance only to keep it.
        for i in range(level_start, level_stop):
            v, searches = visits[i, NODE], visits[i, MASK]
            if step_count + indptr[v + 1] - indptr[v] >= len(steps) or abandoned[0]:
                return 0
            visits[i, FIRST_STEP] = first_step = step_count
            for arc in range(indptr[v], indptr[v + 1]):
                w = indices[arc]
                crossing = uint32(searches & ~seen[w])
                steps[step_count, NODE], steps[step_count, MASK] = w, crossing
                step_count += uint64(crossing != 0)

            paths = load(rows, v) * (twins[v] if level_start else 1.0)
            for step in range(first_step, step_count):
                w, crossing = steps[step, NODE], steps[step, MASK]
                before = load(rows, w)
                store(rows, w, where(crossing, before + paths, before))
                visits[visit_count, NODE] = w
                visit_count += uint64(arriving[w] == 0)
                arriving[w] |= crossing
        level_start = level_stop

    visits[visit_count, FIRST_STEP] = step_count
    return np.int64(visit_count)
