"""Edge and node frames of Polars or pandas. pandas is known by its methods, and never imported."""

import logging
from typing import Any, Unpack

import numpy as np
import polars as pl

from netcd.construct.mirrored_edges import once_each
from netcd.core.network import Network
from netcd.core.option_types import FrameOptions
from netcd.core.tables import (
    DEFAULT_LABEL,
    DEFAULT_TYPE,
    DIRECTED,
    KEY,
    LABEL,
    SOURCE,
    TARGET,
    Tables,
)
from netcd.errors import InputError, UsageError, suggest
from netcd.interop import common
from netcd.interop.values import attribute, keys_of, property_names, storable

log = logging.getLogger(__name__)

_Columns = dict[Any, pl.Series | list[Any]]
_USUAL = {
    "source": (":source", "source", "from", "src"),
    "target": (":target", "target", "to", "dst"),
    "id": (":id", "id", "node", "key"),
}


def from_frames(
    edges: Any,
    nodes: Any = None,
    *,
    source: str | None = None,
    target: str | None = None,
    id: str | None = None,
    source_label: str | None = None,
    target_label: str | None = None,
    **options: Unpack[FrameOptions],
) -> Network:
    """A network of an edge frame and a node frame, with any option of `Projection`.

    >>> import polars as pl
    >>> calls = pl.DataFrame({"caller": ["Ann", "Bob"], "callee": ["Bob", "Eve"]})
    >>> netcd.from_frames(calls, source="caller", target="callee").node_count
    3
    """
    tables = tables_from_frames(
        edges,
        nodes,
        source=source,
        target=target,
        id=id,
        source_label=source_label,
        target_label=target_label,
    )
    return common.projected(tables, options)


def tables_from_frames(
    edges: Any,
    nodes: Any = None,
    *,
    source: str | None = None,
    target: str | None = None,
    id: str | None = None,
    label: str | None = None,
    type: str = DEFAULT_TYPE,
    source_label: str | None = None,
    target_label: str | None = None,
    directed: bool | None = None,
) -> Tables:
    """Frames as tables to store. `source`, `target` and `id` name the columns that hold keys.

    With `source_label` or `target_label`, the two ends count in key spaces of their own, and
    `nodes` describes the sources unless `label` or a column `:label` says otherwise.
    """
    columns = _columns(edges)
    ends = _take(columns, "source", source), _take(columns, "target", target)
    if nodes is None:
        listed = common.node_frame(pl.Series(dtype=pl.String), [], DEFAULT_LABEL)
        ids = listed[KEY]
    else:
        ids, attributes = ids_and_attributes(nodes, id)
        listed = common.node_frame(ids, attributes, label or source_label or DEFAULT_LABEL)
    two_mode = bool(source_label or target_label)
    known = listed.select(LABEL, KEY) if two_mode else ids.to_frame(KEY)
    if not two_mode and (repeated := ids.is_duplicated()).any():
        raise InputError(
            f"Several nodes have the id {ids.filter(repeated)[0]!r}.",
            "If they are of two kinds, pass source_label and target_label.",
        )
    sides = [
        (*_distinct(keys), own or label or DEFAULT_LABEL)
        for keys, own in zip(ends, (source_label, target_label), strict=True)
    ]
    mentioned = pl.concat(
        keys.to_frame(KEY).with_columns(pl.lit(own).alias(LABEL)) for keys, _, own in sides
    )
    added = mentioned.join(known, on=known.columns, how="anti").unique().sort(LABEL, KEY)
    rows = pl.concat([known, added.select(known.columns)]).with_row_index("row")

    def positions(keys: pl.Series, codes: pl.Series, own: str) -> pl.Series:
        side = rows.filter(pl.col(LABEL) == own) if two_mode else rows
        found = keys.to_frame(KEY).join(side.select(KEY, "row"), KEY, "left", maintain_order="left")
        return found["row"].gather(codes)

    sources, targets = (positions(*side) for side in sides)
    frame = pl.DataFrame([sources.alias(SOURCE), targets.alias(TARGET), *_attributes(columns)])
    every = pl.concat([listed, added], how="diagonal")
    return common.split("data frames", every, frame, type, directed)


def _distinct(keys: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The distinct keys, and the place of each key among them, from hashing each only once."""
    coded = keys.cast(pl.Categorical(pl.Categories.random()))
    codes = coded.to_physical().to_numpy()
    rows = np.full(int(codes.max(initial=0)) + 1, -1)
    rows[codes] = np.arange(len(codes))
    used = rows >= 0
    return keys.gather(rows[used]), pl.Series((used.cumsum() - 1).astype(np.uint32).take(codes))


def to_frames(network: Network, *, merged: bool = False) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Polars frames of edges (`source`, `target`) and of nodes (`id`), with their attributes.

    Where a property has one of those three names, netcd's column starts with a colon.
    With `merged`, parallel edges are one, with the `weight` that netcd's methods use.
    """
    network = common.as_analysed(network) if merged else network
    ends = {"source": network.sources, "target": network.targets}
    edges = _frame(
        {n: network.ids.gather(e) for n, e in ends.items()}, common.edge_attributes(network)
    )
    kinds = network.nodes[LABEL].cast(pl.Categorical)
    # Without a word, edges between two modes or listed both ways would be taken as undirected, and
    # others as directed.
    two_mode = (kinds.gather(ends["source"]) != kinds.gather(ends["target"])).any()
    mutual = once_each(network.edges.select(SOURCE, TARGET)) is not None
    if not network.directed or two_mode or mutual:
        edges = edges.with_columns(pl.lit(network.directed).alias(DIRECTED))
    return edges, frame_of_nodes(network)


def frame_of_nodes(network: Network) -> pl.DataFrame:
    return _frame({"id": network.ids}, common.node_attributes(network))


def is_frame(data: Any) -> bool:
    return isinstance(data, pl.DataFrame | pl.LazyFrame) or hasattr(data, "itertuples")


def ids_and_attributes(nodes: Any, id: str | None) -> tuple[pl.Series, list[pl.Series]]:
    columns = _columns(nodes)
    return _take(columns, "id", id), _attributes(columns)


def _frame(ours: dict[str, pl.Series], attributes: list[pl.Series]) -> pl.DataFrame:
    taken = {values.name for values in attributes}
    keys = [values.alias(f":{name}" if name in taken else name) for name, values in ours.items()]
    return pl.DataFrame(keys + attributes)


def _columns(frame: Any) -> _Columns:
    """Typed columns as Polars has them, and any other as a list."""
    if not is_frame(frame):
        raise UsageError(f"Expected a Polars or pandas frame, not {frame.__class__.__name__}.")
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        whole = frame.lazy().collect()
        return {c.name: c.to_list() if c.dtype == pl.Object else c for c in whole}
    if not frame.columns.is_unique:
        name = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"The frame has several columns called {name!r}.")
    index = frame.index
    if (any(index.names) or index.dtype.kind != "i") and not set(index.names) & set(frame.columns):
        frame = frame.reset_index()
    return {name: _pandas_column(values) for name, values in frame.items()}


def _pandas_column(values: Any) -> pl.Series | list[Any]:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        return pl.Series(values.to_numpy(), nan_to_null=True)
    return values.astype(object).where(values.notna(), None).tolist()


def _take(columns: _Columns, role: str, name: str | None) -> pl.Series:
    """Remove the column of keys that has this role: the one named, a usual one, or the first."""
    if name is None:
        folded = {str(known).casefold(): known for known in reversed(columns)} | {
            known: known for known in columns
        }
        usual = [folded[word] for word in _USUAL[role] if word in folded]
        spare = [n for n in columns if str(n).casefold() not in _USUAL["target"]]
        if not usual and not spare:
            raise InputError(f"The frame has no {role} column.", f"Name it with {role}=.")
        name = (usual or spare)[0]
        if not usual:
            log.info("Taking the column %r as the %s.", name, role)
    elif name not in columns:
        raise InputError(f"There is no column {name!r}.", suggest(str(name), map(str, columns)))
    keys = _keys(columns.pop(name))
    if (absent := keys.fill_null("") == "").any():
        raise InputError(f"The column {name!r} has no key in row {absent.arg_true()[0]}, from 0.")
    return keys


def _keys(values: pl.Series | list[Any]) -> pl.Series:
    if isinstance(values, list):
        return keys_of(values)
    # pandas turns integers into floats at the first gap, and 1.0 is still the node 1.
    if values.dtype.is_float() and (values.fill_nan(None) % 1 == 0).all():
        whole = values.cast(pl.Int64, strict=False)
        values = whole if whole.count() == values.fill_nan(None).count() else values
    if values.dtype.is_integer() or values.dtype in (pl.String, pl.Categorical, pl.Enum):
        return values.cast(pl.String)
    return keys_of(storable(values).to_list())


def _attributes(columns: _Columns) -> list[pl.Series]:
    named = ((ours, columns[theirs]) for ours, theirs in property_names(columns).items())
    return [attribute(n, v) if isinstance(v, list) else storable(v).alias(n) for n, v in named]
