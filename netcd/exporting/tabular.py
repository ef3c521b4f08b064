"""CSV, TSV and Parquet: a table of edges, and one of nodes."""

from io import BytesIO
from typing import BinaryIO

import polars as pl

from netcd.core.network import Network
from netcd.exporting.flat import as_tables
from netcd.exporting.spreadsheet import guarded
from netcd.formats import cells, round_trip
from netcd.formats.exported import split_header

_ROWS_A_WRITE = 100_000


def as_parquet(frame: pl.DataFrame, metadata: dict[str, str] | None = None) -> bytes:
    """Polars would report a full disk as a malformed file, so it does not get to write one."""
    buffer = BytesIO()
    frame.write_parquet(buffer, metadata=metadata)
    return buffer.getvalue()


def write_parquet(network: Network, edges: BinaryIO, nodes: BinaryIO) -> None:
    flat, tables = as_tables(network)
    for part, stream in (("edges", edges), ("nodes", nodes)):
        stream.write(as_parquet(tables[part], {round_trip.MARK: flat.manifest}))


def write_delimited(network: Network, edges: BinaryIO, nodes: BinaryIO, separator: str) -> None:
    _, tables = as_tables(network)
    for part, stream in (("edges", edges), ("nodes", nodes)):
        table = tables[part]
        fixed = len(round_trip.TABLE_COLUMNS[part]) + 1  # and the label or type
        texts = pl.DataFrame([*table[:, :fixed], *map(_headed, table.get_columns()[fixed:])])
        texts = guarded(cells.each_text(texts, cells.escaped))
        for start in range(0, max(1, texts.height), _ROWS_A_WRITE):
            rows = texts.slice(start, _ROWS_A_WRITE)
            stream.write(rows.write_csv(separator=separator, include_header=not start).encode())


def _headed(values: pl.Series) -> pl.Series:
    """As text, under a header that gives the type only where the values would mislead."""
    texts = cells.as_text(values)
    if cells.as_it_looks(texts).dtype == values.dtype and not split_header(values.name)[1]:
        return texts
    return texts.alias(f"{values.name}:{cells.type_name(values.dtype)}")
