"""Packages whose names load on first use, so that one method does not import all the others."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


def on_first_use(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A `__getattr__` and a `__dir__` for a package that has its imports under `TYPE_CHECKING`.

    They are read from its source, so the statements that editors follow are the only list.
    """
    module = sys.modules[package]

    @cache
    def homes() -> dict[str, str]:
        source = ast.parse(Path(module.__file__ or "").read_bytes())
        return {
            alias.name: statement.module
            for block in source.body
            if isinstance(block, ast.If)
            for statement in block.body
            if isinstance(statement, ast.ImportFrom) and statement.module
            for alias in statement.names
        }

    def load(name: str) -> Any:
        if (home := homes().get(name)) is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if home == package:
            return import_module(f"{package}.{name}")
        return vars(module).setdefault(name, getattr(import_module(home), name))

    return load, lambda: sorted(homes())
