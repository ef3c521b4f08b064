"""Nodes with nearly the same neighbours. Their difference is nearly an eigenvector.

In a large network it is shared among many eigenvectors of almost one eigenvalue, none of which is
localised, so it is sought directly: MinHash proposes pairs, and their rows are compared exactly.
"""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.executor import spans
from netcd.structure._localized_eigenvectors import Candidate
from netcd.structure._twins import joined

_HASHES = 24
_LEAST_SHARED = 3
_LEAST_COSINE = 0.75
_PAIRS_AT_ONCE = 20_000


def near_twins(matrix: csr_array, twins: Array, room: Array, seed: int) -> list[Candidate]:
    """Groups joined by likeness, best first. `matrix` is N, and `twins` numbers the exact ones."""
    neighbours = np.diff(matrix.indptr)
    firsts = np.unique(twins, return_index=True)[1]
    nodes = np.sort(firsts[(neighbours[firsts] >= _LEAST_SHARED) & (room[firsts] > 0)])
    if len(nodes) < 2:
        return []
    pairs = nodes[_proposed(matrix[nodes], seed)]
    fewer, more = np.sort(neighbours[pairs], axis=1).T
    pairs = pairs[fewer >= _LEAST_COSINE**2 * more]
    batches = (_likeness(matrix, *pairs[a:b].T) for a, b in spans(len(pairs), _PAIRS_AT_ONCE))
    likeness = np.concatenate([np.zeros(0), *batches])
    pairs, likeness = pairs[likeness >= _LEAST_COSINE], likeness[likeness >= _LEAST_COSINE]

    groups = joined(len(twins), twins[pairs[:, 0]], twins[pairs[:, 1]])[twins]
    sizes, ends = np.bincount(groups), np.bincount(groups, neighbours)
    order, stops, owners = np.argsort(groups, kind="stable"), np.cumsum(sizes), groups[pairs[:, 0]]
    means = np.bincount(owners, likeness) / np.maximum(np.bincount(owners), 1)
    closest = np.argsort(-likeness, kind="stable")
    found = []
    for group, place in zip(*np.unique(owners[closest], return_index=True), strict=True):
        pair, size = pairs[closest[place]], sizes[group]
        if size <= room[pair[0]]:
            members = order[stops[group] - size : stops[group]]
            score = round(float(means[group] * ends[group] * (size - 1) / size), 6)
            guess = (members == pair[0]) - (members == pair[1]).astype(float)
            found.append(Candidate(members, score, members, guess, "near twins", proven=True))
    return sorted(found, key=lambda candidate: (-candidate.score, candidate.members[0]))


def _proposed(rows: csr_array, seed: int) -> Array:
    """Pairs of rows that agree in two hashes, and are adjacent when sorted by those and a third."""
    random, (count, n) = np.random.default_rng(seed), rows.shape
    hashes = [
        np.minimum.reduceat(random.permutation(n)[rows.indices], rows.indptr[:-1])
        for _ in range(_HASHES)
    ]
    codes = []
    for turn in range(_HASHES):
        keys = hashes[turn] * n + hashes[turn - 1]
        order = np.lexsort((hashes[turn - 2], keys))
        same = np.diff(keys[order]) == 0
        u, v = order[:-1][same], order[1:][same]
        codes.append(np.minimum(u, v) * count + np.maximum(u, v))
    return np.column_stack(np.divmod(np.unique(np.concatenate(codes)), count))


def _likeness(matrix: csr_array, u: Array, v: Array) -> Array:
    """The lesser of the cosines of two rows and of their patterns, outside the pair itself."""
    first, second = _outside(matrix, u, v), _outside(matrix, v, u)
    both = csr_array(first * second)
    shared = np.diff(both.indptr)
    counts = np.diff(first.indptr).astype(float) * np.diff(second.indptr)
    lengths = np.sqrt(first.power(2).sum(axis=1)) * np.sqrt(second.power(2).sum(axis=1))
    cosines = np.minimum(
        shared / np.sqrt(np.maximum(counts, 1)), both.sum(axis=1) / np.maximum(lengths, 1e-300)
    )
    return np.where(shared >= _LEAST_SHARED, cosines.round(9), 0)


def _outside(matrix: csr_array, nodes: Array, others: Array) -> csr_array:
    """The rows of `nodes`, each without its own column and that of its partner."""
    rows = matrix[nodes]
    for left_out in (nodes, others):
        rows.data[rows.indices == np.repeat(left_out, np.diff(rows.indptr))] = 0
    rows.eliminate_zeros()
    return rows
