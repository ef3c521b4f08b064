"""Runs chunks of work over shared arrays. Threads and progress come from a context."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from netcd.errors import UsageError

T = TypeVar("T")

Advance = Callable[[int], None]
Progress = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Given a task's description and size (None if unknown), a context that is told of each step."""


@dataclass(frozen=True)
class _Settings:
    threads: int
    progress: Progress


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_DEFAULTS = _Settings(_cores(), lambda description, total: nullcontext(lambda steps: None))
_settings = ContextVar("netcd_settings", default=_DEFAULTS)


@contextmanager
def running(*, threads: int | None = None, progress: Progress | None = None) -> Iterator[None]:
    """Choose how the work inside the block runs. No result depends on it.

    By default netcd uses every core and shows no progress.
    """
    if threads is not None and threads < 1:
        raise UsageError(f"threads must be at least 1, not {threads}.")
    outer = _settings.get()
    token = _settings.set(_Settings(threads or outer.threads, progress or outer.progress))
    try:
        yield
    finally:
        _settings.reset(token)


def thread_count() -> int:
    return _settings.get().threads


def tracking(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Report a task's progress: `with tracking("Writing", n) as advance: advance(k)`."""
    return _settings.get().progress(description, total)


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """Cut `range(count)` into `(start, stop)` pairs of at most `size`."""
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def map_chunks(
    work: Callable[..., T],
    chunks: Sequence[tuple[Any, ...]],
    *shared: Any,
    description: str | None = None,
) -> Iterator[T]:
    """Yield `work(*shared, *chunk)` for each chunk, in order, computed on all threads.

    Chunks that do not depend on the thread count, combined in this order, give a result that does
    not either. At most two results a thread wait in memory.
    """
    threads = min(thread_count(), len(chunks))
    progress = _settings.get().progress if description else _DEFAULTS.progress
    with progress(description or "", len(chunks)) as advance:
        # Work long enough to be described leaves this thread free to notice Ctrl-C.
        results = (
            _threaded(work, chunks, shared, max(threads, 1))
            if threads > 1 or description
            else (work(*shared, *chunk) for chunk in chunks)
        )
        for result in results:
            advance(1)
            yield result


def _threaded(
    work: Callable[..., T], chunks: Sequence[tuple[Any, ...]], shared: Sequence[Any], threads: int
) -> Iterator[T]:
    pool = ThreadPoolExecutor(threads, thread_name_prefix="netcd")
    waiting: deque[Future[T]] = deque()
    try:
        for chunk in chunks:
            waiting.append(pool.submit(work, *shared, *chunk))
            if len(waiting) > 2 * threads:
                yield _awaited(waiting.popleft())
        while waiting:
            yield _awaited(waiting.popleft())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _awaited(future: Future[T]) -> T:
    # Polars' signal handler restarts a wait without a timeout, which would swallow Ctrl-C.
    while not wait([future], timeout=0.1).done:
        pass
    return future.result()
