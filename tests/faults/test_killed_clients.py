"""A lock on one node holds the command at a known row, so it cannot finish before the kill."""

import subprocess
import sys

import pytest

from tests.faults.ring import (
    EDGES,
    KEYS,
    stored_edges,
    stored_keys,
    stored_values,
    wait_until,
    waiting,
)


@pytest.fixture
def kill_midway(db, stranger):
    def run(command, *, at, once):
        stranger.run("MATCH (n:Node {id: $id}) SET n.held = true", id=at).consume()
        arguments = [sys.executable, "-m", "netcd", *map(str, command), "--batch-size", "50"]
        child = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
        try:
            wait_until(lambda: child.poll() is not None or (once() and waiting(db)))
            assert child.poll() is None
        finally:
            child.kill()
            child.wait()
            stranger.rollback()
        assert db.runs()[0]["status"] == "unfinished"

    return run


@pytest.mark.keyless
def test_a_killed_import_is_completed(db, ring, file, cli, kill_midway):
    db.import_file(nodes=file("id\nn120\n", "nodes.csv"))
    kill_midway(["import", ring], at="n120", once=lambda: stored_edges(db) == EDGES[:100])
    assert "Completing the unfinished import" in cli("import", ring).err
    assert (stored_keys(db), stored_edges(db)) == (KEYS, EDGES)
    assert {run["status"] for run in db.runs()} == {"finished"}


def test_a_killed_write_is_completed(db, network, cli, kill_midway):
    command = ["centrality", "degree", "--write", "x"]
    # A write goes by internal id, and the server hands those out in any order.
    order = [row["id"] for row in db.query("MATCH (n:Node) RETURN n.id AS id ORDER BY id(n)")]
    kill_midway(command, at=order[120], once=lambda: stored_values(db).keys() == set(order[:100]))
    assert db.explain("x").values.state == "unfinished"
    assert cli(*command).code == 0
    assert stored_values(db) == dict.fromkeys(KEYS, 2)
