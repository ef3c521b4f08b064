"""The vectors by which a selection tells nodes apart."""

from collections.abc import Iterable, Sequence

from netcd.core.network import Network
from netcd.embeddings._vectors import Vectors, node_vectors
from netcd.errors import InputError
from netcd.features.options import Imputation, Preparation
from netcd.mentions import arg
from netcd.results import Embedding


def vectors_of(
    network: Network,
    attributes: Sequence[str] = (),
    embedding: str | Embedding | None = None,
    scale: Sequence[Preparation] = (),
    impute: Imputation | None = None,
    include: Sequence[str] = (),
    *,
    smooth: bool = False,
) -> Vectors:
    """As `node_vectors`, where the nodes that `include` names must have one."""
    forced = network.find(include).tolist() if include else []
    vectors = node_vectors(network, attributes, embedding, scale, impute, smooth=smooth)
    require_vectors(vectors, forced)
    return vectors


def require_vectors(vectors: Vectors, forced: Iterable[int]) -> None:
    """Refuse an included node without a vector, and report the others."""
    for node in map(int, forced):
        if not vectors.known[node]:
            raise InputError(
                f"{arg('include')} names {vectors.network.ids[node]!r}, which has no vector.",
                f"Give it one with {arg('impute')}, or leave it out.",
            )
    vectors.report("They are passed over.")
