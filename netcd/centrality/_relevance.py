"""Relevance scores from a centrality, a property, a result or plain numbers."""

import logging
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from netcd.centrality._compare import merit_resolver
from netcd.core.network import Array, Network
from netcd.errors import InputError, UsageError
from netcd.features.listed_nodes import positions_or_none
from netcd.features.references import Reference
from netcd.mentions import arg
from netcd.results import Result, Selection
from netcd.results.groups import Grouping
from netcd.results.ranking import levels

log = logging.getLogger(__name__)

RelevanceScores = Reference | Mapping[str, float] | Iterable[float]
"""Numbers are given by node, or in the order of `network.ids`."""


def scores_of(network: Network, relevance: RelevanceScores, option: str = "relevance") -> Array:
    """Relevance as an order: of any sign, and NaN on a node that has none and is passed over."""
    return _values(network, relevance, option, "they are passed over")


def relevance_of(network: Network, relevance: RelevanceScores | None) -> Array:
    """Relevance as an amount: never negative, 0 where it is missing, and somewhere above 0."""
    if relevance is None:
        return np.ones(network.node_count)
    values: Array = np.nan_to_num(_values(network, relevance, "relevance", "it counts as 0 there"))
    for node in np.flatnonzero(values < 0)[:1].tolist():
        raise InputError(
            f"The relevance of {network.ids[node]!r} is {values[node]:g}, "
            "and this method needs amounts from 0 up.",
            f"Choose another {arg('relevance')}, or store this one as percentiles.",
        )
    if not values.any():
        log.warning("The relevance is 0 on every node, so all count equally.")
        return np.ones(network.node_count)
    return values


def best_first(scores: Array, within: Array | None = None) -> Array:
    """The nodes by score, group after group if given. Ties go by key, and no score comes last."""
    known = np.isfinite(scores)
    order = np.full(len(scores), -1)
    order[known] = levels(scores[known])
    return np.lexsort((-order,) if within is None else (-order, within))


def _values(network: Network, relevance: RelevanceScores, option: str, if_missing: str) -> Array:
    if isinstance(relevance, Grouping | Selection) or getattr(relevance, "unit", "") == "rank":
        raise UsageError(
            "Relevance must be higher where a node matters more, and ranks and groups are not.",
            "Give scores or percentiles.",
        )
    column, *others = (
        merit_resolver(network, relevance)()
        if isinstance(relevance, str | Result) or not isinstance(relevance, Iterable)
        else [_given(network, relevance, option)]
    )
    if others:
        raise UsageError(
            f"The relevance has several measures: {', '.join(c.name for c in [column, *others])}.",
            f"Store them with {arg('write', python='`db.write`', elsewhere=True)}, and name one "
            "as property:NAME.",
        )
    if column.count() and not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
        raise InputError(
            f"Relevance must be numbers, and {column.name} holds values such as "
            f"{column.drop_nulls()[0]!r}.",
            f"Choose another {arg(option)}.",
        )
    values = column.cast(pl.Float64).to_numpy()
    missing = ~np.isfinite(values)
    if missing.all():
        raise InputError(f"No node has a value of {column.name}.", f"Choose another {arg(option)}.")
    if missing.any():
        share = f"{missing.sum():,} of {len(values):,}"
        level = logging.INFO if isinstance(relevance, Mapping) else logging.WARNING
        log.log(level, "%s nodes have no value of %s: %s.", share, column.name, if_missing)
    return np.where(missing, np.nan, values)


def _given(
    network: Network, scores: Mapping[str, float] | Iterable[float], option: str
) -> pl.Series:
    """Keys that the network lacks are left out: it may be older than the scores."""
    numbers = list(scores.values()) if isinstance(scores, Mapping) else scores
    try:
        values = np.asarray(numbers, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{arg(option)} must hold one number for each node.") from None
    if isinstance(scores, Mapping):
        places = positions_or_none(network, list(map(str, scores)))
        if unknown := places.null_count():
            log.info("The network lacks %s of the nodes that have a relevance.", f"{unknown:,}")
        given, values = values, np.full(network.node_count, np.nan)
        if given.ndim != 1:
            raise InputError(f"{arg(option)} must hold one number for each node.")
        values[places.drop_nulls().to_numpy()] = given[places.is_not_null().to_numpy()]
    if values.shape != (network.node_count,):
        raise InputError(
            f"{arg(option)} has the shape {values.shape}, for {network.node_count:,} nodes.",
            "Give a number for each of network.ids, in that order, or a dict by key.",
        )
    return pl.Series("the given relevance", values)
