"""The unprepared matrix of a network: its nodes' attributes, or one of its own matrices."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd import matrices
from netcd.core.network import Array, Network
from netcd.core.tables import properties_of
from netcd.decomposition._data import Data
from netcd.errors import InputError
from netcd.features.encoding import (
    VALUES_SUFFIX,
    Block,
    Encoder,
    Kind,
    is_free_text,
    is_one_number,
    kind_of,
)
from netcd.features.matrix import chosen_properties, require_features, side_by_side
from netcd.features.options import Imputation
from netcd.mentions import arg

log = logging.getLogger(__name__)

MatrixKind = Literal[
    "adjacency",
    "biadjacency",
    "commute-cosine",
    "commute-time",
    "degree",
    "incidence",
    "laplacian",
    "normalized-adjacency",
    "normalized-laplacian",
    "power",
    "pseudoinverse",
    "walk",
    "walk-laplacian",
]


@dataclass(frozen=True)
class EdgeSource:
    """One of the network's matrices. `rows` is the label of a two-mode network's rows."""

    kind: MatrixKind
    rows: str | None
    missing: bool

    def data(self, network: Network) -> Data:
        options = {"rows": self.rows} if self.kind == "biadjacency" else {}
        matrix = getattr(matrices, self.kind.replace("-", "_"))(network, **options)
        rows = _positions(network, matrix.rows)
        columns = None if self.kind == "incidence" else _positions(network, matrix.columns)
        values = matrix.values
        if self.missing and network.projection.weight_means == "strength":
            # A weight of 0 is no edge, but it is an observation.
            graph = network.undirected if self.kind == "biadjacency" else network
            values = graph.merged[rows][:, columns]
        return Data(network, values, rows, matrix.columns, columns, missing=self.missing)


@dataclass(frozen=True)
class AttributeSource:
    """How some properties were encoded, so that those of other nodes are encoded alike."""

    kinds: Mapping[str, Kind]
    impute: Imputation | None
    middles: Mapping[str, tuple[float, float]]
    """The mean and median of each feature that is a number."""

    def data(self, network: Network) -> Data:
        known = properties_of(network.nodes)
        if absent := [name for name in self.kinds if name not in known]:
            share = "all" if len(absent) == len(self.kinds) else f"{len(absent):,}"
            what = f"The nodes lack {share} of the model's {len(self.kinds):,} attributes"
            if len(absent) == len(self.kinds) or self.impute is None:
                raise InputError(
                    f"{what}, such as {absent[0]!r}.",
                    f"Bring them with {arg('attributes')}"
                    + (
                        "."
                        if len(absent) == len(self.kinds)
                        else f", or add {arg('impute', 'mean')}."
                    ),
                )
            log.warning("%s, such as %r, which are imputed.", what, absent[0])
        nulls = [pl.lit(None).alias(name) for name in absent]
        nodes = network.nodes.with_columns(nulls)
        columns = [c for name, kind in self.kinds.items() for c in self._as(kind, nodes, name)]
        fills = {name: pair[self.impute == "median"] for name, pair in self.middles.items()}
        conformed = replace(network, nodes=nodes.with_columns(columns))
        values, features = side_by_side(Encoder(conformed, self.impute, fills).encode(self.kinds))
        return Data(network, values, np.arange(network.node_count), features)

    def _as(self, kind: Kind, nodes: pl.DataFrame, name: str) -> list[pl.Series]:
        """A property in the type that the model knew: a few nodes may read as another."""
        column = nodes[name]
        empty, listed = column.null_count() == len(column), column.dtype == pl.List
        if empty:
            column, listed = pl.Series(name, [None] * len(column)), False
        if kind == "number" and is_one_number(column):
            return [column]
        if kind in ("category", "words", "terms") and not listed:
            return [column.cast(pl.String)]
        if kind == "items":
            return [column if listed else column.reshape((-1, 1)).arr.to_list().list.drop_nulls()]
        if kind == "amounts" and (empty or kind_of(nodes, name) == kind):
            names = [name, name + VALUES_SUFFIX] * empty
            return [column.cast(pl.List(pl.Float64)).alias(each) for each in names]
        if kind == "vector":
            width = sum(feature.rpartition("[")[0] == name for feature in self.middles)
            if empty:
                return [pl.Series(name, [[np.nan] * width] * len(column))]
            if kind_of(nodes, name) == kind and column.list.len().max() == width:
                return [column]
        wanted = {
            "number": "a number",
            "vector": "a list of as many numbers",
            "amounts": f"a list beside {name + VALUES_SUFFIX!r}",
        }
        raise InputError(
            f"The attribute {name!r} differs in kind from the one that the model was fitted to.",
            f"It must be {wanted.get(kind, 'text')}.",
        )


def encoded(
    network: Network, patterns: Sequence[str], impute: Imputation | None
) -> tuple[Data, AttributeSource]:
    nodes, names = network.nodes, chosen_properties(network, patterns)
    kinds = {name: "terms" if is_free_text(nodes[name]) else kind_of(nodes, name) for name in names}
    for name in (name for name in names if kinds[name] == "terms"):
        log.info("%r is free text, so its words are counted.", name)
    blocks = Encoder(network, impute).encode(kinds)
    values, features = side_by_side(blocks)
    require_features(features, names)
    middles = {name: pair for block in blocks for name, pair in _middles(block).items()}
    data = Data(network, values, np.arange(network.node_count), features)
    return data, AttributeSource(kinds, impute, middles)


def aligned(data: Data, columns: pl.Series) -> Data:
    """With just these columns. Those that it lacks are empty."""
    if data.columns.equals(columns):
        return data
    place_of = {name: place for place, name in enumerate(columns)}
    places = np.array([place_of.get(name, -1) for name in data.columns], np.int64)
    entries = csr_array(data.values).tocoo()
    known = places[entries.col] >= 0
    if len(unseen := np.unique(entries.col[~known])):
        log.warning(
            "Left out what the model has not seen: %s, such as %r.",
            "1 column" if len(unseen) == 1 else f"{len(unseen):,} columns",
            data.columns[int(unseen[0])],
        )
    cells = entries.data[known], (entries.row[known], places[entries.col[known]])
    values = csr_array(cells, shape=(data.shape[0], len(columns)))
    return replace(data, values=values, columns=columns, column_nodes=None)


def _middles(block: Block) -> dict[str, tuple[float, float]]:
    if block.gaps is None:
        return {}
    found = {}
    for name, column, gaps in zip(block.names, block.values.T, block.gaps.T, strict=True):
        seen = column[~gaps] if gaps.any() and not gaps.all() else column
        mostly_zero = 2 * np.count_nonzero(seen) < len(seen)  # which spares sorting word counts
        found[name] = float(seen.mean()), 0.0 if mostly_zero else float(np.median(seen))
    return found


def _positions(network: Network, ids: pl.Series) -> Array:
    """Of ids in the network's own order."""
    return np.flatnonzero(network.ids.is_in(ids.implode()).to_numpy())
