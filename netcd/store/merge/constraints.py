"""Holds planned changes against the user's constraints and indexes, before any is made."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from netcd.core.tables import KEY
from netcd.errors import ConflictError
from netcd.mentions import arg
from netcd.store import cypher
from netcd.store.merge import exact
from netcd.store.merge.changes import SIZE, Changes, holding
from netcd.store.merge.claims import LABEL_PREFIX, Place, value
from netcd.store.merge.rule import NEW, NOW
from netcd.store.merge.snapshot import Snapshot
from netcd.store.nodes import ID, KeySpace
from netcd.store.schema import Schema

LONGEST_INDEXED = 8_000
"""In bytes. Neo4j's index takes little more."""

_HINT = "Nothing was done. Mend the data, or change the schema."
_TYPES = {"STRING": pl.String, "INTEGER": pl.Int64, "FLOAT": pl.Float64, "BOOLEAN": pl.Boolean}


def check(snapshot: Snapshot, changes: Mapping[Place, Changes]) -> None:
    """Also plans the release of unique values that pass from one holder to another."""
    schema = snapshot.schema
    for place, planned in changes.items():
        if planned.created.height and not place.type:
            keys = _typed_keys(schema, place.spaces[0], planned.created[KEY])
            planned.created = planned.created.with_columns(keys)
    for rule in [*schema.constraints, *(i for i in schema.indexes if i["type"] == "RANGE")]:
        concerned = {
            place: planned
            for place, planned in changes.items()
            if (not place.type if rule["on_nodes"] else place.type == rule["token"])
        }
        _Rule(snapshot, rule, concerned).check()


def _typed_keys(schema: Schema, space: KeySpace, keys: pl.Series) -> pl.Series:
    """New keys take the type of the stored ones. Those of communities are whole numbers."""
    name = str(space.key_property)
    if space.label in schema.community_labels:
        return keys.cast(pl.Int64).alias(value(name))
    slots = {"labels": cypher.labels(space.label), "property": cypher.quote(name)}
    types = schema.connection.value(cypher.statement("schema/key-types", **slots))
    types = {text.removesuffix(" NOT NULL") for text in types}
    if not types or "STRING" in types:
        return keys.alias(value(name))
    numbers = keys.cast(pl.Int64 if types == {"INTEGER"} else pl.Float64, strict=False)
    unfit = keys.filter(numbers.cast(pl.String).ne_missing(keys) | bool(types - _TYPES.keys()))
    if len(unfit):
        raise ConflictError(
            f"The stored {space.label} nodes have {name!r} as {' or '.join(sorted(types))}, which "
            f"the id {unfit[0]!r} is not.",
            f"Name another property with {arg('key')}, or another {arg('label')}.",
        )
    return numbers.alias(value(name))


class _Rule:
    """One constraint or index, with the changes that may concern it."""

    def __init__(self, snapshot: Snapshot, rule: Any, changes: Mapping[Place, Changes]) -> None:
        self._snapshot, self._rule, self._changes = snapshot, rule, changes
        self._names: list[str] = rule["properties"]
        self._columns = [value(name) for name in self._names]

    def check(self) -> None:
        kind, created = self._rule["type"], self._created()
        changed = any(name in c.changed for c in self._changes.values() for name in self._names)
        unique = "UNIQUENESS" in kind or "KEY" in kind
        required = "EXISTENCE" in kind or "KEY" in kind
        if not (
            changed or (created.height and (required or any(c.count() for c in created[:, 1:])))
        ):
            return
        stored = self._stored() if changed or unique else created.clear()
        after = exact.concat([self._with_changes(stored), created])
        whole = after.drop_nulls(self._columns)
        if required and whole.height < after.height:
            self._refuse(f"{after.height - whole.height:,} would lack {self._names}", None)
        if unique:
            repeated = whole.filter(pl.struct(self._columns).is_duplicated())
            self._refuse(f"{repeated.height:,} would share a value", repeated)
            self._release(stored.drop_nulls(self._columns), whole)
        if kind == "RANGE":
            texts = [c.str.len_bytes() for c in whole[:, 1:] if c.dtype == pl.String]
            long = whole.filter(pl.sum_horizontal(0, *texts) > LONGEST_INDEXED)
            self._refuse(f"{long.height:,} would exceed {LONGEST_INDEXED:,} bytes", long)
        elif _TYPES.get(self._rule["propertyType"]) not in (None, whole.dtypes[1]):
            self._refuse(f"its type must be {self._rule['propertyType']}", whole)

    def _refuse(self, what: str, rows: pl.DataFrame | None) -> None:
        if rows is None or rows.height:
            rule = self._rule
            kind = "index" if rule["type"] == "RANGE" else "constraint"
            example = "" if rows is None else f": one {holding(self._names[0], rows[-1:, 1])}"
            raise ConflictError(
                f"The {kind} {rule['name']!r} on {rule['token']} refuses this, since "
                f"{what}{example}.",
                _HINT,
            )

    def _selected(self, rows: pl.DataFrame) -> pl.DataFrame:
        return exact.comparable([rows], self._columns)[0].select(ID, *self._columns)

    def _created(self) -> pl.DataFrame:
        token, found = self._rule["token"], [self._selected(pl.DataFrame(schema={ID: pl.Int64}))]
        for place, planned in self._changes.items():
            rows, flag = planned.created, value(LABEL_PREFIX + token)
            if not place.type and place.labels != [token]:
                rows = rows.drop_nulls(flag) if flag in rows else rows.clear()
            if rows.height:
                found.append(self._selected(rows.with_columns(pl.lit(-1, pl.Int64).alias(ID))))
        return exact.concat(found)

    def _stored(self) -> pl.DataFrame:
        snapshot, token = self._snapshot, self._rule["token"]
        if self._rule["on_nodes"]:
            return self._selected(snapshot.nodes(snapshot.space_of(token), self._names))
        return self._selected(snapshot.all_relationships(token, self._names))

    def _with_changes(self, rows: pl.DataFrame) -> pl.DataFrame:
        for planned in self._changes.values():
            if planned.removed.height:
                rows = rows.join(planned.removed, on=ID, how="anti")
            for name in planned.changed.keys() & set(self._names):
                column = value(name)
                new = planned.changed[name].select(ID, pl.col(NEW).alias(column))
                parts = rows.join(new, on=ID, how="anti"), rows.drop(column).join(new, on=ID)
                rows = exact.concat(parts)
        return rows

    def _release(self, stored: pl.DataFrame, after: pl.DataFrame) -> None:
        stored, after = exact.comparable([stored, after], self._columns)
        passing = stored.join(after, on=self._columns).filter(pl.col(ID) != pl.col(f"{ID}_right"))
        passes = pl.col(ID).is_in(passing[ID].implode())
        for place, planned in self._changes.items():
            for name in self._names if passing.height else []:
                found = [planned.released[name]] if name in planned.released else []
                if name in planned.changed:
                    found.append(planned.changed[name].filter(passes))
                    emptied = pl.when(~passes).then(NOW).alias(NOW)
                    planned.changed[name] = planned.changed[name].with_columns(emptied)
                if (column := value(name)) in planned.removed:
                    held = passes & pl.col(column).is_not_null()
                    going = planned.removed.filter(held)
                    found.append(going.select(ID, *place.address, pl.col(column).alias(NOW)))
                    planned.removed = planned.removed.with_columns(
                        pl.when(~held).then(column).alias(column),
                        pl.col(SIZE) - held.cast(pl.Int64),
                    )
                if found:
                    rows = exact.concat(found).drop_nulls(NOW)
                    planned.released[name] = rows.with_columns(pl.lit(None).alias(NEW))
