"""Arranging a drawing: components side by side, and nodes clear of each other."""

from collections.abc import Sequence

import numpy as np

from netcd.core.network import Array

Disc = tuple[Array, float]
"""A centre and a radius."""

_CELL = 1.25
_MARGIN = 0.99
"""In cells. Above half a cell's diagonal, so that discs with no cell in common cannot touch."""
_MOST_SWEEPS = 60
_BULK, _FRINGE, _SQUEEZE = 0.95, 1.2, 0.06
"""Beyond so many times the radius that holds this share of the nodes, distances shrink."""
_TURNS = np.exp(1j * np.radians(np.arange(0, 180, 2)))


def disc_centres(radii: Array, obstacles: Sequence[Disc] = ()) -> Array:
    """Each disc in turn goes as near to the origin as there is room."""
    from netcd.kernels.layout.placing import pack_discs

    if len(radii) == 1 and not obstacles:
        return np.zeros((1, 2))
    padded, chosen = radii / _CELL + _MARGIN, np.empty(len(radii), np.int64)
    half = int(1.2 * np.linalg.norm(padded)) + 2
    while True:
        steps = np.arange(-half, half + 1)
        taken = np.zeros((len(steps), len(steps)), bool)
        for centre, radius in obstacles:
            _cover(taken, centre / _CELL + half, radius / _CELL + _MARGIN)
        cells = np.argsort(steps[:, None] ** 2 + steps**2, axis=None, kind="stable")
        if pack_discs(padded, cells, taken, chosen):
            rows, columns = np.divmod(chosen, len(steps))
            return _CELL * np.column_stack([steps[columns], steps[rows]])
        half += half // 2


def _cover(taken: Array, centre: Array, radius: float) -> None:
    (left, top), (right, bottom) = np.clip([centre - radius, centre + radius + 1], 0, len(taken))
    rows, columns = np.ogrid[int(top) : int(bottom), int(left) : int(right)]
    taken[rows, columns] |= np.hypot(columns - centre[0], rows - centre[1]) <= radius


def enclosing_disc(points: Array) -> Disc:
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    return centre, float(np.linalg.norm(points - centre, axis=1).max())


def drawn_in(points: Array) -> Array:
    """With far outliers brought nearer, in order, so that a few long chains leave the rest room."""
    offsets = points - np.median(points, axis=0)
    radii = np.linalg.norm(offsets, axis=1)
    fringe = _FRINGE * np.quantile(radii, _BULK)
    beyond, unit = (radii - fringe).clip(0), _SQUEEZE * fringe
    shares = (beyond - unit * np.log1p(beyond / unit)) / np.maximum(radii, fringe)
    nearer: Array = points - shares[:, None] * offsets
    return nearer


def levelled(points: Array) -> Array:
    """Turned to the least height, which stands a lattice upright and suits a wide page."""
    plane = points[:, 0] + 1j * points[:, 1]
    sample = plane[:: 1 + len(plane) // 5000]
    plane *= _TURNS[np.ptp(np.outer(sample, _TURNS).imag, axis=0).argmin()]
    return np.column_stack([plane.real, plane.imag])


def separated(points: Array, gap: float) -> Array:
    """With nodes nudged until they are about `gap` apart. A dense crowd may stay closer."""
    from netcd.kernels.layout.forces import separate

    points, n = np.array(points, np.float64, order="C"), len(points)
    latest, earlier = np.empty(4 << n.bit_length(), np.int32), np.empty(n, np.int32)
    for _ in range(_MOST_SWEEPS):
        if not separate(points, gap, latest, earlier):
            break
    return points
