"""The labels and relationship types of a database, and what joins what."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from netcd.store import Database

_ENDS = re.compile(r"\((.*)\)-->?\((.*)\)(, predicted|, hierarchy)?", re.DOTALL)


@dataclass(frozen=True)
class TypeEnds:
    """A relationship type."""

    count: int
    sources: frozenset[str]
    targets: frozenset[str]


@dataclass(frozen=True)
class DatabaseLayout:
    labels: dict[str, int]
    types: dict[str, TypeEnds]
    """Without netcd's predictions and hierarchies."""
    properties: dict[str, set[str]]
    """For each label."""
    keyless: set[str]
    communities: set[str]
    """The labels of hierarchies."""

    @classmethod
    def of(cls, db: "Database") -> "DatabaseLayout":
        layout = cls({}, {}, {}, set(), set())
        for row in db.schema():
            name, count = row["name"], row["count"]
            if count and row["kind"] == "label":
                layout.labels[name] = count
                layout.properties[name] = {*row["properties"], *row["written"]}
                layout.keyless.update([name] if row["about"] == "no key" else [])
                layout.communities.update([name] if row["about"].endswith(", hierarchy") else [])
            elif count and (ends := _ENDS.fullmatch(row["about"])) and not ends[3]:
                sources, targets = (frozenset(filter(None, ends[n].split("|"))) for n in (1, 2))
                layout.types[name] = TypeEnds(count, sources, targets)
        return layout
