import pytest

import netcd
from netcd.errors import ConflictError

NODES = "id,x,team\na,1,1\nb,2,1\nc,1.5,\nd,8,2\ne,9,2\nf,8.5,\n"
EDGES = "source,target\na,b\nb,c\nd,e\ne,f\n"
STORED = """MATCH (n:Node) RETURN n.team AS team, n.team_predicted AS guess,
    n.team_predicted_confidence AS confidence ORDER BY n.id"""


@pytest.fixture
def files(file):
    return "--file", file(EDGES), "--nodes", file(NODES, "nodes.csv")


def test_no_method_need_be_named(cli, files):
    outcome = cli("classify", "--predict", "team", *files)
    assert outcome.out == "node,prediction,confidence\nc,1,1.0\nf,2,1.0\n"
    assert "Using propagation" in outcome.err
    assert "Baseline" in outcome.err
    outcome = cli(
        "classify", "--predict", "team", *files, "--attributes", "*", "--folds", 2, "--json"
    )
    assert "Using logistic" in outcome.err
    assert outcome.json["summary"]["accuracy"] == 1
    assert "naive-bayes" in cli("classify", "--help").out


def test_an_affinity_graph_cannot_give_the_answer_away(cli, files):
    words = "classify", "propagation", "--predict", "team", *files, "--affinity", "knn"
    assert "built from 'team'" in cli(*words, "--attributes", "*").err
    rows = cli(*words, "--attributes", "x", "--neighbors", 2).rows
    assert [row["prediction"] for row in rows] == ["1", "2"]


def test_a_write_fills_in_beside_the_known_values_and_never_over_them(db, cli, files):
    assert cli("import", *files[1:]).code == 0
    words = "classify", "knn", "--k", 1, "--predict", "team", "--attributes", "x", "--write"
    assert len(cli(*words).rows) == 2
    known = [(1, None, None)] * 2, [(2, None, None)] * 2
    stored = [*known[0], (None, 1, 1.0), *known[1], (None, 2, 1.0)]
    assert [tuple(row.values()) for row in db.query(STORED)] == stored

    assert "never replace" in cli(*words, "team", "--force").err
    result = netcd.classify.propagation(db.project(attributes=["team"]), predict="team")
    with pytest.raises(ConflictError, match="never replace"):
        db.write(result, "team", force=True)
    assert db.write(result).names == ("team_predicted", "team_predicted_confidence")

    db.query("MATCH (n:Node {id: 'c'}) SET n.team = 1", write=True)
    assert len(cli(*words, "--task", "numbers").rows) == 1
    stored = [*known[0], (1, None, None), *known[1], (None, 2.0, None)]
    assert [tuple(row.values()) for row in db.query(STORED)] == stored
