from importlib import import_module

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher

from netcd.kernels import compiling, signatures
from netcd.kernels.algebra.gauss_seidel import dot
from netcd.kernels.paths.search import SearchInput


def test_each_line_names_a_kernel_and_all_its_arguments():
    for line in signatures.listed():
        kernel, signature = signatures.parse(line)
        assert len(signature) == kernel.py_func.__code__.co_argcount, line
        assert signatures.line_of(kernel, signature) == line


def test_each_kernel_is_listed_or_called_by_another():
    """A kernel that no test makes netcd call, say one for large networks, would stay cold."""
    modules = [import_module(name) for name in compiling._sources() if "__init__" not in name]
    compiled = {f for module in modules for f in vars(module).values() if isinstance(f, Dispatcher)}
    reached = list({signatures.parse(line)[0] for line in signatures.listed()})
    for caller in reached:
        named = map(caller.py_func.__globals__.get, caller.py_func.__code__.co_names)
        reached += {f for f in named if isinstance(f, Dispatcher)} - set(reached)
    cold = [f for f in compiled - set(reached) if isinstance(f, compiling.Kernel)]
    assert not sorted(f"{f.__module__}.{f.__name__}" for f in cold)


def test_a_line_gives_back_the_types_that_it_was_made_from():
    arrays = np.zeros((2, 2), order="F"), np.zeros(4, bool)[::2], np.zeros(1, np.uint32)
    named = SearchInput(*[arrays[2]] * len(SearchInput._fields))
    values = (arrays, ((1, 2), (0.5, True), ()), named, None, np.uint64(1))
    signature = (*map(numba.typeof, values), numba.types.Omitted(-0.5))
    kernel, parsed = signatures.parse(signatures.line_of(dot, signature))
    assert kernel is dot
    assert parsed[:-1] == signature[:-1]
    assert parsed[-1].value == -0.5
