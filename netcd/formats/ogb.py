"""The `raw` folders of the Open Graph Benchmark: tables of numbers whose rows count from 0."""

import os
import re
from pathlib import Path

import numpy as np
import polars as pl

from netcd.core.plurals import counted
from netcd.core.tables import (
    DEFAULT_LABEL,
    DEFAULT_TYPE,
    KEY,
    SOURCE,
    TARGET,
    EdgeTable,
    NodeTable,
    Tables,
)
from netcd.errors import InputError
from netcd.formats.inferred import left_out, note
from netcd.formats.options import Reading
from netcd.formats.source import Source
from netcd.formats.tabular import delimited
from netcd.formats.tabular.grid import check_width

MOST_NODES = 50_000_000
_AS_CSV = Reading(separator=",")
_TABLE = r"\.csv(\.gz)?"


def folder_of(file: str) -> Path | None:
    """The raw folder that a path names: by itself, by its parent or by its table of edges."""
    path = Path(file).expanduser()
    folders = [path.parent] if re.fullmatch(f"edge{_TABLE}", path.name) else [path, path / "raw"]
    return next(
        (f for f in folders if _find(f, "num-node-list") or _find(f, "num-node-dict")), None
    )


def is_node_file(file: str) -> bool:
    path = Path(file).expanduser()
    return bool(
        re.fullmatch(rf"node[-_].+{_TABLE}", path.name) and _find(path.parent, "num-node-list")
    )


def node_values(source: Source, reading: Reading) -> pl.DataFrame:
    values = _values(source)
    return pl.DataFrame([_keys(len(values)), values])


def read(folder: Path, reading: Reading) -> Tables:
    unread = {path for path in folder.rglob("*") if path.is_file()}

    def take(where: Path, name: str) -> Source:
        if not (path := _find(where, name)):
            raise InputError(f"{where} has no {name}.csv.gz.", "Is the folder complete?")
        unread.discard(path)
        return Source.of_file(str(path))

    def described(frame: pl.DataFrame, paths: list[Path]) -> pl.DataFrame:
        for path in sorted(path for path in paths if re.search(f"{_TABLE}$", path.name)):
            values = _values(take(path.parent, path.name.partition(".")[0]))
            if len(values) != frame.height:
                raise InputError(f"{path} has {len(values):,} rows, not {frame.height:,}.")
            frame = frame.with_columns(values)
        return frame

    if _find(folder, "num-node-list"):
        label = reading.label or DEFAULT_LABEL
        sizes = {label: _counts(take(folder, "num-node-list")).to_series()}
        files = {label: list(folder.glob("node[-_]*"))}
        relations = [(folder, [label, reading.type or DEFAULT_TYPE, label])]
    else:
        counts = _counts(take(folder, "num-node-dict"), header=True)
        sizes = {column.name: column for column in counts}
        paths = list(folder.glob("node[-_]*/*/*"))
        files = {label: [path for path in paths if path.parent.name == label] for label in sizes}
        relations = [(p, p.name.split("___")) for p in sorted(folder.glob("relations/*___*___*"))]
        unread -= {
            _find(folder, "triplet-type-list"),
            _find(folder, "node-label/nodetype-has-label"),
        }
    nodes, edges = [], []
    for label, size in sizes.items():
        frame = _keys(int(size.sum())).to_frame()
        if len(size) > 1:
            frame = frame.with_columns(graph=np.repeat(np.arange(len(size)), size))
        nodes.append(NodeTable(label, described(frame, files[label])))
    for where, (start, kind, *_, end) in relations:
        pairs, lengths = _counts(take(where, "edge")), _counts(take(where, "num-edge-list"))[:, 0]
        graphs = [len(sizes.get(label, ())) for label in (start, end)]
        if pairs.shape != (lengths.sum(), 2) or graphs != [len(lengths)] * 2:
            raise InputError(f"The edges in {where} do not fit its counts of nodes and edges.")
        graph, ends = np.repeat(np.arange(len(lengths)), lengths), {}
        for side, label, ids in zip((SOURCE, TARGET), (start, end), pairs, strict=True):
            size = sizes[label]
            if (ids >= size.gather(graph)).any():
                raise InputError(f"The edges in {where} name more nodes than it counts.")
            # Each of several graphs numbers its nodes from 0.
            ends[side] = (ids + (size.cum_sum() - size).gather(graph)).cast(pl.String)
        frame = described(pl.DataFrame(ends), list(where.glob("edge[-_]*")))
        edges.append(EdgeTable(kind, start, end, frame, reading.directed))
    note(str(folder), "OGB's raw folder", counted(len(next(iter(sizes.values()))), "graph"))
    if unread:
        left_out(str(folder), ", ".join(sorted(str(p.relative_to(folder)) for p in unread)[:20]))
    return Tables.completed(nodes, edges)


def _find(folder: Path, name: str) -> Path | None:
    paths = (folder / f"{name}.csv.gz", folder / f"{name}.csv")
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113 (never raises)


def _keys(count: int) -> pl.Series:
    return pl.int_range(count, eager=True).cast(pl.String).alias(KEY)


def _counts(source: Source, *, header: bool = False) -> pl.DataFrame:
    grid = delimited.read_grid(source, _AS_CSV, one_column=True)
    grid = grid.under(grid.cells.row(0)) if header else grid
    numbers = pl.DataFrame(
        [column.cast(pl.UInt32, strict=False).cast(pl.Int64) for column in grid.cells]
    )
    if any(column.has_nulls() for column in numbers):
        raise InputError(f"{source.name} holds more than whole numbers from 0.")
    if "num-node" in Path(source.name).name and sum(c.sum() for c in numbers) > MOST_NODES:
        raise InputError(f"{source.name} counts more than the limit of {MOST_NODES:,} nodes.")
    return numbers


def _values(source: Source) -> pl.Series:
    """One number or vector a row. A class is not called `label`, which names a node."""
    name = re.sub(r"^(node|edge)[-_]|\..*", "", Path(source.name).name)
    name = {"label": "class", "id": "id_"}.get(name, name).replace(":", "_") or "values"
    delimited.check_lines(source)
    try:
        cells = pl.read_csv(source.data, has_header=False, infer_schema_length=None)
        check_width(source.name, cells.width)
        values = (
            cells.to_series() if cells.width == 1 else cells.select(pl.concat_list(pl.all()))[:, 0]
        )
    except pl.exceptions.PolarsError:
        raise InputError(f"{source.name} is not a table of numbers.") from None
    if values.dtype == pl.String:  # A class that is not known is written as nan.
        numbers = values.cast(pl.Float64, strict=False)
        values = numbers if numbers.count() == values.count() else values
    if values.dtype == pl.Float64:
        values = values.set(~values.is_finite().fill_null(False), None)
    return values.alias(name)
