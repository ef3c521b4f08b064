"""What the tables, charts and conclusion of a windowed result share."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import polars as pl

from netcd.features.trends import rank_changes, unusual_windows
from netcd.report.blocks import Table
from netcd.results import Windowed
from netcd.results.ranking import places
from netcd.results.trends import RankChanges, UnusualWindows
from netcd.results.window_lists import merits_of, positions_of_rows, score_columns
from netcd.results.window_outliers import FEWEST_WINDOWS

CHANGES = (
    "Each node's mean percentile before and from the window in which it changed most. The score "
    "is less for few windows, small ones and few neighbours."
)
UNUSUAL = (
    "The figure in which each window differs most from those around it, in robust standard "
    "deviations. New edges and nodes are shares that the four windows before lacked."
)


class Comparisons:
    """Each is computed once, when first read. Those that the result is unfit for are None."""

    def __init__(self, result: Windowed) -> None:
        self._result: Windowed = proxy(result)

    @cached_property
    def changes(self) -> RankChanges | None:
        fit = score_columns(self._result) and self._result.details["windows"] > 1
        return rank_changes(self._result) if fit else None

    @cached_property
    def unusual(self) -> UnusualWindows | None:
        fit = self._result.details["windows"] >= FEWEST_WINDOWS
        return unusual_windows(self._result) if fit else None

    @cached_property
    def ranks(self) -> pl.DataFrame | None:
        """`window`, `at`, `rank`, and how many are `tied` there, by the last column of scores."""
        result = self._result
        if not (columns := score_columns(result)):
            return None
        at, merit = positions_of_rows(result), merits_of(result, columns[-1])
        rows = pl.DataFrame({"window": result.frame["window"], "at": at, "merit": merit})
        ranked = [
            part.with_columns(rank=places(part["merit"].to_numpy(), "rank"))
            for part in rows.drop_nans().partition_by("window")
        ]
        return (
            pl.concat(ranked).with_columns(tied=pl.len().over("window", "rank")) if ranked else None
        )


_known = WeakKeyDictionary[Windowed, Comparisons]()


def comparisons_of(result: Windowed) -> Comparisons:
    return _known.setdefault(result, Comparisons(result))


def tables_of(result: Windowed) -> Iterator[Table]:
    found = comparisons_of(result)
    if found.changes:
        yield Table("Who rose and who fell", CHANGES, found.changes.frame, network=result.network)
    if found.unusual:
        yield Table("Windows beside their neighbours", UNUSUAL, found.unusual.frame)
    yield Table("Windows", "Every window, with the figures of its result.", result.windows)
