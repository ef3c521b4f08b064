"""The leading singular values and vectors of a matrix or an operator."""

from typing import TYPE_CHECKING

import numpy as np

from netcd.decomposition.data import Data
from netcd.network import Array

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator


def truncated(data: "Data | LinearOperator", rank: int) -> tuple[Array, Array, Array]:
    """U, s and V, with the data about U diag(s) V'. At most as many as its shorter side."""
    from netcd.matrices.eigenpairs import _with_fixed_signs

    operator = data.operator() if isinstance(data, Data) else data
    left, values, right = np.linalg.svd(operator @ np.eye(operator.shape[1]), full_matrices=False)
    fixed = _with_fixed_signs(right[:rank].T)
    return left[:, :rank] * np.einsum("ij,ji->j", fixed, right[:rank]), values[:rank], fixed
