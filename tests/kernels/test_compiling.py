"""The cache, on a small package that has netcd's `compiling.py`, a kernel and its helper."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from netcd.kernels import compiling

KERNEL = """
from small.compiling import kernel
from small.helper import STEP

@kernel()
def following(x):
    return x + STEP
"""
RUN = "from small.main import following as f; print(f(1), len(f.stats.cache_hits))"


def install(folder, step):
    package = folder / "small"
    package.mkdir(parents=True, exist_ok=True)
    shutil.copy(compiling.__file__, package)
    (package / "main.py").write_text(KERNEL)
    (package / "helper.py").write_text(f"STEP = {step}")
    return folder


def run(folder, cache):
    """The kernel's answer, and whether its code came from the cache."""
    variables = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-B", "-c", RUN]
    answer, hits = subprocess.check_output(command, cwd=folder, env=variables).split()
    return int(answer), hits == b"1"


def test_equal_kernels_share_the_cache_and_a_changed_helper_is_noticed(tmp_path):
    cache = tmp_path / "cache"
    assert run(install(tmp_path / "one", 1), cache) == (2, False)
    other = install(tmp_path / "other", 1)
    (other / "small" / "unrelated.py").write_text("STEP = 9")
    assert run(other, cache) == (2, True)
    assert run(install(tmp_path / "one", 5), cache) == (6, False)


def twice(x):
    return 2 * x


def call(x):
    """As a new process would."""
    compiled = compiling.kernel()(twice)
    return compiled(x), bool(compiled.stats.cache_hits)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling.numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(compiling.platformdirs, "user_cache_path", lambda *_, **__: tmp_path)
    return tmp_path / "kernels"


def test_each_signature_has_its_own_code_and_a_damaged_file_is_replaced(cache):
    assert [call(2), call(0.25), call(2)] == [(4, False), (0.5, False), (4, True)]
    for file in cache.glob("*/*"):
        file.write_bytes(file.read_bytes()[:-9])
    assert [call(2), call(2)] == [(4, False), (4, True)]


def test_kernels_run_where_the_cache_cannot_be_made(cache):
    cache.touch()
    assert [call(2), call(2)] == [(4, False)] * 2


def test_without_a_home_nothing_is_written(cache, monkeypatch):
    monkeypatch.chdir(cache.parent)
    monkeypatch.setattr(compiling.platformdirs, "user_cache_path", lambda *_, **__: Path("~"))
    assert call(2) == (4, False)
    assert not list(cache.parent.iterdir())


def test_the_keys_used_longest_ago_go_and_other_folders_stay(cache):
    old = [cache / f"{age:020x}" for age in range(compiling.KEYS_KEPT + 2)]
    for time, folder in enumerate([cache / "mine", *old]):
        folder.mkdir(parents=True)
        os.utime(folder, (time, time))
    call(2)
    assert [folder.exists() for folder in old] == [False] * 3 + [True] * (len(old) - 3)
    assert (cache / "mine").exists()


def test_no_kernel_uses_numbas_own_cache_or_code_that_the_key_does_not_cover():
    for source in compiling._sources().values():
        text = source.decode()
        for module in compiling._sources():
            text = text.replace(f"\nfrom {module} import", "")
        forbidden = ("cache=True", "from netcd", "import netcd", "from .")
        assert not [part for part in forbidden if part in text]


ALLOCATING = """
import numpy as np
from small.compiling import kernel

@kernel()
def following(x):
    found = np.zeros(2)
    found[:] = np.cumsum(np.ones(x))
    return found
"""
LOAD = """
import sys
from small.main import following
try:
    following(3)
except ValueError:
    print(*following(2), sorted({"numba.np.arraymath", "scipy.linalg"} & set(sys.modules)))
"""


def test_cached_code_allocates_and_raises_without_the_compiler(tmp_path):
    (install(tmp_path, 1) / "small" / "main.py").write_text(ALLOCATING)
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", LOAD], cwd=tmp_path, env=variables, text=True
        )
        for _ in range(2)
    )
    assert first.startswith("1.0 2.0 ['numba")
    assert second == "1.0 2.0 []\n"


class Scaled(NamedTuple):
    values: np.ndarray
    factor: float


def shifted(scaled: Scaled, pair, item: int, shift: float = 0.5):
    return scaled.values[item] * scaled.factor + pair[0][item] + shift


def test_read_only_arrays_and_narrow_numbers_share_the_code_of_the_usual_types(cache):
    compiled, plain, frozen = compiling.kernel()(shifted), np.arange(3.0), np.arange(3.0)
    frozen.flags.writeable = False
    for _ in range(2):
        assert compiled(Scaled(frozen, 3), (plain, frozen), np.int32(2), 1) == 9
        assert compiled(Scaled(plain, 0.5), (plain, plain), 2, shift=0.25) == 3.25
    assert len(compiled.signatures) == 1
    assert compiled(Scaled(plain, 1.0), (plain, plain), 1) == 2.5


def test_a_kernel_travels_by_its_name():
    from netcd.kernels.algebra.gauss_seidel import dot

    assert pickle.loads(sent := pickle.dumps(dot)) is dot
    assert len(sent) < 100
