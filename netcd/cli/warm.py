"""`netcd warm`: compile every kernel ahead of its first use."""

import click

from netcd.cli.options import Command, threads_option
from netcd.executor import running

_TEXT = """Compile every kernel now, so that no method has to on its first use.

Run it after installing or upgrading. It skips what is compiled already, so it can be stopped and
run again. The code is kept in netcd's cache folder, or under NUMBA_CACHE_DIR if that is set.
"""


def command(name: str) -> click.Command:
    return Command(name, _warm, {"Running": [threads_option()]}, _TEXT, "netcd warm")


def _warm(threads: int | None) -> None:
    from netcd.executor.warming import warm
    from netcd.kernels.compiling import cache_folder

    with running(threads=threads):
        outcome = (
            "All kernels are compiled" if warm() else "Nothing to do: all kernels are compiled"
        )
    click.echo(f"{outcome}, in {click.format_filename(cache_folder())}.")
