import networkx as nx
import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist
from scipy.stats import norm
from sklearn.metrics import normalized_mutual_info_score

import netcd
from netcd.communities import agglomerative, dbscan, kmeans, mixture, single_link
from netcd.communities._agglomerative import _condensed
from netcd.communities._partitions import by_size
from netcd.embeddings._vectors import node_vectors
from netcd.errors import InputError, UsageError
from netcd.structure import outliers
from tests.communities.test_kmeans_single_linkage import BLOBS, TRUTH, clustered

STRAYS = [[60, 60, 0], [-50, 0, 40], [0, -70, -30]]


@pytest.fixture
def table(file):
    rows = [f"{i:02},{TRUTH[i]},{a},{b},{c}" for i, (a, b, c) in enumerate(BLOBS)]
    return file("\n".join(["id,x0,x1,x2,x3", *rows]))


@pytest.mark.parametrize("options", [{}, {"radius": 3}])
def test_noise_is_in_no_community(options):
    result = clustered(dbscan, [*BLOBS, *STRAYS, [np.nan] * 3], **options)
    assert result.to_frame()["community"].to_list() == [*TRUTH, *[None] * 4]
    assert result.properties("group")[0].null_count() == result.summary["noise"] == 4
    assert result.summary["sizes"] == [30, 20, 10]


def test_dbscan_keeps_the_nodes_within_reach_of_a_core():
    values = np.random.default_rng(0).random((150, 2))
    near = cdist(values, values) <= 0.08
    found = clustered(dbscan, values, radius=0.08).values
    assert (found.is_not_null().to_numpy() == near[:, near.sum(axis=1) >= 5].any(axis=1)).all()


def test_long_sparse_vectors_are_reduced(file):
    random = np.random.default_rng(0)
    words = random.random((60, 300)) < np.where(np.arange(300) // 100 == TRUTH[:, None], 0.6, 0)
    rows = [f"{i:02}," + ",".join(map(str, row)) for i, row in enumerate(words.astype(int))]
    header = ",".join(["id", *(f"w{j}" for j in range(300))])
    network = netcd.read(nodes=file("\n".join([header, *rows])), attributes="w*")
    assert dbscan(network, attributes="w*").values.to_list() == TRUTH.tolist()


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_bic_finds_the_blobs_in_any_unit(unit):
    assert (clustered(mixture, BLOBS * unit).values == TRUTH).all()


def test_memberships_are_the_planted_posteriors():
    quantiles = (np.arange(200) + 0.5) / 200
    values = np.r_[norm.ppf(quantiles), norm.ppf(quantiles[::2], 4)]
    result = clustered(mixture, values[:, None], k=2, covariance="tied")
    first, second = 2 * norm.pdf(values), norm.pdf(values, 4)
    assert result.memberships[:, 0] == pytest.approx(first / (first + second), abs=0.08)
    assert result.summary["bic"] == pytest.approx(
        4 * np.log(300) - 2 * np.log((first + second) / 3).sum(), rel=0.01
    )


def test_a_node_without_a_vector_has_its_own_membership():
    result = clustered(mixture, [*BLOBS, [np.nan] * 3], k=3, covariance="diag")
    assert result.memberships.round(6).tolist() == np.eye(4)[[*TRUTH, 3]].tolist()


@pytest.mark.parametrize("kind", ["single", "complete", "average", "centroid", "ward"])
def test_trees_and_cuts_agree_with_scipy(kind):
    values = np.random.default_rng(0).standard_normal((80, 3))
    tree, result = linkage(values, kind), clustered(agglomerative, values, linkage=kind, k=4)
    assert cophenet(result.linkage) == pytest.approx(cophenet(tree))
    order = np.c_[tree[:, :2], np.arange(79.0), tree[:, 3]]
    assert (result.values == by_size(fcluster(order, 4, "maxclust"))).all()
    assert sorted(
        result.merges.select("left_node", "right_node").unpivot()["value"].drop_nulls()
    ) == list(result.network.ids)
    assert (clustered(agglomerative, BLOBS, linkage=kind).values == TRUTH).all()


def test_single_link_is_the_cut_of_the_single_linkage_tree():
    whole = clustered(agglomerative, BLOBS, linkage="single", within=1)
    assert (whole.values == clustered(single_link, BLOBS, within=1).values).all()


def test_sparse_rows_have_the_distances_of_dense_ones():
    values = np.random.default_rng(0).random((600, 9)) < 0.2
    assert np.allclose(_condensed(csr_array(values, dtype=float)), pdist(values.astype(float)))


def test_the_dendrogram_is_cut_into_the_groups_and_counts_every_node():
    ax = clustered(agglomerative, BLOBS).plot()
    merges, cut = (line.get_xdata() for line in ax.lines)
    assert (merges[1::5] > cut[0]).sum() == 2
    labels = [label.get_text().partition(" + ")[2] for label in ax.get_yticklabels()]
    assert (len(labels), sum(1 + int(more or 0) for more in labels)) == (40, 60)


def test_what_is_quadratic_is_refused_with_its_size(monkeypatch):
    monkeypatch.setattr("netcd.core.memory.machine_memory", lambda: 30_000)
    with pytest.raises(InputError, match="distances among 60 nodes"):
        clustered(agglomerative, BLOBS)
    with pytest.raises(InputError, match="neighbourhoods would have about 3,600"):
        clustered(dbscan, BLOBS, radius=100)


def test_centres_are_the_means(table, cli):
    asked = "communities", "kmeans", "--nodes", table, "--attributes", "x[123]", "--k", 3
    centres = pl.read_csv(cli(*asked, "--centres").out.encode())
    means = np.array([BLOBS[group == TRUTH].mean(axis=0) for group in range(3)])
    assert centres.select("x1", "x2", "x3").to_numpy() == pytest.approx(means)
    assert centres["nearest"].to_list() == cdist(means, BLOBS).argmin(axis=1).tolist()
    assert f"x1 {means[0, 0]:.4g}" in cli(*asked).err


@pytest.mark.parametrize("detector", ["forest", "svm"])
def test_planted_outliers_come_first(detector):
    result = clustered(outliers, [*BLOBS, *STRAYS, [np.nan] * 3], detector=detector)
    assert sorted(result.to_frame()["node"][:3]) == ["0060", "0061", "0062"]
    assert len(result) == 63
    graph = nx.watts_strogatz_graph(80, 6, 0.1, seed=0)
    graph.add_edges_from((80, node) for node in range(0, 80, 4))
    assert "80" in outliers(netcd.from_networkx(graph), detector=detector).to_frame()["node"][:3]


@pytest.mark.parametrize("name", ["svd", "pca"])
def test_a_decomposition_gives_the_vectors(table, name):
    network = netcd.read(nodes=table, attributes="x*")
    made = getattr(netcd.decomposition, name)(network, attributes="x*", rank=2)
    assert (node_vectors(network, ["x*"], f"{name}:rank=2").values == made.values).all()
    found = kmeans(network, attributes="x*", embedding=f"{name}:rank=2", k=3, metric="euclidean")
    assert (found.values == TRUTH).all()
    with pytest.raises(UsageError, match="has no option 'rnak'"):
        node_vectors(network, ["x*"], f"{name}:rnak=2")


def test_a_classifier_gets_the_coordinates_alone_and_they_never_saw_the_answer(table):
    from netcd.classify._inputs import Inputs
    from netcd.classify._target import target_of

    network = netcd.read(nodes=table, attributes="x*")
    inputs, target = (
        Inputs(attributes=("x*",), embeddings=["svd:rank=2"]),
        target_of(network, "x0", None),
    )
    blind = netcd.decomposition.svd(network, attributes=["x1", "x2", "x3"], rank=2)
    assert inputs.features(network, target).values == pytest.approx(blind.values)


@pytest.mark.parametrize("method", [dbscan, mixture, agglomerative, kmeans])
def test_the_defaults_find_the_football_conferences(method, shared):
    network = netcd.read(shared / "data/football/football.gml", attributes="value")
    found = pl.Series(method(network).values).fill_null(-1)
    assert normalized_mutual_info_score(network.nodes["value"], found) > 0.88
