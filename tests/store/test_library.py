from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.core.resources import folder
from netcd.errors import InputError, UsageError
from netcd.store.named_queries import named_queries

KARATE = nx.relabel_nodes(nx.karate_club_graph(), str)


@pytest.fixture
def karate(db, file):
    edges = "source,target\n" + "".join(f"{a},{b}\n" for a, b in KARATE.edges)
    nodes = "id,community\n" + "".join(f"{n},{club}\n" for n, club in KARATE.nodes("club"))
    db.import_file(file(edges), nodes=file(nodes, "nodes.csv"), directed=False)
    db.write(netcd.Links(db.project(), [0], [27], np.ones(1)), "GUESS")
    return db


@pytest.fixture
def papers(db, file):
    names = file("id,name\n1,A1\n2,A2\n3,A3\n", "authors.csv")
    wrote = file("author,paper\n1,1\n2,1\n1,2\n2,2\n3,2\n3,1.50\n", "wrote.csv")
    db.import_file(wrote, source_label="Author", target_label="Paper", type="WROTE")
    db.import_file(nodes=names, label="Author")
    db.import_file(file("source,target\n1,3\n1,4\n2,3\n2,4\n2,1.50\n"), label="Paper", type="CITES")
    return db


def column(rows, name="node"):
    return [row[name] for row in rows]


def test_queries_on_one_kind_of_node_agree_with_networkx_and_ignore_predictions(karate):
    ask, club = karate.query, dict(KARATE.nodes("club"))
    karate.write(netcd.centrality.pagerank(karate.project()))
    assert column(ask("top", {"limit": 3})) == ["33", "0", "32"]

    near = {row["node"]: row["distance"] for row in ask("neighborhood", {"node": 0, "hops": 2})}
    assert near | {"0": 0} == nx.single_source_shortest_path_length(KARATE, "0", 2)

    path = column(ask("shortest-path", {"source": "16", "target": "26"}))
    assert (path[0], path[-1], len(path)) == ("16", "26", 6)
    assert nx.is_path(KARATE, path)
    assert ask("shortest-path", {"source": 33, "target": 0, "directed": True}) == []
    assert column(ask("shortest-path", {"source": 3, "target": 3})) == ["3"]

    mutual = column(ask("mutual-neighbors", {"source": 0, "target": 33}))
    assert mutual == sorted(nx.common_neighbors(KARATE, "0", "33"))

    members = {r["node"]: r["edges"] for r in ask("community-members", {"community": "Officer"})}
    assert members == {n: degree for n, degree in KARATE.degree if club[n] == "Officer"}

    across = {(a, b) for a, b in KARATE.edges if club[a] != club[b]}
    assert {(row["source"], row["target"]) for row in ask("between-communities")} == across
    with pytest.raises(UsageError, match="netcd structure bridges"):
        ask("bridges")
    assert ask("brokers")[0]["neighbors"] == max(d for _, d in nx.Graph(across).degree)


def test_queries_on_communities_read_lists_of_them(karate):
    cover = netcd.communities.overlapping(karate.project())
    karate.write(cover, "community", force=True)
    held = {node: set(its) for node, its in cover.to_dict().items()}
    assert max(map(len, held.values())) > 1

    members = column(karate.query("community-members", {"community": "1"}))
    assert set(members) == {node for node in held if 1 in held[node]}
    across = {(row["source"], row["target"]) for row in karate.query("between-communities")}
    assert across == {(a, b) for a, b in KARATE.edges if held[a].isdisjoint(held[b])}
    beside = {n: {c for other in KARATE[n] for c in held[other]} - held[n] for n in held}
    found = {r["node"]: r["other_communities"] for r in karate.query("brokers", {"limit": 34})}
    assert found == {node: len(others) for node, others in beside.items() if others}


def test_queries_on_authors_and_papers_count_what_is_shared(papers):
    assert papers.query("co-authors", {"node": "A1"}) == [
        {"node": "Author:2", "works": 2, "name": "A2"},
        {"node": "Author:3", "works": 1, "name": "A3"},
    ]
    assert papers.query("co-citation", {"node": "Paper:3"}) == [
        {"node": "Paper:4", "citing": 2},
        {"node": "Paper:1.50", "citing": 1},
    ]
    assert papers.query("coupling", {"node": "Paper:1"}) == [{"node": "Paper:2", "references": 2}]


@pytest.mark.parametrize(
    ("name", "parameters", "error", "says"),
    [
        ("co-autors", {}, UsageError, "Did you mean 'co-authors'"),
        ("co-authors", {}, UsageError, "parameters=..node"),
        ("top", {"limt": 3}, UsageError, "Did you mean 'limit'"),
        ("neighborhood", {"node": "A1", "hops": "1]-() DELETE n"}, UsageError, "whole number"),
        ("co-authors", {"node": "1"}, InputError, "Author:1, Paper:1"),
        ("co-authors", {"node": "nobody"}, InputError, "no node 'nobody'"),
        ("co-authors", {"node": "A1", "type": "WROTES"}, InputError, "Did you mean 'WROTE'"),
        ("top", {}, InputError, "no node property 'pagerank'"),
    ],
)
def test_a_mistake_is_named(papers, name, parameters, error, says):
    with pytest.raises(error, match=says):
        papers.query(name, parameters)


def test_the_command_keeps_an_id_as_typed(papers, cli):
    rows = cli("query", "neighbourhood", "--param", "node=1.50", "--param", "type=WROTE").rows
    assert rows == [{"node": "Author:3", "distance": "1", "name": "A3"}]


def test_the_command_lists_queries_and_parameters_without_a_server(cli, tmp_path):
    assert column(cli("query").rows, "name") == list(named_queries())
    assert column(cli("query", "top", "--list").rows, "parameter") == ["score", "label", "limit"]
    assert not (tmp_path / "netcd-home").exists()


def test_every_file_in_queries_is_used():
    root = folder("queries")
    source = "".join(path.read_text("utf-8") for path in Path(netcd.__file__).parent.rglob("*.py"))
    names = {path.relative_to(root).with_suffix("").as_posix() for path in root.rglob("*.cypher")}
    by_pattern = ("library/", "merge/find-")
    assert [n for n in names if f'"{n}"' not in source and not n.startswith(by_pattern)] == []


def test_every_query_of_the_library_runs_on_the_server(db, file):
    edges = file("source,target\na,b\nb,c\n")
    db.import_file(edges, nodes=file("id,name,community\na,A,2\n", "nodes.csv"))
    db.write(netcd.centrality.pagerank(db.project()))
    given = {"node": "A", "source": "a", "target": "c", "community": "2"}
    for name, query in named_queries().items():
        assert db.query(name, {p: given[p] for p in query.parameters if p in given}).columns
