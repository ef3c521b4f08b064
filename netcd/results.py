"""What methods return. A result's shape, never its method, decides how it is shown and stored."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, issparse

from netcd.errors import InputError
from netcd.network import Array, Network
from netcd.projection import Projection
from netcd.tables import DEFAULT_TYPE, LABEL, SOURCE, TARGET, TYPE

_ABOUT_WEIGHTS = ("weight", "weight_means", "default_weight", "parallel", "unweighted")


@dataclass(frozen=True)
class Convergence:
    """How an iteration ended."""

    converged: bool
    iterations: int
    residual: float


@dataclass(frozen=True)
class Run:
    """How a result was made."""

    method: str
    parameters: Mapping[str, Any]
    projection: Projection
    fingerprint: str
    version: str
    seconds: float
    convergence: Convergence | None = None

    def to_dict(self) -> dict[str, Any]:
        convergence = asdict(self.convergence) if self.convergence else None
        return vars(self) | {"projection": self.projection.stated, "convergence": convergence}


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    network: Network
    run: Run | None = field(default=None, kw_only=True)
    """Attached by `@method`; None on a result that you build yourself."""
    convergence: Convergence | None = field(default=None, kw_only=True)
    details: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    """Figures about the result as a whole, such as an eigenvalue or a modularity."""

    @property
    def summary(self) -> dict[str, Any]:
        return self.network.summary | dict(self.details)

    @abstractmethod
    def to_frame(self) -> pl.DataFrame:
        """The rows that the command line shows, in the same order."""

    def __repr__(self) -> str:
        made_by = f" from {self.run.method}" if self.run else ""
        return f"{type(self).__name__}{made_by} on {self.network!r}\n{self.to_frame()}"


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
        return [_finite(name, self.values)]


class NodeScores(_NodeValues):
    """A number for each node."""

    def to_frame(self) -> pl.DataFrame:
        return _best_first(self._beside_nodes(*self.properties("score")), "score")


class Partition(_NodeValues):
    """A community number for each node."""

    def to_frame(self) -> pl.DataFrame:
        frame = self._beside_nodes(*self.properties("community"))
        return frame.sort("community", maintain_order=True)


class Embedding(_NodeValues):
    """A vector for each node: the rows of `values`."""

    def to_frame(self) -> pl.DataFrame:
        axes = enumerate(self.values.T, start=1)
        return self._beside_nodes(*(_finite(f"x{number}", axis) for number, axis in axes))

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
        return _best_first(self._beside_nodes(*self.properties("")), list(self.measures)[-1])

    def properties(self, name: str) -> list[pl.Series]:
        measures = self.measures.items()
        return [_finite(name + measure, scores.values) for measure, scores in measures]


@dataclass(frozen=True, kw_only=True)
class _LinkProjection(Projection):
    """A projection whose edges gave way to computed links, with the run that made those."""

    links: Mapping[str, Any] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Links(Result):
    """Scored pairs of node positions, best first, stored as new relationships."""

    sources: Array
    targets: Array
    scores: Array
    symmetric: bool = field(default=False, kw_only=True)
    """Whether each pair is listed once and holds both ways."""

    @property
    def ranks(self) -> Array:
        """Each pair's place among those of its source, from 1."""
        frame = pl.DataFrame({"source": self.sources})
        return frame.select(pl.int_range(1, pl.len() + 1).over("source")).to_series().to_numpy()

    def to_dict(self) -> dict[tuple[str, str], float]:
        frame = self.to_frame().select("source", "target", "score")
        return {(source, target): score for source, target, score in frame.iter_rows()}

    def to_frame(self) -> pl.DataFrame:
        return _pairs(self.network, self.sources, self.targets, _finite("score", self.scores))

    def to_network(self) -> Network:
        """The same nodes with these links as their only edges, and the scores as strengths."""
        edges = pl.DataFrame({SOURCE: self.sources, TARGET: self.targets}).select(
            pl.all().cast(pl.UInt32),
            pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE),
            _finite("score", self.scores),
        )
        network, made = self.network, self.run.to_dict() if self.run else {}
        made.pop("seconds", None)
        kept = {k: v for k, v in network.projection.stated.items() if k not in _ABOUT_WEIGHTS}
        kept["links"] = made
        return Network(
            network.nodes,
            edges.drop_nulls().sort(SOURCE, TARGET, "score"),
            not self.symmetric,
            _LinkProjection(**kept),
            network.origin,
            weight_column=None if (self.scores == 1).all() else "score",
            scope=network.scope,
        )


@dataclass(frozen=True, eq=False, repr=False)
class Matrix(Result):
    """Numbers with a key for each row and column: a SciPy CSR array, or a NumPy array if dense."""

    values: csr_array | Array
    rows: pl.Series
    columns: pl.Series

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def summary(self) -> dict[str, Any]:
        return super().summary | {"shape": self.shape, "nonzeros": int((self.values != 0).sum())}

    def to_scipy(self) -> csr_array:
        return csr_array(self.values, copy=True)

    def to_numpy(self) -> Array:
        return self.values.toarray() if issparse(self.values) else self.values.copy()  # type: ignore[union-attr]

    def to_dict(self) -> dict[tuple[str, str], float]:
        """The entries that are not zero, by row and column."""
        return {(row, column): value for row, column, value in self.to_frame().iter_rows()}

    def to_frame(self) -> pl.DataFrame:
        """`row`, `column` and `value` for each entry that is not zero."""
        entries = csr_array(self.values).tocoo()
        return pl.DataFrame(
            {
                "row": self.rows.gather(entries.row),
                "column": self.columns.gather(entries.col),
                "value": _whole_if_possible(entries.data),
            }
        )

    def to_grid(self) -> pl.DataFrame:
        """Every cell, with the rows' keys in a first column whose name is empty."""
        if len(repeated := self.columns.filter(self.columns.is_duplicated())):
            raise InputError(f"Two columns are called {repeated[0]!r}.", "Use --layout entries.")
        cells = _whole_if_possible(self.to_numpy())
        return pl.DataFrame({"": self.rows} | dict(zip(self.columns, cells.T, strict=True)))

    def head(self, rows: int) -> "Matrix":
        return replace(self, values=self.values[:rows], rows=self.rows.head(rows))


def _whole_if_possible(values: Array) -> Array:
    whole = np.abs(values).max(initial=0) < 2**53 and (values == np.rint(values)).all()
    return values.astype(np.int64) if whole else values


def _finite(name: str, values: Array) -> pl.Series:
    """A column in which NaN and infinity are absent."""
    return pl.Series(name, values).scatter(np.flatnonzero(~np.isfinite(values)), None)


def _best_first(frame: pl.DataFrame, column: str) -> pl.DataFrame:
    return frame.sort(column, descending=True, nulls_last=True, maintain_order=True)


def _pairs(network: Network, sources: Array, targets: Array, *columns: pl.Series) -> pl.DataFrame:
    ends = {"source": sources, "target": targets}
    ids = [network.ids.gather(nodes).alias(end) for end, nodes in ends.items()]
    if network.names is None:
        return pl.DataFrame([*ids, *columns])
    names = [network.names.gather(nodes).alias(f"{end}_name") for end, nodes in ends.items()]
    return pl.DataFrame([*ids, *columns, *names])
