"""The categories, words and numbers that set each group apart."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.assembly.naming import properties_matching
from netcd.attributes import attribute_matrix
from netcd.attributes.encoding import is_free_text
from netcd.attributes.references import PROPERTY
from netcd.communities.grouping import numbered
from netcd.network import Array, Network
from netcd.tables import properties_of

_CHANCE = 3.84
"""Chi-squared with one degree of freedom exceeds this one time in twenty."""
_MOSTLY_FILLED = 0.25


def traits_of(network: Network, patterns: Sequence[str], groups: pl.Series, most: int) -> pl.Series:
    """For each group in the order of their values, phrases such as `team=red 80% (all 25%)`."""
    numbers = numbered(groups)
    members = np.flatnonzero(numbers >= 0)
    matrix = attribute_matrix(_in_words(network, patterns), patterns, impute="mean")
    values, numbers = csr_array(matrix.values, dtype=np.float64)[members], numbers[members]
    n, width = values.shape
    yes_or_no = np.bincount(values.indices, values.data != 1, width) == 0
    sizes, totals = np.bincount(numbers), values.sum(axis=0)

    group, feature, sums = _sums(values, numbers, yes_or_no)
    size, total, shares = sizes[group], totals[feature], yes_or_no[feature]
    evidence = np.zeros(len(sums))
    evidence[shares] = _surprise(sums[shares], size[shares], total[shares], n)
    # The squared z-score of a mean of `size` values that are drawn without replacement.
    spread = _variances(values)[feature] * (n - size) / (size * max(n - 1, 1))
    np.divide((sums / size - total / n) ** 2, spread, out=evidence, where=~shares & (spread > 0))

    own = groups.name.removeprefix(PROPERTY).casefold()
    itself = (matrix.columns.str.split("=").list.first().str.to_lowercase() == own).to_numpy()
    # Among many features, the largest chi-squared that chance gives is about 2 log(width).
    telling = (evidence > max(_CHANCE, 2 * np.log(width))) & ~itself[feature]
    found = pl.DataFrame(
        {
            "group": group,
            "name": matrix.columns.gather(feature),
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
    words = [text.str.to_lowercase().str.extract_all(r"\w\w+") for text in texts]
    return replace(network, nodes=network.nodes.with_columns(words))


def _sums(values: csr_array, numbers: Array, yes_or_no: Array) -> tuple[Array, Array, Array]:
    """Group, feature and sum. A sum of zero is listed only for numbers that most nodes have."""
    n, width = values.shape
    sums = csr_array((np.ones(n), (numbers, np.arange(n)))) @ values
    filled = ~yes_or_no & (np.bincount(values.indices, minlength=width) >= _MOSTLY_FILLED * n)
    entries, block = sums.tocoo(), sums[:, np.flatnonzero(filled)].toarray()
    rest, (rows, columns) = ~filled[entries.col], np.indices(block.shape).reshape(2, -1)
    return (
        np.r_[entries.row[rest], rows],
        np.r_[entries.col[rest], np.flatnonzero(filled)[columns]],
        np.r_[entries.data[rest], block.ravel()],
    )


def _surprise(count: Array, size: Array, total: Array, n: int) -> Array:
    """Dunning's log-likelihood ratio where at least two members make a feature commoner, else 0."""
    from scipy.special import xlogy

    def fit(hits: Array, trials: Array | int) -> Array:
        return xlogy(hits, hits) + xlogy(trials - hits, trials - hits) - xlogy(trials, trials)

    ratio = 2 * (fit(count, size) + fit(total - count, n - size) - fit(total, n))
    return np.where((count >= 2) & (count * n > total * size), ratio, 0)


def _variances(values: csr_array) -> Array:
    (n, width), columns, means = values.shape, values.indices, values.mean(axis=0)
    zeros = n - np.bincount(columns, minlength=width)
    squares = np.bincount(columns, (values.data - means[columns]) ** 2, width) + zeros * means**2
    return np.where(squares > n * (1e-12 * means) ** 2, squares / n, 0)


def _figure(mean: float, share: bool, dtype: pl.DataType | None) -> str:
    if share:
        return f"{mean:.0%}" if mean >= 0.01 else "under 1%"
    if dtype in (pl.Date, pl.Datetime):
        return str(date(1970, 1, 1) + timedelta(days=mean))
    return f"{mean:.0f}" if abs(mean) >= 1000 else f"{mean:.3g}"
