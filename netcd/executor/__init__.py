"""Runs chunks of work over shared arrays. Threads, a cluster and progress come from a context.

`map_chunks` stays in this process, so its work may write into arrays. `map_anywhere` is for work
that only reads its arguments and returns its result, which another machine can do as well.
"""

import logging
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, replace
from threading import current_thread, main_thread
from typing import TYPE_CHECKING, Any, TypeVar

from netcd.errors import UsageError
from netcd.executor.eta import Forecast, guess
from netcd.executor.threads import on_threads
from netcd.mentions import arg

if TYPE_CHECKING:
    from distributed import Client

    from netcd.executor.cluster import Cluster

log = logging.getLogger(__name__)

T = TypeVar("T")

Advance = Callable[[int], None]
Progress = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Given a task's description and size (None if unknown), a context that is told of each step."""


@dataclass(frozen=True)
class _Settings:
    threads: int
    progress: Progress
    cluster: "Cluster | None" = None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def no_progress(description: str, total: int | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda steps: None)


_DEFAULTS = _Settings(_cores(), no_progress)
_settings = ContextVar("netcd_settings", default=_DEFAULTS)


@contextmanager
def running(
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    scheduler: "str | Client | None" = None,
) -> Iterator[None]:
    """Choose how the work inside the block runs. No result depends on it.

    By default netcd uses every core and shows no progress. With the address of a Dask scheduler,
    or a `distributed.Client`, its workers take shortest paths, link scores, walks and null samples.
    """
    if threads is not None and threads < 1:
        raise UsageError(f"threads must be at least 1, not {threads}.")
    outer = _settings.get()
    with ExitStack() as stack:
        own = None if scheduler is None else stack.enter_context(_connected(scheduler))
        inner = _Settings(
            threads or outer.threads, progress or outer.progress, own or outer.cluster
        )
        stack.callback(_settings.reset, _settings.set(inner))
        yield
        if own and not own.used:
            log.warning(
                "Nothing was sent to the cluster. It takes shortest paths, link scores, walks and "
                "null samples, where there is more than one chunk of them."
            )


def _connected(scheduler: "str | Client") -> AbstractContextManager["Cluster"]:
    try:
        import distributed  # noqa: F401
    except ModuleNotFoundError:
        raise UsageError(
            f"{arg('scheduler')} needs Dask, which is not installed.",
            "Install netcd with its dask extra: pip install 'netcd[dask]'.",
        ) from None
    from netcd.executor.cluster import connected

    return connected(scheduler)


def thread_count() -> int:
    return _settings.get().threads


@contextmanager
def tracking(
    description: str, total: int | None = None, hint: str = "", *, even: bool = True
) -> Iterator[Advance]:
    """Report a task's progress: `with tracking("Writing", n) as advance: advance(k)`.

    If the first steps show that it will take long, a warning says so, and `hint` what helps.
    Steps that are not `even` tell nothing of the rest.
    """
    forecast = Forecast(description, (total or 0) * even, hint)
    with _settings.get().progress(description, total) as show:

        def advance(steps: int) -> None:
            show(steps)
            forecast.advance(steps)

        yield advance


def expect(description: str, core_seconds: float, hint: str) -> None:
    """Warn at once of long work whose single steps are too slow to wait for its pace."""
    if _settings.get().cluster is None:
        guess(description, core_seconds / thread_count(), hint)


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """Cut `range(count)` into `(start, stop)` pairs of at most `size`."""
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def map_chunks(
    work: Callable[..., T],
    chunks: Sequence[tuple[Any, ...]],
    *shared: Any,
    description: str | None = None,
    hint: str = "",
) -> Iterator[T]:
    """Yield `work(*shared, *chunk)` for each chunk, in order, computed on all threads.

    Chunks that do not depend on the thread count, combined in this order, give a result that does
    not either. At most two results a thread wait in memory. Described work is under `tracking`.
    """
    threads = min(thread_count(), len(chunks))
    # Work long enough to be described leaves the main thread free to notice Ctrl-C.
    results = (
        on_threads(_apart, chunks, (work, *shared), max(threads, 1))
        if threads > 1 or (description and current_thread() is main_thread())
        else (_here(work, *shared, *chunk) for chunk in chunks)
    )
    return _tracked(results, len(chunks), description, hint)


def map_anywhere(
    work: Callable[..., T],
    chunks: Sequence[tuple[Any, ...]],
    *shared: Any,
    description: str | None = None,
    hint: str = "",
) -> Iterator[T]:
    """As `map_chunks`, but on the cluster if there is one.

    Each worker gets one copy of `work` and `shared`, so what the work writes there is lost.
    """
    cluster = _settings.get().cluster
    if cluster is None or len(chunks) < 2:
        return map_chunks(work, chunks, *shared, description=description, hint=hint)
    return _tracked(cluster.map(work, chunks, shared), len(chunks), description, hint)


def _apart(work: Callable[..., T], *arguments: Any) -> T:
    """A chunk runs in a copy of its caller's context, but without its progress or cluster."""
    _settings.set(_DEFAULTS)
    return work(*arguments)


def _here(work: Callable[..., T], *arguments: Any) -> T:
    """What a chunk starts stays on this machine, as it does from any other thread."""
    token = _settings.set(replace(_settings.get(), cluster=None))
    try:
        return work(*arguments)
    finally:
        _settings.reset(token)


def _tracked(
    results: Generator[T, None, None], total: int, description: str | None, hint: str
) -> Iterator[T]:
    progress = tracking(description, total, hint) if description else no_progress("", total)
    with closing(results), progress as advance:
        for result in results:
            advance(1)
            yield result
