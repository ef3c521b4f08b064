"""What a merge finds: the changes to make in each place, their counts, and its conflicts."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsInt, get_args

import polars as pl
import polars.selectors as cs

from netcd.core.plurals import counted
from netcd.core.tables import KEY, SOURCE, TARGET
from netcd.errors import ConflictError
from netcd.store.merge import exact
from netcd.store.merge.claims import LABEL_PREFIX
from netcd.store.values import plain

SIZE = ":size"
"""The properties, and labels, that a node or relationship has."""

Verb = Literal["created", "changed", "removed", "spared"]
Unit = Literal["nodes", "relationships", "values"]
Counts = dict[str, dict[str, int]]
"""For each verb, the count of each unit."""

_EXAMPLES = 3
_LONGEST_VALUE = 40


@dataclass
class Changes:
    """Those of one place. Every row has its address."""

    created: pl.DataFrame = field(default_factory=pl.DataFrame)
    """With their values."""
    changed: dict[str, pl.DataFrame] = field(default_factory=dict)
    """By property: `ID`, `NOW` and `NEW`."""
    removed: pl.DataFrame = field(default_factory=pl.DataFrame)
    """With `ID`, `SIZE` and all their values."""
    released: dict[str, pl.DataFrame] = field(default_factory=dict)
    """As `changed`: the unique values that must go first, since others are to get them."""


class Tally:
    """Counts by group of subjects, verb and unit."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[tuple[str, str], str, str]] = Counter()
        self._touched: list[tuple[tuple[str, str], str, pl.Series]] = []

    def add(self, group: tuple[str, str], verb: Verb, unit: str, count: SupportsInt) -> None:
        self._counts[group, verb, unit] += int(count)

    def touch(
        self, group: tuple[str, str], how: Literal["changed", "cleared"], ids: pl.Series
    ) -> None:
        self._touched.append((group, how, ids))

    def touched(self, how: str, unit: str, groups: Collection[tuple[str, str]] | None) -> int:
        """Each node or relationship once, however many of its values are meant."""
        ids = [
            ids
            for group, kind, ids in self._touched
            if kind == how and bool(group[0]) == (unit == "relationships")
            if groups is None or group in groups
        ]
        return pl.concat(ids).n_unique() if ids else 0

    def counts(self, groups: Collection[tuple[str, str]] | None = None) -> Counts:
        counts = no_changes()
        for (group, verb, unit), count in self._counts.items():
            counts[verb][unit] += count if groups is None or group in groups else 0
        for unit in ("nodes", "relationships"):
            counts["changed"][unit] = self.touched("changed", unit, groups)
        return counts


def no_changes() -> Counts:
    return {verb: dict.fromkeys(get_args(Unit), 0) for verb in get_args(Verb)}


def in_words(counts: Counts, *, done: bool) -> str:
    """Such as: Created 2 nodes and 1 relationship; spared 1 value."""
    parts = []
    for verb, units in counts.items():
        listed = [amount(count, unit) for unit, count in units.items() if count]
        if verb == "changed" and units["values"]:
            listed = [f"{listed[-1]} on {' and '.join(listed[:-1])}"]
        if listed:
            said = verb if done else f"would {verb.removesuffix('d')}"
            parts.append(
                f"{said} {' and '.join(filter(None, [', '.join(listed[:-1]), listed[-1]]))}"
            )
    text = "; ".join(parts) or "nothing differs"
    return f"{text[0].upper()}{text[1:]}."


def amount(count: int, unit: str) -> str:
    return counted(count, unit.removesuffix("s"))


class Conflicts:
    """What someone else has set or changed, and the run would overwrite or remove."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: list[str] = []

    def add(self, unit: str, rows: pl.DataFrame, describe: Callable[[pl.DataFrame], str]) -> None:
        if rows.height:
            self._counts[unit] += rows.height
            first = rows.sort(cs.by_name(KEY, SOURCE, TARGET, require_all=False)).head(_EXAMPLES)
            self._examples += map(describe, first.iter_slices(1))

    def refuse(self, hint: str) -> None:
        if self._counts:
            counts = " and ".join(amount(count, unit) for unit, count in self._counts.items())
            examples = self._examples[: 2 * _EXAMPLES]
            more = "; and more" * (self._counts.total() > len(examples))
            raise ConflictError(
                f"This conflicts with {counts} that someone else set or changed, so nothing was "
                f"done: {'; '.join(examples)}{more}.",
                hint,
            )


def holding(name: str, cell: pl.Series) -> str:
    """Such as: has name = 'Ann'."""
    found: Any = plain(exact.as_read(cell)[0])
    if name.startswith(LABEL_PREFIX):
        return f"{'has' if found else 'lost'} the label {name.removeprefix(LABEL_PREFIX)!r}"
    if found is None:
        return f"lost its {name!r}"
    text = repr(found) if isinstance(found, str) else str(found)
    return f"has {name!r} = {text[:_LONGEST_VALUE]}{'...' * (len(text) > _LONGEST_VALUE)}"
