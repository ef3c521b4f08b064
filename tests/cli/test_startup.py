"""What a command imports, and that the stored outline answers as the real commands would."""

import os
import subprocess
import sys
from copy import copy

import click
import pytest
from click.shell_completion import ShellComplete

import netcd
from netcd import catalog
from netcd.cli import root
from netcd.cli.outline import outlined
from scripts.command_outline import commands

NUMERICAL = {"numpy", "polars", "scipy", "numba", "rich", "neo4j"}
UNNEEDED = {
    *("distributed", "igraph", "jinja2", "neo4j", "networkx", "pandas", "plotly", "rich"),
    *("scipy.linalg", "scipy.sparse.linalg", "scipy.spatial", "scipy.special", "scipy.stats"),
    *("sklearn", "netcd.store", "netcd.report.page"),
}


def modules_after(code, **environment):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    done = subprocess.run(
        [sys.executable, "-c", listing + code],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def running(*lines):
    return f"from netcd.cli import run\nfor line in {lines!r}: assert run(line) == 0, line"


@pytest.fixture(scope="module")
def real():
    return dict(commands())


def test_no_help_loads_anything_slow(real):
    lines = [["--help"], ["classify", "--help-all"], ["score", "--file", "x", "--undirected", "-h"]]
    lines += [[*words.split(), "--help"] for words in real]
    lines += [["centrality", "pagerank", "--help-all"]]
    assert not NUMERICAL & modules_after(running(*lines))


def test_completion_loads_nothing_slow():
    asked = {"COMP_WORDS": "netcd centrality pagerank --dam", "COMP_CWORD": "3"}
    assert not NUMERICAL & modules_after(running([]), _NETCD_COMPLETE="bash_complete", **asked)


def test_asking_after_the_local_server_loads_nothing_slow():
    assert not NUMERICAL & modules_after("from netcd.cli import run; run(['db', 'status'])")


def test_a_command_on_a_file_loads_its_own_method_and_no_needless_library(fixtures, cli):
    line = ["centrality", "pagerank", "--file", str(fixtures / "karate" / "edges.csv")]
    cli(*line)  # since the compiler loads more
    loaded = modules_after(running(line))
    assert not {*UNNEEDED, "charset_normalizer", "psutil", "unittest"} & loaded
    homes = {m.__module__ for f in catalog.FAMILIES for m in catalog.methods(f).values()}
    # Every method has the options of the affinity graph.
    assert homes & loaded == {"netcd.centrality._pagerank", "netcd.matrices._affinity"}


def test_no_method_loads_a_slow_library_before_it_runs():
    code = "from netcd import catalog\nfor family in catalog.FAMILIES: catalog.methods(family)"
    assert not {"numba", *UNNEEDED} & modules_after(code)


def test_the_outline_has_the_help_of_the_real_commands(real):
    def pages(command, words):
        command = copy(command)
        command._help_option = None  # click keeps the one of the first context
        context = click.Context(command, info_name=words, terminal_width=98)
        whole = command._help(context, command.sections) if hasattr(command, "sections") else None
        return command.get_help(context), whole

    for words, command in real.items():
        assert pages(outlined(words), words) == pages(command, words), words


def test_the_outline_completes_as_the_real_commands_do(real):
    def offered(command, *line):
        items = ShellComplete(command, {}, "netcd", "").get_completions(list(line[:-1]), line[-1])
        return [(item.value, item.type) for item in items]

    seen = set()
    for words, command in real.items():
        lines, stored = [[""], ["--"]], outlined(words)
        for option in command.params:
            if (key := (*option.opts, *getattr(option.type, "choices", ()))) not in seen:
                seen.add(key)
                lines += [[option.opts[-1], ""], [option.opts[-1], "--"]]
        for line in lines:
            assert offered(stored, *line) == offered(command, *line), (words, line)


def test_a_help_flag_that_is_a_value_does_not_stop_the_command(cli, tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\n-h,b\n")
    file = ["--file", tmp_path / "edges.csv"]
    rows = cli("centrality", "pagerank", *file, "--personalize", "-h", "--damping", 0).rows
    assert (rows[0]["node"], float(rows[0]["score"])) == ("-h", 1)


def test_help_for_a_misspelt_method_suggests_one():
    with pytest.raises(netcd.NetcdError, match="pagrank") as raised:
        root.main(["centrality", "pagrank", "--help"], standalone_mode=False)
    assert "pagerank" in raised.value.hint


def test_a_package_offers_all_its_names_and_no_others():
    for package in (netcd, *(getattr(netcd, family) for family in catalog.FAMILIES)):
        assert set(package.__all__) <= set(dir(package))
        assert all(getattr(package, name) for name in package.__all__)
        assert not hasattr(package, "nonsense")
