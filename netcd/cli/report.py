"""`netcd report`: a first look at a network, on one page."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from netcd.cli.options import Command, threads_option
from netcd.cli.source import NetworkSource, network_sections
from netcd.core.file_guard import check_unnamed
from netcd.executor import running
from netcd.report import check_report_path, save_report
from netcd.report.overview import overview
from netcd.report.page import is_report


def command(name: str) -> click.Command:
    output = click.Option(
        ["-o", "--output", "--report", "output"],
        type=click.Path(path_type=Path),
        default="report.html",
        show_default=True,
        metavar="FILE.html",
        help="Save the page here.",
    )
    title = click.Option(["--title"], help="By default, the network's name and size.")
    seed = click.Option(
        ["--seed"],
        type=click.IntRange(min=0),
        default=0,
        metavar="N",
        help="For the communities, the samples and the hidden edges.",
    )
    return Command(
        name,
        _report,
        {"Output": [output, title], **network_sections(), "Running": [seed, threads_option()]},
        """Describe a network on one page that works offline.

        It holds the profile, a drawing, the five main centralities and how they agree, communities,
        a diverse selection and a trial of link prediction. On a large network the slow parts are
        sampled or left out, and the page says so.
        """,
        "netcd report --label Paper -o papers.html",
        "netcd report --file edges.csv --undirected -o edges.html",
        own="Output",
    )


def _report(**values: Any) -> None:
    path, source = check_report_path(values["output"]), NetworkSource(values)
    if click.get_current_context().get_parameter_source("output") is ParameterSource.DEFAULT:
        check_unnamed(path, is_report, "Name the page with -o.")
    with running(threads=values["threads"]):
        found = overview(source.network(), seed=values["seed"])
        save_report(path, found.results, title=values["title"], notes=found.notes)
