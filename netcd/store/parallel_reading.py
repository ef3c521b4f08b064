"""Reads on two sessions at once, since the server gives each statement one core."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from netcd.executor import Advance
from netcd.store.connection import Connection, Transaction

Part = TypeVar("Part")
T = TypeVar("T")

MANY_NODES = 50_000
"""Fewer do not repay a second session."""


def read_parts(
    connection: Connection,
    transaction: Transaction,
    parts: Sequence[Part],
    read: Callable[[Transaction, Part], T],
    advance: Advance = lambda parts: None,
) -> list[T]:
    """What `read` gives for each part, in order.

    The second transaction lies within the given one, which so keeps ids from reuse for both.
    """
    waiting, found, shown = deque(enumerate(parts)), dict[int, T](), 0

    def read_next(transaction: Transaction) -> bool:
        try:
            at, part = waiting.popleft()
        except IndexError:
            return False
        found[at] = read(transaction, part)
        return True

    def read_beside() -> None:
        try:
            with connection.transaction() as second:
                while read_next(second):
                    pass
        finally:
            waiting.clear()

    with ThreadPoolExecutor(1) as thread:
        beside = thread.submit(read_beside) if len(parts) > 1 else None
        try:
            while read_next(transaction):
                advance((done := len(found)) - shown)
                shown = done
        finally:
            waiting.clear()
    if beside:
        beside.result()
    advance(len(parts) - shown)
    return [found[at] for at in range(len(parts))]


def shares(nodes: int) -> list[dict[str, int]]:
    """The parameters by which statements divide the windows of a label among them."""
    count = 2 if nodes >= MANY_NODES else 1
    return [{"share": share, "shares": count} for share in range(count)]
