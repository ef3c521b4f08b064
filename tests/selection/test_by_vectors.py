import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import netcd
from netcd.errors import InputError
from netcd.results import Embedding, NodeScores, Partition
from netcd.selection import dense, entropy, prototypes, taxonomy


def placed(points):
    network = netcd.from_networkx(nx.empty_graph(f"{i:04}" for i in range(len(points))))
    return network, Embedding(network, np.array(points, float))


def blobs(sizes, spreads=(1, 1, 1)):
    random, centres = np.random.default_rng(2), [(0, 0), (30, 0), (0, 30)]
    shapes = zip(centres, spreads, sizes, strict=True)
    return np.vstack([random.normal(centre, spread, (n, 2)) for centre, spread, n in shapes])


def test_entropy_matches_a_greedy_search_over_determinants():
    random = np.random.default_rng(0)
    points, worth = random.normal(size=(40, 9)), random.random(40)
    network, embedding = placed(points)
    cosines = 1 - cdist(points, points, "cosine")

    def value(nodes):
        volume = np.linalg.slogdet(cosines[np.ix_(nodes, nodes)])[1]
        return 0.7 * worth[nodes].sum() / worth.max() + 0.3 * volume

    expected = [5]
    while len(expected) < 8:
        expected.append(max({*range(40)} - {*expected}, key=lambda v: value([*expected, v])))
    scores = NodeScores(network, worth)
    result = entropy(
        network, k=8, diversity=0.3, relevance=scores, embedding=embedding, include="0005"
    )
    assert result.positions.tolist() == expected
    assert result.values.sum() == pytest.approx(value(expected), abs=1e-4)


def test_entropy_goes_on_once_the_space_is_spanned():
    network, embedding = placed([(1, 0), (2, 0), (0, 0), (1, 1), (0, 1)])
    result = entropy(network, k=5, embedding=embedding)
    assert result.positions[[0, 1, 4]].tolist() == [0, 4, 2]
    assert np.isfinite(result.values).all()


@pytest.mark.parametrize("sizes", [(60, 20, 20), (1500, 200, 100)])
@pytest.mark.parametrize("shift", [0, 1e9])
def test_dense_takes_a_node_of_each_cluster_and_no_outlier(sizes, shift):
    points = np.vstack([blobs(sizes, (1, 2, 1)), [(90, 90), (-1e4, 0), (-60, -70)]])
    network, embedding = placed(points + shift)
    chosen = dense(network, k=3, embedding=embedding).positions
    assert sorted(np.searchsorted(np.cumsum(sizes), chosen, "right")) == [0, 1, 2]


def test_medoids_have_the_least_sum_of_distances_in_their_clusters():
    points = blobs((50, 30, 20))
    network, embedding = placed(points)
    result = dense(network, k=3, variant="medoids", embedding=embedding)
    clusters = np.split(np.arange(100), [50, 80])
    expected = [c[cdist(points[c], points[c]).sum(axis=0).argmin()] for c in clusters]
    assert result.positions.tolist() == expected
    assert result.values == pytest.approx([0.5, 0.3, 0.2])


@pytest.mark.parametrize("first", ["5,2", "4,2"])
def test_the_reference_example_keeps_one_prototype_a_class(cli, file, first):
    second = ({"5,2", "4,2"} - {first}).pop()
    rows = f"a,1,1,1\nb,2,2,1\nc,3,2,1\nd,{first},2\ne,{second},2\nf,7,7,3\ng,8,7,3"
    options = "--nodes", file(f"id,x1,x2,class\n{rows}"), "--attributes", "x*"
    found = cli("selection", "prototypes", *options, "--groups", "property:class").rows
    assert [(row["node"], row["group"]) for row in found] == [("b", "1"), ("d", "2"), ("f", "3")]


def test_the_nearest_prototype_tells_every_class():
    points = np.random.default_rng(3).normal(size=(400, 2))
    classes = np.digitize(np.hypot(*points.T), [0.8, 1.6])
    network, embedding = placed(points)
    result = prototypes(network, groups=Partition(network, classes), embedding=embedding)
    chosen = result.positions
    assert (classes[chosen][cdist(points, points[chosen]).argmin(axis=1)] == classes).all()
    assert len(chosen) < 100
    assert result.summary["accuracy"] == 1


@pytest.mark.parametrize("unit", [1, 1e-60, 1e60])
def test_prototypes_in_batches_start_as_the_exact_ones_and_tell_every_class(unit, monkeypatch):
    monkeypatch.setattr("netcd.selection._prototypes._EXACT_UP_TO", 12)
    monkeypatch.setattr("netcd.selection._prototypes._ROWS", 100)
    random = np.random.default_rng(0)
    points, classes = unit * random.normal(size=(300, 5)), random.integers(0, 3, 300)
    network, embedding = placed(points)
    options = {"groups": Partition(network, classes), "embedding": embedding}
    quick, exact = (prototypes(network, exact=exact, **options) for exact in (False, True))
    assert quick.summary["approximate"]
    assert "approximate" not in exact.summary
    assert quick.nodes[:12] == exact.nodes[:12]
    assert len(set(quick.nodes)) == len(quick) < 1.1 * len(exact)
    chosen = quick.positions
    assert (classes[chosen][cdist(points, points[chosen]).argmin(axis=1)] == classes).all()
    with netcd.executor.running(threads=1):
        assert prototypes(network, k=20, **options).nodes == quick.nodes[:20]


def test_prototypes_end_where_equal_points_differ_in_class():
    network, embedding = placed([(1, 1)] * 6)
    groups = Partition(network, np.arange(6) % 2)
    assert prototypes(network, groups=groups, embedding=embedding).nodes == ["0000", "0001"]


@pytest.mark.parametrize("select", [entropy, dense, prototypes, taxonomy])
def test_on_a_bare_network_each_clique_gets_a_place(select):
    network = netcd.from_networkx(nx.ring_of_cliques(4, 8))
    assert sorted(int(node) // 8 for node in select(network, k=4).nodes) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("select", "options"),
    [(entropy, {}), (dense, {}), (dense, {"variant": "medoids"}), (prototypes, {}), (taxonomy, {})],
)
def test_forced_nodes_come_first_and_the_rest_are_eligible(select, options):
    network, among = netcd.from_networkx(nx.karate_club_graph()), list(map(str, range(0, 34, 2)))
    limits = {"among": among, "include": ["11", "9"], "exclude": ["0", "32"]}
    nodes = select(network, k=6, **limits, **options).nodes
    assert nodes[:2] == ["11", "9"]
    assert len(set(nodes)) == len(nodes) > 2
    assert set(nodes[2:]) <= set(among) - {"0", "32"}


def test_an_embedding_is_matched_by_key():
    _, embedding = placed([(1, 0), (1, 0), (1, 0), (0, 1)])
    smaller = netcd.from_networkx(nx.empty_graph(["0001", "0002", "0003"]))
    assert entropy(smaller, k=2, embedding=embedding).nodes == ["0001", "0003"]


@pytest.mark.parametrize("select", [dense, entropy, netcd.selection.mmr, prototypes])
def test_a_node_without_a_vector_is_passed_over(select, caplog):
    network, embedding = placed([(np.nan, np.nan), (1, 0), (2, 1), (0, 1)])
    assert sorted(select(network, k=4, embedding=embedding).nodes) == ["0001", "0002", "0003"]
    assert "no vector for 1 of 4 nodes, such as 0000" in caplog.text
    with pytest.raises(InputError, match="'0000', which has no vector"):
        select(network, embedding=embedding, include="0000")
