"""The vectors by which a selection tells nodes apart."""

from collections.abc import Sequence

from netcd.attributes.options import Imputation, Preparation
from netcd.attributes.scaling import Values
from netcd.embeddings.vectors import node_vectors
from netcd.errors import InputError
from netcd.network import Network
from netcd.results import Embedding


def vectors_of(
    network: Network,
    attributes: Sequence[str] = (),
    embedding: str | Embedding | None = None,
    scale: Sequence[Preparation] = (),
    impute: Imputation | None = None,
    *,
    smooth: bool = False,
) -> Values:
    """As `node_vectors`, where every node must have one."""
    vectors = node_vectors(network, attributes, embedding, scale, impute, smooth=smooth)
    if vectors.absence:
        raise InputError(vectors.absence, "Fill them in with --impute, or select fewer nodes.")
    return vectors.values
