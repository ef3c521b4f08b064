"""Skip-gram with negative sampling (Mikolov et al., 2013), in cells that threads cannot share.

Nodes are dealt into blocks. An example, a node with one of its contexts or with a negative, falls
in the cell of their two blocks. Cells in different rows and columns touch different vectors, so
they can be trained at once with the result of training them in turn (Gemulla et al., 2011).

A negative's term in the loss does not depend on the context. So a node with m contexts draws k
negatives and counts each m times, which has the expected gradient of k for every context.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import float32, int64, njit, uint64

from netcd.kernels.inlining import inner
from netcd.kernels.job import Array
from netcd.kernels.splitmix import STEP, mixed, uniform
from netcd.kernels.vectors import load, prefetch, store, total

_REACH, _STEPS = 8, 64
_SIGMOID = (1 / (1 + np.exp(-np.linspace(-_REACH, _REACH, 2 * _REACH * _STEPS + 1)))).astype("f4")
_AHEAD = 4


class Noise(NamedTuple):
    """Walker's alias tables, one for each kind of node, end to end."""

    kinds: Array
    """For each node, its kind. A context's negatives are of its own kind."""
    bounds: Array
    """For each kind, where its slots begin."""
    chances: Array
    """For each slot, the chance of the first of its `nodes`."""
    nodes: Array


@njit(cache=True, nogil=True)
def level(chances: Array, nodes: Array) -> None:
    """Turn `chances` that average 1 into an alias table, by filling in `nodes[:, 1]`."""
    count, tall = len(chances), 0
    for slot in range(count):
        short = slot
        while short <= slot and chances[short] < 1:
            while tall < count and chances[tall] < 1:
                tall += 1
            if tall == count:
                return
            nodes[short, 1] = nodes[tall, 0]
            chances[tall] -= 1 - chances[short]
            short = tall


@inner
def _negative(noise: Noise, context: int, state: Any) -> Any:
    kind = noise.kinds[context]
    place = uniform(state) * (noise.bounds[kind + 1] - noise.bounds[kind])
    slot = noise.bounds[kind] + int64(place)
    return noise.nodes[slot, int64(place - int64(place) >= noise.chances[slot])]


@njit(cache=True, nogil=True)
def deal(
    noise: Noise,
    blocks: Array,
    block_count: int,
    window: int,
    negatives: int,
    seed: int,
    walks: Array,
    examples: Array,
    ends: Array,
) -> None:
    """Write the examples of some walks, cell by cell: cell c is `examples[ends[c]:ends[c + 1]]`.

    An example is a node, another node, and how often that counts as a negative: 0 for a context.
    """
    ends[:] = 0
    # The same examples are drawn twice: to count those of each cell, and then to place them.
    for placing in range(2):
        state = uint64(seed)
        for walk in walks:
            length = len(walk)
            while walk[length - 1] < 0:
                length -= 1
            for i in range(length if length > 1 else 0):
                node = walk[i]
                cells = ends[blocks[node] * block_count + 1 :]
                state += STEP
                reach = 1 + int64(uniform(state) * window)
                low = max(i - reach, 0)
                contexts = min(i + reach, length - 1) - low
                for k in range(contexts + negatives):
                    j, times = low + k, 0
                    if k >= contexts:
                        state += STEP
                        j, times = low + int64(uniform(state) * contexts), contexts
                    other = walk[uint64(j + (j >= i))]
                    if times:
                        other = _negative(noise, other, mixed(state))
                    block = blocks[uint64(other)]
                    at = uint64(cells[block])
                    cells[block] += 1
                    if placing:
                        examples[at, 0], examples[at, 1], examples[at, 2] = node, other, times
        if not placing:
            so_far = 0
            for cell in range(1, len(ends)):
                ends[cell], so_far = so_far, so_far + ends[cell]


@njit(cache=True, nogil=True, _nrt=False)
def descend(
    vectors: Array,
    contexts: Array,
    lines: int,
    examples: Array,
    ends: Array,
    rate: float,
    cell: int,
) -> None:
    """Take a gradient step for each example of one cell, in every `examples[i]` from `deal`.

    A node's vector is `lines` consecutive rows of an array from `zero_rows`.
    """
    for part in range(len(ends)):
        own = examples[part, ends[part, cell] : ends[part, cell + 1]]
        for at in range(len(own)):
            u, v, times = own[at, 0] * lines, own[at, 1] * lines, own[at, 2]
            soon = min(at + _AHEAD, len(own) - 1)
            next_u, next_v = own[soon, 0] * lines, own[soon, 1] * lines
            products = load(vectors, u) * load(contexts, v)
            for line in range(1, lines):
                products = products + load(vectors, u + line) * load(contexts, v + line)
            place = int64(total(products) * float32(_STEPS) + float32(_REACH * _STEPS + 0.5))
            chance = _SIGMOID[uint64(min(max(place, 0), len(_SIGMOID) - 1))]
            step = float32(rate) * (float32(times == 0) - chance * float32(max(times, 1)))
            for line in range(lines):
                prefetch(vectors, next_u + line)
                prefetch(contexts, next_v + line)
                vector, context = load(vectors, u + line), load(contexts, v + line)
                store(vectors, u + line, vector + context * step)
                store(contexts, v + line, context + vector * step)
