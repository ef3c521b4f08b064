import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.errors import ConflictError, InputError
from netcd.results import EdgeScores

PARALLEL = "source,target,year\na,b,1999\na,b,2005\na,b,2005\nb,a,2010\nb,c,2001\nc,c,2002\n"


@pytest.fixture
def on_edges(db):
    """Each relationship's ends and values of some properties, where it has the last."""

    def read(*names):
        text = (
            "MATCH (a)-[r]->(b) WHERE r[$names[-1]] IS NOT NULL "
            "RETURN a.id + b.id AS ends, [name IN $names | r[name]] AS values"
        )
        return sorted((r["ends"], *r["values"]) for r in db.query(text, {"names": names}))

    return read


def years(network):
    return EdgeScores(network, network.edges["year"].to_numpy())


def ones(network):
    return EdgeScores(network, np.ones(network.edge_count))


def test_the_command_writes_what_networkx_finds_and_records_it(db, cli, fixtures, on_edges):
    db.import_file(fixtures / "karate" / "edges.csv", directed=False)
    for _ in range(2):
        write = cli("centrality", "edge-betweenness", "--write", "--json").json["summary"]["write"]
        assert (write["written"], write["cleared"], write["vanished"]) == (78, 0, 0)
    expected = nx.edge_betweenness_centrality(nx.karate_club_graph(), normalized=False)
    rows = db.query("MATCH (a)-[r]->(b) RETURN a.id AS a, b.id AS b, r.edge_betweenness AS x")
    assert {(int(r["a"]), int(r["b"])): r["x"] for r in rows} == pytest.approx(expected)
    assert db.schema()[-1]["written"] == ["edge_betweenness"]
    assert db.schema()[-1]["properties"] == ["weight"]
    assert (db.runs()[0]["kind"], db.runs()[0]["status"]) == ("edges", "finished")
    assert cli("centrality", "edge-betweenness", "--write", "--as", "ranks").code == 0
    assert ("031", 1) in on_edges("edge_betweenness_rank")


@pytest.mark.parametrize("directed", [True, False])
def test_parallel_edges_get_their_own_scores_and_those_filtered_out_lose_theirs(
    db, file, on_edges, directed
):
    db.import_file(file(PARALLEL), directed=directed)
    db.write(years(db.project(edge_attributes="year")), "x", batch_size=2)
    assert [year == x for _, year, x in on_edges("year", "x")] == [True] * 6

    late = years(db.project(where_edge="year > 2001"))
    assert db.write(late, "x", dry_run=True).cleared == 2
    assert len(on_edges("x")) == 6
    report = db.write(late, "x")
    assert (report.written, report.cleared) == (4, 2)
    assert [row[1:] for row in on_edges("year", "x")] == [(y, y) for y in (2005, 2005, 2010, 2002)]

    assert db.write(ones(db.project(around="a", hops=0)), "x").cleared == 4
    assert on_edges("x") == []


def test_a_deleted_edge_is_reported_and_its_score_goes_to_no_parallel_one(db, file, on_edges):
    db.import_file(file(PARALLEL))
    scores = years(db.project(where_edge="year >= 2005"))
    db.query("MATCH ()-[r {year: 2005}]->() DELETE r", write=True)
    db.query("MATCH ()-[r {year: 2010}]->() SET r.year = 2011", write=True)
    report = db.write(scores, "x")
    assert "for 2 the edge is not in the database" in str(report)
    assert on_edges("year", "x") == [("ba", 2011, 2010)]


def test_an_undirected_edge_among_directed_ones_gets_the_sum_of_both_ways(db, file, on_edges):
    db.import_file(file("source,target\nb,a\nc,c\n"), type="KNOWS", directed=False)
    db.import_file(file("source,target\na,b\nb,c\n"), type="LIKES", directed=True)
    scores = ones(db.project())
    assert db.write(scores, "x").vanished == 0
    assert on_edges("x") == [("ab", 1), ("ba", 2), ("bc", 1), ("cc", 1)]
    assert scores.ranks().to_frame()["rank"].to_list() == [1, 2, 2, 2]


@pytest.mark.changes_schema
def test_a_write_replaces_only_within_its_own_types_and_labels(db, file, on_edges):
    for label, type in (("A", "T"), ("A", "U"), ("B", "T")):
        db.import_file(file("source,target\na,b\n"), label=label, type=type)
    db.write(ones(db.project()), "x")
    nothing = EdgeScores(db.project(labels="A", types="T"), np.array([np.nan]))
    assert db.write(nothing, "x").cleared == 1
    assert len(on_edges("x")) == 2


def test_the_property_of_another_is_overwritten_only_by_force_and_only_inside(
    db, file, cli, on_edges
):
    path = file(PARALLEL)
    db.import_file(path)
    assert "--force" in cli("centrality", "edge-betweenness", "--write", "year").err
    part = ones(db.project(where_edge="year = 2001"))
    assert db.write(part, "year", force=True).cleared == 0
    assert db.write(part, "year").cleared == 0
    assert [year for _, year in on_edges("year")] == [1999, 2005, 2005, 2010, 1, 2002]
    with pytest.raises(ConflictError, match="5 values"):
        db.write(ones(db.project()), "year")
    db.import_file(file("source,target,year\na,c,3\n"), append=True)
    with pytest.raises(ConflictError, match="1 value"):
        db.write(ones(db.project(where_edge="year = 3")), "year")
    with pytest.raises(ConflictError, match="reserved"):
        db.write(part, "_netcd", force=True)


def test_the_edges_of_a_file_are_found_whichever_way_it_lists_them(db, file, on_edges):
    db.import_file(file("source,target,year,note\na,b,1,old\nb,c,2,\n"), directed=False)
    path = file("source,target,year,note\nb,a,1,x\nb,c,2,y\nc,d,3,z\n")
    assert db.write(years(netcd.read(path, directed=False)), "x`y").vanished == 1
    assert on_edges("x`y") == [("ab", 1), ("bc", 2)]
    with pytest.raises(InputError, match="relationship type 'OTHER'"):
        db.write(years(netcd.read(path, type="OTHER")), "x")


def test_a_graph_without_keys_takes_scores_beside_weights_in_text_and_lists(db, on_edges):
    db.query(
        "CREATE (a:P {id: 'a'})-[:T {w: '2', tags: ['x']}]->(b {id: 'b'}), "
        "(a)-[:T {w: '3', tags: ['x']}]->(b), (a)-[:T {w: '4'}]->(b)",
        write=True,
    )
    network = db.project(weight="w", edge_attributes="tags")
    db.write(EdgeScores(network, network.weights), "x")
    assert on_edges("w", "x") == [("ab", "2", 2), ("ab", "3", 3), ("ab", "4", 4)]


@pytest.mark.parametrize(
    "options",
    [
        ["--metapath", "Node-Node-Node"],
        ["--cypher", "MATCH (a)-->(b) RETURN a AS source, b AS target"],
        ["--affinity", "knn", "--attributes", "x"],
    ],
)
def test_computed_edges_are_refused_before_any_work(cli, options, tmp_path):
    outcome = cli("centrality", "edge-betweenness", "--write", *options)
    assert outcome.code == 2
    assert "not stored relationships" in outcome.err
    assert not (tmp_path / "netcd-home").exists()
