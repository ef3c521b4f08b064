"""Link prediction by rooted (personalized) PageRank."""

from functools import cached_property
from typing import Annotated

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.linalg.gauss_seidel import sor_factor
from netcd.linalg.operators import Walks, rounded
from netcd.links._estimates import Estimable, Exact
from netcd.links._forward_push import ForwardPush
from netcd.links._predictor import predictor
from netcd.links._scorer import Eligible, Pairs, Scorer
from netcd.links._two_mode import as_walked
from netcd.mentions import arg

Damping = Annotated[
    float,
    Help("Damping factor: the probability that the walker follows an edge.", above=0, below=1),
]

_NEGLIGIBLE = 1e-16


@predictor(weights="strength")
def rooted_pagerank(network: Network, *, damping: Damping = 0.85, exact: Exact = False) -> Scorer:
    """Rooted PageRank: the target's PageRank, personalized to the source.

    The walker follows an edge, chosen in proportion to its strength, or else returns to the
    source, as it always does from a dead end. Where walks ignore direction, a pair's score is the
    sum of its shares from either end.

    >>> network = netcd.from_networkx(nx.cycle_graph("abcd"))
    >>> links = netcd.links.rooted_pagerank(network, pairs=[("a", "c")])
    >>> round(links.to_dict()["a", "c"], 3)
    0.391

    Liben-Nowell and Kleinberg, The link-prediction problem for social networks (2007).
    """
    return _Visits(as_walked(network), damping, exact)


class _Visits(Estimable):
    def __init__(self, network: Network, damping: float, exact: bool) -> None:
        self.symmetric = not network.directed
        self._degrees = np.where(network.out_degrees > 0, network.out_degrees, 1)
        steps = network.transpose.copy()
        steps.data = damping * (steps.data / self._degrees[steps.indices])
        self._steps, self._walks = steps, Walks(steps)
        self.most_effort = 0 if exact else 4 * steps.nnz
        self._relaxation = sor_factor(damping) if self.symmetric else 1.0

    def estimates(self, sources: Array, k: int, eligible: Eligible, effort: int) -> Pairs:
        sources, targets, visits = self._push.best(sources, k, eligible, effort)
        return sources, targets, rounded(visits / self._push.row_sums[sources])

    @cached_property
    def _push(self) -> ForwardPush:
        return ForwardPush(self._steps, self._degrees if self.symmetric else None)

    def rows(self, sources: Array) -> Array:
        rows = self._walks.endless(
            sources, self._relaxation, _NEGLIGIBLE, f"Lower {arg('damping')}."
        )
        rows /= rows.sum(axis=1, keepdims=True)
        if self.symmetric:  # the walk is reversible: d(s) share(s, t) = d(t) share(t, s)
            rows += rows * self._degrees[sources, None] / self._degrees
        return rounded(rows)
