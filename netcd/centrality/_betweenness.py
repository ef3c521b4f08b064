"""Betweenness centrality."""

import logging
from typing import Annotated, Any

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality._bounded_betweenness import bounded_shares
from netcd.centrality._brandes import CONFIDENCE, Sample, Samples, dependencies, stated_error
from netcd.centrality._graph_reduction import Blocks, Twins, can_fold
from netcd.centrality._options import Convention
from netcd.centrality._shortest_paths import Searches, counts_hops
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.errors import UsageError
from netcd.kernels.paths.accumulator import BY_NODE, Accumulator
from netcd.mentions import arg
from netcd.method import method
from netcd.results import NodeScores

log = logging.getLogger(__name__)

Error = Annotated[
    float | None,
    Help("Estimate every score to within this share of all pairs.", above=0, below=1, metavar="E"),
]


@method(weights="distance")
def betweenness(
    network: Network,
    *,
    convention: Convention = "default",
    error: Error = None,
    samples: Samples = None,
    seed: Seed = 0,
) -> NodeScores:
    """Betweenness centrality: the shortest paths through each node.

    The score is the sum, over all pairs of other nodes, of the share of their shortest paths that
    pass the node. An undirected pair counts once, and only the networkx convention divides by the
    number of pairs. A strength w counts as a length of 1 / w, and path lengths that agree to 12
    digits tie. The result is exact unless you ask for an estimate. With ``error``, it is
    guaranteed, with a probability of 95%, that no score is off by more than that share of the pairs
    of other nodes. With ``samples``, the cost is fixed instead, and the error is estimated.

    >>> network = netcd.from_networkx(nx.path_graph(4))
    >>> netcd.centrality.betweenness(network).values.tolist()
    [0.0, 2.0, 2.0, 0.0]

    Brandes, A faster algorithm for betweenness centrality (2001). Borassi and Natale, KADABRA is an
    adaptive algorithm for betweenness via random approximation (2016).
    """
    n, lengths = network.node_count, network.lengths
    pairs = max((n - 1) * (n - 2), 1)
    unit = pairs if convention == "networkx" else 1 if network.directed else 2
    if error is not None:
        if samples is not None:
            raise UsageError(f"Give {arg('error')} or {arg('samples')}, not both.")
        values, details = _bounded(network, error, seed, pairs, unit)
        return NodeScores(network, values, details=details)
    if sample := Sample.of(lengths, network.directed, samples, seed):
        sums = dependencies(sample.searches, Accumulator(squares=True)).reshape(n, 2)
        scores, error = sample.estimate(*sums[sample.searches.place].T)
    else:
        scores, error = _exact(network), 0.0
    values = scores / unit
    return NodeScores(network, values, details=stated_error(samples, n, values, error / unit))


def _bounded(
    network: Network, error: float, seed: int, pairs: int, unit: int
) -> tuple[Array, dict[str, Any]]:
    """The scores in the given unit, and the details that state their error in it."""
    estimate = bounded_shares(network, error, seed)
    if estimate is None:
        log.info("The scores are exact, since that costs less than an estimate.")
        return _exact(network) / unit, {"error": 0.0, "confidence": 1.0}
    (shares, paths), scale = estimate, pairs / unit
    log.info(
        "Estimated from %s paths: with a probability of %.0f%%, no score is off by more than %.3g.",
        f"{paths:,}",
        100 * CONFIDENCE,
        error * scale,
    )
    if error > shares.max():
        log.warning(f"The error exceeds every score, so ranks may be chance. Lower {arg('error')}.")
    return shares * scale, {"paths": paths, "error": error * scale, "confidence": CONFIDENCE}


def _exact(network: Network) -> Array:
    return _folded(network.lengths) if can_fold(network) else _directed(network.lengths)


def _folded(lengths: csr_array) -> Array:
    """The scores over ordered pairs, where every arc has an equal one back."""
    blocks = Blocks.of(lengths)
    twins = Twins.of(blocks.lengths, blocks.mass, merge=counts_hops(lengths.data))
    searches = Searches.between(twins)
    return blocks.dependencies(twins.dependencies(dependencies(searches, BY_NODE)[searches.place]))


def _directed(lengths: csr_array) -> Array:
    """The scores, from as few searches as the network's fringe allows."""
    degree = np.diff(lengths.indptr)
    # Of the nodes whose only arc leads to the same node, the nearest searches for all.
    leaves = np.flatnonzero((degree == 1) & (np.bincount(lengths.indices, None, len(degree)) == 0))
    leaves = leaves[np.argsort(lengths.data[lengths.indptr[leaves]], kind="stable")]
    heads = lengths.indices[lengths.indptr[leaves]]
    _, first, count = np.unique(heads, return_index=True, return_counts=True)
    mass = np.ones(len(degree))
    mass[leaves], mass[leaves[first]] = 0, count

    searches = Searches(lengths, directed=True, mass=mass)
    # A path of one arc passes no node.
    needed = (mass > 0) & (lengths @ degree > 0)
    searches.sources = searches.sources[needed[searches.sources]]
    return dependencies(searches, BY_NODE)[searches.place]
