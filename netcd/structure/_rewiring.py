"""Random networks with the degrees of a given one."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import triu

from netcd.core.network import Array, Network
from netcd.core.tables import DEFAULT_TYPE, LABEL, SOURCE, TARGET, TYPE

SWAPS = 10
"""Attempts for each edge."""
_FEWEST_EDGES = 100
"""Fewer edges get the attempts of so many, since a small network refuses most swaps."""


@dataclass(frozen=True)
class Rewiring:
    """A network's distinct edges, in blocks whose members may swap ends.

    A block's edges join the same two labels, so a two-mode network keeps its sides. Self-loops
    stay where they are. An edge takes its weight along.

    Maslov and Sneppen, Specificity and stability in topology of protein networks (2002).
    """

    nodes: pl.DataFrame
    directed: bool
    ends: Array
    """Sources and targets: first the blocks, then the loops."""
    blocks: Array
    """A row for each, as `swap_edges` takes them."""
    mutual: Array | None
    """Where mutual pairs are kept: the edges that stand for one."""
    weights: Array | None
    """Of the edges, and then of the ways back of the mutual ones."""

    @classmethod
    def of(
        cls,
        network: Network,
        swaps: int = SWAPS,
        *,
        weighted: bool,
        keep_mutual: bool = False,
        keep_signs: bool = False,
    ) -> "Rewiring":
        """With `keep_signs`, a node keeps its positive and its negative degree."""
        matrix, directed = network.adjacency, network.directed
        edges = (matrix if directed else triu(matrix)).tocoo()
        rows, columns, loops = edges.row, edges.col, edges.row == edges.col
        keep_mutual = keep_mutual and directed and edges.nnz > 0
        back = matrix[columns, rows] * ~loops if keep_mutual else np.zeros(edges.nnz)
        mutual = back != 0

        label = network.nodes[LABEL].rle_id().to_numpy().astype(np.int64)
        block = 2 * (label[rows] * len(network.labels) + label[columns]) + mutual
        block = 2 * block + (keep_signs & (edges.data < 0))
        block[loops] = block.max(initial=0) + 1
        order = np.lexsort((rows, block))
        order = order[~(mutual & (rows > columns))[order]]
        _, starts, sizes = np.unique(
            block[order[~loops[order]]], return_index=True, return_counts=True
        )
        first = order[starts]
        flips = (mutual[first] | (not directed)) & (label[rows[first]] == label[columns[first]])
        steps = swaps * np.maximum(sizes, _FEWEST_EDGES)
        blocks = np.column_stack([starts, starts + sizes, steps, flips]).astype(np.int64)

        weights = None
        if weighted and network.weighted:
            # An undirected loop counts twice in the adjacency matrix.
            forth = edges.data / (1 + (loops & (not directed)))
            weights = np.r_[forth[order], back[order[mutual[order]]]]
        ends = np.array([rows[order], columns[order]], np.uint32)
        pairs = np.flatnonzero(mutual[order]) if keep_mutual else None
        return cls(network.nodes, directed, ends, blocks, pairs, weights)

    def original(self) -> Network:
        """The network in the form of its samples, without parallel edges or edge properties."""
        return self._network(self.ends)

    def sample(self, random: np.random.Generator) -> Network:
        from netcd.kernels.structure.rewiring import swap_edges

        ends, movable = self.ends.copy(), int(self.blocks[:, 1].max(initial=0))
        swap_edges(
            ends[0, :movable],
            ends[1, :movable],
            self.blocks,
            np.zeros((self.nodes.height, 2), np.int64),
            np.zeros(1 << (4 * movable).bit_length(), np.uint64),
            self.directed and self.mutual is None,
            int(random.integers(2**63)),
        )
        return self._network(ends)

    def _network(self, ends: Array) -> Network:
        if self.mutual is not None:
            ends = np.hstack([ends, ends[::-1, self.mutual]])
        sources, targets = ends if self.directed else (ends.min(axis=0), ends.max(axis=0))
        frame = pl.DataFrame({SOURCE: sources, TARGET: targets}).with_columns(
            pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE)
        )
        if self.weights is not None:
            frame = frame.with_columns(weight=pl.Series(self.weights))
        weight = None if self.weights is None else "weight"
        return Network(self.nodes, frame.sort(SOURCE, TARGET), self.directed, weight_column=weight)
