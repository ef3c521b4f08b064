"""The attributes that distinguish each group."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.communities._grouping import numbered
from netcd.construct.names import properties_matching
from netcd.core.network import Array, Network
from netcd.core.tables import properties_of
from netcd.features import attribute_matrix
from netcd.features.encoding import is_free_text, is_one_number, tokens_in
from netcd.features.references import PROPERTY

_CHANCE = 3.84
"""Chi-squared with one degree of freedom exceeds this one time in twenty."""
_MOSTLY_FILLED = 0.25


class Features(NamedTuple):
    """The attributes as numbers, for any number of groupings."""

    network: Network
    names: pl.Series
    values: csr_array

    @classmethod
    def of(cls, network: Network, patterns: Sequence[str]) -> Self:
        network = _in_words(network, patterns)
        matrix = attribute_matrix(network, patterns, impute="mean")
        return cls(network, matrix.columns, csr_array(matrix.values, dtype=np.float64))


def traits_of(network: Network, patterns: Sequence[str], groups: pl.Series, most: int) -> pl.Series:
    """`traits_among` for a single grouping."""
    return traits_among(Features.of(network, patterns), groups, most)


def traits_among(features: Features, groups: pl.Series, most: int) -> pl.Series:
    """For each group in the order of their values, phrases such as `team=red 80% (all 25%)`."""
    numbers = numbered(groups)
    members = np.flatnonzero(numbers >= 0)
    network, names, values = features
    values, numbers = values[members], numbers[members]
    n, width = values.shape
    yes_or_no = np.bincount(values.indices, values.data != 1, width) == 0
    sizes, totals = np.bincount(numbers), values.sum(axis=0)

    group, feature, sums = _sums(values, numbers, yes_or_no)
    size, total, shares = sizes[group], totals[feature], yes_or_no[feature]
    evidence = np.zeros(len(sums))
    evidence[shares] = _log_likelihood_ratio(sums[shares], size[shares], total[shares], n)
    # The squared z-score of a mean of `size` values that are drawn without replacement.
    spread = _variances(values)[feature] * (n - size) / (size * max(n - 1, 1))
    np.divide((sums / size - total / n) ** 2, spread, out=evidence, where=~shares & (spread > 0))

    # A category that is rare in a group shows as another that is common there.
    categories = tuple(
        f"{c.name}=" for c in network.attributes if c.dtype != pl.List and not is_one_number(c)
    )
    is_category = np.array([name.startswith(categories) for name in names])
    evidence[is_category[feature] & (sums * n < total * size)] = 0

    own = groups.name.removeprefix(PROPERTY).casefold()
    itself = (names.str.split("=").list.first().str.to_lowercase() == own).to_numpy()
    # Among many features, the largest chi-squared that chance gives is about 2 log(width).
    telling = (evidence > max(_CHANCE, 2 * np.log(width))) & ~itself[feature]
    found = pl.DataFrame(
        {
            "group": group,
            "name": names.gather(feature),
            "share": shares,
            "here": sums / size,
            "overall": total / n,
            "evidence": evidence.round(9),
        }
    ).filter(telling)
    best = found.sort("evidence", "name", descending=[True, False]).group_by("group").head(most)
    phrases: list[list[str]] = [[] for _ in sizes]
    schema = network.nodes.schema
    for number, name, share, here, overall, _ in best.iter_rows():
        here, overall = (_figure(x, share, schema.get(name)) for x in (here, overall))
        phrases[number].append(f"{name} {here} (all {overall})")
    return pl.Series(phrases, dtype=pl.List(pl.String))


def _in_words(network: Network, patterns: Sequence[str]) -> Network:
    """Text that has spaces and seldom repeats, such as titles, becomes a list of its words."""
    known = properties_of(network.nodes)
    names = properties_matching("node property", patterns, known) if known else ()
    texts = (network.nodes[name] for name in names if is_free_text(network.nodes[name]))
    words = [tokens_in(text) for text in texts]
    return replace(network, nodes=network.nodes.with_columns(words))


def _sums(values: csr_array, numbers: Array, yes_or_no: Array) -> tuple[Array, Array, Array]:
    """Group, feature and sum.

    A sum of zero is listed for numbers that many nodes have, and where chance would give the group
    a member with a flag. So the list grows with the filled cells, not with groups times features.
    """
    n, width = values.shape
    sums = csr_array((np.ones(n), (numbers, np.arange(n)))) @ values
    sizes, holders = np.bincount(numbers), np.bincount(values.indices, minlength=width)
    by_size = np.argsort(-sizes, kind="stable")
    expecting = np.searchsorted(-sizes[by_size], -n / np.maximum(holders, 0.5), "right")
    counts = np.where(yes_or_no, expecting, len(sizes) * (holders >= _MOSTLY_FILLED * n))
    columns = np.repeat(np.arange(width), counts)
    rows = by_size[np.arange(len(columns)) - np.searchsorted(columns, columns)]
    entries = sums.tocoo()
    cells = np.r_[rows * width + columns, entries.row.astype(np.int64) * width + entries.col]
    cells, places = np.unique(cells, return_inverse=True)
    found = np.zeros(len(cells))
    found[places[len(rows) :]] = entries.data
    return cells // width, cells % width, found


def _log_likelihood_ratio(count: Array, size: Array, total: Array, n: int) -> Array:
    """Dunning's log-likelihood ratio where at least two members make a share differ, else 0."""
    from scipy.special import xlogy

    def fit(hits: Array, trials: Array | int) -> Array:
        return xlogy(hits, hits) + xlogy(trials - hits, trials - hits) - xlogy(trials, trials)

    ratio = 2 * (fit(count, size) + fit(total - count, n - size) - fit(total, n))
    return np.where(np.where(count * n > total * size, count, size - count) >= 2, ratio, 0)


def _variances(values: csr_array) -> Array:
    (n, width), columns, means = values.shape, values.indices, values.mean(axis=0)
    zeros = n - np.bincount(columns, minlength=width)
    squares = np.bincount(columns, (values.data - means[columns]) ** 2, width) + zeros * means**2
    return np.where(squares > n * (1e-12 * means) ** 2, squares / n, 0)


def _figure(mean: float, share: bool, dtype: pl.DataType | None) -> str:
    if share:
        return f"{mean:.0%}" if mean >= 0.01 or not mean else "under 1%"
    if dtype in (pl.Date, pl.Datetime):
        return str(date(1970, 1, 1) + timedelta(days=mean))
    return f"{mean:.0f}" if abs(mean) >= 1000 else f"{mean:.3g}"
