import random
import re
import shlex
from pathlib import Path

import pytest

from netcd.errors import InputError
from netcd.formats import Reading, read_tables

CASES = Path("/work/shared/files")
RING = [(11, 12), (12, 13), (13, 11), (14, 11), (12, 14), (15, 12), (13, 15), (14, 13), (11, 15)]


def pairs(tables):
    return [row[:2] for row in tables.edges[0].frame.rows()]


def table(header, row, edges=RING):
    rows = [
        row.format(a=a, b=b, n=n, m=n + 1, t=1000 + 20 * (n // 2), f=n % 2, w=n % 5 + 1)
        for n, (a, b) in enumerate(edges)
    ]
    return "\n".join([header] * bool(header) + rows) + "\n"


@pytest.mark.skipif(not CASES.exists(), reason="needs the shared files")
@pytest.mark.parametrize(
    ("file", "options", "nodes", "edges"),
    [("adjlist-header-as-nodes/names.csv", {"format": "adjlist"}, 4, 6),
     ("contacts-time-first/tij.dat", {}, 4, 13), ("edgelist-tuple-nodes/grid.edgelist", {}, 4, 4),
     ("ends-after-a-row-id/interactions.txt", {}, 4, 4), ("ends-are-times/spells.csv", {}, 4, 5),
     ("ends-are-flag-columns/talk.txt", {}, 5, 6), ("konect-bipartite/out.clubs", {}, 5, 5),
     ("graphrag-entities-title/relationships.parquet",
      {"nodes": [CASES / "graphrag-entities-title/entities.parquet"]}, 3, 2),
     ("ldbc-repeated-header/person_knows_person_0_0.csv", {}, 3, 3),
     ("matrix-names-on-top-unit-diagonal/similar.csv", {}, 4, 10),
     ("matrix-r-column-names/matrix.csv", {}, 4, 4), ("nodexl-id-column/book.xlsx", {}, 3, 3),
     ("matrix-symmetric-but-for-rounding/matrix.csv", {}, 4, 3),
     ("pandas-default-columns/edges.csv", {}, 5, 6), ("triples-no-header/train.txt", {}, 5, 8),
     ("r-write-table-row-names/edges.txt", {}, 3, 3)],
)  # fmt: skip
def test_files_in_public_layouts(file, options, nodes, edges):
    summary = read_tables(CASES / file, Reading(**options)).summary
    assert (summary["nodes"], summary["edges"]) == (nodes, edges)


@pytest.mark.parametrize(
    ("header", "row"),
    [("edge_id,node_a,node_b", "{m},{a},{b}"), ("id,caller,callee", "{m},{a},{b}"),
     ("id,lender,borrower", "e{m},{a},{b}"), ("loan_id,lender,borrower", "{m},{a},{b}"),
     ("id,user,item,rating", "{m},{a},{b},{w}"), ("head,relation,tail", "{a},r{f},{b}"),
     ("onset,terminus,tail,head", "{n},{m},{a},{b}"), ("when,x,y", "2020-01-0{m},{a},{b}"),
     ("start,end,p,q", "{n}.5,{m}.5,{a},{b}"), ("p,q,from_all,to_all", "{a},{b},{f},0"),
     ("", "{t} {a} {b}"), ("", "{t} {a} {b} c{f} c{f}"), ("", "{a}\tr{f}\t{b}"),
     ("", "{n}.25 {a} {b}"), ("", "{a} {b} {w}"), ("", "{a} {b} {w} {t}"), ("", "{a} -> {b}"),
     (",0,1", "{n},{a},{b}"), (",0,1,2", "{n},{a},{b},{w}"), ('"","V1","V2"', '"{m}",{a},{b}'),
     ('"V1" "V2"', '"{m}" {a} {b}'), ("Unnamed: 0,p,q", "{n},{a},{b}"),
     ("Tag.id|Tag.id", "{a}|{b}"), ("% asym positive", "{a} {b} {w} {t}")],
)  # fmt: skip
def test_the_ends_are_told_from_other_columns(read, header, row):
    assert pairs(read(table(header, row))) == [(str(a), str(b)) for a, b in RING]


def test_ids_and_a_weight_are_never_read_otherwise(read):
    draw, refused = random.Random(1), []
    for rows in (3, 6, 12, 40, 400) * 6:
        nodes, offset = draw.choice([6, 20, 200]), draw.choice([0, 0, 1000])
        ends = sorted(draw.sample(range(1, nodes), 2) for _ in range(rows))
        text = "".join(f"{a} {b + offset} {draw.randint(1, 5)}\n" for a, b in ends)
        try:
            tables = read(text, directed=True)
        except InputError:
            refused.append(rows)
            tables = read(text, directed=True, source=1, target=2)
        assert pairs(tables) == [(str(a), str(b + offset)) for a, b in ends]
    assert len(refused) < 4
    assert max(refused, default=0) <= 12


@pytest.mark.parametrize(
    "rows",
    ["1 2", "1 2;2 3;3 1", "0 1;1 0", "1 2 1;2 3 1;3 4 1", "1 2 5;2 3 1;3 1 2", "1 2 -1;2 3 1",
     "1 2 0.5;2 3 2", "1 2 10;2 3 20;3 3 30", "1 101 5;1 102 3;2 101 4",
     "1 2 5;1 3 4;1 4 2;1 5 3", "1 2 3;1 3 4;2 3 4;3 4 2", "1 1 2;1 2 3;1 3 2;2 3 1"],
)  # fmt: skip
def test_a_tiny_list_of_edges_needs_no_options(read, rows):
    expected = [tuple(row.split()[:2]) for row in rows.split(";")]
    assert pairs(read(rows.replace(";", "\n"), directed=True)) == expected


@pytest.mark.parametrize(
    ("rows", "options"),
    [("0 1 2;1 2 3;2 3 1", {"source": 2, "target": 3}),  # row numbers
     ("1 1 2;1 3 4;2 5 6", {"source": 2, "target": 3}),  # time steps
     ("100 1 2;200 2 3;300 3 1", {"source": 2, "target": 3}),
     ("5 1 2;1 2 3;4 3 1", {"source": 2, "target": 3}),  # weights
     ("0 0 1;1 0 2;2 1 0;2 0 1", {"source": 1, "target": 3}),  # head, relation, tail
     ("0 1 5;1 0 3;2 1 0", {"source": 1, "target": 2}),  # 0 on the diagonal
     ("1 2 3;2 1 4;3 4 1", {"source": 1, "target": 2})],  # symmetric
)  # fmt: skip
def test_small_numbers_that_fit_two_readings_are_refused(read, rows, options):
    text = rows.replace(";", "\n")
    with pytest.raises(
        InputError, match='`source=\\D*{source}"?` `target=\\D*{target}'.format(**options)
    ):
        read(text)
    cells = [row.split() for row in rows.split(";")]
    expected = [(row[options["source"] - 1], row[options["target"] - 1]) for row in cells]
    assert pairs(read(text, directed=True, **options)) == expected


def test_a_small_square_that_is_surely_a_matrix_is_read_as_one(read, caplog):
    assert sorted(pairs(read("0 2 0\n2 0 3\n0 3 0\n"))) == [("1", "2"), ("2", "3")]
    assert not caplog.records


@pytest.mark.parametrize("edges", ["1 2\n2 3\n3 4\n", "0 1\n1 2\n2 3\n"])
def test_a_first_row_that_may_count_nodes_and_edges_is_refused(read, edges):
    with pytest.raises(InputError, match=r"4 nodes and 3 edges.*`skip_lines=1`.*`header=False`"):
        read("4 3\n" + edges)
    assert pairs(read("4 3\n" + edges, skip_lines=1)) == pairs(read(edges))
    assert pairs(read("4 3\n" + edges, header=False))[0] == ("4", "3")


@pytest.mark.parametrize(
    ("header", "row"),
    [("", "{m},u{a},i{b}"), ("p,q,from_city,to_city", "{a},{b},c{w},c{f}"),
     ("id,pick1,pick2,pick3", "{m},{a},{b},{w}")],
)  # fmt: skip
def test_a_refusal_shows_rows_and_options_that_work(read, header, row):
    with pytest.raises(InputError, match=r"It begins: .*11") as refusal:
        read(table(header, row))
    options = re.findall(r'`source="(.+?)"` `target="(.+?)"`', refusal.value.hint)
    readings = [
        pairs(read(table(header, row), source=shlex.split(a)[0], target=b)) for a, b in options
    ]
    assert len(readings) == 2
    assert readings[0] != readings[1]


def test_a_table_of_parents_keeps_its_id_as_an_end(read):
    assert pairs(read("id,parent_id,team\n2,1,1\n3,1,2\n4,2,1\n"))[0] == ("2", "1")


def test_two_kinds_that_a_file_states_stay_apart(read):
    konect = read("% bip posweighted\n1 1 4\n2 1 5\n")
    assert (konect.summary["labels"], konect.directed) == ({"Left": 2, "Right": 1}, False)
    assert konect.edges[0].frame["weight"].to_list() == [4, 5]
    assert read("Person.id|Tag.id\n1|1\n").summary["labels"] == {"Person": 1, "Tag": 1}


@pytest.mark.parametrize("rest", ["", " {}", " 2.5", " {'weight': 2}"])
def test_tuples_are_ids(read, rest):
    assert pairs(read(f"(0, 0) (0, (1, 'a')){rest}\n")) == [("(0, 0)", "(0, (1, 'a'))")]


def test_columns_that_r_renamed_are_the_rows(read):
    assert sorted(pairs(read('"","Ann.Lee","X7"\n"Ann Lee",0,1\n"7",0,0\n'))) == [("Ann Lee", "7")]


@pytest.mark.parametrize(
    "nodes",
    ["id,title\n1,a\n2,b\n3,c\n", '"","name"\n"1",a\n"2",b\n"3",c\n', "k,id\na,9\nb,8\nc,7\n"],
)
def test_the_id_is_the_column_that_the_edges_refer_to(read, nodes):
    assert read("from,to\na,b\nb,c\n", nodes).nodes[0].frame[":key"].to_list() == ["a", "b", "c"]


def test_two_columns_that_the_edges_may_refer_to_are_refused(read):
    with pytest.raises(InputError, match='`id="old"`, or `id="new"`'):
        read("from,to\na,b\n", "id,old,new\n1,a,b\n2,b,a\n")
