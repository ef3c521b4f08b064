"""Read the files that make up one network."""

from os import PathLike, fspath

import polars as pl

from netcd.formats.reading import Reading
from netcd.tables import (
    DEFAULT_LABEL,
    DEFAULT_TYPE,
    KEY,
    SOURCE,
    TARGET,
    EdgeTable,
    NodeTable,
    Tables,
)


def read_tables(path: str | PathLike[str] | None, reading: Reading) -> Tables:
    """The network in a comma-separated edge table and in the node tables of `reading`."""
    label = reading.label or DEFAULT_LABEL
    nodes = [NodeTable(label, _keyed(name, KEY)) for name in reading.nodes]
    if path is None:
        return Tables.completed(nodes, [])
    labels = reading.source_label or label, reading.target_label or label
    frame = _keyed(fspath(path), SOURCE, TARGET)
    edges = EdgeTable(reading.type or DEFAULT_TYPE, *labels, frame, reading.directed)
    return Tables.completed(nodes, [edges])


def _keyed(path: str, *keys: str) -> pl.DataFrame:
    names = dict(zip(pl.read_csv(path, n_rows=1).columns, keys, strict=False))
    return pl.read_csv(path, schema_overrides=dict.fromkeys(names, pl.String)).rename(names)
