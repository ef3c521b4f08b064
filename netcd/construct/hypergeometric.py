"""Pairs that share more neighbours than chance would give them, with false discoveries controlled.

Tumminello, Miccichè, Lillo, Piilo and Mantegna, Statistically validated networks in bipartite
complex systems (2011). A pair's p depends only on two degrees and an overlap, so the first pass
counts the pairs with each such triple, and the second picks those whose triple passed.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.construct.pair_blocks import Block, product_blocks
from netcd.core.network import Array


def count_tests(half: csr_array) -> int:
    """Every pair of rows is a test, even one that shares nothing. An empty row takes no part."""
    rows = int(np.count_nonzero(np.diff(half.indptr)))
    return rows * (rows - 1) // 2


def validated(half: csr_array, population: int, alpha: float) -> Iterator[tuple[Block, Array]]:
    """The entries of half half' that pass, and their p. Rows draw from `population` columns."""
    pattern = csr_array((np.ones(half.nnz), half.indices, half.indptr), shape=half.shape)
    turned = pattern.T.tocsr()
    degrees, classes = np.unique(np.diff(half.indptr), return_inverse=True)
    shape = len(degrees), len(degrees), int(degrees[-1]) + 1

    def triples(block: Block) -> pl.DataFrame:
        ends = classes[block.sources], classes[block.targets]
        parts = np.minimum(*ends), np.maximum(*ends), block.weights.astype(np.int64)
        return pl.DataFrame({"triple": np.ravel_multi_index(parts, shape)})

    tally = pl.DataFrame(schema={"triple": pl.Int64, "len": pl.Int64})
    for block in product_blocks(pattern, turned, directed=False):
        counted = triples(block).group_by("triple").len().cast(pl.Int64)
        tally = pl.concat([tally, counted]).group_by("triple").sum()
    one, other, shared = np.unravel_index(tally["triple"].to_numpy(), shape)
    p = upper_tail(shared, degrees[one], degrees[other], population)
    cut = _benjamini_hochberg(p, tally["len"].to_numpy(), count_tests(half), alpha)
    passed = tally.select("triple", pl.Series("p", p)).filter(p <= cut)

    plain = (half.data == 1).all()
    weighted = None if plain else product_blocks(half, half.T.tocsr(), directed=False)
    for block in product_blocks(pattern, turned, directed=False):
        found = triples(block).join(passed, on="triple", how="left", maintain_order="left")["p"]
        kept = found.is_not_null().to_numpy()
        yield (next(weighted) if weighted else block).where(kept), found.drop_nulls().to_numpy()


def upper_tail(shared: Array, one: Array, other: Array, population: int) -> Array:
    """P(X >= shared) for the overlap X of two random sets; 1 where no more than the mean is shared.

    SciPy's takes time in the size of the population for each value.
    """
    from scipy.special import betaln

    def log_choose(n: Array | int, k: Array) -> Array:
        return np.asarray(-np.log1p(n) - betaln(n - k + 1, k + 1))

    p = np.ones(len(shared))
    at = np.flatnonzero(shared * population > one.astype(np.int64) * other)
    x, a, b = (values[at].astype(np.float64) for values in (shared, one, other))
    term = np.exp(log_choose(a, x) + log_choose(population - a, b - x) - log_choose(population, b))
    p[at] = term
    while len(at):
        term = term * (a - x) * (b - x) / ((x + 1) * (population - a - b + x + 1))
        p[at] += term
        going = term > 1e-17 * p[at]
        at, term, x, a, b = (values[going] for values in (at, term, x + 1, a, b))
    return p


def _benjamini_hochberg(p: Array, copies: Array, tests: int, alpha: float) -> float:
    """The largest p that is a discovery, or -1. The tests that are not listed have a p of 1."""
    order = np.argsort(p)
    passing = p[order] * tests <= alpha * copies[order].cumsum()
    return float(p[order][passing].max(initial=-1))
