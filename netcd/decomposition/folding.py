"""Ways of placing prepared rows among components that are already fitted."""

from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse import csr_array, sparray

from netcd.attributes.rows import as_array
from netcd.decomposition.data import Data
from netcd.decomposition.observed import Ridge
from netcd.network import Array

Rule = Literal["nnls"]
Fold: TypeAlias = Array | sparray | Ridge | Rule
"""A matrix that rows are multiplied by, or a way of solving for each."""


def folded(data: Data, weights: Array, right: Array, fold: Fold) -> Array:
    """The rows' coordinates, with the data about `coordinates @ right.T`."""
    if isinstance(fold, Ridge):
        return fold.coordinates(csr_array(data.values), weights, right)
    if isinstance(fold, str):
        return _observed_nnls(csr_array(data.values), right) if data.missing else _nnls(data, right)
    return np.asarray(data.operator() @ as_array(fold))


def _nnls(data: Data, right: Array) -> Array:
    """With right = Q R, |a - right x| is least where |Q'a - R x| is, which is a small problem."""
    from scipy.optimize import nnls

    basis, triangle = np.linalg.qr(right)
    return np.array([nnls(triangle, row)[0] for row in data.operator() @ basis])


def _observed_nnls(values: csr_array, right: Array) -> Array:
    from scipy.optimize import nnls

    coordinates = np.zeros((values.shape[0], right.shape[1]))
    for row in np.flatnonzero(np.diff(values.indptr)):
        cells = slice(values.indptr[row], values.indptr[row + 1])
        coordinates[row] = nnls(right[values.indices[cells]], values.data[cells])[0]
    return coordinates
