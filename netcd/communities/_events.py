"""From the sizes and the lineage of tracked communities to their events."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from netcd.communities._matching import Lineage
from netcd.core.network import Array
from netcd.results.tracking import EVENTS

_CHANGE, _FEWEST = 0.2, 3
"""Growth and shrinking are changes by at least this share, and this many members."""


class _Event(NamedTuple):
    step: int
    event: str
    community: int
    other: int | None
    size_before: int
    size: int


def events_of(
    memberships: Sequence[Array],
    merges: Sequence[Lineage],
    splits: Sequence[Lineage],
    min_size: int,
) -> pl.DataFrame:
    """The whole history of each community that ever has `min_size` members, and of no other.

    `memberships` has, for each step, the community of each of its nodes.
    """
    sizes: dict[int, dict[int, int]] = defaultdict(dict)
    for step, members in enumerate(memberships):
        ids, counts = np.unique_counts(members)
        for community, size in zip(ids.tolist(), counts.tolist(), strict=True):
            sizes[community][step] = size
    sizes = {c: history for c, history in sizes.items() if max(history.values()) >= min_size}
    lineage = [
        _Event(step, kind, one, other, _before(sizes[one], step), sizes[one].get(step, 0))
        for kind, links in (("merge", merges), ("split", splits))
        for step, one, other in links
        if one in sizes and other in sizes
    ]
    explained = {(link.step, c) for link in lineage for c in (link.community, link.other)}
    absorbed = {link.other for link in lineage if link.event == "merge"}
    own = [
        event
        for community, history in sizes.items()
        for event in _life(community, history, len(memberships))
        if not (
            community in absorbed
            if event.event == "death"
            else event.event != "return" and (event.step, community) in explained
        )
    ]
    rows = sorted(lineage + own, key=lambda e: (e.step, list(EVENTS).index(e.event), e.community))
    schema = dict.fromkeys(_Event._fields, pl.Int64) | {"event": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


def _before(history: dict[int, int], step: int) -> int:
    return next((size for seen, size in reversed(history.items()) if seen < step), 0)


def _life(community: int, history: dict[int, int], steps: int) -> Iterator[_Event]:
    """Nothing is known to be born in the first step."""
    last, before = -1, 0
    for step, size in history.items():
        if not before:
            kind = "birth" if step else None
        elif step > last + 1:
            kind = "return"
        elif abs(size - before) >= max(_CHANGE * before, _FEWEST):
            kind = "growth" if size > before else "shrinking"
        else:
            kind = None
        if kind:
            yield _Event(step, kind, community, None, before, size)
        last, before = step, size
    if last + 1 < steps:
        yield _Event(last + 1, "death", community, None, before, 0)
