"""Keeps readers from a result that is stored in part: some values new, and some old."""

import logging
import re
from collections.abc import Collection

from netcd.errors import ConflictError
from netcd.store import cypher
from netcd.store.projecting.by_label import Extraction
from netcd.store.records import Record
from netcd.store.schema import Schema

log = logging.getLogger(__name__)


def refuse_unfinished(
    schema: Schema, labels: Collection[str], types: Collection[str], properties: Collection[str]
) -> None:
    """Asked afresh, so that it also finds a run that began while the network was read."""
    rows = schema.connection.run(cypher.statement("runs/changing"))
    changing = [Record.from_stored(row["run"]) for row in rows]
    unsure = [r for r in schema.history.records if r.status == "unfinished" and r.versions < [1]]
    for run in (*changing, *unsure):
        names = {"links": types, "hierarchy": labels}.get(run.kind, properties)
        if set(run.labels).isdisjoint(labels) or (
            run.kind != "import" and not {*run.names} & {*names}
        ):
            continue
        if run.changing:
            raise ConflictError(f"{run.title} is unfinished, so its data is not whole.", run.way_on)
        if schema.history.find(run.what if run.kind == "import" else run.names[0]) is run:
            log.warning("%s is unfinished. Run it again to complete it.", run.title)


def refuse_unfinished_network(
    schema: Schema, extraction: Extraction, columns: Collection[str]
) -> None:
    """A query is taken to read whatever it mentions."""
    query = extraction.projection.cypher or ""
    words = [a or b for a, b in re.findall(r"`([^`]+)`|(\w+)", query)]
    labels = [*extraction.labels, *words]
    refuse_unfinished(schema, labels, [*extraction.types, *words], [*columns, *words])
