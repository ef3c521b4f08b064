"""What all writes share: where they go, what they record, and what they report."""

from dataclasses import dataclass, field
from typing import Any

from netcd.assembly.naming import require_known
from netcd.errors import UsageError
from netcd.network import Network
from netcd.results import Partition, Result
from netcd.store import digests
from netcd.store.nodes import KeySpace
from netcd.store.schema import Schema
from netcd.store.vector_indexes import VectorIndex

_DONE = {"create": "created", "keep": "kept", "drop": "dropped"}


@dataclass(frozen=True)
class Written:
    """What a write stored, or with `dry_run` would store."""

    names: tuple[str, ...]
    """The properties, or the relationship type."""
    written: int
    vanished: int
    """Rows whose node or relationship was no longer there."""
    cleared: int
    """Nodes or relationships from which an earlier result was taken away."""
    unit: str
    run: int | None = None
    """The id of the run record; None in a dry run."""
    partition: Partition | None = field(default=None, repr=False, compare=False)
    """If a partition was written: its communities under the numbers that are stored."""
    indexes: tuple[tuple[str, VectorIndex], ...] = ()
    """The vector indexes on the property, each with "create", "keep" or "drop"."""

    def __str__(self) -> str:
        wrote, cleared = ("Wrote", "cleared") if self.run else ("Would write", "would clear")
        total = f" of {self.written + self.vanished:,}" if self.vanished else ""
        parts = [f"{wrote} {', '.join(self.names)} on {self.written:,}{total} {self.unit}"]
        if self.vanished:
            gone = "edge" if self.unit == "relationships" else "node"
            parts.append(f"for {self.vanished:,} the {gone} is not in the database any more")
        if self.cleared:
            parts.append(f"{cleared} the earlier result from {self.cleared:,}")
        for change, index in self.indexes:
            parts.append(f"{_DONE[change] if self.run else f'would {change}'} {index}")
        return "; ".join(parts) + "."


def key_spaces(schema: Schema, network: Network) -> dict[str, KeySpace]:
    """Where the network's nodes are stored. Those read from a file are found by label and key."""
    if network.origin is None and network.projection.cypher:
        raise UsageError(
            "The query returns keys, which do not say which nodes to write to.",
            "Return the nodes themselves, or add --source-label and --target-label.",
        )
    if network.origin is None:
        require_known("stored label with a key", network.labels, schema.keys.keys() & schema.labels)
    keys = network.origin.key_properties if network.origin else schema.keys
    return {label: KeySpace(label, keys.get(label)) for label in network.labels}


def scope_of(network: Network) -> list[str]:
    """The labels within which a write replaces an earlier one."""
    return list(network.scope or network.projection.labels or network.labels)


def record_fields(result: Result, name: str) -> dict[str, Any]:
    return {
        "what": result.run.method if result.run else type(result).__name__,
        "labels": scope_of(result.network),
        "details": {
            "run": result.run and result.run.to_dict(),
            "summary": result.summary,
            "name": name,
            "network": digests.of_inputs(result),
        },
    }
