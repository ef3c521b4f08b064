"""Imports into a graph that an application also writes to."""

import pytest

from netcd import centrality, links
from netcd.errors import ConflictError, RemovalError

RING = "source,target,w\n1,2,1\n2,3,1\n3,4,1\n4,1,1\n"
NAMES = "id,name\n1,Ann\n2,Bob\n3,Cy\n4,Di\n"


@pytest.fixture
def load(db, file):
    def load(edges=RING, nodes=NAMES, **options):
        path = edges and file(edges, "edges.csv")
        return db.import_file(path, nodes=[file(nodes, "nodes.csv")] if nodes else [], **options)

    return load


@pytest.fixture
def app(db):
    return lambda text: db.query(text, write=True)


@pytest.fixture
def edges(db):
    text = "MATCH (a)-[r:LINK]->(b) RETURN a.id + b.id AS ends, properties(r) AS values"
    return lambda: sorted((row["ends"], sorted(row["values"].items())) for row in db.query(text))


def counted(report):
    changes = report.changes.items()
    return {f"{verb} {unit}": n for verb, units in changes for unit, n in units.items() if n}


def test_an_edit_stays_and_a_conflict_refuses_until_it_is_settled(load, app, stored):
    load(None, "id,name,city\n1,Ann,Oslo\n2,Bob,Rome\n3,Cy,Bern\n")
    app("MATCH (n {id: '1'}) SET n.name = 'Annie' CREATE (:Node {id: '4', name: 'App Di'})")
    tomorrow = "id,name,city\n1,Ann,Oslo\n2,Bobby,\n4,Di,Riga\n"
    with pytest.raises(ConflictError, match=r"1 value .* Node '4' has 'name' = 'App Di'"):
        load(None, tomorrow)
    assert stored("city") == {"1": "Oslo", "2": "Rome", "3": "Bern"}
    load(None, tomorrow, keep_edits=True)
    assert stored("name") == {"1": "Annie", "2": "Bobby", "3": "Cy", "4": "App Di"}
    assert stored("city") == {"1": "Oslo", "3": "Bern", "4": "Riga"}
    assert load(None, tomorrow).outcome == "unchanged"
    load(None, tomorrow.replace("Di", "Dee"), force=True)
    assert stored("name") == {"1": "Annie", "2": "Bobby", "3": "Cy", "4": "Dee"}


def test_replace_applies_the_difference_and_the_dry_run_tells_it(db, load, app, stored, edges):
    load()
    load(None, "id,age\n1,30\n2,40\n")
    db.write(centrality.degree(db.project()))
    app("MATCH (n {id: '1'})-[r]->() SET n:Vip, n.note = 'x', r.since = 2020")
    app("MATCH (n {id: '3'}) CREATE (m:Node) SET m = n {.*, id: 'clone'}")
    identities = "MATCH (n {id: '1'})-[r]->() RETURN elementId(n), elementId(r)"
    before = db.query(identities)
    files = "source,target,w\n1,2,5\n2,3,1\n3,5,1\n", "id,name\n1,Ann\n2,\n3,Cyrus\n5,Eve\n"
    planned = load(*files, replace=True, dry_run=True)
    assert "would remove 1 node, 2 relationships and 1 value" in str(planned)
    done = load(*files, replace=True)
    assert (
        counted(done)
        == counted(planned)
        == {
            **{"created nodes": 1, "created relationships": 1},
            **{"changed nodes": 1, "changed relationships": 1, "changed values": 2},
            **{"removed nodes": 1, "removed relationships": 2, "removed values": 1},
        }
    )
    assert db.query(identities) == before
    assert edges() == [("12", [("since", 2020), ("w", 5)]), ("23", [("w", 1)]), ("35", [("w", 1)])]
    assert stored("name") == {"1": "Ann", "3": "Cyrus", "5": "Eve", "clone": "Cy"}
    assert (stored("note", "Vip"), stored("age")) == ({"1": "x"}, {"1": 30, "2": 40})
    assert stored("degree").keys() == {"1", "2", "3", "clone"}
    assert db.explain("degree").network.state == "changed"


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ("SET n.note = 1", "has 'note' = 1"),
        ("SET n.name = 'D'", "has 'name' = 'D'"),
        ("SET n:Vip", "has the label 'Vip'"),
        ("CREATE (n)-[:OWNS]->(:Car)", "of the type OWNS"),
        ("WITH n MATCH (n)-[r]->() SET r.note = 1", "-LINK-> Node '1' would go"),
    ],
)
def test_what_carries_an_edit_goes_only_by_force(db, load, app, stored, edit, reason):
    load()
    db.write(links.common_neighbors(db.project(directed=False)), "MAY")
    app(f"MATCH (n {{id: '4'}}) {edit}")
    files = "source,target,w\n1,2,1\n2,3,1\n", NAMES.replace("4,Di\n", "")
    with pytest.raises(ConflictError, match=reason):
        load(*files, replace=True)
    with pytest.raises(ConflictError, match=reason):
        db.drop(1)
    assert load(*files, replace=True, keep_edits=True, dry_run=True).changes["spared"]["nodes"] == 1
    load(*files, replace=True, force=True)
    assert stored("id").keys() == {"1", "2", "3"}


def test_a_deletion_is_an_edit_and_the_apps_own_relationship_is_not_doubled(load, app, edges):
    load()
    app("MATCH ({id: '1'})-[r]->() DELETE r")
    app("MATCH (a {id: '1'}), (b {id: '3'}) CREATE (a)-[:LINK {w: 2}]->(b)")
    report = load(RING + "1,3,2\n", replace=True)
    assert counted(report) == {"spared relationships": 1}
    load(RING, replace=True, force=True)
    assert [ends for ends, _ in edges()] == ["12", "13", "23", "34", "41"]


def test_parallel_edges_keep_what_was_put_on_them(load, app, edges):
    load("source,target,w\n1,2,1\n1,2,2\n1,2,3\n", None)
    app("MATCH ()-[r {w: 2}]->() SET r.note = 'x'")
    load("source,target,w\n1,2,2\n1,2,3\n", None, replace=True)
    assert edges() == [("12", [("note", "x"), ("w", 2)]), ("12", [("w", 3)])]


def test_files_that_lack_more_than_half_are_refused(load, counts):
    load()
    with pytest.raises(RemovalError, match="lack 3 of the 4 relationships"):
        load("source,target,w\n1,2,1\n", replace=True, keep_edits=True)
    with pytest.raises(Exception, match=r"lack 4 of the 4|no (rows|edges)"):
        load("source,target,w\n", None, replace=True)
    assert counts() == (4, 4)
    load("source,target,w\n1,2,1\n", replace=True, accept_change=True)
    assert counts() == (4, 1)


@pytest.mark.changes_schema
def test_a_users_constraint_is_checked_first_and_values_may_change_hands(load, app, stored, counts):
    load()
    app("CREATE CONSTRAINT names FOR (n:Node) REQUIRE n.name IS UNIQUE")
    for dry_run in (True, False):
        with pytest.raises(ConflictError, match=r"'names' on Node .* 'Ann'"):
            load(RING + "4,5,1\n", NAMES + "5,Ann\n", replace=True, dry_run=dry_run)
    assert counts() == (4, 4)
    load(
        "source,target,w\n1,2,1\n2,3,1\n3,5,1\n",
        "id,name\n1,Bob\n2,Ann\n3,Cy\n5,Di\n",
        replace=True,
    )
    assert stored("name") == {"1": "Bob", "2": "Ann", "3": "Cy", "5": "Di"}


@pytest.mark.changes_schema
def test_a_value_too_long_for_an_index_is_refused_first(load, app, counts):
    app("CREATE INDEX names FOR (n:Node) ON n.name")
    with pytest.raises(ConflictError, match="index 'names'"):
        load(RING, NAMES.replace("Di", "x" * 9000))
    assert counts() == (0, 0)


@pytest.mark.parametrize("unique", [["email"], ["uuid", "email"]])
@pytest.mark.changes_schema
def test_a_key_is_not_guessed(db, load, app, counts, unique):
    app("CREATE (:Cust {id: 1, email: 'a@x', uuid: 1}), (:Cust {id: 2, email: 'b@x', uuid: 2})")
    for name in unique:
        app(f"CREATE CONSTRAINT FOR (n:Cust) REQUIRE n.{name} IS UNIQUE")
    with pytest.raises(ConflictError, match=r"`key=.PROPERTY.`, such as 'id', 'email'"):
        load("source,target\n1,2\n", None, label="Cust")
    report = load("source,target\na@x,b@x\n", None, label="Cust", key="email")
    assert "2 Cust (by email)" in str(report)
    assert counts() == (2, 1)


@pytest.mark.parametrize(
    "schema",
    [
        "RETURN 1",
        "CREATE INDEX FOR (n:Cust) ON n.id",
        "CREATE CONSTRAINT FOR (n:Cust) REQUIRE (n.tenant, n.id) IS UNIQUE",
    ],
)
def test_keys_keep_their_type_and_a_label_in_use_gets_no_constraint(db, load, app, stored, schema):
    app("CREATE (:Cust {id: 1, tenant: 't'})")
    app(schema)
    constraints = "SHOW CONSTRAINTS YIELD labelsOrTypes WHERE labelsOrTypes = ['Cust']"
    before = db.query(constraints)
    with pytest.raises(ConflictError, match="as INTEGER, which the id 'x' is not"):
        load("source,target\n1,x\n", None, label="Cust")
    load("source,target\n1,2\n", None, label="Cust")
    assert stored("id") == {1: 1, 2: 2}
    assert db.query(constraints) == before
    network = db.project(labels=["Cust"])
    assert (network.ids.to_list(), network.edge_count) == (["1", "2"], 1)


def test_an_undone_replace_gives_the_earlier_graph(db, load, stored, edges):
    load()
    before = stored("name"), edges()
    load("source,target,w\n1,2,5\n2,3,1\n3,5,1\n", "id,name\n1,A\n2,\n3,Cy\n5,Eve\n", replace=True)
    db.undo()
    assert (stored("name"), edges()) == before
    assert [run["status"] for run in db.runs()] == ["undone", "finished"]
    assert load().outcome == "unchanged"


def test_dates_and_times_are_compared_and_replaced_exactly(db, file, edges):
    def load(*days, **options):
        rows = (f"a,b{day % 10},2024-01-{day},2024-01-{day}T09:00:00.5+01:00" for day in days)
        return db.import_file(file("\n".join(["source,target,day,at", *rows])), **options)

    load(11, 12, 13)
    assert counted(load(11, 22, replace=True)) == {
        **{"changed relationships": 1, "changed values": 2},
        **{"removed nodes": 1, "removed relationships": 1},
    }
    assert [dict(values)["day"].day for _, values in edges()] == [11, 22]
