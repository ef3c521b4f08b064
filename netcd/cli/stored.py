"""`netcd query`, `netcd schema` and `netcd runs`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from netcd.cli.options import Command, flag
from netcd.cli.output import Output, output_options
from netcd.cli.source import Source, database_section
from netcd.errors import UsageError

if TYPE_CHECKING:
    from netcd.store import Rows


def command(name: str) -> click.Command:
    shared = {"Output": output_options(), **database_section()}
    if name == "schema":
        text = "List the labels and relationship types, with their counts and what netcd wrote."
        return Command(name, _schema, shared, text, "netcd schema")
    if name == "runs":
        text = """List imports and writes, the latest first.

        One that was interrupted shows as unfinished, and is completed by running it again.
        """
        return Command(name, _runs, shared, text, "netcd runs --top 5")
    options = [
        click.Argument(["cypher"]),
        click.Option(
            ["--param"],
            multiple=True,
            metavar="NAME=VALUE",
            help="A value for $NAME: JSON, or else text. Repeatable.",
        ),
        flag("--write", "Let the query change the database."),
    ]
    return Command(
        name,
        _query,
        {"Query": options, **shared},
        "Run Cypher, given inline or as @FILE, in a read transaction.",
        'netcd query "MATCH (p:Paper) RETURN p.id, p.pagerank ORDER BY p.pagerank DESC LIMIT 5"',
        "netcd query @recent.cypher --param year=2020",
    )


def _query(cypher: str, param: tuple[str, ...], write: bool, **values: Any) -> None:
    output, parameters = Output.chosen(values), dict(map(_parameter, param))
    if cypher.startswith("@"):
        try:
            cypher = Path(cypher[1:]).read_text(encoding="utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise UsageError(f"Cannot read {cypher[1:]}: {error}.") from None
    rows = Source(values).database.query(cypher, parameters, write=write)
    _show(output, rows, {"query": cypher, "parameters": parameters})


def _schema(**values: Any) -> None:
    _show(Output.chosen(values), Source(values).database.schema())


def _runs(**values: Any) -> None:
    _show(Output.chosen(values), Source(values).database.runs())


def _show(output: Output, rows: "Rows", run: dict[str, Any] | None = None) -> None:
    output.show(rows.to_frame(), {"rows": len(rows)}, run, rows)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise UsageError(f"--param takes NAME=VALUE, not {text!r}.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
