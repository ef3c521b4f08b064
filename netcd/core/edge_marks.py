"""Which of a network's edges join given pairs of nodes."""

import numpy as np
import polars as pl

from netcd.core.network import Array, Network


def edges_among(network: Network, sources: Array, targets: Array, *, both_ways: bool) -> Array:
    """A mask of the rows of `network.edges`, parallel ones too."""

    def codes(one: Array, other: Array) -> pl.Series:
        if both_ways:
            one, other = np.minimum(one, other), np.maximum(one, other)
        return pl.Series(one.astype(np.int64) << 32 | other)

    wanted = codes(sources, targets).implode()
    return codes(network.sources, network.targets).is_in(wanted).to_numpy()
