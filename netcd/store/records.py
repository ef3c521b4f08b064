"""Run records: what each import and write stored, and so what netcd may replace."""

import json
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, TypeVar

from netcd.core.renamed import migrated_run
from netcd.errors import DatabaseError
from netcd.store import cypher
from netcd.store.connection import Connection, Transaction

T = TypeVar("T")

FORMAT = 2
RUN_LABEL = "_NetcdRun"
LOCK_LABEL = "_NetcdLock"
RESERVED_LABELS = (RUN_LABEL, LOCK_LABEL, "_NetcdManifest")
MARK = "_netcd"
"""The property, on every node and relationship that netcd creates, that holds the run's id."""

Kind = Literal["import", "properties", "edges", "links", "hierarchy"]
Status = Literal["unfinished", "finished", "replaced", "dropping", "dropped", "undoing", "undone"]


@dataclass
class Record:
    id: int
    kind: Kind
    what: str
    """The file or the method."""
    labels: list[str]
    """Of a hierarchy: that of the communities, then those of the members."""
    types: list[str]
    """Of a hierarchy: that from members, then that to parents."""
    properties: list[str]
    details: dict[str, Any]
    status: Status = "unfinished"
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    finished: datetime | None = None
    changing: bool = False
    """Whether some of the changes of the run, its drop or its undo are made, but not all."""

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Record":
        if stored["format"] > FORMAT:
            raise DatabaseError(
                f"A newer netcd wrote to this database, in format {stored['format']}.",
                "Upgrade netcd.",
            )
        # Neo4j's offline importer leaves out an empty list.
        values = {name: stored.get(name, []) for name in cls.__dataclass_fields__}
        for name in ("started", "finished"):
            values[name] = stored[name].to_native() if name in stored else None
        values["changing"] = stored.get("changing", False)
        return cls(**values | {"details": json.loads(stored["details"], object_hook=migrated_run)})

    def to_stored(self) -> dict[str, Any]:
        return vars(self) | {"format": FORMAT, "details": json.dumps(self.details, default=str)}

    @property
    def ended(self) -> bool:
        """Whether a later import replaced what the run stored, or it was dropped or undone."""
        return self.status in ("replaced", "dropped", "undone")

    @property
    def versions(self) -> list[int]:
        """Those of the manifests that it stored. 0 has what was adopted from format 1."""
        return self.details.get("versions", [])

    @property
    def took_effect(self) -> bool:
        return self.status != "undone" and bool(
            self.finished or self.changing or 0 in self.versions
        )

    @property
    def title(self) -> str:
        stored = f"import of {self.what}" if self.kind == "import" else ", ".join(self.names)
        action = {"dropping": "The drop of run", "undoing": "The undo of run"}
        return f"{action.get(self.status, 'Run')} {self.id} ({stored})"

    @property
    def way_on(self) -> str:
        """For one that is `changing`."""
        if self.status == "unfinished":
            return f"Complete it by running it again, or go back with `netcd runs undo {self.id}`."
        verb = "drop" if self.status == "dropping" else "undo"
        return f"Complete it with `netcd runs {verb} {self.id}`."

    @property
    def names(self) -> list[str]:
        """What the run stored its result as: properties, relationship types, or a label."""
        if self.kind == "hierarchy":
            return self.labels[:1]
        return self.types if self.kind in ("import", "links") else self.properties

    @property
    def nodes(self) -> int:
        """The nodes of the network that the result was made on, or of the imported files."""
        return self._size["nodes"]

    @property
    def edges(self) -> int:
        """Its edges, before parallel ones are merged."""
        return self._size["edges"]

    @property
    def _size(self) -> dict[str, int]:
        return self.details.get("network") or self.details["summary"]

    def properties_on(self, label: str) -> Sequence[str]:
        """The node properties that this run stored under a label."""
        if self.kind == "import":
            return self.details["properties"].get(label, [])
        if self.kind == "hierarchy":
            return self.properties if label in self.names else []
        return self.properties if self.kind == "properties" and label in self.labels else []


class History:
    """The run records, oldest first. On any one name, the latest has the word."""

    def __init__(self, connection: Connection) -> None:
        rows = connection.run(cypher.statement("runs/all"))
        self.records = [Record.from_stored(row["run"]) for row in rows]

    @property
    def _done(self) -> list[Record]:
        return [record for record in self.records if record.status != "undone"]

    def find(self, which: int | str, labels: Collection[str] = ()) -> Record | None:
        """The run of an id, or the latest under a name, within one of `labels`."""
        if not isinstance(which, str):
            return next((r for r in self.records if r.id == which), None)
        named = (
            r
            for r in reversed(self._done)
            if (which in r.names or (r.kind == "import" and which == r.what))
            and (not labels or not set(labels).isdisjoint(r.labels))
        )
        return next(named, None)

    def source_of(self, label: str, name: str) -> Record | None:
        """The run that last stored a node property. Dropping a write makes the name anyone's."""
        run = next((r for r in reversed(self._done) if name in r.properties_on(label)), None)
        return None if run and run.kind != "import" and run.status == "dropped" else run

    def edge_writes(self, name: str) -> list[Record]:
        """The runs that stored scores on relationships under a name."""
        runs: list[Record] = []
        for run in (r for r in self.records if r.kind == "edges" and name in r.properties):
            if run.status == "dropped":  # it had replaced the earlier ones within its reach
                labels, types = set(run.labels), set(run.types)
                runs = [r for r in runs if not (labels >= {*r.labels} and types >= {*r.types})]
            elif not run.ended:
                runs.append(run)
        return runs

    def hierarchies(self, label: str) -> list[Record]:
        """The runs that stored community nodes under a label, ended ones too."""
        return [run for run in self.records if run.kind == "hierarchy" and run.names == [label]]

    @property
    def predicted_types(self) -> set[str]:
        kinds = {
            type: record.kind
            for record in self.records
            if record.kind == "links" or (record.kind == "import" and record.status != "undone")
            if not record.details.get("released")
            for type in record.types
        }
        return {type for type, kind in kinds.items() if kind == "links"}

    @property
    def directions(self) -> dict[tuple[str, str, str], bool | None]:
        """Whether the edges of a (type, source label, target label) were stored as directed."""
        return {
            (type, source, target): directed
            for record in self.records
            if not record.ended and not record.details.get("released")
            for type, source, target, directed in record.details.get("directions", [])
        }

    @property
    def imports(self) -> list[Record]:
        imports = (r for r in self.records if r.kind == "import")
        return [r for r in imports if not r.ended]


class Writer:
    """The right to change the database, which one netcd holds at a time."""

    def __init__(self, connection: Connection, lock: Transaction) -> None:
        self.connection = connection
        self._lock, self._turn = lock, threading.Lock()

    def check_lock(self) -> None:
        """A lost lock is no transient fault: another writer may have outdated the plan."""
        try:
            with self._turn, self.connection.translating():
                self._lock.run(cypher.statement("runs/ping")).consume()
        except DatabaseError as error:
            hint = "Run the command again: it completes what was left unfinished."
            raise DatabaseError(error.message, hint) from error

    def commit(self, work: Callable[[Transaction], T]) -> T:
        """As `Connection.commit`, but only while the lock is held."""
        return self.connection.commit(work, self.check_lock)

    def run(self, query: str, **parameters: Any) -> None:
        """Commit one statement of `queries/`, which must be safe to repeat."""
        text = cypher.statement(query)
        self.commit(lambda transaction: transaction.run(text, parameters).consume())

    def save(self, *records: Record, **more: Any) -> None:
        if records:
            self.commit(lambda transaction: save(transaction, records, **more))


def save(transaction: Transaction, records: Sequence[Record], **more: Any) -> None:
    stored = [record.to_stored() | more for record in records]
    transaction.run(cypher.statement("runs/save"), records=stored).consume()
