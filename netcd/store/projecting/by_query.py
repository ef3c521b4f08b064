"""Reads the network that a user's query gives: its edges, then the nodes at their ends."""

import logging
import re
from collections import Counter

import polars as pl

from netcd.construct import names as naming
from netcd.core.network import Origin
from netcd.core.projection import Projection
from netcd.core.tables import (
    DEFAULT_LABEL,
    DEFAULT_TYPE,
    DIRECTED,
    KEY,
    LABEL,
    NAME,
    SOURCE,
    TARGET,
    TYPE,
)
from netcd.errors import EmptyError, InputError, UsageError
from netcd.executor import tracking
from netcd.mentions import arg
from netcd.store import cypher
from netcd.store.connection import Transaction
from netcd.store.nodes import ID
from netcd.store.projecting.by_label import Extraction
from netcd.store.projecting.edge_query import run_edge_query
from netcd.store.projecting.keys import KeyChoice
from netcd.store.records import RESERVED_LABELS
from netcd.store.schema import Schema

log = logging.getLogger(__name__)


class QueryExtraction(Extraction):
    """The labels are known only once the query has run."""

    def __init__(self, schema: Schema, projection: Projection) -> None:
        self.schema, self.projection = schema, projection
        self._stated = [*filter(None, [projection.source_label, projection.target_label])]
        naming.require_known("label", self._stated, schema.labels)
        naming.require_known("relationship type", projection.exclude_types, schema.types)
        self.labels, self.types = sorted(set(self._stated)), []
        self.keys = KeyChoice(schema, projection.keys if self.labels else (), self.labels)
        self._ends = pl.DataFrame()
        """What the query returned of each node: `ID`, or `LABEL` and `KEY`."""

    def read(self, transaction: Transaction) -> tuple[pl.DataFrame, pl.DataFrame]:
        projection = self.projection
        with tracking("Running the query"):
            edges = run_edge_query(
                self.schema.connection, projection.cypher or "", projection.parameters
            )
        naming.properties_matching("column", naming.edge_patterns(projection), edges.columns[2:])
        edges = edges.with_columns(
            self._named(transaction, c) for c in edges if c.dtype == pl.Struct
        )
        if edges[SOURCE].dtype == pl.String:
            labels = self._stated or [DEFAULT_LABEL] * 2
            ends = [
                edges.select(pl.lit(label).alias(LABEL), pl.col(end).alias(KEY))
                for label, end in zip(labels, (SOURCE, TARGET), strict=True)
            ]
        else:
            ends = [edges[end].alias(ID).to_frame() for end in (SOURCE, TARGET)]
        self._ends = pl.concat(ends).drop_nulls().unique()
        with tracking("Reading nodes"):
            nodes = self._by_id(transaction) if ID in self._ends else self._by_key(transaction)

        on = self._ends.columns
        rows = nodes.select(on).with_row_index("row")
        positions = (
            end.join(rows, on, how="left", maintain_order="left")["row"].alias(name)
            for end, name in zip(ends, (SOURCE, TARGET), strict=True)
        )
        edges = edges.with_columns(
            *positions,
            pl.lit(DEFAULT_TYPE, pl.Categorical).alias(TYPE),
            pl.lit(None, pl.Boolean).alias(DIRECTED),
        ).drop_nulls([SOURCE, TARGET])
        if ID in nodes.columns:  # keys of no stored node come last, so the others keep their rows
            return nodes.drop(ID), self._with_excluded(transaction, nodes.drop_nulls(ID), edges)
        if projection.exclude_types:
            raise UsageError(
                f"The query returns keys, which do not say where {arg('exclude_types')}'s edges "
                "are.",
                f"Return the nodes themselves, or add {arg('source_label')} and "
                f"{arg('target_label')}.",
            )
        return nodes, edges

    def origin(self, pin: object, nodes: pl.DataFrame) -> Origin | None:
        """Keys without labels lead to no stored node."""
        return super().origin(pin, nodes) if self.labels else None

    def _selected(self, transaction: Transaction, nodes: pl.DataFrame) -> pl.DataFrame:
        return nodes.join(self._ends, self._ends.columns, how="semi")

    def _named(self, transaction: Transaction, column: pl.Series) -> pl.Series:
        """A further column of nodes as text: the name where it is unique, and else with the key."""
        keys = tuple(key for key in self.projection.keys if "=" in key)
        others = QueryExtraction(self.schema, Projection(cypher=self.projection.cypher, keys=keys))
        ids = column.struct.field(ID)
        others._ends = ids.drop_nulls().unique().to_frame()
        nodes = others._by_id(transaction)
        text = nodes[KEY] if nodes[LABEL].n_unique() == 1 else nodes[LABEL] + ":" + nodes[KEY]
        if NAME in nodes.columns:
            names = nodes[NAME]
            unique = names.is_unique() & ~names.is_in(text.implode()) | (names == text)
            text = names.zip_with(unique.fill_null(False), names + " (" + text + ")").fill_null(
                text
            )
        return ids.replace_strict(nodes[ID], text, default=None).alias(column.name)

    def _by_id(self, transaction: Transaction) -> pl.DataFrame:
        ids = self._ends[ID].sort().to_list()
        query, schema = self.projection.cypher or "", self.schema
        on_hierarchy = any(_names(query, type) for type in schema.community_types)
        communities = () if on_hierarchy else schema.community_labels.difference(self._stated)
        hidden = {n for n in (*RESERVED_LABELS, *communities) if not _names(query, n)}
        label_sets = [
            (set(labels) or {""}, count)
            for labels, count in transaction.run(cypher.statement("read/label-sets"), ids=ids)
            if hidden.isdisjoint(labels)
        ]
        if not label_sets:
            raise EmptyError("The query returns no nodes.", "Try it with `netcd query`.")
        others = sum(count for labels, count in label_sets if labels.isdisjoint(self._stated))
        if self._stated and others:
            raise InputError(
                f"{others:,} of the query's nodes are not labelled {' or '.join(self.labels)}.",
                f"Leave out {arg('source_label')} and {arg('target_label')}: nodes bring their "
                "own.",
            )
        self.labels = self.labels or self._covering(label_sets)
        self.keys = KeyChoice(self.schema, self.projection.keys, self.labels)
        return self._read_nodes(transaction)

    def _covering(self, label_sets: list[tuple[set[str], int]]) -> list[str]:
        """Few labels that every node has one of: those with a key first, then the commonest."""
        keyed = {*self.schema.keys, *(key.rpartition("=")[0] for key in self.projection.keys)}
        chosen = []
        while label_sets:
            counts: Counter[str] = Counter()
            for labels, count in label_sets:
                counts.update(dict.fromkeys(labels, count))
            chosen.append(min((label not in keyed, -n, label) for label, n in counts.items())[2])
            label_sets = [entry for entry in label_sets if chosen[-1] not in entry[0]]
        return sorted(chosen)

    def _by_key(self, transaction: Transaction) -> pl.DataFrame:
        projection = self.projection
        if not self.labels:
            asked = {*projection.attributes, *projection.optional_attributes} - {"*"}
            if projection.keys or projection.where_node or asked:
                raise UsageError(
                    "The query returns keys, which do not say where a node's properties are.",
                    f"Return the nodes themselves, or add {arg('source_label')} and "
                    f"{arg('target_label')}.",
                )
            return self._ends
        stored = self._read_nodes(transaction)
        strangers = self._ends.join(stored, [LABEL, KEY], how="anti").sort(LABEL, KEY)
        for (label,), part in strangers.group_by(LABEL, maintain_order=True):
            key = self.keys.properties.get(label, "element id")
            message = (
                f"{part.height:,} of the query's keys, such as {part[KEY][0]!r}, "
                f"are not the {key} of any {label} node."
            )
            if label not in stored[LABEL]:
                raise InputError(
                    message, f"Say which property they are: {arg('keys', {label: 'PROPERTY'})}."
                )
            log.warning("%s", message)
        return pl.concat([stored, strangers], how="diagonal")


def _names(query: str, name: str) -> bool:
    return cypher.quote(name) in query or bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", query))
