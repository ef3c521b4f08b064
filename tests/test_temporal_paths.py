"""Time-respecting paths and temporal motifs, against searches that try everything."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import polars as pl
import pytest

import netcd
from netcd.construct.names import edge_patterns
from netcd.core.projection import Projection
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.paths import earliest_arrival, temporal_reach
from netcd.report.conclusions import conclusion_of
from netcd.structure import temporal_motifs


def random_edges(nodes, edges, moments, seed):
    random = np.random.default_rng(seed)
    ends = (nodes * random.random((edges, 2)) ** 1.5).astype(int).astype(str).tolist()
    return [(u, v, int(random.integers(moments))) for u, v in ends]


def network_of(rows, directed=True, **options):
    frame = pl.DataFrame(rows, ["source", "target", "t"], orient="row").with_row_index("id")
    return netcd.from_frames(frame, directed=directed, time="t", **options)


def arrivals_by_relaxing(arcs, starts):
    known, changed = dict.fromkeys(starts, -1), True
    while changed:
        changed = False
        for u, v, t in arcs:
            if known.get(u, np.inf) < t < known.get(v, np.inf):
                known[v], changed = t, True
    return known


def arcs_of(rows, directed):
    return rows + [(v, u, t) for u, v, t in rows if not directed]


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("start", [None, 4])
def test_arrivals_are_the_earliest_and_lie_on_real_paths(directed, start):
    rows = random_edges(40, 130, 12, 1)
    arcs = [arc for arc in arcs_of(rows, directed) if arc[2] >= (start or 0)]
    expected = arrivals_by_relaxing(arcs, ["0", "7"])
    found = earliest_arrival(network_of(rows, directed), from_=["0", "7"], start_time=start)
    reached = found.to_frame().drop_nulls("steps")
    assert reached["arrival"].fill_null(-1).is_sorted()
    assert dict(reached.select("node", pl.col("arrival").fill_null(-1)).rows()) == expected
    steps = dict(reached.select("node", "steps").rows())
    assert max(steps.values()) > 1
    for node, time, count, via in reached.drop_nulls("via").rows():
        assert (via, node, time) in arcs
        assert expected[via] < time
        assert steps[via] == count - 1


@pytest.mark.parametrize("directed", [True, False])
def test_reach_counts_the_pairs_that_a_search_joins(directed):
    rows = random_edges(900, 1500, 9, 2)  # more than one batch of sources
    network, leaving = network_of(rows, directed), {}
    for u, v, t in arcs_of(rows, directed):
        leaving.setdefault(u, []).append((v, t))
    pairs = set()
    for source in network.ids:
        seen, stack = set(), [(source, -1)]
        while stack:
            u, now = stack.pop()
            stack += (new := {arc for arc in leaving.get(u, ()) if arc[1] > now} - seen)
            seen |= new
        pairs |= {(source, v) for v, _ in seen if v != source}
    for end, direction in enumerate(("out", "in")):
        expected = Counter(pair[end] for pair in pairs)
        assert Counter(temporal_reach(network, direction=direction).to_dict()) == expected


def test_arrivals_keep_dates_and_say_what_they_found():
    days = [date(2020, 1, day) for day in (1, 1, 9)]
    network = network_of(list(zip("abb", "bcd", days, strict=True)))
    found = earliest_arrival(network, from_="a")
    assert found.to_dict() == {"a": None, "b": days[0], "c": None, "d": days[2]}
    assert [column.name for column in found.properties("x")] == ["x", "x_steps", "x_via"]
    assert "2 of 3 other nodes, half of them within 4 days" in conclusion_of(found)
    assert conclusion_of(earliest_arrival(network, from_="d")).startswith("No time-respecting")
    assert temporal_reach(network, start_time="2020-01-02")["b"] == 1
    with pytest.raises(UndefinedError, match="as late as"):
        earliest_arrival(network, from_="a", start_time=2021)


def motifs_by_trying_all(rows, delta, arrow):
    counts = Counter()
    for triple in combinations(sorted(rows, key=lambda row: row[2]), 3):
        nodes = {end for row in triple for end in row[:2]}
        if triple[2][2] - triple[0][2] > delta or len(nodes) > 3:
            continue
        if all(u != v for u, v, _ in triple):
            arrange = list if arrow == "→" else sorted
            letterings = (dict(zip(order, "abc", strict=False)) for order in permutations(nodes))
            texts = (
                " ".join(arrow.join(arrange([letter[u], letter[v]])) for u, v, _ in triple)
                for letter in letterings
            )
            counts[min(texts)] += 1
    return counts


@pytest.mark.parametrize(("directed", "delta"), [(True, 3), (True, 99), (False, 8.5)])
def test_motifs_equal_those_of_trying_every_triple(directed, delta):
    rows = random_edges(6, 56, 26, 3)
    network = network_of(rows, directed, edge_attributes="id")
    found = temporal_motifs(network, delta=delta, tie_break="id")
    expected = motifs_by_trying_all(rows, delta, "→" if directed else "-")
    assert Counter(dict(found.frame.select("edges", "count").rows())) == expected
    assert found.frame["name"].n_unique() == len(found) == (36 if directed else 5)
    assert len(expected) == len(found) or delta == 3
    assert found.details["self_loops"] == sum(u == v for u, v, _ in rows)
    assert found.details["tied_edges"] == 0


@pytest.mark.parametrize(("directed", "tie_break"), [(True, ()), (True, "part"), (False, "part")])
def test_equal_times_give_the_mean_over_all_their_orders(directed, tie_break):
    ties = [("ab ba ac cb", 1), ("ab", 2), ("ca bc", 3), ("ba cd ba", 4)]
    ties = [[(*pair, time) for pair in pairs.split()] for pairs, time in ties]
    rows = [row for tie in ties for row in tie]
    frame = pl.DataFrame(rows, ["source", "target", "t"], orient="row")
    frame = frame.with_columns(part=pl.int_range(len(rows)) > 0)
    if tie_break:
        ties[:1] = ties[0][:1], ties[0][1:]
    orders = [sum(order, ()) for order in product(*map(permutations, ties))]
    total = sum((motifs_by_trying_all(o, 2, "→" if directed else "-") for o in orders), Counter())
    network = netcd.from_frames(frame, directed=directed, time="t")
    found = temporal_motifs(network, delta=2, tie_break=tie_break)
    counts = {edges: n for edges, n in found.frame.select("edges", "count").rows() if n}
    assert counts == pytest.approx({edges: n / len(orders) for edges, n in total.items()})
    assert found.details["motifs"] == total.total() / len(orders)
    assert found.details["tied_edges"] == (8 if tie_break else 9)


def test_rows_break_ties_only_when_asked(cli, tmp_path):
    def counts(rows, *options):
        path = tmp_path / "edges.csv"
        pl.DataFrame(rows, ["source", "target", "t"], orient="row").write_csv(path)
        command = "structure", "temporal-motifs", "--file", path, "--time", "t", "--delta", "2"
        return cli(*command, *options).rows

    rows = random_edges(5, 30, 4, seed=1)
    by_row = counts(rows, "--tie-break", ":row")
    by_id = temporal_motifs(network_of(rows), delta=2, tie_break="id")
    assert [int(row["count"]) for row in by_row] == by_id.frame["count"].to_list()
    assert counts(rows[::-1], "--tie-break", ":row") != by_row
    assert counts(rows[::-1]) == counts(rows)


def test_numbering_rows_leaves_a_list_of_both_ways_undirected():
    rows = pl.DataFrame({"source": list("abbc"), "target": list("bacb"), "t": [1, 1, 2, 2]})
    network = netcd.from_frames(rows, time="t", edge_attributes=":row")
    assert (network.directed, network.edge_count) == (False, 2)


def test_rows_that_were_not_kept_in_one_order_are_refused():
    with pytest.raises(UsageError, match="not kept the order"):
        temporal_motifs(network_of([("a", "b", 1)]), delta=1, tie_break=":row")
    rows = pl.DataFrame({"source": ["a", "b"], "target": ["b", "c"], ":type": ["X", "Y"]})
    with pytest.raises(UsageError, match="several kinds"):
        netcd.from_frames(rows, edge_attributes=":row")
    with pytest.raises(UsageError, match="database keeps no order"):
        edge_patterns(Projection(edge_attributes=(":row",)))


def test_a_bare_number_counts_days_among_dates():
    network = network_of([("a", "b", date(2020, 1, day)) for day in (1, 2, 9)])
    assert [temporal_motifs(network, delta=d).details["motifs"] for d in (7, 8)] == [0, 1]


START = datetime(2020, 1, 1, tzinfo=UTC)
SPELLINGS = {
    "date-times": lambda s: START + timedelta(seconds=s),
    "text": lambda s: (START + timedelta(seconds=s)).isoformat(),
    "seconds": lambda s: START.timestamp() + s,
    "milliseconds": lambda s: (int(START.timestamp()) + s) * 1000,
    "nanoseconds": lambda s: (int(START.timestamp()) + s) * 10**9,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_duration_includes_its_end_however_times_are_spelled(spelling):
    network = network_of([("a", "b", SPELLINGS[spelling](s)) for s in (0, 10, 3600, 3611)])
    found = temporal_motifs(network, delta="1h")
    assert found.details["motifs"] == 1
    assert "“repeat, repeat” (100%)" in conclusion_of(found)


@pytest.mark.parametrize(
    ("time", "delta", "message"),
    [
        (7, -1, "not a length"),
        (START, 5, "needs a unit"),
        (7, "1h", "can have no unit"),
        (START, "month", "fixed length"),
    ],
)
def test_a_delta_that_does_not_fit_the_times_is_refused(time, delta, message):
    with pytest.raises(UsageError, match=message):
        temporal_motifs(network_of([("a", "b", time)]), delta=delta)


@pytest.mark.parametrize(
    ("method", "options"),
    [(temporal_motifs, {"delta": 1}), (earliest_arrival, {"from_": "a"}), (temporal_reach, {})],
)
def test_no_edge_without_a_time_is_dropped_unasked(method, options):
    rows = [("a", "b", 1.0), ("b", "c", None)]
    with pytest.raises(InputError, match="missing on 1 of 2 edges") as refusal:
        method(network_of(rows), **options)
    assert "t IS NOT NULL" in refusal.value.hint
    assert method(network_of(rows, where_edge="t IS NOT NULL"), **options).summary["edges"] == 1
    with pytest.raises(UsageError, match="needs the time"):
        method(netcd.from_networkx(nx.path_graph("ab")), **options)


def test_college_messages_have_the_reference_counts(shared):
    path = shared / "data" / "CollegeMsg" / "CollegeMsg.txt.gz"
    network = netcd.read(path, columns="source,target,t", time="t", edge_attributes=":row")
    names = ("M61", "M51", "M52", "M62")
    for tie_break, off in ((":row", 0), ((), 1)):
        found = temporal_motifs(network, delta="1h", tie_break=tie_break)
        counts = [found[name]["count"].item() for name in names]
        assert counts == pytest.approx([278_779, 170_110, 149_986, 156_065], abs=off)
