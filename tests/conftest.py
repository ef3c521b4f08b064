import csv
import gc
import io
import json
import logging
import os
import signal
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
_KEYED = ["Author", "Film", "Movie", "Node", "Paper", "Person", "User"]
"""Few, since a command that names no label asks about each."""

# In a run of minutes, Java's optimiser, verifier and concurrent collector cost more than they save,
# and so do spinning BLAS threads.
os.environ.setdefault(
    "_JAVA_OPTIONS",
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:-UseG1GC -XX:+UseSerialGC "
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
)
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each child would compile its libraries anew
for _name in [name for name in os.environ if name.startswith("NEO4J_")]:
    del os.environ[_name]  # tests empty their database, so they never use one of yours

# Which test compiles first is a matter of chance, so none hears of it.
logging.getLogger("netcd.kernels.compiling").setLevel(logging.WARNING)

gc.set_threshold(50_000)  # Numba makes objects by the million
signal.signal(signal.SIGINT, signal.default_int_handler)  # a run in the background ignores it

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run an even sample of the tests.")


def pytest_configure(config):
    config.addinivalue_line("markers", "database: runs on the Neo4j that NETCD_TEST_NEO4J chooses")
    config.addinivalue_line("markers", "keyless(but, indexes): starts without other constraints")
    config.addinivalue_line("markers", "changes_schema: adds or drops a constraint or an index")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """One worker runs the database tests, so one server warms up. Other files stay together."""
    groups = defaultdict(list)
    for item in items:
        shares = "server" in item.fixturenames or item.get_closest_marker("database")
        group = "neo4j" if shares else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))
        if "release" in item.fixturenames:
            item.add_marker(pytest.mark.database)
        groups[group].append(item)
    # Most tests share one schema, and so their query plans. The usual keys are dropped only once.
    groups["neo4j"].sort(key=_marked("changes_schema"))
    groups["neo4j"].sort(key=_marked("keyless"))
    # The longest go first, so that no worker is left alone with one at the end.
    slow = {group for group, tests in groups.items() if all(map(_marked("slow"), tests))}
    order = sorted(groups, key=lambda g: (g != "neo4j", g not in slow, -len(groups[g])))
    if config.getoption("quick"):
        groups = {group: _sample(group, tests) for group, tests in groups.items()}
    kept = [item for group in order for item in groups[group]]
    config.hook.pytest_deselected(items=list(set(items) - set(kept)))
    items[:] = kept


def _marked(name):
    return lambda item: item.get_closest_marker(name) is not None


def _sample(group, tests):
    """A tenth of a file's light tests, rounded up, and fewer of those that wait for Neo4j."""
    light = [t for t in tests if not _marked("slow")(t) and "shared" not in t.fixturenames]
    return light[:: 30 if group == "neo4j" else 10]


@pytest.fixture(scope="session")
def shared():
    """The folder of real networks, sample files and awkward cases beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("there is no shared/ folder beside the checkout")
    return folder


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(autouse=True)
def _scratch_home(tmp_path, monkeypatch):
    monkeypatch.setenv("NETCD_HOME", str(tmp_path / "netcd-home"))


@pytest.fixture(scope="session")
def release():
    """The Neo4j under test. For a server of your own: `LocalServer(home, release=release)`."""
    from netcd.server.release import NEWEST, PINNED

    releases = {"pinned": PINNED, "newest": NEWEST, PINNED.version: PINNED, NEWEST.version: NEWEST}
    chosen = os.environ.get("NETCD_TEST_NEO4J") or "pinned"
    if chosen not in releases:
        pytest.exit(f"NETCD_TEST_NEO4J is {chosen!r}, but must be one of {', '.join(releases)}.")
    return releases[chosen]


@pytest.fixture(scope="session")
def server(release, tmp_path_factory):
    """One real Neo4j for all tests, which fail and never skip if it cannot start.

    With NETCD_TEST_HOME set to a scratch folder, it stays up for the next run.
    """
    from netcd.server import LocalServer
    from netcd.server.release import PINNED

    kept = os.environ.get("NETCD_TEST_HOME")
    apart = "" if release is PINNED else release.version  # Each release needs a store of its own.
    kept = kept and Path(kept, apart, os.environ.get("PYTEST_XDIST_WORKER", ""))
    home = kept or tmp_path_factory.mktemp("neo4j")
    keeping_plans = {
        "dbms.cypher.min_replan_interval": "1h",
        "server.memory.query_cache.per_db_cache_num_entries": 4000,
    }
    local = LocalServer(home, heap="2g", page_cache="512m", settings=keeping_plans, release=release)
    local.start()
    yield local
    if not kept:
        local.stop()


@pytest.fixture
def db(server, monkeypatch, request):
    """An empty database, which `netcd.connect()` and the command line reach too.

    They reach it as the local server, or by a URI if NETCD_TEST_SCHEME names a scheme.
    The usual labels have their key already, unless the test is marked `keyless`: any change of
    the schema makes Neo4j plan every query anew, which takes far longer than running it.
    `keyless(but=labels, indexes=names)` spares what the test would only create again.
    """
    import netcd

    login = server.start()
    monkeypatch.setenv("NETCD_HOME", str(server.home))
    if scheme := os.environ.get("NETCD_TEST_SCHEME"):
        monkeypatch.setenv("NEO4J_URI", login.uri.replace("bolt", scheme, 1))
        monkeypatch.setenv("NEO4J_PASSWORD", login.password)
    with netcd.connect() as database:
        for match in ("()-[x]->()", "(x)"):
            database.query(f"MATCH {match} CALL (x) {{ DELETE x }} IN TRANSACTIONS", write=True)
        keyless = request.node.get_closest_marker("keyless")
        kept = keyless.kwargs if keyless else {"but": _KEYED}
        _keep_keys(database, kept.get("but", []), kept.get("indexes", []))
        yield database


def _keep_keys(db, labels, indexes):
    """Leave a unique `id` on just these labels, and no other index but those named."""
    from netcd.store.cypher import quote

    missing = set(labels)
    for row in db.query("SHOW INDEXES WHERE type <> 'LOOKUP'"):
        name, (label,) = quote(row["name"]), row["labelsOrTypes"]
        if row["name"] in indexes:
            continue
        if not row["owningConstraint"]:
            db.query(f"DROP INDEX {name}", write=True)
        elif label in missing and row["properties"] == ["id"]:
            missing.remove(label)
        elif label != "_NetcdLock":
            db.query(f"DROP CONSTRAINT {name}", write=True)
    for label in missing:
        db.query(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.id IS UNIQUE", write=True)


@pytest.fixture
def file(tmp_path):
    """Make a file: `file("source,target\\na,b")`."""

    def make(text, name="edges.csv"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8", newline="")
        return path

    return make


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.code == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process: `cli("score", "--file", path).rows`."""
    from netcd.cli import run

    monkeypatch.setattr("netcd.kernels.signatures.LIST", Path(os.devnull))  # or the demo warms all

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return call
