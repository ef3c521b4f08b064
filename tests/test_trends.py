"""The windows of a result, compared, charted and stored."""

import shlex

import numpy as np
import polars as pl
import pytest

import netcd
from netcd.errors import ConflictError, UndefinedError, UsageError
from netcd.report.charts import charts_of
from netcd.report.conclusions import conclusion_of
from netcd.results.change_points import change_points, standings
from netcd.results.window_outliers import deviations

SMALL = "source,target,t\na,b,0\na,c,0\nb,c,1\nb,d,1\nb,e,1\na,d,3\n"


def planted(sizes, *, moves=False, strangers=None):
    """Node 0 is a hub throughout. With `moves`, 1 becomes one in window 4, and 2 ceases to be."""
    random, rows = np.random.default_rng(1), []
    for window, size in enumerate(sizes):
        weights = np.r_[30.0, 0, 0, np.ones(397)]
        ends = random.choice(400, (size, 2), p=weights / weights.sum())
        if moves:
            hub, leaf = (1, 2) if window >= 4 else (2, 1)
            ends = np.r_[ends, [[hub, other] for other in range(3, 3 + size // 20)], [[leaf, 9]]]
        ends = ends + 1000 * (window == strangers)
        rows += [f"{a},{b},{window}" for a, b in ends if a != b]
    return "source,target,t\n" + "\n".join(rows)


def degrees(path, method=netcd.centrality.degree):
    return netcd.over_time(netcd.read(path, time="t", directed=False), method, every=1)


def test_planted_moves_lead_though_windows_differ_in_size_and_most_nodes_have_one_edge(file):
    text = planted([200, 1500, 300, 250, 200, 1200, 200, 300], moves=True)
    rows = netcd.rank_changes(degrees(file(text), netcd.centrality.pagerank)).to_frame()
    assert set(rows["node", "change", "window"][:2].rows()) == {("1", "rose", 4), ("2", "fell", 4)}
    assert abs(rows["score"][1]) > 1.3 * abs(rows["score"][2])
    assert (rows.filter(node="0")["score"].abs() < 1).all()


def test_a_change_is_the_best_split_of_the_windows_that_hold_the_node():
    everyone, tens = np.arange(10), np.full(10, 5)
    parts = [
        standings(0, everyone, np.arange(10.0), tens),
        standings(1, everyone + 1, np.arange(10.0), tens),
        standings(2, everyone, -np.arange(10.0), tens),
    ]
    found = change_points(pl.concat(parts))
    assert found.filter(at=0).row(0) == (0, 2, 5, 95, 90 * 0.25**0.5 * 0.5, 2)
    assert 10 not in found["at"]


def test_ranks_give_the_same_changes_as_their_scores(file):
    network = netcd.read(file(planted([300] * 8, moves=True)), time="t")
    scores = netcd.over_time(network, netcd.centrality.degree, every=1)
    ranks = netcd.over_time(network, lambda n: netcd.centrality.degree(n).ranks(), every=1)
    assert netcd.rank_changes(ranks).frame.equals(netcd.rank_changes(scores).frame)


@pytest.mark.parametrize(
    ("sizes", "strangers", "expected"),
    [
        ([300] * 5 + [1500] + [300] * 4, None, {5: "edges"}),
        ([300] * 5 + [0] + [300] * 4, None, {5: "nodes"}),
        ([300] * 10, 5, {5: "new_nodes"}),
        ([300] * 10, None, {}),
        (range(200, 700, 50), None, {}),
    ],
)
def test_only_the_planted_window_is_unusual(file, sizes, strangers, expected):
    rows = netcd.unusual_windows(degrees(file(planted(sizes, strangers=strangers)))).frame
    assert rows.height == 10
    assert dict(rows.filter("unusual")["window", "figure"].rows()) == expected


def test_a_spike_in_a_figure_stands_out_and_a_lasting_step_does_not():
    sizes = np.full(9, 400)
    expected, spike = deviations(np.array([2.0] * 4 + [3] + [2] * 4), "number", sizes)
    assert (expected[4], spike.round(6).tolist()) == (2, [0] * 4 + [10] + [0] * 4)
    assert not deviations(np.array([2.0] * 4 + [3] * 5), "number", sizes)[1].any()


def test_unfit_results_are_refused(file):
    with pytest.raises(UndefinedError, match="at least 4 windows"):
        netcd.unusual_windows(degrees(file(SMALL)))
    with pytest.raises(UsageError, match="rise and fall"):
        netcd.rank_changes(degrees(file(SMALL), netcd.communities.components))


def test_charts_leave_gaps_for_empty_windows_and_absent_nodes(file):
    result = degrees(file(SMALL))
    charts = dict(charts_of(result))
    lines = {trace["name"]: trace["y"] for trace in charts["leaders"].spec["data"]}
    assert (lines["a"], lines["b"]) == ([1, None, None, 1], [2, 1, None, None])
    assert charts["sizes"].spec["data"][0]["y"] == [2, 3, None, 1]
    assert conclusion_of(result).startswith("“a” and “b” each lead in 1 of 3 windows")
    assert result.plot().get_title("left") == "Leaders over time"


def test_a_command_and_a_study_give_the_same_comparison(cli, file, tmp_path):
    path, page = file(planted([100] * 14, moves=True)), tmp_path / "page.html"
    words = "centrality", "degree", "--file", path, "--time", "t", "--every", 1
    rows = cli(*words, "--trend", "changes", "--top", 2, "--report", page).rows
    assert {row["node"] for row in rows} == {"1", "2"}
    assert all(text in page.read_text() for text in ("Leaders over time", "Who rose and who fell"))
    study = f"""format = 2
        projections.all = {{file = "{path.name}", time = "t"}}
        steps.moves = {{method = "centrality.degree", every = 1, trend = "changes"}}"""
    found = netcd.study.run(file(study, "study.toml")).results["moves"].to_frame()
    assert found["node"][:2].to_list() == [row["node"] for row in rows]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("embeddings fastrp --every 1 --write", "Save the rows with -o"),
        ("links jaccard --every 1 --write", "Save the rows with -o"),
        ("communities hierarchy --every 1 --write", "can be stored"),
        ("centrality edge-betweenness --every 1 --write", "can be stored"),
        ("centrality degree --every 1 --trend changes --write", "no place in the database"),
        ("communities leiden --every 1 --trend changes", "rise and fall"),
        ("centrality degree --trend unusual", "needs --every"),
    ],
)
def test_what_cannot_be_done_is_refused_before_the_network_is_read(cli, words, message):
    outcome = cli(*words.split(), "--time", "t")
    assert outcome.code == 2
    assert message in outcome.err


def stored(db, name):
    rows = db.query(f"MATCH (n:Node) RETURN n.id AS id, n.{name} AS v, n.{name}_windows AS w")
    return {row["id"]: (row["v"], row["w"]) for row in rows if row["v"] or row["w"]}


def test_lists_are_stored_beside_the_plain_result_and_go_through_the_merge(db, cli, file):
    assert cli("import", file(SMALL)).code == 0
    assert cli("centrality", "degree", "--write").code == 0
    words = "centrality", "degree", "--time", "t", "--every", 1, "--write"
    assert cli(*words, "--dry-run").code == 0
    assert not stored(db, "degree_by_window")
    assert cli(*words).code == 0
    lists = stored(db, "degree_by_window")
    assert (lists["a"], lists["b"]) == (([2, 1], [0, 3]), ([1, 3], [0, 1]))
    assert stored(db, "degree")["a"] == (3, None)

    shown = cli("runs", "show", "degree_by_window", "--json").json
    assert (shown["windows"]["window"], shown["network"]["state"]) == ([0, 1, 2, 3], "unchanged")
    again = cli(*shlex.split(shown["command"])[1:], "--json").json["summary"]["write"]
    assert again["names"] == ["degree_by_window", "degree_by_window_windows"]
    assert stored(db, "degree_by_window") == lists

    db.write(netcd.centrality.degree(db.project()), "degree_by_window")
    assert stored(db, "degree_by_window")["a"] == (3, None)
    db.undo()
    assert stored(db, "degree_by_window") == lists
    db.query("MATCH (n:Node {id: 'a'}) SET n.degree_by_window = [7.0]", write=True)
    with pytest.raises(ConflictError):
        db.write(netcd.over_time(db.project(time="t"), netcd.centrality.degree, every=4))
    db.drop("degree_by_window", force=True)
    assert not stored(db, "degree_by_window")
