"""From the factors of a matrix to a result, with residuals found without making the matrix dense."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from netcd.decomposition.data import Data
from netcd.memory import require_room
from netcd.network import Array
from netcd.results import Convergence, Factors, Matrix
from netcd.results.factors import Mode, largest, listed

_BLOCK_CELLS = 1 << 20
_REASONS = 3
_ROUNDING = 1e-13


def factors(
    data: Data,
    left: Array,
    weights: Array,
    right: Array,
    *,
    clusters: Array | Sequence[Any] | pl.Series | None = None,
    scores: Mapping[str, Array] | None = None,
    details: Mapping[str, Any] | None = None,
    convergence: Convergence | None = None,
    fold: Any = None,
) -> Factors:
    """The result of `data ~ left @ diag(weights) @ right.T`, with coordinates `left * weights`.

    `clusters` label the rows, with None for a row in no cluster. `scores` are further values for
    the rows.
    """
    weights, right = np.asarray(weights, np.float64), np.asarray(right, np.float64)
    coordinates = left * weights + 0.0  # adding zero turns -0.0 into 0.0
    vectors = np.full((data.network.node_count, len(weights)), np.nan)
    if data.column_nodes is not None:
        vectors[data.column_nodes] = right * weights + 0.0
    vectors[data.rows] = coordinates

    fit = _Fit(data, coordinates, right)
    lengths = _lengths(coordinates, right)
    residuals, total = fit.residuals(lengths)
    error = float(np.linalg.norm(residuals) / total) if total else 0.0
    columns = Mode(data.columns, right, data.column_nodes, _lengths(right, coordinates))
    return Factors(
        data.network,
        vectors,
        weights,
        {"attributes" if data.column_nodes is None else "columns": columns},
        rows=data.rows,
        labels=None if clusters is None else pl.Series(clusters),
        scores={"interestingness": lengths, "residuals": residuals, **(scores or {})},
        fit=fit,
        fold=fold,
        details={"shape": data.shape, "relative_error": error, **(details or {})},
        convergence=convergence,
    )


def _lengths(rows: Array, columns: Array) -> Array:
    """The length of each row of `rows @ columns.T`."""
    return np.sqrt(np.maximum(np.einsum("ik,ik->i", rows @ (columns.T @ columns), rows), 0))


@dataclass(frozen=True, eq=False)
class _Fit:
    data: Data
    coordinates: Array
    right: Array

    def residuals(self, lengths: Array) -> tuple[Array, float]:
        """Each row's distance from its reconstruction, which has these lengths, and the data's norm."""
        norms = self.data.row_norms()
        overlap = np.einsum("ik,ik->i", self.data.operator() @ self.right, self.coordinates)
        squares = norms**2 - 2 * overlap + lengths**2
        return np.sqrt(squares * (squares > _ROUNDING * norms**2)) + 0.0, float(
            np.linalg.norm(norms)
        )

    def misfits(self, rows: Array) -> list[str]:
        reasons = []
        step = max(1, _BLOCK_CELLS // len(self.right))
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            for gaps in self.data.dense_rows(block) - self.coordinates[block] @ self.right.T:
                top = largest(gaps, _REASONS)
                reasons.append(
                    listed(dict(zip(self.data.columns.gather(top), gaps[top], strict=True)))
                )
        return reasons

    def denoised(self) -> Matrix:
        data = self.data
        hint = "Save the coordinates and --loadings, whose product it is."
        require_room("The denoised data", data.shape[0] * data.shape[1], 40, hint)
        values = self.coordinates @ self.right.T
        return Matrix(data.network, values, data.network.ids.gather(data.rows), data.columns)
