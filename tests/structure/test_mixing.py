"""Mixing against NetworkX, igraph and published values."""

import logging

import igraph
import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.report.conclusions import conclusion_of
from netcd.structure import mixing
from tests.plotted import kinds_of, new_axes

BOTH = pytest.mark.parametrize("directed", [False, True])


def sample(directed, **values):
    random = np.random.default_rng(1)
    graph = nx.gnm_random_graph(40, 150, seed=1, directed=directed)
    for node, data in graph.nodes(data=True):
        data.update(kind="abc"[random.integers(3)], size=random.normal())
        data.update({name: value(node) for name, value in values.items()})
    for *_, data in graph.edges(data=True):
        data["w"] = random.uniform(0.5, 3)
    return graph


@BOTH
def test_categories_agree_with_networkx(directed):
    graph = sample(directed)
    result = mixing(netcd.from_networkx(graph), by="kind")
    matrix = nx.attribute_mixing_matrix(graph, "kind", mapping={"a": 0, "b": 1, "c": 2})
    assert result.matrix.toarray() == pytest.approx(matrix)
    assert result["a", "b"] == result["a"]["b"] == pytest.approx(matrix[0, 1])
    assert result.frame["expected"].to_numpy() == pytest.approx(
        np.outer(matrix.sum(1), matrix.sum(0)).ravel()
    )
    r = nx.attribute_assortativity_coefficient(graph, "kind")
    assert result.details["assortativity"] == pytest.approx(r)


@BOTH
@pytest.mark.parametrize("weight", [None, "w"])
def test_modularity_and_ei_indices_count_weights_and_loops(directed, weight):
    graph = sample(directed)
    graph.add_edge(0, 0, w=2.0)
    result = mixing(netcd.from_networkx(graph, weight=weight), by="kind", per_group=True)
    parts = [{n for n, kind in graph.nodes("kind") if kind == one} for one in "abc"]
    assert result.details["modularity"] == pytest.approx(
        nx.community.modularity(graph, parts, weight)
    )
    inside = np.array([graph.subgraph(part).size(weight) for part in parts])
    outside = np.array([nx.cut_size(graph, part, set(graph) - part, weight) for part in parts])
    assert result.details["ei_index"] == pytest.approx(1 - 2 * inside.sum() / graph.size(weight))
    assert result.frame["ei_index"].to_numpy() == pytest.approx(
        (outside - inside) / (outside + inside)
    )


@BOTH
def test_numbers_and_degrees_agree_with_networkx(directed):
    graph = sample(directed)
    network = netcd.from_networkx(graph)
    result = mixing(network, by="size")
    r = nx.numeric_assortativity_coefficient(graph, "size")
    assert result.details["assortativity"] == pytest.approx(r)
    assert (result.matrix.shape, result.details.get("ei_index")) == ((10, 10), None)
    r = nx.degree_assortativity_coefficient(graph)
    assert mixing(network).details["assortativity"] == pytest.approx(r)


def test_a_weight_counts_as_so_many_edges():
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {node: node**0.5 for node in graph}, "size")
    repeated = igraph.Graph([(a, b) for a, b, w in graph.edges(data="weight") for _ in range(w)])
    result = mixing(netcd.from_networkx(graph, weight="weight"), by="size")
    r = repeated.assortativity([node**0.5 for node in graph], directed=False)
    assert result.details["assortativity"] == pytest.approx(r)


@pytest.mark.parametrize(
    ("by", "oracle"),
    [
        ("kind", nx.attribute_assortativity_coefficient),
        ("size", nx.numeric_assortativity_coefficient),
    ],
)
def test_nodes_without_a_value_are_left_out(by, oracle):
    graph = sample(False)
    for node in range(5):
        del graph.nodes[node][by]
    details = mixing(netcd.from_networkx(graph), by=by).details
    assert details["assortativity"] == pytest.approx(oracle(graph.subgraph(range(5, 40)), by))
    assert details["without_value"] == 5


@pytest.mark.parametrize(
    ("value", "taken", "other"),
    [
        (lambda n: n % 12, "categories", "numbers"),
        (lambda n: 1990 + n % 15, "numbers", "categories"),
    ],
)
def test_whole_numbers_say_how_they_were_read_and_can_be_read_otherwise(
    value, taken, other, caplog
):
    graph = sample(False, x=value)
    network = netcd.from_networkx(graph)
    with caplog.at_level(logging.INFO, "netcd"):
        assert mixing(network, by="x").details["read_as"] == taken
    assert f"x is read as {taken}" in caplog.text
    oracle = nx.attribute_assortativity_coefficient
    oracle = nx.numeric_assortativity_coefficient if other == "numbers" else oracle
    found = mixing(network, by="x", read_as=other).details["assortativity"]
    assert found == pytest.approx(oracle(graph, "x"))


def test_a_method_and_its_result_give_the_same_groups():
    network = netcd.from_networkx(sample(False))
    found = netcd.communities.leiden(network)
    for by in ("leiden", found):
        assert mixing(network, by=by).details["modularity"] == pytest.approx(
            found.details["modularity"]
        )


def test_many_categories_give_only_the_cells_that_hold_edges():
    graph = nx.path_graph(3000)
    nx.set_node_attributes(graph, {node: f"g{node // 2}" for node in graph}, "pair")
    result = mixing(netcd.from_networkx(graph), by="pair")
    assert len(result) == 1500 + 2 * 1499
    assert "20 of 1,500" in result.plot(new_axes(), top=20).get_xlabel()


def test_what_has_no_meaning_is_said():
    network = netcd.from_networkx(sample(False, same=lambda _: "x"))
    result = mixing(network, by="same")
    assert (result.details.get("assortativity"), result.details["ei_index"]) == (None, -1)
    assert "undefined" in conclusion_of(result)
    with pytest.raises(InputError, match="not a number"):
        mixing(network, by="kind", read_as="numbers")
    with pytest.raises(UsageError, match="no groups"):
        mixing(network, by="size", per_group=True)
    star = nx.star_graph(3)
    star.nodes[0]["kind"] = "hub"
    with pytest.raises(UndefinedError, match="No edge joins"):
        mixing(netcd.from_networkx(star), by="kind")


def test_the_conclusion_compares_with_chance():
    result = mixing(netcd.from_networkx(nx.karate_club_graph(), unweighted=True), by="club")
    assert conclusion_of(result).endswith(
        "86% of the edges lie within groups, against 50% by chance."
    )
    assert kinds_of(result) == ["matrix", "ei-index"]


def test_political_books_have_their_reference_values(shared):
    details = mixing(netcd.read(shared / "data/polbooks/polbooks.gml"), by="value").details
    assert details["assortativity"] == pytest.approx(0.723308, abs=1e-6)
    assert details["modularity"] == pytest.approx(0.414940, abs=1e-6)
