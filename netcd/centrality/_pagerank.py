"""PageRank and ArticleRank."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np

from netcd.centrality._options import Convention, Tolerance
from netcd.centrality._personalization import personalization_vector
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, MaxIterations
from netcd.features.references import ReferenceHelp
from netcd.kernels.csr import rows_of
from netcd.linalg.bicgstab import solve_walk
from netcd.linalg.conjugate_gradient import conjugate_gradients
from netcd.linalg.gauss_seidel import Triangular, sor_factor
from netcd.method import method
from netcd.results import Convergence, NodeScores

Damping = Annotated[
    float,
    Help("Damping factor: the probability that the walk follows an edge.", at_least=0, below=1),
]
Personalize = Annotated[
    Sequence[str] | Mapping[str, float] | None,
    Help(
        "Teleport only to this node: a key, Label:key, a name or @FILE.",
        metavar="NODE",
        takes="nodes",
    ),
]
PersonalizeBy = Annotated[
    str | None,
    ReferenceHelp(
        "Teleport in proportion to this node property.", metavar="PROPERTY", to_methods=False
    ),
]

_MOST_ARCS_UNCOMPILED, _MOST_STEPS_UNCOMPILED = 2**16, 100
"""So little work takes milliseconds in SciPy, and loading Numba a hundred times as long."""
_MOST_ARCS_SWEPT = 2**20
"""Sweeps need fewer passes on most networks, but run on one thread and first reorder the matrix."""


@Facts(title="PageRank")
@method(weights="strength")
def pagerank(
    network: Network,
    *,
    damping: Damping = 0.85,
    personalize: Personalize = None,
    personalize_by: PersonalizeBy = None,
    convention: Convention = "default",
    tol: Tolerance = 1e-10,
    max_iterations: MaxIterations = 10_000,
) -> NodeScores:
    """PageRank: the stationary distribution of a random walk with teleportation.

    With probability `damping` the walk follows an edge, chosen in proportion to its strength.
    Otherwise, and always from a dangling node, it teleports to a uniformly random node. Scores sum
    to 1. Their total error is at most about residual / (1 - damping).

    Personalised PageRank teleports only to the nodes that you choose, from dangling nodes too. In
    Python, `personalize` may also map nodes to weights.

    Under the gds convention each teleport target gets 1 - damping, times its weight, and what
    reaches a dangling node is lost. The order of the nodes is the same.

    >>> network = netcd.from_networkx(nx.star_graph(3))
    >>> netcd.centrality.pagerank(network).values.round(3).tolist()
    [0.48, 0.173, 0.173, 0.173]

    Brin and Page, The anatomy of a large-scale hypertextual Web search engine (1998).
    """
    jumps = personalization_vector(network, personalize, personalize_by)
    unit = jumps.max()
    visits, convergence = _visits(network, damping, jumps / unit, tol, max_iterations)
    visits *= (1 - damping) * unit if convention == "gds" else 1 / visits.sum()
    return NodeScores(network, visits, convergence=convergence)


@Facts(title="ArticleRank")
@method(weights="strength")
def article_rank(
    network: Network,
    *,
    damping: Damping = 0.85,
    personalize: Personalize = None,
    personalize_by: PersonalizeBy = None,
    tol: Tolerance = 1e-10,
    max_iterations: MaxIterations = 10_000,
) -> NodeScores:
    """ArticleRank: PageRank in which a short list of references counts for less.

    A node's score is 1 - damping, plus damping times the sum of score / (out-degree + mean
    out-degree) over the nodes that point to it. So a paper does not rise merely by being the only
    reference of a famous one. With weights, both degrees are sums of strengths.

    The scale is that of GDS: a node that nothing points to has 1 - damping. When personalised,
    only the chosen nodes get that share, times their weight.

    >>> network = netcd.from_networkx(nx.DiGraph([("b", "a"), ("c", "a")]))
    >>> netcd.centrality.article_rank(network).values.round(3).tolist()
    [0.303, 0.15, 0.15]

    Li and Willett, ArticleRank: a PageRank-based alternative to numbers of citations (2009).
    """
    jumps = personalization_vector(network, personalize, personalize_by)
    unit, mean = jumps.max(), network.out_degrees.mean()
    visits, convergence = _visits(network, damping, jumps / unit, tol, max_iterations, mean)
    return NodeScores(network, visits * (1 - damping) * unit, convergence=convergence)


def _visits(
    network: Network,
    damping: float,
    jumps: Array,
    tol: float,
    max_iterations: int,
    added: float = 0.0,
) -> tuple[Array, Convergence]:
    """The y with y = jumps + damping A' (y / out), where out is the out-degree plus `added`.

    PageRank is proportional to it, even with dangling nodes (Del Corso et al., 2005). Solving for
    x = damping y / out, and not for y, needs no weights where A has none, and keeps its symmetry.
    """
    if 1 + damping == 1:
        return jumps, Convergence(True, 0, 0.0)
    out = np.where(network.out_degrees > 0, network.out_degrees + added, 1)
    # Only sweeps carry a personalised score to nodes that lie far from every jump.
    if network.adjacency.nnz <= _MOST_ARCS_UNCOMPILED and jumps.min() == 1:
        steps, shares = min(max_iterations, _MOST_STEPS_UNCOMPILED), damping / out
        y, convergence = solve_walk(network.transpose, shares, jumps, tol, steps)
        if convergence.converged:
            return np.abs(y), convergence
    rows = indptr, indices, weights = rows_of(network.transpose)
    if not network.directed and len(indices) > _MOST_ARCS_SWEPT and _is_moderate(out):
        x, convergence = conjugate_gradients(rows, out / damping, jumps, tol, max_iterations)
        if convergence.converged:
            return np.abs(x) * out / damping, convergence
    if len(weights):
        rows, out = (indptr, indices, weights / out.take(indices)), np.ones(len(out))
    form = Triangular.of(rows) if network.directed else Triangular.whole(rows)
    diagonal, relaxation = (
        out[form.order] / damping,
        1.0 if network.directed else sor_factor(damping),
    )
    x, sweeps, residual = form.solve(
        diagonal, jumps[form.order], tol, max_iterations, relaxation=relaxation
    )
    return form.restored(np.abs(x) * diagonal), Convergence(residual <= tol, sweeps, residual)


def _is_moderate(degrees: Array) -> bool:
    """Conjugate gradients square what they divide by the degrees, which sweeps do not."""
    return bool(degrees.min() > 1e-50 and degrees.max() < 1e50)
