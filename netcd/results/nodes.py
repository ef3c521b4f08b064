"""Results with a value for each node."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from netcd.network import Array
from netcd.results.base import Result, best_first, finite
from netcd.tables import LABEL


class NodeResult(Result):
    """Values aligned to the nodes, stored as node properties."""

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
    values: Array

    def to_dict(self) -> dict[str, Any]:
        """Values by node: the key, or `Label:key` where there are several key spaces."""
        return dict(zip(self.network.ids, self.values.tolist(), strict=True))

    def properties(self, name: str) -> list[pl.Series]:
        return [finite(name, self.values)]


class NodeScores(_NodeValues):
    """A number for each node."""

    def to_frame(self) -> pl.DataFrame:
        return best_first(self._beside_nodes(*self.properties("score")), "score")


class Partition(_NodeValues):
    """A community number for each node."""

    def to_frame(self) -> pl.DataFrame:
        frame = self._beside_nodes(*self.properties("community"))
        return frame.sort("community", maintain_order=True)


class Embedding(_NodeValues):
    """A vector for each node: the rows of `values`."""

    def to_frame(self) -> pl.DataFrame:
        axes = enumerate(self.values.T, start=1)
        return self._beside_nodes(*(finite(f"x{number}", axis) for number, axis in axes))

    def properties(self, name: str) -> list[pl.Series]:
        vectors = pl.Series(name, self.values.astype(np.float64)).arr.to_list()
        defined = pl.Series(np.atleast_1d(np.isfinite(self.values).all(axis=1)))
        return [pl.select(pl.when(defined).then(vectors)).to_series()]


@dataclass(frozen=True, eq=False, repr=False)
class Scores(NodeResult):
    """Several measures of one network. The name given to a write is put before each measure's."""

    measures: Mapping[str, NodeScores]

    def __getitem__(self, measure: str) -> NodeScores:
        return self.measures[measure]

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """For each measure, its values by node."""
        return {measure: scores.to_dict() for measure, scores in self.measures.items()}

    def to_frame(self) -> pl.DataFrame:
        """A column for each measure, with the nodes ordered by the last."""
        return best_first(self._beside_nodes(*self.properties("")), list(self.measures)[-1])

    def properties(self, name: str) -> list[pl.Series]:
        measures = self.measures.items()
        return [finite(name + measure, scores.values) for measure, scores in measures]
