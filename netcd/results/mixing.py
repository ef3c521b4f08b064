"""The mixing matrix of groups of nodes."""

from dataclasses import dataclass
from typing import Any, ClassVar

import polars as pl
from scipy.sparse import csr_array

from netcd.errors import NotFoundError, suggest
from netcd.results.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Mixing(Table):
    """How the edges are shared out among pairs of groups, or of ranges of a number."""

    _key_figures: ClassVar[tuple[str, ...]] = ("assortativity", "ei_index", "modularity")

    names: pl.Series
    """The groups or ranges, in the order of the matrix."""
    matrix: csr_array
    """The share of the edges from each row to each column. It sums to 1."""
    groups: pl.DataFrame | None
    """Of categories: each `group` with its `nodes`, `internal` and `external` edges, `ei_index`."""

    def to_dict(self) -> dict[Any, Any]:
        """The shares that are not zero, by pair of groups."""
        cells = self.matrix.tocoo()
        pairs = zip(self.names.gather(cells.row), self.names.gather(cells.col), strict=True)
        return dict(zip(pairs, cells.data.tolist(), strict=True))

    def __getitem__(self, key: Any) -> Any:
        """The share of a pair of groups, or one group's shares by the other."""
        if isinstance(key, tuple):
            return float(self.matrix[tuple(map(self._position, key))])
        row = self.matrix[[self._position(key)]]
        return dict(zip(self.names.gather(row.indices), row.data.tolist(), strict=True))

    def _position(self, group: object) -> int:
        texts = list(map(str, self.names))
        if str(group) not in texts:
            raise NotFoundError(f"There is no group {group!r}.", suggest(str(group), texts))
        return texts.index(str(group))
