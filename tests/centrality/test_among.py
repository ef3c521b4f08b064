"""A ranking that is limited to some nodes keeps the scores of the whole network."""

import networkx as nx
import pytest

import netcd
from netcd import catalog, centrality
from netcd.errors import InputError, UsageError
from netcd.report.charts import charts_of
from netcd.report.conclusions import conclusion_of
from netcd.store.writing.publish import _default_name


@pytest.fixture
def path():
    return netcd.from_networkx(nx.path_graph(6))


@pytest.fixture
def files(tmp_path):
    (tmp_path / "e.csv").write_text("source,target\na,b\nb,c\nc,d\nd,e\n")
    (tmp_path / "n.csv").write_text("id,age\na,30\nb,40\nc,10\nd,10\ne,10\n")
    return "--file", tmp_path / "e.csv", "--nodes", tmp_path / "n.csv", "--undirected"


def test_rows_ranks_and_writes_hold_only_the_chosen(path):
    whole = centrality.degree(path)
    result = whole.among([0, 1])
    assert result.to_frame().write_csv() == "node,score\n1,2\n0,1\n"
    assert result.to_dict() == {"0": 1, "1": 2}
    assert (result.ranks()[0], whole.ranks().among(0)[0]) == (2, 5)
    assert result.properties("d")[0].count() == 2
    assert conclusion_of(result).startswith("Among the chosen nodes")
    stored = catalog.stored_names(centrality.degree, netcd.NodeScores, None, "score", {"among": 1})
    assert stored == [_default_name(result)] == ["degree_among"]


def test_several_measures_and_edges_are_limited_too(path):
    scores = netcd.score(path, measures=["degree", "betweenness"]).among([0, 1])
    assert scores.to_frame().rows() == [("1", 2, 4), ("0", 1, 0)]
    assert [c.name for c in scores.properties("")] == ["degree_among", "betweenness_among"]
    assert len(dict(charts_of(scores))["ranking"].spec["data"][0]["z"]) == 2
    edges = centrality.edge_betweenness(path)
    assert edges.among([0, 1, 5]).to_dict() == {("0", "1"): 5}
    with pytest.raises(InputError, match="No edge joins"):
        edges.among([0, 5])


def test_the_best_are_the_best_of_the_chosen(cli, files, path):
    rows = cli("centrality", "closeness", *files, "--best", 1, "--among", "where:age > 18").rows
    assert [(row["node"], float(row["score"])) for row in rows] == [("b", pytest.approx(4 / 7))]
    with pytest.raises(UsageError, match="Only the best"):
        centrality.closeness(path, best=1).among(0)
    assert "No node is left" in cli("score", *files, "--among", "where:age > 99").err


def test_a_step_is_limited(files, tmp_path):
    (study := tmp_path / "study.toml").write_text(
        'format = 2\n[projections.p]\nfile = "e.csv"\nnodes = "n.csv"\n'
        '[steps.s]\nmethod = "centrality.degree"\namong = "where:age > 18"\n'
    )
    assert netcd.study.run(study).results["s"].to_dict() == {"a": 1, "b": 2}
