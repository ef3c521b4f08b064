"""Approximate nearest neighbours, with as much effort as a sample of exact searches calls for."""

import logging
from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np

from netcd.core.network import Array
from netcd.executor import map_chunks, spans
from netcd.linalg.blas import one_blas_thread
from netcd.mentions import arg

if TYPE_CHECKING:
    from netcd.features.inverted_file import InvertedFile

log = logging.getLogger(__name__)

RECALL = 0.95
_SAMPLE = 1000
_EXACT_UP_TO = 2**28
"""Pairs of a query and a candidate."""
_LEAST_QUERIES, _LEAST_POOL, _MOST_NEIGHBORS = 4000, 4000, 256
_ROUND = 6000
"""A round of NN-descent costs about as much as scanning so many points for each query."""
_STALLED = 0.85
"""A round that leaves more than this share of the misses is the last before a wider scan."""
_SPARED = 0.05
"""A wider scan leaves out the queries in the densest places, up to this share of the misses."""
_BLOCK = 2048
_WIDER, _RIVALS = 1.6, 4
"""The index lists so many times the neighbours asked for, and the sample so many times."""
_KEPT, _AXES_STEP = 0.99, 16
_HINT = "Select fewer nodes, or vectors of fewer dimensions."


def pays(queries: int, pool: int, count: int) -> bool:
    """Whether building an index costs less than an exact search."""
    large = queries * pool > _EXACT_UP_TO and queries >= _LEAST_QUERIES and pool >= _LEAST_POOL
    return large and 0 < count <= _MOST_NEIGHBORS


def noted(recalls: Sequence[float]) -> dict[str, Any]:
    """Say so if there were approximate searches, and give their figures for the summary."""
    if not recalls:
        return {}
    log.info(
        "The neighbours are approximate: in a sample, %.1f%% of the true ones were found. "
        f"{arg('exact', True)} compares all pairs.",
        100 * min(recalls),
    )
    return {"approximate": True, "recall": min(recalls)}


def approximate_nearest(
    points: Array, queries: Array, pool: Array, count: int
) -> tuple[Array, float] | None:
    """A row of over `count` others in `pool` for each query, and the recall of its nearest.

    None if single precision cannot tell the points apart well enough.
    """
    from netcd.features.inverted_file import InvertedFile

    with one_blas_thread():
        sample, width = _Sample(points, queries, pool, count), ceil(_WIDER * count)
        axes = sample.principal_axes(width)
        index = InvertedFile(points if axes is None else points @ axes, queries, pool, width)
        shares, sizes = index.reach(index.number[sample.rows], index.number[sample.nearest])
        # Where a scan alone is enough, and where it hands over to NN-descent.
        enough = min(int(shares.searchsorted(RECALL + 0.015)) + 1, index.cells)
        done, probes = 0, int(sizes.searchsorted(_ROUND)) + 1
        linked = 2 * np.isin(pool, queries).sum() > len(pool)
        while done < index.cells:
            probes = min(probes, index.cells)
            if done < enough and (not linked or sizes[enough - 1] < sizes[probes - 1] + _ROUND):
                probes = enough
            hard = sample.hard(index) if done else index.queries
            index.scan(hard, probes, _HINT)
            short = index.queries[index.lists[index.queries, -1] < 0]
            index.scan(short, index.cells, _HINT)
            recall, least = sample.recall(index)
            misses = np.inf
            while least < RECALL and linked and 1 - recall < _STALLED * misses:
                misses = 1 - recall
                index.descend(hard)
                recall, least = sample.recall(index)
            if least >= RECALL:
                return index.original[index.lists[index.number[queries]]], recall
            done, probes = probes, 3 * probes
    return None


def squared_distances(points: Array, rows: Array, lists: Array) -> Array:
    from netcd.kernels.algebra.neighbor_lists import measure

    squares = np.empty(lists.shape)
    measure(points, rows.astype(np.int64), np.ascontiguousarray(lists, np.int64), squares)
    return squares


class _Sample:
    """Some queries with their true neighbours, found in double precision."""

    def __init__(self, points: Array, queries: Array, pool: Array, count: int) -> None:
        from netcd.kernels.algebra.neighbor_lists import keep_nearest

        self._points = points
        self.rows = np.sort(np.random.default_rng(1).permutation(queries)[:_SAMPLE])
        middle, size = np.median(points[self.rows], axis=0), len(self.rows)
        # A query's own row may be among these, which the kernel knows only by its place here.
        lists = np.full((size, _RIVALS * count + 1), -1, np.int32)
        squares, shifted = np.full(lists.shape, np.inf), (pool + size).astype(np.int32)

        def work(first: int, last: int) -> None:
            asked = points[self.rows[first:last]] - middle
            places, own = np.arange(first, last, dtype=np.int32), np.zeros(len(asked))
            for start, stop in spans(len(pool), _BLOCK):
                others = points[pool[start:stop]]
                others -= middle
                theirs, members = np.einsum("ij,ij->i", others, others), shifted[start:stop]
                keep_nearest(asked @ others.T, places, own, members, theirs, lists, squares)

        list(map_chunks(work, spans(size, _SAMPLE // 2)))
        found = lists - size
        others_first = np.argsort(found == self.rows[:, None], axis=1, kind="stable")
        self._rivals = np.take_along_axis(found, others_first[:, :-1], axis=1)
        self.nearest = self._rivals[:, :count]
        self._farthest = squared_distances(points, self.rows, self.nearest).max(axis=1)

    def principal_axes(self, width: int) -> Array | None:
        """The fewest on which the true neighbours stay among the `width` nearest of their rivals.

        None if that takes over half of the dimensions.
        """
        asked, count = self._points[self.rows], self.nearest.shape[1]
        axes = np.linalg.svd(asked - asked.mean(axis=0), full_matrices=False)[2].T
        axes = axes[:, : len(axes) // 2]
        ends = np.arange(_AXES_STEP - 1, axes.shape[1], _AXES_STEP)
        steps = (self._points[near] - own for own, near in zip(asked, self._rivals, strict=True))
        squares = np.array([np.square(step @ axes).cumsum(axis=1)[:, ends] for step in steps])
        limits = np.partition(squares, width, axis=1)[:, [width]]
        enough = np.flatnonzero((squares[:, :count] < limits).mean(axis=(0, 1)) >= _KEPT)
        return axes[:, : _AXES_STEP * (enough[0] + 1)] if len(enough) else None

    def recall(self, index: "InvertedFile") -> tuple[float, float]:
        """The share found that is as near as the true ones, and that less three standard errors."""
        shares = self._found(index).mean(axis=1)
        return float(shares.mean()), float(shares.mean() - 3 * shares.std() / np.sqrt(len(shares)))

    def hard(self, index: "InvertedFile") -> Array:
        """The queries whose lists reach as far as those of the sample that miss neighbours."""
        missing = index.number[self.rows].repeat((~self._found(index)).sum(axis=1))
        least = np.quantile(index.farthest(missing), _SPARED, method="lower")
        return index.queries[index.farthest(index.queries) >= least]

    def _found(self, index: "InvertedFile") -> Array:
        found = index.original[index.lists[index.number[self.rows]]]
        squares = np.sort(squared_distances(self._points, self.rows, found))
        return squares[:, : self.nearest.shape[1]] <= self._farthest[:, None] * (1 + 1e-9)
