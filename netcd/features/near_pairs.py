"""Pairs of points that lie close, from the leaves of random projection trees."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from netcd.core.network import Array
from netcd.executor import map_chunks
from netcd.features.distances import Points

_TREES = 4
_LEAF = 192
_NEIGHBORS = 4


def near_pairs(points: Points, size: int, likely: Array) -> tuple[Array, Array]:
    """The two ends and the squared distance of each pair, once. The nearest may not be among them.

    The columns of `likely` are further pairs to include.

    Dasgupta and Freund, Random projection trees and low dimensional manifolds (2008).
    """

    def of_tree(seed: int) -> list[tuple[Array, Array, Array]]:
        leaves = _leaves(points, np.arange(size), np.random.default_rng(seed))
        return [_nearest_within(points, leaf) for leaf in leaves]

    seeds = [(seed,) for seed in range(_TREES if size > _LEAF else 1)]
    trees = map_chunks(of_tree, seeds, description="Finding near pairs")
    found = [(*likely, points.between(likely)), *chain.from_iterable(trees)]
    tails, heads, squares = map(np.concatenate, zip(*found, strict=True))
    ends = np.stack([np.minimum(tails, heads), np.maximum(tails, heads)])
    first = np.unique(ends[0] * size + ends[1], return_index=True)[1]
    first = first[tails[first] != heads[first]]
    return ends[:, first], squares[first]


def _nearest_within(points: Points, leaf: Array) -> tuple[Array, Array, Array]:
    ((_, squares),) = points.squares(leaf, leaf)
    count = min(_NEIGHBORS + 1, len(leaf))
    places = squares.argpartition(count - 1, axis=1)[:, :count]
    return leaf.repeat(count), leaf[places].ravel(), np.take_along_axis(squares, places, 1).ravel()


def _leaves(points: Points, nodes: Array, random: np.random.Generator) -> Iterator[Array]:
    """Halves the nodes across the line through two of them, until they are few."""
    if len(nodes) <= _LEAF:
        yield nodes
        return
    poles = random.choice(nodes, 2, replace=False)
    along = np.concatenate([block[:, 0] - block[:, 1] for _, block in points.squares(poles, nodes)])
    for half in np.array_split(nodes[np.argsort(along, kind="stable")], 2):
        yield from _leaves(points, half, random)
