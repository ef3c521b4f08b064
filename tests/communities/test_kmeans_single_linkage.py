import networkx as nx
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

import netcd
from netcd.communities import kmeans, medoids, single_link
from netcd.communities._partitions import by_size
from netcd.communities._single_linkage import _foresee
from netcd.errors import UsageError
from netcd.results import Embedding

METHODS = [kmeans, medoids, single_link]
TRUTH = np.repeat([0, 1, 2], [30, 20, 10])
BLOBS = 20 * np.eye(3)[TRUTH] + np.random.default_rng(0).standard_normal((60, 3))


def clustered(method, values, **options):
    network = netcd.from_networkx(nx.path_graph([f"{i:04}" for i in range(len(values))]))
    return method(network, embedding=Embedding(network, np.array(values, float)), **options)


@pytest.mark.parametrize("method", METHODS)
def test_blobs_and_their_number_are_found(method):
    assert (clustered(method, BLOBS).values == TRUTH).all()


@pytest.mark.parametrize("method", METHODS)
def test_the_cosine_ignores_lengths(method):
    stretched = BLOBS * np.geomspace(0.01, 100, 60)[:, None]
    assert (clustered(method, stretched, k=3, metric="cosine").values == TRUTH).all()


@pytest.mark.parametrize("method", METHODS)
def test_nodes_without_a_vector_stand_alone_and_equal_vectors_stay_together(method, caplog):
    values = [[0], [np.nan], [0], [5], [0], [5], [np.nan]]
    result = clustered(method, values, k=3)
    assert result.values.tolist() == [0, 2, 0, 1, 0, 1, 3]
    assert (result.summary["k"], result.summary["without_vector"]) == (2, 2)
    assert "no vector for 2 of 7 nodes" in caplog.text
    with pytest.raises(UsageError, match="only 5 nodes with a vector"):
        clustered(method, values, k=6)


@pytest.mark.parametrize("method", METHODS)
def test_without_vectors_the_edges_decide(method):
    network = netcd.from_networkx(nx.ring_of_cliques(3, 8))
    groups = method(network, k=3).to_dict()
    assert len({(int(node) // 8, group) for node, group in groups.items()}) == 3


@pytest.mark.parametrize("method", METHODS)
def test_sparse_attributes_are_clustered(method, file):
    rows = [f"{i:02},c{i % 6}" for i in range(18)]
    network = netcd.read(nodes=file("\n".join(["id,colour", *rows])), attributes="colour")
    assert method(network, attributes="colour", k=6).values.tolist() == [*range(6)] * 3


def test_each_node_is_nearest_to_its_own_mean_or_medoid():
    values = np.random.default_rng(1).random((90, 2))
    result = clustered(kmeans, values, k=4)
    squares = cdist(values, [values[result.values == g].mean(axis=0) for g in range(4)]) ** 2
    assert (squares.argmin(axis=1) == result.values).all()
    assert result.summary["inertia"] == pytest.approx(squares.min(axis=1).sum())

    result, apart = clustered(medoids, values, k=4), cdist(values, values)
    chosen = list(map(int, result.summary["medoids"]))
    assert (apart[:, chosen].argmin(axis=1) == result.values).all()
    assert result.summary["total_distance"] == pytest.approx(apart[:, chosen].min(axis=1).sum())
    for group, medoid in enumerate(chosen):
        members = np.flatnonzero(result.values == group)
        assert members[apart[np.ix_(members, members)].sum(axis=1).argmin()] == medoid


@pytest.mark.parametrize("k", [1, 7, 300, 1300])
def test_single_link_agrees_with_scipy(k):
    values = np.random.default_rng(k).standard_normal((1300, 3))
    expected = by_size(fcluster(linkage(values, "single"), k, "maxclust"))
    assert (clustered(single_link, values, k=k).values == expected).all()


@pytest.mark.parametrize("within", [0, 1, 2**0.5, 2])
def test_single_link_agrees_with_scipy_where_distances_tie(within):
    values = np.random.default_rng(0).integers(0, 25, (200, 2))
    expected = by_size(fcluster(linkage(values, "single"), within + 1e-9, "distance"))
    assert (clustered(single_link, values, within=within).values == expected).all()


@pytest.mark.parametrize("apart", [0, 30])
def test_single_link_is_exact_where_the_near_pairs_miss_the_nearest(apart, monkeypatch):
    monkeypatch.setattr("netcd.features.near_pairs._LEAF", 8)
    values = np.random.default_rng(0).standard_normal((400, 20))
    values[::2, 0] += apart
    tree = linkage(values, "single")
    found = clustered(single_link, values, k=5)
    assert (found.values == by_size(fcluster(tree, 5, "maxclust"))).all()
    assert found.details["separation"] == pytest.approx(tree[-4, 2])
    within = tree[-50:-48, 2].mean()
    found = clustered(single_link, values, within=within)
    assert (found.values == by_size(fcluster(tree, within, "distance"))).all()
    assert found.details["separation"] == pytest.approx(tree[-49, 2])


@pytest.mark.parametrize(("apart", "warned"), [(0, False), (50, True)])
def test_a_million_vectors_are_foreseen_to_take_long_only_in_large_groups(apart, warned, caplog):
    values = np.random.default_rng(0).standard_normal((2**20, 4), np.float32)
    values[::2, 0] += apart
    with netcd.executor.running(threads=1):
        _foresee(values, 2)
    assert ("Joining groups may take" in caplog.text) == warned
