"""FastRP: random rows, averaged over ever wider neighbourhoods."""

from collections.abc import Iterable, Sequence
from hashlib import shake_128
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, diags_array

from netcd.core.memory import check_memory
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.tables import KEY, LABEL
from netcd.embeddings._components import require_edges, without_direction
from netcd.embeddings._isolated_nodes import embedded, lone_nodes
from netcd.embeddings._options import Dimensions
from netcd.errors import UndefinedError, UsageError
from netcd.executor import map_chunks, spans, tracking
from netcd.features import attribute_matrix
from netcd.features.options import Imputation, Impute, Patterns, Preparation, Scale
from netcd.linalg.blas import one_blas_thread
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Embedding

_ATTRIBUTE_RATIO = 0.5
_ROWS_AT_ONCE = 2048
_ROUNDING = 1e-12
_ENTRIES = np.repeat(np.array([1, -1, 0], np.float32), [43, 43, 170])
"""By byte. A third are not 0, as in Achlioptas's projection, whatever the number of nodes."""

IterationWeights = Annotated[
    Sequence[float],
    Help(
        "The weights of walks of 1, 2, 3 ... steps: by default 1 for 3 to 10 steps.",
        at_least=0,
        at_most=1e6,
        metavar="WEIGHT",
    ),
]
SelfInfluence = Annotated[float, Help("The weight of a node's own row.", at_least=0, at_most=1e6)]
NormalizationStrength = Annotated[
    float, Help("Scale a node's random row by its degree to this power.", at_least=-1, at_most=1)
]
AttributeRatio = Annotated[
    float | None,
    Help(f"The share of dimensions for attributes ({_ATTRIBUTE_RATIO}).", above=0, at_most=1),
]
Center = Annotated[bool, Help("Subtract the mean row, to which all long walks tend.")]


@method(weights="strength")
def fastrp(
    network: Network,
    *,
    dimensions: Dimensions = 128,
    iteration_weights: IterationWeights = (0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    self_influence: SelfInfluence = 0.0,
    normalization_strength: NormalizationStrength = -0.25,
    center: Center = True,
    attributes: Patterns = (),
    attribute_ratio: AttributeRatio = None,
    scale: Scale = (),
    impute: Impute = None,
    seed: Seed = 0,
) -> Embedding:
    """FastRP: random rows averaged over walks. Fast, and comparable between runs.

    The vectors are a weighted sum of P^k R with its rows scaled to length 1, for the walk matrix
    P and a sparse random R. A node's row of R comes from its label and key, so the axes stay as
    the network changes. Direction is ignored.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.embeddings.fastrp(network, dimensions=4).values.shape
    (34, 4)

    Chen, Sultan, Tian, Chen and Skiena, Fast and accurate network embeddings via very sparse random
    projection (2019).
    """
    weights = np.trim_zeros([self_influence, *iteration_weights], "b")
    if not weights:
        raise UsageError(
            "Every weight is 0, and so every vector would be.",
            f"Raise {arg('iteration_weights')} or {arg('self_influence')}.",
        )
    if not attributes and (attribute_ratio or scale or impute):
        given = "attribute_ratio" if attribute_ratio else "scale" if scale else "impute"
        raise UsageError(f"{arg(given)} is about attributes.", f"Add {arg('attributes')}.")
    ratio = (attribute_ratio or _ATTRIBUTE_RATIO) if attributes else 0.0
    of_attributes = max(1, round(ratio * dimensions)) if attributes else 0
    of_edges = dimensions - of_attributes
    check_memory(
        "The embedding", network.node_count * dimensions, 28, f"Lower {arg('dimensions')}."
    )

    graph = without_direction(network)
    lone = lone_nodes(graph)
    if not attributes and lone.all():
        require_edges(graph)
    walk = _Walk(graph, lone, center)
    values = np.empty((network.node_count, dimensions))
    if attributes:
        rows = _attribute_rows(network, attributes, scale, impute, of_attributes, seed, center)
        values[:, of_edges:] = walk.summed(rows, weights, of_attributes / dimensions, by_row=False)
    if of_edges:
        pairs = zip(network.nodes[LABEL].to_list(), network.nodes[KEY].to_list(), strict=True)
        rows = random_rows((f"{len(label)}:{label}:{key}" for label, key in pairs), of_edges, seed)
        rows *= np.diff(graph.adjacency.indptr).clip(min=1)[:, None] ** normalization_strength
        values[:, :of_edges] = walk.summed(rows, weights, of_edges / dimensions, by_row=True)
        values[lone, :of_edges] = 0
    return embedded(network, values, np.zeros_like(lone) if attributes else lone)


def random_rows(names: Iterable[str], dimensions: int, seed: int) -> Array:
    """A row for each name. SHAKE is a fixed standard, unlike the streams of NumPy's generators."""
    stream = b"".join([shake_128(f"{seed}:{name}".encode()).digest(dimensions) for name in names])
    rows: Array = _ENTRIES[np.frombuffer(stream, np.uint8)].reshape(-1, dimensions)
    return rows


def _attribute_rows(
    network: Network,
    attributes: Sequence[str],
    scale: Sequence[Preparation],
    impute: Imputation | None,
    dimensions: int,
    seed: int,
    center: bool,
) -> Array:
    """Each node's attributes times the random rows of their names, in units of the largest."""
    matrix = attribute_matrix(network, attributes, scale=scale, impute=impute, centre=not center)
    cells = matrix.values / (abs(matrix.values).max() or 1)
    with one_blas_thread():
        rows = cells @ random_rows(matrix.columns, dimensions, seed).astype(np.float64)
    if center:  # before single precision loses small differences between large values
        rows -= rows.mean(axis=0)
    if (largest := np.abs(rows).max()) < _ROUNDING:
        raise UndefinedError(
            "The attributes give every node the same row.",
            f"Choose other {arg('attributes')}, or raise {arg('dimensions')}.",
        )
    scaled: Array = (rows / largest).astype(np.float32)
    return scaled


class _Walk:
    """The walk matrix, in blocks of rows. At a lone node the walk stays."""

    def __init__(self, graph: Network, lone: Array, center: bool) -> None:
        steps = csr_array(graph.adjacency + diags_array(lone.astype(np.float64)))
        strengths = steps.sum(axis=1)
        steps.data /= np.repeat(strengths, np.diff(steps.indptr))
        steps = steps.astype(np.float32)
        self._spans = spans(len(lone), _ROWS_AT_ONCE)
        self._blocks = [(steps[start:stop], start, stop) for start, stop in self._spans]
        visits = strengths if lone.all() else np.where(lone, 0, strengths)
        self._stationary = (center * visits / visits.sum()).astype(np.float32)

    def summed(self, rows: Array, weights: Sequence[float], share: float, *, by_row: bool) -> Array:
        """The sum of weights[k] P^k rows, each term with `share` as its squared length.

        That holds for every row or, so that amounts still count, only on average.
        """
        total, spare = np.zeros_like(rows), np.empty_like(rows)
        squares = np.empty(len(rows), np.float32)

        def step(old: Array, new: Array, block: csr_array, start: int, stop: int) -> None:
            new[start:stop] = block @ old

        def shift(rows: Array, mean: Array, start: int, stop: int) -> None:
            part = rows[start:stop]
            part -= mean
            squares[start:stop] = np.einsum("ij,ij->i", part, part)

        def add(rows: Array, factors: Array, start: int, stop: int) -> None:
            total[start:stop] += rows[start:stop] * factors[start:stop, None]

        with one_blas_thread(), tracking("Averaging", len(weights)) as advance:
            for steps, weight in enumerate(weights):
                if steps:
                    list(map_chunks(step, self._blocks, rows, spare))
                    rows, spare = spare, rows
                # At every step, or rounding would bring the mean back as all else fades.
                list(map_chunks(shift, self._spans, rows, self._stationary @ rows))
                typical = np.sqrt(squares.mean())
                if weight:
                    lengths = np.sqrt(squares) if by_row else np.full_like(squares, typical)
                    factors = np.float32(weight * share**0.5) / np.where(lengths, lengths, 1)
                    list(map_chunks(add, self._spans, rows, factors))
                if 0 < typical < 1e-6:  # far from underflow
                    rows /= typical
                advance(1)
        return total
