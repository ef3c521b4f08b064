"""Which matrix is decomposed. Every decomposition takes these parameters beside its own."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from netcd.construct.names import properties_matching
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.core.tables import LABEL
from netcd.decomposition._data import Data
from netcd.decomposition._recipes import Recipe, after, unshifted, with_emphasis
from netcd.decomposition._sources import AttributeSource, EdgeSource, MatrixKind, encoded
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.features.node_sets import NodeSet, nodes_among
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.scaling import ScalingStep, extremes, learned
from netcd.mentions import arg
from netcd.results.base import display_names

log = logging.getLogger(__name__)

_LARGEST = 1e100
_EMPHASIS = 2.0


@dataclass(frozen=True, kw_only=True)
class MatrixOptions:
    attributes: Patterns = ()
    matrix: Annotated[
        MatrixKind | None,
        Help(
            "A kind of `netcd matrix`, such as laplacian or walk. By default adjacency, or for two "
            "modes biadjacency.",
            metavar="KIND",
        ),
    ] = None
    rows: Annotated[
        str | None,
        Help("Take the biadjacency matrix with this label as rows.", metavar="LABEL"),
    ] = None
    absent: Annotated[
        Literal["zero", "missing"], Help("Whether an absent edge is a zero or unobserved.")
    ] = "zero"
    scale: Scale = ()
    impute: Impute = None
    emphasize: Annotated[
        Sequence[str],
        NodeSet("Give these rows more weight: a label, a node, @FILE or 'where:age >= 18'."),
    ] = ()
    emphasize_columns: Annotated[
        Sequence[str], Help("Give these columns more weight.", metavar="PATTERN")
    ] = ()
    emphasis: Annotated[
        float | None,
        Help(
            f"What they are multiplied by, after {arg('scale')} ({_EMPHASIS:g}).",
            above=0,
            at_most=1e9,
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.rows and self.matrix not in (None, "biadjacency"):
            raise UsageError(f"{arg('rows')} and {arg('matrix', self.matrix)} exclude each other.")
        if self.attributes and (self.rows or self.matrix):
            flag = arg("rows") if self.rows else arg("matrix")
            raise UsageError(
                f"{arg('attributes')} and {flag} exclude each other.", "Choose one matrix."
            )
        if self.emphasis and not (self.emphasize or self.emphasize_columns):
            raise UsageError(
                f"{arg('emphasis')} needs {arg('emphasize')} or {arg('emphasize_columns')}."
            )
        if self.absent == "missing" and self.matrix not in (None, "adjacency", "biadjacency"):
            raise UsageError(
                f"{arg('absent', 'missing')} and {arg('matrix', self.matrix)} exclude each other."
            )
        if self.absent == "missing" and "range" in self.scale:
            raise UsageError(
                f"{arg('scale', 'range')} would fill the missing cells.",
                f"Use {arg('scale', 'zscore')}.",
            )

    def data(self, network: Network) -> Data:
        data, source = self._unprepared(network)
        _require_usable(data)
        if isinstance(source, AttributeSource) and not {"zscore", "range"} & set(self.scale):
            _report_constant_columns(data)
        steps, emphasis = [], self.emphasis or _EMPHASIS
        for name in self.scale:
            data = unshifted(data)
            steps.append(learned(data.values, data.columns, name, missing=data.missing))
            data = after(data, steps[-1])
        if self.emphasize_columns:
            steps.append(_column_weights(data, self.emphasize_columns, emphasis))
            data = after(data, steps[-1])
        ids = _row_ids(data, self.emphasize) if self.emphasize else []
        shifted = {"zscore", "nonzero-zscore", "range"} & set(self.scale)
        amounts = not shifted and bool(data.values.min() >= 0)
        centre = np.zeros(data.shape[1])
        recipe = Recipe(source, data.columns, steps, ids, emphasis, centre, amounts)
        return replace(with_emphasis(data, ids, emphasis), recipe=recipe)

    def _unprepared(self, network: Network) -> tuple[Data, AttributeSource | EdgeSource]:
        by_ties = self.rows or self.matrix or not self.attributes
        if not by_ties:
            if self.absent == "missing":
                raise UsageError(
                    f"{arg('absent')} is about edges.", f"For attributes, use {arg('impute')}."
                )
            return encoded(network, self.attributes, self.impute)
        if self.impute:
            raise UsageError(
                f"{arg('impute')} fills in attributes.",
                f"For edges, use {arg('absent', 'missing')}.",
            )
        if not network.edge_count:
            raise UndefinedError(
                "The network has no edges to decompose.",
                f"Choose node properties with {arg('attributes')}.",
            )
        rows = self.rows if self.rows or self.matrix else _first_side(network)
        kind = self.matrix or ("biadjacency" if rows else "adjacency")
        edge_source = EdgeSource(kind, rows, self.absent == "missing")
        return edge_source.data(network), edge_source


def _first_side(network: Network) -> str | None:
    """Of a two-mode network, whose square matrix would give every component twice."""
    if len(network.labels) != 2:
        return None
    labels = network.nodes[LABEL]
    starts = labels.gather(network.sources)
    if (starts == labels.gather(network.targets)).any():
        return None
    first: str = starts.mode().sort()[0]
    [other] = set(network.labels) - {first}
    log.info("The rows are the %s nodes. For the other side, add %s.", first, arg("rows", other))
    return first


def _require_usable(data: Data) -> None:
    if not min(data.shape):
        raise UndefinedError("The matrix has no columns.", f"Check {arg('rows')}.")
    cells = data.values if isinstance(data.values, np.ndarray) else data.values.data
    if max(cells.max(initial=0), -cells.min(initial=0)) > _LARGEST:
        least, most = extremes(data.values)
        name = data.columns[int(np.maximum(most, -least).argmax())]
        raise InputError(f"{name!r} has values beyond {_LARGEST:g}.", "Give it in larger units.")


def _report_constant_columns(data: Data) -> None:
    least, most = extremes(data.values)
    if data.shape[0] > 1 and len(constant := data.columns.filter(least == most)):
        counts = f"{len(constant):,} of {data.shape[1]:,}"
        log.warning("Some features do not vary: %s, such as %r.", counts, constant[0])


def columns_matching(data: Data, patterns: Sequence[str]) -> Array:
    """A mask. A property's name stands for all of its features, and a display name for its node."""
    owners = data.columns.str.replace(r"(?s)(=.*|\[\d+\])$", "")
    if data.column_nodes is not None:
        owners = display_names(data.network, data.column_nodes)
    names = properties_matching("column", patterns, dict.fromkeys([*data.columns, *owners]))
    return (data.columns.is_in(names) | owners.is_in(names)).to_numpy()


def _column_weights(data: Data, patterns: Sequence[str], emphasis: float) -> ScalingStep:
    chosen = columns_matching(data, patterns)
    return ScalingStep("zscore", np.zeros(len(chosen)), np.where(chosen, emphasis, 1))


def _row_ids(data: Data, nodes: Sequence[str]) -> list[str]:
    chosen = data.rows[nodes_among(data.network, nodes)[data.rows]]
    if not len(chosen):
        raise InputError("None of the nodes to emphasize is a row.", f"Check {arg('emphasize')}.")
    return data.network.ids.gather(chosen).to_list()
