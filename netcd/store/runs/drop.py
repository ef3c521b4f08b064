"""Takes away what one run stored. It can be repeated, and the record stays."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from netcd.mentions import arg
from netcd.store import records, vector_indexes
from netcd.store.connection import Transaction
from netcd.store.merge.applying import Application, Vanished, check
from netcd.store.merge.changes import Counts, amount, no_changes
from netcd.store.merge.plan import Plan
from netcd.store.merge.revision import Revision, of_runs
from netcd.store.merge.rule import OnConflict, Policy
from netcd.store.records import Record, Writer
from netcd.store.runs.status import subjects_of
from netcd.store.schema import Schema

_HINT = f"Leave those with {arg('keep_edits', True)}, or remove them too with {arg('force', True)}."


@dataclass(frozen=True)
class Dropped:
    """What dropping a run removed, or with `dry_run` would remove."""

    run: int
    outcome: Literal["dropped", "already dropped", "dry run"]
    values: dict[str, int] = field(default_factory=dict)
    """By property, of nodes or of relationships that stay."""
    relationships: dict[str, int] = field(default_factory=dict)
    nodes: dict[str, int] = field(default_factory=dict)
    indexes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What stays, and what goes along."""
    changes: Counts = field(default_factory=no_changes)
    """The nodes, relationships and values that are removed and spared."""

    def __str__(self) -> str:
        if self.outcome == "already dropped":
            return f"Run {self.run} is dropped already."
        counts = {"values": self.values, "nodes": self.nodes, "relationships": self.relationships}
        parts = [f"{n:,} {name} {unit}" for unit, by in counts.items() for name, n in by.items()]
        parts += [f"the vector index {name}" for name in self.indexes]
        verb = "Dropped" if self.outcome == "dropped" else "Would drop"
        said = f"{verb} run {self.run}: {', '.join(parts) or 'there is nothing to remove'}."
        return " ".join([said, *self.notes])


def drop(
    schema: Schema,
    record: Record,
    on_conflict: OnConflict,
    writer: Writer | None,
    batch_size: int | None,
) -> Dropped:
    """Without a writer, a dry run."""
    if record.status in ("dropped", "undone"):
        return Dropped(record.id, "already dropped")
    revision = Revision(schema)
    subjects = subjects_of(revision, record)
    for subject in subjects:
        revision.withdraw(subject, of_runs([record]))
    plan = Plan(revision, Policy(on_conflict, results=record.kind != "import"))
    check(plan, _HINT)
    indexes = vector_indexes.left_by(schema, record)
    report = replace(_report(plan, record), indexes=[index.name for index in indexes])
    if writer is None:
        return report
    manifests, ended = revision.manifests, _ended_with(plan, record)

    def drop_indexes() -> None:
        for index in indexes:
            vector_indexes.drop(writer.connection, index)

    def finish(transaction: Transaction, vanished: Vanished) -> None:
        record.status, record.changing = "dropped", False
        records.save(transaction, [*ended, record])
        emptied = [s for s in subjects if not revision.part(s).kept.height and record.finished]
        manifests.delete(transaction, {subject: manifests.versions(subject) for subject in emptied})

    manifests.adopt(writer)
    application = Application(writer, [plan], [record], "Dropping", batch_size, atomic=False)
    application.apply("dropping", finish, before_changes=drop_indexes)
    return replace(report, outcome="dropped")


def released(plan: Plan) -> list[Record]:
    """The runs of a type that has no prediction left, which is anyone's again."""
    history = plan.revision.history
    emptied = {place.type for place in plan.changes} & history.predicted_types
    for type in list(emptied):
        here = [changes for place, changes in plan.changes.items() if place.type == type]
        gone = sum(changes.removed.height - changes.created.height for changes in here)
        if gone < plan.revision.schema.count_relationships(type):
            emptied.remove(type)
    return [run for run in history.records if run.kind == "links" and run.types[0] in emptied]


def _ended_with(plan: Plan, record: Record) -> list[Record]:
    """Marks the results whose nodes all go, and the predictions whose type is free again."""
    schema, ended = plan.revision.schema, released(plan)
    gone = _removed(plan, on_edges=False)
    empty = {label for label, count in gone.items() if count == schema.count_nodes(label)}
    ended = ended if record.kind == "links" else []
    for run in ended:
        run.details["released"] = True
    results = (r for r in schema.history.records if r.kind != "import" and not r.ended)
    results = (run for run in results if run is not record)
    emptied = [run for run in results if empty and empty.issuperset(filter(None, run.labels))]
    return [*ended, *(replace(run, status="replaced", changing=False) for run in emptied)]


def _removed(plan: Plan, *, on_edges: bool) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for place, changes in plan.changes.items():
        if bool(place.type) == on_edges:
            counts[place.type or place.labels[0]] += changes.removed.height
    return dict(+counts)


def _report(plan: Plan, record: Record) -> Dropped:
    values: Counter[str] = Counter()
    for changes in plan.changes.values():
        values.update({name: cells.height for name, cells in changes.changed.items()})
    nodes, counts = _removed(plan, on_edges=False), plan.tally.counts()
    notes = ["netcd's results on those nodes go too."] * bool(nodes)
    staying = plan.before["nodes"] - counts["removed"]["nodes"] - counts["spared"]["nodes"]
    if staying > 0:
        notes.append(f"It leaves {amount(staying, 'nodes')} that others made or use.")
    for unit, count in counts["spared"].items():
        notes += [f"It spares {amount(count, unit)} that someone else changed."] * bool(count)
    relationships = _removed(plan, on_edges=True)
    return Dropped(record.id, "dry run", {**+values}, relationships, nodes, [], notes, counts)
