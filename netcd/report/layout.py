"""Where a drawing puts its points. The same ties always give the same places."""

import random

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components

from netcd.network import Array

_ASPECT = 1.7
_PAIR_STEPS = 5e8
"""Every step pushes each pair of points apart, so a large drawing gets fewer steps."""


def places(ties: csr_array) -> Array:
    """A row (x, y) for each row of a symmetric matrix of pulls.

    Each component fills a disc with an area in proportion to its size. The discs stand in columns,
    the largest first, since forces alone would leave the large one small among its satellites.
    """
    _, parts = connected_components(ties, directed=False)
    sizes = np.bincount(parts)
    members = np.split(np.argsort(parts, kind="stable"), sizes.cumsum()[:-1])
    diameters = np.sqrt(sizes)
    height = max(diameters.max(), np.sqrt(sizes.sum() / _ASPECT))
    found = np.empty((len(parts), 2))
    left = top = width = 0.0
    for part in np.argsort(-sizes, kind="stable"):
        own, diameter = members[part], diameters[part]
        if top + diameter > height:
            left, top, width = left + width, 0, 0
        radius = diameter / 2 - 0.3
        centre = left + diameter / 2, -top - diameter / 2
        found[own] = centre + radius * _in_unit_square(ties[own][:, own])
        top, width = top + diameter, max(width, diameter)
    return found


def _in_unit_square(ties: csr_array) -> Array:
    """By Fruchterman and Reingold's forces, and turned so that the longest extent is level."""
    import igraph

    count, pulls = ties.shape[0], triu(ties, 1).tocoo()
    if count == 1:
        return np.zeros((1, 2))
    graph = igraph.Graph(count, np.c_[pulls.row, pulls.col].tolist())
    steps = int(np.clip(_PAIR_STEPS / count**2, 100, 500))
    igraph.set_random_number_generator(random.Random(0))
    try:
        layout = graph.layout_fruchterman_reingold(pulls.data.tolist(), steps, grid=False)
    finally:
        igraph.set_random_number_generator(random)
    points = np.array(layout.coords)
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return points / np.abs(points).max()
