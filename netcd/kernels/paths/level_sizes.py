"""How many nodes lie at each number of hops from each of 512 sources, where paths are short.

Each source is one bit, as in `multi_source_bfs`. Its count is kept one binary digit to a plane.
"""

import numpy as np
from numba import uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Arcs, Array
from netcd.kernels.paths.multi_source_bfs import pull
from netcd.kernels.simd import WORDS, any_bit, load, store, zero_rows

MOST_LEVELS = 64
"""Every level costs a pass over the network."""


def level_sizes(inward: Arcs, sources: Array) -> Array | None:
    """A row for each number of hops from 1 and a column for each source; None if paths are long."""
    n, lanes = len(inward[0]) - 1, np.arange(len(sources), dtype=np.uint64)
    seen, arriving = zero_rows(n, WORDS, np.uint64), zero_rows(n, WORDS, np.uint64)
    seen[sources, lanes // 64] = np.uint64(1) << lanes % 64
    running = np.bitwise_or.reduce(seen[sources], keepdims=True)
    planes = np.zeros((MOST_LEVELS, n.bit_length(), WORDS), np.uint64)
    levels = _search(inward, running, seen, arriving, np.empty(n + 1, np.uint32), planes)
    if levels == MOST_LEVELS:
        return None
    digits = np.unpackbits(planes[:levels].astype("<u8").view(np.uint8), axis=2, bitorder="little")
    return (digits[..., : len(sources)] * 2.0 ** np.c_[: n.bit_length()]).sum(axis=1)


@kernel()
def _search(
    inward: Arcs, running: Array, seen: Array, arriving: Array, touched: Array, planes: Array
) -> int:
    searches = load(running, 0)
    for level in range(len(planes)):
        count, digits = pull(inward, searches, seen, arriving, touched), planes[level]
        if not count:
            return level
        searches = searches ^ searches
        for i in range(count):
            carry, digit = load(arriving, touched[i]), uint64(0)
            store(seen, touched[i], load(seen, touched[i]) | carry)
            searches = searches | carry
            while any_bit(carry):
                before = load(digits, digit)
                store(digits, digit, before ^ carry)
                carry, digit = before & carry, digit + uint64(1)
    return len(planes)
