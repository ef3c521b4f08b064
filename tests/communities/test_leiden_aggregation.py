"""The steps of Leiden, each against its definition."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from scipy.sparse.csgraph import connected_components

import netcd
from netcd.kernels.communities.leiden import move, refined, shuffled
from netcd.kernels.communities.leiden_aggregation import Level, connected, contracted
from netcd.kernels.csr import rows_of


def level_of(nodes, seed=0):
    ties = random_array((nodes, nodes), density=4 / nodes, rng=seed, format="csr")
    ties = ties + ties.T
    return Level(*rows_of(ties), np.random.default_rng(seed).random((nodes, 2)) / nodes**0.5)


def matrix(level):
    """Without loops, and with parallel arcs added up."""
    n = len(level.mass)
    ties = csr_array((level.weights, level.indices, level.indptr), shape=(n, n)).tocoo()
    apart = ties.row != ties.col
    return csr_array((ties.data[apart], (ties.row[apart], ties.col[apart])), shape=(n, n))


def members(groups):
    return csr_array((np.ones(len(groups)), (np.arange(len(groups)), groups)))


def quality(level, groups):
    inside = members(groups).T @ matrix(level) @ members(groups)
    return inside.trace() - 2 * (members(groups).T @ level.mass).prod(axis=1).sum()


@pytest.mark.parametrize("sweeps", [1, 2, 100])
def test_moves_report_the_rise_in_quality(sweeps):
    level, order = level_of(300), np.arange(300, dtype=np.uint32)
    groups = order % 7
    before = quality(level, groups)
    gain = move(level, groups, order, np.zeros(1, bool), sweeps)
    assert gain > 0
    assert gain == pytest.approx(quality(level, groups) - before)


@pytest.mark.parametrize("count", [5, 2**15 + 5000])
def test_contracting_adds_up_ties_and_masses(count):
    level = level_of(2 * count + 20)
    parts = np.random.default_rng(1).permutation(len(level.mass)).astype(np.uint32) % count
    coarse = contracted(level, parts, count)
    expected = members(parts).T @ matrix(level) @ members(parts)
    expected.setdiag(0)
    assert abs(matrix(coarse) - expected).max() < 1e-12
    assert np.allclose(coarse.mass, members(parts).T @ level.mass)


def test_nodes_outside_the_order_stay():
    level, nodes = level_of(300), np.arange(300, dtype=np.uint32)
    groups = nodes % 7
    assert move(level, groups, nodes[100:], np.zeros(1, bool)) > 0
    assert np.array_equal(groups[:100], nodes[:100] % 7)


@pytest.mark.parametrize("n", [1, 50, 3 * 4096 + 2])
def test_an_order_has_each_node_once_and_depends_on_the_seed(n):
    first, second = (shuffled(n, np.random.default_rng(seed)) for seed in range(2))
    assert np.array_equal(np.sort(first), np.arange(n))
    assert n == 1 or (first != second).mean() > 0.8


def components(level, groups):
    return connected_components(csr_array(matrix(level).toarray() * (groups[:, None] == groups)))


def test_groups_fall_into_their_components():
    level, groups = level_of(200), np.arange(200, dtype=np.uint32) % 5
    labels, inside = connected(level, groups)
    assert np.array_equal(labels, components(level, groups)[1])
    ties = csr_array((level.weights, level.indices, level.indptr)).toarray()
    assert inside == pytest.approx(ties[groups[:, None] == groups].sum())


def test_refined_parts_are_connected_and_lie_within_groups():
    level, nodes = level_of(200), np.arange(200, dtype=np.uint32)
    parts = refined(level, nodes % 3, nodes)
    assert np.array_equal(parts % 3, nodes % 3)
    assert components(level, parts)[0] == len(set(parts)) < 150


@pytest.mark.parametrize("directed", [False, True])
def test_iterations_raise_the_modularity_that_is_reported(directed):
    graph = nx.relabel_nodes(nx.gnm_random_graph(600, 3000, seed=0, directed=directed), str)
    graph.add_edge("0", "0")
    network, reached = netcd.from_networkx(graph), []
    for iterations in (1, 2, 10):
        found = netcd.communities.leiden(network, iterations=iterations)
        ids = network.ids.to_numpy()
        groups = [set(ids[found.values == number]) for number in np.unique(found.values)]
        assert all(nx.is_connected(graph.subgraph(group).to_undirected()) for group in groups)
        assert found.summary["modularity"] == pytest.approx(nx.community.modularity(graph, groups))
        reached.append(found.summary["modularity"])
    assert reached[0] < reached[1] < reached[2]


def test_a_resolution_too_high_to_double_still_finds_cliques():
    network = netcd.from_networkx(nx.ring_of_cliques(6, 5))
    found = netcd.communities.leiden(network, quality="cpm", resolution=0.9)
    assert found.summary["sizes"] == [5] * 6
