"""k-nearest-neighbour search over node vectors."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.core.memory import check_memory
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._query import Query, cosines, with_query
from netcd.embeddings._vectors import Embedded, Vectors, node_vectors
from netcd.errors import InputError, UsageError
from netcd.executor import map_chunks, spans
from netcd.features.approximate_neighbors import approximate_nearest, noted, pays
from netcd.features.listed_nodes import nodes_excluded
from netcd.features.minkowski import Minkowski, Power, lengths, power_of
from netcd.features.nearest_neighbors import NearestNeighbors, nearest_allowed
from netcd.features.node_sets import NodeSet, nodes_among
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import Values, squared_lengths, unit_rows
from netcd.linalg.operators import Product
from netcd.linalg.ordering import Pairs, best_in_rows, joined
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Links
from netcd.results.query_links import QueryLinks
from netcd.results.ranking import levels

log = logging.getLogger(__name__)

Metric = Annotated[
    Literal["cosine", "euclidean", "dot", "manhattan", "minkowski"],
    Help("The score: the cosine, the dot product, or 1 / (1 + the squared distance)."),
]
Count = Annotated[int, Help("Nearest neighbours per node.", at_least=1)]
Asked = Annotated[
    Sequence[str],
    Help(
        "Find the neighbours of this node: a key, Label:key, a name or @FILE. By default, of all.",
        metavar="NODE",
        takes="nodes",
        flag="for",
        limits=True,
    ),
]
Candidates = Annotated[
    Sequence[str],
    NodeSet(
        "Only these can be neighbours: a label, a node, @FILE or 'where:age >= 18'.", limits=True
    ),
]
Exclude = Annotated[Sequence[str], NodeSet(f"Never these, given as for {arg('candidates')}.")]
Exact = Annotated[bool, Help("Compare all pairs, however many there are.")]

_CELLS = 2**21


@method(weights="signed")
def neighbors(
    network: Network,
    *,
    for_: Asked = (),
    query: Query = None,
    k: Count = 10,
    metric: Metric = "cosine",
    power: Power = None,
    embedding: Embedded = None,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    candidates: Candidates = (),
    exclude: Exclude = (),
    exact: Exact = False,
) -> Links:
    """k-nearest neighbours by vector, of each node or of a query vector.

    Equal scores are ordered by label and key. A large search is approximate, with a recall of 0.95
    or more, unless ``exact`` is set. Without an embedding or attributes, nodes are compared by
    where short random walks from them end.

    >>> network = netcd.from_networkx(nx.les_miserables_graph())
    >>> near = netcd.embeddings.neighbors(network, embedding="prone", for_="Valjean", k=5)
    >>> len(near.to_frame())
    5

    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning (2009).
    """
    if query is not None and for_:
        raise UsageError(f"{arg('query')} and {arg('for_')} exclude each other.")
    power = power_of(metric, power)
    named = np.array(list(dict.fromkeys(network.find(for_).tolist())), np.int64) if for_ else None
    asked = np.arange(network.node_count) if named is None else np.sort(named)
    allowed = nodes_among(network, candidates)
    if not allowed.any():
        raise InputError(
            f"No node meets {arg('candidates')} {' and '.join(map(repr, candidates))}."
        )
    allowed &= ~nodes_excluded(network, exclude)
    if query is not None:
        found = with_query(
            network, query, attributes, embedding, scale, impute, cosine=metric == "cosine"
        )
        if metric in ("manhattan", "minkowski"):
            return _near_query_by_power(*found, allowed, k, power)
        return _near_query(*found, allowed, k, metric)
    pairs_wanted = len(asked) * min(k, int(allowed.sum()))
    check_memory(
        "The list of neighbours",
        pairs_wanted,
        100,
        f"Lower {arg('k')}, or name nodes with {arg('for_')}.",
    )

    vectors = node_vectors(network, attributes, embedding, scale, impute, smooth=True)
    vectors = vectors.with_directions() if metric == "cosine" else vectors
    queries, pool = asked[vectors.known[asked]], np.flatnonzero(vectors.known & allowed)
    if named is not None and not len(queries):
        raise InputError(f"The node {network.ids[int(named[0])]} has no vector to compare.")
    vectors.report("They neither have nor are neighbours.")

    columns: tuple[pl.Series, ...] = ()
    excluded = network.excluded_pairs
    if metric == "dot":
        recalls: list[float] = []
        search = partial(_largest_products, vectors.values, pool, None if exact else recalls)
        sources, targets, scores = nearest_allowed(search, queries, k, excluded)
    else:
        space = NearestNeighbors(
            vectors.values,
            "cosine" if metric == "cosine" else "euclidean",
            exact=exact,
            power=power,
        )
        recalls = space.recalls
        sources, targets, apart = space.nearest_among(queries, pool, k, excluded).arrays
        scores = 1 - apart if metric == "cosine" else 1 / (1 + apart**2)
        columns = (pl.Series("distance", apart),) if metric != "cosine" else ()
    details = {"dimensions": vectors.values.shape[1], "without_vector": vectors.absent} | noted(
        recalls
    )
    return Links(
        network, sources, targets, scores, asked_for=named, columns=columns, details=details
    )


def _near_query(vectors: Vectors, point: Array, allowed: Array, k: int, metric: str) -> Links:
    vectors.report("They are passed over.")
    values, pool = vectors.values, np.flatnonzero(vectors.known & allowed)
    if metric != "euclidean":
        merits = (cosines(vectors, point) if metric == "cosine" else values @ point)[pool]
    elif isinstance(values, np.ndarray):
        merits = -squared_lengths(values[pool] - point)
    else:
        merits = (2 * (values @ point) - squared_lengths(values) - point @ point)[pool].clip(max=0)
    best = np.argsort(-levels(merits), kind="stable")[:k] if len(pool) else pool
    nodes, scores, columns = pool[best], merits[best], []
    if metric == "euclidean":
        scores, columns = 1 / (1 - scores), [pl.Series("distance", np.sqrt(np.abs(scores)))]
    details = {"dimensions": len(point), "without_vector": vectors.absent}
    return QueryLinks(
        vectors.network, nodes, nodes, scores, columns=tuple(columns), details=details
    )


def _near_query_by_power(
    vectors: Vectors, point: Array, allowed: Array, k: int, power: float
) -> Links:
    vectors.report("They are passed over.")
    values, nodes = vectors.values, np.flatnonzero(vectors.known & allowed)
    apart = np.empty(0)
    if len(nodes):
        row = point[None] if isinstance(values, np.ndarray) else csr_array(point[None])
        space = Minkowski(values[nodes], power, max(abs(values).max(), abs(point).max()))
        nodes = nodes[space.nearest(row, min(k, len(nodes)), 0)[1]]
        apart = lengths(values[nodes] - row[np.zeros(len(nodes), int)], power)
        best = np.argsort(levels(apart), kind="stable")[:k]
        nodes, apart = nodes[best], apart[best]
    details = {"dimensions": len(point), "without_vector": vectors.absent}
    scores, columns = 1 / (1 + apart**2), (pl.Series("distance", apart),)
    return QueryLinks(vectors.network, nodes, nodes, scores, columns=columns, details=details)


def _large_products(
    values: Array, pool: Array, queries: Array, k: int
) -> tuple[Pairs, float] | None:
    """One more coordinate gives all candidates one length, and then the nearest are the best.

    Bachrach et al., Speeding up the Xbox recommender system using a Euclidean transformation for
    inner-product spaces (2014).
    """
    squares, size = squared_lengths(values), len(pool)
    longest = squares[pool].max()
    points = np.zeros((size + len(queries), values.shape[1] + 1))
    points[:size, :-1], points[:size, -1] = values[pool], np.sqrt(longest - squares[pool])
    points[size:, :-1] = unit_rows(values[queries]) * np.sqrt(longest)
    found = approximate_nearest(points, np.arange(size, len(points)), np.arange(size), k + 1)
    if found is None:
        return None
    targets, own = np.sort(pool[found[0]], axis=1), values[queries]
    block = np.column_stack([np.einsum("ij,ij->i", own, values[others]) for others in targets.T])
    block[targets == queries[:, None]] = -np.inf
    rows, places, products = best_in_rows(block, k)
    return (queries[rows], targets[rows, places], products), found[1]


def _largest_products(
    values: Values, pool: Array, recalls: list[float] | None, queries: Array, k: int
) -> Pairs:
    """Given `recalls`, a large search is approximate, and adds to them."""
    if not len(pool):
        return joined()
    large = isinstance(values, np.ndarray) and pays(len(queries), len(pool), k)
    if large and recalls is not None and (found := _large_products(values, pool, queries, k)):
        recalls.append(found[1])
        return found[0]
    others = values[pool]
    across = None if isinstance(others, np.ndarray) else csr_array(others.T)

    def search(start: int, stop: int) -> Pairs:
        nodes = queries[start:stop]
        if across is None:
            block = Product(values, others).rows(nodes)
        else:
            block = (values[nodes] @ across).toarray()
        block[nodes[:, None] == pool] = -np.inf
        rows, places, products = best_in_rows(block, k)
        return nodes[rows], pool[places], products

    chunks = spans(len(queries), 32 * (1 + _CELLS // 32 // len(pool)))  # the kernel takes 32 rows
    hint = f"Name nodes with {arg('for_')}, or narrow {arg('candidates')}."
    return joined(*map_chunks(search, chunks, description="Finding neighbours", hint=hint))
