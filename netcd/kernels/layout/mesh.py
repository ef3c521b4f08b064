"""Between nodes and a square mesh, by cubic B-splines. `at` is in cells, and at least 1."""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array


@kernel(fastmath=True)
def _spline(t: float) -> tuple[float, float, float, float]:
    s = 1 - t
    return s * s * s / 6, 2 / 3 - t * t * (1 - t / 2), 2 / 3 - s * s * (1 - s / 2), t * t * t / 6


@kernel(fastmath=True)
def _slope(t: float) -> tuple[float, float, float, float]:
    s = 1 - t
    return -s * s / 2, t * (1.5 * t - 2), s * (2 - 1.5 * s), t * t / 2


@kernel(fastmath=True)
def deposit(at: Array, mesh: Array) -> None:
    """Spread a unit of mass from each node over the 16 points around it."""
    for node in range(at.shape[1]):
        row, column = int(at[0, node]), int(at[1, node])
        down, across = _spline(at[0, node] - row), _spline(at[1, node] - column)
        for i in range(4):
            for j in range(4):
                mesh[max(row - 1 + i, 0), max(column - 1 + j, 0)] += down[i] * across[j]


@kernel(fastmath=True)
def descend(at: Array, potential: Array, force: Array, start: int, stop: int) -> None:
    """Set the force on these nodes: the potential's downward slope, for each cell."""
    for node in range(start, stop):
        row, column = int(at[0, node]), int(at[1, node])
        x, y = at[0, node] - row, at[1, node] - column
        down, across, down_slope, across_slope = _spline(x), _spline(y), _slope(x), _slope(y)
        fx = fy = 0.0
        for i in range(4):
            for j in range(4):
                value = potential[max(row - 1 + i, 0), max(column - 1 + j, 0)]
                fx -= value * down_slope[i] * across[j]
                fy -= value * down[i] * across_slope[j]
        force[0, node], force[1, node] = fx, fy
