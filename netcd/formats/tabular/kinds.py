"""Whether the two ends of a table's edges are one kind of node or two."""

import math
import re
from collections.abc import Callable

import polars as pl

from netcd.errors import InputError
from netcd.formats.tabular import names
from netcd.formats.tabular.grid import Grid, first
from netcd.mentions import arg

_NUMBERED = r"([^0-9]*)[0-9]{1,18}(?:\.0)?"
_SHARED_NAMES = 0.1  # Of the column with fewer. A few, as Florence and Florence, prove nothing.
_BEYOND_CHANCE = 2.5  # Between the roots of two counts: 3.5 standard deviations, or 7 against 0.


def end_labels(grid: Grid, ends: tuple[str, str], *, strict: bool) -> tuple[str, str] | None:
    """The two kinds of node that a file states: in KONECT's comment, or as LDBC's `Tag.id`.

    So do columns of people and of things whose ids collide, as user 1 and movie 1 do. Under
    `strict`, other such columns are refused, unless their names or their ids show one kind.
    """
    if names.konect_kind(grid.comments) == "bip":
        return "Left", "Right"
    one, other = (re.fullmatch(r"([A-Z][A-Za-z]+)\.id", end) for end in ends)
    if one and other:
        return one[1], other[1]
    if not grid.named or names.same_kind(*ends):
        return None
    sources, targets = (grid.cells[end] for end in ends)
    shared = sources.is_in(targets.unique().implode())
    if (row := first(shared)) is None:
        return None
    labels = names.kinds_of(*ends)
    if names.are_people_and_things(*ends):
        return labels
    if strict and not _are_one_series(sources, targets, sources.filter(shared).unique()):
        raise InputError(
            f"Columns {ends[0]!r} and {ends[1]!r} of {grid.file} both have the id "
            f"{sources[row]!r}, which may be one node or two.",
            f"If they hold two kinds of node, pass {arg('source_label', labels[0])} "
            f"{arg('target_label', labels[1])}. If they hold one, pass {arg('label', 'Node')}.",
        )
    return None


def _are_one_series(sources: pl.Series, targets: pl.Series, shared: pl.Series) -> bool:
    """Whether the ids show that equal ones mean one node.

    Names are seldom equal by chance, but numbers often are. If each kind has numbers of its own,
    adding 1 to those of one kind changes no count by more than chance. Within one kind, it makes
    loops where there were few, or parts the ids that both ends share, or the mutual edges.
    """
    prefixes = shared.str.extract(f"^{_NUMBERED}$")
    if prefixes.has_nulls() or prefixes.n_unique() > 1:
        apart = sources != targets  # Things are named for their own, as Monaco's capital is.
        shared = sources.filter(apart).unique()
        count = int(shared.is_in(targets.filter(apart).implode()).sum())
        return count >= _SHARED_NAMES * min(sources.n_unique(), targets.n_unique())
    numbered = _are_numbered(sources, prefixes[0]) & _are_numbered(targets, prefixes[0])
    edges = pl.DataFrame({"a": sources, "b": targets}).filter(numbered).unique()
    edges = edges.select(pl.all().str.extract("([0-9]+)").cast(pl.Int64))
    if edges.is_empty():
        return False
    ids = pl.concat(edges.get_columns()).unique()
    step = math.gcd(*(ids - ids[0])) or 1  # Ids may count in tens.
    moved = [edges.with_columns(pl.col("b") + shift) for shift in (step, -step)]

    def exceeds_chance(count: Callable[[pl.DataFrame], int]) -> bool:
        return _is_far_above(count(edges), max(map(count, moved)))

    few_loops = _is_far_above(sum(map(_loops, moved)) / 2, _loops(edges))
    return few_loops or exceeds_chance(_shared_ids) or exceeds_chance(_mutual_pairs)


def _are_numbered(ids: pl.Series, prefix: str) -> pl.Series:
    return ids.str.extract(f"^{_NUMBERED}$").eq_missing(prefix)


def _is_far_above(count: float, other: float) -> bool:
    return math.sqrt(count) - math.sqrt(other) > _BEYOND_CHANCE


def _loops(edges: pl.DataFrame) -> int:
    return int((edges["a"] == edges["b"]).sum())


def _shared_ids(edges: pl.DataFrame) -> int:
    return int(edges["a"].unique().is_in(edges["b"].unique().implode()).sum())


def _mutual_pairs(edges: pl.DataFrame) -> int:
    rising = edges.filter(pl.col("a") < pl.col("b"))
    return rising.join(edges, left_on=["a", "b"], right_on=["b", "a"], how="semi").height
