"""What is stored now, read once for a merge. Internal ids serve only until it is carried out."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl

from netcd.core.tables import KEY
from netcd.executor import spans, tracking
from netcd.store import cypher
from netcd.store.connection import Transaction
from netcd.store.merge import exact
from netcd.store.merge.claims import LABEL_PREFIX, Place, names_in, value
from netcd.store.nodes import ID, SOURCE_ID, TARGET_ID, KeySpace, identified
from netcd.store.parallel_reading import read_parts, shares
from netcd.store.schema import KEY_PROPERTY, Schema

KEYLESS = ":keyless"
"""Whether a node's `KEY` is its element id, which no manifest may hold."""

_WINDOW = 20_000
_NO_RELATIONSHIPS = pl.DataFrame(schema=dict.fromkeys([ID, SOURCE_ID, TARGET_ID], pl.Int64))


class Snapshot:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._nodes: dict[KeySpace, pl.DataFrame] = {}
        self._missing: dict[KeySpace, pl.DataFrame] = {}
        self._relationships: dict[str, tuple[pl.Series, pl.DataFrame]] = {}
        self._last_asked: dict[KeySpace, tuple[pl.Series, pl.Series]] = {}
        self._invented = 0

    def nodes(self, space: KeySpace, names: Iterable[str] = ()) -> pl.DataFrame:
        """`ID`, `KEY`, `KEYLESS` and at least these values."""
        known = self._nodes.get(space)
        lacking = [n for n in dict.fromkeys(names) if known is None or value(n) not in known]
        if known is None:
            self._nodes[space] = self._read_nodes(space, lacking)
        elif lacking:
            more = self._read_nodes(space, lacking).drop(KEY, KEYLESS)
            self._nodes[space] = known.join(more, on=ID, how="left", maintain_order="left")
        return self._nodes[space]

    def ids(self, space: KeySpace, keys: pl.Series) -> pl.Series:
        """The node of each key. One that is not stored has a number below 0, always the same."""
        if space in self._last_asked and keys.equals(self._last_asked[space][0]):
            return self._last_asked[space][1]  # a result and its last manifest often list the same
        stored = identified(self.nodes(space).select(KEY, ID))
        known = pl.concat([stored, self._missing.get(space, stored.clear())])
        ids = keys.to_frame(KEY).join(known, on=KEY, how="left", maintain_order="left")[ID]
        if not ids.has_nulls():
            self._last_asked[space] = keys, ids
            return ids
        missing = keys.filter(ids.is_null()).unique(maintain_order=True).to_frame(KEY)
        missing = missing.with_columns(self.invent(missing.height))
        self._missing[space] = pl.concat([known.slice(stored.height), missing])
        return self.ids(space, keys)

    def invent(self, count: int) -> pl.Series:
        """Numbers for what is not stored."""
        self._invented += count
        return pl.int_range(-self._invented, count - self._invented, eager=True).alias(ID)

    def with_node_ids(self, place: Place, rows: pl.DataFrame) -> pl.DataFrame:
        ends = zip(place.spaces, place.address, place.node_ids, strict=True)
        return rows.with_columns(self.ids(space, rows[key]).alias(id) for space, key, id in ends)

    def keys(self, space: KeySpace, *, reread: bool) -> pl.DataFrame:
        """`ID` and `KEY`. After nodes were created, `reread` finds those too."""
        if reread and space in self._missing:
            del self._missing[space], self._last_asked[space]
            self._nodes[space] = self._read_nodes(space, [])
        return self.nodes(space).select(ID, KEY)

    def space_of(self, label: str, *, default_key: bool = False) -> KeySpace:
        """One that was read already, or else that of the label's key."""
        key = self.schema.keys.get(label, KEY_PROPERTY if default_key else None)
        return next((s for s in self._nodes if s.label == label), KeySpace(label, key))

    def all_relationships(self, type: str, names: Iterable[str]) -> pl.DataFrame:
        text = cypher.statement("schema/relationship-sources", type=cypher.quote(type))
        sources = pl.Series(self.schema.connection.value(text), dtype=pl.Int64)
        return self.relationships(type, sources, names)

    def relationships(self, type: str, sources: pl.Series, names: Iterable[str]) -> pl.DataFrame:
        """`ID`, the ends and at least these values, of at least those from these nodes."""
        sources, names = sources.filter(sources >= 0).unique(), list(dict.fromkeys(names))
        if type in self._relationships:
            read, known = self._relationships[type]
            if sources.is_in(read.implode()).all() and set(names) <= set(names_in(known)):
                return known
            sources = pl.concat([sources, read]).unique()
            names = list(dict.fromkeys([*names, *names_in(known)]))
        found = self._read_relationships(type, sources, names)
        self._relationships[type] = sources, found
        return found

    def by_id(
        self, place: Place, ids: pl.Series, names: Sequence[str], more: dict[str, str]
    ) -> pl.DataFrame:
        """`ID`, these values, and a column for each expression about `x` in `more`."""
        columns = {ID: "id(x)"} | self._expressions(names) | more
        text = cypher.statement("merge/read-by-id", pattern=pattern(place), columns=_each(columns))
        return self._columns(text, columns, names, [{"windows": _windows(ids)}])

    def _read_nodes(self, space: KeySpace, names: Sequence[str]) -> pl.DataFrame:
        key = "null" if space.key_property is None else f"x.{cypher.quote(space.key_property)}"
        columns = {ID: "id(x)", KEY: f"toStringOrNull({key})"} | self._expressions(names)
        text = cypher.statement(
            "merge/read-nodes", labels=cypher.labels(space.label), columns=_each(columns)
        )
        asked = {"unlabelled": not space.label, "window": _WINDOW}
        parts = [asked | share for share in shares(self.schema.count_nodes(space.label))]
        nodes = self._columns(text, columns, names, parts)
        keys = nodes[KEY].cast(pl.String)
        keyless = keys.is_null()
        if keyless.any():
            ids = nodes[ID].filter(keyless)
            found = self.by_id(Place((space,)), ids, [], {KEY: "elementId(x)"})
            found = ids.to_frame().join(found, on=ID, how="left", maintain_order="left")
            keys = keys.scatter(keyless.arg_true(), found[KEY].cast(pl.String))
        return nodes.with_columns(keys, keyless.alias(KEYLESS)).drop_nulls(KEY)

    def _read_relationships(
        self, type: str, sources: pl.Series, names: Sequence[str]
    ) -> pl.DataFrame:
        if type not in self.schema.types or not len(sources):
            return _with_absent(_NO_RELATIONSHIPS, names)
        ends = {SOURCE_ID: "id(startNode(x))", TARGET_ID: "id(endNode(x))"}
        columns = {ID: "id(x)"} | ends | self._expressions(names)
        text = cypher.statement(
            "merge/read-relationships", type=cypher.quote(type), columns=_each(columns)
        )
        with tracking("Finding relationships"):
            windows = _windows(sources, _WINDOW // 4)
            return self._columns(text, columns, names, [{"windows": windows}])

    def _expressions(self, names: Sequence[str]) -> dict[str, str]:
        found = {}
        for name in names:
            if name.startswith(LABEL_PREFIX):
                label = cypher.labels(name.removeprefix(LABEL_PREFIX))
                found[value(name)] = f"CASE WHEN x{label} THEN true END"
            elif name in self.schema.properties:
                found[value(name)] = f"x.{cypher.quote(name)}"
        return found

    def _columns(
        self, text: str, columns: Iterable[str], names: Sequence[str], parts: list[dict[str, Any]]
    ) -> pl.DataFrame:
        """The statement runs once for each part of the parameters, and its windows take turns."""

        def read(transaction: Transaction, parameters: dict[str, Any]) -> list[pl.DataFrame]:
            rows = transaction.run(text, parameters)
            return [pl.DataFrame(list(map(exact.from_driver, columns, row[0]))) for row in rows]

        with self.schema.connection.transaction() as transaction:
            frames = read_parts(self.schema.connection, transaction, parts, read)
        windows = (frame for turn in zip_longest(*frames) for frame in turn if frame is not None)
        found = exact.concat([pl.DataFrame(schema=dict.fromkeys(columns, pl.Null)), *windows])
        ids = [name for name in (ID, SOURCE_ID, TARGET_ID) if name in found]
        return _with_absent(found.with_columns(pl.col(ids).cast(pl.Int64)), names)


def pattern(place: Place) -> str:
    """What binds `x` to a node or to a relationship."""
    return "()-[x]->()" if place.type else "(x)"


def _each(columns: dict[str, str]) -> str:
    """Unlike `collect`, a list comprehension keeps nulls."""
    return ", ".join(f"[x IN found | {expression}]" for expression in columns.values())


def _windows(ids: pl.Series, size: int = _WINDOW) -> list[list[int]]:
    ordered = np.sort(ids.to_numpy())
    return [ordered[start:stop].tolist() for start, stop in spans(len(ordered), size)]


def _with_absent(rows: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    return rows.with_columns(pl.lit(None).alias(value(n)) for n in names if value(n) not in rows)
