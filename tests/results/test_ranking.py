from typing import get_type_hints

import networkx as nx
import numpy as np
import pytest
from scipy.stats import rankdata

import netcd
from netcd import catalog
from netcd.errors import UsageError


@pytest.fixture
def karate(fixtures):
    return netcd.read(fixtures / "karate" / "edges.csv", directed=False)


def test_ranks_and_percentiles_are_scipys_and_go_on_record(karate):
    degree = netcd.centrality.degree(karate)
    assert degree.ranks().values.tolist() == rankdata(-degree.values, "min").tolist()
    assert degree.percentiles().values == pytest.approx(rankdata(degree.values, "max") / 0.34)
    assert degree.ranks().to_frame().row(0, named=True) == {"node": "33", "rank": 1}
    assert degree.percentiles().run.parameters["as"] == "percentiles"
    with pytest.raises(UsageError, match="ranks already"):
        degree.ranks().percentiles()


def test_rounding_noise_ties_but_small_differences_do_not(file):
    network = netcd.read(file("source,target\na,b\nc,d\ne,f\ng,h\n"))
    values = np.array([0.1 + 0.2, 0.3, 0.3 + 1e-10, 0, -1e-18, 1e-13, np.nan, -1])
    ranks = netcd.NodeScores(network, values).ranks().to_frame()
    assert ranks["node"].to_list() == list("cabfdehg")
    assert ranks["rank"].to_list() == [1, 2, 2, 4, 5, 5, 7, None]


def test_places_are_written_beside_the_scores_unless_named(db, cli, file):
    db.import_file(file("source,target\na,b\nb,c\nb,d\n"), directed=False)
    rows = cli("score", "--measure", "degree", "--as", "ranks", "--write").rows
    assert rows[0] == {"node": "b", "degree_rank": "1"}
    assert cli("centrality", "pagerank", "--as", "percentiles", "--write").code == 0
    assert cli("centrality", "degree", "--as", "ranks", "--write", "place").code == 0
    (node,) = db.query("MATCH (n {id: 'a'}) RETURN n")
    assert node["n"] == {"id": "a", "degree_rank": 2, "pagerank_percentile": 75, "place": 2}


def test_several_measures_are_written_under_one_name_and_checked_first(db, cli, file):
    db.import_file(file("source,target\na,b\n"), nodes=file("id,my_hub\na,1\n", "nodes.csv"))
    assert cli("centrality", "hits", "--write").code == 0
    assert cli("centrality", "hits", "--write", "h").code == 0
    (node,) = (row for row in db.schema() if row["name"] == "Node")
    assert node["written"] == ["authority", "h_authority", "h_hub", "hub"]
    assert "has 'my_hub' = 1" in cli("centrality", "hits", "--write", "my").err


def test_the_catalogue_knows_the_measures_of_each_method_that_gives_several():
    karate = netcd.from_networkx(nx.karate_club_graph(), weight="weight")
    methods = [m for family in catalog.FAMILIES for m in catalog.methods(family).values()]
    several = [m for m in methods if get_type_hints(m)["return"] is netcd.Scores]
    assert {m.__name__: tuple(m(karate).measures) for m in several} == {
        m.__name__: catalog.measures(m) for m in several
    }
