"""An edge table and its node tables, read together."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from netcd.errors import InputError
from netcd.formats.reading import Reading
from netcd.formats.source import Source
from netcd.formats.tabular import delimited
from netcd.formats.tabular.edges import edge_table
from netcd.formats.tabular.grid import Grid
from netcd.formats.tabular.header import with_names
from netcd.formats.tabular.nodes import node_tables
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


def read_tabular(source: Source | None, nodes: Sequence[Source], reading: Reading) -> Tables:
    """The network in an edge table and node tables; either may be absent."""
    edges, ends = None, ("", "")
    if source is not None:
        grid = _grid(source, reading, one_column=False)
        grid = with_names(grid, reading, reading.columns, [reading.source, reading.target])
        edges, ends = edge_table(grid, reading)
    names = reading.node_columns or (reading.columns if source is None else None)
    layout = reading
    if source is not None:  # Then --header and --skip-lines speak of the edge table.
        layout = replace(reading, header=None, skip_lines=None)
    if reading.node_header is not None:
        layout = replace(layout, header=reading.node_header)
    grids = [
        with_names(
            _grid(file, layout, one_column=True),
            layout,
            names,
            [reading.id],
        )
        for file in nodes
    ]
    tables = Tables.completed(node_tables(grids, reading, edges, ends), [edges] if edges else [])
    for table in tables.nodes:
        _warn_of_float_ids(table)
    return tables


def read_grid(
    source: Source,
    reading: Reading,
    *,
    names: str | Sequence[str] | None = None,
    wanted: Sequence[str | int | None] = (),
) -> Grid:
    """The rows of a table in any tabular format, under `names` or else those of its header."""
    return with_names(_grid(source, reading, one_column=len(wanted) < 2), reading, names, wanted)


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
