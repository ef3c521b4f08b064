"""A result on the drawing of its network."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from netcd import figures
from netcd.core.network import Array
from netcd.core.palette import MUTED, PALETTE
from netcd.figures.positions import locator
from netcd.formats.inferred import counted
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

Pairs = EdgeList | EdgeScores | Links

_MOST_PAIRS = 2000
"""More scored pairs than these would hide each other, so the best are drawn."""
_WIDEST, _THINNEST = 3.5, 0.2
_ROOMY = 30
"""Beyond its square in nodes, lines get thinner."""
_NAMED_PAIRS = 10
_UNDER_NODES, _OVER_NODES = 1.5, 2.5


def shows(result: Result) -> bool:
    if type(result) is Embedding:
        return result.values.shape[1] == 2 and bool(np.isfinite(result.values).any())
    values = as_groups(result)
    if isinstance(values, NodeResult) and not isinstance(values, Scores | Embedding):
        return bool(values.properties("value_")[0].count())
    return isinstance(result, Pairs)


def is_usual(result: Result) -> bool:
    """Vectors of two numbers are a layout."""
    return type(result) is Embedding and shows(result) and bool(result.network.edge_count)


def draw(result: Result, ax: Axes | None, options: Mapping[str, Any]) -> Axes:
    if isinstance(result, Pairs):
        return _draw_pairs(result, ax, options)
    own: dict[str, Any] = {"positions" if type(result) is Embedding else "color": result}
    if isinstance(result, NodeScores) and not (result.values < 0).any():
        own["size"] = result
    return figures.draw(result.network, ax=ax, **{**own, **options})


def _draw_pairs(result: Pairs, ax: Axes | None, options: Mapping[str, Any]) -> Axes:
    """In colour over a grey network. Links are dashed, since they are no edges."""
    network = result.network
    ends, shares, total = _best_pairs(result)
    title = f"The best {len(ends):,} of " * (len(ends) < total)
    title += counted(total, "pair" if isinstance(result, Links) else "edge")
    title += f" ({made_by(result, '')})" * bool(result.run)
    title += ", wider for a higher score" * (not isinstance(result, EdgeList))
    own: dict[str, Any] = {"color": MUTED, "title": title}
    telling = len(ends) <= 2 * _NAMED_PAIRS or np.ptp(shares) > 0
    if len(ends) and telling and not any(name.startswith("label") for name in options):
        named = np.isin(np.arange(network.node_count), ends[:_NAMED_PAIRS])
        names = display_names(network).clone().scatter(np.flatnonzero(~named), None)
        own |= {"label_by": names, "label_top": 2 * _NAMED_PAIRS}
    points = locator(network, options.get("positions"), options.get("seed", 0))()
    ax = figures.draw(network, ax=ax, **{**own, **options, "positions": points})
    widest = _WIDEST if isinstance(result, EdgeScores) else _WIDEST / 2
    widest *= np.clip(_ROOMY / np.sqrt(network.node_count), 0.1, 1)
    lines = LineCollection(
        list(points[ends]),
        colors=PALETTE[3],
        linewidths=np.maximum(widest * shares, _THINNEST).tolist() or _THINNEST,
        linestyles=(0, (2, 1)) if isinstance(result, Links) else "solid",
        zorder=_OVER_NODES if isinstance(result, Links) else _UNDER_NODES,
        gid="pairs",
    )
    ax.add_collection(lines, autolim=False)
    return ax


def _best_pairs(result: Pairs) -> tuple[Array, Array, int]:
    """Their ends, their shares of the highest score, and how many pairs have a score."""
    pairs = result.network if isinstance(result, EdgeScores) else result
    values = result.column("score").to_numpy() if isinstance(result, EdgeScores) else result.values
    values = values * (-1.0 if getattr(result, "unit", "score") == "rank" else 1.0)
    known = np.flatnonzero(np.isfinite(values))
    most = None if isinstance(result, EdgeList) else _MOST_PAIRS
    best = known[np.argsort(-values[known], kind="stable")[:most]]
    above = values[best] - values[known].min(initial=0)
    shares = above / above.max() if above.any() else np.ones(len(best))
    return np.column_stack([pairs.sources[best], pairs.targets[best]]), shares, len(known)
