"""Sets of nodes that hold an eigenvector because a walk cannot tell them apart.

The difference of two such nodes cancels everywhere else. These vectors crowd the middle of the
spectrum, thousands to one eigenvalue, where a solver would return arbitrary mixtures of them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from netcd.core.network import Array
from netcd.structure._localized_eigenvectors import Candidate

_MOST_ROUNDS = 30


class Symmetry(NamedTuple):
    """Each node's class of twins, its role, whether others than its twins have it, its branch."""

    twins: Array
    roles: Array
    repeated: Array
    branches: Array


def symmetry_of(adjacency: csr_array, parts: Array) -> Symmetry:
    """`parts` numbers the components."""
    degrees, steps = adjacency.sum(axis=1), adjacency.tocoo()
    # The last bits of a chance depend on the order in which the degree was added up.
    chances = (steps.data / degrees[steps.row]).view(np.uint64)
    marks = _hashed((chances + np.uint64(1 << 11)) >> np.uint64(12))
    twins = _twins(steps, marks)
    roles = _roles(steps, marks, parts)
    classes = np.unique(twins, return_index=True)[1]
    repeated = np.bincount(roles[classes], minlength=len(roles))[roles] > 1
    return Symmetry(twins, roles, repeated, _branches(steps, roles, repeated))


def exact_copies(adjacency: csr_array, symmetry: Symmetry, room: Array) -> Iterator[Candidate]:
    """Twins and repeated branches, those with the most edges beyond one copy's first.

    Twins may be of any number wherever there is `room` at all.
    """
    degrees, neighbours = adjacency.sum(axis=1), np.diff(adjacency.indptr)
    twins, roles, repeated, branches = symmetry
    found = []
    for groups, alike in ((twins, twins), (branches, roles)):
        copies, sizes = np.bincount(alike)[alike], np.bincount(groups)
        scores = np.bincount(groups, neighbours * (copies - 1) / copies).round(6)
        fits = (room > 0) if groups is twins else repeated & (sizes[groups] <= room)
        order, stops = np.argsort(groups, kind="stable"), np.cumsum(sizes)
        for group in np.unique(groups[fits & (sizes[groups] > 1)]).tolist():
            members = order[stops[group] - sizes[group] : stops[group]]
            found.append((-scores[group], members[0], groups is twins, members))

    for score, first, are_twins, members in sorted(found, key=lambda row: row[:3]):
        if are_twins:
            support, other = members[:2], 1
            kind = "leaves" if neighbours[first] == 1 else "twins"
            kind = "linked twins" if adjacency[first, members[1]] else kind
        else:
            support, kind = members, "repeated branches"
            other = int(
                np.argmax((roles[members] == roles[first]) & (twins[members] != twins[first]))
            )
        guess = np.zeros(len(support))
        guess[[0, other]] = [1, -1] / np.sqrt(degrees[support[[0, other]]])
        yield Candidate(members, -float(score), support, guess, kind)


def _twins(steps: coo_array, marks: Array) -> Array:
    """Classes of nodes that step to each other node with the same chance."""
    n, (rows, columns) = steps.shape[0], steps.coords
    names = _hashed(np.arange(n, dtype=np.uint64))
    sums = _row_sums(steps, _hashed(marks + np.where(rows == columns, 0, names[columns])))
    # Two linked twins have the same sum once each leaves out its step to the other.
    others = sums[rows] - _hashed(marks + names[columns])
    linked = others == sums[columns] - _hashed(marks + names[rows])
    _, firsts, same, _ = np.unique_all(sums)
    return joined(n, np.r_[rows[linked], np.arange(n)], np.r_[columns[linked], firsts[same]])


def _roles(steps: coo_array, marks: Array, parts: Array) -> Array:
    """Colour refinement: classes of nodes that step to each class with the same chances."""
    roles = parts
    for _ in range(_MOST_ROUNDS):
        names = _hashed(roles.astype(np.uint64))
        sums = names + _row_sums(steps, _hashed(marks + names[steps.col]))
        roles, before = np.unique(sums, return_inverse=True)[1], roles
        if roles.max() == before.max():
            break
    return roles


def _branches(steps: coo_array, roles: Array, repeated: Array) -> Array:
    """Groups of the `repeated` nodes that are joined by edges or by a role."""
    adjacent, nodes = repeated[steps.row] & repeated[steps.col], np.flatnonzero(repeated)
    firsts = np.unique(roles, return_index=True)[1][roles[nodes]]
    return joined(len(roles), np.r_[steps.row[adjacent], nodes], np.r_[steps.col[adjacent], firsts])


def joined(n: int, rows: Array, columns: Array) -> Array:
    from scipy.sparse.csgraph import connected_components

    pairs = csr_array((np.ones(len(rows)), (rows, columns)), shape=(n, n))
    return connected_components(pairs, directed=False)[1]


def _row_sums(steps: coo_array, values: Array) -> Array:
    sums = np.zeros(steps.shape[0], np.uint64)
    np.add.at(sums, steps.row, values)
    return sums


def _hashed(values: Array) -> Array:
    """SplitMix64's hash, so that equal sums mean equal terms."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> np.uint64(31)
