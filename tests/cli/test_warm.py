"""`netcd warm`, on a list of two small kernels and an empty cache."""

import json
import os
import subprocess
import sys
from contextlib import nullcontext

import psutil
import pytest

import netcd
from netcd.executor import warming
from netcd.kernels import compiling, signatures

DOT = "netcd.kernels.algebra.gauss_seidel.dot(float64[1, C], float64[1, C])"
LINES = [DOT, next(line for line in signatures.listed() if ".add_downwards(" in line)]
USE = """
import logging, numpy as np
from netcd.kernels.algebra.gauss_seidel import dot
logging.basicConfig(level=logging.INFO)
ones = np.ones(3)
ones.flags.writeable = False
print(dot(ones, ones), len(dot.stats.cache_misses))
"""


@pytest.fixture
def cache(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(signatures, "LIST", tmp_path / "signatures.txt")
    signatures.LIST.write_text("\n".join(LINES))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiling.numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path / "netcd-kernels"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)


def test_after_it_nothing_compiles_and_only_a_damaged_kernel_is_compiled_again(cache, cli):
    first = cli("warm", "--threads", 2)
    assert (first.code, first.out) == (0, f"All kernels are compiled, in {cache}.\n")
    assert first.err == "Compiling 2 of 2 kernels.\n"
    used = python("-c", USE)
    assert (used.stdout, used.stderr) == ("3.0 0\n", "")
    assert cli("warm").out.startswith("Nothing to do")

    next(cache.glob("*/*")).write_bytes(b"damaged")
    steps = []
    with netcd.running(
        progress=lambda text, total: nullcontext(lambda k: steps.append((k, total)))
    ):
        assert netcd.warm() == 1
    assert steps == [(1, 1)]
    assert not warming.uncompiled()


def test_without_it_a_command_says_once_that_it_compiles_and_takes_only_its_own(cache, fixtures):
    edges = fixtures / "karate" / "edges.csv"
    done = python(
        "-m", "netcd", "centrality", "core-number", "--file", edges, "--undirected", "--json"
    )
    assert done.stderr.count("`netcd warm`") == 1
    assert len(json.loads(done.stdout)["rows"]) == 34
    assert "warm" not in done.stdout.replace(str(edges), "")
    assert warming.uncompiled() == LINES


def test_a_cache_that_cannot_be_written_is_named(cache, cli):
    cache.touch()
    outcome = cli("warm")
    assert (outcome.code, outcome.out) == (1, "")
    assert f"Cannot keep compiled kernels in {cache}" in outcome.err
    assert "NUMBA_CACHE_DIR" in outcome.err


def test_code_that_was_not_saved_is_no_success(cache, cli):
    signatures.LIST.write_text(DOT)
    cache.mkdir()
    (cache / compiling._key(DOT.partition(".dot")[0])).touch()
    outcome = cli("warm")
    assert outcome.code == 1
    assert "Cannot save 1 of the compiled kernels" in outcome.err


def test_a_kernel_that_does_not_compile_is_named(cache):
    signatures.LIST.write_text(DOT.replace("[1, C]", ""))
    with pytest.raises(netcd.NetcdError, match=r"Cannot compile \S+\.dot: .*TypingError"):
        netcd.warm()


def test_background_work_yields_to_other_work_and_ends_with_its_block(cache):
    others = set(psutil.Process().children())
    with warming.compiling_apart(LINES, background=True):
        workers = set(psutil.Process().children()) - others
        assert os.name == "nt" or {worker.nice() for worker in workers} == {19}
    assert workers
    assert not [worker for worker in workers if worker.is_running()]
