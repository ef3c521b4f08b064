"""A method over windows gives what it gives on each window's edges alone."""

import gc
import json
import logging
import weakref
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import networkx as nx
import numpy as np
import polars as pl
import pytest

import netcd
from netcd import centrality, over_time
from netcd.errors import InputError, UsageError

MAIL = """source,target,sent
a,b,2024-01-05
b,c,2024-01-31
x,y,2024-01-09
x,y,2024-02-01
y,z,2024-02-29
a,b,2024-02-10
a,c,2024-04-02
c,z,
"""


@pytest.fixture
def mail(tmp_path):
    (tmp_path / "mail.csv").write_text(MAIL)
    return tmp_path / "mail.csv"


def chain(times, time_zone=None):
    ends = {"source": range(len(times)), "target": range(1, len(times) + 1)}
    return netcd.from_frames(pl.DataFrame(ends | {"t": times}), time="t", time_zone=time_zone)


def sizes(times, time_zone=None, **options):
    windows = over_time(chain(times, time_zone), centrality.degree, **options).windows
    return dict(windows.select("window", "edges").rows())


def members(result):
    return dict(result.frame.group_by("window").agg(pl.col("node").sort().str.join()).rows())


@pytest.mark.parametrize(
    ("options", "bounds"),
    [
        ({}, {0: (0, 10), 10: (10, 20), 20: (20, 30)}),
        ({"span": 20}, {0: (0, 20), 10: (10, 30)}),
        ({"growing": True}, {0: (0, 10), 10: (0, 20), 20: (0, 30)}),
    ],
)
def test_each_window_agrees_with_networkx(options, bounds):
    edges = pl.DataFrame(
        np.random.default_rng(0).integers(0, 30, (90, 3)), ["source", "target", "t"]
    )
    result = over_time(netcd.from_frames(edges, time="t"), centrality.pagerank, every=10, **options)
    assert result.windows["window"].to_list() == list(bounds)
    assert result.run.parameters["every"] == 10
    for start, (low, high) in bounds.items():
        graph = nx.DiGraph((str(s), str(t)) for s, t, at in edges.rows() if low <= at < high)
        found = dict(result.frame.filter(window=start).drop("window").rows())
        assert found == pytest.approx(nx.pagerank(graph, tol=1e-12, max_iter=999), abs=1e-7)


@pytest.mark.parametrize(
    ("zone", "first"),
    [
        ("America/New_York", datetime(2024, 3, 8, tzinfo=UTC)),
        ("America/New_York", datetime(2024, 11, 1, tzinfo=UTC)),
        ("America/Sao_Paulo", datetime(2017, 10, 13, tzinfo=UTC)),  # a day without a midnight
        ("Asia/Kolkata", datetime(2024, 1, 1, tzinfo=UTC)),
    ],
)
def test_days_follow_the_zone_when_clocks_change(zone, first):
    times = [first + timedelta(hours=hour) for hour in range(96)]
    days = [time.astimezone(ZoneInfo(zone)).date().isoformat() for time in times]
    for spelled in (times, [int(time.timestamp()) for time in times]):
        assert sizes(spelled, every="day", time_zone=zone) == {d: days.count(d) for d in days}


@pytest.mark.parametrize(
    ("times", "options", "expected"),
    [
        ([date(2024, 3, 1)], {"every": "month", "time_zone": "America/Lima"}, {"2024-03-01": 1}),
        (["2024-01-07", "2024-01-08"], {"every": "week"}, {"2024-01-01": 1, "2024-01-08": 1}),
        ([20240131, 20240201], {"every": 1}, {"2024-01-31": 1, "2024-02-01": 1}),
        ([1999, 2000, 2000], {"every": "year"}, {"1999-01-01": 1, "2000-01-01": 2}),
        ([1999, 2000, 2004], {"every": "5"}, {1995: 1, 2000: 2}),
        ([0.1, 0.3, float("nan")], {"every": 0.1}, {0.1: 1, 0.2: 0, 0.3: 1}),
        ([1_700_000_000.5], {"every": 3600}, {"2023-11-14T22:00:00+00:00": 1}),
        (
            ["2024-11-03T05:30Z", "2024-11-03T06:30Z"],
            {"every": "hour", "time_zone": "America/New_York"},
            {"2024-11-03T01:00:00-04:00": 1, "2024-11-03T01:00:00-05:00": 1},
        ),
    ],
)
def test_kinds_of_time(times, options, expected):
    assert sizes(times, **options) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"every": "1s"}, "would make about 7,603,201 windows"),
        ({"every": "fortnight"}, "not a window"),
        ({"every": 0}, "cannot be 0 long"),
        ({"every": "day", "span": 3}, "both a unit"),
        ({"every": "day", "damping": 2}, "damping must be"),
    ],
)
def test_mistakes_end_the_run(mail, options, message):
    with pytest.raises(UsageError, match=message):
        over_time(netcd.read(mail, time="sent"), centrality.pagerank, **options)


def test_nothing_is_dropped_silently(mail, caplog):
    network = netcd.read(mail, time="sent")
    result = over_time(network, netcd.paths.distances, every="month", from_="x")
    assert list(result.details.values()) == [2, 1, 1, 1]
    why = [None, None, "It holds no edges.", "No node meets `from_` 'x'."]
    assert result.windows["skipped"].to_list() == why
    for words in ("1 edge has no 'sent'", "4 windows: 2024-03-01", "Skipped 1 of the 3 windows"):
        assert words in caplog.text
    over_time(network, centrality.degree, every="month", span="week")
    assert "4 edges fall between the windows" in caplog.text
    with pytest.raises(InputError, match="no node 'q'"):
        over_time(network, netcd.paths.distances, every="month", from_="q")


def test_reach_applies_in_each_window(mail):
    def found(**options):
        network = netcd.read(mail, time="sent", until="2024-03", **options)
        return list(map(members(over_time(network, centrality.degree, every="month")).get, months))

    months = ["2024-01-01", "2024-02-01"]
    assert found(largest_component=True) == ["abc", "xyz"]
    assert found(around="y") == ["xy", "xyz"]


def test_a_metapath_joins_edges_of_one_window():
    seen = pl.DataFrame({"source": [*"abcac"], "target": [*"fffgg"], "t": [1, 1, 2, 2, 2]})
    kinds = {"source_label": "U", "target_label": "F"}
    network = netcd.from_frames(seen, **kinds, metapath="U-F-U", time="t")
    rows = over_time(network, centrality.degree, every=1).frame.sort("window", "node").rows()
    assert rows == [(1, "a", 1), (1, "b", 1), (2, "a", 1), (2, "c", 1)]


def test_notes_come_once_and_networks_are_let_go(caplog):
    built = []

    def noting(window):
        built.append(weakref.ref(window))
        logging.getLogger("netcd.method").warning("Mind the %d.", len(built))
        return centrality.pagerank(window)

    result = over_time(chain(list(range(20))), noting, every=1)
    assert caplog.text.count("Mind the") == 1
    assert "likewise in 19 more" in caplog.text
    gc.collect()
    assert len(result) == 40
    assert not any(window() for window in built)


def test_commands_count_within_each_window(cli, mail):
    monthly = "--file", mail, "--time", "sent", "--every", "month", "--undirected", "--json"
    found = cli("score", "--measure", "degree", *monthly, "--top", 1, "--as", "ranks")
    assert [tuple(row.values()) for row in json.loads(found.out)["rows"]] == [
        ("2024-01-01", "b", 1),
        ("2024-02-01", "y", 1),
        ("2024-04-01", "a", 1),
    ]
    assert [row["nodes"] for row in json.loads(cli("profile", *monthly).out)["rows"]] == [5, 5, 2]
    limited = json.loads(cli("centrality", "degree", *monthly, "--among", "x").out)
    assert [row["node"] for row in limited["rows"]] == ["x", "x"]
    assert limited["summary"]["skipped_windows"] == 1
    watched = json.loads(cli("centrality", "degree", *monthly, "--among", "x", "--among", "c").out)
    assert [row["node"] for row in watched["rows"]] == ["c", "x", "x", "c"]
    assert "--every needs --time" in cli("profile", "--file", mail, "--every", "day").err


def test_a_negative_weight_in_one_window_ends_the_run():
    edges = {"source": list("abca"), "target": list("bcab"), "w": [1, 1, 1, -1], "t": [0, 0, 0, 1]}
    ratings = netcd.from_frames(pl.DataFrame(edges), weight="w", time="t")
    with pytest.raises(netcd.errors.UndefinedError, match="negative weights"):
        over_time(ratings, centrality.pagerank, every=1)


def test_a_study_step_takes_windows(mail):
    text = """format = 2
    projections.mail = {file = "mail.csv", time = "sent"}
    steps.monthly = {method = "centrality.degree", every = "month", as = "ranks", output = "o.csv"}
    """
    (study := mail.with_name("study.toml")).write_text(text)
    netcd.study.run(study)
    assert mail.with_name("o.csv").read_text().startswith("window,node,rank\n2024-01-01,b,1\n")
    study.write_text(text.replace(', time = "sent"', ""))
    assert [mistake.key for mistake in netcd.study.check(study)] == ["steps.monthly.every"]


@pytest.mark.parametrize("weight", [None, "w"])
def test_many_windows_give_the_scores_and_ties_of_single_runs(weight):
    numbers = np.random.default_rng(1).integers([0, 0, 0, 1], [20, 20, 70, 3], (1000, 4))
    edges = pl.DataFrame(numbers, ["source", "target", "t", "w"])
    network = netcd.from_frames(edges, time="t", weight=weight)
    scores = over_time(network, centrality.pagerank, every=1).frame
    ranks = over_time(network, lambda part: centrality.pagerank(part).ranks(), every=1).frame
    for start in range(0, 70, 10):
        alone = centrality.pagerank(netcd.from_frames(edges.filter(t=start), weight=weight))
        found = dict(scores.filter(window=start).drop("window").rows())
        assert found == pytest.approx(alone.to_dict(), abs=1e-9)
        assert dict(ranks.filter(window=start).drop("window").rows()) == alone.ranks().to_dict()


def test_a_window_too_small_for_an_option_is_skipped():
    network = chain([1, 2, 2, 2, 2, 3, 3])
    result = over_time(network, netcd.communities.leiden, every=1, k=3)
    assert result.windows["communities"].to_list() == [None, 3, 3]
    assert result.windows["nodes"].to_list() == [None, 5, 3]
    with pytest.raises(UsageError):
        over_time(network, netcd.communities.leiden, every=1, k=6)


def test_a_selection_chooses_among_those_of_its_nodes_that_a_window_has(mail):
    network = netcd.read(mail, time="sent")
    found = over_time(network, netcd.selection.top, every="month", k=1, among=["c", "z"])
    assert found.to_frame()["node"].to_list() == ["c", "z", "c"]
    for method in (netcd.selection.top, centrality.degree):
        with pytest.raises(InputError, match="among"):
            over_time(network, method, every="month", among=[])
