"""Notes and warnings that are held back, for work that is repeated to say each only once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from logging import LogRecord

_held: ContextVar[list[LogRecord] | None] = ContextVar("netcd_held", default=None)


@contextmanager
def holding() -> Iterator[list[LogRecord]]:
    """Gather what this context, and the chunks of work that it starts, would have logged."""
    records: list[LogRecord] = []
    token = _held.set(records)
    try:
        yield records
    finally:
        _held.reset(token)


def is_held(record: LogRecord) -> bool:
    """Take a record, if a context is gathering them."""
    if (records := _held.get()) is not None:
        records.append(record)
    return records is not None
