from collections import Counter

import networkx as nx
import pytest

import netcd
from netcd.selection import per_community
from tests.selection.drawn import KINDS, drawn

BY_TEAM = {"groups": "property:team", "relevance": "property:worth"}


def one_at_a_time(graph, k, quota, first):
    team, worth = (dict(graph.nodes(data=name)) for name in ("team", "worth"))
    sizes, chosen = Counter(team.values()), list(first)

    def claim(v):
        places = sum(team[u] == team[v] for u in chosen)
        return -places if quota == "equal" else sizes[team[v]] / (2 * places + 1), worth[v]

    while len(chosen) < k:
        chosen.append(max((v for v in sorted(graph) if v not in chosen), key=claim))
    return chosen


@pytest.mark.parametrize("first", [[], ["09", "04", "30"]])
@pytest.mark.parametrize("quota", ["equal", "proportional"])
@pytest.mark.parametrize("seed", range(3))
def test_places_go_to_the_groups_one_at_a_time(seed, quota, first):
    network, graph = drawn("undirected", seed)
    chosen = per_community(network, k=35, quota=quota, include=first, **BY_TEAM)
    assert chosen.nodes == one_at_a_time(graph, 35, quota, first)
    assert chosen.to_frame()["group"].to_list() == [graph.nodes[v]["team"] for v in chosen.nodes]


def test_each_clique_gets_a_place_by_default():
    chosen = per_community(netcd.from_networkx(nx.ring_of_cliques(5, 6)), k=5)
    assert sorted(int(node) // 6 for node in chosen.nodes) == [0, 1, 2, 3, 4]
    assert chosen.summary["groups"] == chosen.summary["groups_reached"] == 5


@pytest.mark.parametrize("kind", KINDS)
def test_the_default_groups_work_on_any_kind_of_network(kind):
    assert per_community(drawn(kind)[0], k=3).summary["groups_reached"] == 3


def test_nodes_in_no_group_are_passed_over(file, caplog):
    nodes = file("id,team,worth\na,,9\nb,x,1\nc,y,2", "nodes.csv")
    network = netcd.read(file("source,target\na,b\na,c"), nodes=nodes, attributes="*")
    assert per_community(network, k=2, **BY_TEAM).nodes == ["c", "b"]
    assert "in no group" in caplog.text
