"""A hierarchy of communities as an icicle chart."""

import numpy as np

from netcd.core.network import Array
from netcd.core.palette import MUTED, PALETTE
from netcd.core.plurals import counted
from netcd.report.blocks import Chart, safe
from netcd.report.charts import distributions, specs
from netcd.report.charts.specs import Charts
from netcd.results import Hierarchy

_NARROWEST = 1 / 300
"""The share of the nodes that a community needs for a bar of its own."""
_GAP = _NARROWEST / 2
_PALE = "55"
"""An opacity, to append to a colour."""


def of_hierarchy(result: Hierarchy) -> Charts:
    yield "levels", _icicle(result)
    yield from distributions.of_partition(result.at(0))


def _icicle(result: Hierarchy) -> Chart:
    total, sizes, levels = result.network.node_count, result.sizes, result.levels
    starts, ranks = _places(result)
    wide = sizes >= _NARROWEST * total
    shown = np.flatnonzero(wide)
    # Narrow siblings, which come last, share one bar.
    narrow = np.flatnonzero(~wide & np.append(wide, True)[result.parents])
    narrow = narrow[np.argsort(starts[narrow], kind="stable")]
    _, first, which = np.unique(result.parents[narrow], return_index=True, return_inverse=True)
    pooled, counts = np.bincount(which, sizes[narrow]).astype(int), np.bincount(which)
    rests = narrow[first]

    texts = [
        f"Community {row['id']}, {counted(row['size'], 'node')}: "
        + safe(", ".join(row.get("central", ())))
        for row in result.communities[shown].iter_rows(named=True)
    ]
    texts += [
        f"{counted(number, 'smaller community')}, {counted(nodes, 'node')}"
        for number, nodes in zip(counts, pooled, strict=True)
    ]
    bars, lengths = np.r_[shown, rests], np.r_[sizes[shown], pooled]
    colours = [
        (PALETTE[ranks[bar]] if ranks[bar] < len(PALETTE) else MUTED) + _PALE * (not wide[bar])
        for bar in bars
    ]
    trace = specs.bars(
        np.maximum(lengths - _GAP * total, lengths / 2),
        levels[bars],
        colours,
        orientation="h",
        base=specs.numbers(starts[bars]),
        width=0.9,
        hovertext=texts,
        hovertemplate="%{hovertext}<extra></extra>",
    )
    rows = [f"{level} ({number:,})" for level, number in enumerate(np.bincount(levels))]
    y = specs.named_axis("Level (communities)", rows, range=[len(rows) - 0.5, -0.5])
    x = specs.count_axis("Nodes", total, range=[0, total])
    reading = "Each bar is a community, as wide as it is large, with its parts below it"
    reading += "; a pale bar pools those too small to draw, without their parts" * bool(len(rests))
    spec = specs.figure([trace], x, y, showlegend=False, barmode="overlay")
    return Chart("Levels of the hierarchy", reading + ".", spec)


def _places(result: Hierarchy) -> tuple[Array, Array]:
    """For each community, the nodes to its left, and the rank by size of its root."""
    sizes, parents = result.sizes, result.parents
    order = np.lexsort((result.ids, -sizes, parents))
    before = sizes[order].cumsum() - sizes[order]
    starts, ranks = np.empty_like(sizes), np.argsort(order)
    starts[order] = before - before[np.searchsorted(parents[order], parents[order])]
    for level in range(1, len(result.memberships)):
        here = result.levels == level
        starts[here] += starts[parents[here]]
        ranks[here] = ranks[parents[here]]
    return starts, ranks
