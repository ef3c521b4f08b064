"""Imports of the commands' modules, which are most of what a short command costs."""

import gc
import sys
from functools import cache
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec
from types import ModuleType

_WITHOUT_NUMPY = ("db",)
_UNUSED_IN_NUMPY = ("f2py", "testing")
"""SciPy takes every name that NumPy has, which would load a Fortran parser and `unittest`."""


@cache
def command_module(name: str) -> ModuleType:
    """What an import makes stays until the process ends, so the collector need never see it."""
    gc.disable()
    try:
        if name not in _WITHOUT_NUMPY:
            for part in _UNUSED_IN_NUMPY:
                _defer("numpy", part)
        return import_module(f"netcd.cli.{name}")
    finally:
        gc.freeze()
        gc.enable()


def _defer(package: str, part: str) -> None:
    """Have a submodule run only once something in it is used."""
    name = f"{package}.{part}"
    if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
        spec.loader = LazyLoader(spec.loader)
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(sys.modules[package], part, module)
