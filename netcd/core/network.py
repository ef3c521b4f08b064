"""The network: sorted nodes, unmerged edges, and the matrices derived from them."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, ParamSpec

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from netcd.core.file_guard import guarding
from netcd.core.fingerprint import Fingerprint
from netcd.core.lookup import positions_in, positions_of
from netcd.core.notebook import SHOWN_ROWS, as_html
from netcd.core.packed_pairs import columns_in, pack, row_starts
from netcd.core.projection import Parallel, Projection
from netcd.core.signs import are_excluded, ways_on
from netcd.core.sparse_entries import combined, keep_entries, rows_of
from netcd.core.tables import KEY, LABEL, NAME, SOURCE, TARGET, TYPE, properties_of
from netcd.core.weight_range import (
    LARGEST_WEIGHT,
    SMALLEST_WEIGHT,
    decayed,
    first_out_of_range,
    raised_into_range,
)
from netcd.errors import InputError, NegativeWeightsError, UndefinedError
from netcd.mentions import arg

Array = NDArray[Any]
P = ParamSpec("P")


@dataclass(frozen=True)
class Origin:
    """What is known of a network's nodes in the database, as a write needs to find them again."""

    key_properties: Mapping[str, str]
    """For each label that has one, the property that holds the key."""
    pin: object | None = None
    """Where some nodes have no key: a share in the transaction that keeps their ids from reuse."""
    from_edges: Mapping[str, str] = field(default_factory=dict)
    """The node properties that netcd computed from these edges, each with its method."""


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An immutable network, made by `Database.project` or `netcd.read`.

    `nodes` is sorted by label and key, so no result depends on the order of rows in a file.
    `edges` has a row for each edge, parallel ones too, with its ends as positions in `nodes`.
    The columns of both are named in `netcd.core.tables`.
    """

    nodes: pl.DataFrame
    edges: pl.DataFrame
    directed: bool
    projection: Projection = field(default_factory=Projection)
    origin: Origin | None = None
    weight_column: str | None = None
    """The column of `edges` with the weights, where `projection.weight` does not name it."""
    filtered_out: pl.DataFrame | None = None
    """The edges between these nodes that a filter on edges removed, as in `edges`."""
    scope: tuple[str, ...] = ()
    """The labels that were selected, before any filter: a write replaces within them."""
    base: "Network | None" = None
    """Of a metapath: the filtered network, directed as stored, on which paths were counted."""
    round_trips: Array | None = None
    """Of a metapath that ends where it starts: the paths from each node to itself."""
    inputs: frozenset[Path] = frozenset()
    """The files that it was read from, which saving it or its results never overwrites."""
    decay: Callable[[pl.DataFrame], Array] | None = None
    """Under a half-life: gives the share of its strength that each of some edges has left."""

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        weighted = ", weighted" if self.weighted else ""
        size = f"{self.node_count:,} nodes and {self.edges_in_words}"
        return f"<Network of {size}, {kind}{weighted}>"

    def _repr_html_(self) -> str:
        edges = self.edges.head(SHOWN_ROWS)
        ends = {end: self.ids.gather(edges[end]) for end in (SOURCE, TARGET)}
        rest = {name: edges[name] for name in [TYPE, *properties_of(edges)]}
        shown = pl.DataFrame(ends | rest)
        return as_html(repr(self)[1:-1], shown, self.edge_count)

    @property
    def node_count(self) -> int:
        return self.nodes.height

    @property
    def edge_count(self) -> int:
        """The number of edges, before parallel ones are merged."""
        return self.edges.height

    @cached_property
    def distinct_edge_count(self) -> int:
        """The number of edges that methods see, once parallel ones are merged."""
        if "merged" in vars(self) and (self.directed or not self._has_loops):
            return int(self.merged.nnz) // (1 if self.directed else 2)
        ends = self.sources, self.targets
        ends = ends if self.directed else (np.minimum(*ends), np.maximum(*ends))
        pairs = pack(self.node_count, ends)
        pairs.sort()
        return len(pairs) - int(np.count_nonzero(pairs[1:] == pairs[:-1]))

    @property
    def edges_in_words(self) -> str:
        distinct = self.distinct_edge_count
        merged = f" ({distinct:,} distinct)" if distinct < self.edge_count else ""
        return f"{self.edge_count:,} edges{merged}"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The key spaces, in order."""
        return tuple(self.nodes[LABEL].unique(maintain_order=True))

    @cached_property
    def ids(self) -> pl.Series:
        """Each node's key, or `Label:key` where there are several key spaces."""
        keys = self.nodes[KEY]
        return (self.nodes[LABEL] + ":" + keys if len(self.labels) > 1 else keys).alias("node")

    @property
    def names(self) -> pl.Series | None:
        """Each node's display name, where some node has one."""
        names = self.nodes.get_column(NAME, default=None)
        return names if names is not None and names.count() else None

    @property
    def attributes(self) -> pl.DataFrame:
        """The node properties that the projection brought."""
        return pl.DataFrame([self.nodes[name] for name in properties_of(self.nodes)])

    def find(self, nodes: str | int | Path | Iterable[str | int | Path]) -> Array:
        """The positions of nodes, each a key, `Label:key`, a unique name or a list's `Path`."""
        wanted = nodes if isinstance(nodes, Iterable) and not isinstance(nodes, str) else [nodes]
        return np.array(positions_of(self.nodes, self.ids, wanted), dtype=np.int64)

    @cached_property
    def sources(self) -> Array:
        return self.edges[SOURCE].to_numpy()

    @cached_property
    def targets(self) -> Array:
        return self.edges[TARGET].to_numpy()

    @property
    def parallel(self) -> Parallel:
        """The rule by which parallel edges combine."""
        if self.base is not None:  # the projection's rule was for the edges along the paths
            return "merge" if self.projection.unweighted else "sum"
        if self.projection.parallel:
            return self.projection.parallel
        if (self.weight_column or self.projection.weight or self.decay) is None:
            return "merge"
        return "sum" if self.projection.weight_means == "strength" else "min"

    @property
    def weighted(self) -> bool:
        return self.parallel != "merge"

    @cached_property
    def weights(self) -> Array:
        """Of each unmerged edge, after sign and decay. Without weights, each counts 1."""
        weights = np.abs(self._stored_weights) if self.projection.sign else self._stored_weights
        if self.decay and self.weighted:
            return decayed(weights, self.decay(self.edges), distances=self._holds_distances)
        return raised_into_range(weights) if self.base and self.base.decay else weights

    @property
    def _stored_weights(self) -> Array:
        name = self.weight_column or self.projection.weight
        if name is None or self.parallel in ("merge", "count"):
            return np.ones(self.edge_count)
        weights = self.edges[name].cast(pl.Float64).to_numpy()
        missing = ~np.isfinite(weights)
        if not missing.any():
            return weights
        if self.projection.default_weight is None:
            edge = self._edge_name(self.sources[missing][0], self.targets[missing][0])
            raise InputError(
                f"The weight {name!r} is missing on {missing.sum():,} of {self.edge_count:,} "
                f"edges, such as {edge}.",
                f"Give them one with {arg('default_weight')}, or "
                + (
                    f"leave out {arg('weight')}."
                    if self.projection.weight
                    else f"add {arg('unweighted', True)}."
                ),
            )
        return np.where(missing, self.projection.default_weight, weights)

    @cached_property
    def adjacency(self) -> csr_array:
        """Strengths from row to column: 1 when unweighted, 1 / distance for distances.

        A strength of zero is no edge. Undirected, the matrix is symmetric and a loop counts twice.
        """
        doubled = self._has_loops and not self.directed
        if not (self._holds_distances or doubled or self._has_zeros):
            return self.merged
        matrix = self.merged.copy()
        if self._holds_distances:
            self._require_positive(matrix)
            np.reciprocal(matrix.data, out=matrix.data)
        if doubled:
            matrix.data[rows_of(matrix) == matrix.indices] *= 2
        if self._has_zeros:
            matrix.eliminate_zeros()
        return matrix

    @cached_property
    def transpose(self) -> csr_array:
        """`adjacency` with a row for each target."""
        return self.adjacency.T.tocsr() if self.directed else self.adjacency

    @cached_property
    def lengths(self) -> csr_array:
        """Positive lengths from row to column, without loops: 1 / strength for strengths."""
        matrix = self.merged
        if not (self.weighted or self._has_loops):
            return matrix
        kept = rows_of(matrix) != matrix.indices
        if not self.weighted:
            return keep_entries(matrix, kept)
        if not self._holds_distances:
            kept &= matrix.data != 0
        matrix = keep_entries(matrix, kept)
        self._require_positive(matrix)
        if not self._holds_distances:
            np.reciprocal(matrix.data, out=matrix.data)
        return matrix

    @cached_property
    def out_degrees(self) -> Array:
        """Row sums of `adjacency`."""
        if not self.weighted and self.adjacency is self.merged:
            return np.diff(self.merged.indptr).astype(np.float64)
        return self.adjacency @ np.ones(self.node_count)

    @cached_property
    def in_degrees(self) -> Array:
        """Column sums of `adjacency`."""
        return np.ones(self.node_count) @ self.adjacency if self.directed else self.out_degrees

    @property
    def undirected(self) -> "Network":
        """The same network with the direction of its edges ignored."""
        # A network that cached itself would stay in memory until the next full collection.
        return self._undirected if self.directed else self

    @cached_property
    def _undirected(self) -> "Network":
        return replace(self, directed=False)

    @cached_property
    def excluded_edges(self) -> pl.DataFrame:
        """The ends and types of the edges between these nodes of an excluded type or sign."""
        stored = self.base or self
        edges = stored.edges.clear() if stored.filtered_out is None else stored.filtered_out
        marked = are_excluded(edges, self.projection, stored.weight_column)
        edges = edges.filter(marked).select(SOURCE, TARGET, pl.col(TYPE).cast(pl.String))
        if self.base is None or edges.is_empty():
            return edges
        places = pl.Series(positions_in(self.nodes, stored.nodes)).cast(pl.UInt32, strict=False)
        ends = (places.gather(edges[end]).alias(end) for end in (SOURCE, TARGET))
        return edges.with_columns(ends).drop_nulls()

    @cached_property
    def excluded_pairs(self) -> csr_array:
        """True, both ways round, for the pairs that no method may offer."""
        ends = self.excluded_edges.select(SOURCE, TARGET).to_numpy().astype(np.int32)
        places = ends.ravel(), ends[:, ::-1].ravel()
        return csr_array((np.ones(ends.size, bool), places), shape=(self.node_count,) * 2)

    @cached_property
    def fingerprint(self) -> str:
        """A digest that changes when nodes, edges, weights or direction do."""
        return str(self.deferred_fingerprint)

    @cached_property
    def deferred_fingerprint(self) -> Fingerprint | str:
        return Fingerprint(self.nodes, self.merged, self.directed, self._holds_distances)

    @cached_property
    def summary(self) -> dict[str, Any]:
        return {
            "nodes": self.node_count,
            "edges": self.edge_count,
            "distinct_edges": self.distinct_edge_count,
            "directed": self.directed,
            "weighted": self.weighted,
        }

    def require_weights_in_range(self) -> None:
        """Within the range, no method's sums, products or reciprocals overflow or vanish."""
        if (edge := self._extreme_edge) is not None:
            name = self._edge_name(self.sources[edge], self.targets[edge])
            raise InputError(
                f"The weight of {name} is {self.weights[edge]:g}. To be computed with, a weight "
                f"must be 0, or between {SMALLEST_WEIGHT:g} and {LARGEST_WEIGHT:g} in size.",
                "Give the weights in another unit, or leave such edges out with "
                f"{arg('where_edge')}.",
            )

    @cached_property
    def _extreme_edge(self) -> int | None:
        return first_out_of_range(self.weights) if self.weighted else None

    def require_no_negative_weights(self, purpose: str) -> None:
        if example := self._negative_edge:
            raise NegativeWeightsError(
                f"{purpose} is not defined for negative weights, such as that of {example}.",
                ways_on(),
            )

    @cached_property
    def _negative_edge(self) -> str | None:
        return self._first_entry(self.merged, self.merged.data < 0) if self.weighted else None

    @property
    def _holds_distances(self) -> bool:
        return self.weighted and self.projection.weight_means == "distance"

    @cached_property
    def merged(self) -> csr_array:
        """One entry for each pair of nodes, in the weights' own units; zeros are kept."""
        n, parts = self.node_count, [(self.sources, self.targets)]
        # Without weights, it does no harm that a loop is its own way back.
        back = self.sources != self.targets if self.weighted else slice(None)
        if not self.directed:
            parts.append((self.targets[back], self.sources[back]))
        pairs, values = pack(n, *parts), None
        if self.weighted:
            values = np.concatenate([self.weights, self.weights[back]][: len(parts)])
        if not (self.directed and (pairs[1:] > pairs[:-1]).all()):
            pairs, values = combined(pairs, values, self.parallel)
        columns, pointers = columns_in(pairs).view(np.int32), row_starts(pairs, n)
        del pairs
        values = np.ones(len(columns)) if values is None else values
        return csr_array((values, columns, pointers), shape=(n, n))

    @cached_property
    def _has_zeros(self) -> bool:
        return self.weighted and not self.merged.data.all()

    @cached_property
    def _has_loops(self) -> bool:
        return bool((self.sources == self.targets).any())

    def _require_positive(self, matrix: csr_array) -> None:
        if example := self._first_entry(matrix, matrix.data <= 0):
            raise UndefinedError(
                f"The weight of {example} is zero or negative, and a distance must be positive.",
                f"If a weight of zero means no edge, use {arg('weight_means', 'strength')}.",
            )

    def _first_entry(self, matrix: csr_array, marked: Array) -> str | None:
        if not marked.any():
            return None
        entry = marked.argmax()
        return self._edge_name(rows_of(matrix)[entry], matrix.indices[entry])

    def _edge_name(self, source: int, target: int) -> str:
        return f"{self.ids[int(source)]} {'->' if self.directed else '-'} {self.ids[int(target)]}"


def annotated(network: Network, **fields: Any) -> Network:
    """`replace`, for what changes no edge or weight. It does not multiply out a metapath."""
    other = copy(network)
    vars(other).update(fields)
    vars(other).pop("_undirected", None)  # which has the old fields
    return other


def recording_inputs(read: Callable[P, Network]) -> Callable[P, Network]:
    """Have a function's network remember the files that the function read."""

    @wraps(read)
    def recording(*args: P.args, **kwargs: P.kwargs) -> Network:
        with guarding() as guard:
            network = read(*args, **kwargs)
        return annotated(network, inputs=frozenset(guard.inputs)) if guard.inputs else network

    return recording
