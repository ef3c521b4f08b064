"""What every result has, and the columns that several shapes show."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.core.notebook import as_html
from netcd.core.plurals import counted
from netcd.core.projection import Projection
from netcd.errors import InputError, NotFoundError, UsageError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MOST_FIGURES = 5
_MOST_SORTED_HERE = 2**16
"""So few rows are sorted before Polars' threads would start, if windows keep the cores busy."""

PER_NODE, PER_EDGE = {"per": "node"}, {"per": "edge"}
PER_POSITION, PER_SOURCE = {"per": "position"}, {"per": "source"}
"""The metadata of a field that has an entry for each of these, which making a result checks."""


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

    def __getattribute__(self, name: str) -> Any:
        """A method gives its network's `Fingerprint`, which is computed only if it is read."""
        if name == "fingerprint":
            vars(self)[name] = str(vars(self)[name])
        return super().__getattribute__(name)

    def to_dict(self) -> dict[str, Any]:
        convergence = asdict(self.convergence) if self.convergence else None
        plain = {"projection": self.projection.stated, "convergence": convergence}
        return vars(self) | plain | {"fingerprint": self.fingerprint}


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    """What every method returns: rows to show, values to look up by node, and figures.

    Every shape also holds its numbers in `values`.
    """

    _key_figures: ClassVar[tuple[str, ...]] = ()
    """The `details` that its heading names first."""

    network: Network
    run: Run | None = field(default=None, kw_only=True)
    """Attached by `@method`; None on a result that you build yourself."""
    convergence: Convergence | None = field(default=None, kw_only=True)
    details: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    """Figures about the result as a whole, such as an eigenvalue or a modularity."""
    method_inputs: frozenset[Path] = field(default=frozenset(), kw_only=True)
    """Attached by `@method`: the files behind its arguments."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            if (unit := declared.metadata.get("per")) is None:
                continue
            wanted = self._count_of(unit)
            for length in _lengths(getattr(self, declared.name)):
                if length != wanted:
                    raise UsageError(
                        f"{type(self).__name__} got {counted(length, 'entry')} in "
                        f"`{declared.name}` for {counted(wanted, unit)}.",
                        f"Give one for each {unit}, in the same order.",
                    )

    def _count_of(self, unit: str) -> int:
        """Nodes and edges are the network's. Positions and sources are the result's own."""
        return len(getattr(self.network if unit in ("node", "edge") else self, f"{unit}s"))

    @property
    def inputs(self) -> frozenset[Path]:
        """The files that it was made from, which saving it never overwrites."""
        return self.network.inputs | self.method_inputs

    @property
    def summary(self) -> dict[str, Any]:
        return self.network.summary | dict(self.details)

    @abstractmethod
    def to_frame(self) -> pl.DataFrame:
        """The rows that the command line shows, in the same order."""

    @abstractmethod
    def to_dict(self) -> dict[Any, Any]:
        """Plain Python values: by node, by pair of nodes, or by column."""

    def to_pandas(self) -> "pd.DataFrame":
        """`to_frame` for pandas, which must be installed."""
        import pandas as pd

        # Polars' own conversion would need PyArrow too.
        frame = self.to_frame()
        return pd.DataFrame(
            {c.name: c.to_list() if c.dtype.is_nested() else c.to_numpy() for c in frame}
        )

    def plot(
        self, ax: "Axes | None" = None, *, kind: str | None = None, top: int = 20, **drawing: Any
    ) -> "Axes":
        """The usual chart of its shape, on these Matplotlib axes or on new ones.

        `kind` picks another chart, and a wrong name lists those that there are. `top` is the most
        bars to show. A map takes `color`, and `kind="network"` the arguments of `netcd.draw`.
        The maps and images of a decomposition take `components`, such as `(2, 3)`.
        """
        from netcd.plotting import plot

        return plot(self, ax, kind, top, drawing)

    def __len__(self) -> int:
        """The number of rows in `to_frame`."""
        return self._height

    def __bool__(self) -> bool:
        """True even without rows, so that `if result` only tells it from None."""
        return True

    def __getitem__(self, node: str | int) -> Any:
        """What it says of a node, given as a key, `Label:key` or a name. None if nothing."""
        known = self._by_node
        return known[str(node)] if str(node) in known else known.get(self._id(node))

    def __contains__(self, node: str | int) -> bool:
        try:
            return self[node] is not None
        except NotFoundError:
            return False

    __iter__ = None  # or Python would loop over the nodes with the keys 0, 1, 2 ...

    def __repr__(self) -> str:
        return f"{self._heading}\non {self.network!r}\n{self.to_frame()}"

    def _repr_html_(self) -> str:
        return as_html(f"{self._heading}. {repr(self.network)[1:-1]}", self.to_frame())

    @cached_property
    def _height(self) -> int:
        return self.to_frame().height

    @cached_property
    def _by_node(self) -> Mapping[str, Any]:
        return self.to_dict()

    def _id(self, node: str | int) -> str:
        try:
            return self.network.ids[int(self.network.find(str(node))[0])]
        except InputError as error:
            raise NotFoundError(*error.args) from None

    @property
    def _figures(self) -> Mapping[str, Any]:
        return self.details

    @property
    def _heading(self) -> str:
        figures = self._figures
        shown = [
            f"{name} {value:,}" if isinstance(value, Integral) else f"{name} {value:.4g}"
            for name in dict.fromkeys([*self._key_figures, *figures])
            if isinstance(value := figures.get(name), Real)
            and not isinstance(value, bool)
            and name not in ("nodes", "edges", "distinct_edges")
        ][:_MOST_FIGURES]
        if self.convergence and not self.convergence.converged:
            shown.insert(0, "not converged")
        title = type(self).__name__ + (f" from {self.run.method}" if self.run else "")
        return f"{title}: {', '.join(shown)}" if shown else title


def _lengths(held: Any) -> list[int]:
    """Of an array, or of each of several columns or measures."""
    if isinstance(held, Mapping):
        return [len(measure.values) for measure in held.values()]
    if isinstance(held, tuple) and all(isinstance(column, pl.Series) for column in held):
        return list(map(len, held))
    return [] if held is None else [len(held)]


def made_by(result: Result, otherwise: str) -> str:
    """The name of its method as the command line spells it, if it came from one."""
    return result.run.method.partition(".")[2].replace("_", "-") if result.run else otherwise


def display_names(network: Network, positions: Array | None = None) -> pl.Series:
    """The name of each node, or of those at these positions. One without a name has its id."""
    ids, names = network.ids, network.ids if network.names is None else network.names
    if positions is not None:
        ids, names = ids.gather(positions), names.gather(positions)
    return names.cast(pl.String).fill_null(ids)


def finite(name: str, values: Array) -> pl.Series:
    """A column in which NaN and infinity are absent."""
    return pl.Series(name, values).scatter(np.flatnonzero(~np.isfinite(values)), None)


def numbers_in(frame: pl.DataFrame) -> Array:
    return frame.select(pl.selectors.numeric()).to_numpy()


def best_first(frame: pl.DataFrame, column: str) -> pl.DataFrame:
    values = frame[column]
    if values.dtype.is_float() and len(values) <= _MOST_SORTED_HERE:
        keys = -values.to_numpy()
        if not np.isnan(keys).any():
            order = pl.Series(np.argsort(keys, kind="stable"))
            return pl.DataFrame([held[order] for held in frame])  # `frame[order]` uses the threads
    return frame.sort(column, descending=True, nulls_last=True, maintain_order=True)


def pairs(network: Network, sources: Array, targets: Array, *columns: pl.Series) -> pl.DataFrame:
    ends = {"source": sources, "target": targets}
    ids = [network.ids.gather(nodes).alias(end) for end, nodes in ends.items()]
    if network.names is None:
        return pl.DataFrame([*ids, *columns])
    names = [network.names.gather(nodes).alias(f"{end}_name") for end, nodes in ends.items()]
    return pl.DataFrame([*ids, *columns, *names])
