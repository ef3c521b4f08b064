"""Communities with stable ids over windows of time, and what happened to them."""

from dataclasses import dataclass
from typing import Any, ClassVar

import polars as pl

from netcd.results.windowed import Windowed

EVENTS = {
    "birth": "births",
    "death": "deaths",
    "merge": "merges",
    "split": "splits",
    "growth": "growths",
    "shrinking": "shrinkings",
    "return": "returns",
}
"""Each kind of event, and the name of its count in a summary."""
LASTING = 0.5
"""The persistence below which most groups belong to one window alone."""


@dataclass(frozen=True, eq=False, repr=False)
class Tracking(Windowed):
    """Each node's community in each window that it is active in. An id is never reused."""

    _key_figures: ClassVar[tuple[str, ...]] = ("windows", "births", "deaths", "merges", "splits")

    events: pl.DataFrame
    """`window`, `event`, `community`, the `other` that merged into it or split from it, and its
    `size_before` and `size`."""

    @property
    def summary(self) -> dict[str, Any]:
        return super().summary | {"events": self.events.to_dicts()}
