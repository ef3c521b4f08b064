"""A result on the drawing of its network."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from netcd import figures
from netcd.core.network import Array
from netcd.core.palette import MUTED
from netcd.core.plurals import counted
from netcd.figures.drawing import draw_with_pairs
from netcd.figures.pairs import Pairs
from netcd.results import (
    EdgeList,
    EdgeScores,
    Embedding,
    Links,
    NodeResult,
    NodeScores,
    Result,
    Scores,
)
from netcd.results.base import display_names, made_by
from netcd.results.groups import as_groups
from netcd.results.predictions import Predictions
from netcd.results.query_links import QueryLinks

OfPairs = EdgeList | EdgeScores | Links

_MOST_PAIRS = 2000
"""More scored pairs than these would hide each other, so the best are drawn."""
_NAMED_PAIRS = 10


def shows(result: Result) -> bool:
    if isinstance(result, QueryLinks):
        return False
    if type(result) is Embedding:
        return result.values.shape[1] == 2 and bool(np.isfinite(result.values).any())
    if isinstance(result, Predictions) and result.values.dtype.is_nested():
        return False
    values = as_groups(result)
    if isinstance(values, NodeResult) and not isinstance(values, Scores | Embedding):
        return bool(values.properties("value_")[0].count())
    return isinstance(result, OfPairs)


def is_usual(result: Result) -> bool:
    """Vectors of two numbers are a layout, and listed edges are best seen among the others."""
    return (
        type(result) in (Embedding, EdgeList) and shows(result) and bool(result.network.edge_count)
    )


def draw(result: Result, ax: Axes | None, options: Mapping[str, Any]) -> Axes:
    if isinstance(result, OfPairs):
        return _draw_pairs(result, ax, options)
    own: dict[str, Any] = {"positions" if type(result) is Embedding else "color": result}
    if isinstance(result, NodeScores) and not (result.values < 0).any():
        own["size"] = result
    return figures.draw(result.network, ax=ax, **{**own, **options})


def _draw_pairs(result: OfPairs, ax: Axes | None, options: Mapping[str, Any]) -> Axes:
    """In colour over a grey network. Links are dashed, since they are no edges."""
    network = result.network
    unit = getattr(result, "unit", "score")
    ends, values, total = _best_pairs(result, unit)
    title = f"The best {len(ends):,} of " * (len(ends) < total)
    title += counted(total, "pair" if isinstance(result, Links) else "edge")
    title += f" ({made_by(result, '')})" * bool(result.run)
    own: dict[str, Any] = {"color": MUTED, "title": title}
    telling = len(ends) <= 2 * _NAMED_PAIRS or np.ptp(values) > 0
    if len(ends) and telling and not any(name.startswith("label") for name in options):
        named = np.isin(np.arange(network.node_count), ends[:_NAMED_PAIRS])
        names = display_names(network).clone().scatter(np.flatnonzero(~named), None)
        own |= {"label_by": names, "label_top": 2 * _NAMED_PAIRS}
    pairs = Pairs(ends, values, unit, dashed=isinstance(result, Links))
    return draw_with_pairs(network, pairs, ax=ax, **{**own, **options})


def _best_pairs(result: OfPairs, unit: str) -> tuple[Array, Array, int]:
    """Their ends, their values, and how many pairs have one."""
    pairs = result.network if isinstance(result, EdgeScores) else result
    values = result.column("score").to_numpy() if isinstance(result, EdgeScores) else result.values
    values = values.astype(np.float64)
    known = np.flatnonzero(np.isfinite(values))
    most = None if isinstance(result, EdgeList) else _MOST_PAIRS
    best = known[np.argsort(values[known] * (1 if unit == "rank" else -1), kind="stable")[:most]]
    return np.column_stack([pairs.sources[best], pairs.targets[best]]), values[best], len(known)
