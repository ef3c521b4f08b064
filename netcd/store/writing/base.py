"""What all writes of a result share: where they go, what they replace, and what they report."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from netcd.construct.names import require_known
from netcd.core.network import Network
from netcd.core.tables import KEY, LABEL
from netcd.errors import ConflictError, UsageError
from netcd.mentions import arg
from netcd.results import Hierarchy, Result
from netcd.results.renumbering import Communities
from netcd.store import cypher, digests
from netcd.store.merge.changes import Counts, Tally, in_words, no_changes
from netcd.store.merge.claims import Subject
from netcd.store.merge.locating import SPACE
from netcd.store.merge.revision import Revision, of_runs
from netcd.store.nodes import ID, KeySpace
from netcd.store.records import MARK, Record, Writer
from netcd.store.schema import KEY_PROPERTY, Schema
from netcd.store.vector_indexes import IndexPlan, VectorIndex

_DONE = {"create": "created", "keep": "kept", "drop": "dropped"}
_IDENTIFYING = re.compile(r"(?i:(^|_)(id|uuid|key|code|slug|email|name|title))$|[a-z]I[Dd]$")


@dataclass(frozen=True)
class Written:
    """What a write stored, or with `dry_run` would store."""

    names: tuple[str, ...]
    """The properties, the relationship type, or the label of a hierarchy."""
    written: int
    """The nodes, relationships or pairs that the result is for, whether or not they changed."""
    vanished: int
    """Rows whose node or relationship was no longer there."""
    cleared: int
    """Nodes or relationships from which an earlier result was taken away."""
    unit: str
    run: int | None = None
    """The id of the run record; None in a dry run."""
    partition: Communities | Hierarchy | None = field(default=None, repr=False, compare=False)
    """Of communities, flat or nested: the result under the numbers that are stored."""
    indexes: tuple[tuple[str, VectorIndex], ...] = ()
    """The vector indexes on the property, each with "create", "keep" or "drop"."""
    changes: Counts = field(default_factory=no_changes)
    """The nodes, relationships and values that are created, changed, removed and spared."""

    def __str__(self) -> str:
        total = f" of {self.written + self.vanished:,}" if self.vanished else ""
        wrote = "Wrote" if self.run else "Would write"
        on = "for" if self.unit == "members" else "on"
        parts = [f"{wrote} {', '.join(self.names)} {on} {self.written:,}{total} {self.unit}"]
        if self.vanished:
            gone = "edge" if self.unit == "relationships" else "node"
            parts.append(f"for {self.vanished:,} the {gone} is not in the database any more")
        if self.cleared:
            cleared = "cleared" if self.run else "would clear"
            parts.append(f"{cleared} the earlier result from {self.cleared:,}")
        for change, index in self.indexes:
            parts.append(f"{_DONE[change] if self.run else f'would {change}'} {index}")
        said, created = "; ".join(parts) + ".", sum(self.changes["created"].values())
        changed = sum(sum(units.values()) for units in self.changes.values())
        if changed == created >= self.written and not self.changes["created"]["nodes"]:
            return said
        return f"{said} {in_words(self.changes, done=bool(self.run))}"


class ResultWrite:
    """Revises the claims for one result. A subclass does so as it is made."""

    POSITION = ":position"
    unit: str

    def __init__(self, revision: Revision, result: Result, name: str, **stored_as: Any) -> None:
        self.revision, self.network = revision, result.network
        self.network_spaces = key_spaces(revision.schema, result.network)
        self.record = Record(
            revision.next_id(),
            what=result.run.method if result.run else type(result).__name__,
            labels=scope_of(result.network),
            details={
                "run": result.run and result.run.to_dict(),
                "summary": result.summary,
                "name": name,
                "network": digests.of_inputs(result),
            },
            **stored_as,
        )
        self.groups: list[tuple[str, str]] = []
        """Those of the subjects that it revises."""
        self.expected = self.found = 0
        self.partition: Communities | Hierarchy | None = None
        self.indexes: IndexPlan | None = None

    @property
    def counted(self) -> list[str]:
        """The properties or types whose rows are the `unit`."""
        return self.record.names

    def cleared(self, tally: Tally) -> int:
        """How many of the `unit` lose an earlier result."""
        return tally.touched("cleared", self.unit, self.groups)

    def prepare(self, writer: Writer) -> None:
        """Make what the changes need, once all checks have passed."""

    def take_over(self) -> None:
        """Under force, withdraw too what results for other labels claim in the same place."""

    def earlier(self, *, whole: bool = True) -> list[Record]:
        """The runs that this one replaces: those of its kind and names, within its labels."""
        new, found = self.record, []
        for run in self.revision.history.records:
            shared = ({*getattr(run, a)} & {*getattr(new, a)} for a in ("names", "labels"))
            if run.kind == new.kind and not run.ended and all(shared):
                found.append(run)
                if run.status != "finished":
                    names = set(run.names[:1] if run.details.get("partition") else run.names)
                    covered = self._covers(run) and names <= set(new.names) and whole
                    self.revision.complete(run, covered=covered)
        return found

    def withdraw(self, subject: Subject, runs: Sequence[Record], ends: Sequence[str]) -> None:
        """All of a run within this one's labels, and of others the rows with `ends` in them."""
        within = pl.lit(False)
        if wider := [run for run in runs if not self._covers(run)]:
            within = of_runs(wider)
            for space, end in zip(subject.place.spaces, ends, strict=False):
                if space.label not in self.record.labels:
                    within &= pl.col(end).is_in(self.keys_of(space, self._in_scope).implode())
        self.revision.withdraw(subject, of_runs([r for r in runs if self._covers(r)]) | within)

    def keys_of(self, space: KeySpace, ids: pl.Series) -> pl.Series:
        nodes = self.revision.snapshot.nodes(space)
        return nodes[KEY].filter(nodes[ID].is_in(ids.implode()))

    def _covers(self, run: Record) -> bool:
        return {*run.labels} <= {*self.record.labels} and {*run.types} <= {*self.record.types}

    @cached_property
    def _in_scope(self) -> pl.Series:
        snapshot = self.revision.snapshot
        return pl.concat(snapshot.nodes(snapshot.space_of(n))[ID] for n in self.record.labels)

    def _find_nodes(self, names: Sequence[str] = ()) -> None:
        """Set `nodes`: `POSITION`, `ID`, and the `SPACE` and `KEY` that go in the manifest."""
        snapshot, parts = self.revision.snapshot, []
        self.spaces = [self._lasting(space) for space in self.network_spaces.values()]
        listed = self.network.nodes.select(LABEL, KEY).with_row_index(self.POSITION)
        for at, (label, space) in enumerate(self.network_spaces.items()):
            stored = snapshot.nodes(self.spaces[at], names)
            rows = listed.filter(pl.col(LABEL) == label).drop(LABEL)
            rows = rows.with_columns(snapshot.ids(space, rows[KEY])).filter(pl.col(ID) >= 0)
            if space != self.spaces[at]:
                rows = rows.drop(KEY).join(stored.select(ID, KEY), on=ID, maintain_order="left")
            parts.append(rows.select(self.POSITION, ID, KEY, pl.lit(at).alias(SPACE)))
        self.nodes = pl.concat(parts)

    def _nodes_by_space(self) -> Iterator[pl.DataFrame]:
        return (self.nodes.filter(pl.col(SPACE) == at) for at in range(len(self.spaces)))

    def _lasting(self, space: KeySpace) -> KeySpace:
        """For nodes without a key, a property that tells them apart, if they have one."""
        schema = self.revision.schema
        if space.key_property or not space.label:
            return space
        results = {
            name for run in (*schema.history.records, self.record) for name in run.properties
        }
        names = set(filter(_IDENTIFYING.search, schema.node_properties([space.label]))) - results
        for name in sorted(names, key=lambda n: (n != KEY_PROPERTY, "id" not in n.lower(), n)):
            slots = {"labels": cypher.labels(space.label), "property": cypher.quote(name)}
            if schema.connection.value(cypher.statement("schema/identifies", **slots)):
                return KeySpace(space.label, name)
        return space


def check_name(name: str) -> None:
    cypher.quote(name)
    if name == MARK or name.startswith(":"):
        raise ConflictError(f"The name {name!r} is reserved.", "Write under another name.")


def key_spaces(schema: Schema, network: Network) -> dict[str, KeySpace]:
    """Where the network's nodes are stored. Those read from a file are found by label and key."""
    if network.origin is None and network.projection.cypher:
        raise UsageError(
            "The query returns keys, which do not say which nodes to write to.",
            f"Return the nodes themselves, or add {arg('source_label')} and {arg('target_label')}.",
        )
    if network.origin is None:
        require_known("stored label with a key", network.labels, schema.keys.keys() & schema.labels)
    keys = network.origin.key_properties if network.origin else schema.keys
    return {label: KeySpace(label, keys.get(label)) for label in network.labels}


def scope_of(network: Network) -> list[str]:
    """The labels within which a write replaces an earlier one."""
    return list(network.scope or network.projection.labels or network.labels)
