"""Reads in parts, and manifests that are stored while the changes are sent."""

import threading

import numpy as np
import pytest

import netcd
from netcd.errors import DatabaseError
from netcd.store import nodes, parallel_reading
from netcd.store.connection import OutOfMemoryError
from netcd.store.merge import manifests, snapshot
from netcd.store.projecting import edge_windows

SIZE = 40


@pytest.fixture
def ring(db, file):
    path = file("source,target\n" + "".join(f"n{i},n{(i + 1) % SIZE}\n" for i in range(SIZE)))
    db.import_file(path)
    return path


@pytest.mark.parametrize("by_id", [False, True])
def test_reading_in_parts_misses_and_doubles_nothing(db, ring, stored, monkeypatch, by_id):
    monkeypatch.setattr(parallel_reading, "MANY_NODES", 1)
    monkeypatch.setattr(edge_windows, "SOURCES_A_WINDOW", 3)
    monkeypatch.setattr(edge_windows, "IDS_A_WINDOW", 7)
    monkeypatch.setattr(edge_windows, "SPARSEST_IDS", np.inf if by_id else 0)
    for module in (nodes, snapshot):
        monkeypatch.setattr(module, "_WINDOW", 7)
    network = db.project()
    assert (network.edge_count, network.fingerprint) == (SIZE, netcd.read(ring).fingerprint)
    for values in np.random.default_rng(0).random((2, SIZE)):
        assert db.write(netcd.NodeScores(network, values), "x").written == SIZE
        assert stored("x") == dict(zip(network.ids, values, strict=True))


def test_reading_by_id_leaves_out_other_types_and_other_nodes(db, ring, monkeypatch):
    monkeypatch.setattr(edge_windows, "SOURCES_A_WINDOW", 3)
    monkeypatch.setattr(edge_windows, "SPARSEST_IDS", np.inf)
    (type,) = db.project().edges[":type"].unique()
    db.query(
        "MATCH (n:Node {id: 'n0'}), (m:Node {id: 'n5'}) "
        f"CREATE (n)-[:OTHER]->(m), (n)<-[:{type}]-(:Film {{id: 'f'}})<-[:{type}]-(m)",
        write=True,
    )
    assert db.project(labels=["Node"], types=[type]).fingerprint == netcd.read(ring).fingerprint


def test_a_fault_of_the_second_session_fails_the_whole_read(db):
    failed = threading.Event()

    def read(transaction, part):
        if transaction is first:
            return failed.wait(10)
        failed.set()
        raise DatabaseError("lost")

    with db._connection.transaction() as first, pytest.raises(DatabaseError, match="lost"):
        parallel_reading.read_parts(db._connection, first, range(3), read)


@pytest.mark.parametrize("batch_size", [None, 10])
def test_no_value_is_stored_without_its_manifest(db, ring, stored, monkeypatch, batch_size):
    def refuse(*arguments):
        raise DatabaseError("no room")

    monkeypatch.setattr(manifests, "_write", refuse)
    with pytest.raises(DatabaseError, match="no room"):
        db.write(netcd.NodeScores(db.project(), np.ones(SIZE)), "x", batch_size=batch_size)
    assert stored("x") == {}


def test_a_manifest_that_found_no_memory_is_stored_again(db, ring, stored, monkeypatch):
    write, faults = manifests._write, [OutOfMemoryError("full")]

    def fail_once(*arguments):
        if faults:
            raise faults.pop()
        write(*arguments)

    monkeypatch.setattr(manifests, "_write", fail_once)
    db.write(netcd.NodeScores(db.project(), np.ones(SIZE)), "x")
    assert (len(stored("x")), db.explain("x").values.state) == (SIZE, "current")
    db.undo()
    assert stored("x") == {}
