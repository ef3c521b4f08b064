"""A result on the drawing of its network."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from netcd import embeddings, figures
from netcd.core.network import Array
from netcd.core.palette import PALETTE
from netcd.figures.style import styled
from netcd.results import (
    Clusters,
    EdgeList,
    EdgeScores,
    Embedding,
    Factors,
    Links,
    NodeResult,
    NodeScores,
    Result,
    Scores,
    Selection,
)
from netcd.results.base import made_by
from netcd.results.groups import as_groups

Pairs = EdgeList | EdgeScores | Links

_MOST_PAIRS = 2000
"""More scored pairs than these would hide each other, so the best are drawn."""
_WIDEST, _THINNEST = 3.5, 0.3


def shows(result: Result) -> bool:
    if isinstance(result, Factors):
        return result.labels is not None
    if isinstance(result, Embedding):
        return result.values.shape[1] == 2 and bool(np.isfinite(result.values).all())
    return isinstance(result, NodeResult | Pairs) and not isinstance(result, Scores)


def is_usual(result: Result) -> bool:
    """Vectors of two numbers are a layout."""
    return type(result) is Embedding and bool(result.network.edge_count)


def draw(result: Result, ax: Axes | None, options: Mapping[str, Any]) -> Axes:
    if not isinstance(result, Pairs):
        return figures.draw(result.network, ax=ax, **_on_nodes(result) | dict(options))
    layout = options.get("positions") or embeddings.layout(result.network)
    ax = figures.draw(result.network, ax=ax, **{**options, "positions": layout})
    _overlay(ax, result, layout.values)
    return ax


def _on_nodes(result: Result) -> dict[str, Any]:
    if type(result) is Embedding:
        return {"positions": result}
    if isinstance(result, NodeScores) and result.unit != "rank":
        return {"color": result, "size": result}
    if isinstance(result, Selection):
        ranks = result.properties("rank")[0]
        chosen = pl.select(pl.when(ranks.is_not_null()).then(pl.lit("chosen"))).to_series()
        return {"color": Clusters(result.network, chosen, run=result.run)}
    return {"color": as_groups(result)}


def _overlay(ax: Axes, result: Pairs, points: Array) -> None:
    """Its pairs in colour, the wider the higher their score. Links are dashed, as no edges."""
    ends = result.network if isinstance(result, EdgeScores) else result
    values = result.column("score").to_numpy() if isinstance(result, EdgeScores) else result.values
    values = values * (-1.0 if getattr(result, "unit", "score") == "rank" else 1.0)
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return
    most = None if isinstance(result, EdgeList) else _MOST_PAIRS
    shown = known[np.argsort(-values[known], kind="stable")[:most]]
    above = values[shown] - min(values[known].min(), 0)
    shares = above / above.max() if above.any() else np.ones(len(shown))
    widest = _WIDEST * np.clip(60 / np.sqrt(result.network.node_count), 0.3, 1)
    widest /= 1 if isinstance(result, EdgeScores) else 2
    lines = LineCollection(
        list(np.stack([points[ends.sources[shown]], points[ends.targets[shown]]], axis=1)),
        colors=PALETTE[3],
        linewidths=np.maximum(widest * shares, _THINNEST),
        linestyles=(0, (2, 1)) if isinstance(result, Links) else "solid",
        zorder=min(drawn.zorder for drawn in ax.collections),
    )
    ax.add_collection(lines, autolim=False)
    noun = "pairs" if isinstance(result, Links) else "edges"
    title = f"The best {len(shown):,} of " * (len(shown) < len(known))
    title += f"{len(known):,} {noun} ({made_by(result, 'given')})"
    title += ", wider for a higher score" * (not isinstance(result, EdgeList))
    with styled():
        ax.text(0, 0, title, color=PALETTE[3], va="top", transform=ax.transAxes)
