"""`@kernel()`, which compiles a function on first use and keeps the result for later runs.

Numba's own cache notices a change only in a function's own file, and fails where it cannot write.
This one goes by the content of that file and of all that it imports from this package, so equal
installations share it. If it cannot be read or written, the kernels are compiled anew.
"""

import hashlib
import inspect
import logging
import os
import pickle
import re
import secrets
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba import types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import OmittedArg
from numba.core.environment import Environment
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

log = logging.getLogger(__name__)

KEYS_KEPT = 512
"""Each version of a file has a folder. So many stay, and those used longest ago go."""
_DIGITS = 20


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` with these options, cached, and releasing the interpreter lock."""
    return lambda function: Kernel(function, options)


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """Calls from Python share their code if `_general` gives their arguments the same types."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        usual = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True}
        super().__init__(function, {}, usual | options)
        self._cache = _Cache(function)
        self._aliases: set[tuple[Any, ...]] = set()

    def __reduce__(self) -> str:
        """By name, so that a cluster's workers use their own cache."""
        return self.__qualname__

    def is_cached(self, signature: tuple[Any, ...]) -> bool:
        return self._cache.read(signature, self.targetctx.codegen()) is not None

    def code_for(self, signature: tuple[Any, ...]) -> Any:
        """The machine code for a call from Python. The tests watch which signatures come here."""
        return self.compile(signature)

    def _compile_for_args(self, *arguments: Any) -> Any:
        """Numba calls this for types that it has no code for, and then calls what it returns."""
        given = tuple(
            types.Omitted(value.value) if isinstance(value, OmittedArg) else numba.typeof(value)
            for value in arguments
        )
        hints = [
            parameter.annotation
            for parameter in inspect.signature(self.py_func).parameters.values()
        ]
        signature = tuple(map(_general, given, hints))
        code = self.code_for(signature)
        if given != signature:
            self._aliases.add(given)  # A type keeps its number only while it lives.
            self._insert([kind._code for kind in given], code, False)
        return code


def _general(kind: Any, hint: Any) -> Any:
    """Arrays count as writable, and whole numbers as the `int` or `float` that is declared."""
    if isinstance(kind, types.Array):
        return kind.copy(readonly=False)
    if isinstance(kind, types.BaseNamedTuple):
        named = kind.instance_class
        hints = map(getattr(named, "__annotations__", {}).get, kind.fields)
        return types.BaseTuple.from_types(list(map(_general, kind, hints)), named)
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types([_general(part, None) for part in kind])
    if isinstance(kind, types.Integer) and hint is float:
        return types.float64
    if isinstance(kind, types.Integer) and hint is int and kind.signed:
        return types.int64
    return kind


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:_DIGITS]


def _sources() -> dict[str, bytes]:
    """The files of this package, by the names of their modules."""
    root = Path(__file__).parent
    return {
        ".".join((__package__, *file.relative_to(root).with_suffix("").parts)): file.read_bytes()
        for file in root.rglob("[!.]*.py")
    }


_SOURCES = _sources()


@cache
def _key(module: str) -> str:
    """All that decides the machine code, but for the arguments' types and the processor."""
    used = [module]
    for name in used:
        imported = re.findall(r"^from (\S+) import", _SOURCES.get(name, b"").decode(), re.MULTILINE)
        used += sorted((_SOURCES.keys() & imported) - set(used))
    return _digest(
        [(name, _SOURCES.get(name)) for name in used],
        [library.__version__ for library in (numba, llvmlite, np)],
        (sys.implementation.cache_tag, getattr(sys, "abiflags", "")),
        (numba.config.BOUNDSCHECK, numba.config.OPT),
    )


def cache_folder() -> Path:
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR, "netcd-kernels")
    folder = platformdirs.user_cache_path("netcd", appauthor=False)
    if not folder.is_absolute():
        raise RuntimeError("The user has no home folder.")
    return folder / "kernels"


class _Cache(NullCache):  # type: ignore[misc]
    """A file for each signature, and no index that two processes could write at once."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__module__, function.__qualname__

    def _file(self, signature: Any, codegen: Any) -> Path:
        name = _digest(self._name, str(signature), codegen.magic_tuple())
        return cache_folder() / _key(self._name[0]) / name

    def read(self, signature: Any, codegen: Any) -> bytes | None:
        try:
            file = self._file(signature, codegen)
            content = file.read_bytes()
        except (OSError, RuntimeError):
            return None
        with suppress(OSError):
            os.utime(file.parent)
        checksum, code = content[:32], content[32:]
        return code if hashlib.sha256(code).digest() == checksum else None

    def load_overload(self, signature: Any, context: Any) -> Any:
        code = self.read(signature, context.codegen())
        if code is None:
            _note_compiling()
            return None
        rtsys.initialize(context)  # Numba's own cache would import the whole compiler here.
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError, RuntimeError):
            # Code with addresses in it suits one process, and the files may have changed in a run.
            if result.library.has_dynamic_globals or _sources() != _SOURCES:
                return
            *parts, environments = result._reduce()
            code = dumps((*parts, tuple(map(_without_module, environments))))
            file = self._file(signature, result.codegen)
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_suffix(f".{secrets.token_hex(4)}")
            try:
                draft.write_bytes(hashlib.sha256(code).digest() + code)
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
            _prune(file.parent.parent)


@cache
def _note_compiling() -> None:
    """Once for each process, and so outside the caller's context, which may mute notes."""
    Context().run(log.info, "Compiling kernels on first use. `netcd warm` compiles them all ahead.")


def _without_module(environment: Any) -> Any:
    """The constants of a linked function. Loading its module would import much of the compiler."""
    if environment.globals["__name__"] == "numba.cpython.hashing":  # whose import defines symbols
        return environment
    bare = Environment({"__name__": "builtins"})
    bare.consts[:], bare.env_name = environment.consts, environment.env_name
    return bare


def _prune(kept: Path) -> None:
    folders = sorted(kept.glob("[0-9a-f]" * _DIGITS), key=os.path.getmtime)
    for folder in folders[:-KEYS_KEPT]:
        shutil.rmtree(folder, ignore_errors=True)
