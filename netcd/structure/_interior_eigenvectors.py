"""Localised eigenvectors in the middle of the spectrum, whatever the shape that holds them.

A small network gives all its eigenvectors. In any but the smallest, filters also show which nodes
weigh most in each slice of the spectrum, and the slice is computed on their surroundings. That
finds a set even if its vector is mixed with others of nearly the same eigenvalue.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.linalg.spectrum_slices import WIDTH, eigenspaces, gaussian, peaked_at, slice_weights
from netcd.structure._localized_eigenvectors import Candidate, spread_of, surroundings
from netcd.structure._shapes import shape_of

SMALL = 1200
"""The most nodes of a network whose every eigenvector is computed."""

_MIDDLE = 0.75
"""How far from 0 an eigenvalue of N may be."""
_PATCH, _PATCH_STEP, _REGROWN_FROM = 60, 30, 4
_STANDING_OUT = 2
"""A node is looked at if it weighs this many times the median in a slice."""
_LEAST_SIZE, _MOST_SIZE = 3, 20
_LEAST_PEAK = 1 / _MOST_SIZE
_MOST_PEAKS = 50
_MOST_LEAK = 0.4
"""Over the set's size, since any large part of a network holds vectors that leak little."""
_SLIGHT_LEAK = 0.01
_REFINEMENTS = 4


class _Guess(NamedTuple):
    """A vector on some nodes, and roughly its eigenvalue in N."""

    value: float
    nodes: Array
    vector: Array


def in_interior(
    matrix: csr_array, room: Array, tried: int, seed: int
) -> tuple[list[Candidate], Array]:
    """Candidates in N, best first, and the eigenvalue and spread of the eigenvectors seen.

    `room` is, for each node, the most nodes that a set with it may have. `tried` nodes are looked
    at in each slice.
    """
    n = matrix.shape[0]
    guesses, seen = _from_all_eigenvectors(matrix, room) if n <= SMALL else ([], [])
    if n > _PATCH and room.any():
        for centre, node in _heaviest(matrix, room, tried, seed):
            patch, values, vectors, parts = _slice_around(matrix, centre, node)
            if (total := parts @ parts) > 0:
                guesses.append(_Guess(parts**2 @ values / total, patch, vectors @ parts))
                if n > SMALL:
                    value = values[np.abs(parts).round(9).argmax()]
                    space = vectors[:, np.isclose(values, value, 0, 1e-9)]
                    seen.append((1 - value, spread_of(peaked_at(space, 0))))
    found: dict[bytes, Candidate] = {}
    for guess in guesses:
        if candidate := _holding(matrix, guess, room):
            found.setdefault(candidate.members.tobytes(), candidate)
    ranked = sorted(found.values(), key=lambda candidate: (-candidate.score, candidate.members[0]))
    return ranked, np.array(seen).reshape(-1, 2).round(9) + 0.0


def _from_all_eigenvectors(
    matrix: csr_array, room: Array
) -> tuple[list[_Guess], list[tuple[float, float]]]:
    """Those in the middle that have a peak, and the eigenvalue and spread of each eigenspace."""
    guesses, seen, nodes = [], [], np.arange(len(room))
    for value, basis in eigenspaces(matrix.toarray()):
        weights = np.square(basis).sum(axis=1).round(9)
        seen.append((1 - value, spread_of(peaked_at(basis, int(weights.argmax())))))
        weights *= (room > 0) & (abs(value) <= _MIDDLE)
        peaks = np.argsort(-weights, kind="stable")[: min(basis.shape[1], _MOST_PEAKS)]
        for peak in peaks[weights[peaks] >= _LEAST_PEAK].tolist():
            guesses.append(_Guess(value, nodes, peaked_at(basis, peak)))
    return guesses, seen


def _heaviest(matrix: csr_array, room: Array, tried: int, seed: int) -> Iterator[tuple[float, int]]:
    """Each slice's centre with the nodes that stand out in it, which few neighbours make easy."""
    centres = np.linspace(-_MIDDLE, _MIDDLE, 2 * round(_MIDDLE / WIDTH / 2) + 1)
    worth = np.log(np.maximum(np.diff(matrix.indptr), 1)) * (room > 0)
    for centre, weights in zip(centres, slice_weights(matrix, centres, seed), strict=True):
        excess = ((weights - _STANDING_OUT * np.median(weights)) * worth).round(4)
        above = np.flatnonzero(excess > 0)
        for node in above[np.argsort(-excess[above], kind="stable")[:tried]].tolist():
            yield centre, node


def _slice_around(matrix: csr_array, centre: float, node: int) -> tuple[Array, Array, Array, Array]:
    """A patch that starts with the node, its eigenpairs, and their parts in the node's slice.

    The patch is grown a second time from the slice's largest entries, to reach the rest of a set.
    """
    start, sizes = np.array([node]), np.ones(1)
    for _ in range(2):
        patch = surroundings(matrix, start, sizes, _PATCH, _PATCH_STEP)
        values, vectors = np.linalg.eigh(matrix[patch][:, patch].toarray())
        parts = gaussian(values, centre) * vectors[0]
        entries = np.abs(vectors @ parts).round(9)
        largest = np.union1d([0], np.argsort(-entries, kind="stable")[:_REGROWN_FROM])
        start, sizes = patch[largest], entries[largest]
    return patch, values, vectors, parts


def _holding(matrix: csr_array, guess: _Guess, room: Array) -> Candidate | None:
    """The few nodes, among those with a guess's largest entries, that nearly hold an eigenvector.

    A vector's leak is its squared residual over the mean of that with random signs. So it is small
    only where edges cancel, and not for a node that merely hangs on a hub.
    """
    sizes = np.abs(guess.vector).round(9) * (room[guess.nodes] > 0)
    places = np.argsort(-sizes, kind="stable")[: min(_MOST_SIZE, np.count_nonzero(sizes))]
    if len(places) < _LEAST_SIZE:
        return None
    nodes, vector, value = guess.nodes[places], guess.vector[places], guess.value
    rows = matrix[nodes]
    inside, products = rows[:, nodes].toarray(), (rows @ rows.T).toarray()
    for _ in range(_REFINEMENTS):  # inverse iteration, on the Gram matrix of rows of N - value I
        gram = products - 2 * value * inside + value**2 * np.eye(len(nodes))
        alone = np.maximum(gram.diagonal(), 1e-12)
        vector = np.linalg.solve(gram + np.diag(_SLIGHT_LEAK * alone), alone * vector)
        vector /= np.linalg.norm(vector)
        value = vector @ inside @ vector

    order = np.argsort(-np.abs(vector).round(9), kind="stable")
    counts = np.arange(1, len(nodes) + 1)
    cut = vector * (np.argsort(order) < counts[:, None])  # a row for each number of nodes kept
    leaks = np.sum(cut @ gram * cut, axis=1) / (cut**2 @ alone)
    size = int(((leaks + _SLIGHT_LEAK) * counts).round(9).argmin()) + 1
    kept, leak = order[:size][np.argsort(nodes[order[:size]])], max(leaks[size - 1], 0)
    members, own = nodes[kept], vector[kept] / np.linalg.norm(vector[kept])
    if leak * size > _MOST_LEAK or abs(value) > _MIDDLE:
        return None
    if not _LEAST_SIZE <= size <= room[members].min():
        return None
    score = round(float((1 - leak) * (size - 1) * own**2 @ np.diff(rows.indptr)[kept]), 6)
    return Candidate(members, score, members, own, _kind(inside[np.ix_(kept, kept)]), proven=True)


def _kind(inside: Array) -> str:
    from scipy.sparse.csgraph import connected_components

    adjacent = (inside > 0) & ~np.eye(len(inside), dtype=bool)
    return shape_of(adjacent) if connected_components(adjacent)[0] == 1 else "shared neighbours"
