"""Nested Leiden."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Annotated, Any

import numpy as np
import polars as pl

from netcd.centrality._relevance import scores_of
from netcd.communities._describe import Central, Examples, level_by_level
from netcd.communities._grouping import groups_of, numbered
from netcd.communities._partitions import modularity
from netcd.communities._traits import Features
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.tables import KEY, LABEL
from netcd.errors import InputError
from netcd.features.options import Patterns
from netcd.features.references import Reference, WarmStart, is_unset
from netcd.method import method
from netcd.results import Hierarchy

log = logging.getLogger(__name__)

MaxSize = Annotated[
    int, Help("The most nodes in a community that is not divided again.", at_least=1)
]
TopResolution = Annotated[
    float, Help("Higher values give more and smaller communities at level 0.", at_least=0)
]
Start = Annotated[
    Reference | Hierarchy | None,
    WarmStart(
        "An earlier hierarchy to continue, or groups for level 0: property:NAME, or a method's "
        "name.",
        metavar="GROUPS",
        takes="groups",
    ),
]


@Facts(title="Community hierarchy")
@method(weights="strength")
def hierarchy(
    network: Network,
    *,
    max_size: MaxSize = 10,
    resolution: TopResolution = 1.0,
    start: Start = None,
    relevance: Central = None,
    attributes: Patterns = (),
    examples: Examples = 3,
    seed: Seed = 0,
) -> Hierarchy:
    """Nested Leiden: communities within communities.

    Level 0 divides the network. Each community above ``max_size`` is divided again, as a network
    of its own. One that modularity cannot divide, such as a star or a clique, stays whole, and
    the summary counts it as oversized. Each community has central and diverse members, and with
    ``attributes`` its traits.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.communities.hierarchy(network).communities["level"].unique().to_list()
    [0, 1]

    Traag, Waltman and van Eck, From Louvain to Leiden (2019).
    """
    scores = None if relevance is None else scores_of(network, relevance)
    features = Features.of(network, attributes) if attributes else None
    leaves, parents = _nested(network, max_size, resolution, start, seed)
    describe = partial(level_by_level, scores=scores, features=features, most=examples)
    found = Hierarchy(network, leaves, parents, np.arange(len(parents)), _describe=describe)
    return replace(found, details=_figures(found, max_size))


def _nested(
    network: Network, max_size: int, resolution: float, start: Start, seed: int
) -> tuple[Array, Array]:
    """Each node's leaf and each community's parent. Siblings go by size, then by first node."""
    from netcd.communities._splitting import Splitter

    starts, indivisible = _starting_levels(network, start, max_size)
    splitter = Splitter(network, seed, indivisible)
    leaves, parents = np.full(network.node_count, -1), np.empty(0, np.int64)
    nodes, sizes = splitter.order, np.array([network.node_count])
    while len(nodes):
        parts = splitter.parts(nodes, sizes, next(starts, None), resolution)
        nodes, sizes = nodes[np.argsort(parts, kind="stable")], np.bincount(parts)
        firsts = np.minimum.reduceat(nodes, sizes.cumsum() - sizes)
        above = leaves[firsts]
        divided = (above < 0) | (np.bincount(above + 1)[above + 1] > 1)
        order = np.lexsort((firsts, -sizes, above))
        order = order[divided[order]]
        positions = above.copy()
        positions[order] = len(parents) + np.arange(len(order))
        leaves[nodes], parents = np.repeat(positions, sizes), np.r_[parents, above[order]]
        again = divided & (sizes > max_size)
        nodes, sizes, resolution = nodes[np.repeat(again, sizes)], sizes[again], 1.0
    return leaves, parents


def _starting_levels(
    network: Network, start: Start, max_size: int
) -> tuple[Iterator[Array], Array]:
    """The group of each node, or -1, level by level; and whether its leaf proved indivisible."""
    if not isinstance(start, Hierarchy):
        none = np.zeros(network.node_count, np.bool_)
        if start is None or is_unset(network, start):
            return iter([]), none
        return iter([numbered(groups_of(network, start))]), none
    ours, theirs = (nodes.select(LABEL, KEY) for nodes in (network.nodes, start.network.nodes))
    joined = ours.join(theirs.with_row_index(), [LABEL, KEY], "left", maintain_order="left")
    places = joined["index"].cast(pl.Int64).fill_null(-1).to_numpy()
    if (places < 0).all():
        raise InputError(
            "The start has none of this network's nodes.", "Nodes are matched by label and key."
        )
    levels = [np.append(groups, -1)[places] for groups in np.maximum.accumulate(start.memberships)]
    # The start's own maximum may have been higher, but lay below every size that it divided.
    divided = start.sizes[start.parents[start.parents >= 0]].min(initial=len(start.leaves))
    indivisible = np.append(start.sizes >= max(divided, max_size + 1), False)
    return chain(levels, repeat(levels[-1])), indivisible[levels[-1]]


def _figures(found: Hierarchy, max_size: int) -> dict[str, Any]:
    sizes = np.bincount(found.leaves)
    counts = np.bincount(found.levels).tolist()
    quality = modularity(found.network, found.memberships[0])
    oversized = int((sizes > max_size).sum())
    log.info(
        "Communities by level: %s%s.",
        " / ".join(f"{count:,}" for count in counts),
        "" if quality is None else f"; modularity {quality:.4f} at level 0",
    )
    if oversized:
        log.info(
            "Modularity cannot divide %s of those above the maximum size, of up to %s nodes.",
            f"{oversized:,}",
            f"{sizes.max():,}",
        )
    figures = {
        "levels": len(counts),
        "communities": sum(counts),
        "modularity": quality,
        "leaves": int(np.count_nonzero(sizes)),
        "oversized": oversized,
        "largest_leaf": int(sizes.max()),
        "per_level": counts,
    }
    return {name: figure for name, figure in figures.items() if figure is not None}
