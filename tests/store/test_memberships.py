import pytest

SOFT = ["communities", "structure-content", "--attributes", "t*", "--k", 2]
PLAIN = ["communities", "leiden"]


@pytest.fixture
def run(db, cli, file):
    nodes = file("id,t1,t2\na,1,0\nb,1,0\nc,0,1\nd,0,1", "nodes.csv")
    db.import_file(file("source,target\na,b\nc,d"), nodes=nodes, directed=False)
    return lambda *command: cli(*command, "--label", "Node")


def holders(db, name):
    return db.query("MATCH (n:Node) RETURN count(n[$name]) AS count", {"name": name})[0]["count"]


def test_anothers_memberships_stop_a_write_before_the_work(db, run):
    db.query("MATCH (n:Node) SET n.g_memberships = 'mine'", write=True)
    outcome = run(*SOFT, "--k", 99, "--write", "g")  # the work would fail on this k
    assert "has 'g_memberships' = 'mine'" in outcome.err


@pytest.mark.parametrize("later", [PLAIN, ["centrality", "degree"]])
def test_replacing_a_soft_partition_clears_its_memberships(db, run, later):
    run(*SOFT, "--write", "g")
    run(*later, "--write", "g", "--dry-run")
    assert holders(db, "g_memberships") == 4
    assert "cleared the earlier result from 4" in run(*later, "--write", "g").err
    assert (holders(db, "g"), holders(db, "g_memberships")) == (4, 0)


def test_what_was_stored_since_under_the_memberships_name_stays(db, run):
    run(*SOFT, "--write", "g")
    run("centrality", "degree", "--write", "g_memberships")
    run(*PLAIN, "--write", "g")
    run(*SOFT, "--write", "h")
    run(*PLAIN, "--write", "h")
    db.query("MATCH (n:Node) SET n.h_memberships = 'mine'", write=True)
    run(*PLAIN, "--write", "h")
    assert [holders(db, name) for name in ("g", "g_memberships", "h_memberships")] == [4, 4, 4]


def test_overlapping_communities_are_stored_as_lists_and_replaced_whole(db, run):
    run("communities", "overlapping", "--write", "g")
    stored = db.query("MATCH (n:Node) RETURN n.g AS g, n.g_strengths AS s ORDER BY g")
    assert [(row["g"], row["s"]) for row in stored] == [([0], [1.0])] * 2 + [([1], [1.0])] * 2
    run("communities", "consensus", "--write", "g")
    assert [holders(db, name) for name in ("g", "g_strengths", "g_confidence")] == [4, 0, 4]
