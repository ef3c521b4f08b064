"""Carries out a plan: manifests and records commit first, then the changes, and deletions last."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from netcd.errors import ConflictError
from netcd.mentions import arg
from netcd.store import records as runs
from netcd.store.batches import Stage, send
from netcd.store.connection import Transaction
from netcd.store.merge import constraints, jobs
from netcd.store.merge.plan import Plan
from netcd.store.nodes import identified
from netcd.store.records import Record, Status, Writer

Vanished = Counter[str]
"""By property or type, the rows whose node or relationship went between planning and sending."""

SETTLE = (
    f"Keep what they did with {arg('keep_edits', True)}, or overwrite it with {arg('force', True)}."
)


def check(plan: Plan, hint: str = SETTLE) -> None:
    """Raise all that would stop the changes."""
    if plan.policy.on_conflict == "refuse":
        plan.conflicts.refuse(hint)
    constraints.check(plan.revision.snapshot, plan.changes)


@dataclass
class Application:
    writer: Writer
    plans: Sequence[Plan]
    """Of one moment, and on different subjects."""
    records: Sequence[Record]
    description: str
    batch_size: int | None
    atomic: bool = True
    """Whether to try all changes in one transaction. New nodes take one of their own."""

    def publish(
        self,
        conclude: Callable[[Vanished], list[Record]],
        after_nodes: Callable[[], None] = lambda: None,
        before_changes: Callable[[], None] = lambda: None,
    ) -> None:
        """Store new runs. `conclude` completes their details, and gives other records to save."""
        writer, manifests = self.writer, self.plans[0].revision.manifests
        claims = {s: rows for plan in self.plans for s, rows in plan.storable_claims().items()}
        completed = [run for plan in self.plans for run in plan.revision.completed]
        outdated = {subject: manifests.outdated(subject) for subject in claims}
        manifests.adopt(writer)
        version, resumed = manifests.next_version, any(r.took_effect for r in self.records)
        for record in self.records:
            record.details["versions"] = [*(record.versions if record.took_effect else []), version]

        def finish(transaction: Transaction, vanished: Vanished) -> None:
            others = conclude(vanished)
            for record in completed:
                record.status, record.changing = "replaced", False
            for record in self.records:
                record.status, record.changing = "finished", False
                record.finished = datetime.now(UTC)
            runs.save(transaction, [*others, *completed, *self.records])
            manifests.delete(transaction, outdated)

        fresh = [record.id for record in self.records if record not in manifests.history.records]
        try:
            with manifests.saving(writer, claims, version) as saved:
                if resumed:  # the version counts as soon as such a record lists it
                    saved()
                self.apply("unfinished", finish, after_nodes, before_changes, saved)
        except ConflictError:
            writer.run("runs/delete", ids=fresh)
            raise

    def apply(
        self,
        status: Status,
        finish: Callable[[Transaction, Vanished], None],
        after_nodes: Callable[[], None] = lambda: None,
        before_changes: Callable[[], None] = lambda: None,
        before_commit: Callable[[], None] = lambda: None,
    ) -> None:
        """The records take `status` with the first change. `finish` commits with the last."""
        planned = [(p, c, plan.policy) for plan in self.plans for p, c in plan.changes.items()]
        self.writer.save(*self.records, nodes=None, rows=None)
        before_changes()
        first = [job for p, c, policy in planned for job in jobs.change(p, c.released, policy)]
        creating = [(p, c.created, policy) for p, c, policy in planned if c.created.height]
        nodes = [job for p, rows, _ in creating if not p.type for job in jobs.create_nodes(p, rows)]
        if nodes:
            stage = Stage(self.records, status, "nodes", first + nodes, before_commit=before_commit)
            send(self.writer, stage, description="Storing nodes", batch_size=self.batch_size)
        after_nodes()
        rest = [] if nodes else first
        rest += [job for p, c, policy in planned for job in jobs.change(p, c.changed, policy)]
        snapshot = self.plans[0].revision.snapshot
        for place, rows, policy in (found for found in creating if found[0].type):
            ends = [identified(snapshot.keys(space, reread=bool(nodes))) for space in place.spaces]
            rest.append(jobs.create_relationships(place, rows, ends, policy))
        for place, changes, policy in sorted(planned, key=lambda found: not found[0].type):
            rest += [jobs.remove(place, changes.removed, policy)] if changes.removed.height else []

        def last(transaction: Transaction, found: Sequence[int]) -> None:
            vanished: Vanished = Counter()
            for job, count in zip(rest, found, strict=True):
                vanished.update(dict.fromkeys(job.names, job.rows.height - count))
            finish(transaction, vanished)

        send(
            self.writer,
            Stage(self.records, status, "rows", rest, last, before_commit),
            description=self.description,
            atomic=self.atomic,
            batch_size=self.batch_size,
        )
