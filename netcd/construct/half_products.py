"""The network of a large metapath that returns the way it went, kept as half of its product.

With H for the counts of half the path, the counts of the whole are H H'. They are multiplied out
when something first reads the edges, which PathSim never does.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.construct.chain_products import count_entries
from netcd.core.fingerprint import Fingerprint
from netcd.core.network import Array, Network
from netcd.core.tables import KEY, LABEL
from netcd.core.weight_range import LARGEST_WEIGHT, SMALLEST_WEIGHT

MOST_PATHS_AT_ONCE = 2**19
_UNREAD = pl.DataFrame()


@dataclass(frozen=True, eq=False)
class HalfProduct:
    half: csr_array
    multiply: Callable[[csr_array], pl.DataFrame]

    @cached_property
    def edges(self) -> pl.DataFrame:
        return self.multiply(self.half)


def worth_keeping(half: csr_array) -> bool:
    """Whether the product is large, and its entries are sure to be positive and in range."""
    if (np.bincount(half.indices).astype(np.float64) ** 2).sum() <= MOST_PATHS_AT_ONCE:
        return False
    least, most = half.data.min(), half.multiply(half).sum(axis=1).max()
    return bool(least >= SMALLEST_WEIGHT**0.5 and most <= LARGEST_WEIGHT)


@dataclass(frozen=True, eq=False, repr=False)
class FactoredNetwork(Network):
    """A copy that `replace` gave other edges, a direction or no weights is a plain network."""

    product: HalfProduct | None = None

    @classmethod
    def of(cls, network: Network, product: HalfProduct, **changes: Any) -> "FactoredNetwork":
        """With the edges of `product` in place of the network's own."""
        kept = {f.name: getattr(network, f.name) for f in fields(Network) if f.name != "edges"}
        factored = cls(**kept | changes, edges=_UNREAD, product=product)
        del vars(factored)["edges"]
        return factored

    @cached_property  # type: ignore[misc]
    def edges(self) -> pl.DataFrame:
        assert self.product
        return self.product.edges

    def restricted(self, kept: Array) -> "FactoredNetwork":
        assert self.product
        assert self.round_trips is not None
        product = replace(self.product, half=self.product.half[kept])
        nodes = self.nodes.filter(kept)
        return self.of(self, product, nodes=nodes, round_trips=self.round_trips[kept])

    @cached_property
    def deferred_fingerprint(self) -> Fingerprint | str:
        if (half := half_of(self)) is None:
            return super().deferred_fingerprint
        digest = hashlib.sha256(b"half")
        digest.update(self.nodes.select(LABEL, KEY).write_csv(quote_style="always").encode())
        for array in (half.indptr.astype(np.int64), half.indices.astype(np.int64), half.data):
            digest.update(array)
        return digest.hexdigest()[:16]

    @cached_property
    def summary(self) -> dict[str, Any]:
        if (half := half_of(self)) is None:
            return super().summary
        entries, exact = count_entries(half)
        edges = (entries - int(np.count_nonzero(np.diff(half.indptr)))) // 2
        sizes = {"nodes": self.node_count, "edges": edges, "distinct_edges": edges}
        doubt = {} if exact else {"edges_estimated": True}
        return sizes | {"directed": False, "weighted": True} | doubt

    @property
    def edges_in_words(self) -> str:
        if half_of(self) is None:
            return super().edges_in_words
        about = "about " * ("edges_estimated" in self.summary)
        return f"{about}{self.summary['edges']:,} edges"

    def require_weights_in_range(self) -> None:
        if half_of(self) is None:
            super().require_weights_in_range()

    def require_no_negative_weights(self, purpose: str) -> None:
        if half_of(self) is None:
            super().require_no_negative_weights(purpose)


def multiplied_out(network: Network) -> Network:
    """The same network, known by its edges."""
    if half_of(network) is None:
        return network
    return Network(**{field.name: getattr(network, field.name) for field in fields(Network)})


def half_of(network: Network) -> csr_array | None:
    """H, with a row for each node, if the network's edges are those of H H'."""
    if not isinstance(network, FactoredNetwork) or network.product is None or network.directed:
        return None
    if not (network.weighted and network.weight_column):
        return None
    own = vars(network).get("edges")
    same = own is None or own is vars(network.product).get("edges")
    return network.product.half if same else None
