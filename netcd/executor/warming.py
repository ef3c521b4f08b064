"""Compiling all kernels into the cache, in several processes, since each compiles one at a time."""

import logging
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import psutil

from netcd.errors import NetcdError
from netcd.executor import thread_count, tracking
from netcd.kernels import compiling, signatures

log = logging.getLogger(__name__)

_ELSEWHERE = "Set NUMBA_CACHE_DIR to a folder that can be written to, here and wherever netcd runs."
_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def warm() -> int:
    """Compile every kernel that is not in the cache yet, on all cores, and return how many.

    No method compiles afterwards, in this process or another, until netcd, Python, Numba or NumPy
    is upgraded. `netcd.running` chooses the number of processes and shows the progress.

    >>> netcd.warm()  # doctest: +SKIP
    """
    lines = uncompiled()
    with compiling_apart(lines) as wait:
        if lines:
            log.info("Compiling %d of %d kernels.", len(lines), len(signatures.listed()))
        wait()
    return len(lines)


def uncompiled() -> list[str]:
    return [line for line in signatures.listed() if not signatures.is_cached(line)]


@contextmanager
def compiling_apart(lines: list[str], background: bool = False) -> Iterator[Callable[[], None]]:
    """Compile while the block runs, which may wait for the end with the function that it gets.

    In the `background`, only idle cores are used. What is done when the block ends stays cached.
    """
    if lines:
        _check_writable()
    modules = _by_module(lines)
    answers: SimpleQueue[NetcdError | None] = SimpleQueue()

    def wait() -> None:
        with tracking("Compiling kernels", len(lines), even=False) as advance:  # largest first
            for _ in lines:
                if failure := _next(answers):
                    raise failure
                advance(1)
        if lost := sum(not signatures.is_cached(line) for line in lines):
            folder = compiling.cache_folder()
            raise NetcdError(f"Cannot save {lost} of the compiled kernels in {folder}.", _ELSEWHERE)

    with ExitStack() as stack:
        for _ in range(min(thread_count(), len(modules))):
            worker = stack.enter_context(python_running(signatures.__name__))
            if background:
                with suppress(psutil.Error):
                    psutil.Process(worker.pid).nice(_LOWEST_PRIORITY)
            feeder = Thread(target=_feed, args=(worker, modules, answers), daemon=True)
            feeder.start()
            stack.callback(feeder.join)
            stack.callback(worker.kill)
        yield wait


@contextmanager
def python_running(module: str, *arguments: str) -> Iterator["subprocess.Popen[str]"]:
    """A process that imports what this one would, and ends with the block.

    `multiprocessing` would run the user's script again.
    """
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        **pipes,
    )
    try:
        yield process
    finally:
        process.kill()
        with suppress(OSError), process:  # closes the pipes, which may be broken
            pass
        process.wait()


def _check_writable() -> None:
    try:
        folder = compiling.cache_folder()
    except RuntimeError as error:
        raise NetcdError("There is no home folder to keep kernels in.", _ELSEWHERE) from error
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        message = f"Cannot keep compiled kernels in {folder}: {error.strerror}."
        raise NetcdError(message, _ELSEWHERE) from error


def _by_module(lines: list[str]) -> list[list[str]]:
    """A module's kernels share helpers, so one process takes them all. The largest comes last."""
    modules = defaultdict(list)
    for line in lines:
        modules[signatures.parse(line)[0].py_func.__code__.co_filename].append(line)
    return [modules[file] for file in sorted(modules, key=os.path.getsize)]


def _feed(
    worker: "subprocess.Popen[str]",
    modules: list[list[str]],
    answers: "SimpleQueue[NetcdError | None]",
) -> None:
    with suppress(IndexError):  # no module is left
        while True:
            for line in modules.pop():
                answers.put(failure := _compile(worker, line))
                if failure:
                    return


def _compile(worker: "subprocess.Popen[str]", line: str) -> NetcdError | None:
    assert worker.stdin
    assert worker.stdout
    with suppress(OSError):
        worker.stdin.write(f"{line}\n")
        worker.stdin.flush()
    reason = "its process was stopped"
    for output in map(str.strip, worker.stdout):
        if output == signatures.DONE:
            return None
        if "Error" in output:
            reason = output
    return NetcdError(f"Cannot compile {line.partition('(')[0]}: {reason.rstrip('.')}.")


def _next(answers: "SimpleQueue[NetcdError | None]") -> NetcdError | None:
    while True:
        with suppress(Empty):
            return answers.get(timeout=0.1)  # A wait without an end could swallow Ctrl-C.
