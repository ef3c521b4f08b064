"""`netcd links`: shares of scores in words, and an `evaluate` that fits 80 columns."""

from collections.abc import Mapping
from typing import Any

import click
import polars as pl

from netcd import links
from netcd.catalog import Method
from netcd.cli.display import Display
from netcd.cli.methods import Family, method_command
from netcd.cli.output import Output
from netcd.cli.tables import TERMINAL_ROWS
from netcd.cli.terminal import printable
from netcd.construct.conditions import names_in
from netcd.results import Result
from netcd.results.base import display_names
from netcd.results.links import EXPLANATION, SHARES, VIA

_NAMED = 3
_HEADINGS = {
    "auc": "AUC",
    "average_precision": "AP",
    "hits": "Hits",
    "mrr": "MRR",
    "precision": "Prec.",
    "recall": "Recall",
    "ndcg": "NDCG",
    "lift": "Lift",
}


def command(name: str) -> click.Command:
    return _Links(name, _Suggestions())


class _Links(Family):
    def command_of(self, words: str, method: Method) -> click.Command:
        if method is not links.evaluate:
            return super().command_of(words, method)
        evaluate = method_command(words, method, _Measures())
        run = evaluate.callback
        assert run is not None

        def with_tested_properties(**values: Any) -> None:
            brought = (*values["edge_attributes"], *names_in(values["relevant"]))
            run(**values | {"edge_attributes": brought})

        evaluate.callback = with_tested_properties
        return evaluate


class _Suggestions(Display):
    def print(self, result: Result, summary: Mapping[str, Any], output: Output) -> None:
        """The explanation stands for the lists: `Ann (50%); Bob (30%); Eve (15%); 2 more (5%)`."""
        frame = result.to_frame()
        if SHARES in frame.columns:
            shown = frame[: TERMINAL_ROWS if output.top is None else output.top]
            names: dict[str, str] = {}
            for network in filter(None, (result.network.base, result.network)):
                wanted = network.ids.is_in(shown[VIA].explode().implode())
                ids, known = network.ids.filter(wanted), display_names(network).filter(wanted)
                names.update(zip(ids, known, strict=True))
            rows = shown.select(EXPLANATION, VIA, SHARES).iter_rows()
            texts = [
                _in_percent([names[x] for x in via], parts) or text for text, via, parts in rows
            ]
            column = pl.concat(
                [pl.Series(EXPLANATION, texts, pl.String), frame[EXPLANATION][len(texts) :]]
            )
            frame = frame.drop(VIA, SHARES).with_columns(column)
        output.show(frame, summary)


def _in_percent(names: list[str], shares: list[float]) -> str:
    parts = list(zip(names[:_NAMED], shares, strict=False))
    if rest := shares[_NAMED:]:
        parts.append((f"{len(rest):,} more", sum(rest)))
    return "; ".join(f"{name} ({share / sum(shares):z.0%})" for name, share in parts)


class _Measures(Display):
    example = "--repeats 3"

    def print(self, result: Result, summary: Mapping[str, Any], output: Output) -> None:
        _print(result.to_frame()[: output.top])


def _print(frame: pl.DataFrame) -> None:
    """Each method's means, with their standard deviations on a line below."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    table.add_column("method", overflow="fold")
    for heading in _HEADINGS.values():
        table.add_column(heading, justify="right", no_wrap=True)
    for row in frame.iter_rows(named=True):
        table.add_row(Text(printable(row["method"])), *(_figure(row, name) for name in _HEADINGS))
        if "auc_sd" in row:
            spreads = (_figure(row, f"{name}_sd") for name in _HEADINGS)
            table.add_row("", *(f"±{text}".replace("±0.", "±.") for text in spreads), style="dim")
    Console().print(table)


def _figure(row: dict[str, Any], name: str) -> str:
    return f"{row[name]:.1f}" if name.startswith("lift") else f"{row[name]:.3f}"
