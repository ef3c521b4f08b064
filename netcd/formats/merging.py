"""The tables of several files, joined into one network."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from netcd.columns import stack
from netcd.errors import InputError
from netcd.formats.tabular.grid import first
from netcd.tables import KEY, MORE_LABELS, EdgeTable, NodeTable, Tables


def merged(parts: Sequence[Tables]) -> Tables:
    """One table for each label and kind of edge. Messages call a part by its `name`."""
    if len(parts) == 1:
        return parts[0]
    nodes: dict[str, list[tuple[str, pl.DataFrame]]] = {}
    edges: dict[tuple[str, str, str], list[tuple[str, EdgeTable]]] = {}
    for part in parts:
        for node_table in part.nodes:
            nodes.setdefault(node_table.label, []).append((part.name, node_table.frame))
        for table in part.edges:
            kind = (table.type, table.source_label, table.target_label)
            edges.setdefault(kind, []).append((part.name, table))
    return Tables(
        tuple(NodeTable(label, _joined(label, nodes[label])) for label in sorted(nodes)),
        tuple(_stacked(edges[kind]) for kind in sorted(edges)),
    )


def _stacked(tables: list[tuple[str, EdgeTable]]) -> EdgeTable:
    said = {table.directed: file for file, table in tables if table.directed is not None}
    table = tables[0][1]
    if len(said) > 1:
        raise InputError(
            f"The {table.type} edges are directed in {said[True]} and undirected in {said[False]}.",
            "Give them different types, or one direction.",
        )
    frame = stack([table.frame for _, table in tables])
    return replace(table, frame=frame, directed=next(iter(said), None))


def _joined(label: str, frames: list[tuple[str, pl.DataFrame]]) -> pl.DataFrame:
    """One row a key. Files may repeat or complete each other, but not disagree."""
    keys = pl.concat([frame[KEY] for _, frame in frames]).unique().sort().to_frame()
    columns: dict[str, list[tuple[str, pl.Series]]] = {}
    for file, frame in frames:
        rows = keys.join(frame, on=KEY, how="left", maintain_order="left")
        for values in rows.drop(KEY):
            columns.setdefault(values.name, []).append((file, values))
    return pl.DataFrame([keys[KEY], *(_agreed(label, keys[KEY], c) for c in columns.values())])


def _agreed(label: str, keys: pl.Series, versions: list[tuple[str, pl.Series]]) -> pl.Series:
    versions = [version for version in versions if version[1].count()] or versions[:1]
    if len(versions) == 1:
        return versions[0][1]
    if versions[0][1].name == MORE_LABELS:
        labels = pl.concat_list(pl.lit(values).fill_null([]) for _, values in versions)
        return pl.select(labels.list.unique().list.sort().alias(MORE_LABELS)).to_series()
    alike = stack([values.to_frame() for _, values in versions]).to_series()
    agreed = alike[: len(keys)]
    for number, (file, _) in enumerate(versions):
        values = alike.slice(number * len(keys), len(keys))
        if (row := first(values != agreed)) is not None:
            earlier = next(name for name, given in versions if given[row] is not None)
            here, there = (
                str(column[row : row + 1].to_list()[0])[:60] for column in (values, agreed)
            )
            raise InputError(
                f"{file}, column {values.name!r}: {label} {keys[row]!r} has {here!r}, "
                f"but {there!r} in {earlier}.",
                "Rename the column in one file, or give the files different labels.",
            )
        agreed = agreed.fill_null(values)
    return agreed
