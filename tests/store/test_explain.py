import shlex

import pytest

import netcd
from netcd.centrality import degree


@pytest.fixture
def people(db, file):
    nodes = file("id,x,y\na,1,5\nb,2,3\nc,4,4\nd,9,1\n", "nodes.csv")
    db.import_file(file("source,target,w\na,b,1\nb,c,2\nc,d,3\nc,a,1\n"), nodes=nodes)


def change(db, text):
    db.query(text, write=True)


@pytest.mark.parametrize(
    "line",
    [
        "centrality pagerank --undirected --weight w --where-node 'x > 1' --damping 0.5 "
        "--as ranks --write 'a b'",
        "decomposition pca --attributes x --attributes y --show interestingness --write p",
        "centrality degree --affinity knn --affinity-neighbors 1 --attributes x --write d",
    ],
)
def test_the_command_that_is_shown_repeats_the_run(db, people, cli, line):
    assert cli(*shlex.split(line)).code == 0
    shown = cli("runs", "show", 2, "--json").json
    assert sorted(shlex.split(shown["command"])) == sorted(["netcd", *shlex.split(line)])
    assert (shown["values"]["state"], shown["network"]["state"]) == ("current", "unchanged")
    assert shown["command"] in cli("runs", "show", shown["properties"][0]).out


def test_changes_of_the_network_are_told(db, people, cli):
    db.write(degree(db.project(weight="w", attributes="*").undirected), "d")
    change(db, "MATCH (n {id: 'a'}) SET n.x = 0")
    assert db.explain("d").network.state == "unchanged"
    change(db, "MATCH ({id: 'a'})-[r]->() SET r.w = 7")
    assert "weights" in db.explain("d").network.differences[0]
    change(db, "MATCH (n {id: 'd'}) DETACH DELETE n")
    out = cli("runs", "show", "d").out
    assert "Nodes: 4 then, 3 now (-1)." in out
    assert "Edges: 4 then, 3 now (-1)." in out


def test_attributes_count_and_later_scores_do_not(db, people, cli):
    for _ in range(2):
        assert cli("decomposition", "pca", "--attributes", "[xyp]", "--write", "p").code == 0
    db.write(degree(db.project()), "d")
    assert db.explain("p").network.state == "unchanged"
    change(db, "MATCH (n {id: 'a'}) SET n.y = 0")
    assert db.explain("p").network.differences == ["Values of the node property 'y' differ."]
    change(db, "MATCH (n) REMOVE n.y")
    assert db.explain("p").network.state == "changed"


def test_a_network_from_a_file_cannot_be_compared(db, path_graph, cli):
    db.write(degree(netcd.read(path_graph)), "d")
    shown = cli("runs", "show", "d", "--json").json
    assert shown["network"]["state"] == "unknown"
    assert "--file FILE" in shown["command"]
    assert cli("runs", "show", "LINK", "--json").json["command"] is None


def test_a_record_without_digests_is_read(db, path_graph, stored):
    db.write(degree(db.project()), "d")
    record = db.record("d")
    for added in ("name", "network"):
        del record.details[added]
    text = "MATCH (r:_NetcdRun {id: 2}) SET r.details = $details"
    db.query(text, {"details": record.to_stored()["details"]}, write=True)
    explanation = db.explain("d")
    assert explanation.values.state == "current"
    assert (explanation.network.state, explanation.record.edges) == ("unchanged", 3)
    db.drop("d")
    assert not stored("d")


def test_a_series_of_columns_shares_a_digest(db, file, cli):
    numbers = [2, *range(100, 151)]
    rows = [["id", *(f"w{k}" for k in numbers)]]
    rows += [[str(n), *(str(n * k % 7) for k in numbers)] for n in range(3)]
    db.import_file(nodes=file("\n".join(map(",".join, rows)), "nodes.csv"))
    assert cli("decomposition", "svd", "--attributes", "w1*", "--rank", 1, "--write").code == 0
    assert len(db.record("svd").details["network"]["node_properties"]) == 1
    change(db, "MATCH (n {id: '0'}) SET n.w2 = 9")
    assert db.explain("svd").network.state == "unchanged"
    change(db, "MATCH (n {id: '0'}) SET n.w150 = 9")
    assert db.explain("svd").network.state == "changed"
