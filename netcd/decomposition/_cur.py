"""CUR: a decomposition whose factors are columns and rows of the data itself."""

import logging
from collections.abc import Callable
from typing import Annotated

import numpy as np

from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.core.parameters import Help, Seed
from netcd.decomposition._data import Data
from netcd.decomposition._data_svd import truncated
from netcd.decomposition._decorator import Rank, decomposes
from netcd.decomposition._results import factors
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results import Factors
from netcd.results.base import display_names

log = logging.getLogger(__name__)

Samples = Annotated[
    int | None, Help("Take this many columns, and as many rows. By default the rank.", at_least=1)
]

_OVERSAMPLING = 4
_ROUNDING = 1e-7
"""A singular value below this share of the largest belongs to no direction of the data."""


@decomposes()
def cur(data: Data, *, rank: Rank = 10, samples: Samples = None, seed: Seed = 0) -> Factors:
    """CUR decomposition: a low-rank approximation from actual columns and rows.

    Columns C and rows R are sampled by their leverage on `rank` singular vectors, keeping the most
    independent. A ~ C U R, with U = C+ A R+. The coordinates are C, and the loadings U R.

    >>> karate = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.decomposition.cur(karate, rank=3).coordinates.shape
    (34, 3)

    Mahoney and Drineas, CUR matrix decompositions for improved data analysis (2009); Boutsidis,
    Mahoney and Drineas, An improved approximation algorithm for the column subset selection problem
    (2009).
    """
    if samples and samples < rank:
        raise UsageError(
            f"{arg('samples')} must be at least the rank, {rank}.", f"Lower {arg('rank')}."
        )
    if samples:
        cells = sum(data.shape) * min(_OVERSAMPLING * samples, max(data.shape))
        check_memory("The sampled columns and rows", cells, 32, f"Lower {arg('samples')}.")
    left, values, right = truncated(data, rank)
    rank = max(1, int((values > _ROUNDING * values[0]).sum()))
    random, operator = np.random.default_rng(seed), data.operator()
    columns, rows = _chosen(right[:, :rank], random), _chosen(left[:, :rank], random)

    def dense_columns(places: Array) -> Array:
        picker = np.zeros((data.shape[1], len(places)))
        picker[places, np.arange(len(places))] = 1
        return np.asarray(operator @ picker)

    if samples and samples > rank:
        columns = _extended(columns, samples, right, dense_columns, random)
        rows = _extended(rows, samples, left, lambda places: data.dense_rows(places).T, random)
    c, r = dense_columns(columns), data.dense_rows(rows)
    u = np.linalg.pinv(c) @ (operator @ np.linalg.pinv(r))
    network, nodes, keys = data.network, data.column_nodes, data.columns.gather(columns)
    titles = display_names(network)
    column_names = (keys if nodes is None else titles.gather(nodes[columns])).to_list()
    row_names = titles.gather(data.rows[rows]).to_list()
    details = {
        "chosen_columns": keys.to_list(),
        "chosen_rows": network.ids.gather(data.rows[rows]).to_list(),
        "column_names": column_names,
        "row_names": row_names,
    }
    log.info("Chosen columns: %s", "; ".join(f"x{k} = {n}" for k, n in enumerate(column_names, 1)))
    log.info("Chosen rows: %s", "; ".join(row_names))
    return factors(data, c, np.ones(len(columns)), (u @ r).T, details=details)


def _extended(
    chosen: Array,
    count: int,
    vectors: Array,
    columns_at: Callable[[Array], Array],
    random: np.random.Generator,
) -> Array:
    """More of a sample by leverage: each the farthest from the span so far, while any is off it."""
    from scipy.linalg import qr

    urges = np.square(vectors).sum(axis=1) / random.exponential(size=len(vectors))
    drawn = np.setdiff1d(np.argsort(-urges, kind="stable")[: _OVERSAMPLING * count], chosen)
    if not len(drawn):
        return chosen
    basis, cells = np.linalg.qr(columns_at(chosen))[0], columns_at(drawn)
    _, triangle, order = qr(cells - basis @ (basis.T @ cells), mode="economic", pivoting=True)
    useful = np.count_nonzero(np.abs(triangle.diagonal()) > _ROUNDING * np.linalg.norm(cells))
    return np.concatenate([chosen, drawn[order[: min(useful, count - len(chosen))]]])


def _chosen(vectors: Array, random: np.random.Generator) -> Array:
    """As many rows of these singular vectors as there are vectors, the most informative first."""
    from scipy.linalg import qr

    rank = vectors.shape[1]
    leverage = np.square(vectors).sum(axis=1)
    if not leverage.any():  # data of zeros, which any row rebuilds
        return np.arange(rank)
    chances = _OVERSAMPLING * np.log(rank + 1) * leverage
    draws = random.random(len(vectors))
    while True:
        drawn = np.flatnonzero(draws < chances)
        if len(drawn) >= rank and np.linalg.matrix_rank(vectors[drawn], _ROUNDING) == rank:
            return drawn[qr(vectors[drawn].T, mode="r", pivoting=True)[1][:rank]]
        chances *= 2  # the sample missed a direction
