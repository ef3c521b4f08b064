"""PathSim: metapath-based similarity."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from netcd.construct.half_products import half_of
from netcd.construct.metapath_syntax import parse_metapath
from netcd.construct.metapaths import settle_steps
from netcd.core.network import Array, Network
from netcd.errors import UndefinedError, UsageError
from netcd.links._candidates import among_peers
from netcd.links._explain import metapath_middles, middles_between
from netcd.links._path_sums import PathSums, paths_of
from netcd.links._predictor import predictor
from netcd.links._scorer import Eligible, Pairs, Scorer
from netcd.links._steps import steps_of
from netcd.mentions import arg


@predictor(weights="strength")
def pathsim(network: Network) -> Scorer:
    """PathSim: similarity along a symmetric metapath, such as Author-Venue-Author.

    The score is 2 M[s, t] / (M[s, s] + M[t, t]), from 0 to 1, where M counts the paths. Unlike the
    count itself, it favours nodes of like size over large ones. Without ``metapath``, the path goes
    along one edge and back along another, and peers have the same label.

    >>> network = netcd.from_networkx(nx.cycle_graph("abcd"))
    >>> links = netcd.links.pathsim(network, pairs=[("a", "c")])
    >>> round(links.to_dict()["a", "c"], 3)
    1.0

    Sun, Han, Yan, Yu and Wu, PathSim: meta path-based top-k similarity search (2011).
    """
    if network.base is None:
        return _ThereAndBack(network, *steps_of(network))
    _require_round_trip(network, network.base)
    return _AlongMetapath(network)


class _AlongMetapath(PathSums):
    scores_ties = True

    def __init__(self, network: Network) -> None:
        assert network.round_trips is not None
        if (half := half_of(network)) is None:
            counts = network.adjacency
            steps = eye_array(network.node_count, format="csr"), counts, counts
        else:
            steps = half, half.T.tocsr(), half
        super().__init__(network, paths_of(*steps, sizes=_halves(network.round_trips)))
        self.symmetric = True

    def explain(self, sources: Array, targets: Array) -> list[str]:
        assert self._network.base is not None
        return metapath_middles(self._network, self._network.base, sources, targets)


class _ThereAndBack(PathSums):
    def __init__(self, network: Network, there: csr_array, back: csr_array) -> None:
        sizes = _halves(there.multiply(there).sum(axis=1))
        super().__init__(network, paths_of(there, back, there, sizes=sizes))
        self.symmetric, self._there, self._back = True, there, back

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        """Unless the candidates were chosen, they are peers, and not what edges lead to."""
        return super().best(sources, k, among_peers(self._network, eligible))

    def explain(self, sources: Array, targets: Array) -> list[str]:
        return middles_between(self._network, self._there, self._back, sources, targets)


def _halves(round_trips: Array) -> tuple[Array, Array]:
    halves = np.tile(round_trips / 2, (2, 1))
    return halves, halves


def _require_round_trip(network: Network, base: Network) -> None:
    projection = network.projection
    steps = parse_metapath(projection.metapath or "")
    if base.edge_count:
        steps = settle_steps(base, steps)
    if len(steps) % 2 or steps != [step.mirrored for step in reversed(steps)]:
        raise UndefinedError(
            f"PathSim needs a metapath that returns the way it went, unlike {projection.metapath}.",
            "Let its second half mirror its first, as in Author-Paper-Venue-Paper-Author.",
        )
    if projection.unweighted:
        raise UsageError(
            "PathSim compares the numbers of paths.", f"Leave out {arg('unweighted', True)}."
        )
