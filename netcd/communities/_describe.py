"""Summary statistics of each community."""

import logging
from typing import Annotated, Any

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array

from netcd.centrality._relevance import best_first, scores_of
from netcd.communities._grouping import Groups, groups_of, numbered
from netcd.communities._signs import has_negative_edges, positive_part, sign_parts
from netcd.communities._traits import Features, traits_among, traits_of
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.features.options import Patterns
from netcd.features.references import Reference, ReferenceHelp
from netcd.method import method
from netcd.results import Hierarchy, Table
from netcd.results.base import display_names

log = logging.getLogger(__name__)

Central = Annotated[
    Reference | None,
    ReferenceHelp(
        "Score that ranks members: a centrality's name, or property:NAME. "
        "By default, internal degree.",
        metavar="SCORE",
        takes="scores",
    ),
]
Examples = Annotated[int, Help("Members and traits listed per community.", at_least=1)]


@Facts(
    title="Communities: describe",
    table=("Communities", "A low conductance means that a community is apart."),
)
@method(weights="signed")
def describe(
    network: Network,
    *,
    groups: Groups = "leiden",
    relevance: Central = None,
    attributes: Patterns = (),
    examples: Examples = 3,
) -> Table:
    """Each community's size, conductance, density, central members and traits.

    Conductance is cut(S) / min(vol(S), vol(rest)), by strength and ignoring direction; low means
    well separated. Density is the share of a community's pairs that are adjacent. With negative
    weights, these and the central members go by the positive edges, and two more columns count
    the negative edges inside the community and across its border.

    Traits come from ``attributes``: the categories that are commoner in the community, the flags
    and words that are commoner or rarer, and the numbers whose mean differs there, by more than
    chance. The most telling come first.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.describe(network).to_frame()["conductance"].round(3).to_list()
    [0.077, 0.077]

    Fortunato, Community detection in graphs (2010).
    """
    column = groups_of(network, groups)
    numbers, details = numbered(column), dict[str, Any]()
    sizes = np.bincount(numbers[numbers >= 0])
    if absent := column.null_count():
        log.warning("Left out %s nodes that have no %s.", f"{absent:,}", column.name)
        details["left_out"] = absent
    positive = positive_part(network)
    plain = positive.undirected
    inside = _within(plain.adjacency.tocoo(), numbers)
    scores = inside.sum(axis=1) if relevance is None else scores_of(network, relevance)
    columns = {
        "community": column.drop_nulls().unique().sort(),
        "size": sizes,
        "conductance": _conductance(plain, inside, numbers),
        "density": _density(positive, numbers, sizes),
        "central": _central(network, best_first(scores, numbers), numbers, examples),
    }
    if has_negative_edges(network):
        columns |= _negative_edges(sign_parts(network)[1], numbers)
    if attributes:
        columns["traits"] = traits_of(network, attributes, column, examples)
    frame = pl.DataFrame(columns).sort("size", descending=True, maintain_order=True)
    return Table(network, frame, details={"communities": len(sizes), **details})


def level_by_level(
    found: Hierarchy, scores: Array | None, features: Features | None, most: int
) -> list[pl.Series]:
    """The central and the diverse members of each community, and with `features` its traits."""
    network, frames = found.network, []
    inside = network.undirected.adjacency.tocoo()
    for level, numbers in enumerate(found.memberships):
        inside = _within(inside, numbers)
        members = np.flatnonzero(numbers >= 0)
        relevance = inside.sum(axis=1) if scores is None else scores
        order = members[best_first(relevance[members], numbers[members])]
        columns = {
            "central": _central(network, order, numbers, most),
            "diverse": _central(network, _covering(inside, order, numbers, most), numbers, most),
        }
        if features is not None:
            # Nodes whose branch has ended form one more group, so that all count as the rest.
            traits = traits_among(features, pl.Series(numbers), most)
            columns["traits"] = traits.tail(int((found.levels == level).sum()))
        frames.append(pl.DataFrame(columns))
    return pl.concat(frames).get_columns()


def _covering(inside: coo_array, order: Array, numbers: Array, most: int) -> Array:
    """The greedy choice of `selection.coverage`, in all groups at once. Ties go by `order`."""
    apart = inside.row != inside.col
    ends = inside.row[apart], inside.col[apart]
    neighbours = csr_array((np.ones(len(ends[0])), ends), shape=inside.shape)
    firsts = np.flatnonzero(np.diff(numbers[order], prepend=-1))
    sizes = np.diff(firsts, append=len(order))
    uncovered, taken, chosen = np.ones(len(numbers)), np.zeros(len(numbers)), []
    for turn in range(min(most, sizes.max())):
        gains = np.where(taken, -1, uncovered + neighbours @ uncovered)[order]
        best = np.flatnonzero(gains == np.repeat(np.maximum.reduceat(gains, firsts), sizes))
        chosen.append(order[best[np.searchsorted(best, firsts)]][sizes > turn])
        taken[chosen[-1]] = 1
        uncovered[taken + neighbours @ taken > 0] = 0
    return np.concatenate(chosen)


def _within(adjacency: coo_array, numbers: Array) -> coo_array:
    kept = (numbers[adjacency.row] == numbers[adjacency.col]) & (numbers[adjacency.row] >= 0)
    return coo_array(
        (adjacency.data[kept], (adjacency.row[kept], adjacency.col[kept])), shape=adjacency.shape
    )


def _conductance(network: Network, inside: coo_array, numbers: Array) -> Array:
    degrees = network.out_degrees
    volumes = np.bincount(numbers + 1, degrees)[1:]
    cuts = np.bincount(numbers + 1, degrees - inside.sum(axis=1))[1:]
    lesser = np.minimum(volumes, degrees.sum() - volumes)
    leaky = (cuts > 1e-12 * volumes) & (lesser > 0)
    return np.divide(cuts, lesser, out=np.zeros(len(cuts)), where=leaky).clip(max=1)


def _density(network: Network, numbers: Array, sizes: Array) -> Array:
    adjacency = _within(network.adjacency.tocoo(), numbers)
    arcs = np.bincount(numbers[adjacency.row[adjacency.row != adjacency.col]], minlength=len(sizes))
    return arcs / np.maximum(sizes * (sizes - 1), 1)


def _negative_edges(negative: Network, numbers: Array) -> dict[str, Array]:
    ends, bins = numbers[[negative.sources, negative.targets]] + 1, numbers.max() + 2
    inside = ends[0] == ends[1]
    return {
        "negative_inside": np.bincount(ends[0, inside], minlength=bins)[1:],
        "negative_across": np.bincount(ends[:, ~inside].ravel(), minlength=bins)[1:],
    }


def _central(network: Network, order: Array, numbers: Array, most: int) -> pl.Series:
    names = display_names(network)
    members = pl.DataFrame({"group": numbers[order], "name": names.gather(order)})
    grouped = members.filter(pl.col("group") >= 0).group_by("group", maintain_order=True)
    return grouped.agg(pl.col("name").head(most))["name"]
