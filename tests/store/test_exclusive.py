import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import netcd
from netcd.centrality import degree
from netcd.errors import ConflictError, DatabaseError


def _someone_waits(db):
    rows = db.query("SHOW TRANSACTIONS YIELD status")
    return any(row["status"].startswith("Blocked") for row in rows)


@pytest.mark.parametrize("shared_connection", [False, True])
@pytest.mark.changes_schema
def test_two_runs_never_interleave(db, path_graph, file, shared_connection):
    scores = degree(db.project())

    def second_run(database):
        with database.exclusive():
            database.write(scores, "c")
            database.write(scores, "d")

    with netcd.connect() as other, ThreadPoolExecutor(1) as pool:
        with db.exclusive():
            db.write(scores, "a")
            waiting = pool.submit(second_run, db if shared_connection else other)
            while not (waiting.done() or _someone_waits(db)):
                time.sleep(0.01)
            db.import_file(file("source,target\nx,y\n", "more.csv"), label="More", type="MORE")
            with db.exclusive():
                db.write(scores, "b")
            assert not waiting.done()
        waiting.result()
    assert [db.record(name).id for name in ("a", "MORE", "b", "c", "d")] == [2, 3, 4, 5, 6]


def test_an_error_keeps_the_lock_inside_the_block_and_frees_it_outside(db, path_graph):
    scores = degree(db.project())
    with suppress(ZeroDivisionError), db.exclusive():
        with pytest.raises(ConflictError):
            db.write(scores, "id")
        db.write(scores, "a")
        raise ZeroDivisionError
    with netcd.connect() as other:
        assert other.write(scores, "a").run == 3


def test_nothing_is_written_once_the_lock_is_lost(db, path_graph):
    scores = degree(db.project())
    with db.exclusive():
        rows = db.query("SHOW TRANSACTIONS YIELD transactionId, activeLockCount, currentQuery")
        ids = [r["transactionId"] for r in rows if r["activeLockCount"] and not r["currentQuery"]]
        db.query("TERMINATE TRANSACTIONS $ids", {"ids": ids}, write=True)
        for _ in range(2):
            with pytest.raises(DatabaseError):
                db.write(scores, "a")
    assert db.record("a") is None


def test_a_record_is_found_by_id_or_name_and_knows_its_size(db, path_graph):
    db.write(degree(db.project()), "d")
    db.write(degree(db.project(around="a")), "d")
    assert [(r.nodes, r.edges) for r in map(db.record, (1, 2, "d"))] == [(4, 3), (4, 3), (2, 1)]
    assert db.record("d", labels=["Node"]).id == 3
    assert db.record("d", labels=["Paper"]) is db.record(9) is None
