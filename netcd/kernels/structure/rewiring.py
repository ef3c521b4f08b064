"""Degree-preserving edge swaps, which make no loops and no parallel edges.

Every proposal is as likely as its reverse, and a refused one counts as a step, so the chain tends
to the uniform distribution. Swaps of two arcs cannot reverse a directed triangle, so that is a
move of its own. Rao, Jana and Bandyopadhyay, A Markov chain Monte Carlo method for generating
random (0, 1)-matrices with given marginals (1996).
"""

from typing import Any

import numpy as np
from numba import uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.inlining import inner
from netcd.kernels.splitmix import STEP, mixed


@kernel()
def swap_edges(
    sources: Array,
    targets: Array,
    blocks: Array,
    rows: Array,
    table: Array,
    ordered: bool,
    seed: int,
) -> None:
    """Swap in place, within each of `blocks`: start, stop, steps, and whether ends may be flipped.

    A block without flips is sorted by source. `rows` (nodes by 2) and `table` hold zeros; the
    table's size is a power of two, above the number of edges. Unless `ordered`, a pair of nodes
    takes one edge, whatever its direction.
    """
    for edge in range(len(sources)):
        _add(table, _key(sources[edge], targets[edge], ordered))
    state = uint64(seed)
    for block in range(len(blocks)):
        start, stop, flips = blocks[block, 0], blocks[block, 1], blocks[block, 3]
        for edge in range(start, stop):
            rows[sources[edge], 1] += 1
            rows[sources[edge], 0] = edge + 1 - rows[sources[edge], 1]
        for _ in range(blocks[block, 2]):
            state += STEP
            coins = mixed(state)
            state += STEP
            one = uint64(start) + _below(state, stop - start)
            state += STEP
            a, b = sources[one], targets[one]
            if not flips and not coins & uint64(7):
                if not rows[b, 1]:
                    continue
                two = uint64(rows[b, 0]) + _below(state, rows[b, 1])
                c = targets[two]
                if not rows[c, 1]:
                    continue
                state += STEP
                three = uint64(rows[c, 0]) + _below(state, rows[c, 1])
                if targets[three] == a and (not ordered or _reversed(table, a, b, c)):
                    targets[one], targets[two], targets[three] = c, a, b
                continue
            two = uint64(start) + _below(state, stop - start)
            c, d = sources[two], targets[two]
            if flips and coins & uint64(1):
                c, d = d, c
            if a == d or c == b or one == two:
                continue
            first, second = _key(a, d, ordered), _key(c, b, ordered)
            if table[_slot(table, first)] or table[_slot(table, second)]:
                continue
            _remove(table, _key(a, b, ordered))
            _remove(table, _key(c, d, ordered))
            _add(table, first)
            _add(table, second)
            targets[one], sources[two], targets[two] = d, c, b
        for edge in range(start, stop):
            rows[sources[edge], 1] = 0
            rows[targets[edge], 1] = 0


@inner
def _reversed(table: Array, a: Any, b: Any, c: Any) -> bool:
    """Turn the cycle a, b, c round in the table, unless one of its arcs is mutual."""
    arcs = (a, b), (b, c), (c, a)
    for source, target in arcs:
        if table[_slot(table, _key(target, source, True))]:
            return False
    for source, target in arcs:
        _remove(table, _key(source, target, True))
        _add(table, _key(target, source, True))
    return True


@inner
def _below(state: Any, count: int) -> Any:
    return (mixed(state) >> uint64(32)) * uint64(count) >> uint64(32)


@inner
def _key(source: Any, target: Any, ordered: bool) -> Any:
    """Never 0, which marks a free slot, since no edge is a loop."""
    forth = uint64(source) << uint64(32) | uint64(target)
    return forth if ordered else min(forth, uint64(target) << uint64(32) | uint64(source))


@inner
def _home(table: Array, key: Any) -> Any:
    return (key * STEP >> uint64(32)) & uint64(len(table) - 1)


@inner
def _slot(table: Array, key: Any) -> Any:
    """Where the key is, or else belongs, by linear probing."""
    slot = _home(table, key)
    while table[slot] and table[slot] != key:
        slot = (slot + uint64(1)) & uint64(len(table) - 1)
    return slot


@inner
def _add(table: Array, key: Any) -> None:
    table[_slot(table, key)] = key


@inner
def _remove(table: Array, key: Any) -> None:
    """Later keys move up into the gap, so that no search stops short of them."""
    mask = uint64(len(table) - 1)
    gap = _slot(table, key)
    slot = (gap + uint64(1)) & mask
    while table[slot]:
        if (slot - _home(table, table[slot])) & mask >= (slot - gap) & mask:
            table[gap], gap = table[slot], slot
        slot = (slot + uint64(1)) & mask
    table[gap] = np.uint64(0)
