"""Parameters declared once, in a signature: `Annotated[float, Help("...", above=0)]`.

Argument checks and command-line options are both derived from that declaration.
"""

import inspect
import operator
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from numbers import Integral, Real
from os import PathLike, fspath
from os.path import isfile
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from netcd.core.file_guard import note_input
from netcd.errors import InputError, UsageError, suggest
from netcd.mentions import PYTHON, arg

Takes = Literal[
    "nodes",
    "words",
    "query",
    "vector",
    "condition",
    "groups",
    "scores",
    "selector",
    "predictor",
    "file",
    "output",
]


@dataclass(frozen=True)
class Help:
    """What a parameter means, and its range."""

    text: str
    at_least: float | None = None
    at_most: float | None = None
    above: float | None = None
    below: float | None = None
    metavar: str | None = None
    flag: str | None = None
    """The command line's name for it, where that is another: `label`, or `on/off`."""
    takes: Takes | None = None
    """What its text stands for. `words` are a list that a file may hold."""
    prefixed: bool = False
    """Whether a value may be `NAME=VALUE`."""
    limits: bool = False
    """Whether leaving it out means all, so that an empty list must not pass for that."""
    marked: str = field(init=False, repr=False, compare=False)
    """`text` with its mentions of parameters, for an interface other than Python to spell."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "marked", self.text)
        object.__setattr__(self, "text", PYTHON.text(self.text))


class FileArgument(str):
    """Text that may name a file, as `@FILE`: it comes from a command line, a study or a `Path`.

    Plain text never does, so a program can pass on what its own users typed.
    """

    __slots__ = ()


def as_argument(value: object) -> str:
    """A value as text, in which a `Path` is an `@FILE`."""
    if isinstance(value, PathLike):
        return FileArgument(f"@{fspath(value)}")
    return value if isinstance(value, str) else str(value)


def names_file(text: str) -> bool:
    return isinstance(text, FileArgument) and text.startswith("@")


Seed = Annotated[int, Help("The same seed gives the same result.", at_least=0)]
MaxIterations = Annotated[int, Help("Give up, with a warning, after this many steps.", at_least=1)]


_BOUNDS = {
    "at_least": operator.ge,
    "at_most": operator.le,
    "above": operator.gt,
    "below": operator.lt,
}


@dataclass(frozen=True)
class Parameter:
    """One declared parameter, taken apart."""

    name: str
    kind: Any
    """The type of one value; of several, the first, which is the one that can be typed."""
    choices: tuple[str, ...]
    many: bool
    optional: bool
    default: Any
    help: Help

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def takes_file(self) -> bool:
        """Whether a file can stand for its value."""
        return self.help.takes in ("nodes", "query", "vector", "words")

    def checked(self, value: Any) -> Any:
        """The value as the declared type holds it; one text counts as a sequence of one."""
        if value is None and self.optional:
            return None
        if not self.many:
            return self._checked_one(value)
        if isinstance(value, Mapping):
            return value
        if value is None:
            return ()
        if self.kind is dict:
            raise UsageError(f"{self.name} must map names to values, not be {value!r}.")
        several = getattr(value, "__iter__", None) and not isinstance(value, str)
        return tuple(map(self._checked_one, value if several else [value]))

    def given(self, value: Any) -> Any:
        """As `checked`, for a value that the user stated."""
        checked = self.checked(value)
        if self.help.limits and value is not None and not checked:
            raise InputError(f"{arg(self.name)} names no nodes.", "Leave it out to allow all.")
        return checked

    def _checked_one(self, value: Any) -> Any:
        if self.choices and value not in self.choices:
            raise UsageError(f"{self.name} cannot be {value!r}.", suggest(str(value), self.choices))
        if self.takes_file and isinstance(value, PathLike):
            return as_argument(value)
        if self.help.takes == "vector":
            if isinstance(value, FileArgument) and isfile(value):  # noqa: PTH113 (may be long)
                return as_argument(Path(value))
            return value if isinstance(value, str) and names_file(value) else vector_of(value)
        if self.kind not in (int, float):
            return value
        wanted, words = (Integral, "a whole number") if self.kind is int else (Real, "a number")
        number = isinstance(value, wanted) and not isinstance(value, bool)
        if not (number and abs(value) <= sys.float_info.max):
            raise UsageError(f"{self.name} must be {words}, not {value!r}.")
        for bound, holds in _BOUNDS.items():
            limit = getattr(self.help, bound)
            if limit is not None and not holds(value, limit):
                relation = bound.replace("_", " ")
                raise UsageError(f"{self.name} must be {relation} {limit:g}, not {value}.")
        if self.kind is int and abs(value) > sys.maxsize and self.name != "seed":
            raise UsageError(f"{self.name} is too large: {value}.")
        return self.kind(value)


@cache
def declared(owner: Callable[..., Any]) -> dict[str, Parameter]:
    """The parameters of a function or dataclass that carry a `Help`, by name."""
    hints = get_type_hints(owner, include_extras=True)
    return {
        name: _take_apart(name, hints[name], parameter.default)
        for name, parameter in inspect.signature(owner).parameters.items()
        if get_origin(hints.get(name)) is Annotated
    }


def names_of(*owners: Callable[..., Any]) -> dict[str, str]:
    """The owners' parameters, by name and by `Help.flag`. A later owner's come first."""
    names: dict[str, str] = {}
    for parameters in map(declared, owners):
        flags = {p.help.flag: name for name, p in parameters.items() if p.help.flag}
        names |= {flag.replace("-", "_"): name for flag, name in flags.items()}
        names |= {name: name for name in parameters}
    return names


def check_fields(instance: Any) -> None:
    """Check and normalise the declared fields of a frozen dataclass, from `__post_init__`."""
    for name, parameter in declared(instance.__class__).items():
        object.__setattr__(instance, name, parameter.checked(getattr(instance, name)))


def split_options(options: Mapping[str, Any], *owners: Callable[..., Any]) -> list[Any]:
    """Call each owner with the options that it declares. An option that none does is refused."""
    known = {name for owner in owners for name in declared(owner)}
    for name in options.keys() - known:
        raise UsageError(f"There is no option {name!r}.", suggest(name, known))
    return [
        owner(**{name: value for name, value in options.items() if name in declared(owner)})
        for owner in owners
    ]


def inline_or_file(text: str) -> str:
    """An argument's text, or for `@FILE` that of the file."""
    if not names_file(text):
        return text
    note_input(text[1:])
    try:
        return Path(text[1:]).expanduser().read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {text[1:]}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"Cannot read {text[1:]} as text.", "Save it as UTF-8.") from None


def vector_of(value: Any) -> tuple[float, ...]:
    """The numbers that an argument stands for: itself, its text, or its `@FILE`."""
    from netcd.core.query_vector import from_npy, numbers_of  # late: help needs no NumPy

    if isinstance(value, str) and names_file(value) and value.endswith(".npy"):
        return from_npy(value[1:])
    return numbers_of(inline_or_file(value) if isinstance(value, str) else value)


def _take_apart(name: str, hint: Any, default: Any) -> Parameter:
    kind, help = get_args(hint)
    members = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    kind = members[0]
    many = get_origin(kind) in (Sequence, tuple, Mapping)
    if many:
        kind = dict if get_origin(kind) is Mapping else get_args(kind)[0]
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    kind = str if choices else kind
    return Parameter(name, kind, choices, many, NoneType in members, default, help)
