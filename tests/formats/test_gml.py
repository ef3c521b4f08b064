import igraph
import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netcd.errors import InputError
from netcd.formats import Reading, read_tables
from netcd.formats.graphs import gml
from netcd.formats.source import Source


def parse(text, **options):
    return gml.read(Source("g.gml", text.encode()), Reading(**options))


def nodes_of(tables):
    return {row.pop(":key"): row for row in tables.nodes[0].frame.to_dicts()}


@pytest.mark.parametrize(
    ("path", "nodes", "edges", "directed"),
    [
        ("formats/igraph-lesmis.gml", 77, 254, False),
        ("formats/yed-arrows.gml", 4, 4, True),
        ("formats/cytoscape-arrows.gml", 4, 6, False),
        ("formats/yfiles-galfiltered.gml", 331, 362, True),
        ("formats/classic-karate.gml", 34, 78, False),
        ("formats/classic-celegansneural.gml", 297, 2359, True),
        ("data/dolphins/dolphins.gml", 62, 159, False),
        ("data/football/football.gml", 115, 613, False),
        ("data/lesmis/lesmis.gml", 77, 254, False),
        ("data/netscience/netscience.gml", 1589, 2742, False),
        ("data/polbooks/polbooks.gml", 105, 441, False),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_real_files_have_the_edges_that_igraph_finds(shared, path, nodes, edges, directed):
    tables = read_tables(shared / path, Reading())
    assert list(tables.summary.values())[:3] == [nodes, edges, directed]
    graph = igraph.Graph.Read_GML(str(shared / path))
    ids = [str(int(number)) for number in graph.vs["id"]]
    pair = tuple if directed else sorted
    ours = tables.edges[0].frame.select(":source", ":target").rows()
    assert list(map(pair, ours)) == [pair((ids[a], ids[b])) for a, b in graph.get_edgelist()]


def test_repeated_edges_stay_and_an_exponent_needs_no_point():
    tables = parse(
        "graph [ directed 1 node [ id 1 ] node [ id 2 ]\n"
        "edge [ source 1 target 2 value 2 ] edge [ source 1 target 2 value 1e-05 ] ]"
    )
    assert tables.edges[0].frame.rows() == [("1", "2", 2), ("1", "2", 1e-05)]
    assert tables.directed


def test_ids_and_codes_are_kept_as_written():
    tables = parse('Graph [ Node [ ID 007 zip 01234 ] node [ id 7 label 5 ] node [ id "#a" ] ]')
    assert nodes_of(tables) == {
        "007": {"zip": "01234", "label": None},
        "7": {"zip": None, "label": "5"},
        "#a": {"zip": None, "label": None},
    }


def test_what_networkx_writes_comes_back():
    graph = nx.Graph()
    graph.add_node('é "q" & [x]\n', one=[1], two=["a", "b"], map={"k": 1}, far=float("inf"))
    assert nodes_of(parse("\n".join(nx.generate_gml(graph))))["0"] == {
        "label": 'é "q" & [x]\n',
        "one": [1],
        "two": ["a", "b"],
        "map": '{"k": 1}',
        "far": None,
    }


def test_only_the_position_is_kept_of_a_drawing():
    tables = parse('graph [ node [ id 1 y 7 graphics [ x 1.5 y 2 fill "#fff" ] ] # a ] note\n]')
    assert nodes_of(tables) == {"1": {"y": 7, "x": 1.5}}


def test_what_only_looks_like_an_entity_stays():
    text = "?a&copy=1 &nosuch; &#0; &#xD800; &#9999999;"
    assert nodes_of(parse(f'graph [ node [ id 1 url "{text}" ] ]'))["1"]["url"] == text


def test_an_undirected_edge_among_directed_ones_runs_both_ways():
    tables = parse("graph [ edge [ source 1 target 2 directed 1 ] edge [ source 2 target 3 ] ]")
    assert sorted(tables.edges[0].frame.rows()) == [("1", "2"), ("2", "3"), ("3", "2")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph [\nnode [ id 1\n", "line 2: a '\\[' is never closed"),
        ("graph [ ]\r\n]", "line 2: expected a key"),
        ('graph [\nnode [ id 1 label "a ]\n]', "line 2: expected a key"),
        ("graph [\nnode [ id ]\n]", "line 2: expected a key"),
        ("graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]", "line 3: a second node"),
        ("graph [\r\redge [ source 1 ]\r]", "line 3: this edge needs exactly one target"),
        ("graph [\nnode [ id [ ] ] ]", "line 2: this node needs exactly one id"),
        ("graph [ directed 2 ]", "line 1: 'directed' must be 0 or 1"),
        ("graph [ node 1 ]", "'node 1' in place of"),
        ("graph [" + " a [" * 100_000, "limit of 64"),
        ('Creator "x"', "holds no GML graph"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_name_the_file_and_line(text, message):
    with pytest.raises(InputError, match=f"g.gml.*{message}"):
        parse(text)


TEXT = st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=8)
VALUES = {
    "label": TEXT,
    "count": st.integers(-(2**63), 2**63 - 1),
    "size": st.floats(allow_nan=False, allow_infinity=False),
}


def written(key, record, gap):
    def spelt(value):
        if isinstance(value, str):
            return '"' + value.replace("&", "&amp;").replace('"', "&quot;") + '"'
        return repr(value)

    return gap.join([key, "[", *(f"{name}{gap}{spelt(v)}" for name, v in record.items()), "]"])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.data(), st.booleans(), st.sampled_from([" ", "\t", "\r\n", " # [ note\n"]))
def test_any_written_graph_reads_back(data, directed, gap):
    records = st.fixed_dictionaries({}, optional=VALUES)
    nodes = data.draw(st.dictionaries(TEXT.filter(bool), records, min_size=1, max_size=5))
    end = st.sampled_from(sorted(nodes))
    edges = data.draw(st.lists(st.tuples(end, end, records), min_size=1, max_size=6))
    parts = [written("node", {"id": key} | record, gap) for key, record in nodes.items()]
    parts += [written("edge", {"source": a, "target": b} | record, gap) for a, b, record in edges]
    tables = parse(f"graph [ {gap.join(parts)} directed {directed:d} ]", encoding="utf-8")

    def held(row):
        return {name: value for name, value in row.items() if value is not None}

    assert {key: held(row) for key, row in nodes_of(tables).items()} == nodes
    rows = tables.edges[0].frame.to_dicts()
    assert [(row.pop(":source"), row.pop(":target"), held(row)) for row in rows] == edges
    assert tables.directed == directed
