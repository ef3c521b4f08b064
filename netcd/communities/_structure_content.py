"""Joint NMF of the adjacency and attribute matrices."""

import logging
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from netcd.communities._laplacian_spectrum import MOST_SUGGESTED, before_widest_gap
from netcd.communities._partitions import partition
from netcd.communities._spectral import require_enough_nodes, undirected_adjacency
from netcd.core.memory import check_memory
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, MaxIterations, Seed
from netcd.errors import UndefinedError
from netcd.features import attribute_matrix
from netcd.features.fitting import caught_warnings
from netcd.features.kmeans import kmeans
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import unit_rows
from netcd.linalg.blas import one_blas_thread
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Convergence, Matrix, SoftPartition
from netcd.results.ranking import first_highest

log = logging.getLogger(__name__)

_TOLERANCE = 1e-4
_NEGLIGIBLE = 1e-8
_EXACT_ROUNDS, _WINDOW, _LEAST_GAIN = 300, 25, 1e-3
"""A fit that takes more rounds stops when a window of them adds less than this share to it."""

Count = Annotated[
    int | None,
    Help("The number of communities. By default a gap in the spectrum suggests one.", at_least=1),
]
Balance = Annotated[
    float, Help("From 0, for the edges alone, to 1, for the attributes.", at_least=0, at_most=1)
]
Exact = Annotated[bool, Help("Go on until the factors are at rest, even if the fit barely gains.")]


@method(weights="strength")
def structure_content(
    network: Network,
    *,
    k: Count = None,
    balance: Balance = 0.5,
    attributes: Patterns,
    scale: Scale = (),
    impute: Impute = None,
    seed: Seed = 0,
    max_iterations: MaxIterations = 2000,
    exact: Exact = False,
) -> SoftPartition:
    """Joint NMF of edges and attributes, with soft memberships.

    Fits the adjacency matrix as B C and the attributes as B E, with no factor negative. The rows of
    B, scaled to sum to 1, are the memberships, and the largest is the node's community. A write
    stores them as a list, NAME_memberships, in the order of the communities' numbers.

    Attributes cannot be negative. Direction is ignored. A slow fit stops once it barely gains,
    unless ``exact`` is set.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.communities.structure_content(network, k=2, attributes=["club"]).memberships.shape
    (34, 2)

    Du, Drake and Park, Hybrid clustering based on content and connection structure using joint
    nonnegative matrix factorization (2019).
    """
    require_enough_nodes(network, k)
    content = _content(attribute_matrix(network, attributes, scale=scale, impute=impute))
    structure = _structure(undirected_adjacency(network))
    if not balance and not structure.nnz:
        raise UndefinedError("The network has no edges to go by.", f"Raise {arg('balance')}.")
    rank = k or MOST_SUGGESTED
    check_memory(
        "The factors", (sum(content.shape) + network.node_count) * rank, 80, f"Lower {arg('k')}."
    )
    with one_blas_thread():
        if k is None:
            values = _leading(_joined(structure, content, balance, rank, seed), rank + 1, seed)[1]
            values = np.pad(values, (0, rank + 1 - len(values)))
            k = before_widest_gap((1 - values / values[0]).round(9))
            log.info("The singular values suggest %s communities.", k)
        joined = _joined(structure, content, balance, k, seed)
        weights, ended, early = _factored(joined, k, seed, max_iterations, exact)
    if early:
        log.info(
            "The fit stopped when it barely gained, so the memberships are approximate, and others "
            f"may fit as well. {arg('exact', True)} goes on until they are at rest."
        )
    shares = _as_shares(weights, k)
    main = first_highest(shares)
    hard = partition(network, main)
    details = {**hard.details, "approximate": True} if early else hard.details
    return SoftPartition(network, hard.values, shares, main, details=details, convergence=ended)


def _structure(adjacency: csr_array) -> csr_array:
    """Adds self-loops, so that adjacent nodes have similar rows without a common neighbour."""
    if not adjacency.nnz:
        return adjacency
    return _degree_normalized(
        adjacency + diags_array((np.diff(adjacency.indptr) > 0) * adjacency.data.mean())
    )


def _content(features: Matrix) -> csr_array:
    values = features.to_scipy()
    if len(negative := values.indices[values.data < 0]):
        raise UndefinedError(
            f"Attributes cannot be negative here, but {features.columns[int(negative[0])]!r} is.",
            f"End with {arg('scale', 'range')}, which puts every attribute between 0 and 1.",
        )
    if not values.data.any():
        raise UndefinedError(
            "The attributes are 0 on every node.", f"Choose other {arg('attributes')}."
        )
    return _degree_normalized(values / values.data.max())


def _degree_normalized(matrix: csr_array) -> csr_array:
    """Each entry over the roots of its row's and its column's sums, so that hubs and common words
    do not take over the fit. The mean is added to each sum, so that rare ones do not either."""
    rows, columns = (
        diags_array(1 / np.sqrt(sums + sums.mean()))
        for sums in (matrix.sum(axis=1), matrix.sum(axis=0))
    )
    return csr_array(rows @ matrix @ columns)


def _joined(
    structure: csr_array, content: csr_array, balance: float, k: int, seed: int
) -> csr_array:
    """[A X], whose factors are B [C E]. The two weigh by as much of them as rank k can fit."""
    halves = [
        half * (np.sqrt(weight) / np.linalg.norm(_leading(half, k, seed)[1]))
        for half, weight in ((structure, 1 - balance), (content, balance))
        if weight and half.nnz
    ]
    return hstack(halves, format="csr")


def _leading(matrix: csr_array, count: int, seed: int) -> tuple[Array, Array]:
    """The first left singular vectors and values, roughly."""
    from sklearn.utils.extmath import randomized_svd

    random = np.random.RandomState(np.random.MT19937(seed))
    return randomized_svd(matrix, count, n_iter=10, random_state=random)[:2]


def _factored(
    matrix: csr_array, k: int, seed: int, steps: int, exact: bool
) -> tuple[Array, Convergence, bool]:
    """How much of each fitted row every component supplies, and whether the fit was cut short.

    It starts from k-means.
    """
    from sklearn.decomposition import non_negative_factorization

    vectors, values = _leading(matrix, 2 * k, seed)
    groups = kmeans(unit_rows(vectors * values).round(9), k, seed=seed)
    left = (groups[:, None] == np.unique(groups)).astype(np.float64)
    right = np.ascontiguousarray((left / left.sum(axis=0)).T @ matrix)
    taken, fit, rounds = 0, 0.0, steps if exact else min(_EXACT_ROUNDS, steps)
    while True:
        with caught_warnings():
            left, right, more = non_negative_factorization(
                matrix, left, right, len(right), init="custom", tol=_TOLERANCE, max_iter=rounds
            )
        earlier, taken = fit, taken + int(more)
        fit, residual = _fit(matrix, left, right)
        at_rest = more < rounds or residual < _NEGLIGIBLE
        early = not at_rest and rounds == _WINDOW and fit - earlier < _LEAST_GAIN * fit
        if at_rest or early or taken == steps:
            return left * right.sum(axis=1), Convergence(at_rest or early, taken, residual), early
        rounds = min(_WINDOW, steps - taken)


def _fit(matrix: csr_array, left: Array, right: Array) -> tuple[float, float]:
    """By how much the factors lower the squared error, and the relative size of its gradient."""
    pull = matrix @ right.T
    gradient = left @ (right @ right.T) - pull
    # At a minimum the gradient is 0, except where it pushes an entry against its bound.
    free = np.where(left > 0, gradient, np.minimum(gradient, 0))
    fit = float(np.vdot(left, pull - gradient))
    return fit, float(np.linalg.norm(free) / np.linalg.norm(pull))


def _as_shares(weights: Array, k: int) -> Array:
    """Rows that sum to 1, over the components that are some node's strongest, largest first."""
    placed = weights.max(axis=1) > _NEGLIGIBLE * weights.max()
    sizes = np.bincount(first_highest(weights[placed]))
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    if len(kept) < k:
        log.warning("Only %s of the %s communities have members.", len(kept), k)
    if not placed.all():
        log.warning(
            "Nothing links %s nodes to any community. They join the largest, with equal shares.",
            f"{np.count_nonzero(~placed):,}",
        )
    weights = np.where(placed[:, None], weights[:, kept], 1)
    return weights / weights.sum(axis=1, keepdims=True)
