"""Time-respecting paths, by one pass over the arcs in the order of time.

Wu et al., "Path problems in temporal graphs" (2014). The arcs of one moment lie between two
neighbouring `bounds`, and none of them continues another.
"""

import numpy as np

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.simd import WORDS, count_bits, load, store, total, zero_rows

BATCH = 64 * WORDS


@kernel()
def arrive(tails: Array, heads: Array, bounds: Array, steps: Array, by: Array) -> None:
    """Fill in the arc `by` which each node is first reached, and the `steps` of that path.

    Both come as -1, but for 0 steps at the starts.
    """
    for moment in range(len(bounds) - 1):
        for arc in range(bounds[moment], bounds[moment + 1]):
            u, v = tails[arc], heads[arc]
            if steps[v] < 0 and steps[u] >= 0 and by[u] < bounds[moment]:
                steps[v], by[v] = steps[u] + 1, arc


def count_sources(tails: Array, heads: Array, bounds: Array, n: int, sources: Array) -> Array:
    """For each node, how many of up to `BATCH` sources reach it, other than itself."""
    reached, bits = zero_rows(n, WORDS, np.uint64), np.arange(len(sources), dtype=np.uint64)
    reached[sources, bits // 64] = np.uint64(1) << bits % 64
    counts = np.zeros(n, np.int64)
    counts[sources] = -1
    carried = zero_rows(int(np.diff(bounds).max()), WORDS, np.uint64)
    _spread(tails, heads, bounds, reached, carried, counts)
    return counts


@kernel()
def _spread(
    tails: Array, heads: Array, bounds: Array, reached: Array, carried: Array, counts: Array
) -> None:
    for moment in range(len(bounds) - 1):
        first, stop = bounds[moment], bounds[moment + 1]
        for arc in range(first, stop):
            store(carried, arc - first, load(reached, tails[arc]))
        for arc in range(first, stop):
            store(reached, heads[arc], load(reached, heads[arc]) | load(carried, arc - first))
    for v in range(len(counts)):
        counts[v] += np.int64(total(count_bits(load(reached, v))))
