"""The nearest nodes of a query vector."""

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results.links import Links

QUERY = "query"


def no_source() -> UsageError:
    return UsageError(
        f"{arg('query')} is no node, so its neighbours make no relationships.",
        "To store their ranks, use selection top with the same query.",
    )


class QueryLinks(Links):
    """The `source` of each row is `query`. That is no node, so `sources` repeats the `targets`."""

    @property
    def nodes(self) -> list[str]:
        """The neighbours, nearest first."""
        return self.network.ids.gather(self.targets).to_list()

    @property
    def ranks(self) -> Array:
        return np.arange(1, len(self.targets) + 1)

    def to_frame(self) -> pl.DataFrame:
        frame = super().to_frame()
        return frame.with_columns(pl.lit(QUERY).alias(c) for c in frame.columns if "source" in c)

    def to_network(self) -> Network:
        raise no_source()

    def _id(self, node: str | int) -> str:
        return QUERY if node == QUERY else super()._id(node)
