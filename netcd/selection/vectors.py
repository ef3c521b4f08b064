"""A vector for each node: from an embedding, from attributes, or else from the network itself."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import polars as pl
from scipy.sparse import csr_array, eye_array

from netcd.attributes import attribute_matrix
from netcd.attributes.options import Imputation, Preparation
from netcd.attributes.references import PROPERTY, Refers
from netcd.attributes.scaling import Values
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.network import Array, Network
from netcd.results import Embedding
from netcd.tables import KEY, LABEL

Embedded = Annotated[
    str | Embedding | None,
    Refers(
        "Instead of --attributes, the node property that holds a vector.",
        metavar="PROPERTY",
        to_methods=False,
    ),
]

_DIMENSIONS = 32
_STEPS = 4


def vectors_of(
    network: Network,
    attributes: Sequence[str] = (),
    embedding: str | Embedding | None = None,
    scale: Sequence[Preparation] = (),
    impute: Imputation | None = None,
    *,
    smooth: bool = False,
) -> Values:
    """Given nothing, a node's vector marks itself and its neighbours, and has length 1.

    Most such vectors are equally far apart. Where distances must tell more, `smooth` takes a
    sketch of where a short random walk from the node ends.
    """
    if embedding is not None and attributes:
        raise UsageError("--embedding and --attributes both give the vectors.", "Leave one out.")
    patterns = [embedding.removeprefix(PROPERTY)] if isinstance(embedding, str) else attributes
    if embedding is not None and not isinstance(embedding, str):
        values: Values = _aligned(network, embedding)
    elif patterns or network.projection.attributes or scale or impute:
        values = attribute_matrix(network, patterns, scale=scale, impute=impute).values
    else:
        ties = (network.undirected.merged != 0) + eye_array(network.node_count, dtype=bool)
        ties = csr_array(ties, dtype=np.float64)
        return unit_rows(_walk_ends(ties) if smooth else ties)
    if abs(values).max() > 1e150:
        raise UndefinedError("The vectors are too large to square.", "Add --scale log.")
    return values


def unit_rows(values: Values) -> Values:
    """Rows of length 1. Those of zeros stay."""
    lengths = np.sqrt(squared_lengths(values))
    scaled = values * (1 / np.where(lengths > 0, lengths, 1))[:, None]
    return scaled if isinstance(scaled, np.ndarray) else csr_array(scaled)


def squared_lengths(values: Values) -> Array:
    return (values * values).sum(axis=1)


def dense_row(values: Values, node: int) -> Array:
    return values[node] if isinstance(values, np.ndarray) else values[[node]].toarray()[0]


def _walk_ends(ties: csr_array) -> Array:
    """A random projection of the rows of P⁴, for the walk P that may also stay where it is."""
    sketch = np.random.default_rng(0).standard_normal((ties.shape[0], _DIMENSIONS))
    walk = csr_array(ties / ties.sum(axis=1)[:, None])
    for _ in range(_STEPS):
        sketch = walk @ sketch
    return sketch


def _aligned(network: Network, embedding: Embedding) -> Array:
    """An embedding of another network serves if it has every node."""
    if not isinstance(embedding, Embedding):
        raise UsageError(
            f"A {type(embedding).__name__} is no embedding.",
            "Give an Embedding, or the name of a property.",
        )
    ours, theirs = (nodes.select(LABEL, KEY) for nodes in (network.nodes, embedding.network.nodes))
    rows = ours.join(theirs.with_row_index("row"), [LABEL, KEY], "left", maintain_order="left")
    values = embedding.values[rows["row"].fill_null(0).to_numpy()].astype(np.float64)
    absent = rows["row"].is_null() | pl.Series(~np.isfinite(values).all(axis=1))
    if absent.any():
        raise InputError(
            f"The embedding has no vector for {absent.sum():,} of {len(absent):,} nodes, "
            f"such as {network.ids.filter(absent)[0]}.",
            "Embed this network, or select fewer nodes.",
        )
    return values
