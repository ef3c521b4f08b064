"""Edges as two arrays of node numbers: the quickest way in, since no key is looked up."""

from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from netcd.core.memory import check_memory
from netcd.core.network import Array, Network
from netcd.core.packed_pairs import columns_in, pack, rows_in
from netcd.core.projection import Projection
from netcd.core.tables import DEFAULT_LABEL, DEFAULT_TYPE, KEY, LABEL, SOURCE, TARGET, TYPE
from netcd.errors import InputError, UsageError

_OTHER_KEYS = "For nodes with other keys, use from_frames."
_FEW_NODES, _MOST_NODES = 2**20, 2**31 - 1
"""A few fit any memory, and asking for its size would take longer than making them."""
_LABEL = pl.Series(LABEL, [DEFAULT_LABEL])
_TYPE = pl.Series(TYPE, [DEFAULT_TYPE], pl.Enum([DEFAULT_TYPE]))


def from_arrays(
    sources: Any, targets: Any, *, node_count: int | None = None, directed: bool = True
) -> Network:
    """An unweighted network of nodes numbered from 0, by default up to the highest in an edge.

    A node's key is its number. Keys sort as text, so `values` of a result follow `network.ids`.

    >>> network = netcd.from_arrays([0, 1, 2], [1, 2, 10], directed=False)
    >>> network.ids.to_list()[:4]
    ['0', '1', '10', '2']
    """
    projection = Projection(directed=directed)
    sources, targets = _numbers("sources", sources), _numbers("targets", targets)
    if len(sources) != len(targets):
        raise InputError(f"There are {len(sources):,} sources, but {len(targets):,} targets.")
    count = _count(
        node_count, 1 + max(int(sources.max()), int(targets.max())) if len(sources) else 0
    )
    order = _in_text_order(count)
    place = np.empty(count, np.uint32)
    place[order] = np.arange(count, dtype=np.uint32)
    pairs = pack(count, (place.take(sources), place.take(targets)))
    pairs.sort()
    nodes = [_LABEL.new_from_index(0, count), pl.Series(KEY, order).cast(pl.String)]
    ends = [pl.Series(SOURCE, rows_in(pairs)), pl.Series(TARGET, columns_in(pairs))]
    edges = pl.DataFrame([*ends, _TYPE.new_from_index(0, len(pairs))])
    return Network(pl.DataFrame(nodes), edges, projection.directed is not False, projection)


def _numbers(name: str, given: Any) -> Array:
    try:
        numbers = np.asarray(given)
    except ValueError:  # rows of several lengths
        numbers = np.asarray(given, object)
    if numbers.ndim != 1 or (numbers.dtype.kind not in "iu" and len(numbers)):
        raise UsageError(f"{name} must be a flat array of whole numbers.", _OTHER_KEYS)
    numbers = numbers.astype(np.intp, copy=False)
    if numbers.min(initial=0) < 0:
        raise InputError(f"{name} holds a number that is negative or too large.", _OTHER_KEYS)
    return numbers


def _count(given: int | None, needed: int) -> int:
    if given is not None and (not isinstance(given, Integral) or given < needed):
        raise UsageError(f"node_count must be a whole number from {needed:,} up, not {given!r}.")
    count = needed if given is None else int(given)
    if not 0 < count <= _MOST_NODES:
        raise InputError(
            f"A network has from 1 to {_MOST_NODES:,} nodes, not {count:,}.", _OTHER_KEYS
        )
    if count > _FEW_NODES:
        check_memory(f"The nodes from 0 to {count - 1:,}", count, 64, _OTHER_KEYS)
    return count


def _in_text_order(count: int) -> Array:
    """0, 1, 10, 100, 11 and so on: filled up with zeros on the right, numbers sort as text does."""
    filled = np.arange(count, dtype=np.int64)
    for digits in range(1, len(str(count))):
        filled[: 10**digits] *= 10
    return filled.argsort(kind="stable")
