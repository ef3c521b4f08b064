"""The statements that make planned changes. Each checks again, under its lock, what it replaces."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from netcd.core.tables import KEY, SOURCE, TARGET
from netcd.store import cypher
from netcd.store.batches import REFUSAL, Job
from netcd.store.by_id import adding_ids, beside, once_each
from netcd.store.merge import exact
from netcd.store.merge.changes import SIZE
from netcd.store.merge.claims import LABEL_PREFIX, RUN, Place, names_in, value
from netcd.store.merge.rule import NEW, NOW, Policy
from netcd.store.merge.snapshot import pattern
from netcd.store.nodes import ID, SOURCE_ID, TARGET_ID, positions_among


class _Column(list[Any]):
    """The driver spells out each parameter for its log, even if that is off.

    For floats, that takes twenty times as long as packing them.
    """

    def __repr__(self) -> str:
        return f"[{len(self):,} values]"


def create_nodes(place: Place, rows: pl.DataFrame) -> list[Job]:
    """A job for each set of further labels."""
    (space,) = place.spaces
    key = str(space.key_property)
    flags = [value(name) for name in names_in(rows) if name.startswith(LABEL_PREFIX)]
    names = [name for name in names_in(rows) if name != key and value(name) not in flags]
    jobs = []
    for part in rows.partition_by(flags) if flags else [rows]:
        more = [flag.removeprefix(value(LABEL_PREFIX)) for flag in flags if part[flag][0]]
        text = cypher.statement(
            "merge/create-nodes",
            labels=cypher.labels(space.label, *more),
            key_property=cypher.quote(key),
            properties=cypher.map_entries(names),
        )
        jobs.append(
            Job(text, part, lambda p: {"keys": p[value(key)].to_list()} | _values("c", p, names))
        )
    return jobs


def create_relationships(
    place: Place, rows: pl.DataFrame, ends: list[pl.DataFrame], policy: Policy
) -> Job:
    """`ends` has the `ID` and `KEY` of the nodes at either end. Rows of one source go together."""
    names = names_in(rows)
    text = cypher.statement(
        "merge/create-relationships",
        type=cypher.quote(place.type),
        source_key=cypher.key_of("a", place.spaces[0].key_property),
        target_key=cypher.key_of("b", place.spaces[1].key_property),
        properties=cypher.map_entries(names),
    )
    run = rows[RUN][0]
    rows = rows.select(*place.address, *map(value, names)).with_columns(
        nodes[ID].gather(positions_among(rows[end], nodes[KEY])).fill_null(-1).alias(id)
        for end, id, nodes in zip(place.address, place.node_ids, ends, strict=True)
    )

    def parameters(part: pl.DataFrame) -> dict[str, Any]:
        starts = np.flatnonzero(np.diff(part[SOURCE_ID].to_numpy(), prepend=-2))
        return _values("c", part, names) | {
            "source_label": place.labels[0],
            "source_ids": part[SOURCE_ID].gather(starts).to_list(),
            "source_keys": part[SOURCE].gather(starts).to_list(),
            "starts": [*starts.tolist(), part.height],
            "target_label": place.labels[1],
            "target_ids": part[TARGET_ID].to_list(),
            "target_keys": part[TARGET].to_list(),
        }

    return Job(text, rows, parameters, strict=not policy.results, names=(place.type,), run=run)


def change(place: Place, cells: Mapping[str, pl.DataFrame], policy: Policy) -> list[Job]:
    """All properties of a node or relationship are set in one statement."""
    cells = {name: rows for name, rows in cells.items() if rows.height}
    jobs = [
        _label(place, name.removeprefix(LABEL_PREFIX), part, bool(part[NEW][0]))
        for name in cells
        if name.startswith(LABEL_PREFIX)
        for part in cells[name].partition_by(NEW)
    ]
    if not (names := [name for name in cells if not name.startswith(LABEL_PREFIX)]):
        return jobs
    addresses = adding_ids([cells[name].select(ID, *place.address) for name in names])
    rows = once_each(pl.concat(addresses))
    assignments = []
    for number, name in enumerate(names):
        columns = pl.col(NOW).alias(f"old{number}"), pl.col(NEW).alias(f"new{number}")
        rows = beside(rows, cells[name].select(ID, *columns))
        target, old, new = f"x.{cypher.quote(name)}", f"$old{number}[i]", f"$new{number}[i]"
        cases = [f"WHEN $force OR {_is(target, old)} THEN {new}"]
        if len(names) > 1:  # a row that has neither value is here for another property
            cases.insert(0, f"WHEN coalesce({old}, {new}) IS NULL THEN {target}")
        if _refuses(policy):  # what was deleted during the wait for its lock has no properties
            cases.append(f"WHEN size(keys(x)) > 0 THEN {REFUSAL}")
        assignments.append(f"{target} = CASE {' '.join(cases)} ELSE {target} END")
    vouched = not (policy.force or rows["old0"].has_nulls())
    by_id = cypher.statement("merge/find-by-id", pattern=pattern(place))
    find = by_id if vouched else _find(place)
    text = cypher.statement("merge/set", find=find, assignments=", ".join(assignments))

    def parameters(part: pl.DataFrame) -> dict[str, Any]:
        values = {column.name: _listed(column) for column in part if column.name[0] != ":"}
        address = {"ids": _listed(part[ID])} if vouched else _address(place, part)
        return address | values | {"force": policy.force}

    job = Job(text, rows.sort(ID), parameters, not policy.results, _refuses(policy), tuple(names))
    return [job, *jobs]


def remove(place: Place, rows: pl.DataFrame, policy: Policy) -> Job:
    names = [name for name in names_in(rows) if not name.startswith(LABEL_PREFIX)]
    names = [] if policy.force else names
    checks = [_is(f"x.{cypher.quote(name)}", f"$c{at}[i]") for at, name in enumerate(names)]
    checks += [] if place.type else ["NOT EXISTS { (x)--() }"]
    text = cypher.statement(
        "merge/delete",
        find=_find(place),
        size="size(keys(x))" if place.type else "size(keys(x)) + size(labels(x))",
        unchanged="".join(f" AND {check}" for check in checks),
        detach="DETACH" * policy.force,
    )

    def parameters(part: pl.DataFrame) -> dict[str, Any]:
        sizes = {"sizes": part[SIZE].to_list(), "force": policy.force}
        return _address(place, part) | _values("c", part, names) | sizes

    return Job(text, rows.sort(ID), parameters, checked=_refuses(policy))


def _label(place: Place, label: str, rows: pl.DataFrame, add: bool) -> Job:
    action = "SET" if add else "REMOVE"
    text = cypher.statement(
        "merge/label", find=_find(place), action=action, label=cypher.labels(label)
    )
    return Job(text, rows, lambda part: _address(place, part))


def _refuses(policy: Policy) -> bool:
    return policy.on_conflict == "refuse"


def _is(stored: str, expected: str) -> str:
    return f"coalesce({stored} = {expected}, {stored} IS NULL AND {expected} IS NULL)"


def _find(place: Place) -> str:
    nodes = zip("ab" if place.type else "x", place.spaces, strict=True)
    keys = {f"key{at}": cypher.key_of(n, space.key_property) for at, (n, space) in enumerate(nodes)}
    return cypher.statement(f"merge/find-{place.unit}", **keys)


def _address(place: Place, rows: pl.DataFrame) -> dict[str, Any]:
    names = {KEY: "keys", SOURCE: "source_keys", TARGET: "target_keys"}
    keys = {names[end]: _Column(rows[end].to_list()) for end in place.address}
    labels = {f"label{at}": label for at, label in enumerate(place.labels)}
    return {"ids": _Column(rows[ID].to_list()), "type": place.type} | labels | keys


def _values(prefix: str, rows: pl.DataFrame, names: list[str]) -> dict[str, list[Any]]:
    return {f"{prefix}{at}": _listed(rows[value(name)]) for at, name in enumerate(names)}


def _listed(column: pl.Series) -> list[Any]:
    """Past the end of a list, Cypher finds null."""
    return _Column(exact.to_driver(column) if column.count() else [])
