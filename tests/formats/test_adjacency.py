import io

import networkx as nx
import numpy as np
import pytest

from netcd.errors import InputError

NAMED = ",a,b,c\na,0,2,0\nb,0,0,0.5\nc,1,0,0\n"
ARCS = [("a", "b", 2), ("b", "c", 0.5), ("c", "a", 1)]


def edges(tables):
    return sorted(tables.edges[0].frame.rows())


@pytest.mark.parametrize(
    "content",
    [NAMED, "name" + NAMED, NAMED[1:], NAMED.replace(",", " "), NAMED.replace("\n", ",\n"),
     "Who likes whom,,,\n\n" + NAMED, NAMED.replace(",", ";").replace(".", ","),
     ",c,a,b\na,,-,2\nb,0.5,NA,\nc,,1,0.0\n", "a,b,c\n0,2,0\n0,0,0.5\n1,0,0\n",
     "a,0,2,0\nb,0,0,0.5\nc,1,0,0\n"],
)  # fmt: skip
def test_a_matrix_with_names_is_detected(read, content):
    tables = read(content)
    assert (edges(tables), tables.directed) == (ARCS, True)


def test_a_bare_symmetric_matrix_is_undirected_and_counts_from_one(read):
    graph = nx.gnm_random_graph(30, 25, seed=1)
    saved = io.BytesIO()
    np.savetxt(saved, nx.to_numpy_array(graph))
    tables = read(saved.getvalue())
    assert (tables.summary["nodes"], tables.directed) == (30, False)
    assert sorted(sorted((int(u) - 1, int(v) - 1)) for u, v, _ in edges(tables)) == sorted(
        map(sorted, graph.edges)
    )
    assert read(saved.getvalue(), directed=True).summary["edges"] == 50


def test_numbers_can_name_rows_and_columns(read):
    assert edges(read(",0,1,2\n0,0,5,0\n1,0,0,0\n2,1,0,0\n")) == [("0", "1", 5), ("2", "0", 1)]


@pytest.mark.parametrize("corner", ["", "guest"])
def test_a_rectangle_has_two_modes(read, corner):
    content = f"{corner},E1,E2,E3\nAnn,1,0,0\nBo,1,1,0\n"
    assert read(content).summary["labels"] == {"Column": 3, "Row": 2}
    tables = read(content, "id,age\nAnn,3\n", source_label="Guest", target_label="Event")
    assert edges(tables) == [("Ann", "E1", 1), ("Bo", "E1", 1), ("Bo", "E2", 1)]
    assert tables.nodes[1].frame.rows() == [("Ann", 3), ("Bo", None)]


@pytest.mark.parametrize(
    "content",
    ["1,2,3\n2,3,1\n3,1,1\n", ",source,target\n0,1,2\n1,2,1\n", ",u,m,r\n0,1,2,5\n1,2,1,3\n",
     "source,target,weight\n0,1,1\n1,0,1\n1,1,0\n"],
)  # fmt: skip
def test_a_small_edge_table_is_no_matrix(read, content):
    assert read(content).edges[0].frame.height == sum(line[0].isdigit() for line in content.split())


def test_a_matrix_can_be_asked_for(read):
    assert edges(read("0,5\n7,0\n3,0\n", format="matrix")) == [
        ("1", "2", 5), ("2", "1", 7), ("3", "1", 3),
    ]  # fmt: skip
    assert edges(read(",a,b\na,,x\nb,,\n", format="matrix")) == [("a", "b", 1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [(NAMED.replace("0.5", "half"), "line 3, column 'c': 'half'"),
     (NAMED.replace("\nc", "\nb"), "row 2.*'b'"), (NAMED.replace(",0.5", ""), "line 3")],
)  # fmt: skip
def test_a_broken_matrix_is_refused(read, content, message):
    for format in ("matrix", None):
        with pytest.raises(InputError, match=message):
            read(content, format=format)


@pytest.mark.parametrize(
    "content",
    ["007 b #c\nb 007\nz\n", "# made by hand\r\n007;b;#c\r\n\r\nb;007;\r\nz;;\r\n",
     "007: b, #c\nb: 007\nz:\n", 'node,neighbours\n"007", b,#c\nb,007\nz'],
)  # fmt: skip
def test_an_adjacency_list_keeps_lone_nodes_and_odd_ids(read, content):
    tables = read(content, format="adjlist")
    assert edges(tables) == [("007", "#c"), ("007", "b"), ("b", "007")]
    assert (tables.summary["nodes"], tables.directed) == (4, True)


def test_edges_listed_from_both_ends_count_once(read):
    assert edges(read("a a b b\nb a a\n", format="adjlist")) == [("a", "a"), ("a", "b"), ("a", "b")]
    assert edges(read("a b\nb a\nc a\n", format="adjlist", directed=False)) == [
        ("a", "b"),
        ("c", "a"),
    ]


def test_a_networkx_adjacency_list_with_a_huge_hub_is_read(read):
    saved = io.BytesIO()
    nx.write_adjlist(nx.star_graph(25_000), saved)
    summary = read(saved.getvalue(), format="adjlist").summary
    assert (summary["nodes"], summary["edges"]) == (25_001, 25_000)
