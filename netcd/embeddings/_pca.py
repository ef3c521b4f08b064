"""PCA and random projection of adjacency rows or smoothed attributes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from netcd.core.memory import check_memory
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.decomposition._inputs import MatrixOptions
from netcd.embeddings._components import report_fewer, require_edges, with_loops, without_direction
from netcd.embeddings._isolated_nodes import embedded, lone_nodes
from netcd.embeddings._options import Dimensions
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.features.options import Imputation, Impute, Patterns, Preparation, Scale
from netcd.linalg.blas import one_blas_thread
from netcd.linalg.svd import singular_triplets
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Embedding

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

_ATTRIBUTE_SMOOTHING = 2
_ROUNDING, _LARGEST = 1e-12, 1e100
_FEWER = f"Lower {arg('dimensions')}."

Smoothing = Annotated[
    int | None,
    Help(
        "How often to average each row with those of the neighbours: by default "
        f"{_ATTRIBUTE_SMOOTHING} times for attributes, and never for edges.",
        at_least=0,
        at_most=100,
    ),
]
Direction = Annotated[
    Literal["in", "out", "both"], Help("Which of a node's directed edges make its row.")
]


@method(weights="signed")
def pca(
    network: Network,
    *,
    dimensions: Dimensions = 128,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    smoothing: Smoothing = None,
    direction: Direction = "both",
) -> Embedding:
    """PCA: principal components of the adjacency rows, or of smoothed attributes.

    A node's row is that of the adjacency matrix, followed by its column if the network is
    directed. With ``attributes`` it is the node's attributes, averaged twice with its neighbours',
    which suits classifying. The vectors are U S from the SVD of the centred rows.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.embeddings.pca(network, dimensions=4).values.shape
    (34, 4)

    Wu, Souza, Zhang, Fifty, Yu and Weinberger, Simplifying graph convolutional networks (2019), for
    the smoothing.
    """
    from scipy.sparse.linalg import aslinearoperator

    rows, lone = _rows(network, attributes, scale, impute, smoothing, direction)
    check_memory("The embedding", sum(rows.shape) * min(dimensions, *rows.shape), 80, _FEWER)
    present = (~lone)[:, None].astype(np.float64)
    with one_blas_thread():
        mean = (rows.T @ present).T / present.sum()
        centred = rows - aslinearoperator(present) @ aslinearoperator(mean)
        left, sizes, _ = singular_triplets(centred, dimensions)
    kept = sizes > _ROUNDING * np.abs(mean).max() * np.sqrt(len(lone))
    if not kept.any():
        raise UndefinedError(
            "Every node has the same row, so there are no principal components.",
            f"Lower {arg('smoothing')}, or choose other {arg('attributes')}.",
        )
    report_fewer(int(kept.sum()), dimensions)
    return embedded(network, (left * sizes)[:, kept], lone, singular_values=sizes[kept].tolist())


@method(weights="signed")
def random_projection(
    network: Network,
    *,
    dimensions: Dimensions = 128,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    smoothing: Smoothing = None,
    direction: Direction = "both",
    seed: Seed = 0,
) -> Embedding:
    """Random projection of the adjacency rows, or of smoothed attributes.

    The rows are those of pca. The distance between two of them changes by about
    1 / sqrt(2 dimensions) of itself. With ``smoothing``, nodes a few steps apart come close too.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.embeddings.random_projection(network, dimensions=4).values.shape
    (34, 4)

    Johnson and Lindenstrauss, Extensions of Lipschitz mappings into a Hilbert space (1984).
    """
    rows, lone = _rows(network, attributes, scale, impute, smoothing, direction)
    check_memory("The embedding", sum(rows.shape) * dimensions, 24, _FEWER)
    axes = np.random.default_rng(seed).standard_normal((rows.shape[1], dimensions))
    with one_blas_thread():
        return embedded(network, rows @ axes / np.sqrt(dimensions), lone)


def _rows(
    network: Network,
    attributes: Sequence[str],
    scale: Sequence[Preparation],
    impute: Imputation | None,
    smoothing: int | None,
    direction: str,
) -> tuple["LinearOperator", Array]:
    """The rows as an operator, and a mask of the nodes that have none. Their rows are 0."""
    from scipy.sparse.linalg import aslinearoperator

    if attributes:
        source = MatrixOptions(attributes=tuple(attributes), scale=tuple(scale), impute=impute)
        rows, lone = source.data(network).operator(), np.zeros(network.node_count, bool)
        smoothing = _ATTRIBUTE_SMOOTHING if smoothing is None else smoothing
    elif scale or impute:
        raise UsageError(
            f"{arg('scale')} and {arg('impute')} prepare attributes.", f"Add {arg('attributes')}."
        )
    else:
        require_edges(network)
        adjacency = network.transpose if direction == "in" else network.adjacency
        if direction == "both" and network.directed:
            adjacency = hstack([adjacency, network.transpose], format="csr")
        if np.abs(adjacency.data).max() > _LARGEST:
            raise InputError(
                f"There are weights beyond {_LARGEST:g}.", "Give them in larger units."
            )
        lone = lone_nodes(network)
        if not smoothing:
            lone |= np.diff(adjacency.indptr) == 0
        rows = aslinearoperator(diags_array((~lone).astype(np.float64)) @ adjacency)
    if smoothing:
        network.require_no_negative_weights("Smoothing")
        looped = with_loops(without_direction(network).adjacency)
        averaging = csr_array(diags_array(1 / looped.sum(axis=1)) @ looped)
        rows = aslinearoperator(averaging) ** smoothing @ rows
    return rows, lone
