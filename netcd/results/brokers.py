"""Scores of brokers between groups, which come with further columns."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.base import PER_NODE, finite
from netcd.results.nodes import NodeScores


@dataclass(frozen=True, eq=False, repr=False)
class _WithColumns(NodeScores):
    _column_type: ClassVar[type[pl.DataType]] = pl.Float64

    columns: Array = field(metadata=PER_NODE)
    """A row for each node, with the numbers that follow its score."""

    def properties(self, name: str) -> list[pl.Series]:
        further = (column.alias(f"{name}_{column.name}") for column in self._further())
        return [*super().properties(name), *further]

    def _shown(self) -> list[pl.Series]:
        return [*super()._shown(), *self._further()]

    def _further(self) -> list[pl.Series]:
        columns = np.where(np.isfinite(self.values), self.columns.T, np.nan)
        return [
            finite(ending.removeprefix("_"), column).cast(self._column_type)
            for ending, column in zip(self._suffixes[1:], columns, strict=True)
        ]


class Participation(_WithColumns):
    """Participation coefficients, with the within-group z. A write stores NAME and NAME_z."""

    _suffixes = ("", "_z")


class Brokerage(_WithColumns):
    """Brokered pairs, in all and by role. A write stores NAME, and NAME_ROLE for each role."""

    roles: ClassVar = ("coordinator", "gatekeeper", "representative", "consultant", "liaison")
    _suffixes = ("", *(f"_{role}" for role in roles))
    _column_type = pl.Int64
