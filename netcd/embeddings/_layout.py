"""Positions in the plane, for drawing."""

from itertools import pairwise
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, triu

from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.embeddings._layout_start import Start, beside_neighbours, earlier_positions
from netcd.embeddings._packing import disc_centres, drawn_in, enclosing_disc, levelled, separated
from netcd.embeddings._pivot_mds import pivot_mds
from netcd.embeddings._tfdp import MOST_EXACT, Forces, edge_lengths
from netcd.linalg.blas import one_blas_thread
from netcd.method import method
from netcd.results import Embedding

_JITTER = 0.05
"""Parts the nodes that start on one point, such as those with the same neighbours."""
_WEAKEST_SPRING = 0.2

Iterations = Annotated[int, Help("Steps of the simulation.", at_least=1)]


@method(weights="strength")
def layout(
    network: Network, *, start: Start = None, iterations: Iterations = 300, seed: Seed = 0
) -> Embedding:
    """Force-directed layout: a position in the plane for each node, for drawing.

    Edges pull, strong ones harder, and all nodes repel (t-FDP, started from PivotMDS). Direction
    is ignored. The unit is about the room of one node: a component of n nodes fills a disc of
    radius sqrt(n) - 1. The largest is centred on the origin, and the others, with the isolated
    nodes, are packed around it.

    With ``start``, nodes stay near their earlier positions, in the unit of those, and new nodes
    settle among their neighbours.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.embeddings.layout(network).values.shape
    (34, 2)

    Zhong, Xue, Zhang, Zhang, Ban, Deussen and Wang, Force-directed graph layouts revisited: a new
    force based on the t-distribution (2023).
    """
    from scipy.sparse.csgraph import connected_components

    points, rng = earlier_positions(network, start), np.random.default_rng(seed)
    strengths = csr_array(triu(network.undirected.adjacency, 1))
    parts = connected_components(strengths, directed=False)[1]
    springs, known = _springs(strengths, parts), ~np.isnan(points[:, 0])
    if known.any() and not np.ptp(points[known], axis=0).any():
        known[:] = False  # one point is no picture to keep
    kept = np.isin(parts, parts[known])
    origin, unit, obstacles = np.zeros(2), 1.0, []
    if kept.any():
        old = _continued(springs[kept][:, kept], points[kept], iterations, rng)
        order, sizes = _by_size(parts[kept])
        origin, unit = _frame(old[order[: sizes[0]]] if sizes[0] > 1 else old)
        old = (old - origin) / unit
        old = separated(old, 0.8 * _gap(old, springs[kept][:, kept]))
        points[kept] = origin + unit * old
        if not kept.all():
            obstacles = list(map(enclosing_disc, np.split(old[order], sizes.cumsum()[:-1])))
    if not kept.all():
        order, sizes = _by_size(parts[~kept])
        nodes = np.flatnonzero(~kept)[order]
        new = _components(springs[nodes][:, nodes], sizes, iterations, rng)
        new += np.repeat(disc_centres(_radius(sizes), obstacles), sizes, axis=0)
        points[nodes] = origin + unit * new
    return Embedding(network, points, details={"dimensions": 2})


def _springs(strengths: csr_array, parts: Array) -> csr_array:
    """From the upper triangle, a symmetric matrix with a mean of 1 in each component.

    The logarithm keeps a few heavy edges from crushing the rest, and dividing by degrees keeps
    the hubs of a large network from pulling everything to the middle.
    """
    edges = strengths.tocoo()
    if edges.nnz:
        weights = np.log1p(edges.data / np.median(edges.data))
        degrees = np.bincount(np.r_[edges.row, edges.col]).astype(np.float64)
        weights = np.maximum(weights / weights.mean(), _WEAKEST_SPRING)
        own = parts[edges.row]
        power = np.interp(np.log10(np.bincount(parts)), (2, 3.5), (0.15, 0.5))[own]
        weights /= (degrees[edges.row] * degrees[edges.col]) ** power
        edges.data = weights * np.bincount(own)[own] / np.bincount(own, weights)[own]
    # Single precision also drops the rounding that depends on the unit of the weights.
    return csr_array(edges + edges.T, dtype=np.float32)


def _by_size(parts: Array) -> tuple[Array, Array]:
    """The nodes by component, largest first, and the sizes of the components."""
    sizes = np.bincount(parts)
    return np.lexsort((parts, -sizes[parts])), -np.sort(-sizes[sizes > 0])


def _components(
    springs: csr_array, sizes: Array, iterations: int, rng: np.random.Generator
) -> Array:
    """Each component drawn around the origin. They follow each other in `springs`."""
    bounds, points = np.r_[0, sizes[sizes > 1].cumsum()], np.zeros((sizes.sum(), 2))
    blocks = [(slice(a, b), springs[a:b, a:b]) for a, b in pairwise(bounds)]
    with one_blas_thread():
        for own, edges in blocks:
            points[own] = 0.1 * np.sqrt(edges.shape[0]) * pivot_mds(edges)
    points[: bounds[-1]] += rng.normal(0, _JITTER, (bounds[-1], 2))
    large = int((sizes > MOST_EXACT).sum())
    for group in [*(bounds[k : k + 2] for k in range(large)), bounds[large:]]:
        if len(group) > 1:
            own = slice(group[0], group[-1])
            forces = Forces(springs[own, own], group - group[0], points[own])
            points[own] = forces.relaxed(points[own], iterations)
    for own, edges in blocks:
        drawn = drawn_in(points[own]) if edges.shape[0] > MOST_EXACT else points[own]
        drawn = _in_own_frame(levelled(drawn))
        points[own] = _in_own_frame(separated(drawn, _gap(drawn, edges)))
    return points


def _continued(
    springs: csr_array, earlier: Array, iterations: int, rng: np.random.Generator
) -> Array:
    """The components that have earlier positions, relaxed together in the frame of those."""
    if not springs.nnz:
        return earlier
    known = ~np.isnan(earlier[:, 0])
    origin, reach = enclosing_disc(earlier[known])
    points = beside_neighbours((earlier - origin) / reach, springs)
    forces = Forces(springs, np.array([0, len(points)]), points)
    scale = forces.balancing_scale(points)
    points = scale * points + ~known[:, None] * rng.normal(0, _JITTER, points.shape)
    relaxed: Array = origin + reach / scale * forces.relaxed(points, iterations, known)
    return relaxed


def _radius(sizes: Array | int) -> Array:
    radius: Array = np.sqrt(sizes) - 1
    return radius


def _frame(points: Array) -> tuple[Array, float]:
    """The origin and the unit under which these points fill the disc for so many nodes."""
    centre, reach = enclosing_disc(points)
    return centre, float(reach / _radius(len(points))) or 1.0


def _in_own_frame(points: Array) -> Array:
    origin, unit = _frame(points)
    moved: Array = (points - origin) / unit
    return moved


def _gap(points: Array, edges: csr_array) -> float:
    """The distance to keep between nodes.

    It is less in large networks, whose dense parts show their shape, and never so much that a
    chain of short edges would buckle.
    """
    gap = float(np.clip(1.2 * len(points) ** -0.15, 0.2, 0.7))
    if edges.nnz:
        gap = min(gap, 0.6 * edge_lengths(points, edges).max() or gap)
    return gap
