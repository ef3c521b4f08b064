"""How to compare node vectors where the caller has not said."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from netcd.core.logs import muted
from netcd.core.network import Network
from netcd.core.option_text import settings_in
from netcd.core.parameters import Help
from netcd.embeddings._vectors import Vectors, is_decomposition, node_vectors
from netcd.errors import InputError
from netcd.features.encoding import Encoder, kind_of
from netcd.features.matrix import chosen_properties, side_by_side
from netcd.features.options import Imputation, Preparation
from netcd.features.rows import Values, unit_rows
from netcd.features.scaling import extremes, prepared
from netcd.mentions import arg
from netcd.results import Embedding

log = logging.getLogger(__name__)

BY_RANGE: tuple[Preparation, ...] = ("range",)
_FEW_FEATURES = 10
_LIKE_RANGES = 4

Distance = Annotated[
    Literal["euclidean", "cosine"] | None,
    Help(
        "cosine normalises each vector to length 1. By default it is taken for sparse data, and "
        "attributes of unlike ranges are scaled."
    ),
]


def compared_vectors(
    network: Network,
    attributes: Sequence[str],
    embedding: str | Embedding | None,
    scale: Sequence[Preparation],
    impute: Imputation | None,
    metric: str | None,
) -> tuple[Vectors, Vectors]:
    """Vectors whose Euclidean distances stand for the metric, and the same in the units that the
    caller knows: before any scaling by default.
    """
    ranged, sparse = (False, False) if metric else default_distance(network, attributes, embedding)
    ranged = ranged and not scale
    steps = BY_RANGE if ranged and embedding is not None else scale
    own = node_vectors(network, attributes, embedding, steps, impute)
    if metric == "cosine":
        own = replace(own.with_directions(), values=unit_rows(own.values))
        if not own.known.any():
            raise InputError(
                "Every vector is zero, and has no direction.", f"Leave out {arg('metric')}."
            )
    values = own.values
    if ranged:
        log.info(f"Using {arg('scale', 'range')}, since the attributes' ranges differ.")
        if own.features is not None:
            with muted():  # that a constant column stays so is no news
                values = prepared(values, own.features, "range", centre=True)
    if sparse and values.shape[1] > 1:
        log.info(f"Using {arg('metric', 'cosine')}, since the data is sparse.")
        values = unit_rows(values)
    return own if values is own.values else replace(own, values=values), own


def suits_cosine(values: Values) -> bool:
    """Whether there are many features, mostly zero, as of words and sets.

    The Euclidean distance between such rows mainly tells how many entries they have.
    """
    return not isinstance(values, np.ndarray) and values.shape[1] > _FEW_FEATURES


def default_distance(
    network: Network, attributes: Sequence[str], embedding: str | Embedding | None
) -> tuple[bool, bool]:
    """Whether to scale the attributes by their ranges, and whether to take the cosine.

    Attributes of like ranges keep their unit, and so do sparse counts. Ranges, unlike z-scores, do
    not shrink a column for holding groups that lie far apart (Milligan and Cooper, 1988).
    A decomposition goes by what it decomposes, and other embeddings are taken as they are.
    """
    decomposed = is_decomposition(embedding)
    if not attributes or not (decomposed or embedding is None):
        return False, decomposed  # a node's edges are a set
    kinds = {name: kind_of(network.nodes, name) for name in chosen_properties(network, attributes)}
    with muted():  # whoever makes the vectors reports on the same attributes
        values, names = side_by_side(Encoder(network, "mean").encode(kinds))
    if names.is_empty():
        return False, False
    least, most = extremes(values)
    # The parts of a vector, or the items of a list, share a unit.
    properties = names.str.replace(r"\[\d+\]$|=(?s:.*)", "").rank("dense").to_numpy()
    ranges = np.zeros(properties.max() + 1)
    np.maximum.at(ranges, properties, most - least)
    ranges, cosine = ranges[ranges > 0], suits_cosine(values)
    counts = cosine and 2 * (values != 0).sum(axis=0).max() <= values.shape[0]
    unlike = len(ranges) > 1 and ranges.max() / _LIKE_RANGES > ranges.min()
    name, _, text = str(embedding).partition(":")
    settled = {"scale", "absent"} & settings_in(name, text).keys()  # a shift would add zeros
    return bool(unlike and not counts and not settled), cosine
