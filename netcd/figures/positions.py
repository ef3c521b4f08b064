"""Where the nodes are drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from netcd import embeddings
from netcd.communities._signs import positive_part
from netcd.construct.names import property_named
from netcd.core.lookup import positions_in
from netcd.core.network import Array, Network
from netcd.core.tables import properties_of
from netcd.errors import InputError, UsageError
from netcd.features.references import PROPERTY
from netcd.figures.values import by_node
from netcd.mentions import arg
from netcd.results import Embedding, Result


def locator(network: Network, given: Any, seed: int) -> Callable[[], Array]:
    """Check positions now, and give the function that finds x and y, with NaN for none."""
    if given is None:
        return lambda: embeddings.layout(positive_part(network), seed=seed).values
    if isinstance(given, Embedding):
        rows = positions_in(given.network.nodes, network.nodes)
        points = np.where(rows[:, None] >= 0, given.values[rows, :2], np.nan)
    elif isinstance(given, Result):
        raise UsageError(f"A {type(given).__name__} holds no positions.", "Give a layout.")
    elif isinstance(given, str):
        name = given.removeprefix(PROPERTY)
        column = network.nodes[property_named("node property", name, properties_of(network.nodes))]
        points = _pairs(column.to_list())
    else:
        pairs = given.rows() if isinstance(given, pl.DataFrame) else given
        points = _pairs(by_node(network, pairs, "positions"))
    if points.shape[1:] != (2,):
        raise _not_pairs()
    return lambda: points


def _pairs(rows: list[Any]) -> Array:
    try:
        return np.array([(np.nan, np.nan) if row is None else row for row in rows], np.float64)
    except (TypeError, ValueError):
        raise _not_pairs() from None


def _not_pairs() -> InputError:
    return InputError(
        "A position must be a pair of numbers.",
        f"For two properties, use {arg('x')} and {arg('y')}.",
    )
