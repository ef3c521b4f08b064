"""Storable tables as the CSV files of Neo4j's offline importer, where those can say the same."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from netcd.core.tables import KEY, MORE_LABELS, SOURCE, TARGET, Tables, properties_of
from netcd.store.nodes import positions_among
from netcd.store.records import MARK, RUN_LABEL, Record
from netcd.store.schema import KEY_PROPERTY

_BETWEEN_ITEMS = "\x1f"
_CELLS_A_SLICE = 2_000_000
_HEADER_SYNTAX = re.compile(r"[(){}\r\n]")
_TYPES = {
    pl.String: "string",
    pl.Int64: "long",
    pl.Float64: "double",
    pl.Boolean: "boolean",
    pl.Date: "date",
    pl.Time: "localtime",
    pl.Datetime: "localdatetime",
}


class InexpressibleError(Exception):
    """The importer would store something else. The text says what."""


def write_files(tables: Tables, record: Record, folder: Path) -> list[str]:
    """Write the tables and their run's record, and return the importer's arguments.

    Nodes are numbered here, which spares the importer its slowest step.
    """
    files = _Files(folder)
    mark = pl.lit(record.id, pl.Int64).alias(f"{MARK}:long")
    firsts, keys, count = {}, {}, 0
    for nodes in tables.nodes:
        firsts[nodes.label], keys[nodes.label] = count, nodes.frame[KEY]
        numbered = nodes.frame.with_row_index(":ID", count).rename({KEY: KEY_PROPERTY})
        files.add("nodes", (_nodes(part, nodes.label, mark) for part in _slices(numbered)))
        count += numbered.height
    files.add("nodes", [_record(record, count)])

    for edges in tables.edges:
        ends = [
            (positions_among(edges.frame[end], keys[label]) + firsts[label]).alias(end)
            for end, label in ((SOURCE, edges.source_label), (TARGET, edges.target_label))
        ]
        if any(end.has_nulls() for end in ends):
            raise InexpressibleError("an edge whose end is not among the nodes")
        parts = _slices(edges.frame.with_columns(ends))
        files.add("relationships", (_edges(part, edges.type, mark) for part in parts))
    return [
        *files.arguments,
        "--id-type=actual",
        "--bad-tolerance=0",
        "--verbose",  # or the importer does not say why it failed
        f"--array-delimiter=U+{ord(_BETWEEN_ITEMS):04X}",
        f"--multiline-fields={str(files.multiline).lower()}",
    ]


class _Files:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.arguments: list[str] = []
        self.multiline = False
        """Whether some text holds a line break. The importer is slower when it expects them."""

    def add(self, kind: str, parts: Iterable[pl.DataFrame]) -> None:
        name = f"{kind}-{len(self.arguments)}.csv"
        with (self._folder / name).open("wb") as file:
            for number, part in enumerate(parts):
                part.write_csv(file, include_header=not number, quote_style="non_numeric")
                texts = (column for column in part if column.dtype == pl.String)
                self.multiline |= any(text.str.contains_any(["\n", "\r"]).any() for text in texts)
            if file.tell():
                self.arguments.append(f"--{kind}={name}")


def _slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    cells = max(frame.width, frame.estimated_size() // 8 // max(frame.height, 1))
    return frame.iter_slices(int(_CELLS_A_SLICE // cells) + 1)


def _nodes(part: pl.DataFrame, label: str, mark: pl.Expr) -> pl.DataFrame:
    labels = pl.lit([label], pl.List(pl.String))
    if MORE_LABELS in part.columns:
        more = pl.col(MORE_LABELS).cast(pl.List(pl.String)).fill_null([]).list.drop_nulls()
        labels = pl.concat_list(labels, more).list.unique(maintain_order=True)
    listed = part.with_columns(labels.alias(MORE_LABELS))[MORE_LABELS]
    columns = [part[":ID"], _joined(listed).alias(":LABEL"), *_properties(part)]
    return pl.DataFrame(columns).with_columns(mark)


def _edges(part: pl.DataFrame, type: str, mark: pl.Expr) -> pl.DataFrame:
    columns = [part[SOURCE].alias(":START_ID"), part[TARGET].alias(":END_ID"), *_properties(part)]
    return pl.DataFrame(columns).with_columns(pl.lit(type).alias(":TYPE"), mark)


def _record(record: Record, number: int) -> pl.DataFrame:
    """Unfinished and without a manifest, so that any netcd adopts what it finds and goes on."""
    stored = record.to_stored() | {"changing": True}
    row = pl.DataFrame({name: [value] for name, value in stored.items() if value})
    address = pl.Series(":ID", [number]), pl.Series(":LABEL", [RUN_LABEL])
    return pl.DataFrame([*address, *_properties(row)])


def _properties(part: pl.DataFrame) -> Iterator[pl.Series]:
    """Each column under the header `name:type`."""
    for name in properties_of(part):
        column = part[name]
        listed = isinstance(column.dtype, pl.List)
        dtype = getattr(column.dtype, "inner", column.dtype)
        if column.dtype == pl.Null:
            continue
        if _HEADER_SYNTAX.search(name):
            raise InexpressibleError(f"the name {name!r}")
        if not (kind := _TYPES.get(dtype.base_type())):
            raise InexpressibleError(f"the values of {name!r}")
        if getattr(dtype, "time_zone", None):
            kind = "datetime"
        column = column.alias("values")  # Polars would take a name such as * for a pattern.
        if listed:
            column = _joined(column.list.eval(_as_text(pl.element(), dtype).cast(pl.String)), name)
        elif dtype.is_temporal():
            column = column.to_frame().select(_as_text(pl.first(), dtype)).to_series()
        yield column.alias(f"{name}:{kind}{'[]' * listed}")


def _as_text(values: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.Datetime):
        zone = f"%:z[{dtype.time_zone}]" if dtype.time_zone else ""
        return values.dt.to_string(f"%Y-%m-%dT%H:%M:%S%.6f{zone}")
    return values.dt.to_string("%H:%M:%S%.6f") if dtype == pl.Time else values


def _joined(lists: pl.Series, name: str = "labels") -> pl.Series:
    """The importer leaves out an empty list, and knows no escape for the mark between items."""
    items = lists.drop_nulls().explode()
    unfit = items.is_null() | (items == "") | items.str.contains(_BETWEEN_ITEMS, literal=True)
    if unfit.any() or (lists.list.len() == 0).any():
        raise InexpressibleError(f"an empty list or item, or a control character, in {name!r}")
    return lists.list.join(_BETWEEN_ITEMS)
