"""Validation of a study's tables against declared parameters."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from netcd.construct.condition_syntax import parse_condition
from netcd.core.file_guard import note_input
from netcd.core.parameters import FileArgument, Parameter, as_argument, declared
from netcd.core.renamed import successor
from netcd.errors import NetcdError, UsageError, suggest
from netcd.features.node_sets import NodeSet
from netcd.formats.notation import prefixed
from netcd.study.errors import Mistake, in_study, mistake_of
from netcd.study.params import Params, name_in

_WHERE = "where:"
_NEVER_UNSET = ("method", "on", "file", "cypher", "metapath")
"""Other keys may be unset by a parameter that is null."""
_WORDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    date: "a date",
    list: "a list",
    dict: "a table",
}


@dataclass(frozen=True)
class Key:
    parameter: Parameter
    types: frozenset[type]
    """All that its annotation allows, with `list` and `dict` for any sequence and mapping."""


def keys_of(*owners: Callable[..., Any], without: Collection[str] = ()) -> dict[str, Key]:
    """By each way to write it: a parameter's name, or its flag where that is no other's name."""
    keys = [
        Key(parameter, frozenset(_types_in(hints[name])))
        for owner, hints in zip(owners, map(get_type_hints, owners), strict=True)
        for name, parameter in declared(owner).items()
        if name not in without
    ]
    flags = {(key.parameter.help.flag or "").partition("/")[0]: key for key in keys}
    flags.pop("", None)
    return flags | {spelled(key.parameter.name): key for key in keys}


def spelled(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


class Reader:
    """Turns what a file says into checked values. A value with a mistake is left out."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.params = Params({}, {})
        self.mistakes: list[Mistake] = []

    def note(self, key: str, message: str, hint: str | None = None) -> None:
        self.mistakes.append(Mistake(key, message, hint))

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Note an error of the block as a mistake of this key, and go on after it."""
        try:
            with in_study():
                yield
        except NetcdError as error:
            self.mistakes.append(mistake_of(key, error))

    def table(self, place: str, value: Any, example: str) -> dict[str, Any]:
        if isinstance(value, dict):
            return value
        self.note(place, f"This must be a table, not {_kind(value)}.", f"Head it {example}.")
        return {}

    def options(
        self, place: str, table: Mapping[str, Any], keys: Mapping[str, Key]
    ) -> dict[str, Any]:
        """The values of a table, under the names of their parameters."""
        values: dict[str, Any] = {}
        seen: dict[str, str] = {}
        for written, value in table.items():
            with self.at(f"{place}.{written}".lstrip(".")):
                if (key := keys.get(spelled(written))) is None:
                    raise UsageError("There is no such key.", _nearest(written, keys))
                if (first := seen.setdefault(key.parameter.name, written)) != written:
                    raise UsageError(f"This is the same key as {first!r}.", "Keep one of them.")
                if (checked := self._value(f"{place}.{written}", key, value)) is not None:
                    values[key.parameter.name] = checked
        return values

    def _value(self, place: str, key: Key, written: Any) -> Any:
        name = None if key.parameter.help.takes == "condition" else name_in(written)
        value = self.params[name] if name else written
        if value is None and key.parameter.optional and key.parameter.name not in _NEVER_UNSET:
            return None
        if isinstance(value, Mapping) and (dict in key.types or key.parameter.help.prefixed):
            items = self._items(place, key, value, name)
            return items if dict in key.types else tuple(f"{k}={v}" for k, v in items.items())
        if isinstance(value, list | tuple) and list in key.types:
            if not value:
                return key.parameter.given(value)
            items = self._items(place, key, dict(enumerate(value)), name)
            return key.parameter.checked(list(items.values()))
        return key.parameter.checked(self._one(key, value, name))

    def _items(
        self, place: str, key: Key, written: Mapping[Any, Any], param: str | None
    ) -> dict[Any, Any]:
        items = {}
        for position, item in written.items():
            with self.at(place):
                items[position] = self._one(key, item, param)
                if isinstance(position, int) and key.parameter.many:
                    try:
                        key.parameter.checked([items[position]])
                    except UsageError:
                        del items[position]
                        raise
        return items

    def _one(self, key: Key, value: Any, param: str | None) -> Any:
        """One value or item, which came from the parameter `param` or else from the file."""
        takes = key.parameter.help.takes
        if param is None and takes != "condition" and (param := name_in(value)):
            value = self.params[param]
        elif param is None and isinstance(value, str) and value.startswith("$$"):
            value = value[1:]
        if key.parameter.kind is dict:
            return value
        value = _typed(key, os.fspath(value) if isinstance(value, os.PathLike) else value, param)
        if not isinstance(value, str):
            return value
        if "\0" in value:
            raise UsageError(f"{value[:60]!r} holds a null character.")
        tests = isinstance(key.parameter.help, NodeSet) and value.startswith(_WHERE)
        if param and (tests or takes == "query"):
            raise UsageError(
                f"The parameter {param!r} is a value, and cannot be a query or a condition.",
                f"Write that in the study, with ${param} inside it.",
            )
        if tests or takes == "condition":
            condition = self.params.in_condition(value.removeprefix(_WHERE * tests))
            parse_condition(condition)
            return _WHERE * tests + condition
        folder = Path() if param and self.params.is_given(param) else self.folder
        if takes == "output":
            return str(_located(folder, value))
        if takes == "file":
            kind, file = prefixed(value) if key.parameter.help.prefixed else (None, value)
            return FileArgument(f"{kind}=" * bool(kind) + str(self._input(folder, file)))
        if value.startswith("@") and self._names_a_file(key, folder, value[1:]):
            return as_argument(self._input(folder, value[1:]))
        return value

    def _names_a_file(self, key: Key, folder: Path, name: str) -> bool:
        """A node's key may begin with @ too, as a handle does."""
        if key.parameter.help.takes == "nodes":
            return bool(Path(name).suffix) or _located(folder, name).is_file()
        return key.parameter.takes_file

    def _input(self, folder: Path, name: str) -> Path:
        path = _located(folder, name)
        if not os.path.isfile(path):  # noqa: PTH113 (Path raises on a name that is too long)
            beside = [file.name for file in path.parent.glob("*")] if path.name else []
            raise UsageError(f"There is no file {path}.", suggest(path.name, beside, most=5))
        note_input(path)
        return path.resolve() if ".." in path.parts else path


def _located(folder: Path, name: str) -> Path:
    return folder / os.path.expanduser(name)  # noqa: PTH111 (Path raises on an unknown user)


def _typed(key: Key, value: Any, param: str | None) -> Any:
    types, kind = key.types, date if isinstance(value, date) else type(value)
    if kind not in (list, dict) and (kind in types or (kind is int and float in types)):
        return value
    # Keys are text, and a command line cannot tell 7 from "7".
    if kind is int and str in types and (param or key.parameter.help.takes == "nodes"):
        return str(value)
    if kind is list and key.parameter.name == "pairs":
        return value
    wanted = [words for one, words in _WORDS.items() if one in types]
    source = f", the value of {param!r}" if param else ""
    raise UsageError(f"This must be {' or '.join(wanted)}, not {repr(value)[:60]}{source}.")


def _kind(value: Any) -> str:
    return _WORDS.get(type(value), "a date")


def _nearest(written: str, keys: Mapping[str, Key]) -> str:
    if spelled(written) == "undirected" and "directed" in keys:
        return "Write directed = false."
    meant = successor(written, [key.parameter.name for key in keys.values()])
    return suggest(spelled(meant), keys, most=30)


def _types_in(hint: Any) -> Iterator[type]:
    origin, members = get_origin(hint), get_args(hint)
    if origin is Literal:
        yield str
    elif origin is Annotated:
        yield from _types_in(members[0])
    elif origin is None:
        yield from [hint] if isinstance(hint, type) else []
    elif origin is not os.PathLike:
        if origin not in (Union, UnionType):
            yield dict if origin is Mapping else list
        for member in members:
            yield from _types_in(member)
