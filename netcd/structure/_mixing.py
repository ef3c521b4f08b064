"""Assortative mixing: the mixing matrix, assortativity, the E-I index and modularity."""

import logging
from typing import Annotated, Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.communities._grouping import numbered
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.core.tables import LABEL
from netcd.errors import UndefinedError, UsageError
from netcd.features.references import Reference, ReferenceHelp
from netcd.mentions import arg
from netcd.method import method
from netcd.results.base import finite
from netcd.results.mixing import Mixing
from netcd.structure import _assortativity as figures
from netcd.structure._mixing_values import (
    MixingValues,
    ReadAs,
    as_numbers,
    is_method,
    mixing_values,
)

log = logging.getLogger(__name__)

By = Annotated[
    Reference,
    ReferenceHelp(
        "A node property, or the name of a centrality or of a community method.",
        metavar="PROPERTY",
        to_methods=is_method,
    ),
]
PerGroup = Annotated[bool, Help("Give a row for each group, with its own E-I index.")]

_RANGES = 10
_WORDS = {"assortativity": "Assortativity", "ei_index": "E-I index", "modularity": "modularity"}


@Facts(table=("Groups and their edges", "The edges that lie within groups and between them."))
@method(weights="strength")
def mixing(
    network: Network, *, by: By = "degree", read_as: ReadAs = None, per_group: PerGroup = False
) -> Mixing:
    """Assortativity, the mixing matrix and the E-I index: does like join like?

    A row gives the share of the edges from one group to another, and the share expected if their
    ends were paired at random. Modularity is the excess within groups, and assortativity is that
    over the most it could be. The E-I index is (external - internal) / all. For numbers,
    assortativity is the correlation between an edge's ends, and the rows are ranges. An edge
    counts by its weight, and only if both ends have a value.

    >>> network = netcd.from_networkx(nx.karate_club_graph(), unweighted=True)
    >>> round(netcd.structure.mixing(network, by="club").details["assortativity"], 3)
    0.718

    Newman, Mixing patterns in networks (2003). Krackhardt and Stern, Informal networks and
    organizational crises (1988).
    """
    values = mixing_values(network, by, read_as)
    categorical = values.reading == "categories"
    if per_group and not categorical:
        raise UsageError(
            f"{values.name} is read as numbers, which make no groups.",
            f"Leave out {arg('per_group')}. Or use {arg('read_as', 'categories')}.",
        )
    names, codes, at_target = _categories(values) if categorical else _ranges(network, values)
    counts = figures.mixing_matrix(network, codes, at_target)
    if not counts.nnz:
        raise UndefinedError(
            f"No edge joins two nodes that both have a value for {values.name!r}.",
            f"If just one side of a two-mode network has it, project with {arg('metapath')}.",
        )
    details = _figures(network, values, codes) | {"by": values.name, "read_as": values.reading}
    details |= {"groups": len(names)} if categorical else {}
    details["without_value"] = values.at_source.null_count()
    _explain(network, details, codes)
    groups = _groups(network, names, codes, counts) if categorical else None
    rows = groups if per_group and groups is not None else _cells(network, names, counts)
    return Mixing(network, rows, names, counts / counts.sum(), groups, details=details)


def _categories(values: MixingValues) -> tuple[pl.Series, Array, Array]:
    codes = numbered(values.at_source)
    return values.at_source.drop_nulls().unique().sort(), codes, codes


def _ranges(network: Network, values: MixingValues) -> tuple[pl.Series, Array, Array]:
    """Ranges with about as many ends of edges each, so that hubs do not all fall into one."""
    column = pl.concat([values.at_source, values.at_target])
    nodes = pl.DataFrame({"value": column, "ends": np.r_[figures.degrees_at_ends(network)]})
    value, held = pl.col("value"), pl.col("ends")
    distinct = nodes.drop_nulls().group_by(value).agg(held.sum()).sort(value)
    middle = (held.cum_sum() - held / 2) / (held.sum() + 1)
    place = value if distinct.height <= _RANGES else (middle * _RANGES).floor()
    distinct = distinct.select(value, place=place)
    placed = nodes.join(distinct, on="value", how="left", maintain_order="left")
    bounds = distinct.group_by("place").agg(least=value.min(), most=value.max())
    ends = bounds.sort("place").select("least", "most").rows()
    for digits in (3, 6, 17):  # the fewest that tell the ranges apart
        names = [" to ".join(dict.fromkeys(_text(end, digits) for end in pair)) for pair in ends]
        if len(set(names)) == len(names):
            break
    codes = numbered(placed["place"]).reshape(2, -1)
    return pl.Series(names), codes[0], codes[1]


def _text(value: object, digits: int) -> str:
    if isinstance(value, float):
        return f"{value:.{max(digits, len(str(int(abs(value)))))}g}"
    return str(value)


def _figures(network: Network, values: MixingValues, codes: Array) -> dict[str, Any]:
    """Those that are defined. Ranges are arbitrary, so they get no E-I index or modularity."""
    if values.reading == "numbers":
        ends = as_numbers(values.at_source), as_numbers(values.at_target)
        found = [figures.numeric_assortativity(network, *ends), np.nan, np.nan]
    else:
        measures = figures.categorical_assortativity, figures.ei_index, figures.partition_modularity
        found = [measure(network, codes) for measure in measures]
    return {name: x for name, x in zip(_WORDS, found, strict=True) if not np.isnan(x)}


def _explain(network: Network, details: dict[str, Any], codes: Array) -> None:
    name, known = details["by"], np.count_nonzero(codes >= 0)
    if known < network.node_count:
        lost = np.count_nonzero((codes[network.sources] < 0) | (codes[network.targets] < 0))
        log.info(
            "Left out, for lack of %s: %s of %s nodes, and %s of %s edges.",
            name,
            *(f"{n:,}" for n in (len(codes) - known, len(codes), lost, network.edge_count)),
        )
    if details.get("groups", 0) > max(_RANGES, known / 2):
        log.warning("Most values of %s belong to one node each, so it hardly makes groups.", name)
    sides = numbered(network.nodes[LABEL])
    if (sides[network.sources] != sides[network.targets]).all():
        log.info("Every edge joins two kinds of node, so differences between the kinds count too.")
    if "assortativity" not in details:
        log.warning("Assortativity is undefined, since %s does not vary between edges.", name)
    shown = [f"{word} {details[k]:.3f}" for k, word in _WORDS.items() if k in details]
    if shown:
        log.info("%s, by %s.", ", ".join(shown), name)


def _amounts(network: Network, name: str, values: Array) -> pl.Series:
    return pl.Series(name, values if network.weighted else values.astype(np.int64))


def _cells(network: Network, names: pl.Series, counts: csr_array) -> pl.DataFrame:
    """A row for each cell that is not zero, so that many groups cost no more than the edges."""
    cells, total = counts.tocoo(), counts.sum()
    out, into = counts.sum(axis=1) / total, counts.sum(axis=0) / total
    twice = (cells.row == cells.col) & (not network.directed)
    return pl.DataFrame(
        [
            names.gather(cells.row).alias("from"),
            names.gather(cells.col).alias("to"),
            _amounts(network, "weight" if network.weighted else "edges", cells.data / (1 + twice)),
            pl.Series("share", cells.data / total),
            pl.Series("expected", out[cells.row] * into[cells.col]),
        ]
    )


def _groups(network: Network, names: pl.Series, codes: Array, counts: csr_array) -> pl.DataFrame:
    cells, ways = counts.tocoo(), 1 if network.directed else 2
    crossing = cells.data * (cells.row != cells.col)
    internal = counts.diagonal() / ways
    external = np.bincount(np.r_[cells.row, cells.col], np.tile(crossing, 2), len(names)) / ways
    with np.errstate(invalid="ignore"):  # 0 / 0, for a group without edges
        index = (external - internal) / (external + internal)
    return pl.DataFrame(
        [
            names.alias("group"),
            pl.Series("nodes", np.bincount(codes[codes >= 0])),
            _amounts(network, "internal", internal),
            _amounts(network, "external", external),
            finite("ei_index", index),
        ]
    )
