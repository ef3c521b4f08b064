"""A command for each method, made from its signature."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, get_type_hints

import click

from netcd import catalog, matrices
from netcd.centrality.scoring import MAIN, score
from netcd.cli.affinity import affinity_options, rewiring
from netcd.cli.options import Command, batch_size_option, flag, given, options_of
from netcd.cli.output import Output, output_options
from netcd.cli.source import Source, network_sections
from netcd.errors import UsageError
from netcd.executor import running
from netcd.parameters import declared
from netcd.results import Links, NodeResult, Result, Scores

Show = Callable[[Result, Mapping[str, Any]], None]
"""Prints or saves a result, given its summary."""


def command(name: str) -> click.Command:
    return (
        _method_command("score", score, Display()) if name == "score" else Family(name, Display())
    )


class Display:
    """How a family's results are shown: by default, as their rows."""

    example = "--top 10"

    def options(self) -> list[click.Parameter]:
        return output_options()

    def chosen(self, values: Mapping[str, Any]) -> Show:
        """Checked before any work is done."""
        output = Output.chosen(values)
        return lambda result, summary: output.show(
            result.to_frame(), summary, result.run.to_dict() if result.run else None
        )


class Family(click.Group):
    def __init__(self, family: str, display: Display) -> None:
        self._family, self._display = family, display
        word, first = catalog.FAMILIES[family], next(iter(catalog.methods(family)))
        example = f"\b\nExample:\n  netcd {word} {first} --help"
        super().__init__(word, help=f"{catalog.about(family)}\n\n{example}")

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(catalog.methods(self._family))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in self.list_commands(ctx):
            return None
        method = catalog.find(self._family, cmd_name)
        return _method_command(f"{self.name} {cmd_name}", method, self._display)


def _method_command(words: str, method: catalog.Method, display: Display) -> click.Command:
    shape = get_type_hints(method)["return"]
    default_name = method.__name__.upper() if issubclass(shape, Links) else method.__name__

    def callback(**values: Any) -> None:
        name = values.get("write")
        if shape is Scores:
            name = values["prefix"] if name else None
        _run(method, shape, name, values, display.chosen(values))

    sections = {
        "Method": options_of(method),
        "Output": display.options(),
        "Writing back": _write_options(shape, default_name),
        **network_sections(),
        "Affinity graph": [] if method is matrices.affinity else affinity_options(declared(method)),
        "Running": [
            click.Option(
                ["--threads"], type=int, metavar="N", help="By default, one for each core."
            )
        ],
    }
    required = [p for p in declared(method).values() if p.required]
    words += "".join(f" --{p.name.replace('_', '-')} {p.help.metavar or 'N'}" for p in required)
    by_attributes = "attributes" in declared(method)
    words += " --attributes 'x*'" if by_attributes else ""
    file = "--nodes people.csv" if by_attributes else "--file edges.csv --undirected"
    return Command(
        method.__name__.replace("_", "-"),
        callback,
        sections,
        inspect.getdoc(method) or "",
        f"netcd {words} --label Paper{' --write' if sections['Writing back'] else ''}",
        f"netcd {words} {file} {display.example}",
    )


def _write_options(shape: type, default_name: str) -> list[click.Parameter]:
    if shape is Scores:
        where = [
            flag("--write", "Store each measure as a node property of its name."),
            click.Option(["--prefix"], default="", help="Put this before the properties' names."),
        ]
    elif issubclass(shape, NodeResult | Links):
        stored_as = "relationships of this type" if issubclass(shape, Links) else "this property"
        text = f"Store the result as {stored_as} ({default_name} if no name is given)."
        where = [
            click.Option(
                ["--write"], is_flag=False, flag_value=default_name, metavar="[NAME]", help=text
            )
        ]
    else:
        return []
    return [
        *where,
        flag("--force", "Overwrite a property that netcd did not write."),
        flag("--dry-run", "Say what the write would change, and change nothing."),
        batch_size_option(),
    ]


def _run(
    method: catalog.Method, shape: type, name: str | None, values: dict[str, Any], show: Show
) -> None:
    source, rewire = Source(values), rewiring(values)
    arguments = {k: declared(method)[k].checked(v) for k, v in given(method, values).items()}
    how = {option: values.get(option) for option in ("force", "dry_run", "batch_size")}
    for option in [*how, "prefix"]:
        if name is None and values.get(option):
            raise UsageError(f"--{option.replace('_', '-')} applies to a write.", "Add --write.")
    with running(threads=values["threads"]):
        network = source.network()
        if name is not None and issubclass(shape, NodeResult):
            measures = arguments.get("measures", MAIN) if shape is Scores else [""]
            names = [name + measure for measure in measures]
            source.database.check_write(network, names, force=values["force"])
        result = method(rewire(network), **arguments)
    summary = result.summary
    if name is not None:
        summary["write"] = asdict(source.database.write(result, name, **how))  # type: ignore[arg-type]
    show(result, summary)
