from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree, procrustes
from scipy.spatial.distance import cdist, pdist

import netcd
from netcd import embeddings
from netcd.embeddings import _tfdp
from netcd.errors import InputError


def drawn(graph, weight=None, **options):
    result = embeddings.layout(netcd.from_networkx(graph, weight=weight), **options)
    found = result.to_dict()
    return np.array([found[str(node)] for node in graph])


def lattice(side):
    return nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))


def test_the_mesh_gives_the_repulsion_of_all_pairs():
    at = np.random.default_rng(0).normal(0, 6, (2, 500)).astype(np.float32)
    force, apart = np.empty_like(at), at[:, :, None] - at[:, None]
    _tfdp.repel_on_mesh(at, force)
    exact = (apart / (1 + np.square(apart).sum(axis=0)) ** 2).sum(axis=2)
    assert np.linalg.norm(force - exact) < 0.06 * np.linalg.norm(exact)


@pytest.mark.parametrize("side", [10, 33])
def test_a_lattice_is_drawn_as_one(side):
    assert procrustes(list(np.ndindex(side, side)), drawn(lattice(side)))[2] < 0.02


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.star_graph(60),
        nx.complete_graph(20),
        nx.complete_bipartite_graph(2, 30),
        nx.balanced_tree(3, 4),
        nx.empty_graph(9),
        nx.DiGraph([(0, 0), (0, 1), (2, 1)]),
    ],
)
def test_no_node_lies_on_another(graph):
    assert pdist(drawn(graph)).min() > 0.45


def test_components_fill_their_own_discs_around_the_largest():
    shapes = [nx.path_graph(2)] * 20 + [nx.star_graph(8), lattice(10), nx.empty_graph(30)]
    graph = nx.disjoint_union_all(shapes)
    points, discs = drawn(graph), []
    for nodes in sorted(nx.connected_components(graph), key=len, reverse=True):
        own = points[list(nodes)]
        centre = (own.min(axis=0) + own.max(axis=0)) / 2
        discs.append((centre, np.linalg.norm(own - centre, axis=1).max()))
        assert discs[-1][1] == pytest.approx(np.sqrt(len(nodes)) - 1)
    assert discs[0][0] == pytest.approx([0, 0])
    assert all(np.linalg.norm(a - b) > r + s for (a, r), (b, s) in combinations(discs, 2))
    assert np.linalg.norm(points, axis=1).max() < 1.7 * discs[0][1]


def test_a_long_chain_leaves_the_rest_room():
    graph = nx.barabasi_albert_graph(2000, 3, seed=0)
    nx.add_path(graph, range(1999, 2080))
    points = netcd.embeddings.layout(netcd.from_networkx(graph)).values
    bulk = np.ptp(np.quantile(points, [0.05, 0.95], axis=0), axis=0)
    assert bulk.max() > 0.4 * np.ptp(points, axis=0).max()


def test_strong_edges_are_short():
    ring = nx.cycle_graph(12)
    nx.set_edge_attributes(ring, {(v, (v + 1) % 12): 1 + 9 * (v % 2) for v in ring}, "w")
    points = drawn(ring, "w")
    lengths = np.linalg.norm(points - np.roll(points, -1, axis=0), axis=1)
    assert lengths[1::2].max() < 0.7 * lengths[::2].min()


def test_threads_change_no_digit(monkeypatch):
    monkeypatch.setattr(_tfdp, "_CHUNK", 300)
    graph, found = nx.barabasi_albert_graph(1100, 2, seed=0), []
    for threads in (1, 3):
        with netcd.running(threads=threads):
            found.append(drawn(graph, iterations=20))
    np.testing.assert_array_equal(*found)


def test_old_nodes_stay_and_new_ones_join_their_neighbours():
    graph = nx.connected_caveman_graph(6, 6)
    earlier, before = embeddings.layout(netcd.from_networkx(graph), seed=3), drawn(graph, seed=3)
    graph.add_edges_from([(36, 2), (36, 3), (37, 36), (38, 39)])
    after = drawn(graph, start=earlier)
    assert np.linalg.norm(after[:36] - before, axis=1).max() < 0.3 * before.std()
    assert cdist(after[36:38], after[:36]).argmin(axis=1).max() < 6
    assert KDTree(after).query(after, 2)[0][:, 1].min() > 0.3
    assert cdist(after[38:], after[:38]).min() > 0.7


@pytest.mark.parametrize("unit", [1e-4, 500])
def test_stored_positions_keep_their_unit_and_origin(unit):
    graph = lattice(6)
    stored = unit * (np.array(list(np.ndindex(6, 6))) + 100.0)
    nx.set_node_attributes(graph, {v: stored[v].tolist() for v in graph if v != 14}, "place")
    assert np.abs(drawn(graph, start="place") - stored).max() < 0.5 * unit


def test_a_start_has_two_dimensions():
    network = netcd.from_networkx(nx.karate_club_graph())
    with pytest.raises(InputError, match="two numbers"):
        embeddings.layout(network, start=embeddings.spectral(network, dimensions=3))
