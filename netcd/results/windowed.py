"""What one method found in each window of time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import polars as pl

from netcd.results.ranking import Unit
from netcd.results.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Windowed(Table):
    """The rows of a method for each window in turn, after a `window` column with its start.

    `network` is the whole, of which the windows' networks are not kept.
    """

    _key_figures: ClassVar[tuple[str, ...]] = ("windows",)

    windows: pl.DataFrame
    """A row for every window: `window`, `end`, the figures of its summary, and why it was
    `skipped`, if it was."""
    shape: type
    """The class of what the method gave for one window."""
    unit: Unit = field(default="score", kw_only=True)
    lowest_first: bool = field(default=False, kw_only=True)
    """Whether a low score is the better one."""

    @property
    def summary(self) -> dict[str, Any]:
        return super().summary | {"by_window": self.windows.to_dicts()}

    def top(self, count: int) -> pl.DataFrame:
        """The first rows of each window."""
        return self.frame.filter(pl.int_range(pl.len()).over("window") < min(count, len(self)))

    @property
    def _figures(self) -> Mapping[str, Any]:
        return {name: count for name, count in self.details.items() if count}
