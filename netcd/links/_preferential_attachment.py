"""The preferential attachment index."""

from functools import cached_property

import numpy as np

from netcd.core.network import Array, Network
from netcd.linalg.ordering import NO_PAIRS, in_order, places, taken
from netcd.links._predictor import predictor
from netcd.links._scorer import Eligible, Pairs, Scorer


@predictor(weights="strength")
def preferential_attachment(network: Network) -> Scorer:
    """Preferential attachment: the product of two nodes' degrees.

    In a directed network that is the source's out-degree times the target's in-degree. With
    weights, degrees are sums of strengths.

    >>> network = netcd.from_networkx(nx.cycle_graph("abcd"))
    >>> links = netcd.links.preferential_attachment(network, pairs=[("a", "c")])
    >>> round(links.to_dict()["a", "c"], 3)
    4.0

    Barabási and others, Evolution of the social network of scientific collaborations (2002).
    """
    return _Product(network)


class _Product(Scorer):
    def __init__(self, network: Network) -> None:
        self.symmetric = not network.directed
        self._out, self._in = network.out_degrees, network.in_degrees

    @cached_property
    def _by_degree(self) -> Pairs:
        popular = np.flatnonzero(self._in)
        return in_order((np.zeros_like(popular), popular, self._in[popular]))

    def rows(self, sources: Array) -> Array:
        return np.outer(self._out[sources], self._in)

    def pairs(self, sources: Array, targets: Array) -> Array:
        scores: Array = self._out[sources] * self._in[targets]
        return scores

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        """All sources of a label rank targets alike, and pass over only those that they know."""
        _, popular, degrees = self._by_degree
        allowed = eligible.targets[:, popular]
        queues = np.nonzero(allowed)[1]
        sizes = allowed.sum(axis=1)
        kind, known = eligible.kind[sources], eligible.known[sources]

        counts = np.minimum(k + 1 + np.diff(known.indptr), sizes[kind]) * (self._out[sources] > 0)
        rows = np.repeat(np.arange(len(sources)), counts)
        if not len(rows):
            return NO_PAIRS
        ranks = queues[(sizes.cumsum() - sizes)[kind[rows]] + places(rows)]
        new = (popular[ranks] != sources[rows]) & ~known[rows, popular[ranks]]
        rows, ranks = rows[new], ranks[new]
        pairs = sources[rows], popular[ranks], self._out[sources[rows]] * degrees[ranks]
        return taken(pairs, places(rows) < k)

    def explain(self, sources: Array, targets: Array) -> list[str]:
        degrees = zip(self._out[sources].tolist(), self._in[targets].tolist(), strict=True)
        return [f"degrees {source:.12g} and {target:.12g}" for source, target in degrees]
