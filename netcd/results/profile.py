"""Figures that describe a network and its groups."""

from dataclasses import dataclass

import polars as pl

from netcd.results.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Table):
    """A row of figures for the network, or for each group. The network's are in `summary` too."""

    degrees: pl.DataFrame
    """`degree`, the `nodes` that have it, and from x-min on the number that the fit `expected`."""
    group_degrees: pl.DataFrame | None = None
    """The same for each `group`."""
