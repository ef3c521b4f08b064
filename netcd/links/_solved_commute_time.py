"""Commute times in a network too large to invert: true ones for some nodes, or estimates."""

import logging
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.executor import expect, map_anywhere, map_chunks, spans
from netcd.linalg.operators import rounded
from netcd.linalg.ordering import Pairs, best_in_rows, joined, taken
from netcd.links._estimates import TO_TURN_OFF, Estimable, in_turn, leading
from netcd.links._forward_push import ForwardPush
from netcd.links._scorer import FEWER_SOURCES, Eligible, check_room_for_lists
from netcd.matrices._resistance import EstimatedInverse, SolvedInverse
from netcd.matrices.solving import components

log = logging.getLogger(__name__)

_AT_ONCE, _PAIRS_AT_ONCE = 32, 2**11
_SECONDS_AN_ARC = 1e-8
_EFFORT_A_HUB, _EFFORT_A_DIMENSION, _MOST_EFFORT = 16, 8, 2**14
_MOST_CELLS = 2**26
_MOST_SOLVED = 1000
DIMENSIONS = 128
_DAMPING = 0.85


class CommuteRates:
    """From the entries of an `Inverse` to scores."""

    def __init__(self, network: Network) -> None:
        self._parts = components(network)
        self._volumes = np.bincount(self._parts, network.undirected.out_degrees)[self._parts]

    def __call__(self, sources: Array, targets: Array, entries: Array, diagonal: Array) -> Array:
        """`entries` has the shape that sources and targets broadcast to, and is overwritten."""
        entries *= -2
        entries += diagonal[sources] + diagonal[targets]
        entries *= self._volumes[targets]
        # A step there and a step back, whatever an estimate says.
        np.maximum(entries, 2, out=entries)
        joined = (self._parts[sources] == self._parts[targets]) & (sources != targets)
        return rounded(np.divide(joined, entries, out=entries))


class SolvedCommuteTime(Estimable):
    """A solve with the Laplacian gives one node's row, and so its entry of the diagonal."""

    symmetric = True

    def __init__(self, network: Network, seed: int, *, exact: bool) -> None:
        self._rates, self._solved = CommuteRates(network), SolvedInverse(network)
        self._network, self._seed = network, seed
        self._nodes = np.arange(network.node_count)
        self._known = np.zeros(network.node_count, bool)
        self._diagonal = self._solved.least_diagonal.copy()
        """True where it is `_known`, and elsewhere too low."""
        self._estimated = None if exact else EstimatedInverse(network, DIMENSIONS, seed)
        self._finest = self._estimated
        if self._estimated:
            self.most_effort = _MOST_EFFORT
            # Of 128 projections, fewer than one in a billion make a square twice what it is.
            self._diagonal += (self._estimated.diagonal - self._diagonal) / 2

    def rows(self, sources: Array) -> Array:
        if self._estimated:
            self._note_estimates()
            entries, diagonal = self._estimated.rows(sources), self._estimated.diagonal
        else:
            self._settle(self._nodes)
            entries, diagonal = self._solved.rows(sources), self._diagonal
        return self._rates(sources[:, None], self._nodes, entries, diagonal)

    def pairs(self, sources: Array, targets: Array) -> Array:
        if self._estimated and len(np.union1d(sources, targets)) > _MOST_SOLVED:
            self._note_estimates()
            return self._estimated_pairs(self._estimated, sources, targets)
        return self.true_pairs(sources, targets)

    def _note_estimates(self) -> None:
        if not self.details:
            self.details = {"approximate": True}
            log.info(f"Scores are estimates from %d random projections. {TO_TURN_OFF}", DIMENSIONS)

    def true_pairs(self, sources: Array, targets: Array) -> Array:
        distinct, row = np.unique(sources, return_inverse=True)
        entries = np.empty(len(sources))

        def fill(start: int, stop: int) -> None:
            part = (row >= start) & (row < stop)
            entries[part] = self._solve(distinct[start:stop])[row[part] - start, targets[part]]

        list(map_chunks(fill, spans(len(distinct), _AT_ONCE), description="Solving"))
        self._settle(targets)
        return self._rates(sources, targets, entries, self._diagonal)

    def true_best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        check_room_for_lists(len(sources), k, eligible)
        expect("Scoring", len(sources) * self._solved.step.nnz * _SECONDS_AN_ARC, FEWER_SOURCES)
        chunks = [(sources[a:b], k) for a, b in spans(len(sources), _AT_ONCE)]
        return joined(
            *map_anywhere(self._best, chunks, eligible, description="Scoring", hint=FEWER_SOURCES)
        )

    def _best(self, eligible: Eligible, sources: Array, k: int) -> Pairs:
        """A diagonal that is too low flatters a target, so lists of known targets are right."""
        entries, allowed = self._solve(sources), eligible.rows(sources)
        while True:
            known = self._known.copy()  # first, since other threads may be settling nodes too
            block = self._rates(sources[:, None], self._nodes, entries.copy(), self._diagonal)
            block[~allowed | (block <= 0)] = -np.inf
            rows, targets, scores = best_in_rows(block, k)
            if known[targets].all():
                return sources[rows], targets, scores
            self._settle(best_in_rows(block, 2 * k + _AT_ONCE // len(sources))[1])

    def _solve(self, nodes: Array) -> Array:
        rows = self._solved.rows(nodes)
        self._diagonal[nodes] = rows[np.arange(len(nodes)), nodes]
        self._known[nodes] = True
        return rows

    def _settle(self, nodes: Array) -> None:
        nodes = np.unique(nodes[~self._known[nodes]])
        chunks = [(nodes[a:b],) for a, b in spans(len(nodes), _AT_ONCE)]
        for _ in map_chunks(self._solve, chunks, description="Solving" if chunks else None):
            pass

    def estimates(self, sources: Array, k: int, eligible: Eligible, effort: int) -> Pairs:
        """The best targets are hubs, whose rows are solved for, or lie near the source."""
        inverse = self._projected(effort)
        wanted = np.flatnonzero(eligible.targets[np.unique(eligible.kind[sources])].any(axis=0))
        order = np.argsort(inverse.diagonal[wanted], kind="stable")
        hubs = wanted[order[: effort // _EFFORT_A_HUB + k]]
        near = self._push.best(sources, 2 * k + 2, eligible, effort)
        near = taken(near, ~np.isin(near[1], hubs))
        found = leading((*near[:2], self._estimated_pairs(inverse, *near[:2])), k)
        blocks = [(sources, hubs[a:b]) for a, b in spans(len(hubs), _AT_ONCE)]
        for more in map_chunks(self._to_hubs, blocks, inverse, eligible, description="Solving"):
            bars, counts = np.full(len(self._nodes), np.inf), np.bincount(found[0])
            np.minimum.at(bars, found[0], found[2])
            bars[np.setdiff1d(sources, np.flatnonzero(counts == k))] = 0
            found = leading(joined(found, taken(more, more[2] >= bars[more[0]])), k)
        return in_turn(found, sources)

    def _projected(self, effort: int) -> EstimatedInverse:
        most = max(DIMENSIONS, _MOST_CELLS // len(self._nodes))
        dimensions = min(effort // _EFFORT_A_DIMENSION, most)
        if self._finest is None or self._finest.dimensions != dimensions:
            self._finest = EstimatedInverse(self._network, dimensions, self._seed)
        return self._finest

    def _to_hubs(
        self, inverse: EstimatedInverse, eligible: Eligible, sources: Array, hubs: Array
    ) -> Pairs:
        entries, diagonal = self._solve(hubs), inverse.diagonal.copy()
        diagonal[hubs] = self._diagonal[hubs]
        block = self._rates(sources[:, None], hubs, entries.T[sources], diagonal)
        allowed = eligible.targets[:, hubs][eligible.kind[sources]] & (block > 0)
        rows, columns = np.nonzero(allowed & ~eligible.known[:, hubs][sources].toarray())
        return sources[rows], hubs[columns], block[rows, columns]

    def _estimated_pairs(self, inverse: EstimatedInverse, sources: Array, targets: Array) -> Array:
        parts = spans(len(sources), _PAIRS_AT_ONCE)
        entries = map_chunks(inverse.entries, [(sources[a:b], targets[a:b]) for a, b in parts])
        return self._rates(sources, targets, np.concatenate([[], *entries]), inverse.diagonal)

    @cached_property
    def _push(self) -> ForwardPush:
        return ForwardPush(csr_array(_DAMPING * self._solved.step.T))
