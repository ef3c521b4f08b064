"""Link prediction by matrix factorization: truncated SVD and alternating least squares."""

import logging
from dataclasses import dataclass
from functools import cached_property
from math import isqrt, sqrt
from typing import Annotated, Literal

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.two_mode import starting_side
from netcd.errors import UndefinedError
from netcd.linalg.als import ALS, biases, truncated_svd
from netcd.linalg.operators import Product, rounded
from netcd.linalg.ordering import joined, places
from netcd.links._explain import names_of
from netcd.links._largest_products import LargestProducts
from netcd.links._predictor import predictor
from netcd.links._scorer import Best, Eligible, Pairs, Scorer, check_room_for_lists
from netcd.matrices.solving import components
from netcd.mentions import arg

log = logging.getLogger(__name__)

_MOST_DEFAULT_RANK = 32
_ABSENT_WEIGHT = {"unlikely": 0.3, "missing": 0.0}
_REGULARIZATION = {"unlikely": 0.4, "missing": 1.0}
_ITERATIONS = 15
_NOISE = 1e-8
_NAMED = 3
_LONGEST_PRUNED = 256
"""A longer list is picked faster from a whole row."""

Rank = Annotated[
    int | None,
    Help(
        "The number of factors. By default the root of the number of nodes on the smaller side, "
        f"and at most {_MOST_DEFAULT_RANK}.",
        at_least=1,
    ),
]
Absent = Annotated[
    Literal["zero", "unlikely", "missing"] | None,
    Help(
        "How to treat absent edges. By default unlikely in a two-mode network, and otherwise zero."
    ),
]
Regularization = Annotated[
    float | None,
    Help(
        "L2 penalty on factors, where 1 removes patterns as weak as noise. By default 0.4 with "
        "absent edges unlikely, and 1 with them missing. The SVD has none.",
        at_least=1e-6,
        at_most=1e6,
    ),
]


@predictor(weights="signed")
def low_rank(
    network: Network,
    *,
    rank: Rank = None,
    absent: Absent = None,
    regularization: Regularization = None,
    seed: Seed = 0,
) -> Scorer:
    """Matrix factorization: score a pair by the dot product of its nodes' factors.

    With absent edges as zeros, this is the truncated SVD of the adjacency matrix. With them
    unlikely, the default in a two-mode network, it is implicit-feedback collaborative filtering by
    alternating least squares. With them missing, only the weights are fitted, and a score is the
    predicted rating.

    >>> network = netcd.from_networkx(nx.les_miserables_graph())
    >>> len(netcd.links.low_rank(network, rank=4, k=3).to_frame())
    3

    Koren, Bell and Volinsky, Matrix factorization techniques for recommender systems (2009).
    """
    side = starting_side(network)
    absent = absent or ("zero" if side is None else "unlikely")
    if absent == "missing" and not network.weighted:
        raise UndefinedError(
            "With absent edges missing, only weights are left to fit, and the edges have none.",
            f"Add {arg('weight')}, or use {arg('absent', 'unlikely')}.",
        )
    graph = network if side is None else network.undirected
    rated = absent != "zero" and network.projection.weight_means == "strength"
    matrix = graph.merged if rated else graph.adjacency  # a rating of 0 is still a rating
    if side is not None:
        matrix = matrix[side][:, ~side]
    rank = min(rank or min(isqrt(min(matrix.shape)), _MOST_DEFAULT_RANK), *matrix.shape)
    log.info("Fitting %d factors, with absent edges as %s.", rank, absent)
    if absent == "zero" or not matrix.nnz:
        model = _decomposed(matrix, rank, symmetric=side is None and not network.directed)
    else:
        model = _alternated(matrix, rank, absent, regularization or _REGULARIZATION[absent], seed)
    return _Reconstruction(network, side, model)


@dataclass(frozen=True)
class _Model:
    """`scores` has the `factors` of the `fitted` values, and for ratings the biases too."""

    scores: Product
    factors: Product
    fitted: csr_array
    alternation: ALS
    floor: float = 0.0


def _decomposed(matrix: csr_array, rank: int, *, symmetric: bool) -> _Model:
    factors = truncated_svd(matrix, rank, symmetric=symmetric)
    return _Model(factors, factors, matrix, ALS(1.0, 0.0))


def _alternated(matrix: csr_array, rank: int, absent: str, shrinkage: float, seed: int) -> _Model:
    fitted, (height, width) = matrix.copy(), matrix.shape
    if absent == "missing":
        of_rows, of_columns = biases(matrix)
        rows, columns = matrix.tocoo().coords
        fitted.data -= of_rows[rows] + of_columns[columns]
    unit = np.abs(fitted.data).mean() or 1.0
    fitted.data /= unit
    noise = sqrt(matrix.nnz / height) + sqrt(matrix.nnz / width)  # its largest singular value
    alternation = ALS(_ABSENT_WEIGHT[absent], shrinkage * noise)
    factors = alternation.fit(fitted, rank, _ITERATIONS, seed)
    left, right, floor = factors.left * unit, factors.right, 0.0
    if absent == "missing":
        left = np.column_stack([left, of_rows, np.ones(height)])
        right = np.column_stack([right, np.ones(width), of_columns])
        floor = min(0.0, 2 * matrix.data.min())
    return _Model(Product(left, right), factors, fitted, alternation, floor)


class _Reconstruction(Scorer):
    def __init__(self, network: Network, side: Array | None, model: _Model) -> None:
        self.symmetric, self.floor = side is not None or not network.directed, model.floor
        self._network, self._side, self._model = network, side, model
        left, right = model.scores.left, model.scores.right
        if side is not None:
            both = np.empty((len(side), left.shape[1]))
            both[side], both[~side] = left, right
            left = right = both
        elif self.symmetric and model.scores is not model.factors:  # the mean of either way
            left, right = np.hstack([left, right]) / 2, np.hstack([right, left])
        self._product = Product(left, right)
        self._noise = _NOISE * np.abs(network.merged.data).max(initial=0)
        # Biases apply to any pair, and factors only within a component.
        biased = model.alternation.absent_weight == 0
        self._parts = np.zeros(network.node_count, int) if biased else components(network)
        self._largest = LargestProducts(self._product, self._parts, side, self.floor, self._noise)

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        if k > _LONGEST_PRUNED:
            return super().best(sources, k, eligible)
        check_room_for_lists(len(sources), k, eligible)
        return self._largest.best(sources, k, eligible)

    def for_best_overall(self, sources: Array, k: int, eligible: Eligible) -> tuple[Array, Best]:
        return self._largest.contenders(sources, k, eligible), self.best

    def rows(self, sources: Array) -> Array:
        return self._finished(self._product.rows(sources), sources[:, None], slice(None))

    def pairs(self, sources: Array, targets: Array) -> Array:
        return self._finished(self._product.entries(sources, targets), sources, targets)

    def _finished(self, scores: Array, sources: Array, targets: Array | slice) -> Array:
        scores[np.abs(scores) < self._noise] = 0
        apart = self._parts[sources] != self._parts[targets]
        if self._side is not None:
            apart |= self._side[sources] == self._side[targets]
        scores[apart] = self.floor
        return rounded(scores)

    def explain(self, sources: Array, targets: Array) -> list[str]:
        rows, nodes, shares = self._shares(sources, targets)
        order = np.lexsort((-rounded(shares), rows))
        order = order[(places(rows[order]) < _NAMED) & (shares[order] > _NOISE)]
        named: list[list[str]] = [[] for _ in sources]
        for row, name in zip(
            rows[order], names_of(self._network).gather(nodes[order]), strict=True
        ):
            named[row].append(name)
        return [f"because of {'; '.join(names)}" if names else "" for names in named]

    def terms(self, sources: Array, targets: Array) -> Pairs | None:
        """Biases, and the mean of two ways, add to a score what no edge of one end accounts for."""
        alternated = self._model.scores is not self._model.factors
        if self._model.alternation.absent_weight == 0:
            return None
        if alternated and self.symmetric and self._side is None:
            return None
        return self._shares(sources, targets)

    def _shares(self, sources: Array, targets: Array) -> Pairs:
        """A row's factors are linear in its entries, so each has a share in the score."""
        side, model = self._side, self._model
        spoken_for = self.pairs(sources, targets) > self.floor
        if side is not None:
            sources, targets = np.where(side[sources], [sources, targets], [targets, sources])
        factors, matrix, found = model.factors.right, model.fitted, []
        at, columns, common = self._for_shares
        for i in np.flatnonzero(spoken_for):
            row, target = at[sources[i]], factors[at[targets[i]]]
            entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
            own = matrix.indices[entries]
            shares = model.alternation.shares(common, factors[own], matrix.data[entries], target)
            found.append((np.full(len(own), i), columns[own], shares))
        return joined(*found)

    @cached_property
    def _for_shares(self) -> tuple[Array, Array, Array]:
        """Each node's row or column, each column's node, and what all rows' equations share."""
        side, model = self._side, self._model
        at = columns = np.arange(len(self._parts))
        if side is not None:
            at, columns = np.where(side, side.cumsum(), (~side).cumsum()) - 1, columns[~side]
        return at, columns, model.alternation.common(model.factors.right)
