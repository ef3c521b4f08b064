"""Other libraries hold one set of nodes and one of edges, with labels and types as attributes."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import polars as pl

from netcd.construct import project_tables
from netcd.core.network import Network
from netcd.core.parameters import split_options
from netcd.core.projection import Projection
from netcd.core.tables import (
    DEFAULT_LABEL,
    DEFAULT_TYPE,
    DIRECTED,
    KEY,
    LABEL,
    MORE_LABELS,
    SOURCE,
    TARGET,
    TYPE,
    EdgeTable,
    NodeTable,
    Tables,
    properties_of,
)
from netcd.errors import InputError, UsageError

_FROM, _TO = ":from", ":to"


def library(name: str) -> Any:
    """A package that netcd does not depend on."""
    try:
        return import_module(name)
    except ImportError:
        raise UsageError(f"{name} is not installed.", f"Run: pip install {name}") from None


def projected(tables: Tables, options: Mapping[str, Any]) -> Network:
    if not tables.nodes:
        raise InputError(f"There are no nodes in the {tables.name}.")
    return project_tables(tables, *split_options(options, Projection))


def node_frame(ids: pl.Series, attributes: list[pl.Series], label: str) -> pl.DataFrame:
    """Nodes with `KEY` and `LABEL`. Attributes of those names go before `ids` and `label`."""
    nodes = pl.DataFrame([ids.alias(":id"), *attributes]).drop(TYPE, DIRECTED, strict=False)
    if MORE_LABELS in nodes.columns and nodes.schema[MORE_LABELS] != pl.List(pl.String):
        if nodes[MORE_LABELS].count():
            raise InputError(f"The attribute {MORE_LABELS!r} must hold lists of text.")
        nodes = nodes.drop(MORE_LABELS)
    nodes = nodes.with_columns(
        _stated(nodes, KEY, pl.col(":id")), _stated(nodes, LABEL, pl.lit(label))
    ).drop(":id")
    if nodes[KEY].has_nulls() or (nodes[KEY] == "").any():
        raise InputError("A node has an empty or missing key.", "Give it a name, or remove it.")
    if (repeated := nodes.select(LABEL, KEY).is_duplicated()).any():
        raise InputError(f"Several nodes have the key {nodes[KEY].filter(repeated)[0]!r}.")
    return nodes


def split(
    name: str, nodes: pl.DataFrame, edges: pl.DataFrame, type: str, directed: bool | None
) -> Tables:
    """Tables by label and type. The ends of `edges` are positions in a `node_frame`."""
    sources, targets = (edges[end].cast(pl.UInt32) for end in (SOURCE, TARGET))
    labels = nodes[LABEL].cast(pl.Categorical)
    said = pl.col(f"^{DIRECTED}$") if directed is None else pl.lit(directed)
    edges = edges.select(
        nodes[KEY].gather(sources).alias(SOURCE),
        nodes[KEY].gather(targets).alias(TARGET),
        _stated(edges, TYPE, pl.lit(type)),
        labels.gather(sources).alias(_FROM),
        labels.gather(targets).alias(_TO),
        pl.coalesce(said, pl.lit(None)).cast(pl.Boolean).alias(DIRECTED),
        *(edges[name] for name in properties_of(edges)),
    )
    by_label = nodes.partition_by(LABEL, as_dict=True, include_key=False)
    kinds = edges.select(TYPE, _FROM, _TO, DIRECTED)
    if edges.height and all(column.eq_missing(column[:1]).all() for column in kinds):
        by_kind = {kinds.row(0): edges.drop(kinds.columns)}  # without copying them
    else:
        by_kind = edges.partition_by(kinds.columns, as_dict=True, include_key=False)
    return Tables(
        tuple(NodeTable(label, _held(by_label[label,])) for (label,) in sorted(by_label)),
        tuple(
            EdgeTable(kind[0], kind[1], kind[2], _held(by_kind[kind]), kind[3])
            for kind in sorted(by_kind, key=str)
        ),
        name,
    )


def as_analysed(network: Network) -> Network:
    """One edge for each pair, whose only property is its combined `weight`, if it has one."""
    entries = network.merged.tocoo()
    sources, targets = entries.coords
    weights = {"weight": entries.data} if network.weighted else {}
    edges = pl.DataFrame({SOURCE: sources, TARGET: targets, **weights})
    edges = edges.with_columns(pl.lit(DEFAULT_TYPE).alias(TYPE))
    edges = edges if network.directed else edges.filter(sources <= targets)
    return Network(network.nodes, edges, network.directed)


def node_attributes(network: Network) -> list[pl.Series]:
    """The properties, and whatever the nodes' ids do not tell of their labels and keys."""
    nodes = network.nodes
    ours = {
        LABEL: network.labels != (DEFAULT_LABEL,),
        KEY: len(network.labels) > 1,
        MORE_LABELS: MORE_LABELS in nodes.columns,
    }
    return [nodes[name] for name in [*filter(ours.get, ours), *properties_of(nodes)]]


def edge_attributes(network: Network) -> list[pl.Series]:
    types = network.edges[TYPE].cast(pl.String)
    properties = [network.edges[name] for name in properties_of(network.edges)]
    return [types, *properties] if (types != DEFAULT_TYPE).any() else properties


def _stated(frame: pl.DataFrame, name: str, default: pl.Expr) -> pl.Expr:
    if name not in frame.columns:
        return default.alias(name)
    if frame.schema[name].is_nested():
        raise InputError(f"The attribute {name!r} must hold text, not lists.")
    return pl.coalesce(pl.col(name).cast(pl.String), default)


def _held(part: pl.DataFrame) -> pl.DataFrame:
    """Without the attributes that only other labels or types have."""
    return pl.DataFrame([values for values in part if values.count()])
