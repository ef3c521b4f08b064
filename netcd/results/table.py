"""Findings that are shown and saved, but not stored."""

from dataclasses import dataclass

import polars as pl

from netcd.results.base import Result


@dataclass(frozen=True, eq=False, repr=False)
class Table(Result):
    """Rows about a network, such as a comparison of methods."""

    frame: pl.DataFrame

    def to_frame(self) -> pl.DataFrame:
        return self.frame
