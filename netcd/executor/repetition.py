"""Whether a call is one of so many that loading a kernel pays, even where each is small."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MANY = 64
_calls = ContextVar("netcd_calls", default=1)


@contextmanager
def repeating(calls: int) -> Iterator[None]:
    token = _calls.set(calls)
    try:
        yield
    finally:
        _calls.reset(token)


def is_repeated() -> bool:
    return _calls.get() >= _MANY
