"""The forces of t-FDP. Positions and forces have a row for x and a row for y."""

import numpy as np

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array

_GRAVITY = 0.8
_MOST_CONTACTS = 12


@kernel(fastmath=True, error_model="numpy")
def repel_pairs(at: Array, bounds: Array, spreading: Array, force: Array) -> None:
    """Set the repulsion within each block of nodes: d / (1 + d²)², plus its `spreading` / d.

    A pull to the block's middle offsets most of the latter, which so evens out more than it swells.
    """
    one, soft = np.float32(1), np.float32(1e-3)
    for block in range(len(bounds) - 1):
        first, last = bounds[block], bounds[block + 1]
        xs, ys, spread = at[0, first:last], at[1, first:last], spreading[block]
        mx = my = moment = 0.0
        for node in range(len(xs)):
            mx += xs[node] / len(xs)
            my += ys[node] / len(xs)
        for node in range(len(xs)):
            moment += ((xs[node] - mx) ** 2 + (ys[node] - my) ** 2) / len(xs)
        gravity = _GRAVITY * spread * len(xs) / (2 * moment + 1)
        for node in range(len(xs)):
            fx, fy = np.float32(gravity * (mx - xs[node])), np.float32(gravity * (my - ys[node]))
            for other in range(len(xs)):
                dx, dy = xs[node] - xs[other], ys[node] - ys[other]
                square = dx * dx + dy * dy
                push = one / ((one + square) * (one + square)) + spread / (soft + square)
                fx += push * dx
                fy += push * dy
            force[0, first + node], force[1, first + node] = fx, fy


@kernel(fastmath=True, error_model="numpy")
def attract(
    indptr: Array,
    indices: Array,
    springs: Array,
    at: Array,
    far: float,
    near: float,
    force: Array,
    stiffness: Array,
    start: int,
    stop: int,
) -> None:
    """Add the pull of the edges, d (far + near / (1 + d²)) each, and set its sum over d."""
    one, long, short = np.float32(1), np.float32(far), np.float32(near)
    xs, ys = at[0], at[1]
    for node in range(start, stop):
        fx = fy = total = np.float32(0)
        for arc in range(indptr[node], indptr[node + 1]):
            dx, dy = xs[indices[arc]] - xs[node], ys[indices[arc]] - ys[node]
            pull = springs[arc] * (long + short / (one + dx * dx + dy * dy))
            fx += pull * dx
            fy += pull * dy
            total += pull
        force[0, node] += fx
        force[1, node] += fy
        stiffness[node] = total


@kernel(fastmath=True, error_model="numpy")
def move(
    at: Array, velocity: Array, force: Array, stiffness: Array, momentum: float, limit: float
) -> None:
    """A step of at most `limit`, which is shorter for nodes that are held more stiffly."""
    for node in range(len(stiffness)):
        rate = 1 / (stiffness[node] + 0.5)
        dx = momentum * velocity[0, node] + rate * force[0, node]
        dy = momentum * velocity[1, node] + rate * force[1, node]
        cut = limit / max(limit, np.sqrt(dx * dx + dy * dy))
        velocity[0, node], velocity[1, node] = cut * dx, cut * dy
        at[0, node] += cut * dx
        at[1, node] += cut * dy


@kernel(error_model="numpy")
def separate(points: Array, gap: float, latest: Array, earlier: Array) -> int:
    """One sweep that pushes apart the rows of `points` that are closer than `gap`.

    Nodes are hashed by square into chains: `latest` has a power of two of heads, and `earlier` the
    links. Returns how many pairs were well short of the gap.
    """
    mask, crowded = len(latest) - 1, 0
    for slot in range(len(latest)):
        latest[slot] = -1
    for node in range(len(points)):
        column, row = int(np.floor(points[node, 0] / gap)), int(np.floor(points[node, 1] / gap))
        for near in range(9):
            other = latest[((column + near // 3 - 1) * 40503 + row + near % 3 - 1) & mask]
            for _ in range(_MOST_CONTACTS):
                if other < 0:
                    break
                dx, dy = points[node, 0] - points[other, 0], points[node, 1] - points[other, 1]
                if dx * dx + dy * dy < gap * gap:
                    if dx == 0 and dy == 0:
                        dx, dy = 1e-6 * gap * np.cos(node), 1e-6 * gap * np.sin(node)
                    distance = np.sqrt(dx * dx + dy * dy)
                    push = 0.5 * (gap - distance) / distance
                    points[node, 0] += push * dx
                    points[node, 1] += push * dy
                    points[other, 0] -= push * dx
                    points[other, 1] -= push * dy
                    crowded += distance < 0.9 * gap
                other = earlier[other]
        slot = (column * 40503 + row) & mask
        earlier[node], latest[slot] = latest[slot], node
    return crowded
