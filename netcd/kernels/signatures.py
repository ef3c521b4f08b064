"""The list of what `netcd warm` compiles: a line for each kernel and the types it is called with.

`make signatures` writes it. In a line, `float64[2, C]` is an array with two dimensions in
C order. Run as a program, this module compiles the lines that it reads, and answers each.
"""

import ast
import gc
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from numba import types

from netcd.kernels.compiling import Kernel

LIST = Path(__file__).with_suffix(".txt")
DONE = "compiled"


def listed() -> list[str]:
    return LIST.read_text("utf-8").splitlines()


def line_of(kernel: Kernel, signature: tuple[Any, ...]) -> str:
    return _call(kernel.py_func, signature)


def _call(function: Any, parts: Any) -> str:
    return f"{function.__module__}.{function.__qualname__}({', '.join(map(_text, parts))})"


def _text(kind: Any) -> str:
    if isinstance(kind, types.Array):
        return f"{kind.dtype}[{kind.ndim}, {kind.layout}]"
    if isinstance(kind, types.BaseNamedTuple):
        return _call(kind.instance_class, kind)
    if isinstance(kind, types.BaseTuple):
        return f"[{', '.join(map(_text, kind))}]"
    return repr(kind.value) if isinstance(kind, types.Omitted) else str(kind)


def parse(line: str) -> tuple[Kernel, tuple[Any, ...]]:
    call = ast.parse(line, mode="eval").body
    assert isinstance(call, ast.Call)
    return resolve_name(ast.unparse(call.func)), tuple(map(_type, call.args))


def _type(node: ast.expr) -> Any:
    match node:
        case ast.Subscript(dtype, ast.Tuple([ast.Constant(ndim), ast.Name(layout)])):
            return types.Array(_type(dtype), ndim, layout)
        case ast.Call(name, parts):
            named = resolve_name(ast.unparse(name))
            return types.BaseTuple.from_types(list(map(_type, parts)), named)
        case ast.List(parts):
            return types.BaseTuple.from_types(list(map(_type, parts)))
        case ast.Name(name):
            return types.boolean if name == "bool" else getattr(types, name)
    return types.Omitted(ast.literal_eval(node))


def is_cached(line: str) -> bool:
    kernel, signature = parse(line)
    return kernel.is_cached(signature)


def _compile_input() -> None:
    gc.set_threshold(50_000)  # Numba makes objects by the million
    for line in sys.stdin:
        kernel, signature = parse(line)
        kernel.compile(signature)
        sys.stdout.write(f"\n{DONE}\n")
        sys.stdout.flush()


if __name__ == "__main__":
    _compile_input()
