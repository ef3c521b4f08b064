"""Minkowski distances, (sum of |x - y|^p)^(1/p), between rows that may be sparse."""

from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.core.parameters import Help
from netcd.errors import UsageError
from netcd.features.rows import Values
from netcd.mentions import arg

Power = Annotated[
    float | None,
    Help("The p of the Minkowski distance. Below 1 it is fractional.", at_least=0.1, at_most=16),
]

_CELLS = 2**21
_MARGIN = 1e-11


def power_of(metric: str, power: float | None) -> float:
    """The p that a metric stands for. Those outside the family count as 2."""
    if metric == "minkowski" and power is None:
        raise UsageError(
            f"The Minkowski distance needs {arg('power')}.",
            f"Add {arg('power', 0.5)}, say, for a fractional distance.",
        )
    if metric != "minkowski" and power is not None:
        raise UsageError(
            f"{arg('power')} belongs to the Minkowski distance.",
            f"Add {arg('metric', 'minkowski')}.",
        )
    return power or (1 if metric == "manhattan" else 2)


def lengths(values: Values, power: float) -> Array:
    """Each row's p-norm. Its largest entry is factored out, so that no power overflows."""
    sizes = abs(values)
    most = sizes.max(axis=1) if isinstance(sizes, np.ndarray) else sizes.max(axis=1).toarray()
    unit = np.ldexp(1.0, np.frexp(most.ravel())[1].clip(min=-1000))
    return np.asarray(((sizes * (1 / unit)[:, None]) ** power).sum(axis=1) ** (1 / power) * unit)


class Minkowski:
    """Compares queries with all of some points. `largest` bounds the entries of both."""

    def __init__(self, points: Values, power: float, largest: float) -> None:
        self._power, self._factor = power, 1 / (largest or 1)
        self._points = points = points * self._factor
        work = points.shape[0]
        if not isinstance(points, np.ndarray):
            self._columns = csr_array(points.T)
            self._sums = (abs(points) ** power).sum(axis=1)
            work += int((np.diff(self._columns.indptr).astype(float) ** 2).sum() / work)
        self.queries_at_once = 1 + min(_CELLS // work, 255)

    def sums(self, queries: Values) -> tuple[Array, Array]:
        """The sum of powers for each query and point, and the most that rounding adds or takes."""
        queries, power = queries * self._factor, self._power
        if isinstance(queries, np.ndarray):
            from scipy.spatial.distance import cdist

            if power == 1:
                sums = cdist(queries, self._points, "cityblock")
            else:
                sums = cdist(queries, self._points, "minkowski", p=power) ** power
            return sums, _MARGIN * sums
        # As if no column were shared, and then corrected for those that are.
        apart = (abs(queries) ** power).sum(axis=1)[:, None] + self._sums
        entries = queries.tocoo()
        shared = self._columns[entries.col].tocoo()
        x, y = entries.data[shared.row], shared.data
        change = np.abs(x - y) ** power - np.abs(x) ** power - np.abs(y) ** power
        cells = entries.row[shared.row].astype(np.int64) * apart.shape[1] + shared.col
        return apart + np.bincount(cells, change, apart.size).reshape(apart.shape), _MARGIN * apart

    def nearest(self, points: Values, count: int, slack: float) -> tuple[Array, ...]:
        """The pairs of a query and a point that may be among its `count` nearest."""
        sums, noise = self.sums(points)
        farthest = np.partition(sums + noise, count - 1, axis=1)[:, [count - 1]]
        return np.nonzero(sums - noise <= farthest)

    def within(self, points: Values, reach: float) -> tuple[Array, ...]:
        sums, noise = self.sums(points)
        return np.nonzero(sums - noise <= (reach * self._factor) ** self._power)
