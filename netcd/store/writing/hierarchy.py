"""The claims of a hierarchy, which is stored as community nodes under a label of their own."""

import hashlib

import numpy as np
import polars as pl

from netcd.core.network import Network
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET
from netcd.errors import ConflictError
from netcd.mentions import arg
from netcd.results import Hierarchy
from netcd.store import cypher
from netcd.store.merge import exact
from netcd.store.merge.changes import Tally
from netcd.store.merge.claims import EXISTS, RUN, Place, Subject, claims_of, on_nodes
from netcd.store.merge.locating import with_keyless_named
from netcd.store.merge.revision import WITHDRAWN, Revision, of_runs
from netcd.store.nodes import ID, KeySpace
from netcd.store.records import RESERVED_LABELS, Writer
from netcd.store.runs.status import subjects_of
from netcd.store.schema import KEY_PROPERTY, Schema
from netcd.store.stored_hierarchy import community_space, stored_hierarchy
from netcd.store.uniqueness import make_unique
from netcd.store.writing.base import ResultWrite, key_spaces, scope_of
from netcd.store.writing.renumbering import continued_ids

MEMBER_TYPE, PARENT_TYPE = "IN_COMMUNITY", "PARENT_COMMUNITY"
DIGEST = "members_digest"


class HierarchyWrite(ResultWrite):
    """It replaces the whole of the last hierarchy under the label, whatever its members were."""

    unit = "members"

    def __init__(
        self,
        revision: Revision,
        hierarchy: Hierarchy,
        label: str,
        member_type: str | None,
        parent_type: str | None,
    ) -> None:
        types = relationship_types(member_type, parent_type)
        check_hierarchy_write(revision.schema, hierarchy.network, label, types)
        revision.schema.community_labels.add(label)
        super().__init__(revision, hierarchy, label, kind="hierarchy", types=types, properties=[])
        self.record.labels.insert(0, label)
        self._space = community_space(label)
        self._find_nodes()
        self.partition = hierarchy = self._continued(hierarchy)
        communities = hierarchy.communities.with_columns(_digests(hierarchy))
        self.record.properties = communities.drop("id", "parent").columns
        self._former: set[int] = set()
        """The nodes that are members now, and will not be."""
        self._withdraw_earlier()

        keys = communities["id"].cast(pl.String).alias(KEY)
        self._claim(on_nodes(self._space, EXISTS), keys.to_frame())
        for name in self.record.properties:
            rows = pl.DataFrame([keys, communities[name]]).drop_nulls()
            self._claim(on_nodes(self._space, name), rows)
        parents = pl.DataFrame({SOURCE: keys, TARGET: communities["parent"].cast(pl.String)})
        self._claim(Subject(Place((self._space,) * 2, types[1]), EXISTS), parents.drop_nulls())
        self.expected = int((hierarchy.leaves >= 0).sum())
        for space, nodes in zip(self.spaces, self._nodes_by_space(), strict=True):
            nodes = nodes.sort(ID)
            leaves = hierarchy.leaves[nodes[self.POSITION].to_numpy()]
            rows = pl.DataFrame({SOURCE: nodes[KEY], TARGET: keys.gather(leaves)})
            rows = rows.filter(leaves >= 0)
            self.found += rows.height
            self._former.difference_update(nodes[ID].filter(leaves >= 0))
            self._claim(Subject(Place((space, self._space), types[0]), EXISTS), rows)
        self.groups = list(dict.fromkeys(self.groups))

    @property
    def counted(self) -> list[str]:
        return self.record.types[:1]

    def cleared(self, tally: Tally) -> int:
        return len(self._former)

    def prepare(self, writer: Writer) -> None:
        make_unique(writer.connection, self._space.label, KEY_PROPERTY)

    def _claim(self, subject: Subject, rows: pl.DataFrame) -> None:
        self.groups.append(subject.group)
        self.revision.claim(subject, claims_of(rows, self.record.id))

    def _withdraw_earlier(self) -> None:
        revision = self.revision
        runs = [run for run in revision.history.hierarchies(self._space.label) if not run.ended]
        for run in (run for run in runs if run.status != "finished"):
            revision.complete(run, covered=True)
        for subject in dict.fromkeys(s for run in runs for s in subjects_of(revision, run)):
            self.groups.append(subject.group)
            revision.withdraw(subject, of_runs(runs))
        placed = [s for s in revision.parts if s.place.spaces[1:] == (self._space,)]
        for type in dict.fromkeys(subject.place.type for subject in placed):
            self._follow_members([s for s in placed if s.place.type == type and s.name == EXISTS])

    def _follow_members(self, subjects: list[Subject]) -> None:
        """A member that has lost its label or changed its key is found from its community."""
        revision, snapshot = self.revision, self.revision.snapshot
        claimed = [pl.DataFrame(schema={ID: pl.Int64, TARGET: pl.String, RUN: pl.Int32})]
        for subject in (s for s in subjects if s.place.spaces[0] != self._space):
            for rows in revision.part(subject).versions:
                rows = with_keyless_named(snapshot, subject, rows.filter(WITHDRAWN))
                ids = snapshot.ids(subject.place.spaces[0], rows[SOURCE])
                claimed.append(rows.select(ids, TARGET, RUN))
        claims = pl.concat(claimed)
        self._former.update(claims[ID].filter(claims[ID] >= 0))
        if (lost := claims.filter(pl.col(ID) < 0)).is_empty():
            return
        type, label = subjects[0].place.type, self._space.label
        slots = {"type": cypher.quote(type), "labels": cypher.labels(label)}
        found = revision.schema.connection.run(
            cypher.statement("merge/memberships", **slots),
            ids=lost[TARGET].unique().cast(pl.Int64).to_list(),
        )
        columns = {ID: pl.Int64} | dict.fromkeys([LABEL, SOURCE, TARGET], pl.String)
        strays = pl.DataFrame(list(map(tuple, found)), schema=columns, orient="row")
        strays = strays.join(claims, on=[ID, TARGET], how="anti")
        self._former.update(strays[ID])
        marks = pl.lit(lost[RUN][0], pl.Int32).alias(RUN), pl.lit(True).alias(WITHDRAWN)
        for (now,), rows in strays.partition_by(LABEL, as_dict=True).items():
            part = revision.part(Subject(Place((KeySpace(now, None), self._space), type), EXISTS))
            rows = rows.select(SOURCE, TARGET, *marks)
            part.versions = [exact.concat([version, rows]) for version in part.versions]

    def _continued(self, hierarchy: Hierarchy) -> Hierarchy:
        """An id is used once, even if its run was undone or dropped: it may be noted elsewhere."""
        revision, label = self.revision, self._space.label
        nodes = revision.snapshot.nodes(self._space)
        taken = nodes[KEY].cast(pl.Int64, strict=False).drop_nulls().to_numpy()
        given = (run.details["highest"] for run in revision.history.hierarchies(label))
        highest = max([int(taken.max(initial=-1)), *given])
        stored = stored_hierarchy(revision, hierarchy.network, label)
        hierarchy = hierarchy._renumbered(continued_ids(hierarchy, stored, highest))
        self.record.details["highest"] = int(hierarchy.ids.max(initial=highest))
        return hierarchy


def relationship_types(member_type: str | None, parent_type: str | None) -> list[str]:
    return [
        MEMBER_TYPE if member_type is None else member_type,
        PARENT_TYPE if parent_type is None else parent_type,
    ]


def check_hierarchy_write(schema: Schema, network: Network, label: str, types: list[str]) -> None:
    """Label and types stay out of projections, so they must hold nothing but hierarchies."""
    for name in (label, *types):
        cypher.quote(name)
    key_spaces(schema, network)
    hint = "Write under a label of its own."
    if label in (*RESERVED_LABELS, *scope_of(network), *network.labels):
        whose = "reserved" if label in RESERVED_LABELS else "that of the members"
        raise ConflictError(f"The label {label!r} is {whose}.", hint)
    if label not in schema.community_labels and (count := schema.count_nodes(label)):
        raise ConflictError(
            f"The label {label!r} is on {count:,} nodes that are not netcd's communities.", hint
        )
    for type, option in zip(types, ("member_type", "parent_type"), strict=True):
        if type not in schema.community_types and schema.count_relationships(type):
            raise ConflictError(
                f"The relationship type {type!r} holds edges that are of no hierarchy of netcd's.",
                f"Name another with {arg(option)}.",
            )


def _digests(hierarchy: Hierarchy) -> pl.Series:
    """The sum of the members' hashes, which depends on no order and no library's version."""
    members = hierarchy.network.nodes.select(LABEL, KEY).iter_rows()
    hashes = (hashlib.blake2b(f"{a}\0{b}".encode(), digest_size=8).digest() for a, b in members)
    numbers = np.frombuffer(b"".join(hashes), "<u8")
    sums = np.zeros(len(hierarchy.ids) + 1, np.uint64)  # the last takes those in no community
    for positions in hierarchy.memberships:
        np.add.at(sums, positions, numbers)
    return pl.Series(DIGEST, [f"{total:016x}" for total in sums[:-1].tolist()], pl.String)
