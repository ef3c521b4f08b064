"""Feature matrices, with imputation and scaling fitted to the training nodes alone."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from netcd.centrality._compare import node_measures
from netcd.classify._target import Target
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._components import directions
from netcd.embeddings._default_distance import BY_RANGE, default_distance
from netcd.embeddings._vectors import is_decomposition, is_method, node_vectors, takes_attributes
from netcd.errors import InputError, UsageError
from netcd.features.classes import concealing
from netcd.features.encoding import Block, Encoder, kind_of
from netcd.features.fitting import narrow_indices
from netcd.features.matrix import side_by_side
from netcd.features.options import Imputation, Impute, Patterns, Scale
from netcd.features.references import Reference, ReferenceHelp, properties_named, resolver
from netcd.features.rows import Values, as_array
from netcd.features.scaling import ScalingStep, extremes, learned
from netcd.mentions import arg
from netcd.results import Embedding
from netcd.results.predictions import prediction_names

log = logging.getLogger(__name__)

Measures = Annotated[
    Sequence[Reference],
    ReferenceHelp(
        "Learn from this centrality, or from property:NAME.", flag="score", metavar="NAME"
    ),
]
Embeddings = Annotated[
    Sequence[str | Embedding],
    ReferenceHelp(
        "Learn from this embedding method, decomposition (svd:rank=20) or vector property.",
        flag="embedding",
        metavar="NAME",
        to_methods=is_method,
    ),
]
Standardize = Annotated[bool, Help(f"Without {arg('scale')}, standardize the features.")]


@dataclass(frozen=True, kw_only=True)
class Inputs:
    attributes: Patterns = ()
    scores: Measures = ()
    embeddings: Embeddings = ()
    scale: Scale = ()
    standardize: Standardize = True
    impute: Impute = None

    def features(self, network: Network, target: Target) -> "Features | None":
        """None if nothing was chosen. The answer is never among them."""
        known = target.column
        named = {name.casefold() for name in properties_named(Inputs, vars(self))}
        if known.name.casefold() in named:
            raise UsageError(f"{known.name!r} is to be predicted, so it cannot be learned from.")
        answers = [known.name, *prediction_names(known.name)]
        network, names = concealing(network, answers, self.attributes)
        names = _held_by_some(network, [n for n in names if n.casefold() not in named], known)
        scores = [resolver(network, score, node_measures()) for score in self.scores]

        decomposed = any(map(is_decomposition, self.embeddings))
        attributes = self._attributes(network, [] if decomposed else names)
        derived = [_score(column) for resolve in scores for column in resolve()]
        derived += [
            self._vectors(network, names, target, *numbered)
            for numbered in enumerate(self.embeddings, 1)
        ]
        blocks = [block for block in attributes + derived if block.names]
        if not blocks:
            return None
        complete = np.ones(network.node_count, bool)
        for block in [] if self.impute else derived:
            assert block.gaps is not None
            complete &= ~block.gaps.any(axis=1)
        gaps = [csr_array(b.values.shape if b.gaps is None else b.gaps, dtype=bool) for b in blocks]
        groups = [
            name.rpartition("[")[0] if name.endswith("]") else name
            for block in blocks
            for name in block.names
        ]
        values, features = side_by_side(blocks)
        if max(values.max(), -values.min()) > 1e30 and "log" not in self.scale:
            raise InputError(
                "Some features are too large to learn from.", f"Add {arg('scale', 'log')}."
            )
        group_numbers = np.unique(groups, return_inverse=True)[1]
        return Features(self, values, features, hstack(gaps, "csr"), group_numbers, complete)

    def _attributes(self, network: Network, names: list[str]) -> list[Block]:
        """Gaps hold zero, until the training nodes are known."""
        kinds = {name: kind_of(network.nodes, name) for name in names}
        return Encoder(network, "zero" if self.impute else None).encode(kinds)

    def _vectors(
        self,
        network: Network,
        attributes: list[str],
        target: Target,
        number: int,
        embedding: str | Embedding,
    ) -> Block:
        """The lengths of a sparse matrix's coordinates tell how full its rows are. That may bear on
        a number, but it hides the classes, which lie in the directions.
        """
        handed = attributes if takes_attributes(embedding) else []
        ranged, sparse = default_distance(network, handed, embedding)
        scale = BY_RANGE if self.standardize and ranged else ()
        vectors = node_vectors(network, handed, embedding, scale, self.impute if handed else None)
        values, by_default = vectors.values, self.standardize and not self.scale
        name = embedding if isinstance(embedding, str) else f"embedding {number}"
        if sparse and by_default and target.classes is not None and values.shape[1] > 1:
            log.info("Scaling each vector of %s to length 1, since its data is sparse.", name)
            values = directions(as_array(values))
        numbered = is_decomposition(embedding)  # as its components are, from x1
        names = [f"{name}[{f'x{k + 1}' if numbered else k}]" for k in range(values.shape[1])]
        return Block(values, names, np.broadcast_to(~vectors.known[:, None], values.shape))


@dataclass(frozen=True)
class Features:
    inputs: Inputs
    values: Values
    names: pl.Series
    gaps: csr_array
    groups: Array
    """The columns of one vector share a number, and a scale, so that it keeps its shape."""
    complete: Array
    """Which nodes can be learned from or predicted."""
    by_mean: bool = False
    """Whether a column of mostly zeros is scaled by its mean entry. Scaled by the largest, which
    one node sets, rare words would outweigh the rest in a distance.
    """

    def split(self, seen: Array, asked: Array) -> tuple[Values, Values]:
        """The rows of both sets of nodes, filled in and scaled by what those of `seen` show."""
        return self.prepared(seen, asked)[0]

    def prepared(
        self, seen: Array, asked: Array
    ) -> tuple[tuple[Values, Values], list[ScalingStep]]:
        """As `split`, with the steps that scaled them."""
        steps = []
        parts = [self.values[seen], self.values[asked]]
        if self.gaps.nnz and (impute := self.inputs.impute) in ("mean", "median"):
            fills = _middles(parts[0], self.gaps[seen], np.unique(self.gaps.indices), impute)
            parts = [
                part + csr_array(self.gaps[nodes] * fills)
                for part, nodes in zip(parts, (seen, asked), strict=True)
            ]
        for name in self.inputs.scale or [None] * self.inputs.standardize:
            step = learned(parts[0], self.names, name) if name else self._standard(parts[0])
            parts = [step.applied(part) for part in parts]
            steps.append(step)
        return (narrow_indices(parts[0]), narrow_indices(parts[1])), steps

    def _standard(self, rows: Values) -> ScalingStep:
        """Z-scores, but columns of flags or of mostly zeros keep their zeros and reach up to 1."""
        step = learned(rows, self.names, "zscore")
        filled = (rows != 0).sum(axis=0)
        spread = (2 * filled > rows.shape[0]) & ((rows == 1).sum(axis=0) < filled)
        if self.by_mean:  # an item of a list is a count, however many nodes have it
            spread &= ~self.names.str.contains("=", literal=True).to_numpy()
        least, most = extremes(rows)
        variances = np.divide(1, step.factors**2, out=np.zeros(len(most)), where=step.factors > 0)
        pooled = np.bincount(self.groups, variances) / np.bincount(self.groups)
        entries = (
            abs(rows).sum(axis=0) / filled.clip(1) if self.by_mean else np.maximum(most, -least)
        )
        sizes = np.where(spread, np.sqrt(pooled[self.groups]), entries)
        factors = np.divide(1, sizes, out=np.zeros(len(sizes)), where=sizes > 0)
        return replace(step, origins=step.origins * spread, factors=factors)


def _held_by_some(network: Network, names: list[str], known: pl.Series) -> list[str]:
    """Nothing can be learned from what no training node has, such as earlier predictions."""
    labelled = network.nodes.filter(known.is_not_null())
    if absent := [name for name in names if not labelled[name].count()]:
        log.info("Left out, since no node with %r has them: %s.", known.name, ", ".join(absent))
    return [name for name in names if name not in absent]


def _score(column: pl.Series) -> Block:
    if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
        raise InputError(
            f"{column.name} holds no numbers.", f"Give categories with {arg('attributes')}."
        )
    values = column.cast(pl.Float64).to_numpy()[:, None]
    gaps = ~np.isfinite(values)
    return Block(np.where(gaps, 0, values), [column.name], gaps)


def _middles(rows: Values, gaps: csr_array, columns: Array, impute: Imputation) -> Array:
    """The mean or median of these columns, gaps aside, and zero for the others."""
    part = rows[:, columns]
    masked = np.ma.array(csr_array(part).toarray(), mask=gaps[:, columns].toarray())
    middles = np.zeros(rows.shape[1])
    middles[columns] = (np.ma.mean if impute == "mean" else np.ma.median)(masked, axis=0).filled(0)
    return middles
