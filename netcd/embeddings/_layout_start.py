"""The earlier positions that a layout starts from."""

import logging
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.construct.names import has_property, property_named
from netcd.core.network import Array, Network
from netcd.core.tables import properties_of
from netcd.embeddings._vectors import node_vectors
from netcd.errors import InputError
from netcd.features.references import PROPERTY, WarmStart
from netcd.features.rows import as_array
from netcd.mentions import arg
from netcd.results import Embedding

log = logging.getLogger(__name__)

Start = Annotated[
    str | Embedding | None,
    WarmStart(
        "Earlier positions to keep close to: the node property that holds [x, y].",
        metavar="NAME",
        to_methods=False,
    ),
]


def earlier_positions(network: Network, start: str | Embedding | None) -> Array:
    """A row for each node, with NaN for those that have no position."""
    points = np.full((network.node_count, 2), np.nan)
    if start is None:
        return points
    if isinstance(start, str):
        name = start.removeprefix(PROPERTY)
        if name in network.projection.optional_attributes and not _is_held(network, name):
            log.info("No node has a value of %s yet, so this run starts cold.", name)
            return points
        start = PROPERTY + name
    vectors = node_vectors(network, embedding=start)
    if (width := vectors.values.shape[1]) != 2:
        raise InputError(
            f"A position is two numbers, and {arg('start')} gives {width:,} for each node.",
            "Give an earlier layout, or a property that holds [x, y].",
        )
    nodes, values = vectors.present()
    points[nodes] = as_array(values)
    return points


def _is_held(network: Network, name: str) -> bool:
    names = properties_of(network.nodes)
    return has_property(name, names) and bool(
        network.nodes[property_named("node property", name, names)].count()
    )


def beside_neighbours(points: Array, springs: csr_array) -> Array:
    """Each node without a position gets the mean of its neighbours', in waves from the placed."""
    points, placed = np.nan_to_num(points), ~np.isnan(points[:, 0])
    wave = np.flatnonzero(placed)
    while len(wave := np.unique((near := springs[wave].indices)[~placed[near]])):
        rows = springs[wave]
        points[wave] = rows @ points / (rows @ placed)[:, None]
        placed[wave] = True
    return points
