"""The `netcd` command. A subcommand's module loads only when that subcommand is used."""

import gc
import json
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import TextIOWrapper

import click
from click.shell_completion import CompletionItem

from netcd import __version__
from netcd.cli.hints import COMMAND_LINE
from netcd.cli.loading import command_module
from netcd.errors import NetcdError, UsageError, suggest
from netcd.mentions import spelling

_COMMANDS = {
    "Get a network in": {
        "demo": ("demo", "Import, score and query a sample network."),
        "import": ("import_", "Load files into Neo4j."),
    },
    "Get it out": {
        "export": ("export", "Save a network, with its scores, as a file."),
        "matrix": ("matrix", "Save one of a network's matrices."),
    },
    "Analyse it": {
        "score": ("methods", "Compute the five main centralities."),
        "centrality": ("methods", "Rank nodes by one measure."),
        "communities": ("methods", "Find, describe and compare groups of nodes."),
        "selection": ("methods", "Choose central nodes that are not all alike."),
        "links": ("links", "Predict missing edges, and measure how well that works."),
        "embeddings": ("embeddings", "Give each node a vector, and use the vectors."),
        "classify": ("classify", "Learn a node property, and fill it in where it is missing."),
        "structure": ("methods", "Test patterns against chance; find mixing, cuts and backbones."),
        "paths": ("methods", "Find shortest paths, distances and main paths."),
        "decomposition": ("decomposition", "Factor attributes, matrices and tensors."),
        "text": ("methods", "Search and summarise the text on nodes."),
        "profile": ("profile", "Describe a network's size, degrees, distances and clustering."),
    },
    "Put it together": {
        "study": ("study", "Run a whole analysis from one file."),
        "report": ("report", "Describe a network on one offline page."),
        "draw": ("draw", "Draw a network for print, as SVG, PDF or PNG."),
    },
    "See what is stored": {
        "schema": ("query", "List labels, types, counts and what netcd wrote."),
        "query": ("query", "Run Cypher."),
        "runs": ("runs", "List, explain or undo imports and writes."),
        "db": ("db", "Start, stop or inspect the local Neo4j."),
    },
    "Set it up": {
        "warm": ("warm", "Compile every kernel, so that no first use has to."),
    },
}
_MODULES = {name: module for part in _COMMANDS.values() for name, (module, _) in part.items()}


_HELP_FLAGS = {"-h", "--help", "--help-all"}
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
"""Importing Numba or scikit-learn makes ten times as many, and none of them is garbage."""


class Invocation:
    """What the rendering of notes and errors needs to know of the running command."""

    printed_json = False


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            if ctx.resilient_parsing:
                return None
            raise UsageError(f"There is no command {cmd_name!r}.", suggest(cmd_name, _MODULES, 30))
        module = command_module(_MODULES[cmd_name])
        if hasattr(signal, "siginterrupt"):
            signal.siginterrupt(signal.SIGINT, True)  # after Polars, a blocked read ignores Ctrl-C
        return module.command(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Help and completion come from the stored outline, which imports no command."""
        if args[0] in _MODULES and (ctx.resilient_parsing or _HELP_FLAGS.intersection(args)):
            from netcd.cli.outline import outlined

            if command := outlined(args[0]):
                if ctx.resilient_parsing:
                    return args[0], command, args[1:]
                # Help ends the run here. A mistake, or a flag that was a value, goes on.
                with suppress(click.UsageError):
                    command.invoke(command.make_context(args[0], args[1:], parent=ctx))
        return super().resolve_command(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """From the table above, since loading every command for its help takes a second."""
        texts = {name: text for part in _COMMANDS.values() for name, (_, text) in part.items()}
        names = [CompletionItem(n, help=texts[n]) for n in texts if n.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, part in _COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(13), text) for name, (_, text) in part.items()])


@click.group(
    cls=_Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, message="netcd %(version)s")
@click.pass_context
def root(ctx: click.Context) -> None:
    """Analyse networks that live in Neo4j, with no server plugin.

    \b
    Examples:
      netcd demo
      netcd import cites.csv --label Paper --type CITES
      netcd score --label Paper --write
      netcd centrality betweenness --file edges.csv --undirected --top 10
    """
    from netcd.cli.terminal import reporting

    ctx.with_resource(reporting())


@spelling(COMMAND_LINE)
def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit code. Every error is rendered here."""
    invocation = Invocation()
    try:
        # On Windows, Click would expand the * and $name of patterns and Cypher, even in quotes.
        returned = root.main(
            arguments, "netcd", standalone_mode=False, windows_expand_args=False, obj=invocation
        )
        code: int = returned or 0
        sys.stdout.flush()
        return code
    except click.Abort:
        click.echo("Interrupted.", err=True)
        return _INTERRUPTED
    except click.ClickException as error:
        refusal = _with_new_name(error)
        refusal.show()
        failure, code = NetcdError(refusal.format_message()), refusal.exit_code
    except (NetcdError, MemoryError, OSError) as error:
        failure, code = _worded(error), 2 if isinstance(error, UsageError) else 1
        _complain(failure.message, failure.hint)
    as_json = "--json" in (sys.argv[1:] if arguments is None else arguments)
    if as_json and not invocation.printed_json:
        summary = {"status": "failed", "message": failure.message, "hint": failure.hint}
        with suppress(OSError):
            click.echo(json.dumps({"run": None, "summary": summary, "rows": []}))
    return code


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that lack a letter
        if sys.platform == "win32":  # where a file or a pipe would get the code page
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = run()
    try:
        sys.stdout.flush()
    except OSError:  # told already, and Python would tell it again
        os._exit(code or 1)
    if code == _INTERRUPTED:  # all is cleaned up, but Python would wait for threads that compute
        os._exit(code)
    gc.freeze()  # or Python would take every module apart, only to exit
    sys.exit(code)


def _with_new_name(error: click.ClickException) -> click.ClickException:
    from netcd.core.renamed import successor

    if isinstance(error, click.NoSuchOption) and error.ctx:
        flags = {option.name or "": option.opts for option in error.ctx.command.params}
        name = error.option_name.lstrip("-")
        if (new := successor(name, flags)) != name:
            hint = f"Did you mean {flags[new][0]!r}?"
            return click.UsageError(f"No such option {error.option_name!r}. {hint}", error.ctx)
    return error


def _worded(error: NetcdError | MemoryError | OSError) -> NetcdError:
    if isinstance(error, NetcdError):
        return error
    if isinstance(error, MemoryError):
        return NetcdError(
            "This needs more memory than the machine has.", "Select a smaller network."
        )
    where = f": {error.filename}" if error.filename else ""
    return NetcdError(f"Cannot read or write: {error.strerror or error}{where}.")


def _complain(message: str, hint: str | None) -> None:
    from netcd.cli.terminal import complain

    complain(message, hint)
