"""The digest that names a network in run records. Stored ones are compared, so it never changes."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import polars as pl
from scipy.sparse import csr_array

from netcd.core.tables import KEY, LABEL


@dataclass(frozen=True, eq=False, repr=False)
class Fingerprint:
    """Its text is computed when first read, since that takes longer than many a method does."""

    nodes: pl.DataFrame
    merged: csr_array
    directed: bool
    distances: bool

    def __str__(self) -> str:
        return self._text

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A pickled run holds the text, and not the network."""
        return str, (self._text,)

    @cached_property
    def _text(self) -> str:
        digest = hashlib.sha256(f"{self.directed} {self.distances}".encode())
        digest.update(self.nodes.select(LABEL, KEY).write_csv(quote_style="always").encode())
        for array in (self.merged.indptr, self.merged.indices, self.merged.data):
            digest.update(array)
        return digest.hexdigest()[:16]
