import networkx as nx
import numpy as np
import polars as pl
import pytest

import netcd
from netcd.communities import hierarchy
from netcd.errors import InputError, UsageError
from netcd.report.charts import charts_of
from netcd.report.conclusions import conclusion_of
from netcd.results import Hierarchy


def clustered(seed=0, size=600):
    return nx.relabel_nodes(nx.powerlaw_cluster_graph(size, 2, 0.6, seed=seed), str)


def weighted_arcs():
    graph, rng = nx.DiGraph(), np.random.default_rng(0)
    for u, v in [*clustered().edges, ("5", "5"), ("9", "9")]:
        graph.add_edge(*rng.permutation([u, v]).tolist(), weight=rng.uniform(0.5, 3))
    graph.add_node("alone")
    return graph


def network_of(graph):
    return netcd.from_networkx(graph, weight="weight" if nx.is_weighted(graph) else None)


def members(result):
    rows = result.to_frame().group_by("community").agg("node")
    return {community: frozenset(nodes) for community, nodes in rows.iter_rows()}


def families(result):
    return set(members(result).values())


@pytest.mark.parametrize("graph", [clustered(), weighted_arcs()], ids=["plain", "directed"])
def test_connected_parts_divide_each_parent_about_as_well_as_louvain(graph):
    result = hierarchy(network_of(graph))
    sets, table = members(result), result.communities
    assert table["size"].to_list() == [len(sets[c]) for c in table["id"]]
    assert all(nx.is_connected(graph.subgraph(s).to_undirected()) for s in sets.values())
    ours, theirs = [], []
    for parent, ids in table.group_by("parent").agg("id").iter_rows():
        inside = graph.subgraph(sets.get(parent, graph)).copy()
        assert len(inside) > 10
        assert len(ids) > 1
        ours.append(nx.community.modularity(inside, [sets[c] for c in ids]))  # checks the nesting
        theirs.append(
            nx.community.modularity(inside, nx.community.louvain_communities(inside, seed=0))
        )
        if parent is None:
            assert result.summary["modularity"] == pytest.approx(ours[-1])
    assert np.mean(ours) > 0.99 * np.mean(theirs)


def test_planted_levels_are_found():
    graph = nx.disjoint_union_all([nx.ring_of_cliques(3, 5)] * 60)
    result = hierarchy(network_of(graph), resolution=0.1)
    blocks = [range(at, at + size) for size in (15, 5) for at in range(0, 900, size)]
    assert families(result) == {frozenset(map(str, block)) for block in blocks}
    assert result.summary["per_level"] == [60, 180]


def test_stars_and_cliques_stay_whole_and_are_counted():
    graph = nx.disjoint_union_all([nx.star_graph(30), nx.complete_graph(12), nx.path_graph(2)])
    result = hierarchy(network_of(graph))
    assert result.sizes.tolist() == [31, 12, 2]
    assert (result.summary["oversized"], result.summary["largest_leaf"]) == (2, 31)
    assert "2 of them" in conclusion_of(result)


def test_a_higher_maximum_ends_the_same_branches_sooner():
    network = network_of(clustered())
    assert families(hierarchy(network, max_size=30)) < families(hierarchy(network, max_size=5))


@pytest.mark.parametrize("graph", [clustered(), weighted_arcs()], ids=["plain", "directed"])
def test_a_branch_depends_on_nothing_outside_it(graph):
    whole = hierarchy(network_of(graph), max_size=4)
    for community in (0, 3):
        nodes = members(whole)[community]
        branch = hierarchy(network_of(graph.subgraph(nodes).copy()), max_size=4)
        assert families(branch) == {found for found in families(whole) if found < nodes}


def rewired(graph, share, seed):
    graph, rng = graph.copy(), np.random.default_rng(seed)
    count = round(share * len(graph.edges) / 2)
    gone, new = rng.permutation(graph.edges)[:count], rng.choice(graph, (count, 2))
    graph.remove_edges_from(gone.tolist())
    graph.add_edges_from(
        [*new.tolist(), (f"new{seed}", "7")], **{"weight": 1.0} if graph.is_directed() else {}
    )
    return graph


@pytest.mark.parametrize("graph", [clustered(), weighted_arcs()], ids=["plain", "directed"])
def test_a_start_from_the_last_result_repeats_it_night_after_night(graph):
    result = None
    for night in range(4):
        network = network_of(graph)
        result = hierarchy(network, start=result)
        again = hierarchy(network, start=result._renumbered(result.ids[::-1] + 100))
        assert again.to_frame().equals(result.to_frame())
        graph = rewired(graph, 0.1, night)


def test_a_small_change_keeps_most_leaves():
    graph = clustered()
    before, changed = hierarchy(network_of(graph)), network_of(rewired(graph, 0.02, 0))
    leaves = {members(before)[leaf] for leaf in set(before.values)}
    warm, cold = (len(leaves & families(hierarchy(changed, start=s))) for s in (before, None))
    assert warm > max(0.85 * len(leaves), cold)


def test_one_new_edge_does_not_merge_two_old_communities():
    graph = nx.disjoint_union_all([nx.complete_graph(30), nx.cycle_graph(4), nx.cycle_graph(4)])
    before = hierarchy(network_of(graph))
    graph.add_edge(30, 34)
    assert hierarchy(network_of(graph)).sizes.tolist() == [30, 8]
    assert families(hierarchy(network_of(graph), start=before)) == families(before)


def test_noise_does_not_divide_a_leaf_that_was_indivisible():
    graph = nx.disjoint_union_all(
        [nx.ring_of_cliques(3, 5), nx.complete_multipartite_graph(1, 1, 40)]
    )
    before = hierarchy(network_of(graph), resolution=0.01)
    graph.remove_edge(15, 16)
    graph.remove_edge(15, 20)
    changed = network_of(graph)
    assert families(hierarchy(changed, resolution=0.01)) > families(before)
    assert families(hierarchy(changed, resolution=0.01, start=before)) == families(before)


def test_a_lower_maximum_divides_the_leaves_of_the_start():
    graph = nx.complete_graph(12)
    graph.remove_edges_from((u, v) for u in range(6) for v in (6 + u, 6 + (u + 1) % 6))
    network = network_of(nx.disjoint_union(graph, nx.complete_graph(20)))
    before = hierarchy(network, max_size=30)
    assert families(hierarchy(network, start=before)) == families(hierarchy(network))
    assert families(hierarchy(network)) > families(before)


def test_a_start_that_has_gone_stale_is_dropped():
    network = network_of(nx.ring_of_cliques(8, 5))
    halves = np.array([int(key) // 20 for key in network.ids])
    stale = Hierarchy(network, halves, np.array([-1, -1]), np.arange(2))
    assert hierarchy(network, start=stale).sizes.tolist() == [5] * 8


def test_groups_start_level_0():
    network = network_of(clustered())
    groups = netcd.communities.leiden(network, seed=5)
    pairs = set(zip(groups.values, hierarchy(network, start=groups).at(0).values, strict=True))
    assert len(pairs) == groups.summary["communities"]


def test_members_are_those_of_degree_and_coverage_within_the_community():
    graph = clustered(size=150)
    result = hierarchy(network_of(graph))
    sets = members(result)
    for row in result.communities.iter_rows(named=True):
        inside = graph.subgraph(sets[row["id"]])
        ranked = sorted(inside, key=lambda v: (-inside.degree[v], v))
        assert row["central"] == ranked[:3]
        left = set(inside)
        for chosen in row["diverse"]:
            assert chosen == max(ranked, key=lambda v: len(left & {v, *inside[v]}))
            ranked.remove(chosen)
            left -= {chosen, *inside[chosen]}
        assert len(row["diverse"]) == min(3, len(inside))


def test_traits_are_those_that_describe_gives_at_each_level():
    graph = nx.disjoint_union_all([nx.ring_of_cliques(3, 6), nx.complete_graph(9)])
    nx.set_node_attributes(graph, {v: f"t{min(v // 6, 3)}" for v in graph}, "team")
    network = netcd.from_networkx(graph, attributes=["team"])
    result = hierarchy(network, attributes=["team"], resolution=0.1)
    assert result.summary["per_level"] == [2, 3]
    for level in (0, 1):
        table = netcd.communities.describe(network, groups=result.at(level), attributes=["team"])
        traits = dict(table.frame["community", "traits"].iter_rows())
        for row in result.communities.filter(pl.col("level") == level).iter_rows(named=True):
            assert row["traits"] == traits[row["id"]]
    assert result.communities["traits"][2].to_list() == ["team=t0 100% (all 22%)"]


def test_bad_requests_are_refused():
    network = network_of(nx.path_graph(4))
    with pytest.raises(UsageError, match="max_size"):
        hierarchy(network, max_size=0)
    with pytest.raises(InputError, match="none of this network's nodes"):
        hierarchy(network, start=hierarchy(network_of(nx.path_graph("ab"))))
    with pytest.raises(UsageError, match="level"):
        hierarchy(network).at(-1)


def test_the_icicle_puts_each_part_below_its_parent():
    result = hierarchy(network_of(clustered(size=150)))
    [bars] = dict(charts_of(result))["levels"].spec["data"]
    starts = np.array(bars["base"])
    ends, parts = starts + result.sizes, np.flatnonzero(result.parents >= 0)
    assert bars["y"] == result.levels.tolist()
    assert (starts[parts] >= starts[result.parents[parts]]).all()
    assert (ends[parts] <= ends[result.parents[parts]]).all()
    assert len(set(zip(bars["y"], starts, strict=True))) == len(starts)
    assert [bar.get_x() for bar in result.plot().patches] == bars["base"]


def test_the_command_gives_members_or_communities(cli, fixtures):
    edges = fixtures / "karate" / "edges.csv"
    line = "communities", "hierarchy", "--file", edges, "--undirected", "--json"
    result = hierarchy(netcd.read(edges, directed=False))
    assert result.to_frame().columns == ["node", "level", "community", "parent"]
    assert cli(*line).json["rows"] == result.to_frame().to_dicts()
    assert cli(*line, "--communities").json["rows"] == result.communities.to_dicts()
