import socket

import pytest

import netcd
from netcd.errors import DatabaseError, UsageError


@pytest.fixture
def login(server):
    return server.start()


def test_an_unreachable_server_gets_one_line_and_a_hint(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = cli("schema", "--uri", f"bolt://127.0.0.1:{unused.getsockname()[1]}")
    error, hint = outcome.err.splitlines()
    assert outcome.code == 1
    assert error.startswith("Error: Cannot reach Neo4j at bolt://127.0.0.1")
    assert "NEO4J_URI" in hint


def test_a_wrong_password_is_named_but_not_shown(login):
    with pytest.raises(DatabaseError, match=r"refused the password.*NEO4J_PASSWORD") as caught:
        netcd.connect(login.uri, password="not-this-one")
    assert "not-this-one" not in str(caught.value)
    netcd.connect(login.uri, password=login.password).close()  # resets the count of failures


def test_an_unknown_database_is_named(login):
    with pytest.raises(DatabaseError, match="no database 'other'"):
        netcd.connect(login.uri, password=login.password, database="other")


@pytest.mark.parametrize("uri", ["localhost:7687", "http://localhost", "bolt://me:pw@localhost"])
def test_a_malformed_address_is_a_usage_error(uri):
    with pytest.raises(UsageError):
        netcd.connect(uri)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_settings_come_from_an_env_file_before_the_environment(
    db, login, file, monkeypatch, scheme
):
    monkeypatch.setenv("NEO4J_PASSWORD", "stale")
    uri = login.uri.replace("bolt", scheme)
    env = file(
        f"\ufeff# Aura\r\nNEO4J_URI={uri}\r\nNEO4J_PASSWORD={login.password}\r\n", "aura.txt"
    )
    with netcd.connect(env_file=env) as other:
        other.import_file(file("source,target\na,b\n"))
        assert other.write(netcd.centrality.degree(other.project())).written == 2


def test_a_query_cannot_write_unless_asked(db):
    with pytest.raises(DatabaseError, match="--write"):
        db.query("CREATE (:Node)")
    assert db.query("MATCH (n) RETURN n") == []


def test_a_query_gives_plain_values(db):
    (row,) = db.query(
        "RETURN {day: date('2020-01-02')} AS map, duration('P1D') AS d, $x AS x", {"x": [1]}
    )
    assert (row["map"]["day"].isoformat(), row["d"], row["x"]) == ("2020-01-02", "P1D", [1])
