"""What the examples in docstrings run with. The tests' fixtures are in tests/conftest.py."""

import os

import pytest

pytest_plugins = ["tests.kernel_calls"]


def pytest_ignore_collect(collection_path, config):
    """The tests' helper modules hold no examples."""
    helper = collection_path.suffix == ".py" and not collection_path.name.startswith("test_")
    return (helper and collection_path.is_relative_to(config.rootpath / "tests")) or None


@pytest.fixture(autouse=True)
def _doctest_setting(request):
    """Three names, an empty folder, and no way to a database of yours."""
    if not isinstance(request.node, pytest.DoctestItem):
        return
    import networkx as nx
    import numpy as np

    import netcd

    request.getfixturevalue("doctest_namespace").update(netcd=netcd, nx=nx, np=np)
    folder, patch = map(request.getfixturevalue, ("tmp_path", "monkeypatch"))
    patch.chdir(folder)
    patch.setenv("NETCD_HOME", str(folder / "netcd-home"))
    for name in [name for name in os.environ if name.startswith("NEO4J_")]:
        patch.delenv(name)
