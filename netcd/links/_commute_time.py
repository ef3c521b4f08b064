"""Link prediction by commute time and by the cosine of the Laplacian's pseudoinverse."""

import logging
from typing import Annotated

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.errors import UsageError
from netcd.linalg.operators import rounded
from netcd.links._estimates import Exact
from netcd.links._predictor import predictor
from netcd.links._scorer import Scorer
from netcd.links._solved_commute_time import CommuteRates, SolvedCommuteTime
from netcd.matrices._commute_time import MOST_NODES
from netcd.matrices._resistance import EstimatedInverse, ExactInverse, Inverse, TrueInverse
from netcd.matrices.solving import components
from netcd.mentions import arg

log = logging.getLogger(__name__)

Dimensions = Annotated[
    int | None,
    Help(
        "Estimate every score from this many random projections, which is faster and rougher.",
        at_least=1,
    ),
]


@predictor(weights="strength")
def commute_time(
    network: Network, *, dimensions: Dimensions = None, seed: Seed = 0, exact: Exact = False
) -> Scorer:
    """Inverse commute time: 1 / the expected steps of a random walk there and back.

    The commute time is 2 W (L+ii + L+jj - 2 L+ij), for the Laplacian's pseudoinverse L+ and the
    total edge strength W of the component. A pair from two components scores 0. Direction is
    ignored. In a large network the score mostly reflects degrees; commute-cosine corrects for that.

    >>> network = netcd.from_networkx(nx.cycle_graph("abcd"))
    >>> links = netcd.links.commute_time(network, pairs=[("a", "c")])
    >>> round(links.to_dict()["a", "c"], 3)
    0.125

    Fouss, Pirotte, Renders and Saerens, Random-walk computation of similarities between nodes of a
    graph (2007).
    """
    if exact and dimensions:
        raise UsageError(f"{arg('exact', True)} and {arg('dimensions')} exclude each other.")
    _note_direction(network)
    if dimensions is None and network.node_count > MOST_NODES:
        return SolvedCommuteTime(network, seed, exact=exact)
    return _Rate(network, _inverse(network, dimensions, seed))


@predictor(weights="strength")
def commute_cosine(network: Network, *, dimensions: Dimensions = None, seed: Seed = 0) -> Scorer:
    """Cosine of the Laplacian's pseudoinverse L+: commute-time similarity.

    The score is L+ij / sqrt(L+ii L+jj), from -1 to 1, which discounts high degrees. A pair from two
    components scores -1. Direction is ignored.

    >>> network = netcd.from_networkx(nx.cycle_graph("abcd"))
    >>> links = netcd.links.commute_cosine(network, pairs=[("a", "c")])
    >>> round(links.to_dict()["a", "c"], 3)
    -0.6

    Fouss, Pirotte, Renders and Saerens, Random-walk computation of similarities between nodes of a
    graph (2007).
    """
    _note_direction(network)
    return _Cosine(network, _inverse(network, dimensions, seed))


def _note_direction(network: Network) -> None:
    if network.directed:
        log.info("The direction of edges is ignored.")


def _details(inverse: Inverse) -> dict[str, bool]:
    return {"approximate": True} if isinstance(inverse, EstimatedInverse) else {}


def _inverse(network: Network, dimensions: int | None, seed: int) -> Inverse:
    if dimensions:
        return EstimatedInverse(network, dimensions, seed)
    return ExactInverse(network) if network.node_count <= MOST_NODES else TrueInverse(network)


class _Rate(Scorer):
    symmetric = True

    def __init__(self, network: Network, inverse: Inverse) -> None:
        self._inverse, self._rates, self.details = inverse, CommuteRates(network), _details(inverse)

    def rows(self, sources: Array) -> Array:
        own = self._inverse.diagonal
        return self._rates(sources[:, None], np.arange(len(own)), self._inverse.rows(sources), own)


class _Cosine(Scorer):
    symmetric = True
    floor = -1.0

    def __init__(self, network: Network, inverse: Inverse) -> None:
        self._inverse, self._parts = inverse, components(network)
        self.details = _details(inverse)
        # L+[s,t] = G[s,t] - shift[s] - shift[t]
        overall = np.bincount(self._parts, inverse.means) / np.bincount(self._parts)
        self._shifts = inverse.means - overall[self._parts] / 2
        squares = inverse.diagonal - 2 * self._shifts
        self._lengths = np.sqrt(np.where(squares > 0, squares, np.inf))

    def rows(self, sources: Array) -> Array:
        rows = self._inverse.rows(sources)
        rows -= self._shifts[sources, None] + self._shifts
        rows /= self._lengths[sources, None] * self._lengths
        rows[self._parts[sources, None] != self._parts] = self.floor
        return rounded(rows.clip(-1, 1, out=rows))
