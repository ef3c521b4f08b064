"""Consensus clustering over Leiden."""

from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._leiden import Resolution
from netcd.communities._matrix_leiden import optimizer_of, rows_in
from netcd.communities._optimizer import Optimizer, finest_level
from netcd.communities._partitions import partition
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.executor import map_chunks
from netcd.method import method
from netcd.results.consensus import Consensus

Repeats = Annotated[int, Help("The number of Leiden runs to average.", at_least=2)]

_FLOOR = 0.05
"""What is left of an edge that no run puts inside a community, so that no node is cut off."""
_ROUNDS = 4


@method(weights="strength")
def consensus(
    network: Network, *, repeats: Repeats = 20, resolution: Resolution = 1.0, seed: Seed = 0
) -> Consensus:
    """Consensus of many Leiden runs, with a confidence for each node.

    Each edge is weighted by the share of runs that put its ends together, and the runs are
    repeated on those weights until they agree, four times at most. Of each round's best run, the
    one closest to the first runs is kept. A node's confidence is the share of those that treat its
    edges as the result does, as inside a community or between two, averaged by weight. Only the
    first runs use direction.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> found = netcd.communities.consensus(network)
    >>> found.values.tolist(), float(found.confidence.min())
    ([0, 0, 0, 0, 1, 1, 1, 1], 1.0)

    Lancichinetti and Fortunato, Consensus clustering in complex networks (2012).
    """
    ties = network.adjacency + network.transpose if network.directed else network.adjacency
    rows, columns = rows_in(ties), ties.indices

    def ensemble(optimizer: Optimizer, turn: int) -> tuple[Array, Array]:
        """For each arc, the share of runs that put its ends together, and the best run."""
        together, best = np.zeros(ties.nnz), None
        chunks = [(None, np.random.default_rng([seed, turn, run])) for run in range(repeats)]
        for found in map_chunks(optimizer.leiden, chunks, description="Finding communities"):
            together += found.labels[rows] == found.labels[columns]
            best = found if best is None or found.quality > best.quality else best
        assert best is not None
        return together / repeats, best.labels

    first, labels = ensemble(Optimizer(finest_level(network, "modularity", resolution)), 0)
    shares, candidates = first, [labels]
    for turn in range(1, _ROUNDS + 1):
        if not (shares % 1).any():
            break
        weights = ties.data * (_FLOOR + (1 - _FLOOR) * shares)
        reweighted = csr_array((weights, columns, ties.indptr), shape=ties.shape)
        shares, labels = ensemble(optimizer_of(reweighted, resolution), turn)
        candidates.append(labels)

    weights = ties.data * (rows != columns)

    def dissent(labels: Array) -> Array:
        apart = abs((labels[rows] == labels[columns]) - first)
        return np.bincount(rows, weights * apart, len(labels))

    # Rounds can drift towards a split that few of the first runs made.
    labels = min(reversed(candidates), key=lambda labels: float(dissent(labels).sum()))
    against, total = dissent(labels), np.bincount(rows, weights, len(labels))
    confidence = 1 - against / np.where(total > 0, total, 1)
    found = partition(network, labels, details={"mean_confidence": float(confidence.mean())})
    return Consensus(network, found.values, confidence, details=found.details)
