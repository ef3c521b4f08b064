"""A full disk, an absurd number or Ctrl-C ends in one clear line."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, limits and signals")


@pytest.fixture
def karate(fixtures):
    return ["--file", str(fixtures / "karate" / "edges.csv")]


def started(arguments, before="", **streams):
    program = f"{before}\nfrom netcd.cli import main\nmain()"
    line = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.Popen(line, stderr=subprocess.PIPE, text=True, **streams)


@linux
def test_a_full_stdout(karate):
    with Path("/dev/full").open("w") as full:
        child = started(["centrality", "degree", *karate], stdout=full)
    last = child.communicate()[1].splitlines()[-1]
    assert (child.returncode, last) == (1, "Error: Cannot read or write: No space left on device.")


@linux
@pytest.mark.parametrize(
    "words", [["centrality", "degree", "-o"], ["export"], ["matrix", "adjacency", "-o"]]
)
def test_parquet_on_a_full_disk(cli, karate, tmp_path, words):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        outcome = cli(*words, tmp_path / "out.parquet", *karate)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert outcome.code == 1
    assert outcome.err.splitlines()[-1].startswith("Error: Cannot write")
    assert "File too large" in outcome.err
    assert list(tmp_path.iterdir()) == []


def test_huge_numbers(cli, karate):
    assert len(cli("centrality", "degree", *karate, "--top", 10**23).rows) == 34
    assert len(cli("matrix", "adjacency", *karate, "--top", 10**23).rows) == 34
    for number in (10**23, 10**400):
        assert cli("centrality", "pagerank", *karate, "--max-iterations", number).code == 2


@pytest.mark.parametrize(("more", "code"), [(["--weight", "nothing"], 1), (["--top", "x"], 2)])
def test_a_failure_is_json_too(cli, karate, more, code):
    outcome = cli("centrality", "degree", *karate, "--json", *more)
    summary = json.loads(outcome.out)["summary"]
    assert (outcome.code, summary["status"]) == (code, "failed")
    assert summary["message"] in outcome.err


def test_a_late_failure_adds_no_second_object(cli, karate, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("netcd.report.save_report", fail)
    outcome = cli("centrality", "degree", *karate, "--json", "--report", tmp_path / "r.html")
    assert (outcome.code, len(json.loads(outcome.out)["rows"])) == (1, 34)


@linux
def test_ctrl_c_does_not_wait_for_a_thread_that_computes(karate):
    endless = (
        "import threading, netcd.method, netcd.executor as e\n"
        "def work(): print(flush=True); threading.Event().wait()\n"
        "import sys; sys.modules['netcd.method'].check_network = "
        "lambda *_: list(e.map_chunks(work, [()], description='Learning'))"
    )
    with started(["centrality", "degree", *karate], endless, stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[1].endswith("Interrupted.\n")
        finally:
            child.kill()
    assert child.returncode == 130
