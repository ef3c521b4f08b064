import pytest

from netcd.errors import InputError


def test_ids_stay_as_written_and_loops_repeats_and_lone_nodes_survive(read):
    ids = ["007", "7", "NA", "null", "NaN", "1e5", "#tag", r"\N", "1500000000000000001"]
    tables = read(
        "source,target\n" + "".join(f"{i},{i}\n" * 2 for i in ids), "id\nAnn Lee\n7\n", missing=""
    )
    assert tables.edges[0].frame.rows() == [(i, i) for i in ids for _ in range(2)]
    assert sorted(tables.nodes[0].frame[":key"]) == sorted([*ids, "Ann Lee"])


@pytest.mark.parametrize(
    ("header", "options", "ends"),
    [
        ("id,from_user,to_user", {}, ("2", "3")),
        ("cited,citing,x", {}, ("2", "1")),
        (",x,y", {}, ("2", "3")),
        ("x,y,z", {"source": " Z ", "target": 1}, ("3", "1")),
        ("x,y,z", {"target": "1"}, ("2", "1")),
        ("x,y,z", {"columns": "w,target,source"}, ("3", "2")),
    ],
)
def test_the_ends_are_found_by_name_or_position(read, header, options, ends):
    assert read(f"{header}\n1,2,3\n", **options).edges[0].frame.row(0)[:2] == ends


def test_an_unknown_column_suggests_the_near_one(read):
    with pytest.raises(InputError, match=r"`source`.*Did you mean 'author'"):
        read("author,paper\n1,2\n", source="autor")


def test_one_line_says_what_was_detected(read, caplog):
    caplog.set_level("INFO")
    read("From;To\nKöln;b\n".encode("cp1252"))
    (line,) = caplog.messages
    assert "CSV, semicolon-separated, cp1252, header on line 1, source 'From', target 'To'" in line


@pytest.mark.parametrize(
    ("content", "said"),
    [("1 2\n", None), ("# Undirected graph: x\n1 2\n", False), ("% asym unweighted\n1 2\n", True),
     ("Source,Target,Type\na,b,Directed\n", True), ("source,target,type\na,b,x\n", None)],
)  # fmt: skip
def test_direction_comes_from_the_user_or_else_the_file(read, content, said):
    for given in (None, True, False):
        assert read(content, directed=given).edges[0].directed is (said if given is None else given)


def test_an_undirected_edge_among_directed_ones_runs_both_ways(read):
    edges = read("Source,Target,Type\na,b,Directed\nb,c,Undirected\n").edges[0]
    assert edges.frame.rows() == [("a", "b"), ("b", "c"), ("c", "b")]


def test_users_columns_never_take_reserved_names(read):
    tables = read("source,target,:source\na,b,x\n", "name,:key,id\na,y,5\n", id="name")
    assert tables.edges[0].frame.row(0, named=True)["_source"] == "x"
    assert tables.nodes[0].frame.row(0, named=True) == {":key": "a", "_key": "y", "id_": 5}


def test_node_rows_may_repeat_and_complete_each_other(read):
    tables = read(None, "id,x\na,1\na,1\nb,\n", "x,y,id\n2.5,k,b\n")
    assert tables.nodes[0].frame.rows() == [("a", 1.0, None), ("b", 2.5, "k")]


def test_node_rows_that_disagree_are_refused(read):
    with pytest.raises(InputError, match=r"nodes2.csv, line 3, column 'x'.*nodes1.csv, line 2"):
        read("from,to\na,b\n", "id,x\na,1\n", "id,x\nb,1\na,2\n")


def test_a_node_table_joins_the_side_that_its_id_column_names(read):
    edges, labels = "userId,movieId\n1,1\n", {"source_label": "User", "target_label": "Movie"}
    movies, users = read(edges, "movieId,title\n1,Up\n", **labels).nodes
    assert (movies.frame.rows(), users.frame.rows()) == ([("1", "Up")], [("1",)])
    with pytest.raises(InputError, match="Movie or User"):
        read(edges, "id,title\n1,Up\n", **labels)


def test_ids_that_may_have_been_meant_to_match_give_warnings(read, caplog):
    assert read("source,target\n1,1.0\n", "id\nx\n").summary["nodes"] == 3
    assert "'1' and '1.0'" in caplog.text
    assert "`id`" in caplog.text


def test_ids_that_look_alike_or_rounded_are_named(read, caplog):
    assert read("source,target\nA B,A\xa0B\n1.23457E+15,x\n").summary["nodes"] == 4
    assert r"'A B' and 'A\xa0B'" in caplog.text
    assert "line 3, column 'source': 1.23457E+15 is a long number" in caplog.text


def test_a_period_is_not_taken_for_the_ends(read):
    frame = read("person,company,from,to\na,b,2001,2004\n").edges[0].frame
    assert frame.rows() == [("a", "b", 2001, 2004)]
    assert read("id,day,from,to\n1,x,a,b\n").edges[0].frame.row(0)[:2] == ("a", "b")
