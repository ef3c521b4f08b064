"""The semidiscrete decomposition, of the data itself or of what an SVD keeps of it."""

from typing import Annotated

import numpy as np

from netcd.decomposition.assembling import factors
from netcd.decomposition.bumps import ROUNDING, Products, find_bumps
from netcd.decomposition.data import Data
from netcd.decomposition.declaring import Rank, decomposes
from netcd.decomposition.singular import truncated
from netcd.network import Array
from netcd.parameters import Help
from netcd.results import Factors

Depth = Annotated[int, Help("How many levels of the tree a cluster's label has.", at_least=1)]
BumpCount = Annotated[
    int | None, Help("The number of SDD components. By default, the rank.", at_least=1)
]
Correlation = Annotated[
    bool, Help("Find the bumps in the rows' products with each other, and not in the rows.")
]


@decomposes()
def sdd(data: Data, *, rank: Rank = 10, depth: Depth = 3) -> Factors:
    """Find bumps: sets of nodes that stand equally far above or below zero on some attributes.

    The data is about X D Y', with entries of X and Y in {-1, 0, 1}. Components are ordered by
    their height d times their number of attributes. A node's cluster is the start of its row of X,
    such as P0N for +1, 0, -1, and so a path in a ternary tree. Its bumpiness, the sum of d |x|,
    is high for outliers.

    Kolda and O'Leary, Computation and uses of the semidiscrete matrix decomposition (2000).
    """
    found = find_bumps(_of_data(data), rank)
    return factors(data, *found, clusters=found.paths(depth), scores={"bumpiness": found.bumpiness})


@decomposes()
def jss(
    data: Data,
    *,
    rank: Rank = 10,
    bumps: BumpCount = None,
    correlation: Correlation = False,
    depth: Depth = 3,
) -> Factors:
    """Place nodes by an SVD, and label them by an SDD of the data that it has denoised.

    With `correlation`, the SDD is of U S^2 U' with a zero diagonal, which groups nodes that are
    like the same others. Coordinates and residuals are the SVD's; clusters and bumpiness are
    those of `sdd`.

    Skillicorn, Understanding Complex Datasets (2007), chapter 6.
    """
    left, values, right = truncated(data, rank)
    position = left * values
    matrix = _of_correlations(position) if correlation else _of_product(position, right)
    found = find_bumps(matrix, bumps or rank)
    return factors(
        data,
        left,
        values,
        right,
        clusters=found.paths(depth),
        scores={"bumpiness": found.bumpiness},
        details={"singular_values": values.tolist(), "heights": found.heights.tolist()},
    )


def _of_data(data: Data) -> Products:
    values, rows, operator = data.values, data.shape[0], data.operator()
    squares = (values * values).sum(axis=0)
    if data.shift is not None:
        squares += data.shift * (rows * data.shift - 2 * values.sum(axis=0))
    return Products(rows, operator.matvec, operator.rmatvec, squares)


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
