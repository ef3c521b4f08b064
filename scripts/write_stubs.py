"""Write the signatures that are put together at run time, for editors and type checkers.

Each parameter is declared once, in a function or a dataclass. The stubs repeat only its name, type
and default. The outline, from which the command line takes its help, repeats the texts too.
"""

import inspect
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import netcd
from netcd import catalog
from netcd.cli import outline
from netcd.core.parameters import declared
from netcd.formats import Reading
from scripts import command_outline

PACKAGE = Path(__file__).parent.parent / "netcd"
REGENERATE = "python scripts/write_stubs.py"

Options = dict[str, tuple[str, Any]]
"""Each parameter's type, as source text, and its default."""


class Module:
    """The text of one file, and the imports that it needs."""

    def __init__(self, about: str) -> None:
        self.head = [f'"""{about}\n\nWritten by `{REGENERATE}`.\n"""']
        self.body: list[str] = []

    def spelled(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):
            return self.union(arguments)
        if origin is not None:
            inner = map(repr if origin is Literal else self.spelled, arguments)
            return f"{self.spelled(origin)}[{', '.join(inner)}]"
        if hint in (NoneType, ...):
            return "None" if hint is NoneType else "..."
        if hint.__module__ != "builtins":
            self.head.append(f"from {hint.__module__} import {hint.__name__}")
        return hint.__name__

    def union(self, hints: Iterable[Any]) -> str:
        ordered = sorted((m for h in hints for m in _members(h)), key=lambda m: m is NoneType)
        return " | ".join(dict.fromkeys(map(self.spelled, ordered)))

    def options(self, owner: Callable[..., Any]) -> Options:
        """As callers may give them: one value for several, and a path where a file is taken."""
        hints, options = get_type_hints(owner), {}
        for name, parameter in declared(owner).items():
            members = _members(hints[name])
            lists = [m for m in members if get_origin(m) in (Sequence, tuple)]
            files = [PathLike[str]] * parameter.takes_file
            if parameter.many and lists:
                items = [*(get_args(m)[0] for m in lists), *files]
                several = f"{self.spelled(Iterable)}[{self.union(items)}]"
                others = [m for m in members if m not in lists]
                kind = f"{several} | {self.union([*items, *others])}"
            else:
                kind = self.union([*members, *files])
            options[name] = kind, parameter.default
        return options

    def typed_dict(self, name: str, options: Options, bases: str = "TypedDict") -> None:
        self.head.append("from typing import Required, TypedDict")
        self.body.append(f"class {name}({bases}, total=False):")
        for key, (kind, default) in options.items():
            required = default is inspect.Parameter.empty
            self.body.append(f"    {key}: Required[{kind}]" if required else f"    {key}: {kind}")

    def text(self, path: Path) -> str:
        text = "\n".join([*dict.fromkeys(self.head), *self.body])
        for step in (["check", "--fix-only", "--select", "I,F401"], ["format"]):
            command = [sys.executable, "-m", "ruff", *step, "--quiet", "--stdin-filename", path]
            text = subprocess.check_output(command, input=text, encoding="utf-8")
        return text


def _members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _without(options: Options, names: Mapping[str, Any]) -> Options:
    return {name: option for name, option in options.items() if name not in names}


def option_types() -> Module:
    module = Module("The keywords of the functions that take a `Reading` or a `Projection` apart.")
    reading, projection = module.options(Reading), module.options(netcd.Projection)
    own = inspect.signature(netcd.from_frames).parameters
    frames = _without(projection, own)
    module.typed_dict("FrameOptions", frames)
    module.typed_dict("ProjectionOptions", _without(projection, frames), "FrameOptions")
    module.typed_dict("ReadingOptions", reading)
    module.body.append("class ReadOptions(ReadingOptions, ProjectionOptions, total=False): ...")
    return module


def family_stub(family: str) -> Module | None:
    """None if every method's signature stands in its source."""
    package = import_module(f"netcd.{family}")
    public = {name: getattr(package, name) for name in dir(package)}
    module = Module(f"The signatures of `netcd.{family}`.")
    joined = {n: module.options(f) for n, f in sorted(public.items()) if "__signature__" in vars(f)}
    if not joined:
        return None
    module.head.append("from typing import Unpack")
    module.head += [
        f"from {function.__module__} import {name} as {name}"
        for name, function in public.items()
        if name not in joined
    ]
    first, *others = joined.values()
    shared = {n: option for n, option in first.items() if all(o.get(n) == option for o in others)}
    module.typed_dict("_Options", shared)
    for name, options in joined.items():
        own = [
            f"{key}: {kind}" + ("" if default is inspect.Parameter.empty else f" = {default!r}")
            for key, (kind, default) in _without(options, shared).items()
        ]
        network, result = map(
            module.spelled, (netcd.Network, get_type_hints(public[name])["return"])
        )
        taken = [f"network: {network}", *["*"] * bool(own), *own, "**options: Unpack[_Options]"]
        module.body.append(f"def {name}({', '.join(taken)}) -> {result}: ...")
    return module


def files() -> Iterator[tuple[Path, str]]:
    modules = {PACKAGE / f / "__init__.pyi": family_stub(f) for f in catalog.FAMILIES}
    for path, module in {PACKAGE / "core" / "option_types.py": option_types(), **modules}.items():
        if module:
            yield path, module.text(path)
    yield outline.FILE, command_outline.text()


if __name__ == "__main__":
    for path, text in files():
        path.write_text(text, encoding="utf-8")
