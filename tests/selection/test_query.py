import json

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import netcd
from netcd import selection, study
from netcd.embeddings import neighbors
from netcd.errors import InputError, NetcdError, UsageError
from netcd.features.distances import Points
from netcd.selection import _density_peaks

RANDOM = np.random.default_rng(0)
VALUES = np.eye(40)[np.arange(60) % 3] + 0.05 * RANDOM.standard_normal((60, 40))
QUERY = np.eye(40)[1]
KEYS = [f"{node:02}" for node in range(60)]
NAMES = ["top", "mmr", "entropy", "dense", "coverage", "divrank", "per_community", "taxonomy"]
NODES = 'id,v\na,"[1.0,0.0]"\nb,"[-1.0,0.5]"\nc,\nd,"[0.0,1.0]"\n'


@pytest.fixture(scope="module")
def network():
    """Three topics. Node 60 has no vector, and node 61 an empty one."""
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(62, 2, seed=0), "{:02}".format)
    nx.set_node_attributes(graph, dict(zip(KEYS, VALUES.tolist(), strict=True)) | {"61": []}, "v")
    return netcd.from_networkx(graph)


@pytest.mark.parametrize("metric", ["cosine", "euclidean", "dot"])
def test_the_neighbours_of_a_query_are_the_best_that_are_not_excluded(network, metric, caplog):
    caplog.set_level("INFO")
    apart = cdist([QUERY], VALUES, metric if metric != "dot" else "cosine")[0]
    scores = {"cosine": 1 - apart, "euclidean": 1 / (1 + apart**2), "dot": VALUES @ QUERY}[metric]
    first, *rest = np.argsort(-scores)[:5]
    found = neighbors(
        network, embedding="v", query=QUERY, metric=metric, k=4, exclude=[KEYS[first], "new"]
    )
    assert found["query"] == pytest.approx({KEYS[node]: scores[node] for node in rest})
    assert found.nodes == [KEYS[node] for node in rest]
    assert "the network lacks: 1, such as 'new'" in caplog.text
    assert "no vector for 2 of 62" in caplog.text


@pytest.mark.parametrize("name", NAMES)
def test_a_selection_keeps_to_the_topic_of_the_query(network, name):
    found = getattr(selection, name)(network, embedding="v", query=QUERY, k=6, exclude=["01", "x"])
    assert [int(node) % 3 for node in found.nodes] == [1] * 6
    assert "01" not in found.nodes
    similarity = 1 - cdist([QUERY], VALUES[found.positions], "cosine")[0]
    assert found.to_frame()["similarity"].to_numpy() == pytest.approx(similarity)
    assert found.run.parameters["query"] == "list"


@pytest.mark.parametrize("empty", [[], (), {}, np.array([])])
@pytest.mark.parametrize(
    ("method", "option"),
    [
        *((getattr(selection, name), "among") for name in [*NAMES, "compare"]),
        *((neighbors, name) for name in ("for_", "candidates")),
        *((netcd.links.similar, name) for name in ("for_", "sources", "candidates")),
        *((netcd.links.katz, name) for name in ("for_", "sources", "candidates")),
        (netcd.links.evaluate, "sources"),
    ],
)
def test_an_empty_list_of_allowed_nodes_does_not_allow_all(network, method, option, empty):
    with pytest.raises(InputError, match="names no nodes"):
        method(network, **{option: empty})


@pytest.mark.parametrize("method", [neighbors, selection.mmr])
def test_exclusions_by_source_are_not_passed_over(network, method, file):
    for exclude in ({"00": ["03"]}, file("source,target\n00,03")):
        with pytest.raises(UsageError, match="not one for each source"):
            method(network, embedding="v", exclude=exclude)


def test_a_nodes_own_vector_has_a_cosine_of_at_most_1(network):
    for vector in VALUES[:20]:
        (score,) = neighbors(network, embedding="v", query=vector, k=1)["query"].values()
        assert 1 - 1e-12 < score <= 1


def test_the_density_of_a_shortlist_is_that_among_all_nodes(monkeypatch):
    monkeypatch.setattr(_density_peaks, "_SAMPLE", 20)
    wanted = np.arange(60) % 3 == 1
    masks = wanted, np.ones(60, bool)
    some, every = (1 / _density_peaks._densities(Points(VALUES), m)[wanted] - 1 for m in masks)
    assert some / some[0] == pytest.approx(every / every[0])
    assert some == pytest.approx(every, rel=0.1)


def test_the_weight_leads_from_the_nearest_to_the_most_central_of_the_near(network):
    options = {"embedding": "v", "query": QUERY, "k": 4}
    nearest = selection.top(network, relevance_weight=0, **options)
    assert nearest.nodes == neighbors(network, **options).nodes
    central = selection.top(network, relevance_weight=1, **options)
    assert central.nodes == selection.top(network, k=4, among=KEYS[1::3]).nodes


@pytest.mark.parametrize("method", [neighbors, selection.mmr, selection.per_community])
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"query": [1, 2]}, "has length 2, and the nodes' vectors 40"),
        ({"query": [1, 2], "embedding": "property:v"}, "has length 2"),
        ({"query": "1,nan"}, "Number 2 of .* is nan"),
        ({"query": [1, None]}, "is nan"),
        ({"query": "1,,2"}, "is no vector"),
        ({"query": "@vector.json"}, "is no vector"),
        ({"query": np.ones((2, 20))}, "one vector"),
        ({"query": 0 * QUERY}, "all zeros"),
        ({"query": QUERY, "embedding": None}, "needs vectors"),
    ],
)
def test_a_bad_query_is_refused_before_any_work(network, method, options, words, monkeypatch):
    monkeypatch.setattr("netcd.selection._retrieval.relevance_of", None)
    monkeypatch.setattr("netcd.selection._per_community.groups_of", None)
    with pytest.raises(NetcdError, match=words):
        method(network, **{"embedding": "v"} | options)


def test_a_query_is_typed_or_read_from_a_file(file, cli, tmp_path):
    nodes, saved = file(NODES, "nodes.csv"), file("[-1, 0.25]\n", "query.json")
    np.save(tmp_path / "query.npy", [[-1, 0.25]])
    for query in ("-1,0.25", "[-1, 2.5e-1]", f"@{saved}", saved, f"@{tmp_path}/query.npy"):
        options = "--nodes", nodes, "--embedding", "v", "--query", query, "--json"
        rows = json.loads(cli("embeddings", "neighbors", *options).out)["rows"]
        assert [(row["source"], row["target"]) for row in rows] == [("query", n) for n in "bda"]


def test_a_study_takes_a_query(file):
    file(NODES, "nodes.csv")
    file("source,target\na,b\nc,d\n", "edges.csv")
    text = 'format = 2\n[projections.all]\nfile = "edges.csv"\nnodes = "nodes.csv"\n[steps.one]\n'
    text += 'k = 1\nmethod = "selection.mmr"\nembedding = "v"\nquery = [-1, 0.25]\n'
    found = study.run(file(text, "study.toml")).results["one"]
    assert (found.nodes, found.run.parameters["query"]) == (["b"], "-1.0,0.25")


def test_relevance_may_be_a_dict_or_an_array(network):
    scores = netcd.centrality.degree(network)
    expected = selection.mmr(network, relevance=scores).to_frame()
    for given in (scores.values, scores.values.tolist(), scores.to_dict() | {"new": 99}):
        found = selection.mmr(network, relevance=given)
        assert found.to_frame().equals(expected)
        assert found.run.parameters["relevance"] == type(given).__name__
    assert selection.top(network, relevance={30: 1, "Node:40": 2}).nodes == ["40", "30"]
    with pytest.raises(InputError, match="for 62 nodes"):
        selection.top(network, relevance=np.ones(3))


def test_options_of_a_query_need_one(network):
    with pytest.raises(UsageError, match="no use without"):
        selection.top(network, embedding="v")
