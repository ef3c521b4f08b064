"""Which nodes or edges meet a condition. As in Cypher, an absent value meets no comparison."""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import polars as pl

from netcd.construct import times
from netcd.construct.condition_syntax import (
    Condition,
    Logic,
    Operand,
    Property,
    Test,
    Value,
    parse_condition,
    properties_in,
    tests_in,
)
from netcd.construct.names import has_label, labels_on, property_named, require_known
from netcd.core.tables import KEY, LABEL, TYPE, properties_of
from netcd.errors import InputError

_COMPARE: dict[str, Callable[[Any, Any], pl.Series]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def names_in(texts: Sequence[str]) -> list[str]:
    """The properties that conditions mention, as they spell them."""
    return [used.name for text in texts for used in properties_in(parse_condition(text))]


def properties_used(what: str, texts: Sequence[str], known: Collection[str]) -> dict[str, str]:
    """For each name in the conditions, the known property that it stands for."""
    found = {}
    for test in (test for text in texts for test in tests_in(parse_condition(text))):
        for number, used in enumerate(properties_in(test)):
            try:
                found[used.name] = property_named(what, used.name, known)
            except InputError as error:
                as_text = f"If it is text, put it in quotes: '{used.name}'."
                raise InputError(error.message, as_text if number else error.hint) from None
    return found


def nodes_meeting(nodes: pl.DataFrame, texts: Sequence[str], zone: str | None = None) -> pl.Series:
    # An import stores the key as `id`, so that name works on files too.
    known = {"id": nodes[KEY]} | {name: nodes[name] for name in properties_of(nodes)}
    owners = {label: has_label(nodes, label) for label in labels_on(nodes)}
    return _meeting(texts, known, nodes[LABEL], owners, "node property", "label", zone)


def edges_meeting(edges: pl.DataFrame, texts: Sequence[str], zone: str | None = None) -> pl.Series:
    known = {name: edges[name] for name in properties_of(edges)}
    owners = {type: edges[TYPE] == type for type in edges[TYPE].unique()}
    return _meeting(texts, known, edges[TYPE], owners, "edge property", "relationship type", zone)


def concerned(kinds: pl.Series, columns: Sequence[pl.Series]) -> pl.Series:
    """The rows of those labels or types that have any of these properties; all, if none has."""
    held = reduce(operator.or_, (column.is_not_null() for column in columns))
    return kinds.is_in(kinds.filter(held).unique().implode()) if held.any() else ~held


def _meeting(
    texts: Sequence[str],
    known: Mapping[str, pl.Series],
    kinds: pl.Series,
    owners: Mapping[str, pl.Series],
    what: str,
    what_owns: str,
    zone: str | None,
) -> pl.Series:
    names = properties_used(what, texts, known)

    def column(used: Property) -> pl.Series:
        values = known[names[used.name]].alias(used.name)
        if used.owner not in owners and not (len(used.owner) > 1 and used.owner[0].isupper()):
            return values
        require_known(what_owns, [used.owner], owners)
        return pl.select(pl.when(owners[used.owner]).then(values)).to_series()

    met = kinds.is_not_null()
    for part in (part for text in texts for part in _conjuncts(parse_condition(text))):
        columns = {used: column(used) for used in properties_in(part)}
        met &= _truth(part, columns, zone).fill_null(False) | ~concerned(
            kinds, list(columns.values())
        )
    return met


def _conjuncts(condition: Condition) -> Iterator[Condition]:
    if isinstance(condition, Logic) and condition.operator == "and":
        for part in condition.parts:
            yield from _conjuncts(part)
    else:
        yield condition


def _truth(
    condition: Condition, columns: Mapping[Property, pl.Series], zone: str | None
) -> pl.Series:
    if isinstance(condition, Test):
        return _test(condition, columns, zone)
    parts = [_truth(part, columns, zone) for part in condition.parts]
    if condition.operator == "not":
        return ~parts[0]
    return reduce(operator.and_ if condition.operator == "and" else operator.or_, parts)


def _test(test: Test, columns: Mapping[Property, pl.Series], zone: str | None) -> pl.Series:
    def side(operand: Operand | tuple[Value, ...]) -> Any:
        return columns[operand] if isinstance(operand, Property) else operand

    left, relation, right = side(test.left), test.relation, side(test.right)
    if not isinstance(left, pl.Series):
        if relation in ("contains", "starts", "ends"):
            raise InputError(f"Put the property {right.name!r} before {relation.upper()}.")
        relation = "contains" if relation == "in" else _MIRRORED.get(relation, relation)
        left, right = right, left
    if relation == "null":
        return left.is_null()
    if not left.count():
        return left.is_null().clear(len(left))
    if isinstance(right, tuple):
        nothing = left.is_not_null() & left.is_null()
        return reduce(operator.or_, (_compare(left, "=", value, zone) for value in right), nothing)
    if isinstance(right, pl.Series):
        return _compare_columns(left, relation, right, zone)
    return _compare(left, relation, right, zone)


def _compare(column: pl.Series, relation: str, value: Value, zone: str | None) -> pl.Series:
    if column.dtype == pl.List and relation in ("contains", "=", "<>"):
        items = column.alias("item").to_frame().with_row_index("row").explode("item")
        hits = items["row"].filter(_compare(items["item"].alias(column.name), "=", value, zone))
        found = (column.list.len() < 0).scatter(hits, True)
        return ~found if relation == "<>" else found
    if relation not in _COMPARE:
        if column.dtype != pl.String:
            raise _mismatch(column, repr(value))
        if relation == "contains":
            return column.str.contains(str(value), literal=True)
        return (column.str.starts_with if relation == "starts" else column.str.ends_with)(
            str(value)
        )
    return _COMPARE[relation](*_alike(column, value, zone, exact=relation in ("=", "<>")))


def _alike(
    column: pl.Series, value: Value, zone: str | None, *, exact: bool
) -> tuple[pl.Series, Any]:
    """The column and the value in one type."""
    if column.dtype == pl.Boolean and str(value).lower() in ("true", "false", "1", "0"):
        return column, str(value).lower() in ("true", "1")
    if column.dtype == pl.String:
        if isinstance(value, bool):
            return column.str.to_lowercase(), str(value).lower()
        if exact or isinstance(value, str):  # as text, so that 7 is not 007
            return column, str(value)
        if (numbers := column.cast(pl.Float64, strict=False).fill_nan(None)).count():
            return numbers, value
    elif column.dtype.is_numeric():
        number = float(value) if isinstance(value, bool) else times.moment(value)
        if isinstance(number, int | float):
            return column, number if abs(number) < 2**63 else float(number)
        if number is not None:
            return times.comparable(column, value, zone)
    elif column.dtype in (pl.Date, pl.Datetime):
        return times.comparable(column, value, zone)
    raise _mismatch(column, repr(value))


def _compare_columns(
    left: pl.Series, relation: str, right: pl.Series, zone: str | None
) -> pl.Series:
    if left.dtype in (pl.Date, pl.Datetime) and right.dtype in (pl.Date, pl.Datetime):
        left, right = times.microseconds(left, zone), times.microseconds(right, zone)
    numbers = left.dtype.is_numeric() and right.dtype.is_numeric()
    alike = numbers or (left.dtype == right.dtype and not left.dtype.is_nested())
    if relation not in _COMPARE or not alike:
        raise _mismatch(left, f"the property {right.name!r}")
    return _COMPARE[relation](left, right)


def _mismatch(column: pl.Series, other: str) -> InputError:
    example = column.drop_nulls().head(1).to_list()
    return InputError(
        f"The property {column.name!r} holds values such as {', '.join(map(repr, example))}, "
        f"which cannot be compared with {other} in that way."
    )
