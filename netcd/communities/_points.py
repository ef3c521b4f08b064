"""The nodes that have a vector, as points to cluster, and the way back to a `Partition`."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any

import numpy as np
import polars as pl

from netcd.communities._partitions import partition
from netcd.core.network import Array, Network
from netcd.embeddings._components import directions
from netcd.embeddings._default_distance import compared_vectors
from netcd.embeddings._vectors import diffusion_map
from netcd.errors import UsageError
from netcd.features.distances import Points
from netcd.features.options import Imputation, Preparation
from netcd.features.rows import Values, as_array, squared_lengths
from netcd.mentions import arg
from netcd.results import Embedding, Partition

log = logging.getLogger(__name__)

MOST_SUGGESTED = 12
_SAMPLE = 1000
_MOST_DIMENSIONS, _REDUCED = 128, 16


@dataclass(frozen=True)
class NodePoints:
    """A row of `values` for each of `nodes`."""

    network: Network
    nodes: Array
    values: Values
    attributes: pl.Series | None
    """The columns' names, unless they are the axes of an embedding."""
    unscaled: Values
    """The rows in the units that the caller knows: before any scaling by default."""

    @classmethod
    def of(
        cls,
        network: Network,
        k: int | None,
        attributes: Sequence[str],
        embedding: str | Embedding | None,
        scale: Sequence[Preparation],
        impute: Imputation | None,
        metric: str | None,
        *,
        distance: float | None = None,
        absent: str = "Each is a community of its own.",
    ) -> "NodePoints":
        """Where no vectors are named, they are a diffusion map. A `distance` that the caller gives
        is in the vectors' own units, so then nothing is scaled by default.
        """
        _require_enough(k, network.node_count, "nodes")
        if embedding is None and not (attributes or scale or impute):
            vectors = own = diffusion_map(network)
        else:
            metric = metric or (None if distance is None else "euclidean")
            vectors, own = compared_vectors(network, attributes, embedding, scale, impute, metric)
        nodes, values = vectors.present()
        _require_enough(k, len(nodes), "nodes with a vector")
        vectors.report(absent)
        unscaled = values if own is vectors else own.present()[1]
        return cls(network, nodes, values, vectors.features, unscaled)

    @property
    def features(self) -> pl.Series:
        if self.attributes is not None:
            return self.attributes
        return pl.Series([f"x{number + 1}" for number in range(self.values.shape[1])])

    def reduced(self) -> Array:
        """For a density, which means little in many dimensions: of long vectors, their leading
        principal components. Those are found without making sparse vectors dense.

        Vectors of length 1 get that length back. Otherwise all that the components describe badly
        would crowd around the origin, as one dense region.
        """
        from netcd.decomposition._data import Data
        from netcd.decomposition._data_svd import truncated

        if (width := self.values.shape[1]) <= _MOST_DIMENSIONS:
            return as_array(self.values)
        log.info(
            "Using the first %d principal components of the %s features. "
            f"{arg('embedding', 'pca:rank=N')} sets another number.",
            _REDUCED,
            f"{width:,}",
        )
        data = Data(self.network, self.values, self.nodes, self.features)
        left, sizes, _ = truncated(data.centred(), _REDUCED)
        reduced, lengths = np.asarray(left * sizes), squared_lengths(self.values)
        return directions(reduced) if np.allclose(lengths[lengths > 0], 1) else reduced

    def partition(self, groups: Array, k: int | None, **details: Any) -> Partition:
        """`groups` are numbered from 0, and `k` is how many were asked for."""
        count, found = self.network.node_count, int(groups.max()) + 1
        if k and found < k:
            log.warning("The vectors differ enough for only %d of the %d groups.", found, k)
        labels = found + np.arange(count)
        labels[self.nodes] = groups
        figures = {"k": found, "without_vector": count - len(self.nodes), **details}
        return partition(self.network, labels, details=figures)


def widest_silhouette(values: Values, seed: int, grouped: Callable[[Array, int], Array]) -> int:
    """The k under which a sample has the highest mean silhouette (Rousseeuw, 1987).

    `grouped` takes the sample's rows and a k, and gives each row's group.
    """
    from sklearn.metrics import silhouette_score

    rows = np.sort(np.random.default_rng(seed).permutation(values.shape[0])[:_SAMPLE])
    blocks = Points(values[rows]).squares(np.arange(len(rows)))
    apart = np.sqrt(np.vstack([block for _, block in blocks]))
    np.fill_diagonal(apart, 0)
    widths = {}
    for k in range(2, min(MOST_SUGGESTED, len(rows) - 1) + 1):
        if len(np.unique(labels := grouped(rows, k))) > 1:
            widths[k] = round(silhouette_score(apart, labels, metric="precomputed"), 9)
    if not widths:
        return 1
    best = max(widths, key=widths.__getitem__)
    log.info(
        f"The silhouette is widest, %.2f, with %d groups. {arg('k')} sets another.",
        widths[best],
        best,
    )
    return best


def least_group(count: int) -> int:
    """The size from which a group, among so many nodes, is more than a few outliers."""
    return max(2, isqrt(count) // 2)


def _require_enough(k: int | None, count: int, what: str) -> None:
    if k and k > count:
        raise UsageError(
            f"{arg('k')} is {k:,}, and there are only {count:,} {what}.", f"Lower {arg('k')}."
        )
