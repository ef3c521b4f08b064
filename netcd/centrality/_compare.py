"""Rank correlation between centralities."""

import logging
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Annotated, Any

import numpy as np
import polars as pl

from netcd import centrality
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import InputError, UndefinedError
from netcd.features.references import Methods, Reference, ReferenceHelp, resolver
from netcd.mentions import arg
from netcd.method import method, ready_methods
from netcd.results import NodeScores, Scores, Table
from netcd.results.ranking import levels

log = logging.getLogger(__name__)

Compared = Annotated[
    Sequence[Reference],
    ReferenceHelp(
        "A centrality's name, or property:NAME. By default the five of `netcd score`.",
        flag="measure",
        metavar="MEASURE",
    ),
]
Best = Annotated[int, Help("Number of top nodes for the overlap.", at_least=1)]

_FIGURES = dict.fromkeys(["spearman", "kendall", "overlap"], pl.Float64)
_COLUMNS = {"first": pl.String, "second": pl.String, **_FIGURES, "nodes": pl.Int64}


@Facts(
    title="Centrality: compare",
    table=("Pairs of measures", "The nearer to 1, the more two measures agree."),
    chart="measures",
)
@method(weights="signed")
def compare(network: Network, *, measures: Compared = (), k: Best = 10) -> Table:
    """Rank correlation and top-k overlap between centralities.

    A row for each pair has Spearman's rho, Kendall's tau-b and the share of the best k that both
    name, over the nodes that have both values. Nodes that tie for the last of the k places share
    it. A measure that is undefined on the network, or the same on all nodes, is skipped with a
    note.

    >>> network = netcd.from_networkx(nx.path_graph(4))
    >>> result = netcd.centrality.compare(network, measures=["degree", "closeness"])
    >>> result.to_frame()["kendall"][0]
    1.0

    Kendall, The treatment of ties in ranking problems (1945).
    """
    from netcd.centrality._score import MAIN

    if network.node_count < 2:
        raise UndefinedError("One node has no order to compare.")
    asked = [(m, merit_resolver(network, m)) for m in dict.fromkeys(measures or MAIN)]
    found: dict[str, Array] = {}
    skipped: dict[str, str] = {}
    for measure, resolve in asked:
        try:
            columns = resolve()
        except UndefinedError as error:
            columns, skipped[str(measure)] = [], error.message
        for column in columns:
            if (order := _levels_of(column)).max() > 0:
                found[_unused(column.name, found)] = order
            else:
                skipped[column.name] = "It is the same on all nodes, and puts them in no order."
    for name, reason in skipped.items():
        log.warning("Skipped %s: %s", name, reason)
    if len(found) + len(skipped) < 2:
        raise UndefinedError(
            "A comparison needs two measures.", f"Add another with {arg('measure')}."
        )
    rows = [
        {"first": first, "second": second} | _agreement(found[first], found[second], k)
        for first, second in combinations(found, 2)
    ]
    details: dict[str, Any] = {"skipped": skipped} if skipped else {}
    return Table(network, pl.DataFrame(rows, _COLUMNS), details=details)


def node_measures() -> Methods:
    """The centralities that score nodes and need no argument."""
    return ready_methods(centrality, NodeScores, Scores)


def merit_resolver(network: Network, reference: Reference) -> Callable[[], list[pl.Series]]:
    """As `resolver`, but scores whose lowest is the best come as percentiles, highest best."""

    def turned(result: Any) -> Any:
        low = isinstance(result, NodeScores) and result.lowest_first and result.unit == "score"
        return result.percentiles() if low else result

    def turning(measure: Callable[[Network], Any]) -> Callable[[Network], Any]:
        return lambda network: turned(measure(network))

    measures = {name: turning(measure) for name, measure in node_measures().items()}
    return resolver(network, turned(reference), measures)


def _unused(name: str, taken: dict[str, Array]) -> str:
    """Two results of one method are `pagerank` and `pagerank 2`."""
    names = [name, *(f"{name} {number}" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in names if candidate not in taken)


def _levels_of(column: pl.Series) -> Array:
    """Equal for values that tie, and -1 for none."""
    if column.dtype == pl.String:
        example = column.drop_nulls().head(1).to_list()
        raise InputError(f"{column.name} holds text, not numbers: {example}.")
    order = np.full(len(column), -1)
    order[column.is_not_null().to_numpy()] = levels(column.drop_nulls().to_numpy())
    return order


def _agreement(first: Array, second: Array, k: int) -> dict[str, Any]:
    from scipy.stats import kendalltau

    both = (first >= 0) & (second >= 0)
    first, second, k = first[both], second[both], min(k, int(both.sum()))
    figures: dict[str, Any] = {"nodes": len(first)}
    if k:
        shared = np.minimum(_among_best(first, k), _among_best(second, k))
        figures["overlap"] = round(shared.sum() / k, 14)
    if k and np.ptp(first) and np.ptp(second):
        x, y = _centred_ranks(first), _centred_ranks(second)
        figures["spearman"] = (x * y).sum() / np.sqrt((x * x).sum() * (y * y).sum())
        figures["kendall"] = round(kendalltau(first, second).statistic, 14)
    return figures


def _centred_ranks(order: Array) -> Array:
    counts = np.bincount(order)
    return (counts.cumsum() - counts / 2 - len(order) / 2)[order]


def _among_best(order: Array, k: int) -> Array:
    """1 for the best k, 0 for the rest, and equal shares of what is left for those on the line."""
    counts = np.bincount(order)
    better = len(order) - counts.cumsum()
    return np.clip((k - better[order]) / counts[order], 0, 1)
