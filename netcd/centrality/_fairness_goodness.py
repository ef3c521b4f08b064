"""Fairness and goodness in a network of ratings."""

from typing import Annotated

import numpy as np

from netcd.centrality._options import Tolerance
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, MaxIterations
from netcd.core.ratings import Ratings
from netcd.linalg.fairness_goodness import fixed_point
from netcd.method import method
from netcd.results import Convergence, NodeScores, Scores
from netcd.results.trust import FairnessGoodness

LowestFirst = Annotated[bool, Help("List and rank the least trusted nodes first.")]
MinRatings = Annotated[
    int, Help("Leave a score empty if it rests on fewer ratings than this.", at_least=0)
]


@Facts(title="Fairness and goodness", measures=("fairness", "goodness"))
@method(weights="signed")
def fairness_goodness(
    network: Network,
    *,
    lowest_first: LowestFirst = False,
    min_ratings: MinRatings = 0,
    tol: Tolerance = 1e-10,
    max_iterations: MaxIterations = 100,
) -> Scores:
    """Fairness of raters and goodness of the rated, from signed weights.

    Weights are scaled to [-1, 1]. Goodness is the mean rating that a node receives, each times its
    rater's fairness, or 0 without any. Fairness is 1 minus half the mean gap between a node's
    ratings and their targets' goodness. `given` and `received` count the ratings.

    >>> graph = nx.DiGraph([("a", "b", {"w": 10}), ("a", "c", {"w": -10})])
    >>> netcd.centrality.fairness_goodness(netcd.from_networkx(graph, weight="w"))["c"]
    {'fairness': 1.0, 'goodness': -1.0}

    Kumar, Spezzano, Subrahmanian and Faloutsos, Edge weight prediction in weighted signed networks
    (2016).
    """
    ratings = Ratings.of(network, "fairness-goodness")
    found = fixed_point(ratings, tol, max_iterations)
    given, received = ratings.given, ratings.received

    def scores(values: Array, counts: Array) -> NodeScores:
        values = np.where(counts >= min_ratings, values, np.nan)
        return NodeScores(network, values, lowest_first=lowest_first)

    return FairnessGoodness(
        network,
        {"fairness": scores(found.fairness, given), "goodness": scores(found.goodness, received)},
        given,
        received,
        lowest_first=lowest_first,
        convergence=Convergence(found.residual <= tol, found.iterations, found.residual),
        details={
            "ratings": len(ratings.values),
            "negative_ratings": int((ratings.values < 0).sum()),
            "scale": ratings.scale,
        },
    )
