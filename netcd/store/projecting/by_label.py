"""Reads the nodes and relationships that a projection selects by label and type."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from netcd.construct import NO_EDGES, conditions, metapaths
from netcd.construct import names as naming
from netcd.construct.metapath_syntax import MetapathStep, labels_along, parse_metapath
from netcd.core.columns import stack
from netcd.core.network import Array, Origin
from netcd.core.projection import Projection
from netcd.core.tables import DIRECTED, LABEL, MORE_LABELS, NAME, SOURCE, TARGET, TYPE
from netcd.errors import EmptyError, UsageError
from netcd.executor import tracking
from netcd.mentions import arg
from netcd.store import cypher
from netcd.store.by_id import RowsById
from netcd.store.connection import Transaction
from netcd.store.nodes import ID, KeySpace
from netcd.store.parallel_reading import read_parts
from netcd.store.projecting.attributes import Attributes
from netcd.store.projecting.computed import computed_from_edges
from netcd.store.projecting.edge_windows import edge_windows
from netcd.store.projecting.keys import KeyChoice
from netcd.store.projecting.sizing import check_memory_to_read
from netcd.store.records import RESERVED_LABELS, RUN_LABEL
from netcd.store.schema import KEY_PROPERTY, Schema
from netcd.store.values import stored_column


class Extraction:
    """Plans a projection against the schema, so that a wrong name fails before any work."""

    def __init__(self, schema: Schema, projection: Projection) -> None:
        self.schema = schema
        self.projection = projection
        labelled = any(map(schema.count_nodes, schema.labels))
        if not labelled and schema.count_nodes("") <= sum(map(schema.count_nodes, RESERVED_LABELS)):
            raise EmptyError(
                "The database holds no nodes.",
                "Load some with `netcd import FILE`, or read a file directly with "
                f"{arg('file', python='`netcd.read`')}.",
            )
        if projection.source_label or projection.target_label:
            raise UsageError(
                f"{arg('source_label')} and {arg('target_label')} go with "
                f"{arg('file', python='`netcd.read`')} or "
                f"{arg('cypher')}.",
                f"Select stored nodes with {arg('labels')}.",
            )
        naming.require_known("label", set(projection.labels) - {RUN_LABEL}, schema.labels)
        named = (*projection.types, *projection.exclude_types)
        naming.require_known("relationship type", named, schema.types)
        steps = None if projection.metapath is None else parse_metapath(projection.metapath)
        left_out = schema.result_types
        if schema.community_labels & {*projection.labels, *(labels_along(steps) if steps else ())}:
            left_out -= schema.community_types
        left_out.update(projection.exclude_types)
        self.types = list(dict.fromkeys(projection.types)) or [
            type for type in schema.types if type not in left_out
        ]
        self.labels = sorted(set(projection.labels)) or self._labels_by_default()
        if steps is not None:
            self._narrow_to(steps)
        self.keys = KeyChoice(schema, projection.keys, self.labels)

    def origin(self, pin: object, nodes: pl.DataFrame) -> Origin | None:
        computed = computed_from_edges(self.schema.history, nodes, self.types)
        return Origin(self.keys.properties, pin if self.keys.keyless else None, computed)

    def _narrow_to(self, steps: list[MetapathStep]) -> None:
        """Take only the labels of a metapath, and the types that may fit its steps."""
        unstated = () if self.projection.labels else self.schema.community_labels
        naming.require_known("label", labels_along(steps), {*self.labels, *unstated} - {""})
        named = {step.type for step in steps if step.type}
        known = self.projection.types or self.schema.types
        naming.require_known("relationship type", named, known)
        self.labels = labels_along(steps)
        untyped = [step for step in steps if not step.type]
        pairs = [(s.start, s.end) for step in untyped for s in (step, step.mirrored)]
        ends = self.schema.ends
        fitting = (t for t in self.types for a, b in pairs if a in ends[t][0] and b in ends[t][1])
        self.types = sorted(named.union(fitting))

    def _labels_by_default(self) -> list[str]:
        """Those that the selected types touch, or else all. The empty one is for no label.

        Communities count only at an end of a type where there is nothing else.
        """
        types, hidden = self.projection.types, self.schema.community_labels
        ends = (end - hidden or end for type in types for end in self.schema.ends[type])
        labels = sorted({label for end in ends for label in end})
        if any(map(self.schema.has_unlabelled_end, types)):
            labels.append("")
        return labels or [label for label in (*self.schema.labels, "") if label not in hidden]

    def read(self, transaction: Transaction) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Nodes and edges as `assemble` takes them.

        No id passes to another node while the transaction is open.
        """
        check_memory_to_read(self.schema, self.labels, self.types)
        with tracking("Reading nodes"):
            nodes = self._read_nodes(transaction)
        edges = self._read_edges(transaction, nodes, self.types, self._edge_properties)
        return nodes.drop(ID), self._with_excluded(transaction, nodes, edges)

    def _with_excluded(
        self, transaction: Transaction, nodes: pl.DataFrame, edges: pl.DataFrame
    ) -> pl.DataFrame:
        """Of an excluded type only the ends are read, so that no link is suggested there."""
        if not (types := sorted(set(self.projection.exclude_types) - set(self.types))):
            return edges
        return stack([edges, self._read_edges(transaction, nodes, types, lambda types: [])])

    def _read_nodes(self, transaction: Transaction) -> pl.DataFrame:
        attributes = Attributes(self.schema, self.labels, self.projection)
        all_labels = "*" in self.projection.attributes or self.projection.metapath
        labels = {MORE_LABELS: "labels(n)"} if all_labels else {}
        frames = []
        for space, also_labelled in self.keys.sources():
            others = sorted(set(self.schema.properties) - {space.key_property})
            names = naming.name_properties(others)
            display = {NAME: cypher.text_of("n", names)} if names else {}
            expressions = display | labels | attributes.expressions(space.label)
            frame = space.read(self.schema, transaction, expressions, also_labelled=also_labelled)
            frame = attributes.unpacked(space.label, frame)
            frames.append(frame.with_columns(pl.lit(space.label).alias(LABEL)))
        nodes = attributes.in_order(stack(frames))
        if NAME in nodes.columns:
            nodes = nodes.with_columns(pl.col(NAME).cast(pl.String).replace("", None))
        if sum(not frame.is_empty() for frame in frames) > 1:
            nodes = nodes.unique(ID, keep="first", maintain_order=True)
        nodes = _without_own_label(self._selected(transaction, nodes))
        self.keys.check(nodes)
        return nodes

    def _selected(self, transaction: Transaction, nodes: pl.DataFrame) -> pl.DataFrame:
        """Without the communities that came in under a further label, which nobody named."""
        if not (self.projection.labels or self.projection.types or self.projection.metapath):
            for label in self.schema.community_labels:
                communities = KeySpace(label, KEY_PROPERTY).read(self.schema, transaction)
                nodes = nodes.join(communities, on=ID, how="anti", maintain_order="left")
        return nodes

    def _read_edges(
        self,
        transaction: Transaction,
        nodes: pl.DataFrame,
        types: Sequence[str],
        properties_on: Callable[[Sequence[str]], list[str]],
    ) -> pl.DataFrame:
        starts = {type: self._possible_sources(type, nodes) for type in types}
        starts = {type: ids for type, ids in starts.items() if len(ids)}
        properties = properties_on(list(starts))

        rows = RowsById(nodes[ID])
        frames = [NO_EDGES]
        windows = {t: edge_windows(self.schema, transaction, t, ids) for t, ids in starts.items()}
        total = sum(len(parts) for _, parts in windows.values())
        with tracking("Reading relationships", total) as advance:
            for type, (query, parts) in windows.items():
                text = cypher.statement(
                    query,
                    type=cypher.quote(type),
                    columns=cypher.collected(cypher.value_of("r", name) for name in properties),
                )
                read = partial(_read_window, text, properties, rows)
                edges = stack(read_parts(self.schema.connection, transaction, parts, read, advance))
                frames.append(
                    self._with_kind(edges.drop_nulls([SOURCE, TARGET]), type, nodes[LABEL])
                )
        return stack(frames)

    def _edge_properties(self, types: Sequence[str]) -> list[str]:
        patterns, where = naming.edge_patterns(self.projection), self.projection.where_edge
        if not (patterns or where):
            return []
        known = self.schema.edge_properties(types, [*patterns, *conditions.names_in(where)])
        if self.projection.metapath is not None:
            where = metapaths.conditions_on_edges(where, known)
        tested = conditions.properties_used("edge property", where, known).values()
        return naming.properties_matching("edge property", [*patterns, *tested], known)

    def _possible_sources(self, type: str, nodes: pl.DataFrame) -> Array:
        labels, _ = self.schema.ends[type]
        if labels:
            nodes = nodes.select(ID, LABEL).filter(pl.col(LABEL).is_in([*labels, ""]))
        return np.sort(nodes[ID].to_numpy())

    def _with_kind(self, edges: pl.DataFrame, type: str, labels: pl.Series) -> pl.DataFrame:
        """Add the type, and the direction that an import stated."""
        directed = pl.lit(None, pl.Boolean)
        for (stored_type, source, target), said in self.schema.history.directions.items():
            if stored_type == type and said is not None:
                between = (labels == source).gather(edges[SOURCE])
                between &= (labels == target).gather(edges[TARGET])
                directed = pl.when(between).then(said).otherwise(directed)
        return edges.with_columns(
            pl.lit(type, pl.Categorical).alias(TYPE), directed.alias(DIRECTED)
        )


def _without_own_label(nodes: pl.DataFrame) -> pl.DataFrame:
    if MORE_LABELS not in nodes.columns:
        return nodes
    labels = pl.col(MORE_LABELS).cast(pl.List(pl.String))
    others = labels.list.set_difference(pl.concat_list(LABEL)).list.sort()
    nodes = nodes.with_columns(pl.when(others.list.len() > 0).then(others))
    return nodes if nodes[MORE_LABELS].count() else nodes.drop(MORE_LABELS)


def _read_window(
    text: str,
    properties: Sequence[str],
    rows: RowsById,
    transaction: Transaction,
    window: dict[str, Any],
) -> pl.DataFrame:
    """An end outside the selection, or newer than the pass over nodes, has no row."""
    sources, targets, *columns = transaction.run(text, window).value()[0]
    ends = pl.Series(SOURCE, sources, pl.Int64), pl.Series(TARGET, targets, pl.Int64)
    return pl.DataFrame([*map(rows.of, ends), *map(stored_column, properties, columns)])
