"""Betweenness within a guaranteed error, from the shortest paths of random pairs.

The number of sampled paths that pass a node is binomial. Sampling stops once every node's exact
(Clopper-Pearson) interval lies within the error of its estimate. The risk of 1 - CONFIDENCE is
shared out over the nodes, the two tails and the rounds. A pilot sample, which is then discarded,
fixes those shares and the rounds' sizes, so the union bound holds in whichever round it stops.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from itertools import count

import numpy as np

from netcd.centrality._brandes import CONFIDENCE
from netcd.centrality._graph_reduction import Blocks, can_fold
from netcd.core.network import Array, Network
from netcd.executor import map_anywhere, spans
from netcd.kernels.csr import Rows, rows_of
from netcd.mentions import arg

_PILOT = 8
"""The pilot's pairs, times the error."""
_EVEN_RISK = 0.1
"""The part of the risk that all nodes share evenly. The rest goes to the pilot's highest."""
_MARGIN, _GROWTH = 1.1, 1.3
"""The first round over what the pilot suggests, and each round over the last."""
_PROBE = 32
"""The pairs that first show what one costs."""

# Costs are counted in arcs that a search from a pair meets, so no clock decides a result.
_START, _PAIR, _CHUNK = 1e6, 100, 2e6
_FOLDING = 200
"""Sampling that costs less than this for each arc is not worth weighing against exact scores."""
_BATCH_GAIN = {"hops": 10, "lengths": 40}
"""How many times less an arc costs in the exact searches, which run in batches."""


def bounded_shares(network: Network, error: float, seed: int) -> tuple[Array, int] | None:
    """Each node's share of the shortest paths between others, and the pairs that were sampled.

    None if the exact scores cost less.
    """
    n = network.node_count
    if n < 3:
        return None
    # A sampled pair may include the node, so its chance to be passed is a little below its share.
    others = (n - 2) / n
    error *= others
    sampler, exact_is_cheaper = _Sampler(network, seed), _weigher(network)
    size = math.ceil(min(_PILOT / error, 2.0**62))
    pilot = sampler.draw(_PROBE)
    if exact_is_cheaper(sampler.cost(3 * size)):
        return None
    size = max(size, _PROBE)
    pilot += sampler.draw(size - _PROBE)

    weight = pilot.astype(np.float64) ** 3 + 1e-9
    risk = (1 - CONFIDENCE) * (_EVEN_RISK / n + (1 - _EVEN_RISK) * weight / weight.sum())
    # Nodes that the pilot saw equally often have the same risk.
    seen, first, kind = np.unique(pilot, return_index=True, return_inverse=True)
    risk = risk[first]
    sizes = [math.ceil(1.03**step / error) for step in range(800)]
    step = bisect_left(sizes, True, key=lambda s: _within(seen * (s / size), s, error, risk / 2))
    size = math.ceil(_MARGIN * sizes[min(step, len(sizes) - 1)])

    counts, drawn = np.zeros(n, np.int64), 0
    for round_number in count(1):
        if exact_is_cheaper(sampler.cost(size - drawn)):
            return None
        counts += sampler.draw(size - drawn)
        drawn, size = size, math.ceil(size * _GROWTH)
        passed, kinds = np.divmod(np.unique(counts * len(risk) + kind), len(risk))
        if _within(passed, drawn, error, risk[kinds] / 2**round_number):
            break
    return np.minimum(counts / drawn / others, 1), drawn


def _within(passed: Array, size: int, error: float, risk: Array) -> bool:
    """Whether each count rules out, at its risk, every chance further than `error` from its own."""
    from scipy.special import betainc

    for hits in (passed, size - passed):
        possible = hits / size > error
        hits = hits[possible]
        if (betainc(hits, size - hits + 1.0, hits / size - error) > risk[possible] / 2).any():
            return False
    return True


class _Sampler:
    """Draws new pairs at each call, in chunks that do not depend on the threads."""

    def __init__(self, network: Network, seed: int) -> None:
        forward = rows_of(network.lengths)
        self._steps = forward, rows_of(network.lengths.T.tocsr()) if network.directed else forward
        self._size, self._rng = network.node_count, np.random.default_rng(seed)
        self._pairs = self._arcs = 0

    def cost(self, pairs: int) -> float:
        return pairs * (_PAIR + self._arcs / max(self._pairs, 1))

    def draw(self, pairs: int) -> Array:
        """How many paths pass each node."""
        # Each chunk also pays for arrays as long as the network has nodes.
        width = math.ceil((_CHUNK + 20 * self._size) / self.cost(1))
        chunks = [(stop - start, self._rng.integers(2**63)) for start, stop in spans(pairs, width)]
        counts, hint = np.zeros(self._size, np.int64), f"A larger {arg('error')} is quicker."
        for passed, arcs in map_anywhere(
            _sample, chunks, self._steps, description="Sampling paths", hint=hint
        ):
            counts += passed
            self._arcs += arcs
        self._pairs += pairs
        return counts


def _sample(steps: tuple[Rows, Rows], size: int, seed: int) -> tuple[Array, int]:
    from netcd.kernels.paths.path_sampling import passes

    rng, n = np.random.default_rng(seed), len(steps[0][0]) - 1
    pairs = rng.integers([n, n - 1], size=(size, 2))
    pairs[:, 1] += pairs[:, 1] >= pairs[:, 0]
    return passes(steps, pairs.astype(np.uint32), int(rng.integers(2**63)))


def _weigher(network: Network) -> Callable[[float], bool]:
    """Says whether the exact scores cost less than this much sampling."""
    lengths = network.lengths

    @cache
    def exact_cost() -> float:
        from scipy.sparse.csgraph import connected_components

        folds = can_fold(network)
        arcs = Blocks.of(lengths).lengths if folds else lengths
        _, part = connected_components(arcs, connection="strong" if folds else "weak")
        degree = np.diff(arcs.indptr)
        work = np.bincount(part, degree > 0) @ np.bincount(part, degree + 30)
        return float(work) / _BATCH_GAIN["lengths" if network.weighted else "hops"]

    return lambda cost: _START + cost > _FOLDING * lengths.nnz and _START + cost > exact_cost()
