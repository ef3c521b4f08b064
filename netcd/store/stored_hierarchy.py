"""The hierarchy that netcd last stored under a label, from its manifests."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET
from netcd.results import Hierarchy
from netcd.store.merge.claims import EXISTS, Subject, on_nodes, value
from netcd.store.merge.locating import with_keyless_named
from netcd.store.merge.revision import Revision, of_runs
from netcd.store.nodes import ID, KeySpace
from netcd.store.schema import KEY_PROPERTY

_POSITION = ":position"


@dataclass(frozen=True)
class StoredHierarchy:
    hierarchy: Hierarchy
    """On today's network, where a new node is in no community."""
    sizes: Array
    """As they were stored, so with the members that have gone since."""


def community_space(label: str) -> KeySpace:
    return KeySpace(label, KEY_PROPERTY)


def stored_hierarchy(revision: Revision, network: Network, label: str) -> StoredHierarchy | None:
    space, runs = community_space(label), of_runs(revision.history.hierarchies(label))

    def claims(subject: Subject) -> pl.DataFrame:
        return revision.manifests.current(subject).filter(runs)

    if (levels := claims(on_nodes(space, "level"))).is_empty():
        return None
    communities = levels.join(claims(on_nodes(space, "size")), on=KEY)
    communities = communities.sort(value("level"), pl.col(KEY).cast(pl.Int64))
    positions = communities.select(pl.col(KEY).alias(TARGET)).with_row_index(_POSITION)
    parents, leaves = np.full(communities.height, -1), np.full(network.node_count, -1)
    members = _node_ids(revision, network).to_frame().with_row_index("node")
    for subject in revision.subjects(EXISTS, on_edges=True):
        source, target = subject.place.spaces
        if target != space or (rows := claims(subject)).is_empty():
            continue
        rows = with_keyless_named(revision.snapshot, subject, rows).join(positions, on=TARGET)
        if source == space:
            rows = rows.join(positions.rename({TARGET: SOURCE, _POSITION: "child"}), on=SOURCE)
            parents[rows["child"].to_numpy()] = rows[_POSITION].to_numpy()
        else:
            rows = rows.with_columns(revision.snapshot.ids(source, rows[SOURCE]))
            rows = rows.join(members, on=ID)
            leaves[rows["node"].to_numpy()] = rows[_POSITION].to_numpy()
    ids = communities[KEY].cast(pl.Int64).to_numpy()
    hierarchy = Hierarchy(network, leaves, parents, ids)
    return StoredHierarchy(hierarchy, communities[value("size")].to_numpy())


def _node_ids(revision: Revision, network: Network) -> pl.Series:
    """By way of these, a member is recognised under any of its labels and keys."""
    keys = network.origin.key_properties if network.origin else revision.schema.keys
    ids = pl.Series(ID, [], pl.Int64).clear(network.node_count)
    for label in network.labels:
        at = (network.nodes[LABEL] == label).arg_true()
        space = KeySpace(label, keys.get(label))
        ids = ids.scatter(at, revision.snapshot.ids(space, network.nodes[KEY].gather(at)))
    return ids
