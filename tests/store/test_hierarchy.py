import numpy as np
import pytest

from netcd import study
from netcd.errors import ConflictError
from netcd.results import Hierarchy
from tests.store.interrupting import during, interrupt

pytestmark = pytest.mark.changes_schema

RING = "source,target\n" + "".join(
    f"{a},{b}\n" for a, b in zip("abcdefgh", "bcdefgha", strict=True)
)
FIRST = [["ab", "cd"], "efgh"]
SECOND = ["abcd", ["ef", "gh"]]
STORED = {0: "abcd", 1: "efgh", 2: "ab", 3: "cd"}
ODD = "Com`mu\\u0060 nity) {x}"


def nested(network, groups):
    """A list is a community of communities, and text one of the nodes with these letters."""
    leaves, parents = np.full(network.node_count, -1), []
    waiting = [(-1, group) for group in groups]
    for at, (parent, group) in enumerate(waiting):
        parents.append(parent)
        if isinstance(group, str):
            leaves[[id[-1] in group for id in network.ids]] = at
        else:
            waiting += [(at, child) for child in group]
    return Hierarchy(network, leaves, np.array(parents), np.arange(len(parents)))


def members(db, label="Community"):
    rows = db.query(
        "MATCH (c) WHERE $label IN labels(c) AND c.level IS NOT NULL "
        "RETURN c.id AS id, c.size AS size, "
        "COLLECT { MATCH (m)-[:IN_COMMUNITY]->()-[:PARENT_COMMUNITY*0..]->(c) "
        "WHERE m.id IS NOT NULL RETURN m.id ORDER BY m.id } AS members",
        {"label": label},
    )
    return {row["id"]: "".join(row["members"]) for row in rows}


def summarise(db, *ids):
    text = "MATCH (c:Community) WHERE c.id IN $ids SET c.summary = 'x', c.seen = c.members_digest"
    db.query(text, {"ids": ids}, write=True)


def sent(report):
    return sum(sum(report.changes[verb].values()) for verb in ("created", "changed", "removed"))


@pytest.fixture
def ring(db, file):
    db.import_file(file(RING), directed=False)
    network = db.project()
    db.write(nested(network, FIRST))
    return network


def test_ids_follow_the_members_and_are_used_once(db, ring, stored):
    assert members(db) == STORED
    assert stored("level") == {0: 0, 1: 0, 2: 1, 3: 1}
    summarise(db, 0, 1)
    again = db.write(nested(ring, ["efgh", ["cd", "ab"]]))
    assert (sent(again), again.partition.ids.tolist()) == (0, [1, 0, 3, 2])
    assert db.hierarchy(ring).to_dict() == again.partition.to_dict()

    assert sent(db.write(nested(ring, SECOND), dry_run=True)) > 0
    assert members(db) == STORED
    db.write(nested(ring, [["ac", "bd"], "efgh"]))
    assert members(db) == {0: "abcd", 1: "efgh", 4: "ac", 5: "bd"}
    assert stored("seen").items() <= stored("members_digest").items()
    assert (db.explain("Community").values.state, db.explain(2).values.state) == (
        "current",
        "replaced",
    )
    db.undo()
    db.write(nested(ring, ["ab", "cd", ["efg", "h"]]), force=True)
    assert members(db) == {2: "ab", 3: "cd", 1: "efgh", 6: "efg", 7: "h"}
    db.write(nested(ring, ["ab", "cdh", "efg"]), force=True)
    assert stored("size") == {2: 2, 3: 3, 6: 3}
    assert len(set(stored("members_digest").values())) == 3


def test_a_write_counts_the_members_that_it_clears(db, ring):
    summarise(db, 2)
    assert db.write(nested(ring, SECOND), keep_edits=True).cleared == 0
    assert db.write(nested(ring, ["abcd", "e"])).cleared == 3


def test_a_vanished_community_with_a_summary_is_a_conflict_or_is_spared(db, ring, stored, counts):
    summarise(db, 2)
    with pytest.raises(ConflictError, match="Community '2' would go, but has 's"):
        db.write(nested(ring, SECOND))
    assert members(db) == STORED
    assert db.write(nested(ring, SECOND), keep_edits=True).changes["spared"]["nodes"] == 1
    assert members(db) == {0: "abcd", 1: "efgh", 4: "ef", 5: "gh"}
    text = "MATCH (c:Community {id: 2}) RETURN c, COUNT { (c)--() } AS degree"
    (spared,) = db.query(text)
    assert (set(spared["c"]), spared["degree"]) == ({"id", "summary", "seen"}, 0)
    assert sent(db.write(nested(ring, SECOND))) == 0
    db.undo(), db.undo()
    assert (members(db), stored("summary")) == (STORED, {2: "x"})
    assert stored("seen")[2] == stored("members_digest")[2]

    with pytest.raises(ConflictError):
        db.drop("Community")
    with during("Dropping", lambda: summarise(db, 3)):
        db.drop("Community", keep_edits=True)
    assert (members(db), counts()) == ({}, (10, 8))
    assert db.project().fingerprint == ring.fingerprint
    db.query(
        "MATCH (c:Community) DELETE c WITH count(*) AS gone CREATE (:Community {id: 'ours'})",
        write=True,
    )
    assert db.project().node_count == 9
    with pytest.raises(ConflictError, match="not netcd's communities"):
        db.write(nested(ring, FIRST), force=True)


def test_communities_stay_out_of_networks_unless_named(db, ring, file):
    db.query(
        "MATCH (c:Community {id: 0}), (a {id: 'a'}) SET c:Checked CREATE (c)-[:LINK]->(a)",
        write=True,
    )
    untyped = "MATCH (a)-->(b) RETURN a AS source, b AS target"
    for options in ({}, {"cypher": untyped}, {"labels": ["Node"]}):
        network = db.project(**options)
        assert (network.ids.to_list(), network.edge_count) == (list("abcdefgh"), 8)
    assert db.project(around="a").node_count == 3
    assert [
        row["node"] for row in db.query("mutual-neighbors", {"source": "e", "target": "g"})
    ] == ["f"]
    assert db.project(labels=["Community"]).edge_count == 2
    assert db.project(types=["IN_COMMUNITY"]).edge_count == 8
    assert (
        db.project(metapath="Node-[IN_COMMUNITY]-Community-[IN_COMMUNITY]-Node").summary[
            "distinct_edges"
        ]
        == 1 + 1 + 6
    )
    about = {row["name"]: row["about"] for row in db.schema()}
    assert about["Community"] == "key id, hierarchy"
    for names in ({"label": "Community"}, {"type": "IN_COMMUNITY"}):
        with pytest.raises(ConflictError, match="hierarchy"):
            db.import_file(file("source,target\nx,y\n"), **names)
    for names in ({"name": "Node"}, {"member_type": "LINK"}, {"name": "_NetcdRun"}):
        with pytest.raises(ConflictError):
            db.write(nested(ring, FIRST), **names)


def test_communities_stay_out_of_named_queries_unless_named(db, ring):
    db.query("MATCH (n:Node) SET n.size = 1, n.community = 4", write=True)
    db.query(
        "MATCH (c:Community {id: 0}), (n:Node) WHERE n.id IN ['a', 'e'] "
        "SET c.community = 0 CREATE (c)-[:LINK]->(n), (n)-[:ABOUT]->(c)",
        write=True,
    )

    def nodes(name, **given):
        return [row["node"] for row in db.query(name, given)]

    assert nodes("top", score="size") == list("abcdefgh")
    members = db.query("community-members", {"community": 4, "property": "size"})
    assert members == db.query("between-communities") == db.query("brokers") == []
    assert {row["edges"] for row in db.query("community-members", {"community": 4})} == {2}
    assert nodes("neighborhood", node="a", hops=2) == list("bhcg")
    assert len(nodes("shortest-path", source="a", target="e")) == 5
    assert nodes("mutual-neighbors", source="a", target="e") == []
    assert nodes("co-authors", node="a") == nodes("coupling", node="a") == []

    assert nodes("top", score="size", label="Community", limit=1) == ["Community:0"]
    assert nodes("neighborhood", node="Community:0") == ["a", "e"]
    assert nodes("neighborhood", node="a", type="ABOUT") == ["Community:0"]
    assert nodes("neighborhood", node="a", type="IN_COMMUNITY") == ["Community:2"]


def test_a_member_is_followed_when_it_changes_its_label_or_key(db, ring):
    db.query(
        "MATCH (a:Node {id: 'a'}), (e:Node {id: 'e'}) REMOVE a:Node SET a:Former, e.id = 'x'",
        write=True,
    )
    db.write(nested(network := db.project(labels=["Node"]), ["bcd", "fghx"]))
    assert members(db) == {0: "bcd", 1: "fghx"}
    db.write(nested(network, ["bcdx", "fgh"]))
    assert members(db) == {0: "bcdx", 1: "fgh"}


def test_a_killed_run_is_completed_or_undone(db, ring):
    for go_on in (db.undo, lambda: db.write(nested(ring, SECOND))):
        assert members(db) == STORED
        with pytest.raises(KeyboardInterrupt), during("Writing", interrupt, step=3):
            db.write(nested(ring, SECOND), batch_size=3)
        with pytest.raises(ConflictError, match="unfinished"):
            db.project(labels=["Community"])
        go_on()
    assert members(db) == {0: "abcd", 1: "efgh", 6: "ef", 7: "gh"}


def test_two_hierarchies_over_two_labels_one_of_them_keyless(db, counts):
    db.query(
        "UNWIND ['a', 'b', 'c', 'd'] AS id CREATE (:Person {id: id})-[:IN]->(:Room)", write=True
    )
    network = db.project()
    halves = np.arange(8) % 2
    both = Hierarchy(network, halves, np.array([-1, -1]), np.arange(2))
    db.write(both)
    db.write(both, ODD, member_type=ODD)
    swapped = Hierarchy(network, 1 - halves, both.parents, both.ids)
    assert sent(db.write(swapped, ODD, member_type=ODD)) == 0
    assert db.write(swapped, ODD).changes["created"]["relationships"] == 8
    assert (counts(), db.project().fingerprint) == ((12, 20), network.fingerprint)
    db.drop("Community")
    assert members(db, ODD) == {0: "ac", 1: "bd"}
    assert counts() == (10, 12)


def test_a_nightly_study_starts_from_what_is_stored(db, file, cli, stored):
    path = file(
        'format = 2\n[[imports]]\nfile = "edges.csv"\ndirected = false\nreplace = true\n'
        '[projections.all]\n[steps.nested]\nmethod = "communities.hierarchy"\nwrite = true\n',
        "study.toml",
    )
    triangles = "source,target\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n"
    file(triangles + "x,a\nx,b\n")
    study.run(path, db=db)
    ids = {group: id for id, group in members(db).items()}
    summarise(db, 0, 1)
    file(triangles + "y,e\ny,f\n")
    result = study.run(path, db=db).results["nested"]
    assert members(db) == {ids["abcx"]: "abc", ids["def"]: "defy"}
    assert result.to_dict()["y"] == [ids["def"]]
    assert result.run.parameters["start"] is not None
    assert stored("seen").items().isdisjoint(stored("members_digest").items())
    assert "Nothing differs" in cli("communities", "hierarchy", "--write").err
    assert "--write Community" in cli("runs", "show", "Community").out
