"""`Result.plot`, as the contract tests call it."""

import re

import pytest
from matplotlib.figure import Figure

from netcd import catalog
from netcd.errors import UsageError

_seen = set()


def new_axes():
    return Figure().subplots()


def kinds_of(result):
    with pytest.raises(UsageError, match="no plot of kind") as refusal:
        result.plot(kind="?")
    return re.search(r"Its kinds: (.*)\.", str(refusal.value))[1].replace("none", "").split(", ")


def first_time(*key):
    return key not in _seen and not _seen.add(key)


def check_plots(result, network):
    """Each method's usual plot once, each shape's charts on each network, and each kind once."""
    shape = type(result), catalog.facts(result).chart
    wanted = [None] * (network != "one node" and first_time(result.run.method))
    if first_time(shape, network):
        wanted += [
            k or None for k in kinds_of(result) if first_time(shape, k, network == "one node")
        ]
    for kind in wanted:
        ax = new_axes()
        assert result.plot(ax, kind=kind) is ax
        assert ax.has_data() or ax.texts
