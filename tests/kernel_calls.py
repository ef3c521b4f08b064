"""A plugin that fails a test in which netcd calls a kernel in a way that `netcd warm` misses.

With `--record-kernels` it writes those calls into the list instead.
"""

import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "netcd"
_KERNELS = str(PACKAGE / "kernels")
_seen, _unlisted = set(), []


def pytest_addoption(parser):
    parser.addoption(
        "--record-kernels",
        choices=["add", "replace"],
        help="Write the calls of this run into netcd/kernels/signatures.txt.",
    )


def _called_by_netcd():
    """And not by a test of the kernel itself, which may pass any types."""
    frame = sys._getframe()
    while frame := frame.f_back:
        file = frame.f_code.co_filename
        if file.startswith(str(PACKAGE)) and not file.startswith(_KERNELS):
            return True
    return False


@pytest.fixture(scope="session", autouse=True)
def _watch_kernels():
    """Numba's table of signatures bypasses Python, so it learns only those that were seen here."""
    from netcd.kernels import signatures
    from netcd.kernels.compiling import Kernel

    listed, known = set(signatures.listed()), set()
    code_for, insert = Kernel.code_for, Kernel._insert

    def watched(kernel, signature):
        code = code_for(kernel, signature)
        if (kernel, signature) not in known and _called_by_netcd():
            known.add((kernel, signature))
            insert(kernel, [kind._code for kind in signature], code, False)
            line = signatures.line_of(kernel, signature)
            assert str(signatures.parse(line)[1]) == str(signature), "The list cannot hold these."
            _seen.add(line)
            if line not in listed:
                _unlisted.append(line)
        return code

    def insert_if_seen(kernel, *entry):
        alias = sys._getframe(1).f_code.co_name == "_compile_for_args" and _called_by_netcd()
        if alias or not kernel.__module__.startswith("netcd."):
            insert(kernel, *entry)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Kernel, "code_for", watched)
        patch.setattr(Kernel, "_insert", insert_if_seen)
        yield


@pytest.fixture(autouse=True)
def _check_kernels(pytestconfig):
    yield
    lines, _unlisted[:] = _unlisted[:], []
    if lines and not pytestconfig.getoption("record_kernels"):
        advice = "Pass the listed types, or run this test with --record-kernels=add."
        pytest.fail("\n".join(["`netcd warm` does not compile:", *lines, advice]), pytrace=False)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    _seen.update(getattr(node, "workeroutput", {}).get("kernels", ()))


def pytest_sessionfinish(session, exitstatus):
    config = session.config
    mode = config.getoption("record_kernels")
    if hasattr(config, "workeroutput"):
        config.workeroutput["kernels"] = sorted(_seen)
    elif mode and exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        from netcd.kernels import signatures

        old = set(signatures.listed()) - _seen if mode == "add" else ()
        lines = sorted(_seen.union(filter(_still_fits, old)))
        signatures.LIST.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")


def _still_fits(line):
    """A kernel that this run called may have changed, so its other lines must still compile."""
    from netcd.kernels import signatures

    name = line.partition("(")[0]
    try:
        kernel, signature = signatures.parse(line)
        if any(seen.startswith(f"{name}(") for seen in _seen):
            kernel.compile(signature)
        return len(signature) == kernel.py_func.__code__.co_argcount
    except Exception:
        return False
