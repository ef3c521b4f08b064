"""Merges a revision with what is stored, changing nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

import polars as pl

from netcd.core.tables import KEY, SOURCE, TARGET
from netcd.errors import ConflictError
from netcd.store.by_id import adding_ids, beside, once_each
from netcd.store.merge import exact, rule
from netcd.store.merge.changes import SIZE, Changes, Conflicts, Tally, holding
from netcd.store.merge.claims import (
    EXISTS,
    RUN,
    THEIRS,
    TURN,
    Place,
    Subject,
    overwritten,
    owner,
    value,
)
from netcd.store.merge.locating import without_element_ids
from netcd.store.merge.ownership import PLACE, Group, Ownership, made_by_netcd
from netcd.store.merge.removal import REASON, Removal
from netcd.store.merge.revision import WITHDRAWN, Revision, of_runs
from netcd.store.merge.rule import CONFLICT, NEW, NOW, SEND, SPARED, Policy
from netcd.store.nodes import ID, SOURCE_ID, TARGET_ID
from netcd.store.records import MARK

_NO_IDS = pl.Series(ID, [], pl.Int64)


class Plan:
    """Nodes come first, since relationships and values depend on which are created and which go."""

    def __init__(self, revision: Revision, policy: Policy) -> None:
        self.revision, self.policy = revision, policy
        self.changes: dict[Place, Changes] = defaultdict(Changes)
        self.claims: dict[Subject, pl.DataFrame] = {}
        """All claims on each revised subject, once the changes are made."""
        self.tally, self.conflicts = Tally(), Conflicts()
        self.before: Counter[str] = Counter()
        """By unit, how many the withdrawn imports had; `unlisted` has those not claimed again."""
        self.unlisted: Counter[str] = Counter()
        self._snapshot, self._ownership = revision.snapshot, Ownership(revision)
        self._created = self._deleted = self._going = self._relationships_going = _NO_IDS

        self._read_nodes()
        groups = self._groups(on_edges=False)
        removals = self._merge_nodes(groups.pop(("", EXISTS))) if ("", EXISTS) in groups else []
        for subjects in groups.values():
            self._merge_property(subjects)
        self._withdraw_attached_results()
        for (_, name), subjects in self._groups(on_edges=True).items():
            (self._merge_relationships if name == EXISTS else self._merge_property)(subjects)
        self._remove_nodes(removals)

    def _groups(self, *, on_edges: bool) -> dict[tuple[str, str], list[Subject]]:
        groups = defaultdict(list)
        for subject in self.revision.parts:
            if bool(subject.place.type) == on_edges:
                groups[subject.group].append(subject)
        return groups

    def _read_nodes(self) -> None:
        names = defaultdict(list)
        for subject in (s for s in self.revision.parts if not s.place.type):
            names[subject.place.spaces[0]].append(MARK if subject.name == EXISTS else subject.name)
        for space, wanted in names.items():
            self._snapshot.nodes(space, wanted)

    def _merge_nodes(self, subjects: list[Subject]) -> list[Removal]:
        group = self._ownership.group(subjects, self.policy)
        created, self._deleted, going = self._existence(group, "nodes")
        self._created = created[ID]
        for place, rows in self._by_place(created):
            self.changes[place].created = rows.select(ID, KEY)
        self.tally.add(("", EXISTS), "created", "nodes", created.height)
        self.tally.add(("", EXISTS), "spared", "nodes", len(self._deleted))
        self._record(subjects, group.new)
        removals = [Removal(self._snapshot, *found) for found in self._by_place(going)]
        for removal in removals:  # under a further label, a node may be another import's
            for other in self.revision.subjects(EXISTS, on_edges=False):
                if other not in subjects and other.place.labels[0] in removal.labels:
                    listed = self._ownership.versions(other)[-1]
                    removal.rows = removal.rows.join(listed, on=ID, how="anti")
        self._going = pl.concat([_NO_IDS, *(removal.rows[ID] for removal in removals)])
        return removals

    def _existence(self, group: Group, unit: str) -> tuple[pl.DataFrame, pl.Series, pl.DataFrame]:
        """Those to create, the ids of those that someone deleted and that stay so, those to go."""
        withdrawn, ours = group.withdrawn, made_by_netcd(group)
        present = withdrawn.filter(pl.col(ID) >= 0)
        missing = group.new.filter(pl.col(ID) < 0, _among(present[PLACE].unique(), PLACE))
        deleted = missing.filter(*(_among(rows[ID]) for rows in group.old))[ID]
        if self.policy.results or self.policy.force:
            deleted = _NO_IDS
        theirs = pl.when((pl.col(ID) >= 0) & ~_among(ours)).then(pl.lit(THEIRS, pl.UInt8))
        group.new = group.new.with_columns(theirs.alias(owner(EXISTS)))
        unlisted = present.filter(~_among(group.new[ID]))
        settled = group.old[0].filter(of_runs(self.revision.history.imports))[ID]
        self.before[unit] += present.filter(_among(settled)).height
        self.unlisted[unit] += unlisted.filter(_among(settled)).height
        going = unlisted.filter(_among(ours), ~_among(group.kept[ID]))
        return group.new.filter(pl.col(ID) < 0, ~_among(deleted)), deleted, going

    def _withdraw_attached_results(self) -> None:
        """The predictions and memberships of a node that goes."""
        types = self.revision.schema.result_types if len(self._going) else ()
        for subject in self.revision.subjects(EXISTS, on_edges=True):
            place = subject.place
            for space, end in zip(place.spaces, place.address, strict=True):
                if place.type in types:
                    keys = self._snapshot.nodes(space).filter(_among(self._going))[KEY]
                    self.revision.withdraw(subject, _among(keys, end))

    def _merge_relationships(self, subjects: list[Subject]) -> None:
        key = subjects[0].group
        if self._are_all_new(subjects):
            for subject in subjects:
                part = self.revision.part(subject)
                self.changes[subject.place].created = part.new
                self.claims[subject] = exact.concat([part.kept, part.new])
                self.tally.add(key, "created", "relationships", part.new.height)
            return
        group = self._ownership.group(subjects, self.policy)
        created, deleted, going = self._existence(group, "relationships")
        lacks = ((pl.col(end) < 0) & ~_among(self._created, end) for end in (SOURCE_ID, TARGET_ID))
        endless = created.filter(pl.any_horizontal(lacks))
        if not self.policy.results:  # a result goes with its node
            self.conflicts.add(
                "relationships", endless, lambda row: f"{self._at(row)} has lost an end"
            )
        for place, rows in self._by_place(created.filter(~_among(endless[ID]))):
            self.changes[place].created = rows
            self.tally.add(key, "created", "relationships", rows.height)
        self.tally.add(key, "spared", "relationships", len(deleted) + endless.height)
        settled = pl.concat([created[ID], going[ID]])
        self._record(subjects, self._merge_values(key, group, settled))
        for found in self._by_place(going):
            removal = Removal(self._snapshot, *found)
            removed = self._remove(removal, removal.judged(self._ownership))
            self._relationships_going = pl.concat([self._relationships_going, removed[ID]])

    def _are_all_new(self, subjects: list[Subject]) -> bool:
        """Then nothing need be read or paired, which counts in a large first import."""
        versions = [rows for s in subjects for rows in self.revision.part(s).versions]
        type = subjects[0].place.type
        if len(self._deleted) or self.policy.undoing or any(v[WITHDRAWN].any() for v in versions):
            return False
        return self.policy.appending or not self.revision.schema.count_relationships(type)

    def _merge_property(self, subjects: list[Subject]) -> None:
        type, name = key = subjects[0].group
        group = self._ownership.group(subjects, self.policy)
        if group.new[ID].n_unique() < group.new.height:
            raise ConflictError(
                f"Two results would be stored as {name!r} in one place.", "Give each its own name."
            )
        settled = self._relationships_going if type else pl.concat([self._created, self._going])
        for place, changes in self.changes.items():
            if not (type or place.type) and changes.created.height and value(name) in group.new:
                values = group.new.select(ID, value(name))
                created = changes.created.join(values, on=ID, how="left", maintain_order="left")
                changes.created = created if created[value(name)].count() else changes.created
        self._record(subjects, self._merge_values(key, group, settled))

    def _merge_values(self, key: tuple[str, str], group: Group, settled: pl.Series) -> pl.DataFrame:
        """Plan the changes on what is neither created nor going, and give the new claims."""
        claims, (type, _) = group.new, key
        if not group.names:
            return claims
        new, *old = (rows.filter(~_among(settled)) for rows in (group.new, *group.old))
        columns = [ID, PLACE, *([SOURCE, TARGET, TURN] if type else [KEY])]
        parts = [rows.select(c for c in columns if c in rows) for rows in adding_ids([new, *old])]
        addresses = once_each(exact.concat(parts))
        for name in group.names:
            cells = self._cells(type, name, group.stored, old, new)
            listed = cells.filter(SPARED, pl.col(ID) >= 0)
            self.tally.add(key, "spared", "values", listed.height)
            conflicts = beside(cells.filter(CONFLICT), addresses)
            self.conflicts.add("values", conflicts, partial(self._holding, name))
            sent = beside(cells.filter(SEND, pl.col(ID) >= 0), addresses)
            self._count(key, sent)
            for place, rows in self._by_place(sent):
                self.changes[place].changed[name] = rows.select(ID, *place.address, NOW, NEW)
            cleared = sent.drop_nulls(overwritten(name)).filter(~_among(claims[ID]))
            if cleared.height and key[1] != EXISTS:  # a row without a value keeps what was there
                run = pl.lit(self.revision.last_id, pl.Int32).alias(RUN)
                claims = exact.concat([claims, cleared.select(addresses.columns).with_columns(run)])
            about = [c for c in (owner(name), overwritten(name)) if cells[c].count()]
            claims = claims.drop(owner(name), overwritten(name), strict=False)
            if about:
                claims = beside(claims, cells.select(ID, *about))
        return claims

    def _cells(
        self, type: str, name: str, stored: pl.DataFrame, old: list[pl.DataFrame], new: pl.DataFrame
    ) -> pl.DataFrame:
        cells = rule.merged(name, stored, old, new, self.policy, _NO_IDS)
        doubtful = cells.filter(CONFLICT, pl.col(NEW).is_null())
        if not doubtful.height:
            return cells
        now = doubtful.select(ID, pl.col(NOW).alias(value(name)))
        elsewhere = self._ownership.accounted(type, name, now, kept_only=True)
        return rule.merged(name, stored, old, new, self.policy, elsewhere)

    def _count(self, key: tuple[str, str], sent: pl.DataFrame) -> None:
        added, cleared = sent[NOW].is_null(), sent[NEW].is_null()
        self.tally.add(key, "created", "values", added.sum())
        self.tally.add(key, "changed", "values", (~added & ~cleared).sum())
        self.tally.add(key, "removed", "values", cleared.sum())
        self.tally.touch(key, "changed", sent[ID].filter(~added & ~cleared))
        self.tally.touch(key, "cleared", sent[ID].filter(cleared))

    def _remove_nodes(self, removals: list[Removal]) -> None:
        detached = [_NO_IDS]
        for removal in removals:
            staying = removal.staying_relationships(self._relationships_going)
            attached = pl.when(_among(staying[ID])).then(pl.lit(""))
            rows = removal.judged(self._ownership)
            self._remove(removal, rows.with_columns(pl.coalesce(REASON, attached)))
            keeping = self.policy.on_conflict == "keep"
            if keeping and removal.place.labels[0] in self.revision.schema.community_labels:
                self._clear_communities(removal.place, rows)
            detached.append(staying["relationship"].alias(ID))
        if self.policy.force:
            self.tally.add(("", EXISTS), "removed", "relationships", pl.concat(detached).n_unique())

    def _clear_communities(self, place: Place, going: pl.DataFrame) -> None:
        """One that is spared must not pass for a current one, so it loses netcd's values.

        Those to be removed lose them first, since an edit may yet come in and spare them.
        """
        changes = self.changes[place]
        removed = _among(changes.removed[ID])
        for subject in self.revision.parts:
            if subject.place == place and (column := value(name := subject.name)) in going:
                ours = _among(self._ownership.accounted("", name, going, place.labels))
                cells = going.filter(ours).select(ID, KEY, pl.col(column).alias(NOW))
                cells = cells.with_columns(pl.lit(None).alias(NEW))
                self._count(subject.group, spared := cells.filter(~removed))
                changes.changed[name] = exact.concat(
                    [changes.changed.get(name, spared[:0]), spared]
                )
                changes.released[name] = cells.filter(removed)
                changes.removed = changes.removed.with_columns(
                    pl.when(~ours).then(column).alias(column), pl.col(SIZE) - ours.cast(pl.Int64)
                )

    def _remove(self, removal: Removal, rows: pl.DataFrame) -> pl.DataFrame:
        place, theirs = removal.place, rows.drop_nulls(REASON)
        self.conflicts.add(place.unit, theirs, removal.describe)
        removed = rows if self.policy.force else rows.filter(pl.col(REASON).is_null())
        self.changes[place].removed = removed
        self.tally.add((place.type, EXISTS), "removed", place.unit, removed.height)
        self.tally.add((place.type, EXISTS), "spared", place.unit, rows.height - removed.height)
        return removed

    def _record(self, subjects: list[Subject], claims: pl.DataFrame) -> None:
        for subject in subjects:
            place = subject.place
            rows = claims.filter(pl.col(PLACE) == self._ownership.number_of(place))
            kept = [*place.address, RUN, TURN]
            rows = rows.select(
                c for c in rows if c.name in kept or (c.name[0] != ":" and c.count())
            )
            self.claims[subject] = exact.concat([self.revision.part(subject).kept, rows])

    def _by_place(self, rows: pl.DataFrame) -> Iterator[tuple[Place, pl.DataFrame]]:
        for number in rows[PLACE].unique(maintain_order=True):
            yield self._ownership.places[number], rows.filter(pl.col(PLACE) == number)

    def _at(self, row: pl.DataFrame) -> str:
        return self._ownership.places[row[PLACE][0]].describe(row.row(0, named=True))

    def _holding(self, name: str, row: pl.DataFrame) -> str:
        return f"{self._at(row)} {holding(name, row[NOW])}"

    def claimed_by(self, run: int) -> int:
        """The values, or for `EXISTS` the rows, that a run claims."""
        return sum(
            rows.height if subject.name == EXISTS else rows[value(subject.name)].count()
            for subject, claims in self.claims.items()
            if (rows := claims.filter(pl.col(RUN) == run)).height
            if subject.name == EXISTS or value(subject.name) in rows
        )

    def storable_claims(self) -> dict[Subject, pl.DataFrame]:
        if not self.policy.results:
            return self.claims
        return {
            subject: without_element_ids(self._snapshot, subject.place, rows)
            for subject, rows in self.claims.items()
        }


def _among(values: pl.Series, column: str = ID) -> pl.Expr:
    return pl.col(column).is_in(values.implode())
