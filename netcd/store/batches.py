"""Sends rows to the server as columns, in transactions that each take effect exactly once."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import polars as pl

from netcd.errors import ConflictError, DatabaseError
from netcd.executor import Advance, tracking
from netcd.store import cypher
from netcd.store.connection import OutOfMemoryError, Transaction, TransientError
from netcd.store.runs import Record, Writer
from netcd.tables import properties_of

log = logging.getLogger(__name__)

T = TypeVar("T")

BATCH_ROWS = 50_000
BATCH_BYTES = 8_000_000
ATOMIC_BYTES = 100_000_000
"""Beyond this much data, a write does not try to be one transaction."""


@dataclass(frozen=True)
class Job:
    """A statement that returns a count, and the rows to run it on."""

    text: str
    rows: pl.DataFrame
    parameters: Callable[[pl.DataFrame], dict[str, Any]]
    """Makes the statement's parameters from a slice of the rows."""
    strict: bool = False
    """Whether a row that matches nothing is an error."""


class _Column(list[Any]):
    """The driver spells out each parameter for its log, even if that is off.

    For floats, that takes twenty times as long as packing them.
    """

    def __repr__(self) -> str:
        return f"[{len(self):,} values]"


def columns(rows: pl.DataFrame) -> dict[str, list[Any]]:
    """The user's columns as the parameters `c0`, `c1` ..."""
    names = enumerate(properties_of(rows))
    return {f"c{number}": _Column(rows[name].to_list()) for number, name in names}


def progress_of(writer: Writer, record: Record, stage: str) -> int:
    """How many rows of a stage have been committed."""
    return (writer.connection.commit(partial(_claim, record, stage)) or [0])[0]


def send(
    writer: Writer,
    record: Record,
    stage: str,
    jobs: Sequence[Job],
    *,
    description: str,
    atomic: bool = False,
    batch_size: int | None = None,
) -> list[int]:
    """Run the jobs from where this stage of the run stands, and return the count of each.

    The record holds, under the stage's name, the rows done and the counts so far. A transaction
    moves that mark along with its rows, and does nothing if the mark is not where it should be, as
    after a commit whose reply was lost. With `atomic`, all rows go in one transaction if they fit.

    The writer's lock is checked after the claim, and the next writer waits for claims, so no batch
    lands after that writer has made its plan.
    """
    total = sum(job.rows.height for job in jobs)
    size = sum(job.rows.estimated_size() for job in jobs)
    batch = batch_size or max(1, min(BATCH_ROWS, int(BATCH_BYTES * total / (size + 1))))
    span = total if atomic and not batch_size and size <= ATOMIC_BYTES else batch
    with tracking(description, total) as advance:
        work = _Stage(record, stage, jobs, advance)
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
    return progress[1:]


def shrinking(remove: Callable[[int], T], batch_size: int | None) -> T:
    """Call `remove`, which deletes so many rows in each transaction, with fewer until they fit."""
    batch = batch_size or BATCH_ROWS // 5
    while True:
        try:
            return remove(batch)
        except OutOfMemoryError:
            if batch == 1:
                raise
            batch = _smaller(batch // 2)


def _smaller(batch: int) -> int:
    log.info("The server is short of memory: going on in batches of %s.", f"{batch:,}")
    return batch


def _send_overlapping(writer: Writer, work: "_Stage", total: int, batch: int) -> None:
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


def _claim(record: Record, stage: str, transaction: Transaction) -> list[int] | None:
    row = transaction.run(cypher.statement("runs/claim"), id=record.id, stage=stage).single()
    if row is None:
        raise ConflictError("This run's record was deleted meanwhile.", "Run the command again.")
    return row["progress"]


class _Stage:
    """The jobs of one stage of a run. Its progress is the rows done, then each job's count."""

    def __init__(self, record: Record, name: str, jobs: Sequence[Job], advance: Advance) -> None:
        self._record, self._name, self._jobs, self._advance = record, name, jobs, advance
        self._shown = 0
        self.untouched = [0] * (1 + len(jobs))

    def claim(self, transaction: Transaction) -> list[int]:
        return _claim(self._record, self._name, transaction) or self.untouched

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
        for number, job in enumerate(self._jobs):
            while done < min(stop, first + job.rows.height):
                rows = job.rows.slice(done - first, min(batch, stop - done))
                result = transaction.run(job.text, job.parameters(rows), run=self._record.id)
                count = result.value()[0]
                if job.strict and count != rows.height:
                    raise ConflictError(
                        "Nodes were deleted while netcd was adding to them.",
                        "Run the command again.",
                    )
                counts[number] += count
                done += rows.height
                self._advance(done - self._shown)
                self._shown = done
            first += job.rows.height
        return [done, *counts]

    def save(self, transaction: Transaction, progress: list[int]) -> list[int]:
        mark = {self._name: progress}
        transaction.run(cypher.statement("runs/save"), id=self._record.id, properties=mark)
        return progress
