"""Which network and which database: the options that every method shares."""

import logging
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from netcd.cli.options import Sections, file_option, given, options_of
from netcd.construct.uncut import uncut
from netcd.core.network import Network
from netcd.core.plurals import counted
from netcd.core.projection import FILTERS, Projection
from netcd.errors import UsageError
from netcd.formats import Reading
from netcd.formats.read import read

if TYPE_CHECKING:
    from netcd.store import Database

log = logging.getLogger(__name__)

_SHARED_WITH_PROJECTION = ("label", "type", "directed", "source_label", "target_label")
_NAMING_FILES = ("file", "nodes", "edges")


def database_section(*, writes: bool = False) -> Sections:
    """`writes` is for a command that takes the writers' lock."""
    lock_timeout = click.Option(
        ["--lock-timeout"],
        type=click.FloatRange(min=0),
        metavar="SECONDS",
        help="Wait at most this long for another netcd that is writing. By default, no limit.",
    )
    return {
        "Which database": [
            click.Option(
                ["--uri"], metavar="URI", help="By default NEO4J_URI, or else the local server."
            ),
            file_option("--env-file", "Take the NEO4J_* settings from this file."),
            *[lock_timeout] * writes,
        ]
    }


def network_sections(*, writes: bool = False) -> Sections:
    file = file_option("--file", "Read this file, not the database.")
    projection = options_of(Projection)
    return {
        "Which network": [option for option in projection if option.name not in FILTERS],
        "Filters": [option for option in projection if option.name in FILTERS],
        "From a file": [file, *options_of(Reading, without=_SHARED_WITH_PROJECTION)],
        **database_section(writes=writes),
    }


def reads_files(values: Mapping[str, Any]) -> bool:
    return any(values.get(name) for name in _NAMING_FILES)


class NetworkSource:
    """Connects only when the network or a write needs the database."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values

    @cached_property
    def database(self) -> "Database":
        from netcd.store import connect

        values = self._values
        database = connect(
            values["uri"], env_file=values["env_file"], lock_timeout=values.get("lock_timeout")
        )
        return click.get_current_context().with_resource(database)

    def network(self) -> Network:
        network = self._read(given(Projection, self._values), given(Reading, self._values))
        log.info(
            "%s", _describe((uncut(network) if self._values.get("every") else network).summary)
        )
        return network

    def _read(self, projection: dict[str, Any], reading: dict[str, Any]) -> Network:
        if reads_files(self._values):
            # A file's nodes and edges take the one label and type that are selected.
            for one, several in (("label", "labels"), ("type", "types")):
                if len(projection.get(several, ())) == 1:
                    reading[one] = projection[several][0]
            return read(self._values["file"], **reading | projection)
        for name in reading.keys() - _SHARED_WITH_PROJECTION:
            raise UsageError(f"--{name.replace('_', '-')} is for reading a file.", "Add --file.")
        return self.database.project(**projection)


def _describe(summary: Mapping[str, Any]) -> str:
    about = "about " * ("edges_estimated" in summary)
    parts = [counted(summary["nodes"], "node"), about + counted(summary["edges"], "edge")]
    if summary["distinct_edges"] != summary["edges"]:
        parts[-1] += f" ({summary['distinct_edges']:,} distinct)"
    parts.append("directed" if summary["directed"] else "undirected")
    parts.append("weighted" if summary["weighted"] else "unweighted")
    return ", ".join(parts) + "."
