"""Add what is new in the public interface to its snapshot, and refuse if anything has broken.

    python scripts/pin_interface.py

The interface is made of owners (modules, classes, functions and commands), their members (names,
arguments and options), and facts about each member that a caller may rely on.
"""

import ast
import inspect
import json
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, get_args, get_origin

import click

from netcd.cli import root
from netcd.formats import Reading  # Its fields are the keywords of `read` and `import_file`.

SNAPSHOT = Path(__file__).parent.parent / "tests" / "compatibility" / "interface.txt"
MODULES = ("", ".errors", ".report", ".results", ".server", ".store", ".study")
_HEAD = "# Written by scripts/pin_interface.py: owners, then the members that each of them has."
_SHARED_FROM = 10
_STEM = re.compile(r"(?<![^ .])(?=[^ .]+$)")

Members = dict[str, dict[str, Any]]
Interface = dict[str, Members]


def current() -> Interface:
    interface = of_python("netcd.formats.Reading", Reading) | of_command("netcd", root)
    for name in MODULES:
        interface |= of_module(import_module(f"netcd{name}"))
    return interface


def of_module(module: ModuleType) -> Interface:
    """Its `__all__`, and what else it offers of its own, as a family does beside its methods."""
    own = [
        name
        for name, value in vars(module).items()
        if name[0] != "_" and callable(value) and value.__module__.startswith(module.__name__)
    ]
    names = [*getattr(module, "__all__", ()), *own]
    interface: Interface = {f"import {module.__name__}": {name: {} for name in names}}
    for name in names:
        value = getattr(module, name)
        if inspect.ismodule(value):
            interface |= of_module(value)
        else:
            interface |= of_python(f"{module.__name__}.{name}", value)
    return interface


def of_python(owner: str, value: Any) -> Interface:
    """A function, or a class with its constructor and methods. A base class stands as `<Name>`."""
    if not inspect.isclass(value):
        return {f"{owner}()": _arguments(value)} if callable(value) else {}
    ours = [base for base in value.__mro__ if _package(base) == _package(value)]
    names = [name for base in ours for name in _declared(base)]
    bases = [f"<{base.__name__}>" for base in ours[1:] if base.__name__[0] != "_"]
    interface: Interface = {owner: {name: {} for name in [*bases, *names]}}
    if inspect.isfunction(value.__init__):
        interface |= of_python(owner, value.__init__)
    for name in names:
        if name[0] != "_" and callable(method := getattr(value, name, None)):
            interface |= of_python(f"{owner}.{name}", method)
    return interface


def _package(cls: type) -> str:
    return cls.__module__.partition(".")[0]


@cache
def _declared(cls: type) -> list[str]:
    """From the source, which shows instance attributes and not what a Python version adds."""
    [tree] = ast.parse(textwrap.dedent(inspect.getsource(cls))).body
    names = [getattr(node, "name", "_") for node in tree.body]
    names += [name for name in [*vars(cls), *inspect.get_annotations(cls)] if name[0] != "_"]
    names += [
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    ]
    protocol = ("__contains__", "__enter__", "__getitem__", "__iter__", "__len__")
    return [name for name in names if name[0] != "_" or name in protocol]


def _arguments(function: Callable[..., Any]) -> Members:
    members: Members = {}
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, p in enumerate(parameters, 1):
        if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
            members["*" if p.kind is p.VAR_POSITIONAL else "**"] = {}
            continue
        facts = {
            "position": p.kind is not p.KEYWORD_ONLY and position,
            "required": p.default is p.empty,
            "default": p.default is not p.empty and _text(p.default),
            "choices": sorted(set(_literals(p.annotation))),
        }
        members[f"#{position}" if p.kind is p.POSITIONAL_ONLY else p.name] = _stated(facts)
    return members


def _literals(annotation: Any) -> Iterator[str]:
    for part in get_args(annotation):
        yield from [str(part)] if get_origin(annotation) is Literal else _literals(part)


def _text(default: Any) -> str:
    """None goes unsaid, and an object goes by name, since its text may vary with the machine."""
    if default is None or isinstance(default, str | int | float | tuple | list):
        return "" if default is None else repr(default)
    if repr(default) == "<factory>":  # A dataclass's, under a name that is private to Python.
        return "<factory>"
    return f"<{getattr(default, '__name__', type(default).__name__)}>"


def of_command(words: str, command: click.Command) -> Interface:
    members: Members = {}
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    for p in command.params:
        about = p.to_info_dict()  # Unlike the attributes, this is alike in all versions of click.
        switch = about.get("is_flag")
        facts = {
            "required": p.required,
            "default": _text(about["default"] or None if switch else about["default"]),
            "choices": sorted(map(str, getattr(p.type, "choices", ()))),
            "values": p.nargs != 1 and p.nargs,
            "switch": switch,
            "repeatable": p.multiple,
            "bare": not switch and about.get("flag_value"),
        }
        names = [f"#{arguments.index(p) + 1}"] if p in arguments else [*p.opts, *p.secondary_opts]
        members |= dict.fromkeys(names, _stated(facts))
    interface = {words: members}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            interface |= of_command(f"{words} {name}", command.get_command(context, name))
    return interface


def _stated(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: fact for name, fact in facts.items() if fact}


def breaks(promised: Interface, now: Interface) -> list[str]:
    """A sentence for each change that can break a caller. Those of many owners are said once."""
    owners = defaultdict(list)
    for owner, members in promised.items():
        for change in _changes(members, now[owner]) if owner in now else ["it is gone"]:
            owners[change].append(owner)
    return [f"{_some(names)}: {change}." for change, names in owners.items()]


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)


def _changes(before: Members, after: Members) -> Iterator[str]:
    yield from (f"{name} is gone or renamed" for name in before if name not in after)
    for name, new in after.items():
        if "required" in new and "required" not in before.get(name, {}):
            yield f"{name} is newly required"
        elif name in before:
            yield from (f"{name} {change}" for change in _differences(before[name], new))


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    if "position" in old and old["position"] != new.get("position"):
        yield f"is no longer argument {old['position']}"
    if "required" not in old and old.get("default") != new.get("default"):
        yield f"defaults to {new.get('default')}, not {old.get('default')}"
    for choice in old.get("choices", ()):
        if choice not in new.get("choices", [choice]):
            yield f"no longer accepts {choice}"
    if "choices" in new and "choices" not in old:
        yield f"now accepts only {', '.join(new['choices'])}"
    if any(old.get(fact) != new.get(fact) for fact in ("switch", "values")):
        yield "takes another number of values"
    if "repeatable" in old and "repeatable" not in new:
        yield "can no longer be repeated"
    if "bare" in old and old["bare"] != new.get("bare"):
        yield "no longer means the same without a value"


def render(interface: Interface) -> str:
    """Options of many commands stand once, and so do owners that are otherwise alike."""
    owners_of = defaultdict(list)
    for owner in sorted(interface):
        for name, facts in interface[owner].items():
            owners_of[f"  {name} {json.dumps(facts)}".removesuffix(" {}")].append(owner)
    shared = defaultdict(list)
    own: dict[str, list[str]] = {owner: [] for owner in sorted(interface)}
    for line, owners in sorted(owners_of.items()):
        if len(owners) >= _SHARED_FROM and line.startswith("  -"):
            shared[tuple(owners)].append(line)
        else:
            for owner in owners:
                own[owner].append(line)
    alike = defaultdict(list)
    for owner, lines in own.items():
        alike[tuple(lines)].append(owner)
    blocks = [*((owners, lines) for lines, owners in alike.items()), *shared.items()]
    texts = ("\n".join([*_folded(owners), *lines]) for owners, lines in blocks)
    return "\n\n".join([_HEAD, *texts]) + "\n"


def _folded(owners: Iterable[str]) -> list[str]:
    """A line for each stem, as in `netcd db start|status|stop`."""
    endings = defaultdict(list)
    for owner in owners:
        stem, ending = _STEM.split(owner)
        endings[stem].append(ending)
    return [stem + "|".join(names) for stem, names in endings.items()]


def parse(text: str) -> Interface:
    interface: Interface = {}
    for block in text.split("\n\n")[1:]:
        lines = block.splitlines()
        parts = [line.strip().partition(" ") for line in lines if line.startswith(" ")]
        members = {name: json.loads(facts or "{}") for name, _, facts in parts}
        for stem, endings in (_STEM.split(line) for line in lines if not line.startswith(" ")):
            for ending in endings.split("|"):
                interface.setdefault(stem + ending, {}).update(members)
    return interface


def main() -> None:
    now = current()
    if broken := breaks(parse(SNAPSHOT.read_text("utf-8")) if SNAPSHOT.exists() else {}, now):
        sys.exit("\n".join(["The snapshot is unchanged, since these break callers:", *broken]))
    SNAPSHOT.write_text(render(now), "utf-8")


if __name__ == "__main__":
    main()
