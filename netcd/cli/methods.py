"""A command for each method, made from its signature."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, get_type_hints

import click
import numpy as np

from netcd import catalog, matrices
from netcd.attributes.references import edge_properties_named, properties_named
from netcd.centrality.scoring import MAIN, score
from netcd.cli.affinity import affinity_options, rewiring
from netcd.cli.options import (
    Command,
    batch_size_option,
    flag,
    given,
    options_of,
    scheduler_option,
    threads_option,
)
from netcd.cli.output import Output, output_options
from netcd.cli.source import Source, network_sections
from netcd.errors import UsageError
from netcd.executor import running
from netcd.muting import muted
from netcd.network import Network
from netcd.parameters import declared
from netcd.projection import Projection
from netcd.report import check_report_path, save_report
from netcd.results import (
    EdgeScores,
    Embedding,
    Factors,
    Links,
    NodeResult,
    Result,
    Scores,
    SoftPartition,
)
from netcd.results.nodes import measure_names
from netcd.results.predictions import Predictions, prediction_names
from netcd.results.ranking import Rankable, Unit, suffix

Show = Callable[[Result, Mapping[str, Any]], None]
"""Prints or saves a result, given its summary."""

UNNAMED = "\0"
"""The value of a bare `--write`, which nobody can type."""
_UNITS: dict[str, Unit] = {"ranks": "rank", "percentiles": "percentile"}
_HOW_TO_WRITE = ("force", "dry_run", "batch_size")


def command(name: str) -> click.Command:
    return method_command("score", score, Display()) if name == "score" else Family(name, Display())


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

    def picking(self, values: Mapping[str, Any]) -> Callable[[Result], Result]:
        """From what a method returns to what is shown and written. Checked before any work."""
        unit = _unit(values)

        def pick(result: Result) -> Result:
            if not isinstance(result, Rankable) or unit == "score":
                return result
            return result.ranks() if unit == "rank" else result.percentiles()

        return pick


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
        return self.command_of(f"{self.name} {cmd_name}", method)

    def command_of(self, words: str, method: catalog.Method) -> click.Command:
        return method_command(words, method, self._display)


def method_command(words: str, method: catalog.Method, display: Display) -> click.Command:
    shape = get_type_hints(method)["return"]

    def callback(**values: Any) -> None:
        _run(method, shape, values, display)

    sections = {
        "Method": options_of(method),
        "Output": [*display.options(), *_unit_options(shape), _report_option()],
        "Writing back": _write_options(method, shape),
        **network_sections(),
        "Affinity graph": [] if method is matrices.affinity else affinity_options(declared(method)),
        "Running": [threads_option(), scheduler_option()],
    }
    required = [p for p in declared(method).values() if p.required]
    words += "".join(f" --{p.name.replace('_', '-')} {p.help.metavar or 'N'}" for p in required)
    by_attributes = "attributes" in declared(method)
    words += " --attributes 'x*'" if by_attributes else ""
    file = "--file edges.csv " + ("--nodes people.csv" if by_attributes else "--undirected")
    return Command(
        method.__name__.replace("_", "-"),
        callback,
        sections,
        inspect.getdoc(method) or "",
        f"netcd {words} --label Paper{' --write' if sections['Writing back'] else ''}",
        f"netcd {words} {file} {display.example}",
    )


def _report_option() -> click.Option:
    text = "Also save a page with the result, a profile of the network and a drawing."
    return click.Option(["--report"], metavar="FILE.html", help=text)


def _unit_options(shape: type) -> list[click.Parameter]:
    text = "Show and write places, not scores. Scores that agree to 12 digits tie."
    option = click.Option(["--as", "places"], type=click.Choice(list(_UNITS)), help=text)
    return [option] if issubclass(shape, Rankable) else []


def _write_options(method: catalog.Method, shape: type) -> list[click.Parameter]:
    if method is score:
        where = [
            flag("--write", "Store each measure as a node property of its name."),
            click.Option(["--prefix"], default="", help="Put this before the properties' names."),
        ]
    elif issubclass(shape, NodeResult | EdgeScores | Links):
        stored_as = {
            Links: "relationships of this type",
            EdgeScores: "this property of the relationships",
            Scores: " and ".join(_names(method, shape, "NAME", "score", {})),
            SoftPartition: " and ".join(_names(method, SoftPartition, "NAME", "score", {})),
            Predictions: " and ".join(prediction_names("PROPERTY", "NAME")),
        }.get(shape, "this property")
        default = " and ".join(_names(method, shape, None, "score", {}))
        text = f"Store the result as {stored_as} ({default} if no name is given)."
        where = [
            click.Option(
                ["--write"], is_flag=False, flag_value=UNNAMED, metavar="[NAME]", help=text
            )
        ]
    else:
        return []
    if issubclass(shape, Embedding):
        where.append(
            click.Option(
                ["--vector-index"],
                type=click.Choice(["cosine", "euclidean"]),
                is_flag=False,
                flag_value="cosine",
                help="Index the stored vectors in Neo4j (cosine if nothing is named).",
            )
        )
    return [
        *where,
        flag("--force", "Overwrite a property that netcd did not write."),
        flag("--dry-run", "Say what the write would change, and change nothing."),
        batch_size_option(),
    ]


def _names(
    method: catalog.Method, shape: type, name: str | None, unit: Unit, arguments: Mapping[str, Any]
) -> list[str]:
    """What a write under this name, or under none, will store."""
    if shape is Scores:
        own = MAIN if method is score else catalog.MEASURES[method.__name__]
        return measure_names(name or "", arguments.get("measures", own), unit)
    if shape is Predictions:
        return prediction_names(
            arguments.get("predict", "PROPERTY").removeprefix("property:"), name
        )
    if name is None:
        name = method.__name__.upper() if shape is Links else method.__name__ + suffix(unit)
    return [name, f"{name}_memberships"] if shape is SoftPartition else [name]


def _unit(values: Mapping[str, Any]) -> Unit:
    return _UNITS.get(values.get("places", ""), "score")


def _dimensions(method: catalog.Method, arguments: Mapping[str, Any]) -> int | None:
    """The length of the vectors that a call will give, if its arguments tell."""
    parameters = declared(method)
    names = (name for name in ("dimensions", "rank") if name in parameters)
    lengths = (arguments.get(name, parameters[name].default) for name in names)
    return next((length for length in lengths if isinstance(length, int)), None)


class _Write:
    """A write that the options ask for."""

    def __init__(
        self,
        method: catalog.Method,
        shape: type,
        values: Mapping[str, Any],
        arguments: Mapping[str, Any],
    ) -> None:
        self._shape = shape
        self._name = values.get("prefix", None if values["write"] == UNNAMED else values["write"])
        self._names = _names(method, shape, self._name, _unit(values), arguments)
        self._how = {option: values[option] for option in _HOW_TO_WRITE}
        self._index = values.get("vector_index")
        if self._index:
            from netcd.store.vector_indexes import require_indexable

            self._dimensions = _dimensions(method, arguments)
            require_indexable(self._index, self._dimensions)
        if shape is EdgeScores:
            from netcd.store.edge_scores import require_stored_edges

            require_stored_edges(
                [*given(Projection, values), *["links"] * bool(values["affinity"])]
            )

    def check(self, source: Source, network: Network) -> None:
        """Raise now what the write would raise after the work."""
        database, none = source.database, np.empty(0, np.int64)
        if self._shape is Links:
            links = Links(network, none, none, none, asked_for=none)
            with muted():
                database.write(links, self._names[0], dry_run=True)
        else:
            on_edges = self._shape is EdgeScores
            database.check_write(network, self._names, force=self._how["force"], on_edges=on_edges)
        if self._index:
            database.check_index(network, self._names[0], self._index, self._dimensions)

    def apply(self, source: Source, result: Result) -> tuple[Result, dict[str, Any]]:
        """The result as it is stored, and its summary with a report of the write."""
        written = source.database.write(result, self._name, vector_index=self._index, **self._how)
        report = dict(vars(written))
        if indexes := report.pop("indexes"):
            report["indexes"] = [vars(index) | {"change": change} for change, index in indexes]
        result = report.pop("partition") or result
        return result, result.summary | {"write": report}


def writes(values: Mapping[str, Any]) -> bool:
    return values.get("write") not in (None, False)


def _run(method: catalog.Method, shape: type, values: dict[str, Any], display: Display) -> None:
    show, pick, rewire = display.chosen(values), display.picking(values), rewiring(values)
    arguments = {k: declared(method)[k].checked(v) for k, v in given(method, values).items()}
    write = _Write(method, shape, values, arguments) if writes(values) else None
    for option in [*_HOW_TO_WRITE, "prefix", "vector_index"]:
        if not write and values.get(option):
            raise UsageError(f"--{option.replace('_', '-')} applies to a write.", "Add --write.")
    report = None if values["report"] is None else check_report_path(values["report"])

    needed = properties_named(method, arguments)
    on_edges = (*values["edge_attributes"], *edge_properties_named(method, arguments))
    source = Source(
        values | {"attributes": (*values["attributes"], *needed), "edge_attributes": on_edges}
    )
    with running(threads=values["threads"], scheduler=values["scheduler"]):
        network = source.network()
        if needed:  # brought for an argument, they are not among the features that were asked for
            asked = replace(network.projection, attributes=values["attributes"])
            network = replace(network, projection=asked)
        if write:
            write.check(source, network)
        whole = method(rewire(network), **arguments)
        result = pick(whole)
        result, summary = write.apply(source, result) if write else (result, result.summary)
        reported = whole if isinstance(whole, Factors) else result  # every part, not the picked one
        try:
            if report:  # first, since a closed pipe ends the command
                save_report(report, reported, title=source.title)
        finally:
            show(result, summary)
