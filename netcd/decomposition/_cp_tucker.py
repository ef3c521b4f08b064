"""CP and Tucker3 of a network with a third mode: relationship types, time windows or a property."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.core.parameters import Help, MaxIterations, Seed
from netcd.core.tables import LABEL
from netcd.decomposition import _diffit
from netcd.decomposition._decorator import Tolerance
from netcd.decomposition._sparse_tensor import OTHERS, SparseTensor
from netcd.decomposition._tensor_als import Fitting, TensorModel
from netcd.decomposition._tensor_modes import TensorEntries, cells_of
from netcd.errors import UsageError
from netcd.features.references import OnEdges
from netcd.linalg.blas import one_blas_thread
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Factors
from netcd.results.factors import Mode
from netcd.results.tucker import TuckerFactors

log = logging.getLogger(__name__)

F = TypeVar("F", bound=Factors)

Slices = Annotated[
    tuple[str, ...], OnEdges("Slice by the values of this edge property.", metavar="COLUMN")
]
Window = Annotated[
    str | float | None,
    Help(
        f"Slice by {arg('time')}: day, week, month, year, or a length such as 6h.", metavar="LENGTH"
    ),
]
Scale = Annotated[
    Literal["damp", "log", "none"],
    Help("damp shrinks large entries and the busiest nodes; log takes log(1 + x)."),
]
Side = Annotated[
    Literal["source", "target"],
    Help("Mode to show and write: source (hubs) or target (authorities)."),
]
MaxRank = Annotated[int, Help(f"Maximum rank that {arg('rank', 'auto')} tries.", at_least=1)]
Restarts = Annotated[int, Help("Random restarts. The best fit is kept.", at_least=0)]

_CANCELLING = -0.85
_NEGLIGIBLE = 1e-9
_NOTED_ENTRIES = 4
_BUSY = 2
"""A node is scaled down if its sum of squares is above so many times the mean."""


@method(weights="signed")
@one_blas_thread()
def cp(
    network: Network,
    *,
    rank: Annotated[str | int, Help("The number of components, or auto.", metavar="N")] = "auto",
    window: Window = None,
    edge_attributes: Slices = (),
    scale: Scale = "damp",
    side: Side = "source",
    max_rank: MaxRank = 10,
    restarts: Restarts = 3,
    seed: Seed = 0,
    tol: Tolerance = 1e-6,
    max_iterations: MaxIterations = 1000,
) -> Factors:
    """CP (PARAFAC) tensor decomposition, on networks also called TOPHITS.

    The source by target by slice tensor is a sum of rank-one terms: a weight times hub, authority
    and slice scores. Slices are relationship types, windows of ``time``, or the values of
    ``edge_attributes`` or of a query's third column.

    >>> edges = [(0, 1, {"day": "Mon"}), (0, 2, {"day": "Mon"}), (3, 4, {"day": "Tue"})]
    >>> calls = netcd.from_networkx(nx.DiGraph(edges), edge_attributes="day")
    >>> netcd.decomposition.cp(calls, edge_attributes="day", rank=2).weights.round(2).tolist()
    [1.41, 1.0]

    Kolda, Bader and Kenny, Higher-order web link analysis using multilinear algebra (2005).
    """
    asked = _numbers(rank, (1,), "a whole number from 1, or auto")
    cells, tensor = _tensor(network, window, edge_attributes, scale)
    fitting, details = Fitting(tensor, restarts, seed, tol, max_iterations), {}
    most = min(tensor.shape[j] * tensor.shape[k] for j, k in OTHERS)
    if asked and asked[0] > most:
        raise UsageError(
            f"A tensor of {_by(tensor.shape)} has at most rank {most:,}, not {asked[0]:,}.",
            f"Lower {arg('rank')}.",
        )
    if not asked:
        details["fit_by_rank"] = fits = _diffit.cp_fits(fitting, min(max_rank, most))
        asked = [1 + _diffit.most_salient(tensor, fits)]
        log.info(f"DIFFIT chose rank %d. For more components, give {arg('rank')}.", asked[0])
    model = fitting.cp(asked[0])
    if np.prod([factor.T @ factor for factor in model.factors], axis=0).min() < _CANCELLING:
        log.warning(f"Two components nearly cancel, and mean nothing alone. Lower {arg('rank')}.")
    return _result(Factors, network, cells, tensor, model, [model.core] * 2, side, details)


@method(weights="signed")
@one_blas_thread()
def tucker(
    network: Network,
    *,
    rank: Annotated[
        str | int | Sequence[int],
        Help(
            "Ranks of the source, target and slice modes, or one for all, or auto.",
            metavar="P,Q,R",
        ),
    ] = "auto",
    window: Window = None,
    edge_attributes: Slices = (),
    scale: Scale = "damp",
    side: Side = "source",
    max_rank: MaxRank = 10,
    restarts: Restarts = 3,
    seed: Seed = 0,
    tol: Tolerance = 1e-6,
    max_iterations: MaxIterations = 1000,
) -> TuckerFactors:
    """Tucker3 tensor decomposition: a factor matrix for each mode, and a core.

    The tensor is that of cp. Sources, targets and slices each have orthonormal components, and the
    core weights their combinations. The fit is the core's squared norm
    over the data's.

    >>> edges = [(0, 1, {"day": "Mon"}), (0, 2, {"day": "Mon"}), (3, 4, {"day": "Tue"})]
    >>> calls = netcd.from_networkx(nx.DiGraph(edges), edge_attributes="day")
    >>> round(netcd.decomposition.tucker(calls, edge_attributes="day", rank=2).summary["fit"], 2)
    1.0

    Tucker, Some mathematical notes on three-mode factor analysis (1966).
    """
    asked = _numbers(rank, (1, 3), "one or three whole numbers from 1, as in 4,4,2, or auto")
    cells, tensor = _tensor(network, window, edge_attributes, scale)
    fitting = Fitting(tensor, restarts, seed, tol, max_iterations)
    details: dict[str, Any] = {}
    sizes = _possible(tensor, asked if len(asked) == 3 else (asked or [max_rank]) * 3)
    if len(asked) == 3 and sizes != asked:
        raise UsageError(
            f"A tensor of {_by(tensor.shape)} cannot have a core of {_by(asked)}: no size can "
            "exceed its mode, or the product of the other two sizes.",
            f"Try {arg('rank', ','.join(map(str, sizes)))}.",
        )
    if not asked:
        tried = _diffit.tucker_fits(fitting, sizes)
        sizes, _ = tried[_diffit.most_salient(tensor, [fit for _, fit in tried])]
        details["fit_by_rank"] = {",".join(map(str, sizes)): fit for sizes, fit in tried}
        log.info(f"DIFFIT chose a core of %s. For another, give {arg('rank')}.", _by(sizes))
    model = fitting.tucker(sizes)
    details |= {"sizes": sizes, "core": (model.core * tensor.norm + 0.0).tolist()}
    weights = [np.sqrt(np.square(model.core).sum(axis=others)) for others in OTHERS[:2]]
    result = _result(TuckerFactors, network, cells, tensor, model, weights, side, details)
    entries = result.core.to_frame().head(_NOTED_ENTRIES).iter_rows()
    log.info(
        "The core's largest entries, by source, target and slice component: %s. "
        f"{arg('show', 'core', python='`.core`')} has all.",
        ", ".join("({}, {}, {}) {:+.3g}".format(*entry) for entry in entries),
    )
    return result


def _numbers(rank: object, counts: Sequence[int], wanted: str) -> list[int]:
    """No numbers for `auto`."""
    text = ",".join(map(str, rank)) if isinstance(rank, list | tuple) else str(rank).strip().lower()
    if text == "auto":
        return []
    parts = re.split(r"[ ,x]+", text)
    if len(parts) not in counts or not all(re.fullmatch(r"[1-9]\d{0,8}", part) for part in parts):
        raise UsageError(f"rank must be {wanted}, not {rank!r}.")
    return list(map(int, parts))


def _possible(tensor: SparseTensor, sizes: Sequence[int]) -> list[int]:
    capped = list(map(min, sizes, tensor.shape))
    return [min(size, capped[j] * capped[k]) for size, (j, k) in zip(capped, OTHERS, strict=True)]


def _by(sizes: Sequence[int]) -> str:
    return " x ".join(f"{size:,}" for size in sizes)


def _tensor(
    network: Network, window: str | float | None, slices: tuple[str, ...], scale: str
) -> tuple[TensorEntries, SparseTensor]:
    cells = cells_of(network, None if window is None else str(window), slices)
    values = cells.values
    if scale == "log":
        values = np.sign(values) * np.log1p(np.abs(values))
    elif scale == "damp":
        values = _damped(values, cells.places[:2])
    return cells, SparseTensor(cells.places, values)


def _damped(values: Array, ends: Sequence[Array]) -> Array:
    """Least squares would spend a component on each node with a large sum of squares.

    An entry x becomes m log2(1 + x / m) for the median size m, so the unit does not matter. Then
    the busy sources and targets are scaled down, each as a whole, which keeps the tensor's rank.
    """
    unit = np.median(np.abs(values))
    sizes = np.logaddexp2(0, np.log2(np.abs(values)) - np.log2(unit))
    excess = np.ones(len(values))
    for nodes in ends:
        squares = np.bincount(nodes, sizes**2)
        excess *= np.maximum(1, squares / (_BUSY * squares.mean()))[nodes]
    return np.copysign(sizes / np.sqrt(excess) * unit, values)


def _result(
    shape: type[F],
    network: Network,
    cells: TensorEntries,
    tensor: SparseTensor,
    model: TensorModel,
    weights: Sequence[Array],
    side: str,
    details: Mapping[str, Any],
) -> F:
    """`weights` are those of the sources' and the targets' components."""
    own, other = (0, 1) if side == "source" else (1, 0)
    members, factors = (cells.sources, cells.targets), [factor + 0.0 for factor in model.factors]
    kind = network.nodes[LABEL].rle_id().to_numpy()
    alike = [np.isin(kind, kind[nodes]) for nodes in members]
    vectors = np.full((network.node_count, len(weights[own])), np.nan)
    two_sides = not (alike[0] & alike[1]).any() and len(weights[0]) == len(weights[1])
    for mode in (own, other) if two_sides else (own,):
        vectors[alike[mode]] = 0
        vectors[members[mode]] = factors[mode] * (weights[mode] * tensor.norm) + 0.0

    rows = np.flatnonzero(alike[own])
    sizes = np.abs(vectors[rows]) / tensor.norm
    main = pl.Series(sizes.round(12).argmax(axis=1) + 1)
    ends, third = ("sources", "targets")[other], cells.slices.name
    third += " values" * (third in (ends, "nodes", "component", "weight"))
    figures: dict[str, Any] = {"shape": tensor.shape, "nonzeros": tensor.nonzeros, "fit": model.fit}
    figures["top_share"] = np.square(factors[own]).max(axis=0).tolist()
    return shape(
        network,
        vectors,
        weights[own] * tensor.norm,
        {
            ends: Mode(network.ids.gather(members[other]), factors[other], members[other]),
            third: Mode(cells.slices, factors[2]),
        },
        rows=rows,
        labels=main.scatter(np.flatnonzero(sizes.max(axis=1) < _NEGLIGIBLE), None),
        details={**figures, "relative_error": (1 - model.fit) ** 0.5, **details},
        convergence=model.convergence,
    )
