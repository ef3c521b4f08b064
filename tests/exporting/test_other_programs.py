import csv
import json

import igraph
import networkx as nx
import polars as pl
import pytest

import netcd
from netcd.errors import NetcdError
from netcd.exporting import export
from netcd.exporting.files import replacing
from netcd.exporting.spreadsheet import guarded

GRAPH = {
    "directed": True,
    "nodes": [
        {"id": "a", "name": "A & <B>", "age": 3, "rich": True, "tags": ["x"], "odd": "\x01"},
        {"id": "b", "name": "Bo", "age": 4, "rich": False},
        {"id": "lone", "name": "Lo", "age": 5, "rich": False},
    ],
    "edges": [
        {"source": "a", "target": "b", "weight": 2.5},
        {"source": "a", "target": "b", "weight": -1.0},
        {"source": "b", "target": "b", "weight": 1.0},
    ],
}
EDGES = [("a", "b", -1.0), ("a", "b", 2.5), ("b", "b", 1.0)]
OPENERS = {
    "graphml": nx.read_graphml,
    "gexf": nx.read_gexf,
    "json": lambda path: nx.node_link_graph(json.loads(path.read_bytes()), edges="edges"),
}


@pytest.fixture
def source(file):
    return file(json.dumps(GRAPH), "graph.json")


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("suffix", OPENERS)
def test_networkx_opens_an_export(source, tmp_path, suffix, directed):
    (path,) = export(netcd.read(source, directed=directed), tmp_path / f"out.{suffix}")
    graph = OPENERS[suffix](path)
    assert (list(graph), graph.is_directed()) == (["a", "b", "lone"], directed)
    assert graph.nodes["a"].items() >= {"name": "A & <B>", "age": 3, "rich": True}.items()
    assert sorted(graph.edges(data="weight")) == EDGES


def test_igraph_opens_graphml(source, tmp_path):
    (path,) = export(netcd.read(source), tmp_path / "out.graphml")
    graph = igraph.Graph.Read_GraphML(str(path))
    assert (graph.vs["id"], graph.vs["age"]) == (["a", "b", "lone"], [3, 4, 5])
    assert graph.get_edgelist() == [(0, 1), (0, 1), (1, 1)]
    assert graph.es["weight"] == [-1, 2.5, 1]


def test_gexf_shows_names_and_the_chosen_weight(file, tmp_path):
    network = netcd.read(
        file("source,target,calls\na,b,7"),
        nodes=[file("id,name\na,Al\nb,Bo", "n.csv")],
        weight="calls",
    )
    (path,) = export(network, tmp_path / "out.gexf")
    graph = nx.read_gexf(path)
    assert (graph.nodes["a"]["label"], graph["a"]["b"]["weight"]) == ("Al", 7)
    assert "weight" not in netcd.read(path).edges.columns


def test_tables_have_the_headers_that_gephi_expects(cli, source, tmp_path):
    assert cli("export", tmp_path / "out.csv", "--file", source).code == 0
    assert rows_of(tmp_path / "out.csv")[:2] == [
        ["source", "target", "type", "netcd_type", "weight"],
        ["a", "b", "Directed", "LINK", "-1.0"],
    ]
    assert rows_of(tmp_path / "out.nodes.csv")[0][:4] == ["id", "netcd_label", "name", "age"]


def test_only_what_would_run_as_a_formula_gets_an_apostrophe():
    risky, safe = (
        ["=1", "+a", "-1+2", "@x", "\tx", "\rx", "''=1", "'-5"],
        ["-5", "+.5e3", "'a", None],
    )
    frame = guarded(pl.DataFrame({"=h": risky + safe}))
    assert frame["'=h"].to_list() == [f"'{text}" for text in risky] + safe


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_saved_tables_hold_no_formulas_and_pipes_are_exact(cli, file, tmp_path, suffix):
    edges, saved = file("source,target\n=cmd(),-5"), tmp_path / f"out.{suffix}"
    degree = ("centrality", "degree", "--file", edges)
    assert {row["node"] for row in cli(*degree).rows} == {"=cmd()", "-5"}
    cli(*degree, "-o", saved)
    assert {row[0] for row in rows_of(saved)[1:]} == {"'=cmd()", "-5"}
    cli("export", saved, "--file", edges)
    assert rows_of(saved)[1][:2] == ["'=cmd()", "-5"]


def test_a_failed_write_leaves_the_older_file_whole(file, tmp_path):
    def fill_the_disk(path):
        with replacing([path]) as (draft,):
            draft.write_text("half")
            raise OSError(28, "No space left on device")

    older = file("older")
    with pytest.raises(NetcdError, match="No space"):
        fill_the_disk(older)
    assert (older.read_text(), list(tmp_path.iterdir())) == ("older", [older])


def test_an_unknown_extension_is_refused_before_any_work(cli, tmp_path):
    outcome = cli("export", tmp_path / "out.doc")
    assert (outcome.code, ".graphml" in outcome.err) == (2, True)
