"""Sends rows to the server as columns, in transactions that each take effect exactly once."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

from netcd.errors import ConflictError, DatabaseError
from netcd.executor import Advance, tracking
from netcd.store import cypher
from netcd.store.connection import OutOfMemoryError, Transaction
from netcd.store.runs import Record, Writer
from netcd.tables import properties_of

log = logging.getLogger(__name__)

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


def columns(rows: pl.DataFrame) -> dict[str, list[Any]]:
    """The user's columns as the parameters `c0`, `c1` ..."""
    return {f"c{number}": rows[name].to_list() for number, name in enumerate(properties_of(rows))}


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
    """
    total = sum(job.rows.height for job in jobs)
    size = sum(job.rows.estimated_size() for job in jobs)
    batch = batch_size or max(1, min(BATCH_ROWS, int(BATCH_BYTES * total / (size + 1))))
    span = total if atomic and not batch_size and size <= ATOMIC_BYTES else batch
    progress = [0] * (1 + len(jobs))
    shown = 0

    def show(done: int, advance: Advance) -> None:
        nonlocal shown
        advance(done - shown)
        shown = done

    with tracking(description, total) as advance:
        while (done := progress[0]) < total:
            stop = min(total, done + span)
            report = partial(show, advance=advance)
            writer.check_lock()
            try:
                work = partial(_apply, record, stage, jobs, done, stop, batch, report)
                progress = writer.connection.commit(work)
            except OutOfMemoryError as error:
                if stop - done == 1:
                    raise DatabaseError(
                        f"Neo4j has too little memory for a batch of 1 row; {done:,} of {total:,} "
                        "rows are stored.",
                        "Give the server a larger heap and run the command again.",
                    ) from error
                span = batch = min(batch, (stop - done) // 2)
                log.info("The server is short of memory: going on in batches of %s.", f"{span:,}")
    return progress[1:]


def _claim(record: Record, stage: str, transaction: Transaction) -> list[int] | None:
    row = transaction.run(cypher.statement("runs/claim"), id=record.id, stage=stage).single()
    if row is None:
        raise ConflictError("This run's record was deleted meanwhile.", "Run the command again.")
    return row["progress"]


def _apply(
    record: Record,
    stage: str,
    jobs: Sequence[Job],
    start: int,
    stop: int,
    batch: int,
    report: Callable[[int], None],
    transaction: Transaction,
) -> list[int]:
    done, *counts = _claim(record, stage, transaction) or [0] * (1 + len(jobs))
    if done != start:
        return [done, *counts]
    first = 0
    for number, job in enumerate(jobs):
        while done < min(stop, first + job.rows.height):
            rows = job.rows.slice(done - first, min(batch, stop - done))
            count = transaction.run(job.text, job.parameters(rows), run=record.id).value()[0]
            if job.strict and count != rows.height:
                raise ConflictError(
                    "Nodes were deleted while netcd was adding to them.", "Run the command again."
                )
            counts[number] += count
            done += rows.height
            report(done)
        first += job.rows.height
    progress = [done, *counts]
    transaction.run(cypher.statement("runs/save"), id=record.id, properties={stage: progress})
    return progress
