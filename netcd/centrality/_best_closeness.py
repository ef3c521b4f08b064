"""The nodes of highest closeness or harmonic centrality, without scoring all the others.

Hubs are scored first, which sets a score to beat. The other nodes follow in random order, in rounds
that grow, so that the first rounds tell what the whole will cost. Where paths are a few hops long,
a node that is not soon beaten joins a batch. Where they are long, landmarks come first.
"""

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality._distance_sums import towards
from netcd.centrality._landmarks import least_sums
from netcd.core.network import Array, Network
from netcd.executor import map_chunks, spans, tracking
from netcd.kernels.csr import Arcs, arcs_of, rows_of

_SLACK = 1 - 1e-7
"""A node stays in the running within this ratio, which is far more than rounding can explain."""
_FEWEST_NODES = 8192
"""Below this, all scores take only moments."""
_CHUNKS, _HUBS, _GROWTH = 4, 16, 4
_FEW_HOPS = 12
"""Paths are short if so many hops from the main hub lead to half of all that it reaches."""
_BOUND_ROUNDS = 8
_BIT_GAIN, _LANE_GAIN = 128, 16
"""How many times less an arc costs when all nodes are scored: by few hops, and otherwise."""


def leading_sums(network: Network, inward: bool, power: int | None, best: int) -> Array | None:
    """The reach r and the distance sum S of the `best` nodes by r^power / S, and of some others.

    The rest have NaN for S. Without a power, the harmonic score takes its place and ranks them.
    None as soon as scoring all nodes looks cheaper.
    """
    n = network.node_count
    if n < max(_FEWEST_NODES, best * _LANE_GAIN):
        return None
    from netcd.kernels.paths.multi_source_bfs import BITS
    from netcd.kernels.paths.pruned_search import HARMONIC, UNDECIDED, Candidates, pruned_sums

    lengths, backward = towards(network, not inward), towards(network, inward)
    steps, degree = rows_of(lengths), np.diff(lengths.indptr)
    fewest, most = _reach(lengths, backward, network.directed)
    hub = int(np.where(fewest == fewest.max(), degree, -1).argmax())
    short = _has_short_paths(arcs_of(lengths), hub, int(fewest[hub]))
    in_batches = short and not len(steps[2])
    budget = most.sum() * (lengths.nnz / n + 4) / (_BIT_GAIN if in_batches else _LANE_GAIN)
    # Batches of chosen nodes do not gain from twins, nor from sources that lie close together.
    patience = 2 * float(budget) / n if in_batches else np.inf
    form = HARMONIC if power is None else power
    known = Candidates(form, not network.directed, fewest, most, 0.0, patience)

    order = np.random.default_rng(0).permutation(n)
    sums, leaders = np.full((2, n), np.nan), np.zeros(best)
    if not short and not network.directed and power is not None:
        least = least_sums(lengths, hub, best, _SLACK, int(most[hub] / _LANE_GAIN))
        if least is None:
            return None
        order, scored = order[least[order] == 0], least > 0
        sums[:, scored] = most[scored], least[scored]
        leaders = np.sort(np.r_[leaders, most[hub] ** power / least[scored]])[-best:]
        known = known._replace(to_beat=float(leaders[0]) * _SLACK)
    first = min(max(best, BITS if in_batches else _HUBS), len(order))
    hubs = np.argsort(-degree[order], kind="stable")[:first]
    sources, waiting = order[hubs], np.delete(order, hubs)
    size, arcs, searched = _HUBS * _GROWTH, 0.0, -first
    with tracking("Closest nodes", len(order)) as advance:
        while len(sources):
            searched += len(sources)
            if in_batches and not searched:
                sums[1, sources] = UNDECIDED
            else:
                chunks = [(sources[i::_CHUNKS].copy(),) for i in range(_CHUNKS)]
                parts = map_chunks(pruned_sums, chunks, steps, known)
                for (chunk,), part in zip(chunks, parts, strict=True):
                    sums[:, chunk] = part.reached, part.sums
                    arcs += part.arcs * bool(searched)
            if searched and len(waiting):
                arcs += patience * (sums[1, sources] == UNDECIDED).sum() if in_batches else 0
                if arcs * len(order) / searched > budget:
                    return None
            # A batch costs the same however full it is.
            if not searched or not len(waiting):
                undecided = np.flatnonzero(sums[1] == UNDECIDED)
                if not _score_in_batches(arcs_of(backward), undecided, power is None, sums):
                    return None
            reached, tally = sums[:, sources[sums[1, sources] >= 0]]
            if power is not None:
                tally = np.divide(reached**power, tally, out=tally, where=reached > 0)
            leaders = np.sort(np.r_[leaders, tally])[-best:]
            known = known._replace(to_beat=float(leaders[0]) * _SLACK)
            advance(len(sources))
            sources, waiting, size = waiting[:size], waiting[size:], size * _GROWTH
    return sums


def _score_in_batches(inward: Arcs, nodes: Array, harmonic: bool, sums: Array) -> bool:
    """Fill the nodes' columns of `sums`, unless their paths turn out to be long."""
    from netcd.kernels.paths.level_sizes import level_sizes
    from netcd.kernels.paths.multi_source_bfs import BITS

    batches = [(nodes[start:stop],) for start, stop in spans(len(nodes), BITS)]
    for (batch,), sizes in zip(batches, map_chunks(level_sizes, batches, inward), strict=True):
        if sizes is None:
            return False
        hops = np.arange(1, len(sizes) + 1)[:, None]
        sums[:, batch] = sizes.sum(axis=0), (sizes / hops if harmonic else sizes * hops).sum(axis=0)
    return True


def _has_short_paths(arcs: Arcs, hub: int, reach: int) -> bool:
    from netcd.kernels.paths.bfs import ball

    n = len(arcs[0]) - 1
    room = np.zeros(n), np.zeros(n, np.bool_), np.empty(n + 1, np.uint32)
    return bool(2 * ball(*arcs, *room, _FEW_HOPS, hub)[0] > reach)


def _reach(lengths: csr_array, backward: csr_array, directed: bool) -> tuple[Array, Array]:
    """For each node, the fewest and the most others that it may reach."""
    from netcd.kernels.paths.reordering import breadth_first

    n = lengths.shape[0]
    if not directed:
        _, component = breadth_first(*arcs_of(lengths), np.arange(n))
        others = np.bincount(component)[component] - 1.0
        return others, others

    # Whatever reaches a hub reaches all that the hub does. The rest is bounded arc by arc.
    degree = np.diff(lengths.indptr)
    hub = np.argmax(degree.astype(np.int64) * np.diff(backward.indptr))
    seeds = np.r_[hub, np.arange(n - 1) + (np.arange(n - 1) >= hub)]
    below, above = (breadth_first(*arcs_of(m), seeds)[1] == hub for m in (lengths, backward))
    arcs = csr_array((np.ones(lengths.nnz), lengths.indices, lengths.indptr), lengths.shape)
    elsewhere, anywhere = np.where(below, 0.0, n - below.sum()), np.full(n, n - 1.0)
    for _ in range(_BOUND_ROUNDS):
        elsewhere = np.minimum(elsewhere, arcs @ (elsewhere + ~below))
        anywhere = np.minimum(anywhere, arcs @ (anywhere + 1))
    shared = below.sum() - below.astype(np.float64)
    return np.where(above, shared, degree), np.minimum(anywhere, shared + elsewhere)
