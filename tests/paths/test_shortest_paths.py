import itertools

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.errors import UndefinedError, UsageError
from netcd.paths import distances, shortest

ROADS = "source,target,km\na,b,1\nb,c,2\na,c,50\nx,y,1\n"


def random_graph(directed):
    graph = nx.relabel_nodes(nx.gnm_random_graph(30, 75, seed=3, directed=directed), str)
    lengths = np.random.default_rng(0).integers(1, 9, 75).tolist()
    nx.set_edge_attributes(graph, dict(zip(graph.edges, lengths, strict=True)), "km")
    graph.add_node("alone")
    return graph


def read(graph, weight):
    options = {"weight": weight, "weight_means": "distance"} if weight else {}
    return netcd.from_networkx(graph, **options)


@pytest.mark.parametrize("weight", [None, "km"])
@pytest.mark.parametrize("directed", [False, True])
def test_the_k_shortest_are_as_long_as_those_of_networkx(directed, weight):
    graph = random_graph(directed)

    def length(path):
        assert nx.is_simple_path(graph, path)
        return nx.path_weight(graph, path, weight) if weight else len(path) - 1

    found = shortest(read(graph, weight), from_=0, to=7, k=6)
    expected = itertools.islice(nx.shortest_simple_paths(graph, "0", "7", weight), 6)
    assert list(map(length, found.paths)) == list(map(length, expected))
    assert len({tuple(path) for path in found.paths}) == 6
    assert found.to_frame().rows() == [
        (number, step, node, length(path[: step + 1]))
        for number, path in enumerate(found.paths, 1)
        for step, node in enumerate(path)
    ]
    assert found.nodes == shortest(read(graph, weight), from_=0, to=7).nodes


@pytest.mark.parametrize("weight", [None, "km"])
@pytest.mark.parametrize("direction", ["out", "in"])
def test_distances_are_those_from_the_nearest_start(direction, weight):
    graph = random_graph(directed=True)
    found = distances(read(graph, weight), from_=["0", "5"], direction=direction)
    graph = graph.reverse() if direction == "in" else graph
    expected = nx.multi_source_dijkstra_path_length(graph, {"0", "5"}, weight=weight or "none")
    assert found.to_dict() == {node: expected.get(node) for node in graph}
    for node, distance, nearest in found.to_frame().head(len(expected)).rows():
        assert nx.shortest_path_length(graph, nearest, node, weight) == distance
    assert found.to_frame().row(-1) == ("alone", None, None)
    assert [column.name for column in found.properties("far")] == ["far", "far_nearest"]


def test_a_weight_is_never_taken_for_a_strength_unasked(file):
    roads = netcd.read(file(ROADS), weight="km")
    for method, ends in ((shortest, {"to": "c"}), (distances, {})):
        with pytest.raises(UsageError, match="far or near"):
            method(roads, from_="a", **ends)
    strongest = shortest(roads, from_="a", to="c", reciprocal=True)
    assert strongest.to_frame().rows() == [(0, "a", 0), (1, "c", 1 / 50)]


def test_ends_may_be_several_or_the_same(file):
    roads = netcd.read(file(ROADS), weight="km", weight_means="distance")
    assert shortest(roads, from_="a", to="a", k=2).paths == [["a"]]
    assert shortest(roads, from_=["a", "b"], to=["c", "y"], k=5).paths == [["b", "c"], ["a", "c"]]
    assert shortest(roads, from_="b", to="c").properties("s")[0].to_list()[:3] == [None, 0, 1]
    with pytest.raises(UndefinedError, match="different components"):
        shortest(roads, from_="a", to="x")


def test_the_command_suggests_ignoring_direction_where_that_helps(file, cli):
    command = ["paths", "shortest", "--file", file(ROADS), "--from", "c", "--to", "a"]
    assert "--undirected" in cli(*command).err
    assert cli(*command, "--undirected").out.split()[0].startswith("step")


def test_a_study_spells_the_start_from(file):
    file(ROADS, "roads.csv")
    text = 'format = 2\n[projections.all]\nfile = "roads.csv"\n[steps.way]\n'
    text += 'method = "paths.shortest"\nfrom = "a"\nto = "c"\n'
    assert netcd.study.run(file(text, "study.toml")).results["way"].nodes == ["a", "c"]
