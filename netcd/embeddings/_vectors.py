"""A vector for each node: from an embedding, from attributes, or else from the network itself."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Annotated, Any, get_type_hints

import numpy as np
import polars as pl
from scipy.sparse import csr_array, eye_array, triu

from netcd import matrices
from netcd.core.logs import muted
from netcd.core.lookup import positions_in
from netcd.core.network import Array, Network
from netcd.core.option_text import options_in, settings_in
from netcd.core.parameters import declared
from netcd.core.tables import DEFAULT_TYPE, SOURCE, TARGET, TYPE
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.features import attribute_matrix
from netcd.features.encoding import Encoder, kind_of
from netcd.features.matrix import chosen_properties
from netcd.features.options import Imputation, Preparation
from netcd.features.references import PROPERTY, ReferenceHelp
from netcd.features.rows import Values, as_array, squared_lengths, unit_rows
from netcd.features.scaling import prepared
from netcd.mentions import arg
from netcd.method import methods_in
from netcd.results import Embedding, Factors

log = logging.getLogger(__name__)

_DIMENSIONS = 32
_STEPS = 4
_EIGENVECTORS = 16
_RESIDUAL = 1e-3
"""Eigenvectors whose values lie closer than this are slow to part, and serve a map equally well."""
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBERS = rf"{_NUMBER}(?:(?:\s*,\s*|\s+){_NUMBER})"
_VECTOR = rf"^\s*(?:[\[({{]\s*(?:{_NUMBERS}*)?\s*[\])}}]|{_NUMBERS}+)\s*$"
_NO_VECTOR = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", r"\n")


def embedding_methods() -> dict[str, Callable[..., Embedding]]:
    """The methods that give an `Embedding`, by the names that the command line uses."""
    family = import_module("netcd.embeddings")  # late: some of its methods import this module
    return methods_in(family, Embedding)


def method_named(embedding: object) -> Callable[..., Embedding] | None:
    """The embedding method or decomposition that `NAME` or `NAME:OPTION=VALUE,...` stands for.

    Where both families have the name, it is the embedding, unless only the other takes the options.
    """
    if not isinstance(embedding, str):
        return None
    name, _, text = embedding.partition(":")
    families = map(import_module, ("netcd.embeddings", "netcd.decomposition"))
    attribute = name.replace("-", "_")
    named = [getattr(family, attribute) for family in families if attribute in family.__all__]
    found = [method for method in named if issubclass(get_type_hints(method)["return"], Embedding)]
    fitting = (m for m in found if settings_in(name, text).keys() <= declared(m).keys())
    return next(fitting, found[0] if found else None)


def is_method(embedding: object) -> bool:
    return method_named(embedding) is not None


def is_decomposition(embedding: object) -> bool:
    method = method_named(embedding)
    return method is not None and issubclass(get_type_hints(method)["return"], Factors)


def takes_attributes(embedding: object) -> bool:
    """Whether this names a method that can embed attributes."""
    method = method_named(embedding)
    return method is not None and "attributes" in declared(method)


Embedded = Annotated[
    str | Embedding | None,
    ReferenceHelp(
        "An embedding method or a decomposition, such as svd:rank=20, or the node property that "
        "holds a vector (property:NAME, if a method has its name).",
        metavar="NAME",
        to_methods=is_method,
    ),
]


@dataclass(frozen=True)
class Vectors:
    """A row of `values` for each node. Where the mask `known` is off, the row is zeros."""

    network: Network
    values: Values
    known: Array
    features: pl.Series | None = None
    """The columns' names, where they are attributes."""

    @property
    def absent(self) -> int:
        return int((~self.known).sum())

    @property
    def absence(self) -> str:
        """A sentence on the nodes that have no vector, or nothing."""
        if self.known.all():
            return ""
        return (
            f"There is no vector for {self.absent:,} of {len(self.known):,} "
            f"nodes, such as {self.network.ids[int(self.known.argmin())]}."
        )

    def report(self, consequence: str) -> None:
        if self.absent:
            log.warning("%s %s", self.absence, consequence)

    def with_directions(self) -> "Vectors":
        """For the cosine, under which a vector of zeros is as good as none."""
        return replace(self, known=self.known & (squared_lengths(self.values) > 0))

    def present(self) -> tuple[Array, Values]:
        """The nodes that have a vector, and their rows."""
        nodes = np.flatnonzero(self.known)
        return nodes, self.values if self.known.all() else self.values[nodes]


def node_vectors(
    network: Network,
    attributes: Sequence[str] = (),
    embedding: str | Embedding | None = None,
    scale: Sequence[Preparation] = (),
    impute: Imputation | None = None,
    *,
    smooth: bool = False,
) -> Vectors:
    """The vectors that these arguments stand for. Only an `embedding` may leave nodes without one.

    A method runs with the options after its name, and is handed the attributes if it takes any.

    Given nothing, a node's vector marks itself and its neighbours, and has length 1. Most such
    vectors are equally far apart. Where distances must tell more, `smooth` takes a sketch of where
    a short random walk from the node ends.
    """
    method = embedding if isinstance(embedding, str) and is_method(embedding) else None
    if method and takes_attributes(method):
        filling = impute if attributes else None
        embedding = computed(network, method, attributes=attributes, scale=scale, impute=filling)
        scale, impute = (), None if attributes else impute
    elif embedding is not None and attributes:
        raise UsageError(
            f"{arg('embedding')} and {arg('attributes')} both give the vectors.", "Leave one out."
        )
    elif method:
        embedding = computed(network, method)
    everyone = np.ones(network.node_count, bool)
    if isinstance(embedding, str):
        vectors = _stored(network, embedding.removeprefix(PROPERTY), scale, impute)
    elif embedding is not None:
        vectors = _partial(network, _aligned(network, embedding), scale, impute)
    elif attributes or scale or impute:
        matrix = attribute_matrix(network, attributes, scale=scale, impute=impute)
        vectors = Vectors(network, matrix.values, everyone, matrix.columns)
    else:
        adjacency = _with_loops(network)
        if smooth:
            sketch = np.random.default_rng(0).standard_normal((network.node_count, _DIMENSIONS))
            return Vectors(network, unit_rows(_walked(adjacency, sketch)), everyone)
        return Vectors(network, unit_rows(adjacency), everyone)
    if max(vectors.values.max(), -vectors.values.min()) > 1e150:
        raise UndefinedError("The vectors are too large to square.", f"Add {arg('scale', 'log')}.")
    return vectors


def computed(network: Network, embedding: str, **shared: Any) -> Embedding:
    """Run the method that this names, with its options and those of `shared` that it takes."""
    name, _, text = embedding.partition(":")
    method = method_named(embedding)
    assert method is not None
    parameters = declared(method)
    options = options_in(name, text, parameters)
    if "attributes" in options:
        raise UsageError(f"Give the attributes of {name} with {arg('attributes')}.")
    for parameter in parameters.values():
        if parameter.required and parameter.name not in options:
            raise UsageError(
                f"{name} needs its {parameter.name}, so its name alone does not make an embedding.",
                f"Write {name}:{parameter.name}=VALUE.",
            )
    level = logging.WARNING if name in network.nodes.columns else logging.INFO
    log.log(level, "Computing %s afresh, rather than reading %s%s.", name, PROPERTY, name)
    shared["rank"] = shared.get("dimensions")
    return method(network, **{k: v for k, v in shared.items() if v and k in parameters} | options)


def plain_ties(network: Network) -> Network:
    """Who is joined to whom, without direction, weights, negative edges, loops or repeats."""
    ends = np.array(triu(network.undirected.merged > 0, 1, "csr").tocoo().coords, np.uint32)
    kind = pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE)
    edges = pl.DataFrame({SOURCE: ends[0], TARGET: ends[1]}).with_columns(kind)
    return Network(network.nodes, edges, directed=False)


def diffusion_map(network: Network) -> Vectors:
    """The directions of the leading Laplacian eigenvectors after a short walk, which fades those
    that vary within communities. An isolated node has none.

    Coifman and Lafon, Diffusion maps (2006).
    """
    from netcd.embeddings._components import by_component
    from netcd.linalg.eigen import eigenpairs
    from netcd.matrices.solving import components

    ties = plain_ties(network)
    if not ties.edge_count:
        raise UndefinedError(
            "No edge joins two nodes, so the network gives no vectors.",
            f"Choose node properties with {arg('attributes')}.",
        )
    largest = np.bincount(components(ties)).max()

    def smoothest(block: csr_array, degrees: Array) -> Array:
        tol = _RESIDUAL / abs(block).sum(axis=1).max()  # which is relative to this norm
        pairs = eigenpairs(block, _EIGENVECTORS + 1, "smallest", semidefinite=True, tol=tol)
        return np.asarray(pairs.vectors[:, 1:] * np.sqrt(len(degrees) / largest))

    with muted():  # the advice is about options that the caller lacks
        laplacian = csr_array(matrices.normalized_laplacian(ties).values)
        axes = by_component(ties, laplacian, _EIGENVECTORS, smoothest)
    known = ties.out_degrees > 0
    axes[~known] = 0
    return Vectors(network, unit_rows(_walked(_with_loops(ties), axes)), known)


def _stored(
    network: Network, name: str, scale: Sequence[Preparation], impute: Imputation | None
) -> Vectors:
    names = chosen_properties(network, [name])
    column = network.nodes[names[0]]
    if len(names) == 1 and (lists := _as_lists(column)) is not column:
        network = replace(network, nodes=network.nodes.with_columns(lists))
    if len(names) > 1 or kind_of(network.nodes, names[0]) != "vector":
        values = attribute_matrix(network, [name], scale=scale, impute=impute).values
        return Vectors(network, values, np.ones(network.node_count, bool))
    (block,) = Encoder(network, "zero").encode({names[0]: "vector"})
    assert isinstance(block.values, np.ndarray)
    block.values[block.gaps] = np.nan
    return _partial(network, block.values, scale, impute)


def _as_lists(column: pl.Series) -> pl.Series:
    """Applications store vectors as text too, and an empty list where a node has none yet."""
    floats = pl.List(pl.Float64)
    if column.dtype == pl.String:
        texts = column.set(column.str.to_lowercase().is_in(_NO_VECTOR).fill_null(False), None)
        fitting = texts.str.contains(_VECTOR)
        if 2 * fitting.sum() > texts.count():
            for odd in texts.filter(~fitting).head(1):
                raise InputError(
                    f"{column.name!r} holds vectors, but also {odd[:60]!r}, which is none.",
                    "Write it as [0.1, 0.2], or leave it blank.",
                )
            column = texts.str.extract_all(_NUMBER).cast(floats)
    if column.dtype == floats and (empty := column.list.len() == 0).any():
        return pl.select(pl.when(~empty).then(column).alias(column.name)).to_series()
    return column


def _partial(
    network: Network, values: Array, scale: Sequence[Preparation], impute: Imputation | None
) -> Vectors:
    """From rows, which it overwrites, in which what is not finite is missing."""
    gaps = ~np.isfinite(values)
    known = np.asarray(~gaps.any(axis=1))
    if not known.any():
        raise InputError("The embedding has no vector for any node.", "Embed this network.")
    if impute:
        middle = np.median if impute == "median" else np.mean
        values = np.where(gaps, 0 if impute == "zero" else middle(values[known], axis=0), values)
        known = np.ones_like(known)
    values[~known] = 0
    features = pl.Series([f"x{number + 1}" for number in range(values.shape[1])])
    for step in scale:
        values[known] = as_array(prepared(values[known], features, step, centre=True))
    return Vectors(network, values, known)


def _with_loops(network: Network) -> csr_array:
    adjacency = (network.undirected.merged != 0) + eye_array(network.node_count, dtype=bool)
    return csr_array(adjacency, dtype=np.float64)


def _walked(adjacency: csr_array, values: Array) -> Array:
    """P⁴ times the values, for the walk P that may also stay where it is."""
    walk = csr_array(adjacency / adjacency.sum(axis=1)[:, None])
    for _ in range(_STEPS):
        values = walk @ values
    return values


def _aligned(network: Network, embedding: Embedding) -> Array:
    """An embedding of another network counts for the nodes that the two share."""
    if not isinstance(embedding, Embedding):
        raise UsageError(
            f"A {type(embedding).__name__} is no embedding.",
            "Give an Embedding, or the name of a method or of a property.",
        )
    rows = positions_in(embedding.network.nodes, network.nodes)
    values = embedding.values[rows].astype(np.float64, copy=False)
    values[rows < 0] = np.nan
    return values
