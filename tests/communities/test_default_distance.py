"""What clustering and outlier detection choose when only the data is named."""

import networkx as nx
import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import netcd
from netcd.communities import agglomerative, dbscan, kmeans, medoids, single_link
from netcd.communities._partitions import by_size
from netcd.communities._points import NodePoints
from netcd.embeddings._vectors import diffusion_map
from netcd.structure import outliers
from tests.communities.test_kmeans_single_linkage import BLOBS, TRUTH, clustered

INCOMES = np.random.default_rng(0).normal(50_000, 10_000, 60)


@pytest.fixture
def table(file):
    def read(values):
        frame = pl.DataFrame({f"x{n}": column for n, column in enumerate(np.transpose(values))})
        ids = pl.Series([f"{row:03}" for row in range(len(values))])
        return netcd.read(nodes=file(frame.with_columns(id=ids).write_csv()), attributes="x*")

    return read


def documents():
    """Of three topics, and of very unlike lengths."""
    random = np.random.default_rng(0)
    used = (np.arange(60) // 20 == TRUTH[:, None]) & (random.random((60, 60)) < 0.6)
    return used * random.choice([1, 30], (60, 1))


@pytest.mark.parametrize("method", [kmeans, medoids, single_link])
def test_the_default_vectors_are_the_diffusion_map(method):
    network = netcd.from_networkx(nx.gnm_random_graph(40, 120, seed=0))
    named = netcd.Embedding(network, diffusion_map(network).values)
    assert (method(network, k=4).values == method(network, k=4, embedding=named).values).all()


@pytest.mark.parametrize("embedding", [None, "svd:rank=4"])
def test_large_units_swamp_nothing_unless_a_metric_is_named(table, embedding):
    network, given = table(np.c_[BLOBS, INCOMES]), {"attributes": "x*", "embedding": embedding}
    assert (kmeans(network, k=3, **given).values == TRUTH).all()
    by_income = clustered(kmeans, INCOMES[:, None], k=3).values
    assert (kmeans(network, k=3, metric="euclidean", **given).values == by_income).all()


def test_centres_and_given_distances_keep_their_units(table):
    network = table(values := np.c_[BLOBS, INCOMES])
    centres = kmeans(network, k=3, attributes="x*").centres
    assert centres["x3"].to_list() == pytest.approx([INCOMES[g == TRUTH].mean() for g in range(3)])
    expected = by_size(fcluster(linkage(values, "single"), 900, "distance"))
    assert (single_link(network, attributes="x*", within=900).values == expected).all()


@pytest.mark.parametrize("embedding", [None, "svd:rank=3"])
def test_words_group_by_topic_and_not_by_length(table, embedding):
    found = kmeans(table(documents()), k=3, attributes="x*", embedding=embedding)
    assert (found.values == TRUTH).all()


@pytest.mark.parametrize("kind", ["single", "average", "centroid", "complete", "ward"])
def test_outliers_do_not_take_the_default_cut(kind):
    values = [*BLOBS, [900, 0, 0], [0, -2000, 0]]
    assert clustered(agglomerative, values, linkage=kind).values.tolist() == [*TRUTH, 3, 4]


def test_single_link_finds_rings_below_more_outliers_than_it_first_looks_at(monkeypatch):
    monkeypatch.setattr("netcd.communities._single_linkage._FIRST_EXACT", 2)
    turns = np.exp(2j * np.pi * np.random.default_rng(0).random(300))
    points = np.r_[turns[:200] * 5, turns[200:], 50 * np.arange(1, 21)]
    found = clustered(single_link, np.c_[points.real, points.imag]).values
    assert found.tolist() == [0] * 200 + [1] * 100 + list(range(2, 22))


def test_one_cloud_is_not_cut_into_singletons():
    values = np.random.default_rng(0).standard_normal((200, 8))
    assert not clustered(single_link, values).values.any()


def test_a_few_distant_nodes_do_not_fuse_the_dense_regions():
    near = np.r_[np.linspace(0, 1, 60), np.linspace(1.06, 2.06, 50)]
    found = clustered(dbscan, np.r_[near, 100 + np.linspace(0, 1, 8)][:, None]).values
    assert found[[20, 90, 114]].to_list() == [0, 1, 2]


def test_a_radius_that_finds_nothing_is_told_the_scale(caplog):
    with caplog.at_level("INFO", "netcd"):
        clustered(dbscan, 7 * np.arange(30)[:, None], radius=1)
    assert "of 14." in caplog.text


def test_an_outlier_in_small_units_or_in_its_words_comes_first(table):
    values = np.c_[INCOMES, np.r_[1.0, np.linspace(0, 0.01, 59)]]
    assert outliers(table(values), attributes="x*", detector="svm").to_frame()["node"][0] == "000"
    words = np.c_[documents(), np.zeros((60, 5))]
    words[0] = np.arange(65) >= 60
    assert outliers(table(words), attributes="x*").to_frame()["node"][0] == "000"


def test_the_diffusion_map_keeps_every_copy_of_a_repeated_eigenvalue():
    graph = nx.disjoint_union_all([nx.random_regular_graph(12, 60, seed=0)] * 12)
    graph.add_edges_from((60 * copy, "hub") for copy in range(12))
    found = kmeans(netcd.from_networkx(nx.relabel_nodes(graph, str)), k=12).to_dict()
    copies = [{found[str(60 * copy + node)] for node in range(60)} for copy in range(12)]
    assert sorted(map(tuple, copies)) == [(group,) for group in range(12)]


def test_principal_components_keep_the_cosine(table):
    words = np.random.default_rng(0).random((60, 200)) < 0.05
    network = table(words * 1)
    for metric, unit in [(None, True), ("euclidean", False)]:
        cloud = NodePoints.of(network, None, ["x*"], None, (), None, metric)
        assert np.allclose(np.linalg.norm(cloud.reduced(), axis=1), 1) == unit


def test_a_classifier_takes_the_directions_of_sparse_coordinates():
    # Around hubs, the leaves' coordinates are too short for their sign to count.
    graph = nx.disjoint_union(*[nx.barabasi_albert_graph(100, 1, seed=s) for s in (0, 1)])
    nx.set_node_attributes(graph, {node: f"side {node // 100}" for node in graph}, "side")
    result = netcd.classify.logistic(netcd.from_networkx(graph), predict="side", embeddings="svd")
    assert result.summary["accuracy"] == 1
    assert {"svd[x1]", "svd[x10]"} <= set(result.weights["feature"])
