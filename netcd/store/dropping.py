"""Takes away what one run wrote. Each step can be repeated, and the record stays."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

from netcd.errors import ConflictError
from netcd.executor import tracking
from netcd.store import cypher, vector_indexes
from netcd.store.batches import shrinking
from netcd.store.holdings import holdings_of
from netcd.store.runs import Record, Writer
from netcd.store.schema import Schema


@dataclass(frozen=True)
class Dropped:
    """What dropping a run removed, or with `dry_run` would remove."""

    run: int
    outcome: Literal["dropped", "already dropped", "dry run"]
    values: dict[str, int] = field(default_factory=dict)
    """By property, of nodes or of relationships."""
    relationships: dict[str, int] = field(default_factory=dict)
    nodes: dict[str, int] = field(default_factory=dict)
    indexes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What stays, and what goes along."""

    def __str__(self) -> str:
        if self.outcome == "already dropped":
            return f"Run {self.run} is dropped already."
        counts = {"values": self.values, "nodes": self.nodes, "relationships": self.relationships}
        parts = [f"{n:,} {name} {unit}" for unit, by in counts.items() for name, n in by.items()]
        parts += [f"the vector index {name}" for name in self.indexes]
        verb = "Dropped" if self.outcome == "dropped" else "Would drop"
        said = f"{verb} run {self.run}: {', '.join(parts) or 'there is nothing to remove'}."
        return " ".join([said, *self.notes])


class Drop:
    """Works out, without changing anything, what goes."""

    def __init__(self, schema: Schema, record: Record, *, force: bool) -> None:
        self._schema, self._record = schema, record
        self._holdings = holdings = holdings_of(schema, record)
        if holdings.altered and not force and record.status != "dropping":
            raise ConflictError(
                f"The values of {', '.join(map(repr, holdings.altered))} are not all as run "
                f"{record.id} wrote them, and netcd cannot tell its own from the others.",
                "To remove them all the same, within the run's labels, add --force.",
            )
        self._indexes = vector_indexes.left_by(schema, record)
        self._nodes = _ImportedNodes(schema, record)
        left = {name: count for name, count in holdings.counts.items() if count}
        later = ", ".join(str(run.id) for run in holdings.later if not run.ended)
        counts: dict[str, Any] = {holdings.unit: left, "nodes": self._nodes.counts}
        self._report = Dropped(
            record.id,
            "dry run",
            indexes=[index.name for index in self._indexes],
            notes=self._nodes.notes + [f"What later runs wrote stays ({later})."] * bool(later),
            **counts,
        )

    def preview(self) -> Dropped:
        return self._report

    def apply(self, writer: Writer, batch_size: int | None) -> Dropped:
        record = self._record
        record.status = "dropping"
        writer.save(record)
        with tracking("Dropping"):
            for index in self._indexes:
                vector_indexes.drop(writer.connection, index)
            shrinking(partial(self._holdings.remove, writer), batch_size)
            shrinking(partial(self._nodes.remove, writer), batch_size)
        if record.kind == "links":
            self._release_type(writer)
        record.status = "dropped"
        writer.save(record)
        return replace(self._report, outcome="dropped")

    def _release_type(self, writer: Writer) -> None:
        """A type without any prediction left is anyone's again."""
        text = cypher.statement(
            "drop/count-relationships", type=cypher.quote(self._record.types[0])
        )
        if writer.connection.value(text):
            return
        for run in self._schema.history.records:
            if run.kind == "links" and run.types == self._record.types:
                run.details["released"] = True
                writer.save(run)


class _ImportedNodes:
    """The nodes that go with an import: those made since the last other import of their label."""

    def __init__(self, schema: Schema, record: Record) -> None:
        self._schema, self._record = schema, record
        self._predictions = [run.id for run in schema.history.records if run.kind == "links"]
        self._others = [run for run in schema.history.imports if run is not record]
        self._going: dict[str, dict[str, Any]] = {}
        self.counts: dict[str, int] = {}
        self.notes: list[str] = []
        for label in record.labels if record.kind == "import" else []:
            self._plan(label)
        if self.counts:
            self.notes.append("The scores, predictions and other properties on them go too.")

    def _plan(self, label: str) -> None:
        record = self._record
        after = max((run.id for run in self._others if label in run.labels), default=0)
        users = {after} if after > record.id else set()
        attached = [] if users else self._ask("drop/attached", label, after=after)
        users |= {run for _, run in attached} - {None, record.id, *self._predictions}
        if users:
            self.notes.append(f"The {label} nodes stay, since run {max(users)} uses them.")
            return
        if theirs := sorted(type for type, run in attached if run is None):
            raise ConflictError(
                f"Dropping the {label} nodes would delete {', '.join(theirs)} relationships that "
                "netcd did not create.",
                "Delete those yourself first.",
            )
        # A node may have a further label, under which it was or is another import's.
        shared = {other for run in self._others if run.id > record.id for other in run.labels}
        self._going[label] = which = {"after": after, "except": [*shared, *self._going]}
        if count := self._ask("drop/count-nodes", label, **which)[0][0]:
            self.counts[label] = count
        if record.properties_on(label) and count < record.details["summary"]["labels"].get(
            label, 0
        ):
            self.notes.append(f"The {label} nodes that it did not make keep what it gave them.")

    def remove(self, writer: Writer, batch: int) -> None:
        for label, which in self._going.items():
            for query in ("drop/delete-predictions", "drop/delete-nodes"):
                writer.check_lock()
                self._ask(query, label, write=True, batch=batch, runs=self._predictions, **which)
        empty = {label for label in self._going if not self._schema.count_nodes(label)}
        for run in self._schema.history.records:
            if run.kind != "import" and not run.ended and empty.issuperset(run.labels):
                run.status = "replaced"
                writer.save(run)

    def _ask(self, query: str, label: str, **parameters: Any) -> list[Any]:
        text = cypher.statement(query, labels=cypher.labels(label))
        return self._schema.connection.run(text, **parameters)
