"""A decomposition: coordinates for the rows, loadings for the other modes, and what follows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Protocol

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results.base import PER_NODE, Run, finite, made_by
from netcd.results.matrix import Matrix
from netcd.results.nodes import Embedding, NodeResult, NodeScores
from netcd.results.ranking import Unit
from netcd.results.table import Table

Part = Literal[
    "coordinates",
    "components",
    "clusters",
    "interestingness",
    "bumpiness",
    "distances",
    "residuals",
]

_LEADING = 5
_EXPLAINED = 1000
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Mode:
    """One side of a matrix or tensor: a name and a row of loadings for each of its entries."""

    names: pl.Series
    values: Array
    nodes: Array | None = None
    """The entries' positions in the network, if they are nodes."""
    interestingness: Array | None = None

    def leading(self, network: Network, values: Array, count: int = _LEADING) -> dict[str, float]:
        """The largest in size of a value for each entry. Nodes go by display name, if distinct."""
        top = largest(values, count)
        names = self.names.gather(top)
        if self.nodes is not None and network.names is not None:
            shown = network.names.gather(self.nodes[top]).fill_null(names)
            names = shown if shown.n_unique() == len(top) else names
        return dict(zip(names, values[top].tolist(), strict=True))


class Fit(Protocol):
    """Residuals and reconstructions, which need the decomposed data."""

    def denoised(self) -> Matrix: ...

    def misfits(self, rows: Array) -> list[str]:
        """For each of these rows, the columns that the components miss by most."""


@dataclass(frozen=True, eq=False, repr=False)
class Clusters(NodeResult):
    """A label for each node that has one: a component's number, or a path in a tree."""

    values: pl.Series = field(metadata=PER_NODE)

    def to_dict(self) -> dict[str, Any]:
        return dict(self.to_frame().select("node", "cluster").iter_rows())

    def to_frame(self) -> pl.DataFrame:
        frame = self._beside_nodes(*self.properties("cluster")).drop_nulls("cluster")
        return frame.sort("cluster", maintain_order=True)

    def properties(self, name: str) -> list[pl.Series]:
        return [self.values.alias(name)]


@dataclass(frozen=True, eq=False, repr=False)
class RowScores(NodeScores):
    """Scores of the nodes that are rows. The highest may come with the columns behind them."""

    _reasons: Callable[[Array], list[str]] | None = None

    def to_dict(self) -> dict[str, Any]:
        return {node: value for node, value in super().to_dict().items() if not np.isnan(value)}

    def to_frame(self) -> pl.DataFrame:
        columns = self.properties(self.unit)
        if self._reasons:
            top = largest(np.nan_to_num(self.values), _EXPLAINED)
            reasons = pl.Series("because", self._reasons(top), pl.String)
            columns.append(_placed(reasons, top, len(self.values)))
        return self._ordered(self._beside_nodes(*columns).drop_nulls(self.unit), self.unit)

    def _with_places(self, unit: Unit) -> "RowScores":
        return replace(super()._with_places(unit), _reasons=None)


@dataclass(frozen=True, eq=False, repr=False)
class Factors(Embedding):
    """Each row's coordinates on a few components, and the loadings of the other modes.

    `values` has a vector for every node of the network, which is absent (NaN) for those that took
    no part. A write stores them all, so both sides of a two-mode network.
    """

    _key_figures = ("rank", "relative_error")

    weights: Array
    """The size of each component, such as its singular value."""
    loadings: Mapping[str, Mode]
    """The other modes, by a plural such as "attributes" or "targets"."""
    rows: Array | None = field(default=None, kw_only=True)
    """The positions of the nodes that are rows, if not all are."""
    labels: pl.Series | None = field(default=None, kw_only=True)
    """A cluster for each row."""
    scores: Mapping[str, Array] = field(default_factory=dict, kw_only=True)
    """Values for the rows, by name: "residuals", "interestingness", "bumpiness" or "distances"."""
    fit: Fit | None = field(default=None, kw_only=True)
    fold: Any = field(default=None, kw_only=True)
    """What a saved model needs to place new rows."""

    @property
    def coordinates(self) -> Array:
        """The vectors of the rows alone."""
        return self.values[self._rows]

    @property
    def summary(self) -> dict[str, Any]:
        figures = {"rank": self.values.shape[1], "weights": self.weights.tolist()}
        summary = self.network.summary | figures | dict(self.details)
        summary["components"] = self._components
        if self.fit:
            top = largest(self.scores["residuals"], _LEADING)
            names = self.network.ids.gather(self._rows[top])
            summary["outliers"] = dict(zip(names, self.fit.misfits(top), strict=True))
        return summary

    def to_frame(self) -> pl.DataFrame:
        return self._all_nodes()[self._rows]

    @property
    def components(self) -> Table:
        """A row for each component: its weight, and the leading entries of each mode."""
        rows = [
            {key: listed(item) if isinstance(item, dict) else item for key, item in row.items()}
            for row in self._components
        ]
        return Table(self.network, pl.DataFrame(rows), run=self.run, details=self.summary)

    @property
    def clusters(self) -> Clusters:
        if self.labels is None:
            raise self._lacks("clusters")
        labels = _placed(self.labels, self._rows, self.network.node_count)
        return Clusters(self.network, labels, run=self._run_of("clusters"), details=self.summary)

    @property
    def interestingness(self) -> NodeScores:
        """Each row's distance from the origin in the space of the components."""
        lengths = np.linalg.norm(self.coordinates, axis=1)
        return self._scored("interestingness", self.scores.get("interestingness", lengths))

    @property
    def bumpiness(self) -> NodeScores:
        """For each row, the summed weight of the components that it is part of."""
        return self._scored("bumpiness", self.scores.get("bumpiness"))

    @property
    def distances(self) -> NodeScores:
        """Each row's distance in an SDD's tree from the nodes of `distance_from`, nearest first."""
        if "bumpiness" in self.scores and "distances" not in self.scores:
            raise UsageError(
                "Tree distances need a node to start from.",
                f"Run sdd or jss with {arg('distance_from', 'NODE')}.",
            )
        scores = self._scored("distances", self.scores.get("distances"))
        return replace(scores, lowest_first=True)

    @property
    def residuals(self) -> NodeScores:
        """Each row's distance from its reconstruction, with the columns that cause the largest.

        Where the data are amounts, such as counts, it is a share of the row's length.
        """
        scores, fit = self._scored("residuals", self.scores.get("residuals")), self.fit
        if fit is None:
            return scores
        row_of = np.zeros(self.network.node_count, np.int64)
        row_of[self._rows] = np.arange(len(self._rows))
        return replace(scores, _reasons=lambda nodes: fit.misfits(row_of[nodes]))

    def loadings_frame(self) -> pl.DataFrame:
        """`mode`, `name` and `x1 ... xk` for each entry of the other modes."""
        frames = []
        for name, mode in self.loadings.items():
            columns = [finite(f"x{k}", axis) for k, axis in enumerate(mode.values.T, start=1)]
            if mode.interestingness is not None:
                columns.append(finite("interestingness", mode.interestingness))
            frame = pl.DataFrame([mode.names.cast(pl.String).alias("name"), *columns])
            frames.append(frame.select(pl.lit(name).alias("mode"), pl.all()))
        return pl.concat(frames, how="diagonal")

    def denoised(self) -> Matrix:
        """The data as the components give it back, with its scaling undone where possible."""
        if self.fit is None:
            raise self._lacks("denoised data")
        return self.fit.denoised()

    @property
    def _figures(self) -> dict[str, Any]:
        return {"rank": self.values.shape[1], **self.details}

    @property
    def _rows(self) -> Array:
        return np.arange(self.network.node_count) if self.rows is None else self.rows

    @cached_property
    def _components(self) -> list[dict[str, Any]]:
        own = Mode(self.network.ids.gather(self._rows), self.coordinates, self._rows)
        modes = {**self.loadings, "nodes": own}
        leading = {
            name: [mode.leading(self.network, column) for column in mode.values.T]
            for name, mode in modes.items()
        }
        # The modes of a Tucker decomposition may differ in their number of components.
        return [
            {
                "component": k + 1,
                "weight": float(self.weights[k]) if k < len(self.weights) else None,
            }
            | ({"column": chosen[k]} if (chosen := self.details.get("column_names")) else {})
            | {name: tops[k] if k < len(tops) else {} for name, tops in leading.items()}
            for k in range(max(map(len, leading.values())))
        ]

    def _scored(self, name: str, of_rows: Array | None) -> RowScores:
        if of_rows is None:
            raise self._lacks(name)
        values = np.full(self.network.node_count, np.nan)
        values[self._rows] = of_rows
        return RowScores(self.network, values, run=self._run_of(name), details=self.summary)

    def _run_of(self, part: str) -> Run | None:
        """Named after the part, which a write then keeps apart from the coordinates."""
        return self.run and replace(self.run, method=f"{self.run.method}_{part}")

    def _lacks(self, what: str) -> UsageError:
        method = made_by(self, "This result")
        has = ["coordinates", "components", *["clusters"] * (self.labels is not None)]
        has += sorted({"interestingness", *self.scores})
        return UsageError(
            f"{method} gives no {what}.",
            f"With {arg('show', python='its attributes')}, it gives {', '.join(has)}.",
        )


def largest(values: Array, count: int) -> Array:
    """The positions of the values that are largest in size and not zero. The first wins a tie."""
    sizes = np.abs(values).astype(np.float64)
    if most := sizes.max(initial=0):
        sizes = np.rint(sizes / most / _NEGLIGIBLE)
    least = np.partition(sizes, -count)[-count] if count < len(sizes) else 0
    found = np.flatnonzero(sizes >= max(least, 1))
    return found[np.argsort(-sizes[found], kind="stable")[:count]]


def listed(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} ({value:+.3g})" for name, value in values.items())


def _placed(values: pl.Series, positions: Array, length: int) -> pl.Series:
    """A column with the values at these positions, and null elsewhere."""
    sources = np.full(length, len(values))
    sources[positions] = np.arange(len(values))
    return values.extend_constant(None, 1).gather(sources)
