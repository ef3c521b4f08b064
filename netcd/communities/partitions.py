"""From a label on each node to a `Partition`: its numbering and its modularity."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from netcd.network import Array, Network
from netcd.results import Convergence, Partition


def partition(
    network: Network,
    labels: Array,
    *,
    details: Mapping[str, Any] | None = None,
    convergence: Convergence | None = None,
) -> Partition:
    """The nodes that share a label, as communities numbered by size."""
    numbers = by_size(labels)
    sizes = np.bincount(numbers)
    figures = {
        "communities": len(sizes),
        "modularity": modularity(network, numbers),
        "sizes": sizes.tolist(),
    }
    known = {name: figure for name, figure in figures.items() if figure is not None}
    return Partition(network, numbers, details=known | dict(details or {}), convergence=convergence)


def by_size(labels: Array) -> Array:
    """The labels as 0 for the largest group, 1 for the next, and so on. Ties go by first node."""
    _, first, group, sizes = np.unique_all(labels)
    return np.argsort(np.lexsort((first, -sizes)))[group]


def modularity(network: Network, labels: Array, resolution: float = 1.0) -> float | None:
    """The sum over communities c of A(c, c) / A - resolution out(c) in(c) / A^2.

    A is the total of `network.adjacency`, in which an undirected loop counts twice. Labels are
    whole numbers from 0. None where there are no ties, or some are negative.

    Leicht and Newman, Community structure in directed networks (2008).
    """
    ties = network.adjacency
    if not ties.nnz or ties.data.min() < 0:
        return None
    total, labels = ties.data.sum(), np.asarray(labels, dtype=np.int32)
    inside = np.repeat(labels, np.diff(ties.indptr)) == labels[ties.indices]
    outs, ins = (np.bincount(labels, d) / total for d in (network.out_degrees, network.in_degrees))
    return float(ties.data[inside].sum() / total - resolution * (outs * ins).sum())
