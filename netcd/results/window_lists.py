"""A windowed result as node properties: a list of values, and a list of their windows."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from netcd.core.network import Array
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results.best import BEST, BestScores
from netcd.results.factors import Clusters
from netcd.results.nodes import NodeResult, NodeScores, Partition, Scores, measure_names
from netcd.results.paths import Distances
from netcd.results.ranking import suffix
from netcd.results.selection import Selection
from netcd.results.soft_partition import SoftPartition
from netcd.results.windowed import Windowed

BY_WINDOW = "_by_window"
"""Added to a default name, so that a write leaves the result for the whole network alone."""
WINDOWS = "_windows"

_COLUMNS = {Partition: "community", Selection: "rank", Distances: "distance", Clusters: "cluster"}


def require_listable(shape: type) -> None:
    """Neo4j's lists hold no lists, so a node must have plain values in each window."""
    if not issubclass(shape, (NodeScores, Scores, *_COLUMNS)) or issubclass(shape, SoftPartition):
        raise UsageError(
            f"With {arg('every')}, only one score, place or group for each node can be stored.",
            f"Save the rows with {arg('output')}.",
        )


def listed_names(plain: Iterable[str], *, named: bool) -> list[str]:
    """The properties of a windowed write, from those of the same write without windows."""
    return [name + BY_WINDOW * (not named) + end for name in plain for end in ("", WINDOWS)]


def score_columns(result: Windowed) -> list[str]:
    """The columns of the rows that rank the nodes, if any do."""
    if issubclass(result.shape, Scores):
        return result.frame.drop("window").select(pl.selectors.numeric()).columns
    return [result.unit] if issubclass(result.shape, NodeScores) else []


def merits_of(result: Windowed, column: str) -> Array:
    """A column of scores, turned so that the best is the highest. NaN where there is none."""
    low = result.unit == "rank" or (result.unit == "score" and result.lowest_first)
    return result.frame[column].cast(pl.Float64).to_numpy() * (-1 if low else 1)


def positions_of_rows(result: Windowed) -> Array:
    """Where each row's node is in the whole network."""
    ids = result.network.ids
    places = pl.int_range(len(ids), eager=True)
    return result.frame["node"].replace_strict(ids, places, return_dtype=pl.Int64).to_numpy()


@dataclass(frozen=True, eq=False, repr=False)
class WindowLists(NodeResult):
    """A window in which a node has no value is in neither of its lists."""

    windowed: Windowed

    @classmethod
    def of(cls, result: Windowed) -> "WindowLists":
        require_listable(result.shape)
        return cls(result.network, result, run=result.run, details=result.details)

    def to_frame(self) -> pl.DataFrame:
        return self.windowed.to_frame()

    def to_dict(self) -> dict[str, list[object]]:
        return self.windowed.to_dict()

    def properties(self, name: str) -> list[pl.Series]:
        """An empty name stands for the usual one."""
        frame, at = self.windowed.frame, positions_of_rows(self.windowed)
        nodes = pl.DataFrame({"at": pl.int_range(self.network.node_count, eager=True)})
        stored = []
        for column, plain in self._plain_names(name).items():
            rows = pl.DataFrame({"at": at, "value": frame[column], "window": frame["window"]})
            lists = rows.drop_nulls("value").group_by("at").all()
            lists = nodes.join(lists, "at", "left", maintain_order="left")
            values, windows = listed_names([plain], named=bool(name))
            stored += [lists["value"].alias(values), lists["window"].alias(windows)]
        return stored

    def _plain_names(self, name: str) -> dict[str, str]:
        """By column of the rows."""
        shape, unit = self.windowed.shape, self.windowed.unit
        limited = bool(self.run and self.run.parameters.get("among"))
        columns = score_columns(self.windowed)
        if issubclass(shape, Scores):
            measures = [column.removesuffix(suffix(unit)) for column in columns]
            names = measure_names(name, measures, unit, limited=limited)
            return dict(zip(columns, names, strict=True))
        if not name:
            if self.run is None:
                raise UsageError("This result needs a name to be written under.")
            name = self.run.method.partition(".")[2] + BEST * issubclass(shape, BestScores)
            name += suffix(unit, limited=limited and bool(columns))
        [first] = columns or [text for kind, text in _COLUMNS.items() if issubclass(shape, kind)]
        return {end[1:] or first: name + end for end in getattr(shape, "_suffixes", ("",))}
