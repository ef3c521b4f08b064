"""The stored node properties that netcd computed from a projection's edges."""

from collections.abc import Collection

import polars as pl

from netcd.core.tables import LABEL
from netcd.provenance import reads_edges
from netcd.store.records import History


def computed_from_edges(
    history: History, nodes: pl.DataFrame, types: Collection[str]
) -> dict[str, str]:
    """Those among the columns of `nodes`, each with its method. No `types` stands for all."""
    names = set(nodes.columns)
    runs = [r for r in history.records if r.kind == "properties" and r.details.get("run")]
    if all(names.isdisjoint(run.properties) for run in runs):
        return {}
    labels = nodes[LABEL].unique().to_list()
    found: dict[str, str] = {}
    read: set[str] = set()  # What each name held at the time, since a run may build on another.
    for run in (run for run in runs if run.status != "undone"):
        if not reads_edges(run.details["run"], types, read):
            read.difference_update(run.properties)
            continue
        read.update(run.properties)
        for name in names.intersection(run.properties):
            if any(history.source_of(label, name) is run for label in labels):
                found[name] = run.what
    return found
