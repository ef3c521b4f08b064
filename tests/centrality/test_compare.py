import networkx as nx
import pytest
from scipy.stats import kendalltau, spearmanr

import netcd
from netcd.centrality import compare
from netcd.errors import InputError, UndefinedError, UsageError

KARATE = nx.karate_club_graph()
NODES = "id,up,down,tied,some,word\na,1,4,2,1,x\nb,2,3,1,,x\nc,3,2,1,5,y\nd,4,1,1,9,y\n"


@pytest.fixture
def path(file):
    return file("source,target\na,b\nb,c\nc,d\n")


@pytest.fixture
def line(path, file):
    return netcd.read(path, nodes=file(NODES, "nodes.csv"))


def test_the_figures_are_those_of_scipy_on_the_scores_of_networkx():
    degree = dict(KARATE.degree)
    between = {n: round(x, 12) for n, x in nx.betweenness_centrality(KARATE).items()}
    best = [set(sorted(scores, key=scores.get)[-5:]) for scores in (degree, between)]
    table = compare(netcd.from_networkx(KARATE), measures=["degree", "betweenness"], k=5)
    x, y = list(degree.values()), list(between.values())
    expected = spearmanr(x, y)[0], kendalltau(x, y)[0], len(best[0] & best[1]) / 5, 34
    assert table.to_frame().row(0)[2:] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("down", (-1, -1, 0, 4)),
        ("SOME", (1, 1, 1, 3)),
        ("tied", (-(0.6**0.5), -(0.5**0.5), 1 / 3, 4)),
    ],
)
def test_properties_compare_where_both_are_set_and_ties_share_a_place(line, other, expected):
    table = compare(line, measures=["property:up", f"property:{other}"], k=2)
    assert table.to_frame().row(0)[2:] == pytest.approx(expected)


def test_undefined_and_constant_measures_are_skipped(line):
    table = compare(line, measures=["eigenvector", "triangles", "degree", "pagerank"])
    assert list(table.summary["skipped"]) == ["eigenvector", "triangles"]
    assert table.to_frame().select("first", "second").rows() == [("degree", "pagerank")]
    assert compare(netcd.from_networkx(nx.cycle_graph(7))).to_frame().is_empty()


def test_results_stand_for_their_values_even_from_a_part_of_the_network(line, path):
    part = netcd.centrality.pagerank(netcd.read(path, around="b"))
    frame = compare(line, measures=["pagerank", part, "hits"]).to_frame()
    assert frame.row(0) == ("pagerank", "pagerank 2", 1, 1, 1, 3)
    assert frame.row(-1)[:2] == ("hub", "authority")


@pytest.mark.parametrize(
    ("measure", "error", "says"),
    [
        ("pagrank", UsageError, "Did you mean 'pagerank'"),
        ("up", UsageError, "property:up"),
        ("edge-betweenness", UsageError, "that scores nodes"),
        ("property:dwn", InputError, "Did you mean 'down'"),
        ("property:word", InputError, "holds text"),
        ("degree", UndefinedError, "needs two"),
    ],
)
def test_a_mistake_is_named(line, measure, error, says):
    with pytest.raises(error, match=says):
        compare(line, measures=["degree", measure])


def test_commands_bring_the_properties_that_their_arguments_name(db, cli, path, file):
    db.import_file(path, nodes=file(NODES, "nodes.csv"))
    (row,) = cli("centrality", "compare", "--measure", "property:up", "--measure", "pagerank").rows
    assert float(row["kendall"]) == 1
    assert [row["group"] for row in cli("profile", "--by", "word").rows] == ["x", "y"]
    assert "Did you mean 'word'" in cli("profile", "--by", "wort").err
    with pytest.raises(InputError, match="attributes="):
        compare(db.project(), measures=["degree", "property:up"])
