"""Positions in the plane, for drawing."""

import logging
from itertools import pairwise
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, triu

from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.embeddings._packing import disc_centres, enclosing_disc, separated
from netcd.embeddings._pivot_mds import pivot_mds
from netcd.embeddings._tfdp import MOST_EXACT, Forces
from netcd.linalg.blas import one_blas_thread
from netcd.method import method
from netcd.results import Embedding

log = logging.getLogger(__name__)

_JITTER = 0.05
_WEAKEST_SPRING = 0.2

Iterations = Annotated[int, Help("Steps of the simulation.", at_least=1)]


@method(weights="strength")
def layout(network: Network, *, iterations: Iterations = 300, seed: Seed = 0) -> Embedding:
    """Force-directed layout: a position in the plane for each node, for drawing.

    Edges pull, strong ones harder, and all nodes repel (t-FDP, started from PivotMDS). Direction
    is ignored. The unit is about the room of one node: a component of n nodes fills a disc of
    radius sqrt(n) - 1. The largest is centred on the origin, and the others, with the isolated
    nodes, are packed around it.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.embeddings.layout(network).values.shape
    (34, 2)

    Zhong, Xue, Zhang, Zhang, Ban, Deussen and Wang, Force-directed graph layouts revisited: a new
    force based on the t-distribution (2023).
    """
    from scipy.sparse.csgraph import connected_components

    springs, rng = _springs(network), np.random.default_rng(seed)
    parts = connected_components(springs, directed=False)[1]
    points, radii, ranks = _components(springs, parts, iterations, rng)
    return Embedding(network, points + disc_centres(radii)[ranks], details={"dimensions": 2})


def _springs(network: Network) -> csr_array:
    """Symmetric, without loops. The logarithm keeps a few heavy edges from crushing the rest."""
    upper = csr_array(triu(network.undirected.adjacency, 1))
    if upper.nnz:
        strengths = np.log1p(upper.data / np.median(upper.data))
        upper.data = np.maximum(strengths / strengths.mean(), _WEAKEST_SPRING)
    # Single precision also drops the rounding that depends on the unit of the weights.
    return csr_array(upper + upper.T, dtype=np.float32)


def _components(
    springs: csr_array, parts: Array, iterations: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Each component drawn around the origin; the radii, largest first; each node's disc."""
    _, parts, sizes = np.unique(parts, return_inverse=True, return_counts=True)
    by_size = np.argsort(-sizes, kind="stable")
    ranks, sizes = np.argsort(by_size)[parts], sizes[by_size]
    order, bounds = np.argsort(ranks, kind="stable"), np.r_[0, sizes[sizes > 1].cumsum()]
    springs, points = springs[order][:, order], np.zeros((len(order), 2))
    with one_blas_thread():
        for first, last in pairwise(bounds):
            spread = 0.1 * np.sqrt(last - first)
            points[first:last] = spread * pivot_mds(springs[first:last, first:last])
    points[: bounds[-1]] += rng.normal(0, _JITTER, (bounds[-1], 2))
    large = int((sizes > MOST_EXACT).sum())
    for group in [*(bounds[k : k + 2] for k in range(large)), bounds[large:]]:
        if len(group) > 1:
            own = slice(group[0], group[-1])
            forces = Forces(springs[own, own], group - group[0])
            points[own] = forces.relaxed(points[own], iterations)
    radii = np.sqrt(sizes) - 1
    for (first, last), radius in zip(pairwise(bounds), radii, strict=False):
        fitted = _fitted(points[first:last], radius)
        points[first:last] = _fitted(separated(fitted, _gap(last - first)), radius)
    return points[np.argsort(order)], radii, ranks


def _fitted(points: Array, radius: float) -> Array:
    centre, reach = enclosing_disc(points)
    fitted: Array = (points - centre) * (radius / reach)
    return fitted


def _gap(nodes: int) -> float:
    """The distance to keep between nodes. Large networks need dense parts to show their shape."""
    return float(np.clip(1.2 * nodes**-0.15, 0.2, 0.7))
