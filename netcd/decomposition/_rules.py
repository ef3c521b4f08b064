"""Association rules between the items that nodes hold."""

import logging
import math
from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.decomposition._data import Data
from netcd.decomposition._inputs import MatrixOptions
from netcd.decomposition._itemsets import Level, frequent_sets, places_of
from netcd.features.options import Impute, Patterns
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Table
from netcd.results.base import display_names

log = logging.getLogger(__name__)

_USUAL_ITEMS, _USUAL_BASKETS = 300, 2
_ROUNDING = 1e-9

Rows = Annotated[str | None, Help("The label of the nodes that are baskets.", metavar="LABEL")]
MinSupport = Annotated[
    float | None,
    Help(
        "Minimum share of baskets with all of a rule's items. Without it, the least that leaves "
        f"at most {_USUAL_ITEMS} items.",
        above=0,
        at_most=1,
    ),
]
MinConfidence = Annotated[float, Help("Minimum confidence.", at_least=0, at_most=1)]
MinImprovement = Annotated[
    float,
    Help("Minimum gain in confidence over every shorter rule; -1 for all.", at_least=-1, at_most=1),
]
MaxSize = Annotated[int, Help("Size limit: the most items in a rule.", at_least=2, at_most=10)]
MaxRules = Annotated[int, Help("Maximum rules to list.", at_least=1)]
RankBy = Annotated[
    Literal["leverage", "lift", "confidence", "support"], Help("What puts a rule first.")
]
AllConsequents = Annotated[
    bool, Help("List every rule on the same items, and not only the one that ranks first.")
]

_READING = "Baskets that hold the antecedent tend to hold the consequent too."


@Facts(title="Association rules", table=("Rules", _READING), chart="rules")
@method(weights="signed")
def rules(
    network: Network,
    *,
    attributes: Patterns = (),
    rows: Rows = None,
    impute: Impute = None,
    min_support: MinSupport = None,
    min_confidence: MinConfidence = 0.5,
    min_improvement: MinImprovement = 0.05,
    max_size: MaxSize = 3,
    max_rules: MaxRules = 1000,
    rank_by: RankBy = "leverage",
    all_consequents: AllConsequents = False,
) -> Table:
    """Association rules: baskets with these items tend to hold that one too.

    A basket is a node's neighbours, or those of its ``attributes`` that are above 0. Support is the
    share of baskets with all of a rule's items, and confidence the share of those with the
    antecedent that hold the consequent. Lift is the support over that of independent sides, and
    leverage is their difference.

    >>> bought = nx.DiGraph({1: ["tea", "milk"], 2: ["tea", "milk"], 3: ["milk"], 4: ["jam"]})
    >>> found = netcd.decomposition.rules(netcd.from_networkx(bought), min_confidence=0.9)
    >>> found.to_frame().select("antecedent", "consequent", "support").rows()
    [(['tea'], 'milk', 0.5)]

    Agrawal and Srikant, Fast algorithms for mining association rules (1994).
    """
    data = MatrixOptions(attributes=attributes, rows=rows, impute=impute).data(network)
    baskets = csr_array(data.values > 0).astype(np.int32)
    if not attributes:  # a node without edges took no part, whereas one without flags was asked
        baskets = baskets[np.diff(baskets.indptr) > 0]
    total, counts = baskets.shape[0], baskets.sum(axis=0)
    least = _least_count(counts, total, min_support)
    items = np.flatnonzero(counts >= least)
    levels = frequent_sets(baskets[:, items], least, max_size)

    best, found = [], 0
    for part in _rules(levels, total, min_confidence, min_improvement):
        found += part.height
        best.append(_first(part, rank_by, max_rules))
    frame = _first(pl.concat(best), rank_by, found)
    if not all_consequents:  # A to B and B to A tie on all but confidence, and would fill the list
        frame = frame.unique(["size", "place"], keep="first", maintain_order=True)
    frame = frame.head(min(max_rules, frame.height))
    if not found:
        log.info(
            "No rule holds in %s or more baskets. Lower %s or %s.",
            f"{least:,}",
            arg("min_support"),
            arg("min_confidence"),
        )
    elif found > frame.height:
        hints = [f"For more, raise {arg('max_rules')}."] * (frame.height == max_rules)
        if not all_consequents:
            hints.append(f"For several on the same items, add {arg('all_consequents', True)}.")
        log.info("Kept %s of %s rules. %s", f"{frame.height:,}", f"{found:,}", " ".join(hints))
    details = {
        "rules_found": found,
        "baskets": total,
        "frequent_items": len(items),
        "min_support": least / max(total, 1),
    }
    return Table(network, _named(frame, levels, data, items), details=details)


def _least_count(counts: Array, total: int, support: float | None) -> int:
    if support is not None:
        return max(1, math.ceil(support * total - _ROUNDING))
    return max(_USUAL_BASKETS, int(np.sort(counts)[:-_USUAL_ITEMS].max(initial=0)) + 1)


def _rules(
    levels: list[Level], total: int, confidence: float, improvement: float
) -> Iterator[pl.DataFrame]:
    """In parts, the first empty. A rule is a set's size and place, and its consequent's slot."""
    shares, none = levels[0].counts / max(total, 1), np.zeros(0, np.int64)
    yield _measured(0, 0, none, none, shares[none], shares[none], total)
    # For each set and consequent, the highest confidence that part or all of the rest gives.
    reached = shares[:, None]
    for size, level in enumerate(levels[1:], start=2):
        without = [places_of(np.delete(level.sets, slot, 1), levels) for slot in range(size)]
        below, reached = reached, np.empty(level.sets.shape)
        for slot in range(size):
            own = level.counts / levels[size - 2].counts[without[slot]]
            others = (other for other in range(size) if other != slot)
            shorter = np.max([below[without[o], slot - (o < slot)] for o in others], axis=0)
            reached[:, slot] = np.maximum(own, shorter)
            kept = np.flatnonzero(
                (own >= confidence - _ROUNDING) & (own - shorter >= improvement - _ROUNDING)
            )
            usual = shares[level.sets[kept, slot]]
            yield _measured(size, slot, kept, level.counts[kept], own[kept], usual, total)


def _measured(
    size: int, slot: int, places: Array, counts: Array, confidence: Array, usual: Array, total: int
) -> pl.DataFrame:
    """`usual` is the share of all baskets that hold the consequent."""
    support = counts / max(total, 1)
    columns = {
        "place": places,
        "support": support,
        "confidence": confidence,
        "lift": (confidence / usual).round(12),
        "leverage": (support - support / confidence * usual).round(12) + 0.0,
    }
    return pl.DataFrame(columns).with_columns(size=size, slot=slot)


def _first(frame: pl.DataFrame, measure: str, count: int) -> pl.DataFrame:
    measures = list(dict.fromkeys([measure, "leverage", "confidence"]))
    order = [*(-pl.col(name) for name in measures), "size", "place", "slot"]
    return frame.sort(order).head(min(count, frame.height))


def _named(frame: pl.DataFrame, levels: list[Level], data: Data, items: Array) -> pl.DataFrame:
    """By display name. Two nodes may share one, so their ids follow."""
    antecedents, consequents = [], []
    for size, place, slot in frame["size", "place", "slot"].iter_rows():
        members = levels[size - 1].sets[place].tolist()
        consequents.append(members.pop(slot))
        antecedents.append(members)

    def sides(names: list[str], *titles: str) -> list[pl.Series]:
        lists = [[names[item] for item in members] for members in antecedents]
        return [
            pl.Series(titles[0], lists, pl.List(pl.String)),
            pl.Series(titles[1], [names[item] for item in consequents], pl.String),
        ]

    names, ids = data.columns.gather(items).to_list(), []
    if data.column_nodes is not None and data.network.names is not None:
        titles = display_names(data.network, data.column_nodes[items]).to_list()
        if titles != names:
            names, ids = titles, sides(names, "antecedent_ids", "consequent_id")
    ranks = pl.Series("rank", np.arange(1, frame.height + 1))
    measures = frame.drop("size", "place", "slot")
    return pl.DataFrame([ranks, *sides(names, "antecedent", "consequent"), *measures, *ids])
