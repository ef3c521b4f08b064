"""`netcd profile`: on a terminal a page of figures, and elsewhere rows."""

from collections.abc import Callable, Mapping
from string import Formatter
from typing import Any

import click
import polars as pl

from netcd.cli.display import Display, Show
from netcd.cli.methods import method_command
from netcd.cli.options import flag
from netcd.cli.output import Output
from netcd.profiling import profile
from netcd.results import Profile, Result

_PAGE = {
    "Size": [
        "{nodes:,} nodes|{distinct_edges:,} distinct edges|{loops:,} loops|density {density:.3g}"
    ],
    "Degree": [
        "{min_degree:,} to {max_degree:,}|median {median_degree:,g}|mean {mean_degree:,.2f}",
        "at most {max_in_degree:,} in and {max_out_degree:,} out",
    ],
    "Power law": [
        "{power_law_verdict}|z {power_law_vs_exponential:+.1f} against an exponential"
        "|{power_law_vs_lognormal:+.1f} against a log-normal",
        "best exponent {power_law_exponent:.2f} from degree {power_law_xmin:,} on"
        " ({power_law_tail:,} nodes)|KS distance {power_law_ks:.3f}",
    ],
    "Path length": [
        "mean {mean_path_length:,.2f}|median {median_path_length:,g}"
        "|90% within {effective_diameter:,.1f}|diameter {diameter:,}",
        "a path joins {joined_share:.1%} of the pairs",
    ],
    "Clustering": [
        "mean local {mean_clustering:.3g}|transitivity {transitivity:.3g}"
        "|in a random graph {random_clustering:.3g}",
        "{triangles:,} triangles",
    ],
    "Mixing": ["degree assortativity {assortativity:.3f}|reciprocity {reciprocity:.3f}"],
    "Components": [
        "{components:,}|the largest of size {largest_component:,}|{isolated:,} isolated",
        "{strong_components:,} strong|the largest of size {largest_strong_component:,}",
    ],
    "Cores": ["the deepest is the {max_core:,}-core, of size {max_core_nodes:,}"],
}
"""Each topic's lines. A phrase, between bars, is left out where its figure is undefined."""

_GROUP_COLUMNS = {
    "group": "group",
    "nodes": "nodes",
    "distinct_edges": "edges",
    "mean_degree": "degree",
    "power_law_verdict": "power law",
    "mean_path_length": "path",
    "mean_clustering": "clustering",
    "components": "parts",
}
_BAR = 40


def command(name: str) -> click.Command:
    return method_command(name, profile, _ProfileDisplay())


class _ProfileDisplay(Display):
    example = "--degrees"

    def options(self) -> list[click.Parameter]:
        text = "Give the degree distribution and its fit as the rows, in place of the figures."
        return [*super().options(), flag("--degrees", text)]

    def chosen(self, values: Mapping[str, Any]) -> Show:
        output = Output.chosen(values)

        def show(result: Result, summary: Mapping[str, Any]) -> None:
            assert isinstance(result, Profile)
            frame, grouped = result.frame, result.group_degrees
            if values["degrees"]:
                frame = _degrees(result)
            elif output.on_terminal:
                _print_figures(summary)
                _print_degrees(result.degrees)
                if grouped is None:
                    return
                _heading("Groups", "degree, path length and clustering are means within each")
                output.show(_in_brief(frame), summary, decimals=2)
                return
            output.show(frame, summary, result.run.to_dict() if result.run else None)

        return show

    def rows(self, values: Mapping[str, Any]) -> Callable[[Result], pl.DataFrame]:
        return _degrees if values["degrees"] else super().rows(values)


def _degrees(result: Result) -> pl.DataFrame:
    assert isinstance(result, Profile)
    return result.degrees if result.group_degrees is None else result.group_degrees


def _print_figures(summary: Mapping[str, Any]) -> None:
    figures = dict(summary)
    if pairs := summary.get("joined_pairs"):
        figures["joined_share"] = pairs / (summary["nodes"] * (summary["nodes"] - 1))
    click.echo()
    for topic, templates in _PAGE.items():
        for number, line in enumerate(filter(None, (_filled(t, figures) for t in templates))):
            click.echo(click.style(f"{'' if number else topic:13}", bold=True) + line)


def _filled(template: str, figures: Mapping[str, Any]) -> str:
    return ", ".join(
        phrase.format_map(figures)
        for phrase in template.split("|")
        if all(name in figures for _, name, _, _ in Formatter().parse(phrase) if name)
    )


def _print_degrees(degrees: pl.DataFrame) -> None:
    """In bins that double, so that a long tail fits."""
    bins: dict[int, int] = {}
    for degree, nodes, _ in degrees.iter_rows():
        bins[degree.bit_length()] = bins.get(degree.bit_length(), 0) + nodes
    _heading("Nodes by degree")
    for bits in range(min(bins), max(bins) + 1):
        low, high, nodes = 2**bits // 2, 2**bits - 1, bins.get(bits, 0)
        span = f"{low:,}" if low == high else f"{low:,}-{high:,}"
        bar = "#" * round(_BAR * nodes / max(bins.values()))
        click.echo(f"{span:>15} {nodes:>10,}  {click.style(bar, fg='cyan')}")


def _heading(title: str, note: str = "") -> None:
    click.echo(f"\n{click.style(title, bold=True)}  {click.style(note, dim=True)}")


def _in_brief(groups: pl.DataFrame) -> pl.DataFrame:
    columns = {name: short for name, short in _GROUP_COLUMNS.items() if name in groups}
    brief = groups.select(list(columns)).rename(columns)
    return brief.with_columns(pl.col("group").cast(pl.String))
