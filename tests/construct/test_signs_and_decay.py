"""A projection's sign and half-life."""

import numpy as np
import pytest

import netcd
from netcd.construct.windows import Windows
from netcd.core.windowing import Windowing
from netcd.errors import InputError, UndefinedError, UsageError


@pytest.fixture
def read(tmp_path):
    def reading(rows, **options):
        path = tmp_path / "edges.csv"
        path.write_text("\n".join(["source,target,w,t", *rows.split()]))
        return netcd.read(path, **options)

    return reading


def strengths(network):
    cells = network.adjacency.tocoo()
    ends = zip(cells.row.tolist(), cells.col.tolist(), cells.data, strict=True)
    ids = network.ids
    return {ids[a] + ids[b]: w for a, b, w in ends if network.directed or a < b}


SIGNED = "a,b,5,1 b,a,-3,1 b,c,2,1 c,a,-1,1 c,d,4,1 d,e,0,1"


@pytest.mark.parametrize(
    ("sign", "expected"),
    [
        ("positive", {"ab": 5, "bc": 2, "cd": 4}),
        ("negative", {"ab": 3, "ac": 1}),
        ("magnitude", {"ab": 8, "ac": 1, "bc": 2, "cd": 4}),
    ],
)
def test_edges_are_judged_before_they_combine(read, sign, expected):
    assert strengths(read(SIGNED, weight="w", sign=sign, directed=False)) == expected


def test_a_sign_comes_before_metapaths_and_backbones(read):
    paths = read(SIGNED, weight="w", sign="negative", metapath="Node->Node<-Node")
    assert strengths(paths) == {"bc": 3}
    heavy = read(SIGNED, weight="w", sign="negative", backbone="threshold", backbone_threshold=2)
    assert strengths(heavy) == {"ba": 3}


def test_a_missing_weight_has_the_sign_of_its_default_or_is_refused(read):
    rows, options = "a,b,-2,1 b,c,,1", {"weight": "w", "sign": "negative"}
    assert strengths(read(rows, default_weight=1, **options)) == {"ab": 2}
    assert strengths(read(rows, default_weight=-1, **options)) == {"ab": 2, "bc": 1}
    with pytest.raises(InputError, match="missing"):
        strengths(read(rows, **options))


def test_a_pair_of_the_other_sign_is_suggested_neither_way_in_no_window(read):
    network = read("a,b,1,1 b,c,1,1 c,a,-1,2 b,d,1,1", weight="w", sign="positive", time="t")
    for one in (network, Windows(network, Windowing(1))[0].network):
        assert set(netcd.links.graph_distance(one).to_dict()) == {("a", "d")}


def test_a_refusal_names_the_ways_on(read):
    with pytest.raises(UndefinedError) as refusal:
        netcd.centrality.pagerank(read(SIGNED, weight="w"))
    assert all(way in refusal.value.hint for way in ("positive", "magnitude", "fairness-goodness"))


@pytest.mark.parametrize(
    ("earlier", "later", "half_life", "until"),
    [
        (1, 3, 2, 5),
        (2000, 2004, 4, "2008-01-01"),
        (2000, 2004, "4y", 2008),
        ("2020-01-01", "2020-01-11", "10d", "2020-01-21"),
        (20200125, 20200204, 10, 20200214),
        (1577836800, 1577923200, "1d", 1578009600),
        (1577836800, 1577923200, 86400, "2020-01-03"),
        (1577836800000, 1577923200000, 86400000, "2020-01-03"),
    ],
)
def test_weights_halve_back_from_the_end(read, earlier, later, half_life, until):
    rows = f"a,b,8,{earlier} b,c,-8,{later}"
    options = {"weight": "w", "time": "t", "half_life": half_life}
    assert read(rows, **options).weights == pytest.approx([4, -8], rel=1e-3)
    assert read(rows, until=until, **options).weights == pytest.approx([2, -4], rel=1e-3)
    assert read(rows, sign="positive", **options).weights == pytest.approx([4], rel=1e-3)


def test_unweighted_edges_count_one_distances_grow_and_paths_multiply(read):
    rows, options = "a,b,3,1 a,b,3,2 b,c,3,1 c,d,3,3", {"time": "t", "half_life": 1}
    assert strengths(read(rows, **options)) == {"ab": 0.75, "bc": 0.25, "cd": 1}
    far = read(rows, weight="w", weight_means="distance", **options)
    assert far.lengths.data.tolist() == [6, 12, 3]
    paths = read(rows, metapath="Node->Node->Node", **options)
    assert strengths(paths) == {"ac": 0.75 * 0.25, "bd": 0.25}


@pytest.mark.parametrize("metapath", [None, "Node->Node->Node"])
def test_very_old_and_undated_edges_are_told_of(read, caplog, metapath):
    rows = "a,b,1,1 b,c,1,2 c,d,1,90000 d,a,1,"
    network = read(rows, time="t", half_life=1, metapath=metapath)
    assert "2 edges lie more than 100 half-lives" in caplog.text
    assert "1 edge has no 't'" in caplog.text
    assert network.weights.min() == 1e-30
    assert np.isfinite(netcd.centrality.pagerank(network).values).all()


@pytest.mark.parametrize(("half_life", "every"), [("1d", "day"), (86400, "day"), ("1d", 86400)])
def test_a_window_counts_back_from_its_own_end(read, half_life, every):
    network = read("a,b,1,1577836800 b,c,1,1577923200", time="t", half_life=half_life)
    windows = Windows(network, Windowing(every, growing=True))
    assert [window.network.weights.tolist() for window in windows] == [[0.5], [0.25, 0.5]]


@pytest.mark.parametrize(
    "options",
    [
        {"sign": "positive"},
        {"half_life": 1},
        {"time": "t", "half_life": 0},
        {"time": "t", "half_life": "soon"},
        {"time": "t", "half_life": 3},
        {"time": "t", "half_life": "1d", "parallel": "merge"},
    ],
)
def test_options_without_a_meaning_are_refused(read, options):
    with pytest.raises(UsageError):
        read("a,b,1,2020-01-01T10:30", **options)
