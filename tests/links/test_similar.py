import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

import netcd
from netcd.errors import InputError, UsageError
from netcd.links import similar

METRICS = ["jaccard", "overlap", "cosine"]
RATINGS = """userId,movieId,stars
1,1,1
1,2,1
1,3,0.5
2,1,1
2,2,1
3,3,1
4,1,1
4,2,1
4,3,1.5
"""


def by_definition(matrix, metric, sources):
    rows = []
    for source in sources:
        own = matrix[source]
        least = np.minimum(own, matrix).sum(axis=1)
        shared, whole = {
            "jaccard": (least, np.maximum(own, matrix).sum(axis=1)),
            "overlap": (least, np.minimum(own.sum(), matrix.sum(axis=1))),
            "cosine": (matrix @ own, np.linalg.norm(matrix, axis=1) * np.linalg.norm(own)),
        }[metric]
        rows.append(shared / np.where(shared > 0, whole, 1))
        rows[-1][source] = 0
    return np.array(rows)


def with_hubs(weights, nodes=1500, width=60):
    """Edges lead to the first nodes: a few of them hubs, and the rest rare."""
    random = np.random.default_rng(1)
    chances = np.r_[0.9, 0.6, 0.4, 0.3, 0.2, 0.2, np.geomspace(0.05, 0.002, width - 6)]
    matrix = np.zeros((nodes, nodes))
    matrix[:, :width] = (random.random((nodes, width)) < chances) * weights(random, (nodes, width))
    np.fill_diagonal(matrix, 0)
    graph = nx.from_scipy_sparse_array(csr_array(matrix), create_using=nx.DiGraph)
    network = netcd.from_networkx(graph, weight="weight")
    return network, network.adjacency[:, np.unique(network.targets)].toarray()


@pytest.fixture(
    scope="module",
    params=[
        lambda random, shape: 1,
        lambda random, shape: random.integers(1, 4, shape),
        lambda random, shape: random.lognormal(size=shape),
    ],
    ids=["unweighted", "whole", "real"],
)
def hubs(request):
    return with_hubs(request.param)


@pytest.mark.parametrize("metric", METRICS)
def test_searching_hubs_misses_nothing_and_ties_go_by_key(hubs, metric):
    network, matrix = hubs
    sources = np.arange(0, len(matrix), 25)
    scores = by_definition(matrix, metric, sources)
    order = np.argsort(-scores.round(11), axis=1, kind="stable")
    names = network.ids.gather(sources).to_list()
    for k, least in ((1, 0), (10, 0), (400, 0.5)):
        links = similar(network, sources=names, metric=metric, per_node=k, min_score=least)
        best = np.take_along_axis(scores, order[:, :k], axis=1)
        kept = (best > 0) & (best >= least - 1e-12)
        np.testing.assert_array_equal(links.targets, order[:, :k][kept])
        np.testing.assert_allclose(links.values, best[kept])


@pytest.mark.parametrize("metric", METRICS)
def test_asked_pairs_and_the_best_overall_follow_the_definition(metric):
    network = netcd.from_networkx(nx.karate_club_graph(), weight="weight")
    scores = by_definition(network.adjacency.toarray(), metric, range(34))
    links = similar(network, metric=metric, pairs=list(itertools.combinations(range(34), 2)))
    assert len(links.values) == 34 * 33 / 2
    np.testing.assert_allclose(links.values, scores[links.sources, links.targets])
    best = similar(network, metric=metric, k=30).values
    np.testing.assert_allclose(best, np.sort(np.triu(scores), axis=None)[::-1][:30])


def test_jaccard_is_that_of_networkx_for_joined_pairs_too():
    graph = nx.karate_club_graph()
    pairs = nx.jaccard_coefficient(graph, list(itertools.permutations(graph, 2)))
    expected = {(str(a), str(b)): score for a, b, score in pairs if score}
    network = netcd.from_networkx(graph, unweighted=True)
    assert similar(network, per_node=99).to_dict() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("direction", "expected"),
    [("out", {"ab": 0.5}), ("in", {"xy": 0.5}), ("both", {"ab": 0.5, "xy": 0.5})],
)
def test_direction_chooses_the_neighbours_and_a_loop_is_none(direction, expected):
    network = netcd.from_networkx(nx.DiGraph(["ax", "ay", "bx", "aa", "xx"]))
    found = similar(network, direction=direction, k=9).to_dict()
    assert {"".join(pair): score for pair, score in found.items()} == expected


@pytest.mark.parametrize("directed", ["--directed", "--undirected"])
@pytest.mark.parametrize(
    ("options", "label"),
    [
        ([], "User"),
        (["--direction", "in"], "Movie"),
        (["--sources", "Movie"], "Movie"),
        (["--candidates", "Movie"], "Movie"),
    ],
)
def test_two_modes_are_compared_within_one_side(file, cli, directed, options, label):
    rows = cli("links", "similar", "--file", file(RATINGS), directed, *options).rows
    assert {row[end].split(":")[0] for row in rows for end in ("source", "target")} == {label}
    assert len(rows) == {"User": 10, "Movie": 6}[label]


def test_bare_keys_of_asked_pairs_are_of_one_side(file):
    links = similar(netcd.read(file(RATINGS), weight="stars"), pairs=[(1, 2)])
    assert links.to_dict() == {("User:1", "User:2"): 0.8}


def test_nodes_outside_the_degrees_are_not_compared_but_stay_neighbours(file):
    network = netcd.read(file(RATINGS), unweighted=True)
    assert similar(network, k=9, min_degree=3).to_dict() == {("User:1", "User:4"): 1}
    graph = netcd.from_networkx(nx.star_graph("hab"))
    assert similar(graph, k=9, max_degree=1).to_dict() == {("a", "b"): 1}
    with pytest.raises(UsageError, match="is above"):
        similar(network, min_degree=3, max_degree=2)
    with pytest.raises(InputError, match="1 to 3"):
        similar(network, min_degree=4)


def test_a_request_excludes_nodes_and_gives_the_shares_of_a_score(file):
    network = netcd.read(file(RATINGS), weight="stars")
    ask = {"for_": "User:1", "k": 1, "explain": True}
    (row,) = similar(network, **ask).to_frame().to_dicts()
    assert (row["target"], row["via"]) == ("User:2", ["Movie:1", "Movie:2"])
    assert row["shares"] == pytest.approx([0.4, 0.4])
    (row,) = similar(network, exclude="User:2", **ask).to_frame().to_dicts()
    assert row["target"] == "User:4"
    assert row["shares"] == pytest.approx(np.array([1, 1, 0.5]) / 3.5)


def test_similar_nodes_are_stored_and_do_not_change_the_next_run(db, file):
    db.import_file(file(RATINGS))
    links = similar(db.project(), per_node=1)
    db.write(links)
    stored = "MATCH (a:User)-[r:SIMILAR]->(b:User) RETURN a.id AS a, b.id AS b, r.score AS score"
    found = {(f"User:{row['a']}", f"User:{row['b']}"): row["score"] for row in db.query(stored)}
    assert found == links.to_dict() == similar(db.project(), per_node=1).to_dict()
    assert found["User:1", "User:4"] == 1


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("jaccard", {"Feuilly": 0.2456140351, "Gavroche": 0.2403100775, "Bahorel": 0.2327586207}),
        ("overlap", {"Gervais": 1, "Isabeau": 1, "Boulatruelle": 1}),
        ("cosine", {"Toussaint": 0.7135601131, "Woman2": 0.6738676625, "Javert": 0.5796261472}),
    ],
)
def test_weighted_scores_are_those_of_gds(fixtures, metric, expected):
    """The best three of Marius, from GDS 2.13.9."""
    network = netcd.read(fixtures / "miserables" / "edges.csv", directed=False, weight="weight")
    found = similar(network, metric=metric, for_="Marius", k=76).to_dict()
    assert {name: found["Marius", name] for name in expected} == pytest.approx(expected)
    assert list(found.values())[:3] == pytest.approx(list(expected.values()))
