"""Read the files that make up one network, each by its format."""

import logging
import re
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

from netcd.errors import InputError, UsageError
from netcd.formats import delimited
from netcd.formats.edges import edge_table
from netcd.formats.grid import Grid
from netcd.formats.header import with_names
from netcd.formats.nodes import node_tables
from netcd.formats.reading import Reading
from netcd.formats.source import Source
from netcd.tables import KEY, NodeTable, Tables

log = logging.getLogger(__name__)

# Formats by their first bytes. Many would pass for a whitespace list, and give nonsense.
_OTHER_FORMATS = {
    "a spreadsheet or an archive of several files": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "a Parquet file": rb"PAR1\x15",
    "XML or HTML": rb"(?i)\s*<(\?xml|!doctype|graphml|gexf|html)",
    "JSON": rb'\s*(\{\s*"|\[\s*[{\[])',
    "an edge list with Python dictionaries": rb"\S+ \S+ \{'[^\n]*\}\r?\n",
    "GML": rb"(?i)(\s*(Creator|Version|#)[^\n]*\n)*\s*graph\s*\[",
    "a Pajek file": rb"(?i)(\s*%[^\n]*\n)*\s*\*(vertices|network)\s",
    "a Matrix Market file": rb"(?i)%+MatrixMarket",
}


def read_tables(path: str | PathLike[str] | None, reading: Reading) -> Tables:
    """The network in an edge table and the node tables of `reading`; either may be absent."""
    if path is None and not reading.nodes:
        raise UsageError("There is no file to read.", "Name an edge table, or pass --nodes FILE.")
    edges, ends = None, ("", "")
    if path is not None:
        grid = _grid(Source.of_file(fspath(path)), reading, one_column=False)
        grid = with_names(grid, reading, reading.columns, [reading.source, reading.target])
        edges, ends = edge_table(grid, reading)
    names = reading.node_columns or (reading.columns if path is None else None)
    layout = reading
    if path is not None:  # Then --header and --skip-lines speak of the edge table.
        layout = replace(reading, header=None, skip_lines=None)
    if reading.node_header is not None:
        layout = replace(layout, header=reading.node_header)
    grids = [
        with_names(
            _grid(Source.of_file(fspath(file)), layout, one_column=True),
            layout,
            names,
            [reading.id],
        )
        for file in reading.nodes
    ]
    tables = Tables.completed(node_tables(grids, reading, edges, ends), [edges] if edges else [])
    for table in tables.nodes:
        _warn_of_float_ids(table)
    files = reading.nodes if path is None else [path]
    return replace(tables, name=", ".join(Path(file).name for file in files))


def _warn_of_float_ids(table: NodeTable) -> None:
    """Data frames save whole numbers as 7.0 once their column has had a gap."""
    keys = table.frame[KEY]
    stems = keys.filter(keys.str.ends_with(".0")).str.strip_suffix(".0")
    if len(stems) and len(twins := stems.filter(stems.is_in(keys.implode()))):
        log.warning("Ids are text, so %r and %r are two nodes.", twins[0], f"{twins[0]}.0")


def _grid(source: Source, reading: Reading, *, one_column: bool) -> Grid:
    opening = source.data[:4096].removeprefix(b"\xef\xbb\xbf")
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, opening):
            raise InputError(
                f"{source.name} is {name}, which netcd cannot read.", "Save the table as CSV."
            )
    return delimited.read_grid(source, reading, one_column=one_column)
