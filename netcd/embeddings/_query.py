"""A query vector, checked against the node vectors that it is compared with."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Annotated

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.parameters import Help, declared, vector_of
from netcd.embeddings._vectors import Vectors, method_named, node_vectors
from netcd.errors import InputError, UsageError
from netcd.features.options import Imputation, Preparation
from netcd.features.rows import squared_lengths
from netcd.mentions import arg
from netcd.results import Embedding

QueryVector = str | PathLike[str] | Iterable[float]
Query = Annotated[
    QueryVector | None,
    Help(
        "Find nodes near this vector: 0.1,0.2,..., a JSON list or @FILE.",
        metavar="VECTOR",
        takes="vector",
    ),
]


def with_query(
    network: Network,
    query: QueryVector,
    attributes: Sequence[str] = (),
    embedding: str | Embedding | None = None,
    scale: Sequence[Preparation] = (),
    impute: Imputation | None = None,
    *,
    cosine: bool = True,
) -> tuple[Vectors, Array]:
    """The nodes' vectors and the query, which have one length."""
    point = np.array(vector_of(query))
    if embedding is None and not attributes:
        raise UsageError(
            f"{arg('query')} needs vectors to be compared with.",
            f"Name the property that holds them with {arg('embedding')}.",
        )
    if scale:
        raise UsageError(
            f"{arg('scale')} would move the nodes' vectors, but not {arg('query')}.",
            "Leave it out, or store scaled vectors.",
        )
    if cosine and not point @ point:
        raise UsageError(f"{arg('query')} is all zeros, which have no cosine.")
    if (method := method_named(embedding)) and ":" not in str(embedding):
        usual = declared(method).get("dimensions")
        # Only few nodes or few attributes make a method give fewer dimensions than its default.
        if usual and usual.default and network.node_count > 2 * usual.default and not attributes:
            _require_length(point, usual.default)
    vectors = node_vectors(network, attributes, embedding, (), impute)
    _require_length(point, vectors.values.shape[1])
    return vectors.with_directions() if cosine else vectors, point


def cosines(vectors: Vectors, point: Array) -> Array:
    """Of each node with the point, and 0 for one without a vector."""
    lengths = np.sqrt(squared_lengths(vectors.values))
    products = vectors.values @ (point / np.linalg.norm(point))
    return np.clip(products / np.where(lengths > 0, lengths, 1), -1, 1)


def _require_length(point: Array, length: int) -> None:
    if len(point) != length:
        raise InputError(
            f"{arg('query')} has length {len(point):,}, and the nodes' vectors {length:,}.",
            "Embed the query with the model that made them.",
        )
