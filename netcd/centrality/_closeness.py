"""Closeness and harmonic centrality."""

from functools import partial
from typing import Annotated

import numpy as np

from netcd.centrality._best_closeness import leading_sums
from netcd.centrality._distance_sums import distance_sums, nearness_sums
from netcd.centrality._options import Convention, ConventionalDirection
from netcd.centrality._sampled_closeness import exact_details, sampled_scores
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.errors import UsageError
from netcd.kernels.paths.search import Statistic
from netcd.mentions import arg
from netcd.method import method
from netcd.results import NodeScores
from netcd.results.best import BestScores, only_best

Best = Annotated[
    int | None, Help("Score only the K highest nodes, exactly.", at_least=1, metavar="K")
]
Samples = Annotated[
    int | None,
    Help("Estimate from this many nodes of each component, and state the error.", at_least=2),
]


@method(weights="distance")
def closeness(
    network: Network,
    *,
    direction: ConventionalDirection = None,
    convention: Convention = "default",
    best: Best = None,
    samples: Samples = None,
    seed: Seed = 0,
) -> NodeScores:
    """Closeness centrality: the inverse mean distance from other nodes.

    The score is (r / S) (r / (n - 1)), where r other nodes can reach the node and their distances
    to it add up to S. On a connected network that is one over the mean distance; elsewhere the
    second factor keeps a small component from looking central. It is 0 if r is. A strength w counts
    as a length of 1 / w. The result is exact unless you ask for samples. With ``best``,
    only the highest nodes get a score, and ties for the last place go by label and key.

    The conventions gds and igraph give r / S, the latter ignoring direction; textbook gives 1 / S.

    >>> network = netcd.from_networkx(nx.path_graph(4))
    >>> netcd.centrality.closeness(network).values.round(3).tolist()
    [0.5, 0.75, 0.75, 0.5]

    Wasserman and Faust, Social Network Analysis (1994), section 5.2.
    """
    seen_as, inward = _oriented(network, direction, convention)
    scale = partial(_closeness, convention, network.node_count)
    if best is not None:
        _refuse(samples)
        power = {"textbook": 0, "igraph": 1, "gds": 1}.get(convention, 2)
        sums = leading_sums(seen_as, inward, power, best)
        scores = scale(*(distance_sums(seen_as, inward=inward) if sums is None else sums))
        if sums is not None:
            scores[np.isnan(sums[1])] = np.nan
        return BestScores(network, only_best(scores, best))
    if samples is None or samples >= network.node_count:
        scores = scale(*distance_sums(seen_as, inward=inward))
        details = exact_details(samples, network.node_count)
    else:
        scores, details = sampled_scores(seen_as, inward, Statistic.DISTANCE, scale, samples, seed)
    return NodeScores(network, scores, details=details)


@method(weights="distance")
def harmonic(
    network: Network,
    *,
    direction: ConventionalDirection = None,
    convention: Convention = "default",
    best: Best = None,
    samples: Samples = None,
    seed: Seed = 0,
) -> NodeScores:
    """Harmonic centrality: closeness that suits disconnected networks.

    The score is the sum of 1 / distance from all other nodes; one that is out of reach adds 0. A
    strength w counts as a length of 1 / w. The result is exact unless you ask for samples. With
    ``best``, only the highest nodes get a score, as for closeness.

    The conventions gds and igraph divide by n - 1, the latter ignoring direction.

    >>> network = netcd.from_networkx(nx.path_graph(4))
    >>> netcd.centrality.harmonic(network).values.round(3).tolist()
    [1.833, 2.5, 2.5, 1.833]

    Boldi and Vigna, Axioms for centrality (2014).
    """
    seen_as, inward = _oriented(network, direction, convention)
    divisor = max(network.node_count - 1, 1) if convention in ("igraph", "gds") else 1
    if best is not None:
        _refuse(samples)
        sums = leading_sums(seen_as, inward, None, best)
        scores = nearness_sums(seen_as, inward=inward) if sums is None else sums[1]
        return BestScores(network, only_best(scores / divisor, best))
    if samples is None or samples >= network.node_count:
        scores = nearness_sums(seen_as, inward=inward) / divisor
        details = exact_details(samples, network.node_count)
    else:
        scores, details = sampled_scores(
            seen_as, inward, Statistic.NEARNESS, lambda _, sums: sums / divisor, samples, seed
        )
    return NodeScores(network, scores, details=details)


def _refuse(samples: int | None) -> None:
    if samples is not None:
        raise UsageError(f"Give {arg('best')} or {arg('samples')}, not both.")


def _oriented(
    network: Network, direction: ConventionalDirection, convention: str
) -> tuple[Network, bool]:
    """The network to search, and whether distances run to the node that is scored."""
    direction = direction or ("both" if convention == "igraph" else "in")
    seen_as = network.undirected if direction == "both" else network
    return seen_as, direction != "out"


def _closeness(convention: str, node_count: int, reached: Array, distance: Array) -> Array:
    numerator = 1.0 if convention == "textbook" else reached
    nearness = np.divide(numerator, distance, out=np.zeros(len(reached)), where=reached > 0)
    if convention in ("default", "networkx"):
        return nearness * reached / max(node_count - 1, 1)
    return nearness
