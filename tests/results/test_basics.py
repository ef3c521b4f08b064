"""Lookup, conversion and reuse of results. test_catalog.py checks the basics of every method."""

import numpy as np
import polars as pl
import pytest

import netcd
from netcd import centrality, classify, communities, decomposition, links, matrices, selection
from netcd.errors import UndefinedError, UsageError

NODES = "id,name,side\n0,Ann,x\n1,Bob,x\n2,Cy,\n3,Di,y\n4,Ed,y\n5,Flo,\n"
EDGES = "source,target,w\n0,1,1\n1,2,2\n0,2,3\n2,3,0.5\n3,4,1\n4,5,2\n3,5,3\n5,5,4\n"


@pytest.fixture
def read(file):
    options = {"nodes": file(NODES, "nodes.csv"), "weight": "w", "attributes": "side"}
    return lambda directed=False: netcd.read(file(EDGES), directed=directed, **options)


def test_a_node_is_found_by_key_or_name(read):
    degrees = centrality.degree(read())
    assert degrees["Ann"] == degrees["0"] == degrees[0] == degrees["Node:0"] == 4
    with pytest.raises(KeyError, match="Did you mean 'Ann'"):
        degrees["Anne"]
    with pytest.raises(TypeError):
        list(degrees)


def test_a_node_that_was_not_chosen_has_no_value(read):
    chosen = selection.top(read(), relevance="degree", k=1)
    assert (chosen["Flo"], chosen["Ann"]) == (1, None)
    assert [name in chosen for name in ("Flo", "Ann", "nobody")] == [True, False, False]


def test_a_pair_is_found_either_way_round_unless_directed(read):
    found = links.common_neighbors(read(), pairs=[("Ann", "Di")])
    assert found["Ann", "Di"] == found["Di", "Ann"] == found["Ann"]["3"] == found.values[0]
    assert found["Ann", "Ed"] is None
    crossings = centrality.edge_betweenness(read(directed=True))
    assert (crossings["Cy", "Di"], crossings["Di", "Cy"]) == (9, None)
    adjacency = matrices.adjacency(read(directed=True))
    assert (adjacency["Ann"], adjacency["Bob", "Ann"]) == ({"1": 1, "2": 3}, 0)


@pytest.mark.parametrize("directed", [False, True])
def test_an_adjacency_matrix_gives_its_network_back(read, directed):
    network = read(directed)
    assert matrices.adjacency(network).to_network().fingerprint == network.fingerprint


def test_a_matrix_keeps_its_direction_and_needs_nodes_on_both_sides(read):
    walk = matrices.walk(read())
    assert np.allclose(walk.to_network().adjacency.toarray(), walk.to_numpy())
    with pytest.raises(UndefinedError, match="nodes by nodes"):
        matrices.incidence(read()).to_network()


def test_bridges_and_edge_scores_become_networks(read):
    assert matrices.adjacency(netcd.structure.bridges(read()).to_network())["Di"] == {"2": 1}
    assert matrices.adjacency(centrality.edge_betweenness(read()).to_network())["Di", "Cy"] == 9


@pytest.mark.parametrize(
    "grouped",
    [
        lambda network: classify.propagation(network, predict="side"),
        lambda network: decomposition.pddp(network, matrix="adjacency", rank=2),
        lambda network: decomposition.pddp(network, matrix="adjacency", rank=2).clusters,
    ],
)
def test_whatever_groups_nodes_serves_as_groups(read, grouped):
    network = read()
    groups = grouped(network)
    sizes = communities.describe(network, groups=groups).to_frame()["size"]
    assert (len(sizes), sizes.sum()) == (2, 6)
    assert sorted(netcd.profile(network, by=groups).to_frame()["nodes"]) == sorted(sizes)


def test_scores_are_no_groups(read):
    with pytest.raises(UsageError, match="does not put nodes in groups"):
        communities.describe(read(), groups=centrality.degree(read()))


def test_pandas_gets_the_same_rows(read):
    pytest.importorskip("pandas")
    for result in (centrality.degree(read()), netcd.structure.unusual(read())):
        assert result.to_pandas().to_dict("records") == result.to_frame().to_dicts()


@pytest.mark.parametrize(
    ("shape", "parts", "said"),
    [
        (netcd.NodeScores, [np.ones(5)], "5 entries in `values` for 6 nodes"),
        (netcd.Partition, [np.zeros(1, int)], "1 entry in `values` for 6 nodes"),
        (netcd.Embedding, [np.ones((2, 6))], "2 entries in `values` for 6 nodes"),
        (netcd.EdgeScores, [np.ones(6)], "6 entries in `values` for 8 edges"),
        (netcd.Selection, [np.arange(2), np.ones(6)], "6 entries in `values` for 2 positions"),
        (netcd.Links, [np.arange(2), np.arange(3), np.ones(2)], "`targets` for 2 sources"),
    ],
)
def test_a_result_with_values_of_the_wrong_length_is_refused(read, shape, parts, said):
    with pytest.raises(UsageError, match=f"{shape.__name__} got .*{said}"):
        shape(read(), *parts)


def test_further_columns_and_measures_must_have_the_right_length_too(read, file):
    with pytest.raises(UsageError, match="`columns` for 1 position"):
        netcd.Selection(read(), np.arange(1), np.ones(1), columns=(pl.Series("why", [1, 2]),))
    other = centrality.degree(netcd.read(file("source,target\na,b\n", "pair.csv")))
    with pytest.raises(UsageError, match="2 entries in `measures` for 6 nodes"):
        netcd.results.Scores(read(), {"degree": other})


@pytest.mark.parametrize("shape", [netcd.Partition, netcd.NodeScores])
@pytest.mark.parametrize(
    "values",
    [[2, 0, 2, 1, 0, 1], np.arange(6) % 2 == 0, np.array([1, np.nan, 0, 2, 0, 1]), np.zeros(6)],
)
def test_values_made_by_hand_come_in_order_whatever_their_type(read, shape, values):
    network, sign = read(), 1 if shape is netcd.Partition else -1
    given = [row for row in zip(network.ids, map(float, values), strict=True) if row[1] >= 0]
    rows = shape(network, values).to_frame()[:, :2].drop_nulls().rows()
    assert rows == sorted(given, key=lambda row: sign * row[1])
