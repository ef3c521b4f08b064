"""Which matrix is decomposed. Every decomposition takes these parameters beside its own."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from netcd import matrices
from netcd.attributes import attribute_matrix
from netcd.attributes.options import Impute, Patterns, Scale
from netcd.decomposition.data import Data
from netcd.matrices.ties import RowLabel
from netcd.network import Network
from netcd.parameters import Help


@dataclass(frozen=True, kw_only=True)
class Input:
    attributes: Patterns = ()
    rows: RowLabel = None
    absent: Annotated[Literal["zero", "missing"], Help("What no edge means.")] = "zero"
    scale: Scale = ()
    impute: Impute = None

    def data(self, network: Network) -> Data:
        everyone = np.arange(network.node_count)
        if self.attributes or network.projection.attributes:
            found = attribute_matrix(network, self.attributes, scale=self.scale, impute=self.impute)
            return Data(network, found.values, everyone, found.columns)
        if self.rows is None:
            return Data(network, network.adjacency, everyone, network.ids, everyone)
        found = matrices.biadjacency(network, rows=self.rows)
        rows, columns = network.find(found.rows), network.find(found.columns)
        missing = self.absent == "missing"
        return Data(network, found.values, rows, found.columns, columns, missing=missing)
