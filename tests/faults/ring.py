"""A ring in which each edge and each score names its node, so that any misplaced one shows."""

import time
from contextlib import contextmanager, nullcontext

import numpy as np

import netcd

SIZE = 200
KEYS = [f"n{number:03}" for number in range(SIZE)]
EDGES = [(a, b, f"from {a}") for a, b in zip(KEYS, KEYS[1:] + KEYS[:1], strict=True)]
TEXT = "".join(f"{','.join(row)}\n" for row in [("source", "target", "note"), *EDGES])
SCORES = {key: number + 0.5 for number, key in enumerate(KEYS)}


def scores_of(network):
    return netcd.NodeScores(network, np.array([SCORES[key] for key in network.ids]))


def links_of(network):
    """From each node to the one opposite."""
    sources = np.arange(SIZE)
    return netcd.Links(network, sources, (sources + SIZE // 2) % SIZE, scores_of(network).values)


def stored_keys(db, label="Node"):
    return sorted(row["id"] for row in db.query(f"MATCH (n:{label}) RETURN n.id AS id"))


def stored_edges(db, type="LINK"):
    text = "MATCH (a)-[r]->(b) WHERE type(r) = $type RETURN a.id, b.id, coalesce(r.note, r.score)"
    return sorted(tuple(row.values()) for row in db.query(text, {"type": type}))


def stored_values(db, name="x"):
    text = "MATCH (n) WHERE n[$name] IS NOT NULL RETURN n.id AS id, n[$name] AS value"
    return {row["id"]: row["value"] for row in db.query(text, {"name": name})}


def waiting(db):
    """Whether a transaction waits for a lock."""
    rows = db.query("SHOW TRANSACTIONS YIELD status")
    return any(row["status"].startswith("Blocked") for row in rows)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def midway(task, action, when=lambda: True):
    """Call `action` once: as a task begins or reports a step, and the condition holds."""
    pending = [action]

    def step(_=0):
        if pending and when():
            pending.pop()()

    def progress(description, total):
        if description != task:
            return nullcontext(lambda steps: None)
        step()
        return nullcontext(step)

    with netcd.running(progress=progress):
        yield
    assert not pending, f"{task} never came that far"
