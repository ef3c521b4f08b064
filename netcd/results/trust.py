"""Results about ratings: fairness with goodness, and predicted weights."""

from dataclasses import dataclass, field
from typing import ClassVar

import polars as pl

from netcd.core.network import Array
from netcd.results.base import PER_NODE
from netcd.results.links import Links
from netcd.results.nodes import Scores, measure_names


@dataclass(frozen=True, eq=False, repr=False)
class FairnessGoodness(Scores):
    """The two measures, shown beside the numbers of ratings that each rests on."""

    given: Array = field(metadata=PER_NODE)
    received: Array = field(metadata=PER_NODE)

    def to_frame(self) -> pl.DataFrame:
        """By goodness. Of equals, the node that more have rated comes first."""
        scores = self._named(measure_names("", self.measures, self.unit))
        counts = pl.Series("given", self.given), pl.Series("received", self.received)
        frame = self._beside_nodes(*scores, *counts)
        frame = frame if self.chosen is None else frame.filter(self.chosen)
        frame = frame.sort("received", descending=True, maintain_order=True)
        return self._ordered(frame, scores[-1].name)


class PredictedWeights(Links):
    """A predicted weight for each pair, with the errors on held-out edges in its summary."""

    _key_figures: ClassVar[tuple[str, ...]] = ("rmse", "baseline_rmse", "auc", "balanced_accuracy")
