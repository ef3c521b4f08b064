import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import netcd
from netcd import centrality
from netcd.errors import ConflictError


def links(network, *pairs):
    ends = np.array([[list(network.ids).index(node) for node in pair] for pair in pairs])
    return netcd.Links(network, ends[:, 0], ends[:, 1], np.linspace(1, 0.5, len(pairs)))


def test_values_are_stored_as_plain_types_and_never_as_nan(db, shared, stored):
    case = shared / "cases" / "db-score-types"
    db.import_file(case / "edges.csv", nodes=case / "nodes.csv", directed=False)
    network = db.project()
    db.write(centrality.degree(network))
    db.write(centrality.closeness(network))
    db.write(netcd.Partition(network, np.array([0, 0, 0, 1], np.uint32)), "community")
    db.write(netcd.NodeScores(network, np.array([np.nan, 0, np.inf, np.nan])), "clustering")
    db.write(netcd.Embedding(network, np.array([[1], [0], [-1], [np.nan]], np.float32)), "vector")

    assert repr(stored("degree")["b"]) == "2"
    assert repr(stored("community")["z"]) == "1"
    assert repr(stored("closeness")["z"]) == "0.0"
    assert repr(stored("clustering")) == "{'b': 0.0}"
    assert repr(sorted(stored("vector").values())) == "[[-1.0], [0.0], [1.0]]"
    best = db.query("MATCH (n:Node) RETURN n.id AS id ORDER BY n.closeness DESC LIMIT 1")
    assert best == [{"id": "b"}]


def test_a_node_that_takes_over_an_internal_id_gets_no_score(db, file, stored):
    db.import_file(file("source,target\na,b\nb,c\n"), directed=False)
    degree = centrality.degree(db.project())
    (freed,) = db.query(
        "MATCH (c {id: 'c'}) WITH c, id(c) AS id DETACH DELETE c RETURN id", write=True
    )
    for attempt in range(50):
        time.sleep(0.05)
        made = db.query(
            "CREATE (w:Node {id: $w}) RETURN id(w) AS id", {"w": f"w{attempt}"}, write=True
        )
        if made == [freed]:
            break
    report = db.write(degree)
    assert stored("degree") == {"a": 1, "b": 2}
    assert "c" not in stored("id")
    assert "2 of 3" in str(report)


def test_nodes_without_a_key_are_pinned_until_the_write(db, stored):
    db.query("UNWIND range(1, 500) AS i CREATE (:Thing {id: i})", write=True)
    degree = centrality.degree(db.project())
    db.query("MATCH (n:Thing) WHERE n.id > 1 DELETE n", write=True)
    time.sleep(1.5)
    db.query("UNWIND range(1, 5000) AS i CREATE (:Thing {id: -i})", write=True)
    assert db.write(degree).vanished == 499
    assert stored("degree") == {1: 0}
    with netcd.connect() as other, pytest.raises(ConflictError, match="`keys`"):
        other.write(degree)


def test_predictions_replace_each_other_and_are_no_edges(db, path_graph, stored, counts):
    db.write(links(db.project(), "ad", "ac"), "MAY_KNOW")
    report = db.write(links(db.project(), "ac", "bd"), "MAY_KNOW")
    assert (report.written, report.cleared, counts()) == (2, 1, (4, 5))
    rows = db.query("MATCH (a)-[r:MAY_KNOW]->(b) RETURN [a.id, b.id, r.score, r.rank] AS row")
    assert sorted(row["row"] for row in rows) == [["a", "c", 1.0, 1], ["b", "d", 0.5, 1]]
    db.write(centrality.degree(db.project()))
    assert stored("degree") == {"a": 1, "b": 2, "c": 2, "d": 1}
    assert db.project(types="MAY_KNOW").edge_count == 2
    db.import_file(path_graph, replace=True)
    assert counts() == (4, 5)


def test_predictions_never_join_a_type_of_real_edges(db, path_graph):
    with pytest.raises(ConflictError, match="LINK"):
        db.write(links(db.project(), "ac"), "LINK", force=True)


@pytest.mark.changes_schema
def test_a_smaller_run_clears_old_scores_within_its_labels_only(db, path_graph, file, stored):
    db.import_file(path_graph, label="Other")
    for label in ("Other", "Node"):
        db.write(centrality.pagerank(db.project(labels=label)))
    smaller = centrality.pagerank(netcd.read(file("a,b\nb,c\n", "part.csv"), directed=False))

    preview = db.write(smaller, dry_run=True)
    assert (preview.written, preview.cleared, len(stored("pagerank", "Node"))) == (3, 1, 4)
    assert "cleared the earlier result from 1" in str(db.write(smaller))
    expected = {"a": 0.256757, "b": 0.486486, "c": 0.256757}
    assert stored("pagerank", "Node") == pytest.approx(expected, abs=1e-6)
    assert len(stored("pagerank", "Other")) == 4


def test_a_property_of_the_users_needs_force_and_is_never_cleared(db, path_graph, file, stored):
    db.query("MATCH (n:Node) WHERE n.id IN ['a', 'd'] SET n.degree = 'mine'", write=True)
    part = centrality.degree(netcd.read(file("a,b\nb,c\n", "part.csv")))
    with pytest.raises(ConflictError, match="force=True"):
        db.write(part)
    assert stored("degree") == {"a": "mine", "d": "mine"}
    db.write(part, force=True)
    db.write(part)
    assert stored("degree") == {"a": 1, "b": 2, "c": 1, "d": "mine"}
    with pytest.raises(ConflictError, match="1 value"):
        db.write(centrality.degree(db.project()))


def test_imported_columns_and_keys_are_not_overwritten(db, file):
    db.import_file(file("source,target\na,b\n"), nodes=file("id,degree\na,BSc\n", "nodes.csv"))
    degree = centrality.degree(db.project())
    with pytest.raises(ConflictError, match="force=True"):
        db.write(degree)
    with pytest.raises(ConflictError, match="key"):
        db.write(degree, "id", force=True)


def test_a_write_leaves_a_record_of_how_it_was_made(db, path_graph):
    db.write(centrality.pagerank(db.project(labels="Node"), damping=0.5), "rank")
    latest = db.runs()[0]
    assert (latest["what"], latest["status"]) == ("centrality.pagerank", "finished")
    (row,) = db.query("MATCH (r:_NetcdRun {id: $id}) RETURN r", {"id": latest["id"]})
    assert row["r"]["format"] == 2
    assert '"damping": 0.5' in row["r"]["details"]
    (node,) = (row for row in db.schema() if row["name"] == "Node")
    assert node["written"] == ["rank"]
    assert db.project().node_count == 4


def test_records_of_a_later_format_are_not_misread(db, path_graph):
    db.query("MATCH (r:_NetcdRun) SET r.format = 99", write=True)
    with pytest.raises(netcd.NetcdError, match="Upgrade"):
        db.project()


def test_two_writers_never_interleave(db, file, stored):
    db.import_file(file("source,target\n" + "".join(f"hub,s{i}\n" for i in range(99))))
    network = db.project()

    def write(value):
        scores = netcd.NodeScores(network, np.full(100, value))
        with netcd.connect() as own:
            own.write(netcd.Scores(network, {"x": scores, "y": scores}), batch_size=2 + 20 * value)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, [0, 1]))
    assert len({*stored("x").values(), *stored("y").values()}) == 1
    later, earlier = db.query("MATCH (r:_NetcdRun) RETURN r ORDER BY r.id DESC LIMIT 2")
    assert earlier["r"]["finished"] <= later["r"]["started"]


def test_conflicts_are_named_in_the_order_of_their_keys(db):
    db.query(
        "UNWIND ['e', 'c', 'd', 'a', 'b'] AS id CREATE (:Node {id: id, degree: 9})", write=True
    )
    with pytest.raises(ConflictError, match=r"'a' has .* 'b' has .* 'c' has .*; and more"):
        db.write(centrality.degree(db.project()))
