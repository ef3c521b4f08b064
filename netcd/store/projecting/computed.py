"""The stored node properties that netcd computed from a projection's edges."""

from collections.abc import Collection

from netcd.provenance import reads_edges
from netcd.store.records import History


def computed_from_edges(
    history: History, labels: Collection[str], types: Collection[str], names: Collection[str]
) -> dict[str, str]:
    """Those among `names`, each with its method. Without `types`, any edges count."""
    runs = [r for r in history.records if r.kind == "properties" and r.details.get("run")]
    if {name for run in runs for name in run.properties}.isdisjoint(names):
        return {}
    found: dict[str, str] = {}
    read: set[str] = set()  # What each name held at the time, since a run may build on another.
    for run in (run for run in runs if run.status != "undone"):
        if not reads_edges(run.details["run"], types, read):
            read.difference_update(run.properties)
            continue
        read.update(run.properties)
        for name in set(run.properties).intersection(names):
            if any(history.source_of(label, name) is run for label in labels):
                found[name] = run.what
    return found
