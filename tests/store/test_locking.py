from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import neo4j
import pytest

import netcd
from netcd.centrality import degree
from netcd.errors import DatabaseError, LockTimeoutError, UsageError
from netcd.executor import running
from netcd.store.locking import _Waiter
from tests.faults.ring import wait_until, waiting

STUDY = 'format = 1\n[projections.all]\n[steps.d]\nmethod = "centrality.degree"\nwrite = true\n'


def test_a_writer_says_that_it_waits_and_only_then(db, path_graph, caplog):
    scores = degree(db.project())
    db.write(scores, "a")
    assert "Waiting" not in caplog.text
    with netcd.connect(lock_timeout=600) as other, ThreadPoolExecutor(1) as pool:
        with db.exclusive():
            later = pool.submit(other.write, scores, "b")
            wait_until(lambda: later.done() or "Waiting for at most 600 s" in caplog.text)
            assert not later.done()
        assert later.result().written == 4
    assert caplog.text.count("Waiting") == 1


def test_a_slow_statement_is_no_wait(db, caplog, monkeypatch):
    statement = netcd.store.cypher.statement
    slow = "UNWIND range(1, 300000) AS i RETURN sum(sin(i))"
    monkeypatch.setattr("netcd.store.locking._POLL_SECONDS", 0.001)
    monkeypatch.setattr("netcd.store.cypher.statement", lambda n: statement(n) if n else slow)
    with netcd.connect(lock_timeout=0) as other, _Waiter(other._connection).holding(""):
        assert not caplog.text


def test_a_writer_gives_up_leaves_nothing_behind_and_can_try_again(db, path_graph):
    scores = degree(db.project())
    with netcd.connect(lock_timeout=0.3) as other:
        with db.exclusive():
            with pytest.raises(LockTimeoutError, match=r"after 0.3 s.*`lock_timeout`"):
                other.write(scores, "a")
            assert not waiting(db)
            assert db.write(scores, "b").run == 2
        assert other.write(scores, "a").run == 3


def test_an_interrupt_ends_the_wait(db):
    @contextmanager
    def interrupting(description, total):
        raise KeyboardInterrupt
        yield

    with netcd.connect() as other, db.exclusive(), running(progress=interrupting):
        with pytest.raises(KeyboardInterrupt), other.exclusive():
            pytest.fail("two writers hold the lock")
        assert not waiting(db)


def test_every_command_that_writes_takes_a_timeout(db, path_graph, cli, file):
    commands = [
        ["import", file("source,target\nx,y\n", "more.csv"), "--label", "More"],
        ["centrality", "degree", "--write"],
        ["runs", "drop", "1"],
        ["study", "run", file(STUDY, "study.toml")],
        ["demo"],
    ]
    with db.exclusive():
        for command in commands:
            outcome = cli(*command, "--lock-timeout", "0")
            assert outcome.code == 1
            assert "still writing after 0 s" in outcome.err
    assert [run["status"] for run in db.runs()] == ["finished"]


@pytest.mark.parametrize("seconds", [-1, float("nan"), "5"])
def test_a_timeout_is_a_number_of_seconds(seconds):
    with pytest.raises(UsageError, match="0 or more seconds"):
        netcd.connect(lock_timeout=seconds)


@pytest.fixture
def publisher(monkeypatch):
    """Community has no roles, so the driver refuses constraints as Enterprise would."""
    run = neo4j.Transaction.run

    def refusing(transaction, text, *arguments, **parameters):
        if "CREATE CONSTRAINT" in text:
            raise neo4j.exceptions.Neo4jError._hydrate_neo4j(
                code="Neo.ClientError.Security.Forbidden", message="Schema operation not allowed."
            )
        return run(transaction, text, *arguments, **parameters)

    monkeypatch.setattr(neo4j.Transaction, "run", refusing)


@pytest.mark.changes_schema
def test_a_publisher_writes_once_an_administrator_has_run_the_hint(db, path_graph, publisher):
    scores = degree(db.project())
    (row,) = db.query("SHOW CONSTRAINTS WHERE labelsOrTypes = ['_NetcdLock']")
    db.query(f"DROP CONSTRAINT `{row['name']}`", write=True)
    with pytest.raises(DatabaseError, match=r"_NetcdLock.*administrator") as caught:
        db.write(scores)
    assert db.record("degree") is None
    db.query(caught.value.hint.partition(": ")[2], write=True)
    assert db.write(scores).written == 4
