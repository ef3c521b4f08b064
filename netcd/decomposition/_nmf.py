"""Non-negative matrix factorisation (NMF)."""

from functools import partial
from typing import Annotated, Literal

import numpy as np

from netcd.core.network import Array
from netcd.core.parameters import Help, MaxIterations, Seed
from netcd.decomposition._data import Data
from netcd.decomposition._decorator import Rank, Tolerance, decomposes
from netcd.decomposition._fold_in import Mixture
from netcd.decomposition._nmf_updates import (
    FLOOR,
    Cells,
    divergence_step,
    frobenius_step,
    hals_step,
    ridge_step,
    shrinkage,
    sparse_step,
    with_sparseness,
)
from netcd.decomposition._results import factors
from netcd.decomposition._topic_models import (
    Pair,
    alternated,
    cells_of,
    descending,
    main_topics,
    start,
)
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results import Convergence, Factors

Variant = Annotated[
    Literal["frobenius", "kl", "gd-cls", "hoyer"] | None,
    Help(
        f"frobenius by default; gd-cls with {arg('regularization')}, and hoyer with "
        f"{arg('sparseness')}."
    ),
]
Regularization = Annotated[
    float | None, Help("For gd-cls: L2 penalty on the coordinates (0.01).", at_least=1e-9)
]
Sparseness = Annotated[
    float | None,
    Help("For hoyer: sparseness of the loadings (0.6).", above=0, below=1),
]


@decomposes(fits_missing=True)
def nmf(
    data: Data,
    *,
    rank: Rank = 10,
    variant: Variant = None,
    regularization: Regularization = None,
    sparseness: Sparseness = None,
    tol: Tolerance = 1e-5,
    max_iterations: MaxIterations = 2000,
    seed: Seed = 0,
) -> Factors:
    """Non-negative matrix factorisation (NMF): A ~ W H, with W, H >= 0.

    `frobenius` minimises squared error, `kl` the Kullback-Leibler divergence. `gd-cls` fits W by
    regularised least squares; `hoyer` fixes the sparseness of H. Components are ordered by norm,
    and a node's cluster is its largest.

    >>> barbell = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> clusters = netcd.decomposition.nmf(barbell, rank=2).clusters
    >>> clusters[0] == clusters[1] != clusters[7]
    True

    Lee and Seung, Algorithms for non-negative matrix factorization (2001); Shahnaz et al., Document
    clustering using nonnegative matrix factorization (2006); Hoyer, Non-negative matrix
    factorization with sparseness constraints (2004).
    """
    variant = variant or ("hoyer" if sparseness else "gd-cls" if regularization else "frobenius")
    if sparseness and variant != "hoyer":
        raise UsageError(
            f"{arg('sparseness')} belongs to {arg('variant', 'hoyer')}.",
            f"Leave it out for {variant}.",
        )
    if regularization and variant != "gd-cls":
        raise UsageError(
            f"{arg('regularization')} belongs to {arg('variant', 'gd-cls')}.",
            f"Leave it out for {variant}.",
        )
    cells, unit = cells_of(data, "NMF")
    left, right = start(data, rank, unit, seed)
    if variant == "hoyer":
        right = with_sparseness(right, sparseness or 0.6)
    if variant == "frobenius" and not cells.missing:
        (left, right), convergence = _by_hals(cells, left, right, tol, max_iterations)
    else:
        improve = partial(_round, cells, variant, regularization or 0.01, sparseness or 0.6)
        loss = cells.divergence if variant == "kl" else cells.squared_error
        size = cells.values.sum() if variant == "kl" else cells.squares
        (left, right), convergence = alternated(
            (left, right), improve, lambda x, y: loss(x, y) / size, tol, max_iterations
        )
    (left, left_sizes), (right, right_sizes) = _unit_columns(left), _unit_columns(right)
    weights = left_sizes * right_sizes * unit
    left, weights, right = descending(left, weights, right)
    return factors(
        data,
        left,
        weights,
        right,
        clusters=main_topics(cells, left * weights),
        details={"variant": variant},
        convergence=convergence,
        fold=Mixture(0.0) if variant == "kl" and not data.missing else "nnls",
    )


def _by_hals(
    cells: Cells, left: Array, right: Array, tol: float, max_iterations: int
) -> tuple[Pair, Convergence]:
    error = cells.squared_error(left, right)

    def improve(left: Array, right: Array) -> Pair:
        nonlocal error
        left, _ = hals_step(cells, left, right)
        right, error = hals_step(cells.transposed, right, left)
        return left, right

    return alternated(
        (left, right), improve, lambda *_: error / cells.squares, tol, max_iterations, at_once=1
    )


def _round(
    cells: Cells, variant: str, regularization: float, sparseness: float, left: Array, right: Array
) -> Pair:
    pseudo_counts = shrinkage(cells, left, right)
    if variant == "gd-cls":
        right = right / np.linalg.norm(right, axis=0)
        left = ridge_step(cells, right, regularization)
        return left, frobenius_step(cells.transposed, right, left, pseudo_counts)
    step = divergence_step if variant == "kl" else frobenius_step
    left = step(cells, left, right, pseudo_counts)
    if variant == "hoyer":
        return left, sparse_step(cells.transposed, right, left, sparseness)
    return left, step(cells.transposed, right, left, pseudo_counts)


def _unit_columns(factor: Array) -> Pair:
    """And their former lengths. What the steps only kept from zero becomes zero."""
    factor = np.where(factor > 1e4 * FLOOR, factor, 0)
    lengths = np.linalg.norm(factor, axis=0)
    return factor / np.where(lengths > 0, lengths, 1), lengths
