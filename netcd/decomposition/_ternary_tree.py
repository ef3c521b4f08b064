"""The tree of an SDD: at each bump, a row takes the branch of its sign there."""

from collections.abc import Collection

import numpy as np

from netcd.core.network import Array

_LARGEST_LEAF = 0.2
"""The share of the rows above which a branch is split again, where no depth is given."""
_LETTERS = "N0P"
"""For -1, 0 and +1. A spreadsheet would take the signs themselves for a formula."""


def forks_of(signs: Array, depth: int | None) -> list[str]:
    """The paths at which the tree forks: those that are shorter than `depth`.

    Without a depth, they are those of many rows, and that of the rows in no bump so far.
    """
    forks: list[str] = []
    branches = {"": np.arange(len(signs))}
    for column in signs.T[:depth]:
        branches = {
            path: rows
            for path, rows in branches.items()
            if depth or not path.strip("0") or len(rows) > _LARGEST_LEAF * len(signs)
        }
        forks += branches
        branches = _children(branches, column)
    return forks


def paths(signs: Array, forks: Collection[str]) -> list[str]:
    """Each row's way down to a leaf, such as P0N for +1, 0, -1."""
    labels, forks = np.full(len(signs), "root", object), set(forks)
    branches = {"": np.arange(len(signs))}
    for column in signs.T:
        branches = _children({p: rows for p, rows in branches.items() if p in forks}, column)
        for path, rows in branches.items():
            labels[rows] = path
    return list(labels.tolist())


def _children(branches: dict[str, Array], column: Array) -> dict[str, Array]:
    return {
        path + letter: some
        for path, rows in branches.items()
        for sign, letter in enumerate(_LETTERS, start=-1)
        if len(some := rows[column[rows] == sign])
    }


def distances(signs: Array, origins: Array) -> Array:
    """Each row's distance in the whole tree from the nearest of the rows `origins`.

    Two rows pay 1 at the bump where they part, and 1 for each later bump that either is in.
    """
    nearest = np.full(len(signs), np.inf)
    below, fork = np.count_nonzero(signs, axis=1), np.zeros(len(signs), np.int64)
    for column in signs.T:
        below -= column != 0
        branch = column.astype(np.int64) + 1
        shortest = np.full((fork.max() + 1, 3), np.inf)
        np.minimum.at(shortest, (fork[origins], branch[origins]), below[origins])
        across = np.minimum(shortest[fork, branch - 1], shortest[fork, branch - 2])
        nearest = np.minimum(nearest, 1 + below + across)
        fork = np.unique(3 * fork + branch, return_inverse=True)[1]
    nearest[np.isin(fork, fork[origins])] = 0
    return nearest
