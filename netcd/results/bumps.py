"""A decomposition whose labels come from the bumps of an SDD."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.base import finite
from netcd.results.factors import Factors, Mode


@dataclass(frozen=True, eq=False, repr=False)
class BumpFactors(Factors):
    """Its labels are paths in a ternary tree. The columns may have such a tree too."""

    column_labels: pl.Series | None = field(default=None, kw_only=True)
    column_bumpiness: Array | None = field(default=None, kw_only=True)
    typicality: Callable[[Array, Array], tuple[Array, Array]] | None = field(
        default=None, kw_only=True
    )
    """If the components are the bumps: from coordinates and loadings, how well each row and each
    column fits each bump, as a cosine with the sign of its side."""

    @classmethod
    def of(cls, result: Factors, **changes: Any) -> Self:
        return cls(**{f.name: getattr(result, f.name) for f in fields(result) if f.init} | changes)

    def loadings_frame(self) -> pl.DataFrame:
        """`mode`, `name` and `x1 ... xk` for each column, with its `cluster` and `bumpiness`."""
        frame = super().loadings_frame()
        if self.column_labels is None or self.column_bumpiness is None:
            return frame
        return frame.with_columns(self.column_labels, finite("bumpiness", self.column_bumpiness))

    @cached_property
    def _components(self) -> list[dict[str, Any]]:
        if self.typicality is None:
            return super()._components
        [(name, columns)], network = self.loadings.items(), self.network
        nodes = Mode(network.ids.gather(self._rows), self.coordinates, self._rows)
        of_nodes, of_columns = self.typicality(nodes.values, columns.values)
        return [
            {
                "component": k + 1,
                "weight": height,
                "size": int(np.count_nonzero(nodes.values[:, k])),
                "width": int(np.count_nonzero(columns.values[:, k])),
                name: columns.leading(network, of_columns[:, k]),
                "nodes": nodes.leading(network, of_nodes[:, k]),
            }
            for k, height in enumerate(self.weights.tolist())
        ]
