"""Non-negative matrix factorisation (NMF)."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Annotated, Literal

import numpy as np

from netcd.core.network import Array
from netcd.core.parameters import Help, MaxIterations, Seed
from netcd.decomposition._components import Drop, Keep, check_choice, in_basis, with_chosen
from netcd.decomposition._data import Data
from netcd.decomposition._decorator import Rank, Tolerance, decomposes
from netcd.decomposition._fitted import model_of
from netcd.decomposition._fold_in import Fold, Mixture
from netcd.decomposition._model_files import BasisChange
from netcd.decomposition._nmf_restart import resumed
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
    main_topics,
)
from netcd.decomposition._topic_models import start as svd_start
from netcd.errors import UsageError
from netcd.linalg.operators import rounded
from netcd.mentions import arg
from netcd.results import Convergence, Factors

log = logging.getLogger(__name__)

Variant = Annotated[
    Literal["frobenius", "kl", "gd-cls", "hoyer", "non-smooth"] | None,
    Help("By default frobenius, or that of an option below."),
]
Regularization = Annotated[
    float | None, Help("For gd-cls: L2 penalty on the coordinates (0.01).", at_least=1e-9)
]
Sparseness = Annotated[
    float | None,
    Help("For hoyer: sparseness of the loadings (0.6).", above=0, below=1),
]
Smoothness = Annotated[
    float | None, Help("For non-smooth: the share that S mixes (0.5).", above=0, at_most=0.99)
]
Start = Annotated[
    str | PathLike[str] | Factors | None,
    Help("Start from this saved NMF, with its rank and order.", metavar="FILE", takes="file"),
]


@decomposes(fits_missing=True)
def nmf(
    data: Data,
    *,
    rank: Rank = 10,
    keep: Keep = (),
    drop: Drop = (),
    variant: Variant = None,
    regularization: Regularization = None,
    sparseness: Sparseness = None,
    smoothness: Smoothness = None,
    start: Start = None,
    tol: Tolerance = 1e-5,
    max_iterations: MaxIterations = 2000,
    seed: Seed = 0,
) -> Factors:
    """Non-negative matrix factorisation (NMF): A ~ W H, with W, H >= 0.

    `frobenius` minimises squared error, `kl` the Kullback-Leibler divergence. `gd-cls` regularises
    W, `hoyer` fixes the sparseness of H, and `non-smooth` fits W S H for sparser parts. A node's
    cluster is its largest component.

    >>> barbell = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> clusters = netcd.decomposition.nmf(barbell, rank=2).clusters
    >>> clusters[0] == clusters[1] != clusters[7]
    True

    Lee and Seung, Algorithms for non-negative matrix factorization (2001); Shahnaz et al. (2006);
    Hoyer (2004); Pascual-Montano et al. (2006).
    """
    kind = _variant(
        variant, sparseness=sparseness, regularization=regularization, smoothness=smoothness
    )
    model = None if start is None else model_of(start)
    if model and model.method != "nmf":
        raise UsageError(f"{arg('start')} takes a model of nmf, and this is of {model.method}.")
    if model and rank != model.loadings.shape[1]:
        log.info("The rank is the model's, %d.", rank := model.loadings.shape[1])
    check_choice(rank, keep, drop)
    cells, unit = cells_of(data, "NMF")
    fold: Fold = Mixture(0.0) if kind == "kl" and not data.missing else "nnls"
    left, right = resumed(model, data, unit, fold) if model else svd_start(data, rank, unit, seed)
    if kind == "hoyer":
        right = with_sparseness(right, sparseness or 0.6)
    if kind == "non-smooth":
        share, rank = smoothness or 0.5, left.shape[1]
        mixing = (1 - share) * np.eye(rank) + share / rank
        (left, right), convergence = _non_smooth(cells, left, right, mixing, tol, max_iterations)
    elif kind == "frobenius" and not cells.missing:
        (left, right), convergence = _by_hals(cells, left, right, tol, max_iterations)
    else:
        improve = partial(_round, cells, kind, regularization or 0.01, sparseness or 0.6)
        loss = cells.divergence if kind == "kl" else cells.squared_error
        size = cells.values.sum() if kind == "kl" else cells.squares
        (left, right), convergence = alternated(
            (left, right), improve, lambda x, y: loss(x, y) / size, tol, max_iterations
        )
    finish = partial(factors, data, details={"variant": kind}, convergence=convergence, fold=fold)
    (left, left_sizes), (right, right_sizes) = _unit_columns(left), _unit_columns(right)
    if kind == "non-smooth":
        # A model places rows on S H, as the fit did. The result shows W S and the sparse H.
        mixing = left_sizes[:, None] * mixing * right_sizes * unit
        result = _unmixed(finish, left, mixing, right, ordered=not model)
    else:
        weights = left_sizes * right_sizes * unit
        order = _order(weights, ordered=not model)
        result = finish(left[:, order], weights[order], right[:, order])
    result = with_chosen(result, "nmf", keep, drop)
    return replace(result, labels=main_topics(cells, result.coordinates))


def _variant(variant: str | None, **options: float | None) -> str:
    owners = {"sparseness": "hoyer", "regularization": "gd-cls", "smoothness": "non-smooth"}
    for name in (name for name, value in options.items() if value):
        if (variant := variant or owners[name]) != owners[name]:
            raise UsageError(
                f"{arg(name)} belongs to {arg('variant', owners[name])}.",
                f"Leave it out for {variant}.",
            )
    return variant or "frobenius"


def _order(weights: Array, *, ordered: bool) -> Array:
    return np.argsort(-rounded(weights.copy()) * ordered, kind="stable")


def _non_smooth(
    cells: Cells, left: Array, right: Array, mixing: Array, tol: float, max_iterations: int
) -> tuple[Pair, Convergence]:
    """Each factor is fitted against the other one smoothed, and gets sparse to make up for it."""

    def step(cells: Cells, x: Array, y: Array) -> Array:
        if cells.missing:
            return frobenius_step(cells, x, y @ mixing, shrinkage(cells, x, y @ mixing))
        return hals_step(cells, x, y @ mixing)[0]

    def improve(left: Array, right: Array) -> Pair:
        left = step(cells, left, right)
        return left, step(cells.transposed, right, left)

    def loss(left: Array, right: Array) -> float:
        return cells.squared_error(left @ mixing, right) / cells.squares

    return alternated((left, right), improve, loss, tol, max_iterations)


def _unmixed(
    finish: Callable[..., Factors], left: Array, mixing: Array, right: Array, *, ordered: bool
) -> Factors:
    weights = np.linalg.norm(left @ mixing, axis=0)
    order = _order(weights, ordered=ordered)
    change = BasisChange(mixing[:, order], np.linalg.pinv(mixing.T)[:, order], weights[order])
    smooth = finish(left, np.ones(len(weights)), right @ mixing.T)
    return in_basis(smooth, "nmf", change, right[:, order])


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
