"""Results with a value for each node."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.core.tables import LABEL
from netcd.results.base import PER_NODE, Result, finite
from netcd.results.ranking import Rankable, Unit, places, suffix


class NodeResult(Result):
    """Values aligned to the nodes, stored as node properties."""

    _suffixes: ClassVar[tuple[str, ...]] = ("",)
    """What follows the name in each of its properties, where the shape alone tells."""

    @abstractmethod
    def properties(self, name: str) -> list[pl.Series]:
        """What to store under `name`: a column for each property, null where a node gets none."""

    def _beside_nodes(self, *columns: pl.Series) -> pl.DataFrame:
        network = self.network
        about = [network.nodes[LABEL].alias("label")] if len(network.labels) > 1 else []
        if network.names is not None:
            about.append(network.names.alias("name"))
        return pl.DataFrame([network.ids, *columns, *about])


@dataclass(frozen=True, eq=False, repr=False)
class _NodeValues(NodeResult):
    values: Array = field(metadata=PER_NODE)

    def to_dict(self) -> dict[str, Any]:
        """Values by node: the key, or `Label:key` where there are several key spaces."""
        return dict(zip(self.network.ids, self.values.tolist(), strict=True))

    def properties(self, name: str) -> list[pl.Series]:
        return [finite(name, self.values)]


@dataclass(frozen=True, eq=False, repr=False)
class NodeScores(_NodeValues, Rankable):
    """A number for each node."""

    def to_dict(self) -> dict[str, Any]:
        """Values by node: the key, or `Label:key` where there are several key spaces."""
        values = super().to_dict()
        return values if self.chosen is None else dict(compress(values.items(), self.chosen))

    def to_frame(self) -> pl.DataFrame:
        return self._ordered(_only(self._beside_nodes(*self._shown()), self.chosen), self.unit)

    def properties(self, name: str) -> list[pl.Series]:
        return [self._column(name, self.values)]

    def _with_places(self, unit: Unit) -> Self:
        return replace(self, values=places(self.merit(self.values), unit))

    def _limited(self, chosen: Array) -> Self:
        whole = self._whole or self.values.dtype.kind in "iu"
        values = np.where(chosen, self.values, np.nan)
        return replace(self, values=values, chosen=chosen, _whole=whole)

    def _shown(self) -> list[pl.Series]:
        return [self._column(self.unit, self.values)]


class Partition(_NodeValues):
    """A community number for each node."""

    _key_figures: ClassVar[tuple[str, ...]] = ("communities", "modularity")

    def to_frame(self) -> pl.DataFrame:
        frame = self._beside_nodes(*self.properties("community"))
        return frame.sort("community", maintain_order=True)


class Embedding(_NodeValues):
    """A vector for each node: the rows of `values`. A node without one has NaN there."""

    def to_dict(self) -> dict[str, Any]:
        """The vectors by node, for the nodes that have one."""
        return dict(compress(super().to_dict().items(), self._defined()))

    def to_frame(self) -> pl.DataFrame:
        return self._all_nodes().filter(self._defined())

    def _all_nodes(self) -> pl.DataFrame:
        axes = enumerate(self.values.T, start=1)
        return self._beside_nodes(*(finite(f"x{number}", axis) for number, axis in axes))

    def _defined(self) -> pl.Series:
        return pl.Series(np.atleast_1d(np.isfinite(self.values).all(axis=1)))

    def properties(self, name: str) -> list[pl.Series]:
        vectors = pl.Series(name, self.values.astype(np.float64)).arr.to_list()
        return [pl.select(pl.when(self._defined()).then(vectors)).to_series()]


@dataclass(frozen=True, eq=False, repr=False)
class Scores(NodeResult, Rankable):
    """Several measures of one network. A write under a name stores NAME_MEASURE for each."""

    measures: Mapping[str, NodeScores] = field(metadata=PER_NODE)

    @property
    def values(self) -> Array:
        """A row for each node and a column for each measure."""
        return np.column_stack([scores.values for scores in self.measures.values()])

    def __getitem__(self, key: str | int) -> Any:
        """A measure's `NodeScores`, or else a node's values by measure."""
        if isinstance(key, str) and key in self.measures:
            return self.measures[key]
        return {measure: scores[key] for measure, scores in self.measures.items()}

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """For each measure, its values by node."""
        return {measure: scores.to_dict() for measure, scores in self.measures.items()}

    def to_frame(self) -> pl.DataFrame:
        """A column for each measure, with the nodes ordered by the last."""
        columns = self._named(measure_names("", self.measures, self.unit))
        return self._ordered(_only(self._beside_nodes(*columns), self.chosen), columns[-1].name)

    def properties(self, name: str) -> list[pl.Series]:
        limited = self.chosen is not None
        return self._named(measure_names(name, self.measures, self.unit, limited=limited))

    def _named(self, names: list[str]) -> list[pl.Series]:
        named = zip(names, self.measures.values(), strict=True)
        return [scores.properties(name)[0] for name, scores in named]

    def _limited(self, chosen: Array) -> Self:
        measures = {name: scores._limited(chosen) for name, scores in self.measures.items()}
        return replace(self, measures=measures, chosen=chosen)

    def _with_places(self, unit: Unit) -> Self:
        measures = {name: scores._converted(unit) for name, scores in self.measures.items()}
        return replace(self, measures=measures)


def _only(rows: pl.DataFrame, chosen: Array | None) -> pl.DataFrame:
    return rows if chosen is None else rows.filter(chosen)


def measure_names(
    prefix: str, measures: Iterable[str], unit: Unit, *, limited: bool = False
) -> list[str]:
    """The properties that `Scores` are stored as. A prefix may bring its own separator."""
    separator = "_" if prefix[-1:].isalnum() else ""
    return [prefix + separator + measure + suffix(unit, limited=limited) for measure in measures]
