"""The CSV exports of APOC and Bloom, as the nodes and edges of a neo4j-admin import."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from netcd.core.plurals import counted
from netcd.core.tables import (
    DEFAULT_LABEL,
    DIRECTED,
    LABEL,
    MORE_LABELS,
    SOURCE,
    TARGET,
    TYPE,
    Tables,
)
from netcd.errors import InputError
from netcd.formats.cells import as_it_looks
from netcd.formats.graph_tables import REF, gather, property_names
from netcd.formats.inferred import left_out, note
from netcd.formats.options import Reading
from netcd.formats.tabular import neo4j_admin
from netcd.formats.tabular.grid import Grid, renumbered

_ENTITY = r"""(?s)^$|^\[?\{"id":.*"(labels|start)":"""
_MARKS = {
    "_id": ":ID", "_labels": ":LABEL", "_start": ":START_ID", "_end": ":END_ID", "_type": ":TYPE",
    "~id": ":ID", "~labels": ":LABEL", "~start_node_id": ":START_ID", "~end_node_id": ":END_ID",
    "~relationship_type": ":TYPE",
}  # fmt: skip


def split(
    grid: Grid, reading: Reading, wanted: Sequence[str | int | None]
) -> tuple[list[Grid], list[Grid]] | None:
    """Edges and nodes; None for another table, or if the user chose columns of their own."""
    if grid.named or reading.columns or reading.header is False:
        return None
    header = grid.cells.row(0)
    names = [name.removesuffix(":id").removesuffix(":label") for name in header]
    apoc = names[:2] == ["_id", "_labels"] or {"_start", "_end", "_type"} <= set(names)
    bloom = {"~id", "~labels"} <= set(names) or {"~start_node_id", "~end_node_id"} <= set(names)
    if not (apoc or bloom) or any(name and name not in _MARKS for name in wanted):
        return None
    grid = grid.under([str(position) for position in range(len(names))])
    grid = replace(grid, detected=(*grid.detected, "APOC's export" if apoc else "Bloom's export"))
    marked = dict(enumerate(_MARKS.get(name, name) for name in names))
    if ":START_ID" not in marked.values():
        return [], [_part(grid, marked)]
    if apoc:  # The properties of nodes stand before _start, and those of edges after it.
        start = list(marked.values()).index(":START_ID")
        edges = {i: name for i, name in marked.items() if i >= start}
        nodes = [{i: name for i, name in marked.items() if i < start}]
    else:
        nodes = [_of_end(names, f"~{end}_node_") for end in ("start", "end")]
        edges = {
            i: "~id" if name == ":ID" else name.removeprefix("~relationship_property_")
            for i, name in marked.items()
            if not name.startswith(("~start_node_", "~end_node_"))
        }
        nodes = [columns for columns in nodes if len(columns) > 1]
    node_grids = [_part(grid, columns) for columns in nodes if ":ID" in columns.values()]
    return [_part(grid, edges, own=() if apoc or not nodes else (":START_ID",))], node_grids


def query_result(grid: Grid, reading: Reading) -> Tables | None:
    """APOC's export of a query, in which a node, a relationship or a path is a cell of JSON."""
    if grid.separator is None or not any('{"id":' in "".join(r) for r in grid.cells[1:2].rows()):
        return None
    columns = [c for c in grid.cells if c[1:].str.contains(_ENTITY).all() and c[1:].max()]
    if not columns:
        return None
    nodes, edges = {}, {}
    for row, cell in ((row, cell) for c in columns for row, cell in enumerate(c) if row and cell):
        try:
            found = json.loads(cell)
            for item in found if isinstance(found, list) else [found]:
                values = item.get("properties") or {}
                record = dict(zip(property_names(values), values.values(), strict=True))
                if "labels" in item:
                    label, *more = map(str, item["labels"] or [reading.label or DEFAULT_LABEL])
                    record |= {REF: str(item["id"]), LABEL: label, MORE_LABELS: more or None}
                    nodes[item["id"]] = {"id_" if k == "id" else k: v for k, v in record.items()}
                else:
                    ends = (item[end] for end in ("start", "end"))
                    start, end = (str(e["id"] if isinstance(e, dict) else e) for e in ends)
                    record |= {SOURCE: start, TARGET: end, TYPE: str(item["type"]), DIRECTED: True}
                    edges[item["id"]] = record
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
            raise InputError(f"{grid.place(row)} holds no node, relationship or path.") from None
    if not edges:
        raise InputError(
            f"{grid.file} holds nodes, but no relationships.",
            "Return the relationships from the query too, or the ids of their ends.",
        )
    note(grid.file, *grid.detected, "APOC's export of a query")
    if others := [repr(c[0]) for c in grid.cells if all(c.name != used.name for used in columns)]:
        left_out(grid.file, f"{counted(len(others), 'column')}: {', '.join(others)}")
    return gather(grid.file, list(nodes.values()), list(edges.values()), reading)


def _of_end(names: Sequence[str], prefix: str) -> dict[int, str]:
    """Bloom's table of the whole graph describes both ends in each row."""
    own = {i: name.removeprefix(prefix) for i, name in enumerate(names) if name.startswith(prefix)}
    return {i: _MARKS.get(f"~{name}", name.removeprefix("property_")) for i, name in own.items()}


def _part(grid: Grid, columns: Mapping[int, str], own: Sequence[str] = ()) -> Grid:
    """Some columns, in the rows that fill any of them but those of a node on its `own`."""
    names = renumbered(list(columns.values()))
    cells = pl.DataFrame(
        grid.cells.to_series(i).alias(n) for i, n in zip(columns, names, strict=True)
    )
    filled = pl.any_horizontal(pl.lit(c != "") for c in cells if c.name not in own)
    grid = replace(grid, cells=cells).rows(pl.select(filled).to_series().arg_true())
    if ":LABEL" in grid.cells:
        labels = grid.cells[":LABEL"].str.replace_all(r"""[\[\]"'`]""", "")
        grid = replace(grid, cells=grid.cells.with_columns(labels.str.replace_all("[:|,]", ";")))
    # With its option useTypes, APOC names the type of all but text.
    typed = any(neo4j_admin.is_typed(name) for name in names)
    grid = neo4j_admin.with_types(grid, untyped_is_text=typed)
    bracketed = [c for c in grid.cells if str(c.max()).startswith("[") and c.name[0] != ":"]
    lists = [as_it_looks(column.replace("", None)) for column in bracketed]
    return replace(grid, lists={items.name: items for items in lists if items.dtype == pl.List})
