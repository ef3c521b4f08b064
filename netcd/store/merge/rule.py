"""The merge of one property: what to send, what to spare, and what is in conflict."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.store.by_id import adding_ids, beside, once_each
from netcd.store.merge import exact
from netcd.store.merge.claims import RUN, THEIRS, UNSURE, overwritten, owner, owners, value
from netcd.store.nodes import ID

NOW, NEW = ":now", ":new"
SEND, SPARED, CONFLICT = ":send", ":spared", ":conflict"

OnConflict = Literal["refuse", "keep", "force"]

_LAST, _OWNER, _FORCED = ":last", ":owner", ":forced"


@dataclass(frozen=True)
class Policy:
    on_conflict: OnConflict = "refuse"
    results: bool = False
    """Results are stored whole: a missing value is filled in, and force overwrites any edit.
    In imported data, a removal is an edit like any other."""
    undoing: bool = False
    appending: bool = False
    """Whether a new relationship is one more, even where the like is stored."""

    @property
    def force(self) -> bool:
        return self.on_conflict == "force"


def on_conflict(*, keep_edits: bool, force: bool) -> OnConflict:
    if keep_edits and force:
        raise UsageError(f"{arg('keep_edits', True)} and {arg('force', True)} exclude each other.")
    return "force" if force else "keep" if keep_edits else "refuse"


def merged(
    name: str,
    stored: pl.DataFrame,
    old: list[pl.DataFrame],
    new: pl.DataFrame,
    policy: Policy,
    elsewhere: pl.Series,
) -> pl.DataFrame:
    """A row for each `ID` that is claimed in `old` or `new`, with its outcome and its owner after.

    `old` has the withdrawn claims of each version in force. A value is netcd's if any has it.
    `elsewhere` has the ids on which another claim accounts for the stored value.
    """
    column = value(name)
    unmentioned = column not in new and not policy.results
    forced = _forced_over(name, old)
    stored, new, forced, *old = exact.comparable([stored, new, forced, *old], [column])
    rows = once_each(pl.concat(claims.select(ID) for claims in adding_ids([new, *old])))
    rows = beside(rows, stored.select(ID, pl.col(column).alias(NOW)))
    rows = beside(rows, new.select(ID, pl.col(column).alias(NEW)))
    rows = beside(rows, forced.select(ID, pl.col(column).alias(_FORCED)))
    now, wanted = pl.col(NOW), pl.col(NEW)
    ours = unsure = pl.lit(False)
    steady, last, last_owner = pl.lit(True), pl.lit(None), pl.lit(None, pl.UInt8)
    for number, claims in enumerate(old):
        claimed, its_owner = pl.col(f"{_LAST}{number}"), pl.col(f"{_OWNER}{number}")
        listed = claims.select(
            ID,
            pl.col(column).alias(f"{_LAST}{number}"),
            owners(claims, name).alias(f"{_OWNER}{number}"),
        )
        rows = beside(rows, once_each(listed, last=True))
        matches = now.is_not_null() & claimed.eq_missing(now)
        ours |= matches & its_owner.eq_missing(0)
        unsure |= matches & its_owner.eq_missing(UNSURE)
        steady &= claimed.is_not_null() & (claimed.eq_missing(last) if number else True)
        last = pl.when(its_owner.is_not_null()).then(claimed).otherwise(last)
        last_owner = pl.coalesce(its_owner, last_owner)

    as_new, as_last = now.eq_missing(wanted), wanted.eq_missing(last)
    free = now.is_null() & (~steady | policy.results | policy.force)
    never_ours = last.is_null() | last_owner.eq_missing(THEIRS)
    if unmentioned:
        never_ours |= unsure
    stays = wanted.is_null() & (never_ours | pl.col(ID).is_in(elsewhere.implode()))
    if policy.undoing:
        stays |= last_owner.eq_missing(THEIRS)
    overwrites_all = policy.force and policy.results and not policy.undoing
    if not overwrites_all:
        stays |= as_last
    conflict = ~(as_new | ours | free | stays)
    send = ~as_new & (ours | free | (conflict & policy.force))
    taken = send | (as_new & (ours | unsure | overwrites_all | wanted.is_null()))
    after = pl.when(taken).then(None).when(as_last & ~as_new).then(last_owner).otherwise(THEIRS)
    return rows.select(
        ID,
        NOW,
        NEW,
        send.alias(SEND),
        (~as_new & ~send & ~(wanted.is_null() & never_ours)).alias(SPARED),
        conflict.alias(CONFLICT),
        after.cast(pl.UInt8).replace(0, None).alias(owner(name)),
        pl.when(taken)
        .then(pl.coalesce(pl.when(~ours & ~(unsure & as_new)).then(now), _FORCED))
        .alias(overwritten(name)),
    )


def _forced_over(name: str, old: list[pl.DataFrame]) -> pl.DataFrame:
    """What unfinished runs were forced over, which the run that completes them must remember."""
    found = [old[0].select(ID).clear()]
    for claims in (rows for rows in old[1:] if overwritten(name) in rows):
        own = claims.join(old[0], on=[ID, RUN], how="anti").drop_nulls(overwritten(name))
        found.append(own.select(ID, pl.col(overwritten(name)).alias(value(name))))
    return exact.concat(found).unique(ID, keep="last")
