"""A signed network as two unsigned ones."""

import numpy as np
import polars as pl
from scipy.sparse import triu

from netcd.core.network import Network
from netcd.core.per_network import per_network
from netcd.core.tables import DEFAULT_TYPE, LABEL, SOURCE, TARGET, TYPE
from netcd.core.two_mode import starting_side


@per_network
def has_negative_edges(network: Network) -> bool:
    """Once parallel edges are combined. A negative distance is a fault, and has no sign."""
    strengths = network.weighted and network.projection.weight_means != "distance"
    return strengths and bool(network.merged.data.min(initial=0) < 0)


@per_network
def sign_parts(network: Network) -> tuple[Network, Network]:
    """The positive edges, and the negative ones by their magnitudes, each on all the nodes."""
    nodes = network.nodes
    if starting_side(network) is None:  # a part must not pass for two-mode where the whole is not
        nodes = nodes.with_columns(pl.col(LABEL).first())
    edges = (network.merged if network.directed else triu(network.merged)).tocoo()
    ends = {SOURCE: edges.row.astype(np.uint32), TARGET: edges.col.astype(np.uint32)}
    frame = pl.DataFrame(ends | {"weight": np.abs(edges.data)}).with_columns(
        pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE)
    )
    positive, negative = (
        Network(nodes, frame.filter(kept), network.directed, weight_column="weight")
        for kept in (edges.data > 0, edges.data < 0)
    )
    return positive, negative


def positive_part(network: Network) -> Network:
    return sign_parts(network)[0] if has_negative_edges(network) else network
