import json

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import block_diag, csr_array

import netcd
from netcd.errors import UndefinedError
from netcd.structure import unusual
from netcd.structure._shapes import shape_of


def hung(graph, name, part, ties):
    """Add `part`, with a tie for each pair of a node in it and one outside. Gives its nodes."""
    part = nx.relabel_nodes(part, lambda node: f"{name}{node}")
    graph.add_edges_from([*part.edges, *((f"{name}{inner}", outer) for inner, outer in ties)])
    return frozenset(part)


def planted():
    """A random core that has nothing unusual, and the region and kind of each addition."""
    graph = nx.random_regular_graph(6, 150, seed=1)
    branches = nx.disjoint_union(nx.path_graph(2), nx.path_graph(2))
    shared = [(twin, outer) for twin in range(4) for outer in (20, 21, 22)]
    additions = [
        ("low", "clique", nx.complete_graph(8), [(0, 1), (1, 2)]),
        ("high", "star", nx.star_graph(12), [(0, 3), (0, 9)]),
        ("high", "two-sided clique", nx.complete_bipartite_graph(3, 4), [(0, 4)]),
        ("high", "chain", nx.path_graph(6), [(0, 5)]),
        ("middle", "twins", nx.empty_graph(4), shared),
        ("middle", "linked twins", nx.path_graph(2), [(0, 30), (0, 31), (1, 30), (1, 31)]),
        ("middle", "leaves", nx.empty_graph(3), [(leaf, 40) for leaf in range(3)]),
        ("middle", "repeated branches", branches, [(0, 50), (0, 51), (2, 50), (2, 51)]),
        ("detached", "ring", nx.cycle_graph(5), []),
    ]
    return graph, {hung(graph, kind, *rest): (region, kind) for region, kind, *rest in additions}


def rows_of(graph, **options):
    return unusual(netcd.from_networkx(graph), **options).to_frame().to_dicts()


def test_each_planted_structure_is_found_and_named_and_nothing_else():
    graph, expected = planted()
    graph = nx.relabel_nodes(graph, str)
    graph.add_node("lone")
    result = unusual(netcd.from_networkx(graph))
    rows = result.to_frame().to_dicts()
    # A star's hub may count its neighbours in the core among its points.
    found = {frozenset(row["nodes"]) - {"3", "9"}: (row["region"], row["kind"]) for row in rows}
    assert found == expected
    assert result.summary["lone_nodes"] == 1
    for row in rows:
        assert row["inner_edges"] == graph.subgraph(row["nodes"]).number_of_edges()
        assert row["outer_edges"] == nx.cut_size(graph, row["nodes"])


@pytest.mark.parametrize("weighted", [False, True])
def test_eigenvalues_and_localisation_are_those_of_dense_eigenvectors(weighted):
    graph, _ = planted()
    graph.add_edges_from([("clique3", "clique3"), (7, 7)])
    weights = np.random.default_rng(0).uniform(1, 2, graph.size())
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "w")
    network = netcd.from_networkx(graph, weight="w" if weighted else None)
    values, vectors = np.linalg.eigh(netcd.matrices.normalized_laplacian(network).values.toarray())
    result = unusual(network)
    assert {"low", "high", "middle", "detached"} == set(result.figures["region"])
    for members, row in zip(result.positions, result.figures.to_dicts(), strict=True):
        space = vectors[members][:, np.abs(values - row["eigenvalue"]) < 1e-9]
        assert row["localisation"] == pytest.approx(np.linalg.norm(space, 2) ** 2)
        assert row["residual"] < 1e-9


def test_beyond_the_surroundings_a_true_eigenvalue_lies_within_the_residual():
    graph = nx.random_regular_graph(4, 700, seed=2)
    hung(graph, "clique", nx.complete_graph(7), [(0, 1), (1, 2)])
    hung(graph, "star", nx.star_graph(20), [(0, 3)])
    network = netcd.from_networkx(graph)
    values, vectors = np.linalg.eigh(netcd.matrices.normalized_laplacian(network).values.toarray())
    result = unusual(network)
    assert result.figures["kind"].to_list() == ["clique", "star"]
    for members, row in zip(result.positions, result.figures.to_dicts(), strict=True):
        nearest = np.abs(values - row["eigenvalue"]).argmin()
        assert abs(values[nearest] - row["eigenvalue"]) <= row["residual"] < 0.05
        assert row["localisation"] == pytest.approx(np.sum(vectors[members, nearest] ** 2), abs=0.1)


@pytest.fixture(scope="module")
def coauthors(shared):
    path = shared / "data" / "ca-GrQc" / "ca-GrQc.txt"
    return netcd.read(path, directed=False).adjacency


@pytest.mark.parametrize(("size", "within"), [(6, 9), (12, 4), (30, 1)])
def test_a_clique_hung_on_a_real_network_by_two_edges_is_among_the_first(coauthors, size, within):
    n = coauthors.shape[0]
    ties = block_diag([coauthors, csr_array(1 - np.eye(size))], format="lil")
    anchors = np.random.default_rng(size).choice(np.flatnonzero(coauthors.sum(axis=1) > 5), 2)
    ties[anchors, [n, n + 1]] = ties[[n, n + 1], anchors] = 1
    result = unusual(netcd.from_scipy(csr_array(ties), directed=False), regions="low")
    assert {str(node) for node in range(n, n + size)} in map(set, result.nodes[:within])


@pytest.mark.parametrize(
    "graph",
    [
        nx.random_regular_graph(5, 200, seed=3),
        nx.grid_2d_graph(20, 20, periodic=True),
        nx.empty_graph(3),
    ],
    ids=["random", "torus", "lone nodes"],
)
def test_a_network_that_is_alike_everywhere_has_nothing_unusual(graph):
    assert rows_of(nx.convert_node_labels_to_integers(graph), max_size=10) == []


def test_cliques_that_share_their_eigenvectors_are_each_reported():
    rows = rows_of(nx.ring_of_cliques(9, 7), regions="low")
    assert [(row["kind"], row["size"], row["outer_edges"]) for row in rows] == [
        ("clique", 7, 2)
    ] * 9
    assert all(row["eigenvalue"] > 0 and row["localisation"] < 0.25 for row in rows)


def test_twins_of_any_number_are_one_structure():
    (row,) = rows_of(nx.star_graph(3000))
    assert (row["kind"], row["size"], row["eigenvalue"]) == ("leaves", 3000, 1)


def test_heavy_ties_make_a_structure_and_negative_ones_are_refused():
    graph = nx.complete_graph(30)
    nx.set_edge_attributes(graph, 1.0, "w")
    nx.set_edge_attributes(graph.subgraph(range(5)), 500.0, "w")
    assert unusual(netcd.from_networkx(graph, weight="w")).nodes[0] == list("01234")
    graph.edges[0, 1]["w"] = -1.0
    with pytest.raises(UndefinedError, match="negative"):
        unusual(netcd.from_networkx(graph, weight="w"))


def test_direction_and_the_order_of_edges_are_ignored():
    graph, _ = planted()
    assert rows_of(nx.DiGraph(list(graph.edges)[::-1])) == rows_of(graph)


def test_options_narrow_the_search():
    graph, _ = planted()
    rows = rows_of(graph, regions=["middle", "high"], per_region=1, max_size=7)
    assert [row["region"] for row in rows] == ["high", "middle"]
    assert rows[0]["kind"] == "two-sided clique"  # the star is too large


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (nx.complete_graph(3), "triangle"),
        (nx.balanced_tree(2, 2), "tree"),
        (nx.complete_multipartite_graph(2, 2, 2), "near-clique"),
        (nx.ladder_graph(4), "two-sided group"),
        (nx.wheel_graph(9), "group around a hub"),
        (nx.Graph([*nx.star_graph(6).edges, (1, 2)]), "near-star"),
        (nx.petersen_graph(), "group"),
    ],
)
def test_shapes_have_plain_names(graph, words):
    assert shape_of(nx.to_numpy_array(graph) > 0) == words


def test_the_command_shows_names_and_writes_ranks_on_members_alone(db, cli, file):
    graph, _ = planted()
    edges = file("\n".join(["source,target", *(f"{u},{v}" for u, v in graph.edges)]))
    nodes = file("id,name\nclique0,First", "nodes.csv")
    assert cli("import", edges, "--nodes", nodes, "--undirected").code == 0
    assert len(cli("structure", "unusual", "--write").rows) == 9
    (row,) = cli("structure", "unusual", "--region", "low", "--write").rows
    assert json.loads(row["names"])[:2] == ["First", "clique1"]
    stored = db.query("MATCH (n) WHERE n.unusual IS NOT NULL RETURN n.id AS id, n.unusual AS rank")
    assert {r["id"]: r["rank"] for r in stored} == dict.fromkeys(json.loads(row["nodes"]), 1)
