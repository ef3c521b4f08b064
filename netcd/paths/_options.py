"""The ends and the lengths that shortest paths and distances share."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import InputError, UsageError
from netcd.features.node_sets import NodeSet, nodes_among
from netcd.mentions import arg

From = Annotated[
    Sequence[str], NodeSet("Start here: a key, a name, @FILE, a label or where:CONDITION.")
]
Reciprocal = Annotated[bool, Help("The weights are strengths: an edge's length is 1 / weight.")]


def ends_of(network: Network, texts: Sequence[str], option: str) -> Array:
    if not texts or not (marked := nodes_among(network, texts)).any():
        given = " and ".join(map(repr, texts)) or "as an empty list"
        raise InputError(f"No node meets {arg(option)} {given}.")
    return np.flatnonzero(marked)


def edge_length(network: Network, reciprocal: bool) -> str:
    """In words. Weights are strengths unless declared, and 1 / km would favour the longest legs."""
    if not network.weighted:
        return "1"
    if network.projection.weight_means == "distance":
        return "weight"
    name = network.projection.weight or network.weight_column
    counted = name is None or network.base is not None or network.parallel == "count"
    if not (reciprocal or counted):
        raise UsageError(
            f"Paths depend on whether a large {name!r} means far or near.",
            f"For a length, cost or time, add {arg('weight_means', 'distance')}. "
            f"For a strength, add {arg('reciprocal', True)}.",
        )
    return "1 / weight"
