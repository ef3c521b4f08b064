"""Conjugate gradients for 32 columns at once. No lane's result depends on what the others hold."""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.simd import below, load, spread, store, where


@kernel(error_model="numpy")
def solve(
    matrix: tuple[Array, Array, Array],
    inverse_diagonal: Array,
    tol: float,
    most_steps: int,
    room: tuple[Array, Array, Array, Array],
) -> bool:
    """Whether it found an x with matrix x = b. `room` starts as b and zeros, and x is its second.

    The diagonal is the preconditioner, and its inverse weights the norm that falls by `tol`.
    """
    indptr, indices, weights = matrix
    residual, x, direction, image = room
    zeros = energy = spread(0.0)
    for v in range(len(x)):
        scaled = load(residual, v) * inverse_diagonal[v]
        store(direction, v, scaled)
        energy = energy + scaled * load(residual, v)
    goal = energy * (tol * tol)
    for _ in range(most_steps):
        active = below(goal, energy)
        if not active:
            return True
        curvature = zeros
        for v in range(len(x)):
            sums = zeros
            for arc in range(indptr[v], indptr[v + 1]):
                sums = sums + load(direction, indices[arc]) * weights[arc]
            store(image, v, sums)
            curvature = curvature + sums * load(direction, v)
        if (active & below(zeros, curvature)) != active:
            return False
        step, before, energy = where(active, energy / curvature, zeros), energy, zeros
        for v in range(len(x)):
            store(x, v, load(x, v) + load(direction, v) * step)
            rest = load(residual, v) - load(image, v) * step
            store(residual, v, rest)
            energy = energy + rest * inverse_diagonal[v] * rest
        kept = where(active, energy / before, zeros)
        for v in range(len(x)):
            store(direction, v, load(direction, v) * kept + load(residual, v) * inverse_diagonal[v])
    return False
