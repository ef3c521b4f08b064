import neo4j
import pytest

from tests.faults.ring import TEXT


@pytest.fixture
def ring(file):
    return file(TEXT)


@pytest.fixture
def network(db, ring):
    db.import_file(ring)
    return db.project()


@pytest.fixture
def stranger(db, server):
    """An open transaction of another program. What it changes is locked until it ends."""
    login = server.start()
    with (
        neo4j.GraphDatabase.driver(login.uri, auth=(login.username, login.password)) as driver,
        driver.session() as session,
    ):
        yield session.begin_transaction()
