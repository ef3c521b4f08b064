"""Notes, warnings and progress bars, all on stderr."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from netcd.executor import Advance, running

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SECONDS_BEFORE_A_BAR = 0.3


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that data cannot steer the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def complain(message: str, hint: str | None) -> None:
    click.echo(click.style("Error: ", fg="red", bold=True) + printable(message), err=True)
    if hint:
        click.echo(click.style("Hint: ", bold=True) + printable(hint), err=True)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warning = record.levelno >= logging.WARNING
        text = printable(record.getMessage())
        if warning:
            text = "Warning: " + text
        # While a bar shows, rich stands in for sys.stderr and prints above the bar.
        click.secho(text, file=sys.stderr, fg="yellow" if warning else None, dim=not warning)


@contextmanager
def reporting() -> Iterator[None]:
    """Show what the library logs and, on a terminal, how far its work has come."""
    driver, logger = logging.getLogger("neo4j"), logging.getLogger("netcd")
    handler = _Notes()
    with ExitStack() as stack:
        stack.callback(driver.setLevel, driver.level)
        stack.callback(logger.setLevel, logger.level)
        stack.callback(logger.removeHandler, handler)
        driver.setLevel(logging.CRITICAL)  # its errors reach us as exceptions
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        if sys.stderr.isatty():
            stack.enter_context(running(progress=_Bars()))
        yield


class _Bars:
    """A bar for each task that lasts long enough to be seen, gone when the task ends."""

    @cached_property
    def _progress(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        class Delayed(progress.Progress):
            def get_renderables(self) -> Iterator[Any]:
                if due := [t for t in self.tasks if (t.elapsed or 0) > _SECONDS_BEFORE_A_BAR]:
                    yield self.make_tasks_table(due)

        return Delayed(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(compact=True),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )

    @contextmanager
    def __call__(self, description: str, total: int | None) -> Iterator[Advance]:
        bars = self._progress
        task = bars.add_task(description, total=total)
        bars.start()
        try:
            yield lambda steps: bars.advance(task, steps)
        finally:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()
