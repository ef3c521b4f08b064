"""Neo4j's vector indexes over written properties. Only those on a run's record are netcd's."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields
from itertools import count, product
from typing import Any, Literal, get_args

from netcd.errors import ConflictError, UsageError, suggest
from netcd.executor import tracking
from netcd.mentions import arg
from netcd.store import cypher
from netcd.store.connection import Connection
from netcd.store.records import Record
from netcd.store.schema import Schema

Similarity = Literal["euclidean", "cosine"]

MOST_DIMENSIONS = 4096
"""Neo4j's limit."""


@dataclass(frozen=True)
class VectorIndex:
    name: str
    label: str
    property: str
    dimensions: int | None
    similarity: str

    def __str__(self) -> str:
        return f"the vector index {self.name} ({self.dimensions} dimensions, {self.similarity})"


def on_record(records: Sequence[Record]) -> set[VectorIndex]:
    """For each label and property, the index that the latest write to them left netcd with."""
    found: dict[tuple[str, str], list[VectorIndex]] = {}
    for record in (record for record in records if record.status != "undone"):
        listed = [VectorIndex(**stored) for stored in record.details.get("indexes", [])]
        if record.kind == "properties" and record.status in ("finished", "dropped"):
            for place in _places(record):
                found.pop(place, None)
        if record.status == "dropped":
            continue
        for index in listed:  # an unfinished write may not have got to dropping the one before
            found.setdefault((index.label, index.property), []).append(index)
    return {index for indexes in found.values() for index in indexes}


def left_by(schema: Schema, record: Record) -> list[VectorIndex]:
    """netcd's indexes on the properties that a write stored, unless a later write took them on."""
    writes = [r for r in schema.history.records if r.kind == "properties" and r.id >= record.id]
    later = (_places(run) for run in writes[1:] if run.status != "undone")
    places = _places(record).difference(*later) if record in writes else set()
    ours = {i for i in on_record(schema.history.records) if (i.label, i.property) in places}
    return existing(schema.connection, ours)


def existing(connection: Connection, indexes: Collection[VectorIndex]) -> list[VectorIndex]:
    rows = connection.run(cypher.statement("schema/vector-indexes")) if indexes else []
    return [index for index in _on_vectors(rows) if index in indexes]


def create(connection: Connection, index: VectorIndex) -> None:
    text = cypher.statement(
        "schema/make-vector-index",
        name=cypher.quote(index.name),
        labels=cypher.labels(index.label),
        property=cypher.quote(index.property),
    )
    _commit(connection, text, asdict(index))


def drop(connection: Connection, index: VectorIndex) -> None:
    _commit(connection, cypher.statement("schema/drop-index", name=cypher.quote(index.name)), {})


def _places(record: Record) -> set[tuple[str, str]]:
    listed = ((index["label"], index["property"]) for index in record.details.get("indexes", []))
    return {*product(record.labels, record.properties), *listed}


def _on_vectors(rows: Sequence[Any]) -> list[VectorIndex]:
    keys = [field.name for field in fields(VectorIndex)]
    return [VectorIndex(*row.values(*keys)) for row in rows if row["on_vectors"]]


def require_indexable(similarity: str, dimensions: int | None) -> None:
    if similarity not in get_args(Similarity):
        hint = suggest(str(similarity), get_args(Similarity))
        raise UsageError(f"vector_index cannot be {similarity!r}.", hint)
    if dimensions and dimensions > MOST_DIMENSIONS:
        raise UsageError(
            f"A vector index takes at most {MOST_DIMENSIONS:,} dimensions, not {dimensions:,}.",
            f"Ask for fewer, or leave out {arg('vector_index')}.",
        )


class IndexPlan:
    """Works out, without changing anything, which indexes a write keeps, drops and creates.

    `labels` get vectors of `dimensions` if those are known, and `scope` is what the write replaces.
    An index of netcd's follows its property, whether or not `similarity` asks for one again.
    """

    def __init__(
        self,
        schema: Schema,
        names: Sequence[str],
        labels: Collection[str],
        scope: Collection[str],
        dimensions: int | None,
        similarity: Similarity | None,
    ) -> None:
        self._connection = schema.connection
        self.kept: list[VectorIndex] = []
        self.created: list[VectorIndex] = []
        self.dropped: list[VectorIndex] = []
        self._borrowed: list[VectorIndex] = []
        if similarity is not None:
            require_indexable(similarity, dimensions)
            if "" in labels:
                raise UsageError("A vector index needs nodes with a label.", f"Add {arg('label')}.")
        self._ours = {
            index for index in on_record(schema.history.records) if index.property in names
        }
        if not (similarity or self._ours):
            return
        rows = self._connection.run(cypher.statement("schema/vector-indexes"))
        self._taken = {row["name"] for row in rows}
        self._failed = {row["name"] for row in rows if row["failed"]}
        existing = {(index.label, index.property): index for index in _on_vectors(rows)}
        for label, name in product(sorted({*labels, *scope}), names):
            old, asked = existing.get((label, name)), similarity if label in labels else None
            if old and old not in self._ours:
                self._borrow(old, dimensions, asked)
            elif wanted := asked or (old and old.similarity):
                self._plan_own(old, label, name, dimensions, wanted)

    @property
    def owned(self) -> list[dict[str, Any]]:
        """For the run's record, on which they go before they are created."""
        return [asdict(index) for index in (*self.kept, *self.created)]

    @property
    def changes(self) -> tuple[tuple[str, VectorIndex], ...]:
        kinds = {"drop": self.dropped, "create": self.created, "keep": self.kept + self._borrowed}
        return tuple((kind, index) for kind, indexes in kinds.items() for index in indexes)

    def drop_outdated(self) -> None:
        for index in self.dropped:
            drop(self._connection, index)

    def complete(self) -> None:
        """After the values, since filling an index at once is faster than node by node."""
        for index in self.created:
            create(self._connection, index)
        for index in (*self.created, *self.kept, *self._borrowed):
            with tracking("Indexing"):
                self._connection.run(cypher.statement("schema/await-index"), name=index.name)

    def _borrow(self, index: VectorIndex, dimensions: int | None, asked: str | None) -> None:
        """Neo4j allows one vector index on a property, so another's serves or is in the way."""
        if not asked:
            return
        fits = not dimensions or index.dimensions in (None, dimensions)
        if not fits or index.similarity != asked:
            raise ConflictError(
                f"{index.property!r} on {index.label} has {index}, which netcd did not create "
                "and which does not fit this write.",
                "Write under another name, or drop that index yourself.",
            )
        self._borrowed.append(index)

    def _plan_own(
        self, old: VectorIndex | None, label: str, name: str, dimensions: int | None, wanted: str
    ) -> None:
        new = VectorIndex(
            old.name if old else self._free(label, name), label, name, dimensions, wanted
        )
        if new == old and new.name not in self._failed:
            self.kept.append(new)
            return
        self.dropped += [old] if old else []
        if dimensions and dimensions <= MOST_DIMENSIONS:
            self.created.append(new)

    def _free(self, label: str, name: str) -> str:
        stem = f"netcd_{label}_{name}"
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        free = next(name for name in names if name not in self._taken)
        cypher.quote(free)
        self._taken.add(free)
        return free


def _commit(connection: Connection, text: str, parameters: dict[str, Any]) -> None:
    connection.commit(lambda transaction: transaction.run(text, parameters).consume())
