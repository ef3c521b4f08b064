"""`netcd draw`: a network as a figure."""

from pathlib import Path
from typing import Any

import click

from netcd.cli.options import Command, given, options_of, threads_option
from netcd.cli.source import NetworkSource, network_sections
from netcd.executor import running
from netcd.features.references import properties_named
from netcd.figures.drawing import draw
from netcd.figures.options import check
from netcd.figures.style import check_figure_path, save_figure
from netcd.method import checked_arguments

_TEXT = """Draw a network for print, as SVG, PDF or PNG.

By default colours are communities, areas count neighbours, and the largest nodes are labelled.
"""
_FINER = ("color_scale", "label_by", "height", "font_size", "rasterize", "seed")


def command(name: str) -> click.Command:
    output = click.Option(
        ["-o", "--output"],
        type=click.Path(path_type=Path),
        required=True,
        metavar="FILE",
        help="Save it here: .svg, .pdf or .png.",
    )
    finer = [option for option in options_of(draw) if option.name in _FINER]
    return Command(
        name,
        _draw,
        {
            "Drawing": [output, *options_of(draw, without=_FINER)],
            "Finer points": finer,
            **network_sections(),
            "Running": [threads_option()],
        },
        _TEXT,
        "netcd draw --file edges.csv -o network.pdf",
        "netcd draw --label Paper --color property:topic --size pagerank -o papers.svg",
        own="Drawing",
    )


def _draw(output: Path, **values: Any) -> None:
    path = check_figure_path(output, "--output")
    _, arguments = checked_arguments(draw, [None], given(draw, values))
    check(arguments)  # before a server starts
    needed = (*values["attributes"], *properties_named(draw, given(draw, values)))
    with running(threads=values["threads"]):
        network = NetworkSource(values | {"attributes": needed}).network()
        save_figure(draw(network, **arguments), path)
