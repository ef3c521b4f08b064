import io
from datetime import UTC, date, datetime, time
from decimal import Decimal

import networkx as nx
import polars as pl
import pytest

from netcd.errors import InputError
from netcd.formats.tabular import parquet as parquet_files


def parquet(**columns):
    saved = io.BytesIO()
    pl.DataFrame(columns).write_parquet(saved)
    return saved.getvalue()


SAME = [
    "007", "12", "NA", " x ", 2**62 + 1, 0.1, 3.0, 1e300, False, date(2024, 2, 1), time(9, 30),
    datetime(2024, 2, 1, 9, 30, 0, 5), datetime(2024, 2, 1, tzinfo=UTC), ["a;b", '"'], [0.1, 2.0],
    [date(2024, 2, 1)], [True],
]  # fmt: skip
CHANGED = [
    (pl.Series([0.1], dtype=pl.Float32), 0.1), (pl.Series([Decimal("1.50")]), 1.5),
    (pl.Series([2**64 - 1], dtype=pl.UInt64), str(2**64 - 1)), (pl.Series([float("nan")]), None),
    (pl.Series(["a"], dtype=pl.Categorical), "a"), (pl.Series([{"k": 1}]), '{"k": 1}'),
    (pl.Series([[1, None]]), "[1, null]"), (pl.Series([b"\xff"]), "ff"), (pl.Series([None]), None),
]  # fmt: skip


@pytest.mark.parametrize(("given", "kept"), [*((pl.Series([v]), v) for v in SAME), *CHANGED])
def test_parquet_values_keep_their_type_or_get_a_storable_one(read, given, kept):
    content = parquet(source=[1, 2], target=[2, 3], x=given.extend_constant(None, 1))
    value, absent = read(content).edges[0].frame["x"].to_list()
    assert (value, type(value), absent) == (kept, type(kept), None)


def test_parquet_ids_become_exact_text(read):
    tables = read(parquet(a=[2**63 - 1], b=[7.0]), parquet(id=["7"], age=[3]))
    assert tables.nodes[0].frame.rows() == [("7", 3), (str(2**63 - 1), None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [(parquet(a=[1, 2], b=[1, None]), "row 2, column 'b'.*blank"),
     (parquet(a=[1], b=[2.0**60]), "rounded"), (parquet(a=[1], b=[2])[:-9], "as Parquet")],
    ids=["null", "rounded", "cut"],
)  # fmt: skip
def test_broken_parquet_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_parquet_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(parquet_files, "MOST_CELLS", 3)
    with pytest.raises(InputError, match="4 cells"):
        read(parquet(a=[1, 2], b=[1, 2]))


def test_a_networkx_edge_list_keeps_its_dictionaries(read):
    graph = nx.Graph([("007", "b"), ("b", "c", {"weight": 2.5, "kind": "a, b"})])
    frame = read("\n".join(nx.generate_edgelist(graph))).edges[0].frame
    assert frame.rows() == [("007", "b", None, None), ("b", "c", 2.5, "a, b")]
    with pytest.raises(InputError, match="line 2"):
        read("a b {}\nb c {'x': open('f')}")


def test_admin_headers_give_types_and_lists(read):
    header = "code:ID,zip:string,n:int,at:date,xs:double[],ok:boolean[],p:point{crs:x},x:IGNORE"
    (nodes,) = read(None, f"{header}\n1,12,007,2024-02-01,1;2.5,true;false,p,x\n2,,,,,,,\n").nodes
    assert nodes.frame.rows() == [
        ("1", "1", "12", 7, date(2024, 2, 1), [1.0, 2.5], [True, False], "p"),
        ("2", "2", *[None] * 6),
    ]


def test_without_id_spaces_an_end_takes_the_label_of_its_node(read):
    tables = read(":START_ID,:END_ID,:TYPE\na,m,IN\na,a,\n", ":ID,:LABEL\na,Person;Actor\nm,Film\n")
    assert [(t.type, t.source_label, t.target_label) for t in tables.edges] == [
        ("IN", "Person", "Film"),
        ("LINK", "Person", "Person"),
    ]
    assert [t.frame.rows() for t in tables.nodes] == [[("m",)], [("a", ["Actor"])]]


def test_admin_and_plain_tables_go_together(read):
    for edges, nodes in ((":START_ID,:END_ID", "id,x"), ("from,to", "id:ID(P),x:int")):
        tables = read(f"{edges}\n1,2\n", f"{nodes}\n1,5\n")
        assert [t.frame.rows() for t in tables.nodes] == [[("1", 5), ("2", None)]]


@pytest.mark.parametrize(
    ("files", "message"),
    [([None, ":ID,n:int\n1,x\n"], "line 2, column 'n': 'x'"),
     ([None, ":ID,n:int[]\n1,1;x\n"], "line 2, column 'n'"),
     ([":ID,name\n1,a\n"], "without :START_ID"),
     ([":START_ID,:END_ID\n1,1\n", ":ID(A)\n1\n", ":ID(B)\n1\n"], "id space")],
)  # fmt: skip
def test_broken_admin_tables_are_refused(read, files, message):
    with pytest.raises(InputError, match=message):
        read(*files)


def test_gephis_spreadsheets_are_read_as_they_are(read):
    edges = "Source,Target,Type,Id,Label,timeset,Weight\n0,1,Undirected,0,,,2.0\n1,1,,1,,,1.0\n"
    tables = read(edges, "Id,Label,timeset\n0,Ann,\n1,Bo,\n")
    assert tables.edges[0].frame["weight"].to_list() == [2, 1]
    assert (tables.directed, tables.nodes[0].frame["Label"].to_list()) == (False, ["Ann", "Bo"])
