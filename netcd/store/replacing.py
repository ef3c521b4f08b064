"""What `--replace` deletes: only what netcd made under the labels and types being imported."""

import logging

from netcd.errors import ConflictError
from netcd.executor import tracking
from netcd.store import cypher
from netcd.store.batches import shrinking
from netcd.store.runs import Record, Writer
from netcd.store.schema import Schema, pattern
from netcd.tables import Tables

log = logging.getLogger(__name__)


class Replacement:
    def __init__(self, schema: Schema, tables: Tables) -> None:
        self._schema = schema
        self._types = {table.type for table in tables.edges}
        self._relationships = {(t.type, t.source_label, t.target_label) for t in tables.edges}
        self.labels: list[str] = []
        """The labels whose imported nodes go."""
        for table in tables.nodes:
            if table.label in schema.labels:
                self._plan(table.label)

    def _plan(self, label: str) -> None:
        text = cypher.statement("import/attached", labels=cypher.labels(label))
        attached = self._schema.connection.run(text)
        if theirs := sorted(type for type, ours in attached if not ours):
            raise ConflictError(
                f"Replacing the {label} nodes would delete {', '.join(theirs)} relationships that "
                "netcd did not create.",
                "Delete those yourself first, or add to what is there with --append.",
            )
        types = {type for type, _ in attached}
        if others := sorted(types - self._types - self._schema.history.predicted_types):
            log.info("The %s nodes stay, since the imported %s use them.", label, ", ".join(others))
            return
        self.labels.append(label)
        self._relationships |= {(type, label, "") for type in types}
        self._relationships |= {(type, "", label) for type in types}

    def apply(self, writer: Writer, record: Record, batch_size: int | None) -> None:
        def delete(query: str, **slots: str) -> int:
            writer.check_lock()
            text = cypher.statement(query, **slots)
            return shrinking(
                lambda n: writer.connection.value(text, write=True, batch=n), batch_size
            )

        with tracking("Deleting the earlier import"):
            kinds = sorted(self._relationships)
            edges = sum(delete("import/delete-relationships", **pattern(*kind)) for kind in kinds)
            nodes = sum(delete("import/delete-nodes", labels=cypher.labels(n)) for n in self.labels)
        for earlier in self._schema.history.records:
            if earlier.id != record.id and not earlier.ended and self._ends(earlier):
                earlier.status = "replaced"
                writer.save(earlier)
        if nodes or edges:
            log.info("Deleted %s nodes and %s relationships.", f"{nodes:,}", f"{edges:,}")

    def _ends(self, earlier: Record) -> bool:
        """Whether nothing is left of an earlier run."""
        kinds = {tuple(kind[:3]) for kind in earlier.details.get("directions", [])}
        replaced_edges = earlier.kind == "import" and bool(kinds) and kinds <= self._relationships
        return replaced_edges or set(earlier.labels) <= set(self.labels)
