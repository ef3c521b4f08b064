"""Pair features for supervised link prediction. None costs a pass over the network."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from netcd.communities._laplacian_spectrum import normalized
from netcd.construct import times
from netcd.core.network import Array, Network
from netcd.features.rows import unit_rows
from netcd.linalg.blas import one_blas_thread
from netcd.links._common_neighbors import (
    adamic_adar,
    common_neighbors,
    jaccard,
    resource_allocation,
)
from netcd.links._steps import sides_of
from netcd.matrices._adjacency import without_loops

DIMENSIONS = 64

_LOCAL = (common_neighbors, jaccard, adamic_adar, resource_allocation)
_WALK_STEPS = (2, 6, 18)
_CONTENT_STEPS = (0, 2)
_MEMORIES = (0.02, 0.1)
"""The shares of all edges over which the memory of an earlier one fades to 1/e."""


@dataclass(frozen=True)
class AttributeSimilarity:
    """The nodes' attributes, which no split changes."""

    directions: csr_array
    """Rows of length 1."""
    reduced: Array
    """At most `DIMENSIONS` columns."""

    @classmethod
    def of(cls, values: csr_array | Array, seed: int) -> "AttributeSimilarity":
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        directions = csr_array(normalize(csr_array(values)))
        if values.shape[1] <= DIMENSIONS:
            return cls(directions, csr_array(values).toarray())
        with one_blas_thread():
            left, sizes, _ = randomized_svd(directions, DIMENSIONS, random_state=seed)
        return cls(directions, left * sizes)

    def alike(self, count: int) -> csr_array:
        """For each node, about so many that lie near it among the leaves of a k-d tree."""
        from scipy.spatial import KDTree

        wide = self.directions.shape[1] > DIMENSIONS
        order = KDTree(unit_rows(self.reduced) if wide else self.reduced).indices
        reach = min(count // 2, len(order) - 1)
        offsets = range(-reach, reach + 1)
        band = diags_array([1] * len(offsets), offsets=offsets, shape=(len(order),) * 2, dtype=bool)
        place = order.argsort()
        return csr_array(band)[place][:, place]


class PairFeatures:
    """Monotone similarity features, followed by features of the two end nodes."""

    def __init__(self, network: Network, content: AttributeSimilarity | None, seed: int) -> None:
        from scipy.sparse.csgraph import connected_components

        self._network, self.content = network, content
        views = [network, network.undirected] if network.directed else [network]
        self._local = [score.scorer(view) for view in views for score in _LOCAL]
        adjacency = without_loops(network.undirected.adjacency)
        _, self._part = connected_components(adjacency, directed=False)
        self._side = sides_of(network)

        # Rows of W^l R, for a random R, have about the cosines of the walks of l steps themselves.
        walk = _lazy_walk(adjacency)
        start = np.random.default_rng(seed).standard_normal((network.node_count, DIMENSIONS))
        self._places = list(_spread(walk, start, _WALK_STEPS))
        if content:
            centred = content.reduced - content.reduced.mean(axis=0)
            self._places += _spread(walk, centred, _CONTENT_STEPS)
        degrees = [network.out_degrees, network.in_degrees][: 1 + network.directed]
        around = (
            adjacency
            @ np.diff(adjacency.indptr)
            / np.maximum(adjacency.sum(axis=1), np.finfo(float).tiny)
        )
        sizes = np.bincount(self._part)[self._part]
        self._ends = np.column_stack([self._side, *degrees, around, sizes, *_activity(network)])

    def of(self, sources: Array, targets: Array) -> tuple[Array, Array]:
        network = self._network
        if not network.directed:  # which also puts two labels in one order
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        columns = [scorer.pairs(sources, targets) for scorer in self._local]
        columns.append(network.out_degrees[sources] * network.in_degrees[targets])
        columns.append(self._part[sources] == self._part[targets])
        columns += [np.einsum("ij,ij->i", at[sources], at[targets]) for at in self._places]
        if network.directed:
            columns.append(network.adjacency[targets, sources])
        if content := self.content:
            columns.append((content.directions[sources] * content.directions[targets]).sum(axis=1))
            columns.append(-np.abs(content.reduced[sources] - content.reduced[targets]).sum(axis=1))
        first, second = self._ends[sources], self._ends[targets]
        if not network.directed:
            peers = (self._side[sources] == self._side[targets])[:, None]
            swapped = peers & (first > second)
            first, second = np.where(swapped, second, first), np.where(swapped, first, second)
        return np.column_stack(columns), np.c_[first, second]


def _lazy_walk(adjacency: csr_array) -> csr_array:
    """(I + D^-1/2 A D^-1/2) / 2. Staying put lets the two sides of a two-mode network meet."""
    return csr_array((normalized(adjacency) + eye_array(adjacency.shape[0])) / 2, dtype="f4")


def _spread(walk: csr_array, values: Array, steps: tuple[int, ...]) -> Iterator[Array]:
    values = (values / max(np.abs(values).max(), np.finfo(float).tiny)).astype(np.float32)
    for step in range(steps[-1] + 1):
        if step in steps:
            yield unit_rows(values)
        values = walk @ values


def _activity(network: Network) -> list[Array]:
    """Each node's share of the recent edges, where edges have times."""
    column = network.edges.get_column(network.projection.time or "", default=None)
    if network.projection.time is None or column is None or not column.count():
        return []
    ticks = times.comparable(column, column.drop_nulls()[0], network.projection.time_zone)[0]
    ages = (ticks.rank(descending=True) / ticks.count()).fill_null(np.inf).to_numpy()
    ends, shares = np.r_[network.sources, network.targets], []
    for memory in _MEMORIES:
        weights = np.exp(-ages / memory)
        shares.append(np.bincount(ends, np.tile(weights, 2), network.node_count) / weights.sum())
    return shares
