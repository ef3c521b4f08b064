"""The weighted pairs of a network or of a matrix product, a block of rows at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from netcd.construct.chain_products import row_bounds
from netcd.core.network import Array

_ENTRIES_AT_ONCE = 2**20


class Block(NamedTuple):
    """Distinct pairs of different nodes. In an undirected network the lower position is first."""

    sources: Array
    targets: Array
    weights: Array

    def where(self, kept: Array) -> "Block":
        return Block(self.sources[kept], self.targets[kept], self.weights[kept])


Blocks = Callable[[], Iterable[Block]]
"""Gives the same blocks each time, and at least one."""


def block_of(rows: csr_array, first: int = 0, *, directed: bool) -> Block:
    """The entries of some rows of a square matrix, which is symmetric unless directed."""
    sources = np.arange(first, first + rows.shape[0], dtype=np.int32).repeat(np.diff(rows.indptr))
    kept = sources != rows.indices if directed else sources < rows.indices
    return Block(sources, rows.indices, rows.data).where(kept)


def product_blocks(left: csr_array, right: csr_array, *, directed: bool) -> Iterator[Block]:
    """Positive factors with the same patterns give their pairs in the same order."""
    work = row_bounds(left, right).cumsum()
    cuts = np.searchsorted(work, np.arange(_ENTRIES_AT_ONCE, work[-1], _ENTRIES_AT_ONCE))
    for start, stop in pairwise(np.unique([0, *cuts, len(work)])):
        yield block_of(left[start:stop] @ right, start, directed=directed)
