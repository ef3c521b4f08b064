"""Tracking finds planted events, and no others."""

import numpy as np
import polars as pl
import pytest

import netcd
from netcd import catalog
from netcd.communities import track
from netcd.errors import UsageError
from netcd.report.conclusions import conclusion_of
from netcd.report.sections import section_of
from netcd.results.window_lists import WindowLists
from tests.plotted import new_axes

A, B, C, D, E, F, G, H, J, K = (list(range(30 * i, 30 * i + 30)) for i in range(10))
STEADY = [G, H, J, K]
PLANTED = [
    [A, B, C + D, E, *STEADY],
    [A, B, C + D, E, *STEADY],
    [A + B, C + D, E, *STEADY],
    [A + B, C, D, E, *STEADY],
    [A + B, C, D, E, F, *STEADY],
    [A + B, C, D, F, *STEADY],
]


def edges_of(windows, rng=None):
    """Cliques. With a generator, random groups in which a quarter of the edges lead outside."""
    parts = []
    for time, groups in enumerate(windows):
        nodes = np.array([node for group in groups for node in group], int)
        labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups]).astype(int)
        joined = labels[:, None] == labels
        if rng:
            chances = np.where(joined, 9 / np.bincount(labels)[labels], 3 / len(nodes))
            joined = rng.random(joined.shape) < chances
        sources, targets = nodes[np.array(np.nonzero(np.triu(joined, 1)))]
        parts.append(pl.DataFrame({"source": sources, "target": targets}).with_columns(t=time))
    return pl.concat(parts).filter(pl.col("source").is_not_null())


def tracked(windows, rng=None, **options):
    network = netcd.from_frames(edges_of(windows, rng), directed=False, time="t")
    return track(network, every=1, **options)


def id_of(result, window, members):
    rows = result.frame.filter(pl.col("node").cast(int).is_in(members), window=window)
    return rows["community"].mode().item()


def happened(result):
    return result.events.select("window", "event").rows()


@pytest.mark.parametrize("seed", range(6))
def test_planted_events_are_recovered_and_no_others(seed):
    result = tracked(PLANTED, np.random.default_rng(seed), seed=seed)
    assert happened(result) == [(2, "merge"), (3, "split"), (4, "birth"), (5, "death")]
    merge, split, birth, death = result.events.select("community", "other").rows()
    assert set(merge) == {id_of(result, 1, A), id_of(result, 1, B)}
    assert merge[0] == id_of(result, 5, A + B)
    assert set(split) == {id_of(result, 3, C), id_of(result, 3, D)}
    assert split[0] == id_of(result, 0, C + D)
    assert (birth[0], death[0]) == (id_of(result, 4, F), id_of(result, 0, E))
    assert all(len({id_of(result, t, group) for t in range(6)}) == 1 for group in STEADY)
    assert [result.summary[n] for n in ("births", "deaths", "merges", "splits")] == [1] * 4


def test_a_community_may_miss_windows_and_a_dead_ones_id_is_not_used_again():
    windows = [[A, B], [A], [A], [A, B]]
    patient, strict = tracked(windows), tracked(windows, max_gap=1)
    assert happened(patient) == [(3, "return")]
    assert id_of(patient, 3, B) == id_of(patient, 0, B)
    assert happened(strict) == [(1, "death"), (3, "birth")]
    assert id_of(strict, 3, B) == 2
    assert (patient.summary["persistence"], strict.summary["persistence"]) == (1, 3 / 4)


def test_a_start_leaves_no_remnants_where_all_groups_form_anew():
    rng = np.random.default_rng(0)
    result = tracked([rng.permutation(180).reshape(6, 30) for _ in range(3)], rng)
    assert result.windows["communities"].to_list() == [6, 6, 6]
    assert result.summary["persistence"] == 0
    assert "most groups do not last" in conclusion_of(result)


def test_empty_windows_are_named_and_end_no_community(caplog):
    result = tracked([[A, B], [], [], [], [A, B]], max_gap=0)
    assert happened(result) == []
    assert result.windows["communities"].to_list() == [2, None, None, None, 2]
    assert caplog.text.count("No edge falls in 3 of the 5 windows") == 1


def test_groups_of_very_different_size_merge_and_split():
    small = B[:5]
    result = tracked([[A, small], [A + small], [A, small]], quality="cpm", resolution=0.5)
    assert result.events.rows() == [(1, "merge", 0, 1, 30, 35), (2, "split", 0, 2, 35, 30)]


def test_only_clear_changes_of_size_are_events():
    result = tracked([[A[:size], B] for size in (10, 11, 20, 19, 8)])
    assert result.events.select("window", "event", "size_before", "size").rows() == [
        (2, "growth", 11, 20),
        (4, "shrinking", 19, 8),
    ]


def test_tiny_groups_have_ids_but_no_events():
    windows = [[A, B[:2]], [A, C[:3]], [A, D[:2]]]
    assert happened(result := tracked(windows)) == []
    assert result.frame["community"].n_unique() == 4
    assert tracked(windows, min_size=2).summary["births"] == 2


def test_a_quarrel_splits_a_signed_community():
    edges = edges_of([[A[:10], B[:10]]] * 2)
    across = (pl.col("t") == 1) & (pl.col("source") < 5) & (pl.col("target") >= 5)
    edges = edges.with_columns(w=pl.when(across).then(-1).otherwise(1))
    result = track(netcd.from_frames(edges, directed=False, time="t", weight="w"), every=1)
    assert happened(result) == [(1, "split")]


def test_each_window_has_the_modularity_of_its_own_rows():
    import networkx as nx

    edges = edges_of([[A, B, C]] * 3, np.random.default_rng(0)).with_columns(pl.col("target") % 70)
    result = track(netcd.from_frames(edges, directed=False, time="t"), every=1)
    for window, found in result.windows.select("window", "modularity").rows():
        graph = nx.Graph(edges.filter(t=window).drop("t").rows())
        groups = result.frame.filter(window=window).group_by("community").agg("node")["node"]
        expected = nx.community.modularity(graph, [set(map(int, group)) for group in groups])
        assert found == pytest.approx(expected)


def test_a_network_without_times_is_refused():
    with pytest.raises(UsageError, match="needs `time`"):
        track(netcd.from_frames(edges_of([[A]])), every=1)


def test_the_chart_and_the_report_show_a_merge():
    result = tracked([[A, B, C], [A + B, C]], quality="cpm", resolution=0.5)
    ax = result.plot(new_axes())
    assert [t.get_text() for t in ax.get_legend().texts] == [f"Community {i}" for i in range(3)]
    heights = [np.ptp(bar[:, 1]) for bar in ax.patches[-3].get_path().to_polygons()]
    assert heights == pytest.approx([30, 60])
    assert "2 windows show 1 merge" in conclusion_of(result)
    titles = [getattr(block, "title", None) for block in section_of("", result).blocks]
    assert {"Communities over time", "Events", "By window"} <= set(titles)


def test_the_command_gives_members_or_events(cli, file):
    path = file(edges_of([[A], [A, B]]).write_csv())
    command = "communities", "track", "--file", path, "--undirected", "--time", "t", "--every", 1
    answer = cli(*command, "--json").json
    assert answer["rows"][-1] == {"window": 1, "node": "59", "community": 1}
    assert answer["summary"]["events"] == cli(*command, "--events", "--json").json["rows"]
    assert [event["event"] for event in answer["summary"]["events"]] == ["birth"]
    assert [row["window"] for row in cli(*command, "--top", 2).rows] == ["0", "0", "1", "1"]


def test_a_nodes_communities_are_stored_as_lists_under_the_foreseen_names():
    result = tracked([[A, B], [B], [A, B]])
    ids, windows = WindowLists.of(result).properties("")
    assert [ids.name, windows.name] == catalog.stored_names(track, type(result), None, "score", {})
    [node] = result.network.find(A[0]).tolist()
    assert (ids[node].to_list(), windows[node].to_list()) == ([id_of(result, 0, A)] * 2, [0, 2])
