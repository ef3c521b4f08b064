"""`netcd demo`: the main job on a sample network, shown as the commands that do it."""

import logging
import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from netcd.cli.options import Command
from netcd.cli.source import database_section
from netcd.core.file_guard import check_unnamed
from netcd.core.resources import folder
from netcd.errors import NetcdError
from netcd.report.page import is_report
from netcd.server import LocalServer

log = logging.getLogger(__name__)

_TEXT = """Import a sample network, score it, write the scores back, query them and run a study.

The network joins the characters of Les Misérables who appear in the same chapter. It is stored
under the label DemoCharacter, and running the demo again replaces only its results. The study's
report is saved in NETCD_HOME, or else in netcd's user data folder.

The first run also does the work of `netcd warm`, on the cores that are idle meanwhile.
"""

_TOP_NODES = (
    "MATCH (c:DemoCharacter) RETURN c.id AS character, c.degree AS degree, "
    "c.betweenness AS betweenness, c.pagerank AS pagerank ORDER BY pagerank DESC LIMIT 5"
)


def command(name: str) -> click.Command:
    return Command(name, _demo, database_section(writes=True), _TEXT, "netcd demo")


def _demo(lock_timeout: float | None, **values: Any) -> None:
    database = [f"--{name.replace('_', '-')}={value}" for name, value in values.items() if value]
    waiting = [] if lock_timeout is None else [f"--lock-timeout={lock_timeout}"]
    edges = str(folder("fixtures") / "miserables" / "edges.csv")
    study, report = str(folder("fixtures") / "studies" / "social.toml"), _report_path()
    steps = [
        ["import", edges, "--label", "DemoCharacter", "--type", "APPEARS_WITH", "--undirected"],
        ["score", "--label", "DemoCharacter", "--write", "--top", "5"],
        ["query", _TOP_NODES],
        ["study", "run", study, "--report", str(report)],
    ]
    with _warming("score", "--file", edges, "--undirected") as wait_for_score:
        for name, *arguments in steps:
            click.secho(f"\n$ netcd {name} {shlex.join(arguments)}", bold=True, err=True)
            if name == "score":
                wait_for_score()
            _invoke(name, arguments + (database if name == "query" else database + waiting))
        click.secho(f"\nOpen the report in a browser: {report}", bold=True, err=True)


def _invoke(name: str, arguments: list[str]) -> None:
    root = click.get_current_context().find_root()
    assert isinstance(root.command, click.Group)
    _, step, _ = root.command.resolve_command(root, [name])
    assert step is not None
    with step.make_context(name, arguments, parent=root) as context:
        step.invoke(context)


@contextmanager
def _warming(*first: str) -> Iterator[Callable[[], object]]:
    """Compile the kernels of the command `first` at once, and the others on idle cores.

    The block gets a function that waits for the former. The latter are waited for after it.
    """
    from netcd.executor.warming import compiling_apart, python_running, uncompiled
    from netcd.kernels import compiling

    with ExitStack() as stack:
        try:
            if lines := uncompiled():
                wait = stack.enter_context(compiling_apart(lines, background=True))
        except NetcdError as error:
            log.warning("%s %s", error.message, error.hint)
            lines = []
        if not lines:
            yield lambda: None
            return
        stack.callback(compiling.log.setLevel, compiling.log.level)
        compiling.log.setLevel(logging.WARNING)  # Its advice is being followed.
        log.info("Compiling kernels in the background.")
        yield stack.enter_context(python_running("netcd", *first)).communicate
        if uncompiled():
            log.info("Compiling the other kernels. After Ctrl-C, `netcd warm` goes on from there.")
            wait()


def _report_path() -> Path:
    home = LocalServer().home
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        hint = "Set NETCD_HOME to a folder that can be written to."
        raise NetcdError(f"Cannot make the folder {home}: {error.strerror}.", hint) from error
    report = home / "demo-report.html"
    check_unnamed(report, is_report, "Move it, or set NETCD_HOME to another folder.")
    return report
