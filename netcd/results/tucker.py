"""A Tucker decomposition: factors, and the core that joins the components of its three modes."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.factors import Factors, Mode, largest
from netcd.results.table import Table

_NAMED = 3


@dataclass(frozen=True, eq=False, repr=False)
class TuckerFactors(Factors):
    """`details["core"]` has the core as nested lists, by source, target and slice component."""

    @property
    def core(self) -> Table:
        """The core's entries, the largest first, with who leads each of their three components.

        `p`, `q` and `r` number the source, target and slice component. `share` is an entry's part
        of what the model explains.
        """
        core = np.array(self.details["core"])
        order = largest(core.ravel(), core.size)
        weights, places = core.ravel()[order], np.unravel_index(order, core.shape)
        (ends, others), (_, slices) = self.loadings.items()
        own = Mode(self.network.ids.gather(self._rows), self.coordinates, self._rows)
        modes = (own, others, slices) if ends == "targets" else (others, own, slices)
        squares = np.square(weights / weights[0])
        columns = {axis: place + 1 for axis, place in zip("pqr", places, strict=True)}
        columns |= {"weight": weights, "share": squares / squares.sum()}
        for name, place, mode in zip(("sources", "targets", "slices"), places, modes, strict=True):
            columns[name] = self._leaders(mode)[place]
        return Table(self.network, pl.DataFrame(columns), run=self.run, details=self.summary)

    def _leaders(self, mode: Mode) -> Array:
        tops = (mode.leading(self.network, column, _NAMED) for column in mode.values.T)
        return np.array([", ".join(top) for top in tops])
