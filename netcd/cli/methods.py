"""A command for each method, made from its signature."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_type_hints

import click

from netcd import catalog, matrices, report
from netcd.centrality._score import score
from netcd.cli.affinity import affinity_options, rewiring
from netcd.cli.display import SECOND_TABLES, UNITS, Display
from netcd.cli.examples import examples_of
from netcd.cli.options import (
    COMMON,
    Command,
    file_option,
    given,
    options_of,
    scheduler_option,
    threads_option,
    with_examples,
)
from netcd.cli.output import Output
from netcd.cli.source import NetworkSource, network_sections, reads_files
from netcd.cli.tracking import TrackingDisplay
from netcd.cli.trends import requested_trend, window_options
from netcd.cli.windows import requested_windows, showing_windows
from netcd.cli.write import requested_write, write_options
from netcd.core.network import Network, annotated
from netcd.core.parameters import declared
from netcd.embeddings._suggestions import suggesting_methods
from netcd.executor import running
from netcd.features.among import Limit, called_among, takes_limit
from netcd.features.over_time import in_windows, takes_windows
from netcd.features.references import edge_properties_named, own_starts, properties_named
from netcd.results import Factors, Result, Tracking
from netcd.results.ranking import Rankable

_REPORT = "Also save a page with the result, a profile of the network and a drawing."


def command(name: str) -> click.Command:
    if name == "score":
        return method_command(name, score, Display())
    return Family(name, _Structures() if name == "structure" else Display())


class _Structures(Display):
    def print(self, result: Result, summary: Mapping[str, Any], output: Output) -> None:
        """Without the spectral evidence, which would leave the nodes no room."""
        output.show(result.to_frame().drop("eigenvalue", "localisation", strict=False), summary)


class Family(click.Group):
    def __init__(self, family: str, display: Display) -> None:
        self._family, self._display = family, display
        word, first = catalog.FAMILIES[family], catalog.names(family)[0]
        super().__init__(
            word, help=with_examples(catalog.about(family), f"netcd {word} {first} --help")
        )

    def list_commands(self, ctx: click.Context) -> list[str]:
        return catalog.names(self._family)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if ctx.resilient_parsing and cmd_name not in self.list_commands(ctx):
            return None
        method = catalog.find(self._family, cmd_name)
        return self.command_of(f"{self.name} {cmd_name}", method)

    def command_of(self, words: str, method: catalog.Method) -> click.Command:
        own = {**SECOND_TABLES, Tracking: TrackingDisplay()}
        shape = get_type_hints(method)["return"]
        return method_command(words, method, own.get(shape, self._display))


def method_command(words: str, method: catalog.Method, display: Display) -> click.Command:
    shape = get_type_hints(method)["return"]

    def callback(**values: Any) -> None:
        _run(method, shape, values, display)

    page = file_option("--report", _REPORT, "FILE.html", saved=True)
    writing = write_options(method, shape)
    limit = options_of(Limit) if takes_limit(method) else []
    sections = {
        "Method": options_of(method),
        "Output": [*display.options(), *limit, *_unit_options(shape), page],
        "Writing back": writing,
        **network_sections(writes=bool(writing)),
        "Windows of time": window_options() if takes_windows(method) else [],
        "Affinity graph": [] if method is matrices.affinity else affinity_options(declared(method)),
        "Running": [threads_option(), scheduler_option()],
    }
    return Command(
        method.__name__.replace("_", "-"),
        callback,
        sections,
        inspect.getdoc(method) or "",
        *examples_of(words, method, writes=bool(writing), showing=display.example),
        own="Method",
        common=[*COMMON, *(option.opts[-1] for option in display.options())],
    )


def _unit_options(shape: type) -> list[click.Parameter]:
    text = "Show and write ranks, not scores. Scores that agree to 12 digits tie."
    option = click.Option(["--as", "places"], type=click.Choice(list(UNITS)), help=text)
    return [option] if issubclass(shape, Rankable) else []


def _run(method: catalog.Method, shape: type, values: dict[str, Any], display: Display) -> None:
    windowing = requested_windows(values) if takes_windows(method) else None
    show, pick, rewire = display.chosen(values), display.picking(values), rewiring(values)
    show = showing_windows(values) if windowing else show
    show = requested_trend(shape, values) or show
    arguments = {k: declared(method)[k].checked(v) for k, v in given(method, values).items()}
    limit = given(Limit, values) if takes_limit(method) else {}
    write = requested_write(method, shape, values, arguments | limit)
    page = None if values["report"] is None else report.check_report_path(values["report"])

    starts = own_starts(method, arguments, write.names if write and not reads_files(values) else ())
    optional = tuple(dict.fromkeys((*values["optional_attributes"], *starts)))
    named = dict.fromkeys([*properties_named(method, arguments), *properties_named(Limit, limit)])
    needed = [name for name in named if name not in optional]
    on_edges = (*values["edge_attributes"], *edge_properties_named(method, arguments))
    brought = {"attributes": (*values["attributes"], *needed), "optional_attributes": optional}
    source = NetworkSource(values | brought | {"edge_attributes": on_edges})
    with running(threads=values["threads"], scheduler=values["scheduler"]):
        with suggesting_methods(method, arguments):
            network = source.network()
        if needed:  # brought for an argument, they are not among the features that were asked for
            asked = replace(network.projection, attributes=values["attributes"])
            network = annotated(network, projection=asked)
        if write:
            write.check(source, network)
            arguments |= write.start(source, network)
        among = limit.get("among", ())

        def called(part: Network) -> Result:
            return called_among(method, rewire(part), arguments, among)

        whole: Result
        result: Result
        if windowing:
            rows_of = display.rows(values)
            result = whole = in_windows(
                network, windowing, lambda part: pick(called(part)), among=among, rows_of=rows_of
            )
        else:
            result = pick(whole := called(network))
        result, summary = write.apply(source, result) if write else (result, result.summary)
        reported = whole if isinstance(whole, Factors) else result  # every part, not the picked one
        try:
            if page:  # first, since a closed pipe ends the command
                report.save_report(page, reported)
        finally:
            show(result, summary)
