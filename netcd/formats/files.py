"""Read the files that make up one network, each by its format."""

from dataclasses import replace
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path

from netcd.errors import UsageError
from netcd.formats.detection import format_of
from netcd.formats.reading import Reading
from netcd.formats.source import Source
from netcd.formats.tabular import read_tabular
from netcd.tables import Tables

_GRAPH_READERS = {
    "json": "node_link",
    "graphml": "graphml",
    "gexf": "gexf",
    "gml": "gml",
    "pajek": "pajek",
    "mtx": "matrix_market",
}


def read_tables(path: str | PathLike[str] | None, reading: Reading) -> Tables:
    """The network in a file and the node tables of `reading`; either may be absent."""
    if path is None and not reading.nodes:
        raise UsageError("There is no file to read.", "Name an edge table, or pass --nodes FILE.")
    source = None if path is None else Source.of_file(fspath(path))
    if source and (reader := _GRAPH_READERS.get(format_of(source, reading))):
        tables = import_module(f"netcd.formats.graphs.{reader}").read(source, reading)
    else:
        tables = read_tabular(source, [Source.of_file(fspath(f)) for f in reading.nodes], reading)
    files = reading.nodes if path is None else [path]
    return replace(tables, name=", ".join(Path(file).name for file in files))
