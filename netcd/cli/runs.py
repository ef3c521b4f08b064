"""`netcd runs`: list, explain, drop and undo imports and writes."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from shutil import get_terminal_size
from textwrap import wrap
from typing import Any

import click
import polars as pl

from netcd.cli.command_line import command_line, study_of
from netcd.cli.options import (
    Command,
    DefaultingGroup,
    batch_size_option,
    conflict_options,
    flag,
    with_examples,
)
from netcd.cli.output import Output, output_options
from netcd.cli.source import NetworkSource, database_section
from netcd.cli.terminal import printable
from netcd.errors import UndefinedError
from netcd.exporting.rows import to_json
from netcd.store import Explanation

_INDENT = 13
_HOW = ("keep_edits", "force", "dry_run", "batch_size")
_VALUES = {
    "current": "Current: all {left} are there, as written.",
    "partly replaced": "Partly replaced by {later}: {left} are left.",
    "replaced": "Replaced by {later}.",
    "altered": "Altered: {left} are there, but some were changed or deleted since.",
    "gone": "Gone: nothing of it is left.",
    "unfinished": "Unfinished: the run was interrupted. Run it again, or undo it.",
    "dropping": "Partly dropped: {left} are left. Drop it again to complete that.",
    "dropped": "Dropped.",
    "undoing": "Partly undone. Undo it again to complete that.",
    "undone": "Undone.",
}
_NETWORK = {"unchanged": "Unchanged.", "changed": "Changed.", "unknown": "Cannot tell."}


class _Runs(DefaultingGroup):
    default = "list"


def command(name: str) -> click.Command:
    which = click.Argument(["which"], metavar="ID|NAME")
    as_json = flag("--json", "Print one JSON object.", to="as_json")
    listing = Command(
        "list",
        _list,
        {"Output": output_options(), **database_section()},
        """List imports and writes, the latest first.

        One that was interrupted shows as unfinished, and is completed by running it again.
        """,
        "netcd runs list --top 5",
    )
    show = Command(
        "show",
        _show,
        {"Output": [which, as_json], **database_section()},
        """Tell how a result was made, and whether it is up to date.

        NAME is a property, a relationship type or an imported file, and stands for its latest run.
        The network is read again and compared with the one that the result was made on.
        """,
        "netcd runs show pagerank",
    )
    options = [
        flag("--dry-run", "Say what would change, and change nothing."),
        *conflict_options(),
        batch_size_option(),
    ]
    drop = Command(
        "drop",
        _drop,
        {"Dropping": [which, *options], "Output": [as_json], **database_section(writes=True)},
        """Remove what a run wrote and no later run has replaced.

        NAME stands for the whole of its latest run, which may have written other properties too.
        An import takes along the nodes that it made, with netcd's results on them.
        """,
        "netcd runs drop pagerank --dry-run",
        "netcd runs drop 3",
    )
    latest = click.Argument(["which"], metavar="[ID|NAME]", required=False)
    undo = Command(
        "undo",
        _undo,
        {"Undoing": [latest, *options], "Output": [as_json], **database_section(writes=True)},
        """Bring back what was stored before a run, by default the latest.

        The writes of a study are undone together. An unfinished run can be undone too.
        """,
        "netcd runs undo",
        "netcd runs undo pagerank --dry-run",
    )
    text = with_examples(
        "List, explain, drop or undo runs. Alone, or with its options, this is `list`.",
        "netcd runs --top 5",
        "netcd runs show pagerank",
        "netcd runs undo",
    )
    return _Runs(name, [listing, show, drop, undo], help=text, no_args_is_help=False)


def _list(**values: Any) -> None:
    output, rows = Output.chosen(values), NetworkSource(values).database.runs()
    for row in rows:
        row["what"] = _as_typed(row["kind"], row["what"])
    frame = _in_brief(rows.to_frame()) if rows and output.on_terminal else rows.to_frame()
    output.show(frame, {"rows": len(rows)}, None, rows)


def _as_typed(kind: str, what: str) -> str:
    """A method as commands and studies spell it. A file keeps its name."""
    return what if kind == "import" else what.replace("_", "-")


def _in_brief(runs: pl.DataFrame) -> pl.DataFrame:
    types, properties = (pl.col(name).cast(pl.List(pl.String)) for name in ("types", "properties"))
    return runs.select(
        "id",
        "what",
        "status",
        pl.col("started").dt.strftime("%Y-%m-%d %H:%M").alias("started (UTC)"),
        "labels",
        stored=pl.when(pl.col("kind").is_in(["import", "links", "hierarchy"]))
        .then(types)
        .otherwise(properties),
    )


def _drop(which: str, as_json: bool, **values: Any) -> None:
    dropped = NetworkSource(values).database.drop(which, **{name: values[name] for name in _HOW})
    if as_json:
        click.echo(to_json(asdict(dropped)).encode())


def _undo(which: str | None, as_json: bool, **values: Any) -> None:
    undone = NetworkSource(values).database.undo(which, **{name: values[name] for name in _HOW})
    if as_json:
        click.echo(to_json(asdict(undone)).encode())


def _show(which: str, as_json: bool, **values: Any) -> None:
    explanation = NetworkSource(values).database.explain(which)
    try:
        line, why_not = command_line(explanation.record), None
    except UndefinedError as error:
        line, why_not = None, error.message
    if as_json:
        repeat = {"command": line, "no_command_because": why_not}
        click.echo(to_json(explanation.to_dict() | repeat).encode())
        return
    width = max(40, min(get_terminal_size().columns, 100) - _INDENT)
    for title, texts in _sections(explanation):
        _print(title, [part for text in texts for part in wrap(printable(text), width)])
    _print("Repeat", [line] if line else wrap(f"No command does. {why_not}", width))


def _print(title: str, lines: list[str]) -> None:
    click.echo(click.style(title.ljust(_INDENT), bold=True) + ("\n" + " " * _INDENT).join(lines))


def _sections(explanation: Explanation) -> Iterator[tuple[str, list[str]]]:
    record, change = explanation.record, explanation.network
    run = record.details.get("run")
    labels = ", ".join(label or "(no label)" for label in record.labels)
    between = f"relationships between {labels} nodes"
    where = {"properties": f"on {labels} nodes", "edges": f"on {', '.join(record.types)} {between}"}
    stored = f"{', '.join(record.names)} {where.get(record.kind, between)}"
    if record.kind == "hierarchy":
        members = ", ".join(label or "(no label)" for label in record.labels[1:])
        stored = f"{record.names[0]} nodes over {members} nodes, by {' and '.join(record.types)}"
    indexes = [f"Vector index {index['name']}" for index in record.details.get("indexes", [])]
    what = _as_typed(record.kind, record.what)
    yield f"Run {record.id}", [f"Import of {what}" if record.kind == "import" else what]
    if study := study_of(record):
        yield "Study", [f"Step {study['step']} of {study['file']}"]
    yield "Stored", [stored if record.names else f"{labels} nodes", *indexes]
    by = f", by netcd {run['version']}, computed in {run['seconds']:,.2f} s" if run else ""
    yield "Time", [f"{record.started:%Y-%m-%d %H:%M:%S} UTC{by}"]
    if run:
        yield "Parameters", _settings(run["parameters"]) or ["None"]
        yield "Projection", _settings(run["projection"]) or ["Everything"]
        if end := run["convergence"]:
            verb = "Converged" if end["converged"] else "Did not converge"
            steps = f"{end['iterations']:,} iterations, residual {end['residual']:.1e}"
            yield "Convergence", [f"{verb} in {steps}"]
    yield "Size", [f"{record.nodes:,} nodes, {record.edges:,} edges"]
    if starts := record.details.get("windows", {}).get("window"):
        yield "Windows", [f"{len(starts):,}, from {starts[0]} to {starts[-1]}"]
    if record.names:
        yield "Edges" if record.kind in ("import", "links") else "Values", [_standing(explanation)]
    if record.kind != "import":
        yield "Network", [_NETWORK[change.state], *change.differences, *change.notes]


def _standing(explanation: Explanation) -> str:
    values = explanation.values
    later = f"run{'s' * (len(values.later) > 1)} {', '.join(map(str, values.later[:5]))}"
    return _VALUES[values.state].format(
        left=f"{values.left:,} {values.unit}",
        later=later + ", ..." * (len(values.later) > 5)
        if values.later
        else "a later import, or gone with a dropped one",
    )


def _settings(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name} = {_spelled(value)}" for name, value in settings.items()]


def _spelled(value: Any) -> str:
    if isinstance(value, dict) and {"method", "parameters"} <= value.keys():
        return f"{value['method'].replace('_', '-')}({', '.join(_settings(value['parameters']))})"
    if isinstance(value, list):
        return ", ".join(map(_spelled, value)) or "none"
    return "none" if value is None else value if isinstance(value, str) else to_json(value)
