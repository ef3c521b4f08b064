"""Arranging a drawing: components side by side, and nodes clear of each other."""

import numpy as np

from netcd.core.network import Array

_CELL = 1.25
_MARGIN = 0.99
"""In cells. Above half a cell's diagonal, so that discs with no cell in common cannot touch."""
_MOST_SWEEPS = 60


def disc_centres(radii: Array) -> Array:
    """The first disc lies at the origin, and each further one as near to it as there is room."""
    from netcd.kernels.layout.placing import pack_discs

    if len(radii) == 1:
        return np.zeros((1, 2))
    padded, chosen = radii / _CELL + _MARGIN, np.empty(len(radii), np.int64)
    half = int(1.2 * np.linalg.norm(padded)) + 2
    while True:
        squares = np.arange(-half, half + 1) ** 2
        cells = np.argsort(squares[:, None] + squares, axis=None, kind="stable")
        if pack_discs(padded, cells, np.zeros((len(squares),) * 2, bool), chosen):
            centres: Array = _CELL * (np.column_stack(np.divmod(chosen, len(squares))) - half)
            return centres
        half += half // 2


def enclosing_disc(points: Array) -> tuple[Array, float]:
    """A centre and a radius."""
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    return centre, float(np.linalg.norm(points - centre, axis=1).max())


def separated(points: Array, gap: float) -> Array:
    """With nodes nudged until they are about `gap` apart. A dense crowd may stay closer."""
    from netcd.kernels.layout.forces import separate

    points, n = np.array(points, np.float64, order="C"), len(points)
    latest, earlier = np.empty(4 << n.bit_length(), np.int32), np.empty(n, np.int32)
    for _ in range(_MOST_SWEEPS):
        if not separate(points, gap, latest, earlier):
            break
    return points
