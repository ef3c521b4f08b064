"""From a file of nodes to what it adds to a network: labelled rows, their lists and their links."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from netcd.core.tables import (
    DEFAULT_LABEL,
    KEY,
    LABEL,
    MORE_LABELS,
    SOURCE,
    TARGET,
    EdgeTable,
    NodeTable,
    Tables,
)
from netcd.errors import InputError
from netcd.formats import attribute_files, feature_triples
from netcd.formats.graph_tables import REF
from netcd.formats.inferred import note
from netcd.formats.inputs import Input
from netcd.formats.shaping import Link, list_cells
from netcd.formats.tabular import neo4j_admin
from netcd.formats.tabular.cleaning import first_rows, with_ids
from netcd.formats.tabular.column_types import properties, stored_name
from netcd.formats.tabular.grid import Grid
from netcd.formats.tabular.merging import LINE
from netcd.formats.tabular.names import words
from netcd.formats.tabular.node_ids import key_column
from netcd.mentions import arg

log = logging.getLogger(__name__)


def node_tables(
    file: Input, grid: Grid, network: Tables, ends: Mapping[str, Sequence[str]]
) -> Tables:
    """The rows of a table. `ends` are the names of the columns that hold each label's ends."""
    grid, label = file.shaping.applied(grid), file.label or file.reading.label
    names = [name for end in ([file.label] if file.label else ends) for name in ends.get(end, ())]
    names += [label, f"{label} id"] if label else []
    key = key_column(grid, file.reading, names, _referring(network, file.label))
    note(grid.file, *grid.detected, f"id {key!r}")
    frame, links = _rows(file, grid, key)
    spelled = {t.label: [t.label, f"{t.label} id", *ends.get(t.label, ())] for t in network.nodes}
    named = [n for n in spelled if grid.named and words(key) in map(words, spelled[n])]
    tables = _labelled(file, frame, network, named, divisible=not links)
    note(grid.file, f"label {', '.join(t.label for t in tables)}")
    edges = [link.edges(tables[0].label, file.reading.directed) for link in links]
    return replace(Tables.completed(tables, edges), name=grid.file)


def marked_nodes(file: Input, grid: Grid) -> tuple[Tables, pl.DataFrame]:
    """Rows that state their labels, and the ids by which edges may refer to them."""
    grid, reading = file.shaping.applied(grid), file.reading
    marked = neo4j_admin.has_header(grid)
    key, space = neo4j_admin.id_column(grid, "ID") if marked else (key_column(grid, reading), "")
    grid = with_ids(grid, [key], reading)
    note(grid.file, *grid.detected, *[f"id space {space}"] * bool(space))
    main, more = neo4j_admin.labels(grid, space, file.label, reading.label or DEFAULT_LABEL)
    grid = replace(grid, lists={**grid.lists, MORE_LABELS: more})
    nodes, edges = [], []
    for label, part in grid.split_by(main):
        frame, links = _rows(file, part, key)
        nodes.append(NodeTable(label, frame))
        edges += [link.edges(label, reading.directed) for link in links]
    keys = grid.cells[key]
    ids = pl.DataFrame({KEY: keys, LABEL: main, neo4j_admin.SPACE: main}).with_columns(
        pl.lit(grid.types.get(key) == pl.Int64).alias(neo4j_admin.NUMERIC),
        *[pl.lit(space).alias(neo4j_admin.SPACE)] * bool(space),
    )
    refs = keys, grid.cells.get_column(REF, default=keys)
    ids = pl.concat(ids.with_columns(spelling.alias(REF)) for spelling in refs)
    return replace(Tables.completed(nodes, edges), name=grid.file), ids


def attribute_tables(file: Input, frame: pl.DataFrame, network: Tables) -> Tables:
    """Values by position fit only the nodes whose ids are those positions."""
    source, named = file.source, []
    if by_position := attribute_files.by_position(source):
        within = [t for t in network.nodes if t.frame[KEY].is_in(frame[KEY].implode()).all()]
        named = [t.label for t in within if t.frame.height == frame.height]
    tables = _labelled(file, frame, network, named, divisible=True)
    labels = {table.label for table in tables}
    known = {key for table in network.nodes if table.label in labels for key in table.frame[KEY]}
    given = set(frame[KEY])
    # Pajek lists all its vertices, while an edge list lacks those without edges.
    fits = known == given if attribute_files.lists_vertices(source) else known <= given
    if by_position and known and not fits:
        fault = f"{len(known):,} nodes" if len(known) != len(given) else "other ids"
        raise InputError(
            f"{source.name} has values for the vertices {frame[0, KEY]} to {frame[-1, KEY]}, but "
            f"the network has {fault}.",
            "Check that the files belong together, or give the values in a table beside their ids.",
        )
    note(source.name, f"label {', '.join(sorted(labels))}")
    return Tables(tuple(tables), (), source.name)


def _rows(file: Input, grid: Grid, key: str) -> tuple[pl.DataFrame, list[Link]]:
    """Keys and typed properties, and the links that take the place of their columns."""
    reading, shaping = file.reading, file.shaping
    whole = grid = with_ids(grid, [key], reading)
    keys = grid.keys(key, "id")
    if feature_triples.fits(grid, key, reading):
        return feature_triples.as_lists(grid, key, reading), []
    collected = shaping.columns(grid, "collect")
    if key in [*grid.lists, *collected]:
        raise InputError(
            f"Column {key!r} of {grid.file} holds the ids, so it cannot be a list.",
            f"Choose another column with {arg('id')}.",
        )
    if len(keys) and keys[-1].casefold().rstrip(":") in ("total", "grand total", "sum"):
        log.warning("%s is read as a node called %r.", grid.place(len(keys) - 1), keys[-1])
    grid = first_rows(grid, key) if reading.keep_first else grid
    links = shaping.links(grid, key, whole)
    apart = [key, *neo4j_admin.MARKS, *collected, *(link.column for link in links)]
    frame = pl.DataFrame([grid.cells[key].alias(KEY), *properties(grid, apart, reading)])
    frame = frame.with_columns(grid.lines.alias(LINE))
    if (more := grid.lists.get(MORE_LABELS)) is not None and more.list.len().sum():
        frame = frame.with_columns(more.alias(MORE_LABELS))
    for name in collected:
        items = whole.lists.get(name)
        items = list_cells(whole, name, reading.missing) if items is None else items
        pairs = shaping.pairs(keys, items)
        values = pairs.group_by(pl.col(SOURCE).alias(KEY)).agg(TARGET)
        values = values.rename({TARGET: stored_name(name, frame.columns, grid)})
        frame = frame.join(values, on=KEY, how="left", maintain_order="left")
    frame = _vacated(grid.file, frame, "id")  # That property holds the key of a stored node.
    for name in shaping.columns(grid, "name_column"):
        if name != "name":
            names = grid.cells[name].replace("", None).alias("name")
            frame = _vacated(grid.file, frame, "name").with_columns(names)
        note(grid.file, f"names from {name!r}")
    return frame, links


def _vacated(file: str, frame: pl.DataFrame, name: str) -> pl.DataFrame:
    spare = name
    while spare in frame.columns:
        spare += "_"
    if spare != name:
        note(file, f"column {name!r} kept as {spare!r}")
    return frame.rename({name: spare}, strict=False)


def _referring(network: Tables, label: str | None) -> EdgeTable | None:
    """The ends that a file's ids may match, as one table of edges."""
    frames = []
    for table in network.edges:
        sides = ((SOURCE, table.source_label), (TARGET, table.target_label))
        if ends := [table.frame[end] for end, own in sides if label in (None, own)]:
            frames.append(pl.DataFrame({SOURCE: ends[0], TARGET: ends[-1]}))
    return replace(network.edges[0], frame=pl.concat(frames)) if frames else None


def _labelled(
    file: Input, frame: pl.DataFrame, network: Tables, named: list[str], *, divisible: bool
) -> list[NodeTable]:
    """The rows under their own label, the one that is `named`, or the only one with their ids."""
    name, labels = file.source.name, [table.label for table in network.nodes]
    meeting = {t.label: frame[KEY].is_in(t.frame[KEY].implode()) for t in network.nodes}
    meeting = {label: met for label, met in meeting.items() if met.any()}
    fitting = [file.label] if file.label else named or list(meeting) or labels
    if len(fitting) > 1:
        # The modes of a Pajek file, and the labels of a GraphML file, share one series of ids.
        if meeting and divisible and (pl.DataFrame(meeting).sum_horizontal() == 1).all():
            return [NodeTable(label, frame.filter(met)) for label, met in meeting.items()]
        if not file.reading.label:
            raise InputError(
                f"{name} may describe {' or '.join(fitting)} nodes.",
                f"Say which, as in {arg('nodes', fitting[0] + '=' + name)}, or with a label in "
                "the mapping.",
            )
    label = fitting[0] if len(fitting) == 1 else file.reading.label or DEFAULT_LABEL
    if frame.height and label in labels and label not in meeting and network.edges:
        log.warning(
            "No id in %s occurs among the %s nodes of the other files. If another column holds "
            f"the ids, choose it with {arg('id')}.",
            name,
            label,
        )
    return [NodeTable(label, frame)]
