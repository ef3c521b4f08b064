"""The steps of `netcd.linalg.bicgstab` for y - M (shares * y) = source, without the interpreter."""

from numba import njit

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array, Rows


@njit(inline="always")
def _product(rows: Rows, shares: Array, y: Array, scaled: Array, image: Array) -> None:
    indptr, indices, weights = rows
    for v in range(len(y)):
        scaled[v] = shares[v] * y[v]
    for v in range(len(y)):
        total = 0.0
        for arc in range(indptr[v], indptr[v + 1]):
            total += scaled[indices[arc]] * (weights[arc] if len(weights) else 1.0)
        image[v] = y[v] - total


@kernel(error_model="numpy", _nrt=False)
def iterate(rows: Rows, shares: Array, vectors: Array, tol: float, max_steps: int) -> int:
    """The steps taken. `vectors` has seven rows: x, residual, direction, shadow and scratch."""
    x, residual, direction, shadow = vectors[0], vectors[1], vectors[2], vectors[3]
    image, smoothed, scaled = vectors[4], vectors[5], vectors[6]
    n, overlap = len(x), 0.0
    for v in range(n):
        overlap += shadow[v] * residual[v]
    for step in range(max_steps):
        _product(rows, shares, direction, scaled, image)
        seen = 0.0
        for v in range(n):
            seen += shadow[v] * image[v]
        alpha = overlap / seen
        for v in range(n):
            x[v] += alpha * direction[v]
            residual[v] -= alpha * image[v]
        _product(rows, shares, residual, scaled, smoothed)
        along = square = 0.0
        for v in range(n):
            along += smoothed[v] * residual[v]
            square += smoothed[v] * smoothed[v]
        omega = along / square if square else 0.0
        previous, overlap, left, total = overlap, 0.0, 0.0, 0.0
        for v in range(n):
            x[v] += omega * residual[v]
            residual[v] -= omega * smoothed[v]
            overlap += shadow[v] * residual[v]
            left += abs(residual[v])
            total += x[v]
        if not left / abs(total) > tol:
            return step + 1
        beta = overlap / previous * alpha / omega
        for v in range(n):
            direction[v] = residual[v] + beta * (direction[v] - omega * image[v])
    return max_steps
