import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.links import evaluate, learned

SINGLE = ["resource-allocation", "preferential-attachment", "katz", "rooted-pagerank"]


@pytest.fixture(scope="module")
def groups():
    """Six loose groups, which the nodes' colours give away and their few edges do not."""
    graph = nx.planted_partition_graph(6, 60, 0.05, 0, seed=1)
    graph.add_edges_from(nx.gnm_random_graph(360, 100, seed=1).edges)
    nx.set_node_attributes(graph, {node: f"colour {node // 60}" for node in graph}, "colour")
    return netcd.from_networkx(graph)


def test_attributes_help_where_they_say_more_than_edges(groups):
    methods = ["learned", "learned:attributes=colour"]
    plain, informed, _ = evaluate(groups, methods=methods, repeats=1).summary["auc"].values()
    assert informed > max(plain + 0.03, 0.8)


def test_lists_hold_new_pairs_in_the_order_of_their_own_scores(groups):
    links = learned(groups, per_node=3, attributes="colour")
    scorer = learned.scorer(groups, attributes="colour")
    assert not groups.adjacency[links.sources, links.targets].any()
    assert np.bincount(links.sources).tolist() == [3] * groups.node_count
    assert links.values == pytest.approx(scorer.pairs(links.targets, links.sources))
    best = -np.sort(-scorer.rows(np.arange(groups.node_count)))[:, :3]
    assert links.values == pytest.approx(best.ravel())


def test_a_node_without_edges_is_offered_popular_ones():
    graph = nx.barabasi_albert_graph(200, 3, seed=1)
    graph.add_node("new")
    offered = learned(netcd.from_networkx(graph), for_="new", k=3).to_dict()
    assert [graph.degree[int(target)] > 6 for _, target in offered] == [True] * 3


def test_scores_depend_on_the_seed_and_not_on_threads(groups):
    def frame(threads, seed):
        with netcd.running(threads=threads):
            return learned(groups, per_node=2, seed=seed).to_frame()

    first = frame(1, 0)
    assert first.equals(frame(3, 0))
    assert not first.equals(frame(1, 1))


def test_it_learns_that_messages_get_answers(file):
    calls = nx.gnm_random_graph(200, 1500, seed=1).edges
    rows = [f"{a},{b},{turn}" for turn, (a, b) in enumerate(calls)]
    rows += [f"{b},{a},{turn + 100}" for turn, (a, b) in enumerate(calls) if turn < 1400]
    network = netcd.read(file("\n".join(["source,target,turn", *rows])), time="turn")
    suggested = learned(network, k=50).to_dict()
    assert {(int(b), int(a)) for a, b in suggested} <= set(list(calls)[1400:])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("usair97/USAir97.net", {}),
        pytest.param("netscience/netscience.gml", {}, marks=pytest.mark.large),
        pytest.param("cora/cora.cites", {"directed": False}, marks=pytest.mark.large),
        pytest.param("CollegeMsg/CollegeMsg.txt.gz", {"time": "column3"}, marks=pytest.mark.large),
    ],
)
def test_it_is_as_good_as_the_best_single_score(shared, name, options):
    network = netcd.read(shared / "data" / name, **options)
    auc = evaluate(network, methods=[*SINGLE, "learned"], repeats=2, samples=1).summary["auc"]
    assert auc["learned"] >= max(auc.values()) - 0.005


@pytest.mark.slow
@pytest.mark.large
def test_with_coras_words_it_reaches_auc_90(shared):
    cora = shared / "data" / "cora"
    nodes = {"nodes": cora / "cora.content.gz", "node_columns": "id,w*,topic"}
    network = netcd.read(cora / "cora.cites", **nodes, attributes="w*", directed=False)
    result = evaluate(network, methods="learned", attributes="w*", repeats=1, samples=1)
    assert result.summary["auc"]["learned"] > 0.9
