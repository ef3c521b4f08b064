from datetime import date

import numpy as np
import pytest

import netcd
from netcd.construct import half_products
from netcd.errors import InputError, UsageError

FILMS = """id,name,year,genre,seen,released,Box office
7,Up,2009,family,true,2009-05-29,735.1
007,Dr. No,1962,spy,false,1962-10-05,59.5
c,It's On,2000,,true,2000-01-01,
d,Up,,spy,,,1
"""
CALLS = "source,target,w,at\na,b,1,{}\na,b,4,{}\nb,c,2,{}\nx,y,9,{}\n"
TIMES = {
    "dates": ["2019-01-01", "2020-01-01", "2020-01-01", "2021-01-01"],
    "date-times": [
        "2019-12-31 23:59:59",
        "2020-01-01 00:00",
        "2020-12-31 23:59",
        "2021-01-01 00:00",
    ],
    "zoned": [
        "2020-01-01T00:30+01:00",
        "2020-01-01T00:00Z",
        "2021-01-01T00:30+01:00",
        "2021-01-01T00:00Z",
    ],
    "months": ["2019-12", "2020-01", "2020-12", "2021-01"],
    "years": [2019, 2020, 2020, 2021],
    "ancient years": [-44, 2020, 2020, 9999],
    "days": [20191231, 20200101, 20201231, 20210101],
    "seconds": [1577836799, 1577836800, 1609459199, 1609459200],
    "milliseconds": [1577836799999, 1577836800000, 1609459199999, 1609459200000],
    "microseconds": [s * 10**6 for s in (1577836799, 1577836800, 1609459199, 1609459200)],
    "nanoseconds": [s * 10**9 for s in (1577836799, 1577836800, 1609459199, 1609459200)],
}


@pytest.fixture
def films(file):
    edges, nodes = file("source,target\n7,007\nc,d\n"), file(FILMS, "films.csv")
    return lambda **options: netcd.read(edges, nodes=nodes, **options)


@pytest.fixture
def calls(file):
    return file(CALLS.format(*TIMES["years"]))


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("year >= 2000", "7 c"),
        ("n.YEAR>=2000 AND n.genre = 'family'", "7"),
        ('genre == "spy" || year > 2005', "007 7 d"),
        ("genre <> 'spy'", "7"),
        ("not (year < 2000)", "7 c"),
        ("1962 < year <= 2000", "c"),
        ("year between 1962 and 2000", "007 c"),
        ("genre IN ['spy', 'war']", "007 d"),
        ("year not in (1962, 2000)", "7"),
        ("year is null", "d"),
        ("genre is not null and not seen", "007"),
        ("seen = TRUE", "7 c"),
        ("year = '2000'", "c"),
        ("id = 7", "7"),
        ("id = 007", "007"),
        ("name = 'It''s On' or name starts with 'Dr.'", "007 c"),
        (r"name contains 't\'s'", "c"),
        ("name = \u201cUp\u201d", "7 d"),
        ("`Box office` > 59.5", "7"),
        ("`Box office` < year", "007 7"),
        ("released >= 2000", "7 c"),
        ("released > 2000-01-01", "7"),
        ("released < date('2000-01-01')", "007"),
        ("year >= '2000-06-01'", "7"),
        (["year > 1970", "year < 2005"], "c"),
    ],
)
def test_conditions_are_read_as_people_type_them(films, condition, expected):
    assert " ".join(films(where_node=condition).ids) == expected


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("yaer > 1", "no node property 'yaer'. Did you mean 'year'"),
        ("genre = spy", "put it in quotes"),
        ("year >", "found the end"),
        ("year + 1 > 3", "found '\\+'"),
        ("lower(name) = 'up'", "found '\\('"),
        ("name = 'Up", "Cannot read"),
        ("", "Cannot read"),
        ("year = null", "IS NULL"),
        ('"Box office" > 3', "backticks"),
        ("year > 'recent'", "values such as"),
        ("genre > 3", "values such as"),
        ("Flim.year > 3", "no label 'Flim'"),
        ("year > 3000", "No node meets"),
        ("(" * 1000 + "seen" + ")" * 1000, "nested"),
    ],
)
def test_a_bad_condition_names_its_fault(films, condition, message):
    with pytest.raises(netcd.NetcdError, match=message):
        films(where_node=condition)


def test_edges_combine_after_the_filter_and_the_removed_ones_are_kept(calls):
    network = netcd.read(calls, weight="w", where_edge="w > 1", where_node="id <> 'y'")
    assert network.out_degrees.tolist() == [4, 2, 0, 0]
    assert network.filtered_out.select(":source", ":target", "w").rows() == [(0, 1, 1)]


@pytest.mark.parametrize("kind", TIMES)
def test_any_kind_of_time_meets_any_kind_of_bound(file, kind):
    path = file(CALLS.format(*TIMES[kind]))
    for since, until in [
        ("2020", "2021"),
        ("2020-01-01", "2021-01-01T00:00:00Z"),
        (1577836800, "1609459200"),
        (date(2020, 1, 1), "1 Jan 2021"),
    ]:
        network = netcd.read(path, time="AT", since=since, until=until)
        assert network.edges["w"].to_list() == [4, 2]
    assert network.projection.time == "at"


def test_small_numbers_are_steps_and_not_years(file):
    path = file(CALLS.format(0, 1999, 2000, 50_000))
    assert netcd.read(path, time="at", since=2000).edges["w"].to_list() == [2, 9]


def test_reach_ignores_direction_and_follows_the_other_filters(calls):
    def ids(**options):
        return "".join(netcd.read(calls, **options).ids)

    assert ids(largest_component=True) == "abc"
    assert ids(largest_component=True, where_edge="w > 2") == "ab"
    assert ids(around="c") == "bc"
    assert ids(around="c", hops=0) == "c"
    assert ids(around=["c", "y"], hops=2) == "abcxy"
    assert ids(around=["c", "y"], hops=2, largest_component=True) == "abc"


def test_nodes_are_found_by_key_label_name_or_file(films, file):
    network = films()
    assert network.find([7, "Node:007", "dr. no", "It's On"]).tolist() == [1, 0, 0, 2]
    for text in ["d\r\n\r\n 7\r\n", "score,node\n1,d\n2,7\n"]:
        assert network.find(file(text, "list.txt")).tolist() == [3, 1]
    with pytest.raises(InputError, match=r"any of 2 nodes\. Say which: '7', 'd'"):
        network.find("Up")
    with pytest.raises(InputError, match=r"no node 'Dr No'. Did you mean 'Dr\. No'"):
        network.find("Dr No")


def test_a_key_in_two_labels_needs_its_label(file):
    network = netcd.read(file("u,m\n1,1\n"), source_label="User", target_label="Movie")
    assert network.find("User:1").tolist() == [1]
    with pytest.raises(InputError, match="'Movie:1', 'User:1'"):
        network.find(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hops": 2}, "`hops` needs `around`"),
        ({"since": 2000}, "`since` needs `time`"),
        ({"max_hub": 5}, "`max_hub` needs `metapath`"),
        ({"parameters": {"a": 1}}, "`parameters` needs `cypher`"),
        ({"cypher": "RETURN 1"}, "not on a file"),
        ({"cypher": "RETURN 1", "metapath": "A-B"}, "exclude each other"),
        ({"weight": "w", "unweighted": True}, "exclude each other"),
        ({"time": "at", "since": 2021, "until": "2020-06-01"}, "is not before"),
        ({"time": "at", "since": "01/02/03"}, "not a time"),
    ],
)
def test_contradictions_are_usage_errors(calls, options, message):
    with pytest.raises(UsageError, match=message):
        netcd.read(calls, **options)


@pytest.mark.parametrize(
    "reach",
    [
        {"around": "a1"},
        {"around": ["a1", "a7"], "hops": 2},
        {"around": "alone"},
        {"largest_component": True},
        {"around": ["a1", "alone"], "hops": 3, "largest_component": True, "max_hub": 3},
    ],
)
def test_reach_along_a_large_metapath_lists_no_pairs(file, monkeypatch, reach):
    rows = [f"a{a},v{v}\n" for a, v in np.random.default_rng(0).integers(0, [30, 45], (70, 2))]
    rows += [f"alone,own{v}\n" for v in range(99)]  # the largest part, if venues counted
    path = file("source,target\n" + "".join(rows))
    options = {"source_label": "A", "target_label": "V", "metapath": "A-V-A"} | reach
    expected = netcd.read(path, **options)
    with monkeypatch.context() as patch:
        patch.setattr(half_products, "MOST_PATHS_AT_ONCE", 0)
        forbidden = property(lambda _: pytest.fail("The product was formed."))
        patch.setattr(half_products.HalfProduct, "edges", forbidden)
        found = netcd.read(path, **options)
    assert found.nodes.equals(expected.nodes)
    assert found.edges.equals(expected.edges)
