"""Matching the names that a user gave to those that exist."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

import polars as pl

from netcd.core.projection import Projection
from netcd.core.tables import LABEL, MORE_LABELS, NAME_PROPERTIES, ROW
from netcd.errors import UnknownNameError, UsageError, suggest


def require_known(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise UnknownNameError(f"There is no {what} {name!r}.", suggest(name, known)).about(
                what, name, known
            )


def property_named(what: str, name: str, known: Collection[str]) -> str:
    """The property of that name, or the only one that differs from it in letter case alone."""
    alike = [candidate for candidate in known if candidate.casefold() == name.casefold()]
    if len(alike) == 1:
        return alike[0]
    require_known(what, [name], known)
    return name


def has_property(name: str, known: Collection[str]) -> bool:
    """In any letter case, as `property_named` looks for it."""
    return any(candidate.casefold() == name.casefold() for candidate in known)


def properties_matching(what: str, patterns: Iterable[str], known: Collection[str]) -> list[str]:
    """The properties that names or patterns stand for. Only `*` may match nothing."""
    found: list[str] = []
    for pattern in patterns:
        matches = [pattern] if pattern in known else [n for n in known if fnmatchcase(n, pattern)]
        found += matches if matches or pattern == "*" else [property_named(what, pattern, known)]
    return list(dict.fromkeys(found))


def name_properties(known: Collection[str]) -> list[str]:
    """The properties that can give display names, best first."""
    return [name for wanted in NAME_PROPERTIES for name in known if name.casefold() == wanted]


def edge_patterns(projection: Projection) -> list[str]:
    """The edge properties that a projection asks of a database, as it spells them."""
    if ROW in projection.edge_attributes:
        raise UsageError(
            f"{ROW} is an edge's position in a file, and a database keeps no order of rows.",
            "Read the file itself, or name a property that has the order.",
        )
    return [*filter(None, [projection.weight, projection.time]), *projection.edge_attributes]


def labels_on(nodes: pl.DataFrame) -> set[str]:
    """Every label that some node has, as its key space or as a further one."""
    labels = set(nodes[LABEL].unique())
    if MORE_LABELS in nodes:
        labels.update(nodes[MORE_LABELS].explode().drop_nulls().unique())
    return labels


def has_label(nodes: pl.DataFrame, label: str) -> pl.Series:
    own = nodes[LABEL] == label
    if MORE_LABELS not in nodes.columns:
        return own
    return own | nodes[MORE_LABELS].cast(pl.List(pl.String)).list.contains(label).fill_null(False)
