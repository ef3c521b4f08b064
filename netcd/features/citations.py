"""A network read as citations, and the dates of its works."""

from typing import Annotated

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.construct.times import comparable
from netcd.core.network import Array, Network
from netcd.errors import InputError, UndefinedError
from netcd.features.references import ReferenceHelp, resolver
from netcd.mentions import arg

Dates = Annotated[
    str | None,
    ReferenceHelp(
        "The node property that holds each work's date or year.",
        metavar="PROPERTY",
        to_methods=False,
    ),
]


def citations_of(network: Network, purpose: str) -> tuple[Array, Array]:
    """The citing and the cited work of each edge that is no loop."""
    if not network.directed:
        raise UndefinedError(
            f"{purpose} needs to know who cites whom, and this network is undirected.",
            f"Read it with {arg('directed', True)}, each edge from the citing work to the cited.",
        )
    kept = network.sources != network.targets
    if not kept.any():
        raise UndefinedError(f"{purpose} needs citations, and no node here cites another.")
    return network.sources[kept].astype(np.int32), network.targets[kept].astype(np.int32)


def pattern(rows: Array, columns: Array, size: int) -> csr_array:
    """True once for each pair, with the columns of a row in order."""
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(size, size))


def date_ranks(network: Network, dates: str) -> Array:
    """1 for the earliest date, 2 for the next and so on. 0 for a node without one."""
    times, _ = comparable(resolver(network, dates)()[0], 0)
    times = times.cast(pl.Float64).fill_nan(None)
    if not times.count():
        raise InputError(f"No node has a date in {dates!r}.")
    return times.rank("dense").fill_null(0).cast(pl.Int64).to_numpy()
