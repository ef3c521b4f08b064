import math
from collections import Counter
from itertools import pairwise

import networkx as nx
import pytest

import netcd
from netcd.errors import UndefinedError
from netcd.paths import main


@pytest.mark.parametrize("seed", range(4))
def test_no_search_path_has_a_larger_sum_of_counts(seed):
    pairs = nx.gnm_random_graph(14, 32, seed=seed).edges
    graph = nx.DiGraph([(str(max(pair)), str(min(pair))) for pair in pairs])
    oldest = [node for node in graph if not graph.out_degree(node)]
    newest = [node for node in graph if not graph.in_degree(node)]
    every = [path for node in newest for path in nx.all_simple_paths(graph, node, oldest)]
    counts = Counter(edge for path in every for edge in pairwise(path))
    sums = {tuple(path[::-1]): sum(map(counts.get, pairwise(path))) for path in every}
    found = main(netcd.from_networkx(graph))
    assert sums[tuple(found.nodes)] == max(sums.values())
    shares = [sum(node in path for path in every) / len(every) for node in found.nodes]
    assert found.to_frame()["share"].to_list() == pytest.approx(shares)


def test_counts_beyond_the_range_of_floats_do_not_overflow():
    graph = nx.DiGraph([(i, i - back) for i in range(2000) for back in (1, 2) if i >= back])
    found = main(netcd.from_networkx(graph))
    assert found.nodes == list(map(str, range(2000)))
    fibonacci = 2000 * math.log10((1 + 5**0.5) / 2) - math.log10(5**0.5)
    assert found.details["log10_search_paths"] == pytest.approx(fibonacci)


def test_a_small_cycle_is_one_step_unless_dates_break_it():
    graph = nx.DiGraph(["ba", "cb", "bc", "dc", "dd"])
    nx.set_node_attributes(graph, {"a": 1990, "b": 1991, "c": 1992, "d": 1993}, "year")
    network = netcd.from_networkx(graph, attributes="year")
    assert main(network).to_dict() == {"a": 0, "b": 1, "c": 1, "d": 2}
    assert main(network, dates="year").to_dict() == {"a": 0, "b": 1, "c": 2, "d": 3}


def test_one_wrong_citation_does_not_make_one_step_of_a_field():
    graph = nx.DiGraph([(i, j) for i in range(40) for j in range(max(i - 3, 0), i)] + [(2, 37)])
    found = main(netcd.from_networkx(graph))
    assert found.to_dict() == {str(i): i for i in range(40)}
    assert found.details["citations_left_out"] == 1


def test_with_all_cycles_contracted_it_is_the_main_path_of_the_condensation():
    graph = nx.DiGraph([(i, i - back) for i in range(44) for back in (1, 3, 4) if i >= back])
    graph.add_edges_from([(9, 33), (2, 3), (38, 39)])
    acyclic = nx.condensation(graph)
    members = dict(acyclic.nodes(data="members"))
    assert max(map(len, members.values())) == 25
    ends = acyclic.graph["mapping"]
    every = list(nx.all_simple_paths(acyclic, ends[43], ends[0]))
    counts = Counter(edge for path in every for edge in pairwise(path))
    best = max(every, key=lambda path: sum(map(counts.get, pairwise(path))))[::-1]
    found = main(netcd.from_networkx(graph), contract="all")
    assert found.to_dict() == {str(v): i for i, group in enumerate(best) for v in members[group]}
    assert found.details["log10_search_paths"] == pytest.approx(math.log10(len(every)))
    assert (found.details["cycles_contracted"], found.details["citations_left_out"]) == (3, 0)


def test_an_undirected_network_is_refused():
    with pytest.raises(UndefinedError, match="undirected"):
        main(netcd.from_networkx(nx.path_graph(3)))
