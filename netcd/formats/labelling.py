"""Which nodes of a network a file describes."""

import logging

import polars as pl

from netcd.errors import InputError
from netcd.formats.wide import Rows, names_label
from netcd.tables import DEFAULT_LABEL, KEY, NodeTable, Tables

log = logging.getLogger(__name__)


def labelled(file: str, rows: Rows, network: Tables, otherwise: str | None) -> list[NodeTable]:
    """The rows under the label that their id column names, or the only one that has their ids."""
    frame, labels = rows.frame, [table.label for table in network.nodes]
    if len(labels) < 2:
        return [NodeTable(labels[0] if labels else otherwise or DEFAULT_LABEL, frame)]
    meeting = {t.label: frame[KEY].is_in(t.frame[KEY].implode()) for t in network.nodes}
    meeting = {label: met for label, met in meeting.items() if met.any()}
    fitting = [label for label in labels if names_label(rows.id_column, label)] or list(meeting)
    if len(fitting) == 1:
        log.info("%s describes %s nodes.", file, fitting[0])
        return [NodeTable(fitting[0], frame)]
    # The modes of a Pajek file, and the labels of a GraphML file, share one series of ids.
    if meeting and not rows.links and (pl.DataFrame(meeting).sum_horizontal() == 1).all():
        return [NodeTable(label, frame.filter(met)) for label, met in meeting.items()]
    if otherwise:
        return [NodeTable(otherwise, frame)]
    fitting = fitting or labels
    raise InputError(
        f"{file} may describe {' or '.join(fitting)} nodes.",
        f"Say which, as in --nodes {fitting[0]}={file}, or with a label in the mapping.",
    )


def warn_if_unmatched(file: str, table: NodeTable, network: Tables) -> None:
    for known in network.nodes:
        alike = known.label == table.label and known.frame.height and table.frame.height
        if alike and not table.frame[KEY].is_in(known.frame[KEY].implode()).any():
            log.warning(
                "No id in %s occurs among the %s nodes of the other files. If another column holds "
                "the ids, choose it with --id.",
                file,
                table.label,
            )


def check_vertices(file: str, tables: list[NodeTable], network: Tables) -> None:
    """Values by position fit only a network whose ids are those positions."""
    labels = {table.label for table in tables}
    given = [key for table in tables for key in table.frame[KEY]]
    known = [key for table in network.nodes if table.label in labels for key in table.frame[KEY]]
    if known and set(known) != set(given):
        fault = f"{len(known):,} nodes" if len(known) != len(given) else "other ids"
        raise InputError(
            f"{file} has values for the vertices 1 to {len(given):,}, but the network has {fault}.",
            "Check that the files belong together, or give the values in a table beside their ids.",
        )
