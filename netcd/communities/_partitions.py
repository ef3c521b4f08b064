"""From a label on each node to a `Partition`: its numbering and its modularity."""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._signs import has_negative_edges, sign_parts
from netcd.core.network import Array, Network
from netcd.core.two_mode import starting_side
from netcd.results import Convergence, Partition

log = logging.getLogger(__name__)


def partition(
    network: Network,
    labels: Array,
    *,
    coverage: float | None = None,
    details: Mapping[str, Any] | None = None,
    convergence: Convergence | None = None,
) -> Partition:
    """The nodes that share a label, as communities numbered by size.

    Labels are whole numbers, not far above the number of nodes. `coverage` is as in `modularity`.
    """
    numbers = by_size(labels)
    sizes = np.bincount(numbers)
    quality = modularity(network, numbers, coverage=coverage)
    name = "signed modularity" if has_negative_edges(network) else "modularity"
    log.info(
        "%s, the largest with %s of the nodes%s.",
        f"{len(sizes):,} communities" if len(sizes) > 1 else "1 community",
        f"{sizes[0]:,}",
        "" if quality is None else f"; {name} {quality:.4f}",
    )
    figures = {"communities": len(sizes), "modularity": quality, "sizes": sizes.tolist()}
    known = {name: figure for name, figure in figures.items() if figure is not None}
    return Partition(network, numbers, details=known | dict(details or {}), convergence=convergence)


def by_size(labels: Array) -> Array:
    """The labels as 0 for the largest group, 1 for the next, and so on. Ties go by first node."""
    labels = labels - labels.min()
    sizes = np.bincount(labels)
    first = np.full(len(sizes), len(labels))
    np.minimum.at(first, labels, np.arange(len(labels)))
    return np.argsort(np.lexsort((first, -sizes))).take(labels)


def modularity(
    network: Network, labels: Array, resolution: float = 1.0, *, coverage: float | None = None
) -> float | None:
    """The sum over communities c of A(c, c) / A - resolution out(c) in(c) / A^2.

    A is the total of `network.adjacency`, in which an undirected loop counts twice. Labels are
    whole numbers from 0. None where there are no edges. A caller that knows the sum of the first
    terms gives it as `coverage`, which spares reading the edges. On a two-mode network it is
    Barber's modularity; see `null_degrees`. With negative weights it is that of the positive edges
    less that of the negative ones, each weighted by its share of all magnitudes.

    Leicht and Newman, Community structure in directed networks (2008). Gómez, Jensen and Arenas,
    Analysis of community structure in networks of correlated data (2009).
    """
    adjacency = network.adjacency
    if not adjacency.nnz:
        return None
    if has_negative_edges(network):
        positive, negative = sign_parts(network)
        plus = positive.adjacency.sum() * (modularity(positive, labels, resolution) or 0)
        minus = negative.adjacency.sum() * (modularity(negative, labels) or 0)
        return float((plus - minus) / np.abs(adjacency.data).sum())
    total, labels = adjacency.data.sum(), np.asarray(labels, dtype=np.int32)
    outs, ins = (np.bincount(labels, d) / d.sum() for d in null_degrees(network))
    if coverage is None:
        inside = np.repeat(labels, np.diff(adjacency.indptr)) == labels[adjacency.indices]
        coverage = adjacency.data[inside].sum() / total
    return float(coverage - resolution * (outs * ins).sum())


def null_degrees(network: Network) -> tuple[Array, Array]:
    """The strengths with which modularity's null model starts and ends edges at each node.

    On a two-mode network all edges run from one side to the other, whatever their direction.

    Barber, Modularity and community detection in bipartite networks (2007).
    """
    outs, ins = network.out_degrees, network.in_degrees
    if (side := starting_side(network)) is None:
        return outs, ins
    strengths = outs + ins if network.directed else outs
    return strengths * side, strengths * ~side


def pieces(adjacency: csr_array, *, strong: bool = False) -> Array:
    """The number of each node's component."""
    from scipy.sparse.csgraph import connected_components

    return connected_components(adjacency, connection="strong" if strong else "weak")[1]
