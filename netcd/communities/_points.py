"""The nodes that have a vector, as points to cluster, and the way back to a `Partition`."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl

from netcd.communities._partitions import partition
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._vectors import diffusion_map, node_vectors
from netcd.errors import InputError, UsageError
from netcd.features.distances import Points
from netcd.features.options import Imputation, Preparation
from netcd.features.rows import Values, as_array, unit_rows
from netcd.mentions import arg
from netcd.results import Embedding, Partition

log = logging.getLogger(__name__)

MOST_SUGGESTED = 12
_SAMPLE = 1000
_MOST_DIMENSIONS, _REDUCED = 128, 16

Distance = Annotated[
    Literal["euclidean", "cosine"],
    Help("Distance metric. cosine normalises each vector to length 1."),
]


@dataclass(frozen=True)
class NodePoints:
    """A row of `values` for each of `nodes`."""

    network: Network
    nodes: Array
    values: Values
    attributes: pl.Series | None
    """The columns' names, unless they are the axes of an embedding."""

    @classmethod
    def of(
        cls,
        network: Network,
        k: int | None,
        attributes: Sequence[str],
        embedding: str | Embedding | None,
        scale: Sequence[Preparation],
        impute: Imputation | None,
        metric: str,
        *,
        diffusion: bool = False,
        absent: str = "Each is a community of its own.",
    ) -> "NodePoints":
        """Where no vectors are named, they are a `diffusion` map, or else a sketch of walks."""
        _require_enough(k, network.node_count, "nodes")
        if diffusion and embedding is None and not (attributes or scale or impute):
            vectors = diffusion_map(network)
        else:
            vectors = node_vectors(network, attributes, embedding, scale, impute, smooth=True)
        vectors = vectors.with_directions() if metric == "cosine" else vectors
        nodes, values = vectors.present()
        if not len(nodes):
            raise InputError(
                "Every vector is zero, and has no direction.", f"Leave out {arg('metric')}."
            )
        _require_enough(k, len(nodes), "nodes with a vector")
        vectors.report(absent)
        values = unit_rows(values) if metric == "cosine" else values
        return cls(network, nodes, values, vectors.features)

    @property
    def features(self) -> pl.Series:
        if self.attributes is not None:
            return self.attributes
        return pl.Series([f"x{number + 1}" for number in range(self.values.shape[1])])

    def reduced(self) -> Array:
        """For a density, which means little in many dimensions: of long vectors, their leading
        principal components. Those are found without making sparse vectors dense.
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
        return np.asarray(left * sizes)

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


def _require_enough(k: int | None, count: int, what: str) -> None:
    if k and k > count:
        raise UsageError(
            f"{arg('k')} is {k:,}, and there are only {count:,} {what}.", f"Lower {arg('k')}."
        )
