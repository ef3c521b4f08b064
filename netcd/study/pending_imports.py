"""Imports that are read and checked but not yet stored, and the networks that they will give."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from netcd.construct import project_tables
from netcd.construct.conditions import names_in
from netcd.construct.metapath_syntax import labels_along, parse_metapath
from netcd.core.logs import muted
from netcd.core.network import Network
from netcd.core.projection import Projection
from netcd.core.tables import Tables, properties_of
from netcd.errors import ConflictError, RemovalError
from netcd.formats import read_tables
from netcd.formats.tabular.merging import merged
from netcd.results import EdgeScores, Hierarchy, Links
from netcd.study.database_layout import DatabaseLayout
from netcd.study.errors import Mistake, RefusedError, error_context
from netcd.study.guards import ACCEPT_CHANGE
from netcd.study.model import ImportEntry, Step

if TYPE_CHECKING:
    from netcd.store import Database
    from netcd.store.importing.importer import Imported


class PendingImports:
    def __init__(
        self, imports: Sequence[ImportEntry], db: "Database", *, accept_change: bool
    ) -> None:
        self._db, self._accept_change = db, accept_change
        self.tables: dict[ImportEntry, Tables] = {}
        for entry in imports:
            with error_context(entry.key):
                self.tables[entry] = read_tables(entry.file, entry.reading)
        self.reports: list[Imported] = []
        with muted(), suppress(ConflictError):  # which says that other data is there
            self.reports = [self._import(e, dry_run=True, replace=False) for e in imports]
        self.pending = [r.outcome for r in self.reports] != ["unchanged"] * len(imports)

    def carry_out(self, *, dry_run: bool) -> None:
        self.reports = []
        for entry in self.tables:
            self.reports.append(self._import(entry, dry_run=dry_run))

    def touches(self, projection: Projection) -> bool:
        """Whether the imports can change this network."""
        if projection.cypher is not None:
            return True
        return not self._labels_of(projection).isdisjoint(self._labels)

    def network(self, projection: Projection) -> Network | None:
        """The network as it will be after the imports, if their files alone say what it is."""
        storing = [entry.storing for entry in self.tables]
        if (
            projection.cypher is not None
            or projection.keys
            or any(s.append or s.key for s in storing)
        ):
            return None
        labels, stored = self._labels_of(projection), self._layout
        between = (t for t, k in stored.types.items() if k.sources & labels and k.targets & labels)
        types = {*(projection.types or between), *projection.exclude_types}
        # A name that is nowhere is an error, which the files can tell before they are imported.
        if (labels - self._labels) & stored.labels.keys() or (types - self._types) & self._stored:
            return None
        needed = {*projection.attributes, *names_in(projection.where_node)} - {"id"}
        needed.update(projection.optional_attributes)
        kept = {name for label in labels for name in stored.properties.get(label, ())}
        if (needed & kept) - self._columns(labels):
            return None
        return project_tables(self._whole, projection)

    def check_write(self, step: Step, projection: Projection) -> None:
        """Raise now what a write would raise once the files are stored."""
        labels = self._labels_of(projection)
        if step.shape is Hierarchy:
            from netcd.store.writing.hierarchy import relationship_types

            types = relationship_types(step.handling.member_type, step.handling.parent_type)
            for name in sorted(self._labels & {*step.stores} | self._types & {*types}):
                raise ConflictError(f"{name!r} is imported data.", "Write under another name.")
            return
        if step.shape is Links:
            taken = self._types
        elif step.shape is EdgeScores:
            taken = {name for table in self._whole.edges for name in properties_of(table.frame)}
        else:
            taken = self._columns(labels)
        if step.handling.force and step.shape is not Links:
            taken = set()
        for name in step.stores:
            if name in taken or (name == "id" and step.shape not in (Links, EdgeScores)):
                raise ConflictError(f"{name!r} is imported data.", "Write under another name.")

    def is_stored(self, network: Network) -> bool:
        """Whether a write could be tried already: it finds nodes by label and key."""
        return self._layout.labels.keys() - self._layout.keyless >= set(network.labels)

    def _import(self, entry: ImportEntry, *, dry_run: bool, **instead: Any) -> "Imported":
        with error_context(entry.key):
            how = vars(replace(entry.storing, **instead))
            how["accept_change"] = self._accept_change
            try:
                return self._db.import_tables(self.tables[entry], dry_run=dry_run, **how)
            except RemovalError as error:
                refusal = Mistake(entry.key, error.message, ACCEPT_CHANGE)
        raise RefusedError([refusal])

    def _labels_of(self, projection: Projection) -> set[str]:
        if projection.metapath:
            return set(labels_along(parse_metapath(projection.metapath)))
        if projection.labels or not projection.types:
            stored = self._layout.labels.keys() - self._layout.communities
            return set(projection.labels or self._labels | stored)
        new = (t for t in self._whole.edges if t.type in projection.types)
        old = (kind for type, kind in self._layout.types.items() if type in projection.types)
        labels = {label for table in new for label in (table.source_label, table.target_label)}
        return labels.union(*(kind.sources | kind.targets for kind in old)) or self._labels

    def _columns(self, labels: set[str]) -> set[str]:
        frames = (table.frame for table in self._whole.nodes if table.label in labels)
        return {name for frame in frames for name in properties_of(frame)}

    @cached_property
    def _whole(self) -> Tables:
        return merged(list(self.tables.values()))

    @cached_property
    def _labels(self) -> set[str]:
        return {table.label for tables in self.tables.values() for table in tables.nodes}

    @cached_property
    def _types(self) -> set[str]:
        return {table.type for tables in self.tables.values() for table in tables.edges}

    @cached_property
    def _layout(self) -> DatabaseLayout:
        return DatabaseLayout.of(self._db)

    @cached_property
    def _stored(self) -> set[str]:
        """The types in the database, those of results among them."""
        results = (r["types"] for r in self._db.runs() if r["kind"] in ("links", "hierarchy"))
        return set(self._layout.types).union(*results)
