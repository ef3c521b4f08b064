"""The claims of a revision beside what is stored: which node, relationship or value is netcd's."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import polars as pl

from netcd.core.tables import KEY
from netcd.store.by_id import once_each
from netcd.store.merge import exact, locating
from netcd.store.merge.claims import (
    EXISTS,
    RUN,
    TURN,
    UNSURE,
    Place,
    Subject,
    names_in,
    owners,
    value,
)
from netcd.store.merge.locating import MARKED, located, stored_at
from netcd.store.merge.revision import WITHDRAWN, Revision
from netcd.store.merge.rule import Policy
from netcd.store.nodes import ID
from netcd.store.records import MARK

PLACE = ":place"
"""The position, in `Ownership.places`, of where a row's address is valid."""


@dataclass
class Group:
    """The located claims of the subjects that are merged together. `ID` is below 0 if missing."""

    old: list[pl.DataFrame]
    """Those withdrawn, for each version in force."""
    kept: pl.DataFrame
    new: pl.DataFrame
    stored: pl.DataFrame

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(n for rows in (self.new, *self.old) for n in names_in(rows)))

    @property
    def withdrawn(self) -> pl.DataFrame:
        return once_each(exact.concat(self.old), last=True)


class Ownership:
    def __init__(self, revision: Revision) -> None:
        self._revision, self._snapshot = revision, revision.snapshot
        self.places: list[Place] = []
        self._located: dict[Subject, list[pl.DataFrame]] = {}

    def number_of(self, place: Place) -> int:
        if place not in self.places:
            self.places.append(place)
        return self.places.index(place)

    def group(self, subjects: list[Subject], policy: Policy) -> Group:
        news = [self._new(subject) for subject in subjects]
        versions = [self.versions(subject) for subject in subjects]
        slots = [
            exact.concat([frames[min(slot, len(frames) - 1)] for frames in versions])
            for slot in range(max(map(len, versions)))
        ]
        stored = [
            stored_at(self._snapshot, subject, exact.concat([new, *frames]))
            for subject, new, frames in zip(subjects, news, versions, strict=True)
        ]
        group = Group(
            [rows.filter(WITHDRAWN) for rows in slots],
            slots[-1].filter(~pl.col(WITHDRAWN)),
            exact.concat(news),
            stored[0] if len(stored) == 1 else exact.concat(stored).unique(ID, keep="last"),
        )
        if subjects[0].name != EXISTS and not subjects[0].place.type:
            self._follow_relabelled(subjects, group)
        elif subjects[0].place.type and subjects[0].name == EXISTS:
            self._pair_new(group, policy)
        return group

    def versions(self, subject: Subject) -> list[pl.DataFrame]:
        """The claims in force, located."""
        if subject not in self._located:
            claims = self._revision.part(subject).versions
            frames = [self._placed(subject, located(self._snapshot, subject, c)) for c in claims]
            self._located[subject] = self._with_missing_numbered(frames)
        return self._located[subject]

    def accounted(
        self,
        type: str,
        name: str,
        stored: pl.DataFrame,
        labels: Collection[str] | None = None,
        *,
        kept_only: bool = False,
    ) -> pl.Series:
        """The ids whose stored value a claim has: on nodes of these labels, or relationships."""
        column, found = value(name), [stored[ID].clear()]
        subjects = self._revision.subjects(name, on_edges=bool(type))
        subjects += self._revision.subjects(EXISTS, on_edges=True) if type else []
        for subject in subjects:
            place = subject.place
            if place.type != type or (labels is not None and place.labels[0] not in labels):
                continue
            for claims in (rows for rows in self.versions(subject) if column in rows):
                trusted = [0, UNSURE] if self._is_imported(subject, name, claims) else [0]
                claims = claims.filter(owners(claims, name).is_in(trusted))
                claims = claims.filter(~pl.col(WITHDRAWN)) if kept_only else claims
                found.append(as_claimed(stored, claims, column))
        return pl.concat(found).unique()

    def _is_imported(self, subject: Subject, name: str, claims: pl.DataFrame) -> bool:
        """A record of format 1 names no columns of edges, so the file or the data must."""
        if not subject.place.type or subject.name != EXISTS:
            return True
        new = self._revision.part(subject).new
        return value(name) in new if new.height else not claims[value(name)].has_nulls()

    def _placed(self, subject: Subject, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(pl.lit(self.number_of(subject.place), pl.Int32).alias(PLACE))

    def _new(self, subject: Subject) -> pl.DataFrame:
        """A score on a relationship comes with its `ID`, unless it is from an earlier version."""
        part, place = self._revision.part(subject), subject.place
        rows = self._placed(subject, self._snapshot.with_node_ids(place, part.new))
        if not place.type:
            return rows
        both = exact.concat([rows.clear(), *(claims.clear() for claims in part.versions)])
        names = names_in(both) + [MARK] * (subject.name == EXISTS)
        keys = pl.concat([claims[place.address[0]] for claims in (rows, *part.versions)]).unique()
        sources = self._snapshot.ids(place.spaces[0], keys)
        stored = self._snapshot.relationships(place.type, sources, names)  # in one reading
        if ID in rows:
            return rows
        if subject.name == EXISTS or not rows.height:
            return rows.with_columns(pl.lit(None, pl.Int64).alias(ID))
        found = locating.paired(rows, locating.with_turns(stored), [[TURN]])
        return rows.with_columns(found).drop_nulls(ID)

    def _with_missing_numbered(self, frames: list[pl.DataFrame]) -> list[pl.DataFrame]:
        """A relationship that is missing has the same number in each version."""
        known = [frames[0].clear()]
        for at, rows in enumerate(frames):
            if rows[ID].has_nulls():
                missing = self._with_ids(rows.filter(pl.col(ID).is_null()), exact.concat(known))
                frames[at] = exact.concat([rows.drop_nulls(ID), missing])
                known = [missing]
        return frames

    def _pair_new(self, group: Group, policy: Policy) -> None:
        """A new relationship is one that was withdrawn, or else one that nobody claims."""
        withdrawn = group.withdrawn
        if policy.undoing:  # of parallel ones that were stored alike, the latest goes
            marks = group.stored.select(ID, pl.col(value(MARK)).alias(MARKED))
            made = withdrawn.select(ID).join(marks, on=ID, how="left", maintain_order="left")
            withdrawn = withdrawn.sort(made[MARKED], maintain_order=True)
        claimed = pl.concat([withdrawn[ID], group.kept[ID]]).implode()
        free = group.stored.filter(~pl.col(ID).is_in(claimed) & (not policy.appending))
        parts = withdrawn.filter(pl.col(ID) >= 0), free, withdrawn.filter(pl.col(ID) < 0)
        group.new = self._with_ids(group.new, exact.concat(parts))

    def _with_ids(self, rows: pl.DataFrame, candidates: pl.DataFrame) -> pl.DataFrame:
        ids = locating.paired(rows, candidates, [[locating.VALUES], []])
        unpaired = ids.is_null().arg_true()
        return rows.with_columns(ids.scatter(unpaired, self._snapshot.invent(len(unpaired))))

    def _follow_relabelled(self, subjects: list[Subject], group: Group) -> None:
        """A node that has left its key space can still lose its result, found by its key alone."""
        results = [run.id for run in self._revision.history.records if run.kind == "properties"]
        for subject in subjects:
            (space,) = subject.place.spaces
            here = (pl.col(PLACE) == self.number_of(subject.place)) & (pl.col(ID) < 0)
            here &= pl.col(RUN).is_in(results)
            missing = group.withdrawn.filter(here)
            if not (missing.height and space.key_property):
                continue
            found = locating.relabelled(self._snapshot, subject, missing)
            others = self._revision.subjects(subject.name, on_edges=False)
            for other in (s for s in others if found.height and s != subject):
                found = found.join(self.versions(other)[-1], on=ID, how="anti")
            anywhere = self.number_of(Place((replace(space, label=""),)))
            moved = here & pl.col(KEY).is_in(found[KEY].implode())
            ids = pl.col(KEY).replace_strict(found[KEY], found[ID], default=None)
            group.old = [
                rows.with_columns(
                    pl.when(moved).then(ids).otherwise(ID).cast(pl.Int64).alias(ID),
                    pl.when(moved).then(anywhere).otherwise(PLACE).cast(pl.Int32).alias(PLACE),
                )
                for rows in group.old
            ]
            group.stored = exact.concat([group.stored, found]).unique(ID, keep="first")


def as_claimed(stored: pl.DataFrame, claims: pl.DataFrame, column: str) -> pl.Series:
    """The `ID` of each claim whose value is the stored one."""
    now, then = exact.comparable([stored, claims], [column])
    both = now.select(ID, column).join(then.select(ID, claimed=column), on=ID)
    return both.filter(pl.col(column) == pl.col("claimed"))[ID]


def made_by_netcd(group: Group) -> pl.Series:
    """It takes a claim and the mark: an application may clone the mark, or reuse a key."""
    claims = (rows.filter(owners(rows, EXISTS) == 0)[ID] for rows in (*group.old, group.kept))
    marked = group.stored[ID].filter(group.stored[MARKED])
    return marked.filter(marked.is_in(pl.concat(claims).implode()))
