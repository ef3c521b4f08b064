"""The page's data: compressed columns, each stored once however many blocks use it."""

import base64
import hashlib
import json
import math
import zlib
from typing import Any

import numpy as np
import polars as pl

from netcd.core.network import Array, Network

Ref = dict[str, int]
"""`{"$column": number}`, which `await netcd.column(ref)` turns into the values."""

MOST_NODES = 200_000
"""Of a network whose nodes the page can choose."""

_EXACT = 2**53
"""JavaScript's numbers hold every integer up to this."""


class Columns:
    """Collects the columns of one page. In the page they come back as follows.

    | Given | In JavaScript |
    |---|---|
    | float32, uint8, uint16, uint32 | The typed array of that name |
    | NumPy booleans | `Uint8Array` |
    | Other integers that fit 32 bits | `Int32Array` |
    | Other numbers, and integers with nulls | `Float64Array`, with NaN for null |
    | Anything else, and integers beyond 2**53 | An array of strings and nulls |

    An array of several dimensions is flattened row by row. Tables store a column about all nodes
    as it is, in the network's order, so a drawing that does the same shares it at no cost.
    """

    def __init__(self) -> None:
        self.stored: list[tuple[str, str]] = []
        """The type and the base64 text of each column."""
        self.size = 0
        """Of all that text, in bytes."""
        self.networks: list[dict[str, Ref]] = []
        self._numbers: dict[tuple[str, bytes], int] = {}
        self._fingerprints: list[str] = []

    def add(self, values: Array | pl.Series) -> Ref:
        ref = self.add_within(values, math.inf)
        assert ref is not None
        return ref

    def add_within(self, values: Array | pl.Series, room: float) -> Ref | None:
        """None if the column is new and would take `size` beyond `room`."""
        kind, content = _encoded(values)
        key = kind, hashlib.sha256(content).digest()
        if key not in self._numbers:
            text = base64.b64encode(zlib.compress(content, 4)).decode()
            if self.size + len(text) > room:
                return None
            self._numbers[key] = len(self.stored)
            self.stored.append((kind, text))
            self.size += len(text)
        return {"$column": self._numbers[key]}

    def network(self, network: Network) -> int:
        """The number by which the page knows a network. Its ids are stored on first use."""
        if network.fingerprint not in self._fingerprints:
            self._fingerprints.append(network.fingerprint)
            ids = network.ids if network.node_count <= MOST_NODES else network.ids.clear()
            self.networks.append({"ids": self.add(ids)})
        return self._fingerprints.index(network.fingerprint)

    def packed(self, value: Any) -> Any:
        """Nested dicts and lists, with a reference in place of each array and Series."""
        if isinstance(value, np.ndarray | pl.Series):
            return self.add(value)
        if isinstance(value, dict):
            return {key: self.packed(item) for key, item in value.items()}
        return list(map(self.packed, value)) if isinstance(value, list | tuple) else value


def is_number(column: pl.Series) -> bool:
    """Whether the page holds a column as numbers."""
    if column.dtype.is_integer():
        return bool(column.cast(pl.Float64).abs().lt(_EXACT).all())
    return column.dtype.is_numeric()


def _encoded(values: Array | pl.Series) -> tuple[str, bytes]:
    if isinstance(values, np.ndarray):
        flat = values.ravel().astype(np.uint8) if values.dtype == bool else values.ravel()
        values = pl.Series(flat.tolist() if flat.dtype == object else flat, strict=False)
    if not is_number(values):
        texts = json.dumps(
            values.cast(pl.String).to_list(), ensure_ascii=False, separators=(",", ":")
        )
        return "text", texts.encode()
    kept = (pl.Float32, pl.UInt8, pl.UInt16, pl.UInt32)
    if values.has_nulls() and values.dtype.is_integer():
        values = values.cast(pl.Float64)
    if values.dtype not in kept:
        narrow = values.cast(pl.Int32, strict=False) if values.dtype.is_integer() else None
        values = values.cast(pl.Float64) if narrow is None or narrow.has_nulls() else narrow
    numbers = values.to_numpy()
    # All first bytes, then all second bytes, and so on: like bytes deflate far better.
    little = np.ascontiguousarray(numbers, numbers.dtype.newbyteorder("<"))
    return numbers.dtype.name, little.view(np.uint8).reshape(-1, numbers.itemsize).T.tobytes()
