"""`@kernel()`, which compiles a function on first use and keeps the result for later runs.

Numba's own cache notices a change only in a function's own file, and fails where it cannot write.
This one goes by the content of that file and of all that it imports from this package, so equal
installations share it. If it cannot be read or written, the kernels are compiled anew.
"""

import hashlib
import os
import pickle
import re
import secrets
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

KEYS_KEPT = 512
"""Each version of a file has a folder. So many stay, and those used longest ago go."""
_DIGITS = 20


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` with these options, cached, and releasing the interpreter lock."""

    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(nogil=True, **options)(function)
        dispatcher._cache = _Cache(function)
        return dispatcher

    return compiled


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


def _folder() -> Path:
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
        return _folder() / _key(self._name[0]) / name

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            file = self._file(signature, context.codegen())
            content = file.read_bytes()
        except (OSError, RuntimeError):
            return None
        checksum, code = content[:32], content[32:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        with suppress(OSError):
            os.utime(file.parent)
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError, RuntimeError):
            # Code with addresses in it suits one process, and the files may have changed in a run.
            if result.library.has_dynamic_globals or _sources() != _SOURCES:
                return
            file, code = self._file(signature, result.codegen), dumps(result._reduce())
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_suffix(f".{secrets.token_hex(4)}")
            try:
                draft.write_bytes(hashlib.sha256(code).digest() + code)
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
            _prune(file.parent.parent)


def _prune(kept: Path) -> None:
    folders = sorted(kept.glob("[0-9a-f]" * _DIGITS), key=os.path.getmtime)
    for folder in folders[:-KEYS_KEPT]:
        shutil.rmtree(folder, ignore_errors=True)
