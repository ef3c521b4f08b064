import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

from netcd.centrality import degree


@pytest.fixture
def star(db):
    """Nodes without a key."""
    text = (
        "CREATE (h:Thing {id: 0}) WITH h UNWIND range(1, 9) AS i CREATE (h)-[:TO]->(:Thing {id: i})"
    )
    db.query(text, write=True)


def _idle_transactions(db):
    """Their query is empty in Neo4j 5, and null in later ones."""
    return sum(not row["currentQuery"] for row in db.query("SHOW TRANSACTIONS YIELD currentQuery"))


def test_threads_share_a_database_of_nodes_without_a_key(db, star, stored):
    def work(number):
        for _ in range(5):
            scores = degree(db.project(directed=False))
            db.check_write(scores.network, ["unused"])
            db.write(scores, "unused", dry_run=True)
        return db.write(scores, f"d{number}").run

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(work, range(4))) == [1, 2, 3, 4]
    for number in range(4):
        assert stored(f"d{number}") == {0: 9} | dict.fromkeys(range(1, 10), 1)


def test_one_pin_serves_all_networks_and_ends_after_the_last(db, star):
    networks = [db.project(), db.project()]
    db.project(keys=["id"])
    assert _idle_transactions(db) == 1
    del networks[0]
    assert db.write(degree(networks.pop())).written == 10
    gc.collect()
    db.project(keys=["id"])
    assert _idle_transactions(db) == 0
