"""The semidiscrete decomposition (SDD), and joint SVD-SDD."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from netcd.core.memory import check_memory
from netcd.core.method_facts import Facts
from netcd.core.network import Array
from netcd.core.parameters import Help
from netcd.decomposition._bumps import (
    BumpRule,
    branches,
    column_squares,
    members,
    profiles_of,
    with_column_tree,
    with_row_tree,
)
from netcd.decomposition._data import Data
from netcd.decomposition._data_svd import truncated
from netcd.decomposition._decorator import Rank, decomposes
from netcd.decomposition._results import factors
from netcd.decomposition._ternary_tree import distances, forks_of, paths
from netcd.errors import InputError
from netcd.executor import tracking
from netcd.features.node_sets import NodeSet, nodes_among
from netcd.linalg.blas import one_blas_thread
from netcd.mentions import arg
from netcd.results import Factors
from netcd.results.ranking import descending_order, first_highest

_LEAST_PROGRESS = 0.01
"""A bump is finished when a round improves it by less than this share, as in the paper."""
_STARTS = 2
"""Each bump is sought from this many columns, since one often leads to a poor local best."""
ROUNDING = 1e-13
"""The share of the matrix's square below which a bump would fit only rounding errors."""


class Products(NamedTuple):
    rows: int
    times: Callable[[Array], Array]
    transpose_times: Callable[[Array], Array]
    column_squares: Array


class Bumps(NamedTuple):
    """X and Y have a column for each bump."""

    x: Array
    heights: Array
    y: Array
    order: list[int]
    """The bumps as they were found."""


def best_signs(values: Array) -> tuple[Array, float]:
    """The ternary x that maximises (x' values)^2 / x'x, and that maximum.

    It holds the signs of the J largest values, so only J is to be chosen.
    """
    sizes = np.abs(values)
    falling = np.sort(sizes)[::-1]
    gains = falling.cumsum() ** 2 / np.arange(1.0, len(values) + 1)
    last = first_highest(gains)
    return np.sign(values) * (sizes >= falling[last]), float(gains[last])


def find_bumps(matrix: Products, rank: int, share: float = 1) -> Bumps:
    """`rank` bumps, or fewer if they are exact, by falling height times number of columns.

    Only a `share` of each is taken from the residual R, and that is its height.
    """
    squares = matrix.column_squares.copy()
    check_memory(f"Rank {rank}", rank * (matrix.rows + len(squares)), 40, f"Lower {arg('rank')}.")
    floor = ROUNDING * squares.sum()
    xs, heights, ys = np.zeros((rank, matrix.rows)), np.zeros(rank), np.zeros((rank, len(squares)))
    found = 0
    with one_blas_thread(), tracking("Finding bumps", rank) as advance:
        while found < rank and squares.max() > floor:
            earlier = xs[:found], heights[:found], ys[:found]
            tried = [_next_bump(matrix, *earlier, start) for start in _starts(squares, floor)]
            _, x, y, along = tried[first_highest(np.array([bump[0] for bump in tried]))]
            height = along @ y / ((x @ x) * (y @ y))
            # The search ends on a y step. One more x step gives the rows that a model would place.
            placed = members(_times(matrix, *earlier, y), height, float(y @ y))
            if not np.array_equal(placed, x):
                x, along = placed, _transpose_times(matrix, *earlier, placed)
            height *= share
            squares -= height * y * (2 * along - height * y * (x @ x))
            xs[found], heights[found], ys[found] = x, height, y
            found += 1
            advance(1)
    return _in_order(xs[:found], heights[:found], ys[:found])


def _starts(squares: Array, floor: float) -> Iterator[int]:
    """The longest columns of R."""
    left = squares.copy()
    for _ in range(_STARTS):
        if left.max() > floor:
            yield (column := int(first_highest(left)))
            left[column] = 0


def _next_bump(
    matrix: Products, xs: Array, heights: Array, ys: Array, start: int
) -> tuple[float, Array, Array, Array]:
    """How much of R's square it explains, x, y and R'x."""
    y = np.zeros(ys.shape[1])
    y[start] = 1
    before = 0.0
    while True:
        x, _ = best_signs(_times(matrix, xs, heights, ys, y))
        along = _transpose_times(matrix, xs, heights, ys, x)
        previous = y
        y, gain = best_signs(along)
        gain /= x @ x
        if gain <= before * (1 + _LEAST_PROGRESS) or np.array_equal(y, previous):
            return gain, x, y, along
        before = gain


def _times(matrix: Products, xs: Array, heights: Array, ys: Array, y: Array) -> Array:
    """R y, where R is the matrix less these bumps."""
    product: Array = matrix.times(y) - (heights * (ys @ y)) @ xs
    return product


def _transpose_times(matrix: Products, xs: Array, heights: Array, ys: Array, x: Array) -> Array:
    product: Array = matrix.transpose_times(x) - (heights * (xs @ x)) @ ys
    return product


def _in_order(xs: Array, heights: Array, ys: Array) -> Bumps:
    """Sort the bumps, and give each the sign that makes its first column positive."""
    order = descending_order(heights * np.count_nonzero(ys, axis=1))
    signs = ys[order, (ys != 0).argmax(axis=1)[order]]
    x, y = xs[order].T, ys[order].T
    for factor in (x, y):  # in place, since X can be large
        factor *= signs
        factor += 0.0  # no negative zeros
    return Bumps(x, heights[order], y, np.argsort(order).tolist())


Depth = Annotated[
    int | None,
    Help("Depth of the tree that labels clusters. By default, large ones go deeper.", at_least=1),
]
BumpShare = Annotated[
    float,
    Help("Remove only this share of each bump before the next is sought.", above=0, at_most=1),
]
Origins = Annotated[
    Sequence[str], NodeSet("Measure tree distances from these nodes, or the nearest of them.")
]
BumpCount = Annotated[
    int | None, Help("The number of SDD components. By default, the rank.", at_least=1)
]
Correlation = Annotated[bool, Help("Take the SDD of the row correlation matrix instead.")]


@Facts(bumps="coordinates", instead_of_edges=("attributes",))
@decomposes()
def sdd(
    data: Data,
    *,
    rank: Rank = 10,
    depth: Depth = None,
    bump_share: BumpShare = 1.0,
    distance_from: Origins = (),
) -> Factors:
    """Semidiscrete decomposition (SDD): A ~ X D Y', with X and Y in {-1, 0, 1}.

    Each component is a bump: nodes that lie a height d above or below zero on some attributes.
    Bumps are ordered by d times their number of attributes. A node's cluster is the start of its
    row of X, such as P0N for +1, 0, -1, and goes on while over a fifth of the nodes share it. In
    counts and edges, a node in no bump goes with the one that it resembles most. Its bumpiness, the
    sum of d |x|, is high for outliers.

    >>> biclique = netcd.from_networkx(nx.turan_graph(6, 2))
    >>> netcd.decomposition.sdd(biclique, rank=2).coordinates.shape
    (6, 2)

    Kolda and O'Leary, Computation and uses of the semidiscrete matrix decomposition (2000).
    """
    origins = _origins(data, distance_from)
    x, heights, y, order = find_bumps(_of_data(data), rank, bump_share)
    profiles = None if depth else profiles_of(data, x)
    forks = [] if depth else forks_of(branches(data, x, profiles), None)
    rule = BumpRule(order, bump_share, forks, depth, profiles)
    result = factors(data, x, heights, y, scores=_distances(x, origins), fold=rule)
    return rule.labelled(result, data)


@Facts(bumps="clusters", instead_of_edges=("attributes",))
@decomposes()
def jss(
    data: Data,
    *,
    rank: Rank = 10,
    bumps: BumpCount = None,
    correlation: Correlation = False,
    depth: Depth = None,
    bump_share: BumpShare = 1.0,
    distance_from: Origins = (),
) -> Factors:
    """Joint SVD-SDD (JSS): SVD coordinates, with an SDD of the denoised matrix.

    Coordinates and residuals are the SVD's; clusters and bumpiness are those of `sdd`. With
    `correlation`, the SDD is of U S^2 U' with a zero diagonal, which groups nodes that resemble the
    same others.

    >>> karate = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.decomposition.jss(karate, rank=2).weights.round(2).tolist()
    [6.73, 4.98]

    Skillicorn, Understanding Complex Datasets (2007), chapter 6.
    """
    origins = _origins(data, distance_from)
    left, values, right = truncated(data, rank)
    position = left * values
    matrix = _of_correlations(position) if correlation else _of_product(position, right)
    x, heights, y, _ = find_bumps(matrix, bumps or rank, bump_share)
    details = {"singular_values": values.tolist(), "heights": heights.tolist()}
    result = factors(data, left, values, right, scores=_distances(x, origins), details=details)
    signs = x if depth else branches(data, x, profiles_of(data, x))
    result = with_row_tree(result, x, heights, paths(signs, forks_of(signs, depth)))
    return result if correlation else with_column_tree(result, y, heights, depth)


def _origins(data: Data, nodes: Sequence[str]) -> Array | None:
    """Their places among the rows."""
    if not nodes:
        return None
    origins = np.flatnonzero(nodes_among(data.network, nodes)[data.rows])
    if not len(origins):
        raise InputError(
            "None of the nodes to measure from is a row.", f"Check {arg('distance_from')}."
        )
    return origins


def _distances(x: Array, origins: Array | None) -> dict[str, Array]:
    return {} if origins is None else {"distances": distances(x, origins)}


def _of_data(data: Data) -> Products:
    operator = data.operator()
    return Products(data.shape[0], operator.matvec, operator.rmatvec, column_squares(data))


def _of_product(left: Array, right: Array) -> Products:
    """L R', where the columns of L are orthogonal."""
    squares = np.einsum("jk,jk,k->j", right, right, np.square(left).sum(axis=0))
    return Products(len(left), lambda y: left @ (y @ right), lambda x: right @ (x @ left), squares)


def _of_correlations(position: Array) -> Products:
    """P P' less its diagonal."""
    whole, diagonal = _of_product(position, position), np.square(position).sum(axis=1)

    def times(y: Array) -> Array:
        product: Array = whole.times(y) - diagonal * y
        return product

    squares = whole.column_squares - diagonal**2
    squares[squares < ROUNDING * whole.column_squares.sum()] = 0
    return Products(whole.rows, times, times, squares)
