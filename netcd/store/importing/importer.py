"""Loads tables into the database once, however often it is started or interrupted."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from netcd.construct.mirrored_edges import note_if_direction_is_assumed, with_pairs_once
from netcd.core.tables import KEY, EdgeTable, NodeTable, Tables, properties_of
from netcd.errors import ConflictError, RemovalError
from netcd.executor import tracking
from netcd.mentions import arg
from netcd.store.importing import node_tables
from netcd.store.importing.claims import ImportClaims, Kind, replaced_by
from netcd.store.importing.keys import import_keys, is_new
from netcd.store.importing.packing import FEWEST_COLUMNS, Pack, packs_on, plan_packs
from netcd.store.importing.storable import fingerprint, storable
from netcd.store.merge.applying import Application, Vanished, check
from netcd.store.merge.changes import Counts, amount, in_words, no_changes
from netcd.store.merge.plan import Plan
from netcd.store.merge.revision import WITHDRAWN, Revision
from netcd.store.merge.rule import OnConflict, Policy
from netcd.store.nodes import KeySpace
from netcd.store.records import History, Record, Writer
from netcd.store.schema import KEY_PROPERTY, Schema
from netcd.store.uniqueness import make_unique

log = logging.getLogger(__name__)

Mode = Literal["new", "append", "replace"]


@dataclass(frozen=True)
class Imported:
    """What an import stored, or with `dry_run` would store."""

    nodes: int
    edges: int
    directed: bool
    labels: dict[str, int]
    types: dict[str, int]
    outcome: Literal["stored", "unchanged", "dry run"]
    run: int | None = None
    unmatched: list[str] = field(default_factory=list, repr=False)
    """Of node tables alone: the ids that match no stored node, and were left out."""
    keys: dict[str, str] = field(default_factory=dict)
    """By label, the property that holds the ids."""
    changes: Counts = field(default_factory=no_changes)
    """The nodes, relationships and values that are created, changed, removed and spared."""

    def __str__(self) -> str:
        verb = {"stored": "Stored", "unchanged": "Already stored:", "dry run": "Would store"}
        by = {label: f" (by {n})" for label, n in self.keys.items() if n != KEY_PROPERTY}
        nodes = ", ".join(f"{n:,} {label}{by.get(label, '')}" for label, n in self.labels.items())
        edges = ", ".join(f"{count:,} {type}" for type, count in self.types.items())
        direction = "directed" if self.directed else "undirected"
        relationships = f" and {edges} relationships, {direction}" if edges else ""
        said = f"{verb[self.outcome]} {nodes or 0} nodes{relationships}."
        if self.changes in (no_changes(), _all_created(self.nodes, self.edges)):
            return said
        return f"{said} {in_words(self.changes, done=self.outcome != 'dry run')}"


class Import:
    """Checks an import against what is stored, changing nothing, and then carries it out."""

    def __init__(
        self,
        schema: Schema,
        tables: Tables,
        mode: Mode = "new",
        keys: Sequence[str] = (),
        on_conflict: OnConflict = "refuse",
    ) -> None:
        self._schema, self._mode, source = schema, mode, tables.name
        for label in sorted(schema.community_labels & {table.label for table in tables.nodes}):
            raise ConflictError(
                f"The label {label!r} holds a hierarchy's communities.",
                f"Choose another with {arg('label')}, or set their properties with a query.",
            )
        describing = mode == "new" and not tables.edges
        if describing:
            tables = node_tables.under_stored_label(schema, tables)
        tables = replace(tables, edges=tuple(map(self._with_pairs_once, tables.edges)))
        self._keys = import_keys(schema, tables, keys)
        self.tables = storable(tables, self._keys)
        self._fingerprint = fingerprint(self.tables)
        self._unmatched: list[str] = []
        self._same = self._same_import()
        if describing and not self._resumed:
            self.tables, self._unmatched = node_tables.matched(schema, self.tables, self._keys)
            if self._unmatched:
                self._fingerprint = fingerprint(self.tables)
                self._same = self._same_import()
        if mode == "append":
            edges = tuple(map(self._with_stored_direction, self.tables.edges))
            self.tables = replace(self.tables, edges=edges)

        self._revision = Revision(schema)
        self.record = self._described(source)
        self.record.details["describing"] = describing and not self.record.details["new_labels"]
        self._replaced = self._runs_replaced()
        self.record.details["replaces"] = [id for id in self._replaced if id != self.record.id]
        self._pack()
        self._policy = Policy(on_conflict, appending=mode == "append")
        self._spaces = {label: KeySpace(label, name) for label, name in self._keys.items()}
        ImportClaims(self._revision, self.record, self._replaced).revise(self.tables, self._spaces)

    def apply(
        self, writer: Writer | None, batch_size: int | None, *, accept_change: bool
    ) -> Imported:
        """Without a writer, a dry run."""
        again = (
            self._same is not None and not self._resumed and [*self._replaced] == [self._same.id]
        )
        for table in self.tables.edges:
            self._check_edges(table)
        if again and self._is_evidently_stored():
            return self._report("unchanged", no_changes())
        plan = Plan(self._revision, self._policy)
        self._check_keys()
        if not accept_change:
            _check_removals(plan)
        check(plan)
        changes = plan.tally.counts()
        if again and not any(
            n for verb in ("created", "changed", "removed") for n in changes[verb].values()
        ):
            return self._report("unchanged", changes)
        if writer is None:
            return self._report("dry run", changes)

        if self._resumed:
            log.info("Completing the unfinished import.")

        def conclude(vanished: Vanished) -> list[Record]:
            runs = self._schema.history.imports
            ended = [r for r in runs if r is not self.record and self._replaced.get(r.id) == set()]
            for run in ended:
                run.status, run.changing = "replaced", False
            return ended

        description = "Storing relationships" if self.tables.edges else "Storing properties"
        application = Application(writer, [plan], [self.record], description, batch_size, False)
        # The constraint comes after the nodes, since an index is built faster than it is kept up.
        application.publish(conclude, after_nodes=lambda: self._make_keys_unique(writer))
        return self._report("stored", changes)

    def conclude(self, writer: Writer) -> Imported:
        """Finish the run that was loaded offline, unless another netcd has got there first."""
        loaded = History(writer.connection).find(self.record.id)
        if loaded and loaded.status == "unfinished" and not loaded.versions:
            with tracking("Indexing the ids"):
                self._make_keys_unique(writer)
            claims = {subject: part.new for subject, part in self._revision.parts.items()}
            self._revision.manifests.clear(writer)
            manifests = self._revision.manifests
            manifests.save(writer, claims, version := manifests.next_version)
            loaded.details["versions"] = [version]
            loaded.status, loaded.changing, loaded.finished = "finished", False, datetime.now(UTC)
            writer.save(loaded)
        return self._report("stored", _all_created(self.record.nodes, self.record.edges))

    def _report(
        self, outcome: Literal["stored", "unchanged", "dry run"], changes: Counts
    ) -> Imported:
        run = self.record.id if outcome == "stored" else None
        about: dict[str, Any] = {"unmatched": self._unmatched, "keys": self._keys}
        return Imported(**self.tables.summary | about, outcome=outcome, run=run, changes=changes)

    @property
    def _resumed(self) -> Record | None:
        return self._same if self._same and self._same.status == "unfinished" else None

    def _same_import(self) -> Record | None:
        same = (
            run
            for run in reversed(self._schema.history.imports)
            if run.details["fingerprint"] == self._fingerprint
            if run.details.get("keys", self._keys) == self._keys
        )
        return next(same, None)

    def _runs_replaced(self) -> dict[int, set[Kind]]:
        history = self._schema.history
        replacing = self._mode == "replace" or (
            self._resumed and self._resumed.details["replacing"]
        )
        replaced = replaced_by(history, self.record) if replacing else {}
        if self._same:
            replaced[self._same.id] = set()
        for run in history.imports:
            if (
                run.status != "finished"
                and run is not self._resumed
                and {*run.labels} & {*self._keys}
            ):
                self._revision.complete(run, covered=replaced.get(run.id) == set())
        return replaced

    def _is_evidently_stored(self) -> bool:
        """Edits would stay, so the same edges need no comparing unless much of them is gone."""
        counts = [(self._schema.count_relationships(*_kind(t)), t) for t in self.tables.edges]
        whole = bool(counts) and all(count >= table.frame.height for count, table in counts)
        return whole and self._mode != "replace" and not self._policy.force

    def _make_keys_unique(self, writer: Writer) -> None:
        for label in self.record.details["new_labels"]:
            make_unique(writer.connection, label, self._keys[label])

    def _pack(self) -> None:
        packs = {table.label: self._packs_for(table) for table in self.tables.nodes}
        nodes = list(self.tables.nodes)
        for at, table in enumerate(nodes):
            for pack in packs[table.label]:
                nodes[at] = replace(table, frame=pack.packed(nodes[at].frame))
        self.tables = replace(self.tables, nodes=tuple(nodes))
        self.record.details |= {
            "properties": {table.label: properties_of(table.frame) for table in nodes},
            "packs": {
                label: [pack.to_stored() for pack in found] for label, found in packs.items()
            },
        }

    def _packs_for(self, table: NodeTable) -> list[Pack]:
        label, schema = table.label, self._schema
        if table.frame.width < FEWEST_COLUMNS:
            return []
        if self._same:
            return [Pack(**stored) for stored in self._same.details["packs"].get(label, [])]
        runs = (run for run in schema.history.imports if run.id in self._replaced)
        freed = {name for run in runs for name in run.properties_on(label)}
        taken = {*schema.node_properties([label], ["*"]), self._keys[label]} - freed
        return plan_packs(table.frame, packs_on(schema.history, label), taken)

    def _with_pairs_once(self, table: EdgeTable) -> EdgeTable:
        """Edges that are appended to directed ones stay directed, even if they all are mutual."""
        kind, schema = _kind(table), self._schema
        appended = self._mode == "append" and schema.count_relationships(table.type)
        if appended and schema.history.directions.get(kind) is not False:
            return table
        table = with_pairs_once(table)
        if table.directed is None and table.source_label == table.target_label and not appended:
            note_if_direction_is_assumed(table.frame)
        return table

    def _with_stored_direction(self, table: EdgeTable) -> EdgeTable:
        kind, directions = _kind(table), self._schema.history.directions
        if kind not in directions or not self._schema.count_relationships(*kind):
            return table
        said = directions[kind]
        stored = table.source_label == table.target_label if said is None else said
        if table.directed not in (None, stored):
            raise ConflictError(
                f"The stored {table.type} relationships are {'' if stored else 'un'}directed, and "
                "these are not.",
                f"Import them under another {arg('type')}.",
            )
        return replace(table, directed=said)

    def _check_edges(self, table: EdgeTable) -> None:
        schema = self._schema
        if table.type in schema.result_types and schema.count_relationships(table.type):
            results = "a hierarchy" if table.type in schema.community_types else "predicted links"
            raise ConflictError(
                f"The type {table.type!r} holds {results}.",
                f"Choose another with {arg('type')}.",
            )
        held = any(
            (subject.place.type, *subject.place.labels) == _kind(table) and rows[WITHDRAWN].any()
            for subject, part in self._revision.parts.items()
            for rows in part.versions
        )
        alone = self._mode == "new" and not (held or self._resumed)
        if alone and (count := self._schema.count_relationships(*_kind(table))):
            raise ConflictError(
                f"The database already holds {count:,} {table.type} relationships from "
                f"{table.source_label} to {table.target_label} nodes.",
                f"Use {arg('replace', True)} to apply the difference, {arg('append', True)} to "
                "add to them, "
                f"or another {arg('label')} or {arg('type')}.",
            )

    def _check_keys(self) -> None:
        for table in self.tables.nodes:
            stored = self._revision.snapshot.nodes(self._spaces[table.label])[KEY]
            repeated = stored.filter(stored.is_duplicated())
            if len(repeated := repeated.filter(repeated.is_in(table.frame[KEY].implode()))):
                raise ConflictError(
                    f"Several stored {table.label} nodes have the {self._keys[table.label]} "
                    f"{repeated.min()!r}.",
                    f"Name a property that identifies each with {arg('key')}, or choose another "
                    f"{arg('label')}.",
                )

    def _described(self, source: str) -> Record:
        tables, resumed = self.tables, self._resumed
        new_labels = [label for label in self._keys if is_new(self._schema, label)]
        details = {
            "fingerprint": self._fingerprint,
            "summary": tables.summary,
            "keys": self._keys,
            "new_labels": new_labels,
            "properties": {table.label: properties_of(table.frame) for table in tables.nodes},
            "directions": [[*_kind(table), table.directed] for table in tables.edges],
            "replacing": self._mode == "replace",
        }
        if resumed:
            known = {name: resumed.details[name] for name in details.keys() & resumed.details}
            resumed.details |= details | known
            return resumed
        types = sorted({table.type for table in tables.edges})
        return Record(self._revision.next_id(), "import", source, [*self._keys], types, [], details)


def _check_removals(plan: Plan) -> None:
    """A cut or empty export looks just like this."""
    for unit in ("relationships", "nodes"):
        before, unlisted = plan.before[unit], plan.unlisted[unit]
        if 2 * unlisted > before:
            raise RemovalError(
                f"The files lack {unlisted:,} of the {amount(before, unit)} that were imported, "
                "which is more than half, so nothing was done.",
                f"If they are complete, add {arg('accept_change', True)}, or {arg('force', True)}.",
            )


def _kind(table: EdgeTable) -> tuple[str, str, str]:
    return table.type, table.source_label, table.target_label


def _all_created(nodes: int, edges: int) -> Counts:
    return no_changes() | {"created": {"nodes": nodes, "relationships": edges, "values": 0}}
