"""How many groups there are, and how clear they are."""

import numpy as np
import polars as pl
from scipy.sparse import triu

from netcd import catalog
from netcd.communities._partitions import modularity
from netcd.communities._signs import has_negative_edges, sign_parts
from netcd.core.plurals import counted
from netcd.report.community_names import named_communities
from netcd.report.conclusions.chance import random_modularities
from netcd.report.wording import nodes_named, quoted, share, told_apart
from netcd.results import Clusters, Hierarchy, Partition, Structures, Topics

_LEAST_EXCESS, _CLEAR_EXCESS = 0.03, 0.15
"""Modularity beyond that of chance."""
_DEVIATIONS = 2.5


def of_partition(result: Partition) -> str:
    network, noun = result.network, catalog.facts(result).group
    if not network.node_count:
        return "there are no nodes to group"
    groups = named_communities(network, result.values)
    if groups.height == 1:
        return f"all the nodes form a single {noun}"
    if groups.height == network.node_count:
        return f"each node is a {noun} of its own"
    sizes = groups["nodes"]
    part = f"{share(sizes[0] / network.node_count)} of the nodes"
    leader = nodes_named(network, (network.ids == groups["leader"][0]).arg_true().to_numpy())
    if (tied := int((sizes == sizes[0]).sum())) > 1:
        largest = f"each{f' of the {tied:,} largest' * (tied < len(sizes))} holds {part}"
    else:
        largest = f"the largest{f', around {leader},' * bool(network.edge_count)} holds {part}"
    found = counted(groups.height, noun)
    numbers = np.unique(result.values, return_inverse=True)[1]
    if noun != "community" or (quality := modularity(network, numbers)) is None:
        return f"there are {found}, and {largest}"
    chance = random_modularities(network)
    own, usual = told_apart(quality, chance.mean())
    figures = f"{'signed ' * has_negative_edges(network)}modularity {own}, against {usual}"
    excess = quality - chance.mean()
    if excess <= max(_LEAST_EXCESS, _DEVIATIONS * chance.std()):
        return (
            f"the {found} may be due to chance, since a random network with the same degrees "
            f"divides {'about as well' if excess > -_LEAST_EXCESS else 'better'} "
            f"({figures} there)"
        )
    if excess < _CLEAR_EXCESS:
        return f"the {found} are somewhat clearer than chance ({figures} at random), and {largest}"
    return f"the network divides clearly into {found} ({figures} at random), and {largest}"


def of_hierarchy(result: Hierarchy) -> str:
    text = of_partition(result.at(0))
    sizes = np.unique(result.values, return_counts=True)[1]
    if below := len(result.memberships) - 1:
        text += f"; the branches end in {len(sizes):,} leaves, by level {below}"
    if oversized := result.details.get("oversized"):
        text += (
            f"{', and' if below else ';'} {oversized:,} of them, with up to {sizes.max():,} nodes, "
            f"{'exceed' if oversized > 1 else 'exceeds'} the maximum size but cannot be divided"
        )
    return text


def of_ties(result: Partition) -> str:
    """What a drawing in the partition's colours shows: how the edges run within and between."""
    network, noun = result.network, catalog.facts(result).group
    leaders = dict(named_communities(network, result.values)["community", "leader"].iter_rows())
    if len(leaders) == 1:
        return f"all the edges lie within a single {noun}"
    if has_negative_edges(network):
        return _of_signed_ties(result, counted(len(leaders), noun))
    edges = (network.merged if network.directed else triu(network.merged)).tocoo()
    ends = np.sort(result.values[np.c_[edges.row, edges.col]])
    between, groups = ends[ends[:, 0] != ends[:, 1]], counted(len(leaders), noun)
    if not len(between):
        return f"no edge joins two of the {groups}"
    pairs = pl.DataFrame(between, ["a", "b"], orient="row").group_by("a", "b").len()
    first, second, most = pairs.sort("len", "a", "b", descending=[True, False, False]).row(0)
    text = f"{share(1 - len(between) / len(ends))} of the edges lie within the {groups}"
    if len(leaders) == 2:
        return f"{text}, which are joined by {counted(most, 'edge')}"
    around = nodes_named(network, network.find([leaders[first], leaders[second]]))
    return f"{text}, and no two share more edges than those around {around} ({most:,})"


def _of_signed_ties(result: Partition, groups: str) -> str:
    positive, negative = (
        result.values[part.sources] == result.values[part.targets]
        for part in sign_parts(result.network)
    )
    between = f"{share(1 - negative.mean())} of the negative"
    if not len(positive):
        return f"{between} edges run between the {groups}, and no edge is positive"
    return (
        f"{share(positive.mean())} of the positive edges lie within the {groups}, and {between} "
        "ones run between them"
    )


def of_clusters(result: Clusters) -> str:
    sizes = result.values.drop_nulls().unique_counts().to_numpy()
    if not len(sizes):
        return "no cluster was found"
    if len(sizes) == 1:
        return f"there is a single cluster, of {counted(sizes[0], 'node')}"
    return (
        f"{sizes.sum():,} nodes fall into {len(sizes):,} clusters, none with more than "
        f"{counted(sizes.max(), 'node')}"
    )


def of_structures(result: Structures) -> str:
    if not result.positions:
        return "no structure was found"
    first = result.figures.row(0, named=True)
    which = "the only one" if len(result.positions) == 1 else f"the first of {len(result):,}"
    return (
        f"of the structures found, {which} is of the kind {quoted(first['kind'])} and holds "
        f"{nodes_named(result.network, result.positions[0])}"
    )


def of_topics(result: Topics) -> str:
    members = result.members
    if members.is_empty():
        return "no topic was found"
    topics = counted(members["cluster"].n_unique(), "topic")
    terms = ", ".join(members["terms"][0])
    return f"the nodes listed fall under {topics}" + f", starting with {quoted(terms)}" * bool(
        terms
    )
