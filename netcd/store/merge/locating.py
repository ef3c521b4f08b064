"""Finds the node or relationship that a claim is about."""

from collections.abc import Iterator, Sequence

import polars as pl

from netcd.core.tables import KEY, SOURCE, TARGET
from netcd.store import cypher
from netcd.store.merge import exact
from netcd.store.merge.claims import (
    EXISTS,
    RUN,
    THEIRS,
    TURN,
    Place,
    Subject,
    names_in,
    owners,
    value,
)
from netcd.store.merge.snapshot import KEYLESS, Snapshot
from netcd.store.nodes import ID, SOURCE_ID, TARGET_ID, KeySpace
from netcd.store.records import MARK

ENDS = [SOURCE_ID, TARGET_ID]
MARKED = ":marked"
SPACE = ":space"
VALUES = ":values"
"""A hash of a row's values, by which parallel relationships are told apart."""

_ROW, _NTH, _CREATED = ":row", ":nth", ":created"


def stored_at(snapshot: Snapshot, subject: Subject, claims: pl.DataFrame) -> pl.DataFrame:
    """What is stored where claims with their node ids can lie, with `MARKED` for `EXISTS`."""
    place, names = subject.place, names_in(claims) + [MARK] * (subject.name == EXISTS)
    if place.type:
        stored = snapshot.relationships(place.type, claims[SOURCE_ID], names)
    else:
        stored = snapshot.nodes(place.spaces[0], names)
    if subject.name != EXISTS:
        return stored
    return stored.with_columns(pl.col(value(MARK)).is_not_null().alias(MARKED))


def located(snapshot: Snapshot, subject: Subject, claims: pl.DataFrame) -> pl.DataFrame:
    """The claims with `ID`, which is below 0 for a missing node and null for a relationship."""
    place = subject.place
    if not claims.height:
        return claims.with_columns(pl.lit(None, pl.Int64).alias(n) for n in {ID, *place.node_ids})
    claims = snapshot.with_node_ids(place, with_keyless_named(snapshot, subject, claims))
    if not place.type:
        return claims
    stored = stored_at(snapshot, subject, claims)
    if subject.name == EXISTS:
        claims = claims.with_columns((owners(claims, EXISTS) != THEIRS).alias(MARKED)).sort(RUN)
        stored = stored.sort(value(MARK), ID, nulls_last=True)
        # What an unfinished run claims may never have been created, so it is not just any other.
        unfinished = [run.id for run in snapshot.schema.history.records if not run.finished]
        claims = claims.with_columns((~pl.col(RUN).is_in(unfinished)).alias(_CREATED))
        stored = stored.with_columns(pl.lit(True).alias(_CREATED))
        stages = [[MARKED, VALUES], [MARKED], [VALUES], [_CREATED]]
    else:
        stored, stages = with_turns(stored), [[TURN, VALUES], [VALUES], [TURN]]
    return claims.with_columns(paired(claims, stored, stages))


def with_turns(relationships: pl.DataFrame) -> pl.DataFrame:
    return _numbered(relationships.sort(ID), ENDS, TURN)


def paired(rows: pl.DataFrame, stored: pl.DataFrame, stages: Sequence[list[str]]) -> pl.Series:
    """For each row, the `ID` of its own stored one with the same ends, or null.

    Each stage pairs, in their order, those that are left and agree in its columns.
    """
    ids, names = pl.Series(ID, [], pl.Int64).clear(rows.height), names_in(rows)
    left, right = _with_hash([rows.drop(ID, strict=False).with_row_index(_ROW), stored], names)
    for stage in stages:
        if not (left.height and right.height):
            break
        by = [*ENDS, *stage]
        sides = _numbered(left.select(_ROW, *by), by), _numbered(right.select(ID, *by), by)
        pairs = sides[0].join(sides[1], on=[*by, _NTH])
        ids = ids.scatter(pairs[_ROW], pairs[ID])
        left = left.filter(ids.gather(left[_ROW]).is_null())
        right = (
            right.join(pairs, on=ID, how="anti", maintain_order="left") if left.height else right
        )
    return ids


def nodes_by_space(snapshot: Snapshot, spaces: Sequence[KeySpace]) -> pl.DataFrame:
    """`ID` and `KEY` of each node once, with the position of its first key space in `SPACE`."""
    parts = (
        snapshot.nodes(space).select(ID, KEY, pl.lit(at).alias(SPACE))
        for at, space in enumerate(spaces)
    )
    return pl.concat(parts).unique(ID, keep="first", maintain_order=True)


def by_place(
    type: str, relationships: pl.DataFrame, nodes: pl.DataFrame, spaces: Sequence[KeySpace]
) -> Iterator[tuple[Place, pl.DataFrame]]:
    """The relationships between `nodes_by_space`, with their addresses."""
    for id, end in zip(ENDS, (SOURCE, TARGET), strict=True):
        about = nodes.select(ID, KEY, SPACE).rename({ID: id, KEY: end, SPACE: f"{end} space"})
        relationships = relationships.join(about, on=id, maintain_order="left")
    numbers = [f"{SOURCE} space", f"{TARGET} space"]
    for pair, rows in relationships.partition_by(numbers, as_dict=True, include_key=False).items():
        yield Place(tuple(spaces[at] for at in pair), type), rows


def relabelled(snapshot: Snapshot, subject: Subject, missing: pl.DataFrame) -> pl.DataFrame:
    """`ID`, `KEY` and value of the nodes that have lost the label under which they got a result.

    Key and value alone could meet by chance, so all that share their labels and hold the
    property must fit a claim.
    """
    (space,), column = subject.place.spaces, value(subject.name)
    text = cypher.statement(
        "merge/relabelled",
        name=cypher.quote(subject.name),
        key=cypher.quote(space.key_property or MARK),
    )
    found = [pl.DataFrame(schema={ID: pl.Int64, KEY: pl.String, column: pl.Null})]
    keys = missing[KEY].to_list()
    for ids, their_keys, values in snapshot.schema.connection.run(
        text, label=space.label, keys=keys
    ):
        nodes = pl.DataFrame({ID: ids, KEY: their_keys, column: exact.from_driver(column, values)})
        sides = _with_hash([nodes, missing], [subject.name])
        if sides[0].join(sides[1], on=[KEY, VALUES], how="anti").is_empty():
            found.append(nodes)
    return exact.concat(found).unique(KEY, keep="none")


def without_element_ids(snapshot: Snapshot, place: Place, rows: pl.DataFrame) -> pl.DataFrame:
    """With the empty text for the key of a node that has none."""
    for space, end in zip(place.spaces, place.address, strict=True):
        if len(keyless := _keyless(snapshot, space)):
            blank = pl.col(end).is_in(keyless.implode())
            rows = rows.with_columns(pl.when(blank).then(pl.lit("")).otherwise(end).alias(end))
    return rows


def _keyless(snapshot: Snapshot, space: KeySpace) -> pl.Series:
    nodes = snapshot.nodes(space)
    return nodes[KEY].filter(nodes[KEYLESS])


def with_keyless_named(snapshot: Snapshot, subject: Subject, claims: pl.DataFrame) -> pl.DataFrame:
    """A claim without a key goes by its values, unless more nodes hold them than netcd gave."""
    place, names = subject.place, names_in(claims)
    blank = pl.any_horizontal(pl.col(place.address) == "")
    if not (nameless := claims.filter(blank)).height:
        return claims
    stored = snapshot.nodes(place.spaces[0], [] if place.type else names)
    if place.type:
        stored = snapshot.relationships(place.type, stored[ID], names)
        for space, end, id in zip(place.spaces, place.address, ENDS, strict=True):
            keys = snapshot.nodes(space).select(pl.col(ID).alias(id), pl.col(KEY).alias(end))
            stored = stored.join(keys, on=id, maintain_order="left")
    real = [pl.col(end).alias(f"{end} real") for end in place.address]
    stored = without_element_ids(snapshot, place, stored.with_columns(real))
    by = [*place.address, VALUES]
    nameless, stored = (_numbered(rows, by) for rows in _with_hash([nameless, stored], names))
    surplus = stored.join(nameless, on=[*by, _NTH], how="anti")
    stored = stored.join(surplus, on=by, how="anti")
    stored = stored.select(*by, _NTH, *(f"{end} real" for end in place.address))
    named = nameless.join(stored, on=[*by, _NTH]).with_columns(
        pl.col(f"{end} real").alias(end) for end in place.address
    )
    return exact.concat([claims.filter(~blank), named.select(claims.columns)])


def _with_hash(frames: Sequence[pl.DataFrame], names: Sequence[str]) -> list[pl.DataFrame]:
    columns = [value(name) for name in names]
    digest = pl.lit(0, pl.UInt64)
    for seed, column in enumerate(columns):
        digest = digest.hash(seed) ^ pl.col(column).hash(seed)
    return [rows.with_columns(digest.alias(VALUES)) for rows in exact.comparable(frames, columns)]


def _numbered(rows: pl.DataFrame, by: list[str], name: str = _NTH) -> pl.DataFrame:
    """Numbers the rows that agree, from 0. Most agree with no other, and are not grouped."""
    later = rows.select(~pl.struct(by).hash().is_first_distinct()).to_series()
    numbers = pl.zeros(rows.height, pl.UInt32, eager=True)
    if later.any():
        counts = rows.filter(later).select(pl.col(by[0]).cum_count().over(by)).to_series()
        numbers = numbers.scatter(later.arg_true(), counts)
    return rows.with_columns(numbers.alias(name))
