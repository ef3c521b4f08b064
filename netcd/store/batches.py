"""Sends rows to the server as columns, in transactions that each take effect exactly once."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl
from neo4j.exceptions import ClientError

from netcd.errors import ConflictError, DatabaseError
from netcd.executor import Advance, tracking
from netcd.store import cypher
from netcd.store.connection import OutOfMemoryError, Transaction, TransientError
from netcd.store.records import Record, Status, Writer

log = logging.getLogger(__name__)

BATCH_ROWS = 50_000
BATCH_BYTES = 8_000_000
ATOMIC_BYTES = 100_000_000
"""Beyond this much data, a write does not try to be one transaction."""

REFUSAL = "1 / (i - i)"
"""Cypher's way to stop at a row that someone has changed, which costs no second look at each."""

_EDITED = "Someone else edited what netcd was about to change. Their edit is kept."
_AGAIN = "Run the command again."


@dataclass(frozen=True)
class Job:
    """A statement that counts the rows that it found and those that it did, and its rows."""

    text: str
    rows: pl.DataFrame
    parameters: Callable[[pl.DataFrame], dict[str, Any]]
    """Makes the statement's parameters from a slice of the rows."""
    strict: bool = False
    """Whether a row that is not found is an error."""
    checked: bool = False
    """Whether a row that is found but left alone, since someone has changed it, is an error."""
    names: tuple[str, ...] = ()
    """The properties or the type that it stores."""
    run: int | None = None
    """The mark of what it creates, if that is not the first run's."""


@dataclass(frozen=True)
class Stage:
    """Jobs that are sent in order, for runs that are published together."""

    records: Sequence[Record]
    status: Status
    """What the records say from the first change on."""
    name: str
    jobs: Sequence[Job]
    last: Callable[[Transaction, Sequence[int]], None] = lambda transaction, found: None
    """Done in the transaction of the last rows, given how many each job found."""
    before_commit: Callable[[], None] = lambda: None
    """Waits for what must be stored before any of the rows are."""


def send(
    writer: Writer,
    stage: Stage,
    *,
    description: str,
    atomic: bool = False,
    batch_size: int | None = None,
) -> None:
    """Run the jobs. With `atomic`, all rows go in one transaction if they fit.

    Each record holds, under the stage's name, the rows done and the counts so far. A
    transaction moves that mark along with its rows, and does nothing if the mark is not where it
    should be, as after a commit whose reply was lost.

    The writer's lock is checked after the claim, and the next writer waits for claims, so no batch
    lands after that writer has made its plan.
    """
    total = sum(job.rows.height for job in stage.jobs)
    if not (total and atomic):
        stage.before_commit()
    if not total:
        writer.commit(lambda transaction: stage.last(transaction, [0] * len(stage.jobs)))
        return
    size = sum(job.rows.estimated_size() for job in stage.jobs)
    batch = batch_size or max(1, min(BATCH_ROWS, int(BATCH_BYTES * total / (size + 1))))
    span = total if atomic and not batch_size and size <= ATOMIC_BYTES else batch
    with tracking(description, total) as advance:
        work = _Progress(stage, total, advance)
        progress = work.untouched
        if total > span and not atomic:
            with suppress(TransientError, OutOfMemoryError):  # the loop below deals with those
                _send_overlapping(writer, work, total, batch)
        while (done := progress[0]) < total:
            stop = min(total, done + span)
            try:
                progress = writer.commit(partial(work.apply, done, stop, batch))
            except OutOfMemoryError as error:
                if stop - done == 1:
                    raise DatabaseError(
                        f"Neo4j has too little memory for a batch of 1 row; {done:,} of {total:,} "
                        "rows are stored.",
                        error.hint,
                    ) from error
                span = batch = _smaller(min(batch, (stop - done) // 2))


def _smaller(batch: int) -> int:
    log.info("The server is short of memory: going on in batches of %s.", f"{batch:,}")
    return batch


def _send_overlapping(writer: Writer, work: "_Progress", total: int, batch: int) -> None:
    """Run each batch while the one before it commits, which takes the server about as long.

    A batch claims the mark after its rows, and so waits there for the one before. Since it waits
    in the server, a deadlock between the two is noticed like any other.
    """

    def commit(transaction: Transaction, session: ExitStack) -> None:
        with session:
            transaction.commit()

    progress = writer.connection.commit(work.claim)
    with ThreadPoolExecutor(1) as committer:
        pending = committer.submit(lambda: None)
        while (done := progress[0]) < total:
            with ExitStack() as session:
                transaction = session.enter_context(writer.connection.transaction(write=True))
                reached = work.run(transaction, progress, min(total, done + batch), batch)
                follows = work.claim(transaction) == progress
                pending.result()
                if not follows:
                    return
                writer.check_lock()
                progress = work.save(transaction, reached)
                pending = committer.submit(commit, transaction, session.pop_all())
        pending.result()


class _Progress:
    """A stage under way. Its mark is the rows done, then how many each job found."""

    def __init__(self, stage: Stage, total: int, advance: Advance) -> None:
        self._stage, self._total, self._advance = stage, total, advance
        self._id, self._shown = stage.records[0].id, 0
        self.untouched = [0] * (1 + len(stage.jobs))

    def claim(self, transaction: Transaction) -> list[int]:
        text = cypher.statement("runs/claim")
        row = transaction.run(text, id=self._id, stage=self._stage.name).single()
        if row is None:
            raise ConflictError("This run's record was deleted meanwhile.", _AGAIN)
        return row["progress"] or self.untouched

    def apply(self, start: int, stop: int, batch: int, transaction: Transaction) -> list[int]:
        progress = self.claim(transaction)
        if progress[0] != start:
            return progress
        return self.save(transaction, self.run(transaction, progress, stop, batch))

    def run(
        self, transaction: Transaction, progress: list[int], stop: int, batch: int
    ) -> list[int]:
        done, *counts = progress
        first = 0
        for number, job in enumerate(self._stage.jobs):
            if done < (last := min(stop, first + job.rows.height)):
                rows = job.rows.slice(done - first, last - done)
                counts[number] += self._found(transaction, job, rows, done, batch)
                done = last
            first += job.rows.height
        return [done, *counts]

    def _found(
        self, transaction: Transaction, job: Job, rows: pl.DataFrame, done: int, batch: int
    ) -> int:
        """Replies are read last, so that each batch is packed while the one before it runs."""
        results = []
        try:
            for part in rows.iter_slices(batch):
                parameters = job.parameters(part)
                results.append(transaction.run(job.text, parameters, run=job.run or self._id))
                done += part.height
                self._advance(done - self._shown)
                self._shown = done
            found, changed = map(sum, zip(*(result.values()[0] for result in results), strict=True))
        except ClientError as error:
            if job.checked and error.code == "Neo.ClientError.Statement.ArithmeticError":
                raise ConflictError(_EDITED, _AGAIN) from error
            raise
        if job.strict and found != rows.height:
            raise ConflictError("Nodes were deleted while netcd was adding to them.", _AGAIN)
        if job.checked and changed != found:
            raise ConflictError(_EDITED, _AGAIN)
        return found

    def save(self, transaction: Transaction, progress: list[int]) -> list[int]:
        stage = self._stage
        stage.before_commit()
        mark = {"status": stage.status, "changing": True, stage.name: progress}
        marks = [{"id": record.id} | mark for record in stage.records]
        transaction.run(cypher.statement("runs/save"), records=marks)
        if progress[0] == self._total:
            stage.last(transaction, progress[1:])
        return progress
