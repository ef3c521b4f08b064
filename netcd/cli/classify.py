"""`netcd classify`, which runs `auto` when no method is named."""

import logging
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

import click
import polars as pl

from netcd.cli.display import Display, Show
from netcd.cli.methods import Family
from netcd.cli.options import DefaultingGroup
from netcd.cli.output import Output
from netcd.cli.tables import TERMINAL_ROWS, print_table
from netcd.cli.terminal import printable
from netcd.errors import UsageError
from netcd.features.references import PROPERTY
from netcd.results import Predictions, Result
from netcd.results.fitted_models import main_branches, strongest

log = logging.getLogger(__name__)

_BRANCHES = 31


def command(name: str) -> click.Command:
    family = _Classify(name, _WithModel())
    family.help = f"{family.help}\n  netcd classify --label Paper --predict topic --write"
    return family


class _Classify(Family, DefaultingGroup):
    default = "auto"


class _WithModel(Display):
    """A terminal and `--json` also get the weights or the tree."""

    def chosen(self, values: Mapping[str, Any]) -> Show:
        """An affinity graph is built before the method can hide the answer from it."""
        answer = values["predict"].removeprefix(PROPERTY)
        patterns = values["attributes"] if values["affinity"] else ()
        if any(fnmatchcase(answer.casefold(), pattern.casefold()) for pattern in patterns):
            raise UsageError(
                f"The affinity graph would be built from {answer!r}, which is to be predicted.",
                "Choose --attributes that leave it out.",
            )
        show = super().chosen(values)

        def with_model(result: Result, summary: Mapping[str, Any]) -> None:
            assert isinstance(result, Predictions)
            parts = {"weights": result.weights, "tree": result.tree}
            model = {name: part.to_dicts() for name, part in parts.items() if part is not None}
            show(result, {**summary, **model})

        return with_model if values["as_json"] else show

    def print(self, result: Result, summary: Mapping[str, Any], output: Output) -> None:
        assert isinstance(result, Predictions)
        if result.weights is not None:
            shown = strongest(result.weights, TERMINAL_ROWS)
            print_table(shown, shown.height)
            log.info(
                "A weight is for one unit of its feature, and an effect for one standard "
                "deviation. These are the strongest %s of %s: --json has all, and the intercepts.",
                f"{shown.height:,}",
                f"{result.weights['effect'].count():,}",
            )
        elif result.tree is not None:
            shown = main_branches(result.tree, _BRANCHES)
            click.echo("\n".join(map(printable, _outline(shown))))
            if more := result.tree.height - shown.height:
                log.info("%s more branches: use --json, or a lower --depth.", f"{more:,}")
        else:
            super().print(result, summary, output)
            return
        if len(result):
            click.echo()
            super().print(result, summary, output)


def _outline(branches: pl.DataFrame) -> Iterator[str]:
    """Dots mark a branch whose further splits are left out."""
    depths = branches["depth"].to_list()
    for row, following in zip(branches.iter_rows(named=True), [*depths[1:], 0], strict=True):
        depth, answer = row["depth"], row["prediction"]
        name = row["condition"] if depth else row.get("class", "all")
        answer = f"{answer} ({row['share']:.0%}" if "share" in row else f"{answer:.6g} (mean"
        more = " ..." * (not row["leaf"] and following <= depth)
        yield f"{'| ' * depth}{name} -> {answer} of {row['nodes']:,}){more}"
