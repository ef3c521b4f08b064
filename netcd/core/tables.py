"""Node and edge tables: the form in which a network passes between files, libraries and Neo4j.

Columns whose names start with a colon are netcd's; all others are the user's properties. A
property column holds one type that Neo4j can store (text, 64-bit integers, finite floats, booleans,
dates, date-times, or lists of one of those), with null where a value is absent.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

KEY = ":key"
"""A node's id within its label, as text."""
LABEL = ":label"
"""The label that a node's key belongs to."""
MORE_LABELS = ":labels"
"""Optional: a list of further labels for each node."""
NAME = ":name"
"""Optional: what to call a node in output."""
SOURCE = ":source"
TARGET = ":target"
TYPE = ":type"
DIRECTED = ":directed"
"""Whether an edge has a direction; null where nobody said."""
RETURNING = ":returning"
"""Only in a directed network that has undirected edges too: false on each of those, true on the
copy of it that runs back, and null on a directed edge."""
UNDIRECTED = ":undirected"
"""Only beneath a metapath: true on the edges that have no direction for an arrow to follow."""
ROW = ":row"
"""Only where a projection asks for it: an edge's position among the rows that it was read from."""

COMMUNITY_LABEL = "Community"
DEFAULT_LABEL = "Node"
DEFAULT_TYPE = "LINK"
NAME_PROPERTIES = ("name", "title", "label")
"""The properties that give a node its display name, best first, in any letter case."""


def properties_of(frame: pl.DataFrame) -> list[str]:
    """The names of the user's columns."""
    return [name for name in frame.columns if not name.startswith(":")]


@dataclass(frozen=True)
class NodeTable:
    """The nodes of one label: a `KEY` column without repeats, and properties."""

    label: str
    frame: pl.DataFrame


@dataclass(frozen=True)
class EdgeTable:
    """The edges of one type between two labels: `SOURCE` and `TARGET` keys, and properties."""

    type: str
    source_label: str
    target_label: str
    frame: pl.DataFrame
    directed: bool | None = None
    """None where neither the file nor the user said."""


@dataclass(frozen=True)
class Tables:
    """A whole network: one node table for each label, which holds every end of every edge."""

    nodes: tuple[NodeTable, ...]
    edges: tuple[EdgeTable, ...]
    name: str = field(default="tables", compare=False)
    """Where they came from, for the run record."""

    @classmethod
    def completed(cls, nodes: Sequence[NodeTable], edges: Sequence[EdgeTable]) -> "Tables":
        """Tables in which the nodes that only the edges mention are added, without properties."""
        frames = {table.label: table.frame for table in nodes}
        ends: dict[str, list[pl.Series]] = {}
        for table in edges:
            ends.setdefault(table.source_label, []).append(table.frame[SOURCE].alias(KEY))
            ends.setdefault(table.target_label, []).append(table.frame[TARGET].alias(KEY))
        for label, columns in ends.items():
            mentioned = pl.concat(columns).unique().to_frame()
            known = frames.get(label, mentioned.clear())
            added = mentioned.join(known.select(KEY), on=KEY, how="anti").sort(KEY)
            frames[label] = pl.concat([known, added], how="diagonal")
        return cls(tuple(NodeTable(*item) for item in sorted(frames.items())), tuple(edges))

    @property
    def directed(self) -> bool:
        """Whether these edges make a directed network unless the user says otherwise."""
        return directed_by_default(
            [(table.source_label, table.target_label, table.directed) for table in self.edges]
        )

    @property
    def summary(self) -> dict[str, Any]:
        """Counts in all, by label and by type."""
        types: Counter[str] = Counter()
        for table in self.edges:
            types[table.type] += table.frame.height
        labels = {table.label: table.frame.height for table in self.nodes}
        return {
            "nodes": sum(labels.values()),
            "edges": types.total(),
            "directed": self.directed,
            "labels": labels,
            "types": dict(types),
        }


def directed_by_default(kinds: Sequence[tuple[str, str, bool | None]]) -> bool:
    """The direction of a network, given (source label, target label, direction) for its edges.

    Edges of unstated direction count as directed, unless the network has two modes.
    """
    two_mode = not {source for source, _, _ in kinds} & {target for _, target, _ in kinds}
    return not kinds or any(not two_mode if said is None else said for _, _, said in kinds)
