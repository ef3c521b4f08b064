"""Straight-line distances between nodes' vectors, a block at a time."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from netcd.attributes.scaling import Values
from netcd.embeddings.vectors import squared_lengths
from netcd.executor import spans
from netcd.network import Array

_CELLS = 2**18
_NOISE = 1e-13


class Points:
    def __init__(self, values: Values) -> None:
        # Far from the origin, |x|² + |y|² - 2 x·y would cancel its own digits.
        if isinstance(values, np.ndarray):
            values = np.ascontiguousarray(values - np.median(values[:1024], axis=0))
        self._values, self._squares = values, squared_lengths(values)

    def squares(self, others: Array, nodes: Array | None = None) -> Iterator[tuple[slice, Array]]:
        """Blocks of squared distances: a row for each of `nodes`, by default all, and its place."""
        values, squares = self._values, self._squares
        dense = isinstance(values, np.ndarray)
        across = -2 * values[others].T if dense else csr_array(-2 * values[others].T)
        count = len(squares) if nodes is None else len(nodes)
        for start, stop in spans(count, 1 + _CELLS // len(others)):
            place = slice(start, stop)
            rows = place if nodes is None else nodes[place]
            block = values[rows] @ across if dense else (values[rows] @ across).toarray()
            block += squares[others]
            block += squares[rows, None]
            block[block <= _NOISE * squares[rows, None]] = 0
            yield place, block

    def distances(self, node: int) -> Array:
        return np.sqrt(np.concatenate([block[:, 0] for _, block in self.squares(np.array([node]))]))

    def from_mean(self, members: Array, nodes: Array) -> tuple[Array, float]:
        """The nodes' squared distances from the members' mean, and the size of their terms."""
        mean = self._values[members].sum(axis=0) / len(members)
        terms = self._squares[nodes] + mean @ mean
        return terms - 2 * (self._values[nodes] @ mean), float(terms.max())
