"""Each chart shows the right values, in a spec that Plotly accepts."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import plotly.graph_objects as go
import polars as pl
import pytest
from scipy.stats import spearmanr

import netcd
from netcd import centrality, classify, communities, decomposition, embeddings, links, selection
from netcd.profiling import profile
from netcd.report.blocks import Chart, Note
from netcd.report.charts import blocks_of, specs
from netcd.results import Embedding, NodeScores, Partition, Selection

CLUB = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), str)
MARKUP = "<b>%{x}$1$"


@pytest.fixture(scope="module")
def karate(fixtures):
    folder = fixtures / "karate"
    return netcd.read(folder / "edges.csv", nodes=folder / "nodes.csv", directed=False)


@pytest.fixture
def lone(file):
    """A network of so many nodes, without edges."""

    def make(count):
        rows = (f"{node},{node % 3},{node * node % 7}" for node in range(count))
        return netcd.read(nodes=file("\n".join(["id,x,y", *rows]), "nodes.csv"))

    return make


def charts(result):
    """By title, once each has passed what all must."""
    found = {block.title: block for block in blocks_of(result) if isinstance(block, Chart)}
    for chart in found.values():
        figure = go.Figure(chart.spec)
        assert {trace.type for trace in figure.data} <= {"scatter", "bar", "heatmap"}
        assert figure.layout.xaxis.title.text
        assert figure.layout.yaxis.title.text
        text = json.dumps(chart.spec, allow_nan=False)
        assert len(text) < 200_000
        assert "<b>" not in text
        assert chart.reading.endswith(".")
        assert ". " not in chart.reading
    return found


def traces(chart):
    return {trace.get("name"): trace for trace in chart.spec["data"]}


def ticks(chart, side):
    return chart.spec["layout"][f"{side}axis"]["ticktext"]


def dots(chart):
    """Each node's place and series."""
    return {
        node: (x, y, trace["name"])
        for trace in chart.spec["data"]
        for node, x, y in zip(trace["hovertext"], trace["x"], trace["y"], strict=True)
    }


def places(chart, network):
    found = dots(chart)
    return np.array([found[node][:2] for node in network.ids])


def close(expected):
    return pytest.approx(expected, rel=1e-5, abs=1e-5)


def covered(graph, nodes, hops):
    balls = [set(nx.ego_graph(graph, node, hops)) for node in nodes]
    return [len(set().union(*balls[: k + 1])) / len(graph) for k in range(len(nodes))]


def test_degrees_are_summed_from_the_top_beside_their_fit(karate):
    result = profile(karate, by="club")
    found = charts(result)
    [observed] = found["Degree distribution"].spec["data"]
    assert "nothing speaks for a power law" in found["Degree distribution"].reading
    degrees = np.array([degree for _, degree in CLUB.degree])
    assert observed["x"] == sorted(set(degrees))
    assert observed["y"] == [(degrees >= x).sum() for x in observed["x"]]

    hubs = profile(netcd.from_networkx(nx.barabasi_albert_graph(2000, 2, seed=1)), distances=False)
    _, fit = charts(hubs)["Degree distribution"].spec["data"]
    expected = hubs.degrees.drop_nulls()
    assert fit["y"][0] == expected["nodes"].sum()
    assert fit["y"][0] - fit["y"][1] == close(expected["expected"][0])

    lengths = nx.floyd_warshall_numpy(CLUB).astype(int).ravel()
    assert found["Distances"].spec["data"][0]["y"] == close(np.bincount(lengths)[1:] / (34 * 33))
    assert traces(found["Degrees within groups"]).keys() == {"Mr. Hi", "Officer"}


def test_measures_are_compared_alike_as_scores_and_as_ranks(karate):
    scores = netcd.score(karate, measures=("degree", "closeness", "betweenness"))
    values = np.array([measure.values.round(12) for measure in scores.measures.values()])
    compared = centrality.compare(karate, measures=list(scores.measures))
    order, best = charts(compared).values()
    assert ticks(order, "x") == ticks(order, "y") == list(scores.measures)
    assert np.array(order.spec["data"][0]["z"]) == close(spearmanr(values.T).statistic)
    assert best.spec["data"][0]["z"][2][1] == close(compared.frame["overlap"][2])
    assert blocks_of(scores) == blocks_of(scores.ranks()) == [order, best]


def test_sizes_come_largest_first_and_the_rest_is_counted(lone):
    values = np.repeat(np.arange(25), np.arange(1, 26))
    [chart] = charts(Partition(lone(len(values)), values)).values()
    assert chart.spec["data"][0]["x"] == list(range(25, 5, -1))
    assert all(name.startswith("Nodes ") for name in ticks(chart, "y"))
    assert "5 more, with 15 nodes" in chart.reading


def test_groupings_are_compared_two_by_two(karate):
    result = communities.compare(karate, groups=["leiden", "components"], against=["property:club"])
    [chart] = charts(result).values()
    assert chart.spec["data"][0]["z"][0][1:] == close(result.frame["ari"].to_list()[:2])


def test_coverage_is_set_beside_top_k_under_the_same_limits(karate):
    result = selection.voterank(karate, k=4, exclude=["33"])
    for hops, chart in enumerate(charts(result).values(), start=1):
        lines = traces(chart)
        assert lines["voterank"]["x"] == [1, 2, 3, 4]
        assert lines["voterank"]["y"] == close(covered(CLUB, result.nodes, hops))
        assert lines["top degree"]["y"] == close(covered(CLUB, ["0", "32", "2", "1"], hops))


def test_coverage_follows_the_flow_of_the_method(file):
    network = netcd.read(file("source,target\na,hub\nb,hub\nc,hub"))
    chart = charts(selection.voterank(network, k=1, flow="against"))["Coverage within 1 hop"]
    assert traces(chart)["voterank"]["y"] == [1]
    assert "against the edges" in chart.reading


def test_a_baseline_that_is_undefined_is_left_out(file):
    network = netcd.read(file("source,target,w\na,b,-1\nb,c,2"), weight="w")
    chart = charts(Selection(network, np.array([0]), np.ones(1)))["Coverage within 1 hop"]
    assert "selection" in traces(chart)
    assert "top pagerank" not in traces(chart)


def test_compared_selections_end_at_the_figures_of_their_table(karate):
    result = selection.compare(karate, methods=["voterank", "mmr"], k=3, simulations=20)
    one, two, spread = charts(result).values()
    bars = dict(zip(ticks(spread, "y"), spread.spec["data"][0]["x"], strict=True))
    for row in result.frame.iter_rows(named=True):
        assert traces(one)[row["method"]]["y"][-1] == close(row["coverage_1"])
        assert traces(two)[row["method"]]["y"][-1] == close(row["coverage_2"])
        assert bars[row["method"]] == close(row["spread"])


def test_the_area_under_a_drawn_roc_curve_is_the_auc(karate):
    result = links.evaluate(karate, methods=["jaccard"], holdout=0.3, repeats=1)
    roc, precision = charts(result).values()
    for method, auc in result.details["auc"].items():
        curve = traces(roc)[method]
        assert np.trapezoid(curve["y"], curve["x"]) == pytest.approx(auc, abs=0.01)
        held = result.precision_recall.filter(method=method)
        assert traces(precision)[method]["y"] == close(held["precision"].to_list())


def test_an_svd_is_drawn_as_numpy_finds_it(karate):
    left, sizes, right = np.linalg.svd(karate.adjacency.toarray())
    scree, loadings, positions, *_ = charts(decomposition.svd(karate, rank=3)).values()
    assert scree.spec["data"][0]["y"] == close(sizes[:3])
    rows = karate.find(ticks(loadings, "y"))
    assert np.abs(loadings.spec["data"][0]["z"]) == close(abs(right[:3, rows].T))
    assert set(abs(right[:3]).argmax(axis=1)) <= set(rows)
    assert abs(places(positions, karate)) == close(abs(left * sizes)[:, :2])


@pytest.mark.parametrize(("method", "rank"), [("sdd", 1), ("sdd", 3), ("jss", 3)])
def test_sdd_classes_colour_svd_positions(karate, method, rank):
    result = getattr(decomposition, method)(karate, rank=rank, depth=2)
    chart = charts(result)["SVD positions by SDD class"]
    assert places(chart, karate) == close(decomposition.svd(karate, rank=2).coordinates)
    assert {node: dot[2] for node, dot in dots(chart).items()} == result.clusters.to_dict()
    assert sum(charts(result.clusters)["Cluster sizes"].spec["data"][0]["x"]) == 34


def test_one_component_is_drawn_in_order_of_its_values(karate):
    result = decomposition.svd(karate, rank=1)
    _, loadings, positions, *_ = charts(result).values()
    assert ticks(loadings, "y")[0] == "33"
    assert dots(positions)["33"][:2] == close((1, result.values.max()))


def test_a_tensor_shows_its_windows_in_order(file):
    rows = ["a,x,2020-05-01", "b,x,2020-06-01", "c,y,2021-01-01", "c,y,2022-01-01"]
    network = netcd.read(file("\n".join(["source,target,at", *rows])), time="at")
    result = decomposition.cp(network, rank=2, window="year", restarts=0)
    found = charts(result)
    drawn = np.array([trace["y"] for trace in found["Components over time"].spec["data"]])
    assert drawn == close(result.loadings["window"].values.T)
    assert ticks(found["Components over time"], "x")[-1] == "2022-01-01"
    assert set(ticks(found["Loadings: targets"], "y")) == {"x", "y"}


def test_a_map_of_flat_vectors_keeps_their_distances_and_counts_the_missing(karate):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(34, 2)) @ random.normal(size=(2, 8)) + 5
    vectors[-2:] = np.nan
    [chart] = charts(Embedding(karate, vectors)).values()
    points = np.array([dots(chart)[node][:2] for node in karate.ids[:-2]])
    apart = np.linalg.norm(vectors[:-2] - vectors[0], axis=1)
    assert np.linalg.norm(points - points[0], axis=1) == pytest.approx(apart, abs=1e-3)
    assert len(dots(chart)) == 32
    assert "2 nodes without a vector" in chart.reading


def test_a_large_map_is_a_sample_that_keeps_its_outliers(lone):
    network = lone(25_000)
    vectors = np.random.default_rng(0).normal(size=(25_000, 2))
    vectors[12_345] = 40
    result = Embedding(network, vectors)
    [chart] = blocks_of(result)
    assert len(dots(chart)) == specs.Settings().dots
    assert chart.spec["layout"]["annotations"][0]["text"] == network.ids[12_345]
    assert "a sample of 3,000 of 25,000 nodes" in chart.reading
    assert blocks_of(result) == [chart]


def test_a_long_line_is_thinned_and_keeps_its_ends(lone):
    chosen = Selection(lone(1000), np.arange(1000), np.ones(1000))
    chart = blocks_of(chosen)[0]
    line = traces(chart)["selection"]
    assert "a sample of the 1,000" in chart.reading
    assert (len(line["x"]), line["x"][0], line["x"][-1]) == (specs.MOST_POINTS, 1, 1000)
    assert line["y"] == close(np.array(line["x"]) / 1000)


def test_f1_is_drawn_against_the_labelled_share(karate):
    result = embeddings.evaluate(karate, classes="club", embeddings=["pca"], repeats=2)
    for measure, chart in zip(("micro_f1", "macro_f1"), charts(result).values(), strict=True):
        for name, values in result.details[measure].items():
            assert traces(chart)[name]["x"] == [0.1, 0.5, 0.9]
            assert traces(chart)[name]["y"] == close(values)


def test_classes_are_judged_beside_the_baseline(karate):
    result = classify.propagation(karate, predict="club")
    quality, confusion = charts(result).values()
    model, baseline = quality.spec["data"]
    assert model["y"] == close([result.details["accuracy"], result.details["macro_f1"]])
    assert baseline["y"][0] == close(result.details["baseline"]["accuracy"])
    for known, row in zip(ticks(confusion, "y"), confusion.spec["data"][0]["z"], strict=True):
        guesses = result.held_out.filter(result.known == known)
        assert row == close([(guesses == guess).mean() for guess in ticks(confusion, "x")])


def test_numbers_are_drawn_against_their_predictions(karate):
    network = replace(karate, nodes=karate.nodes.with_columns(ties=pl.Series(karate.out_degrees)))
    result = classify.propagation(network, predict="ties", task="numbers")
    errors, guesses = charts(result).values()
    assert errors.spec["data"][0]["y"] == close([result.details["rmse"], result.details["mae"]])
    assert guesses.spec["data"][0]["x"] == result.known.to_list()
    assert guesses.spec["data"][0]["y"] == close(result.held_out.to_list())


def test_findings_are_drawn_in_the_order_of_their_table(karate, fixtures):
    notes = netcd.read(nodes=fixtures / "notes" / "notes.csv")
    for result, column in (
        (netcd.structure.unusual(karate), "inner_edges"),
        (netcd.text.search(notes, query="yeast flour", text=["body"]), "score"),
        (decomposition.feature_ranking(karate, classes="club"), "information"),
        (decomposition.split_v(karate, classes="club"), "movement"),
    ):
        chart, *_ = charts(result).values()
        assert chart.spec["data"][0]["x"] == close(result.to_frame()[column].head(20).to_list())


def test_markup_in_names_stays_text(file):
    rows = [f"{MARKUP}{node},{MARKUP}{node % 2},{node},{node % 3}" for node in range(6)]
    nodes = file("\n".join([f"id,kind,{MARKUP}a,{MARKUP}b", *rows]), "nodes.csv")
    edges = [f"{MARKUP}{node},{MARKUP}{(node + 2) % 6}" for node in range(6)]
    network = netcd.read(file("\n".join(["source,target", *edges])), nodes=nodes)
    for result in (
        profile(network, by="kind"),
        decomposition.svd(network, attributes=["<*"]),
        decomposition.feature_ranking(network, classes="kind"),
        classify.propagation(network, predict="kind"),
        classify.propagation(network, predict=f"{MARKUP}a", task="numbers"),
    ):
        text = json.dumps([chart.spec for chart in charts(result).values()])
        assert "&lt;b&gt;&#37;{x}&#36;1&#36;" in text


@pytest.mark.parametrize("count", [1, 4])
def test_a_network_without_edges_gets_the_charts_that_make_sense(lone, count):
    network = lone(count)
    assert not charts(profile(network))
    assert not charts(netcd.score(network, measures=("degree", "pagerank")))
    assert len(charts(communities.components(network))) == 1
    assert len(charts(selection.top(network, k=1))) == 2
    for result in (
        decomposition.svd(network, attributes=["x", "y"]),
        decomposition.sdd(network, attributes=["x", "y"]),
        Embedding(network, np.ones((count, 3))),
    ):
        [chart] = (
            c
            for c in charts(result).values()
            if "legend" in c.spec["layout"]
            and "attributes" not in c.title
            and "tree" not in c.title
        )
        assert len(dots(chart)) == count
    [note] = blocks_of(Embedding(network, np.full((count, 3), np.nan)))
    assert isinstance(note, Note)


def test_an_edge_list_shows_the_nodes_that_it_touches(karate):
    [chart] = blocks_of(netcd.structure.bridges(karate))
    assert list(chart.spec["data"][0]["x"]) == [1, 1]


def test_whole_scores_are_counted_one_by_one(karate):
    [chart] = charts(centrality.core_number(karate)).values()
    [bars] = chart.spec["data"]
    assert bars["x"] == [1, 2, 3, 4]
    assert bars["y"] == np.bincount(list(nx.core_number(CLUB).values()))[1:].tolist()


@pytest.mark.parametrize("values", [[0.5] * 4, [0.3, 0.1 + 0.2] * 2, [-2, 0.5, 1e9, np.nan]])
def test_a_histogram_counts_every_score(lone, values):
    [chart] = charts(NodeScores(lone(4), np.array(values))).values()
    assert sum(chart.spec["data"][0]["y"]) == np.isfinite(values).sum()


def test_a_long_tail_is_counted_from_the_top(lone):
    [chart] = charts(NodeScores(lone(6), np.array([0, 1, 1, 1, 2, 900]))).values()
    [dots] = chart.spec["data"]
    assert (dots["x"], dots["y"]) == ([900, 2, 1], [1, 2, 5])
    assert "without 1 zero" in chart.spec["layout"]["xaxis"]["title"]["text"]


def test_a_large_matrix_is_shown_by_the_means_of_blocks(karate):
    with specs.within(specs.Settings(cells=12)):
        [chart] = charts(netcd.matrices.laplacian(karate)).values()
    padded = np.full((36, 36), np.nan)
    padded[:34, :34] = nx.laplacian_matrix(CLUB, karate.ids.to_list()).toarray()
    means = np.nanmean(padded.reshape(12, 3, 12, 3), axis=(1, 3))
    drawn = np.nan_to_num(np.array(chart.spec["data"][0]["z"], float))
    assert drawn == pytest.approx(means, rel=0.01, abs=1e-9)


@pytest.mark.parametrize(
    ("count", "name", "wide", "slanted"),
    [(3, "katz", False, False), (4, "betweenness", False, True), (9, "betweenness", True, True)],
)
def test_a_heat_map_gets_the_room_that_its_labels_need(karate, count, name, wide, slanted):
    degrees = centrality.degree(karate)
    scores = netcd.Scores(karate, {f"{name}{number}": degrees for number in range(count)})
    for chart in charts(scores).values():
        assert (chart.wide, bool(chart.spec["layout"]["xaxis"]["tickangle"])) == (wide, slanted)
