"""From a grid with named columns to an edge table."""

import re

import polars as pl

from netcd.construct.mirrored_edges import once_each
from netcd.core.tables import DEFAULT_LABEL, DEFAULT_TYPE, SOURCE, TARGET, EdgeTable
from netcd.errors import InputError
from netcd.formats.inferred import note
from netcd.formats.options import Reading
from netcd.formats.tabular.cleaning import with_ids
from netcd.formats.tabular.column_types import properties
from netcd.formats.tabular.ends import end_columns
from netcd.formats.tabular.grid import Grid
from netcd.formats.tabular.kinds import end_labels
from netcd.mentions import arg


def edge_table(grid: Grid, reading: Reading, *, placed: bool) -> tuple[EdgeTable, tuple[str, str]]:
    """The edges, and the names of the columns that held their ends.

    Ends are `placed` if their labels will be looked up in the tables of nodes.
    """
    source, target = end_columns(grid, reading)
    grid = with_ids(grid, [source, target], reading)
    keys = [grid.keys(source, "source").alias(SOURCE), grid.keys(target, "target").alias(TARGET)]
    one_way = _type_column(grid, (source, target))
    used = [source, target] if one_way is None else [source, target, one_way.name]
    frame = pl.DataFrame([*keys, *properties(grid, used, reading)])
    label = reading.label or DEFAULT_LABEL
    strict = not (placed or reading.source_label or reading.target_label)
    stated = None if reading.label else end_labels(grid, (source, target), strict=strict)
    kinds = stated or (label, label)
    labels = reading.source_label or kinds[0], reading.target_label or kinds[1]
    said = _commented_direction(grid) if one_way is None else bool(one_way.any())
    if said and one_way is None and once_each(frame) is not None:
        said = None  # SNAP's comment calls a list directed even if it gives each edge both ways.
    directed = said if reading.directed is None else reading.directed
    notes = [*grid.detected, f"source {source!r}", f"target {target!r}"]
    if kinds[0] != kinds[1]:
        notes.append(f"two kinds of node, {labels[0]} and {labels[1]}")
    if said is not None and reading.directed is None:
        notes.append(f"{'directed' if said else 'undirected'} as the file says")
    if directed and one_way is not None and said and not one_way.all():
        if labels[0] != labels[1]:
            raise InputError(
                f"{grid.file} mixes directed and undirected edges between two labels.",
                f"Pass {arg('directed', False)}, or split the file.",
            )
        back = frame.filter(~one_way & (frame[SOURCE] != frame[TARGET]))
        frame = pl.concat([frame, back.rename({SOURCE: TARGET, TARGET: SOURCE})[frame.columns]])
        notes.append(f"{back.height:,} undirected edges stored both ways")
    note(grid.file, *notes)
    return EdgeTable(reading.type or DEFAULT_TYPE, *labels, frame, directed), (source, target)


def _type_column(grid: Grid, ends: tuple[str, str]) -> pl.Series | None:
    """Whether each edge is directed, from a Type column as Gephi writes it."""
    for column in grid.cells:
        if column.name.casefold() == "type" and column.name not in ends and len(column):
            kinds = column.str.to_lowercase()
            if kinds.is_in(["directed", "undirected", "mutual", ""]).all() and kinds.max():
                return kinds.replace("", kinds.filter(kinds != "").min()) == "directed"
    return None


def _commented_direction(grid: Grid) -> bool | None:
    """The direction in the opening comments of SNAP and KONECT lists."""
    for line in grid.comments:
        if found := re.match(r"(?i)#+ +(directed|undirected) (graph|network)|% (a?sym|bip) ", line):
            return (found[1] or found[3]).lower() in ("directed", "asym")
    return None
