"""Unusual substructures: the small subgraphs on which eigenvectors are localised."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Annotated, Any, Literal, get_args

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.communities._laplacian_spectrum import components_by_size, normalized
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.executor import tracking
from netcd.linalg.blas import one_blas_thread
from netcd.method import method
from netcd.results.structures import SPECTRUM, Structures
from netcd.structure._extreme_eigenvectors import at_end
from netcd.structure._interior_eigenvectors import SMALL, in_interior
from netcd.structure._localized_eigenvectors import Candidate, Eigenvector, mode_of
from netcd.structure._near_twins import near_twins
from netcd.structure._shapes import shape_of
from netcd.structure._twins import exact_copies, symmetry_of

log = logging.getLogger(__name__)

Region = Literal["low", "high", "middle", "detached"]
Regions = Annotated[
    Sequence[Region], Help("Search only this region of the spectrum.", flag="region")
]
PerRegion = Annotated[int, Help("Maximum structures per region.", at_least=1)]
MaxSize = Annotated[
    int,
    Help("Size limit: the most nodes per structure, except for twins.", at_least=3, at_most=500),
]
Seed = Annotated[int, Help("Random seed of the search.", at_least=0)]

_LEAST_LOCALISATION = 0.25
_CLEAR_SCORE = 10
"""Sets that are alike share their eigenvectors, so one that scores this needs no localisation."""
_SETS_SCORED = 150
_VECTORS_COMPUTED = 5
"""Both for each structure asked for."""
_LEAST_NODES_A_SLICE = 8
_LARGEST_SHARE = 0.25
"""Of a component's nodes, for an eigenvector in the middle to count as localised on them."""
_COLUMNS = {
    "region": pl.String,
    "kind": pl.String,
    "size": pl.Int64,
    "inner_edges": pl.Int64,
    "outer_edges": pl.Int64,
    "score": pl.Float64,
    **dict.fromkeys(Eigenvector._fields, pl.Float64),
}


@method(weights="strength")
def unusual(
    network: Network,
    *,
    regions: Regions = (),
    per_region: PerRegion = 10,
    max_size: MaxSize = 100,
    seed: Seed = 0,
) -> Structures:
    """Localised eigenvectors of the walk Laplacian: unusual small subgraphs.

    The low end of the spectrum marks tight groups that are loosely attached, such as a clique hung
    on by two edges. The high end marks two-sided ones, such as stars and chains. The middle marks
    twins, near twins, repeated branches and other sets whose edges cancel. Small components come
    last, as detached. Direction is ignored.

    >>> network = netcd.from_networkx(nx.star_graph(5))
    >>> netcd.structure.unusual(network, regions=["middle"]).nodes
    [['1', '2', '3', '4', '5']]

    Skillicorn, Understanding Complex Datasets (2007).
    """
    adjacency = network.undirected.adjacency
    matrix, degrees, parts = normalized(adjacency), adjacency.sum(1), components_by_size(adjacency)
    sizes = np.bincount(parts)[parts]
    detached = (parts > 0) & (sizes <= max_size)
    room = np.where(detached, 0, np.minimum(max_size, sizes // 2))

    seen = np.zeros((0, 2))

    def candidates(region: Region) -> Iterator[Candidate]:
        nonlocal seen
        if region == "detached":
            return _components(adjacency, np.where(detached & (sizes > 1), parts, 0))
        if region == "middle":
            found, seen = _in_middle(adjacency, matrix, parts, room, taken, per_region, seed)
            return found
        return at_end(matrix, degrees, room, region, _SETS_SCORED * max(per_region, 10), seed)

    searched = [region for region in get_args(Region) if region in regions or not regions]
    taken, positions, rows = np.zeros(network.node_count, bool), [], []
    with one_blas_thread(), tracking("Searching the spectrum", len(searched)) as advance:
        for region in searched:
            confirmed = _confirmed(matrix, candidates(region), taken, per_region)
            for found, mode in sorted(confirmed, key=lambda pair: -pair[0].score):
                positions.append(np.sort(found.members))
                rows.append((region, *_described(adjacency, found), *mode))
            advance(1)
    if not rows:
        log.info("Found no small subgraph that holds an eigenvector.")
    figures = pl.DataFrame(rows, schema=_COLUMNS, orient="row")
    details = {"structures": len(rows), "lone_nodes": int(np.count_nonzero(sizes == 1))}
    spectrum = pl.DataFrame(seen, SPECTRUM, orient="row").sort(*SPECTRUM)
    whole = "middle" in searched and network.node_count <= SMALL
    return Structures(network, tuple(positions), figures, spectrum, whole, details=details)


def _in_middle(
    adjacency: csr_array,
    matrix: csr_array,
    parts: Array,
    room: Array,
    taken: Array,
    count: int,
    seed: int,
) -> tuple[Iterator[Candidate], Array]:
    """Exact copies, near twins and other sets in turn, and the eigenvectors seen on the way.

    By score alone, the leaves of a large network's hubs would leave no place for anything else.
    """
    symmetry = symmetry_of(adjacency, parts)
    near = near_twins(matrix, symmetry.twins, room, seed)
    explained = taken | symmetry.repeated | (np.bincount(symmetry.twins)[symmetry.twins] > 1)
    for candidate in near:
        explained[candidate.members] = True
    few = np.minimum(room, _LARGEST_SHARE * np.bincount(parts)[parts]) * ~explained
    others, seen = in_interior(matrix, few, max(count * 3 // 4, _LEAST_NODES_A_SLICE), seed)
    free = [
        (candidate for candidate in source if not taken[candidate.members].any())
        for source in (exact_copies(adjacency, symmetry, room), near, others)
    ]
    return filter(None, chain.from_iterable(zip_longest(*free))), seen


def _confirmed(
    matrix: csr_array, candidates: Iterable[Candidate], taken: Array, count: int
) -> Iterator[tuple[Candidate, Eigenvector]]:
    """The first `count` that hold an eigenvector and no `taken` node, which they then take."""
    free = (candidate for candidate in candidates if not taken[candidate.members].any())
    for candidate in islice(free, _VECTORS_COMPUTED * max(count, 10)):
        mode = mode_of(matrix, candidate)
        clear = candidate.kind is None and candidate.score >= _CLEAR_SCORE
        if clear or candidate.proven or mode.localisation >= _LEAST_LOCALISATION:
            taken[candidate.members] = True
            yield candidate, mode
            if not (count := count - 1):
                return


def _components(adjacency: csr_array, parts: Array) -> Iterator[Candidate]:
    """Those not numbered 0, by their number of edges. Each holds an eigenvalue of 0."""
    loops, roots = adjacency.diagonal() > 0, np.sqrt(adjacency.sum(axis=1))
    edges = np.bincount(parts, np.diff(adjacency.indptr) + loops) / 2
    for part in np.argsort(-edges, kind="stable"):
        if part and edges[part]:
            members = np.flatnonzero(parts == part)
            yield Candidate(members, edges[part], members, roots[members])


def _described(adjacency: csr_array, found: Candidate) -> tuple[Any, ...]:
    rows = adjacency[found.members]
    inside = rows[:, found.members]
    kind = found.kind or shape_of((inside.toarray() > 0) & ~np.eye(inside.shape[0], dtype=bool))
    inner = (inside.nnz + np.count_nonzero(inside.diagonal())) // 2
    return kind, len(found.members), inner, rows.nnz - inside.nnz, found.score
