"""Explanations of a pair's score: common neighbours, or shortest paths."""

import numpy as np
import polars as pl
from scipy.sparse import block_array, csr_array, diags_array

from netcd.construct.chain_products import chain_product
from netcd.construct.metapath_syntax import parse_metapath
from netcd.construct.metapaths import settle_steps, step_matrix, without_hubs
from netcd.core.lookup import positions_in
from netcd.core.network import Array, Network
from netcd.core.per_network import per_network
from netcd.executor import map_chunks, spans
from netcd.kernels.csr import Rows, unsigned
from netcd.links._steps import packed, steps_of
from netcd.results.base import display_names

_SHOWN = 3
_MOST_STEPS = 6
_PAIRS_A_CHUNK = 4096
_NO_PATH = f"no path of 2 to {_MOST_STEPS} steps"


def paths_between(
    network: Network, sources: Array, targets: Array, discount: Array | None = None
) -> list[str]:
    """For each pair, text such as `via Ann; Bob; Eve and 4 more` or `via Ann > Bob; Eve > Joe`.

    Paths with the largest product of strengths, and of `discount` at their inner nodes, come
    first. A pair that the network's metapath joins is explained by that path's middle nodes.
    """
    texts = _paths_over(_steps(network), names_of(network), sources, targets, discount)
    if network.base is not None and len(sources):
        joined = np.flatnonzero(network.adjacency[sources, targets])
        middles = metapath_middles(network, network.base, sources[joined], targets[joined])
        for pair, text in zip(joined, middles, strict=False):
            texts[pair] = text
    return texts


names_of = per_network(display_names)


@per_network
def _steps(network: Network) -> tuple[Rows, Rows]:
    forward, backward = steps_of(network)
    return packed(forward), packed(backward)


def _paths_over(
    steps: tuple[Rows, Rows],
    names: pl.Series,
    sources: Array,
    targets: Array,
    discount: Array | None = None,
) -> list[str]:
    """The same for any steps, given by source and by target."""
    from netcd.kernels.paths.bidirectional_bfs import shortest_paths

    discounts = np.ones(len(names)) if discount is None else discount

    def explain(start: int, stop: int) -> list[str]:
        ends = unsigned(sources[start:stop]), unsigned(targets[start:stop])
        found = shortest_paths(steps, discounts, *ends, _SHOWN, _MOST_STEPS)
        passed = np.unique(found.via[found.via >= 0])
        named = dict(zip(passed.tolist(), names.gather(passed).to_list(), strict=True))
        paths = zip(found.via.tolist(), found.counts.tolist(), strict=True)
        return [_worded(inner, int(count), named) for inner, count in paths]

    chunks = map_chunks(explain, spans(len(sources), _PAIRS_A_CHUNK), description="Explaining")
    return [text for chunk in chunks for text in chunk]


def middles_between(
    network: Network, first: csr_array, second: csr_array, sources: Array, targets: Array
) -> list[str]:
    """The nodes of `network` that one step of `first` and then one of `second` pass through."""
    starts, sources = np.unique(sources, return_inverse=True)
    stops, targets = np.unique(targets, return_inverse=True)
    leaving = first[starts]
    middles = np.unique(leaving.indices)
    # Three layers of nodes, so that no other path leads from a source to a target.
    blocks = [
        [csr_array((len(starts),) * 2), leaving[:, middles], None],
        [None, None, second[middles][:, stops]],
        [csr_array((len(stops), len(starts))), None, None],
    ]
    layers = block_array(blocks).tocsr()
    names = names_of(network).gather(np.r_[starts, middles, stops])
    steps = packed(layers), packed(layers.T.tocsr())
    texts = _paths_over(steps, names, sources, targets + len(starts) + len(middles))
    return ["nothing in common" if text == _NO_PATH else text for text in texts]


def metapath_middles(network: Network, base: Network, sources: Array, targets: Array) -> list[str]:
    """Empty if the metapath is a single step."""
    if len(parse_metapath(network.projection.metapath or "")) < 2 or not len(sources):
        return []
    return middles_between(base, *metapath_halves(network, base, sources, targets))


def metapath_halves(
    network: Network, base: Network, sources: Array, targets: Array
) -> tuple[csr_array, csr_array, Array, Array]:
    """The paths from the sources to the middle and on to the targets, and both ends in `base`."""
    matrices, places = _metapath_steps(network)
    sources, targets = places[np.array([sources, targets])]
    starts, stops = (
        diags_array(np.isin(np.arange(base.node_count), ends).astype(float), format="csr")
        for ends in (sources, targets)
    )
    half = len(matrices) // 2
    first = chain_product([starts @ matrices[0], *matrices[1:half]])
    second = chain_product([*matrices[half:-1], matrices[-1] @ stops])
    return first, second, sources, targets


@per_network
def _metapath_steps(network: Network) -> tuple[list[csr_array], Array]:
    """The matrix of each step, and where the network's nodes are in its base."""
    base = network.base
    assert base is not None
    projection = network.projection
    steps = parse_metapath(projection.metapath or "")
    matrices = [step_matrix(base, step) for step in settle_steps(base, steps)]
    if projection.max_hub is not None:
        matrices = without_hubs(matrices, projection.max_hub)
    return matrices, positions_in(base.nodes, network.nodes)


def _worded(paths: list[list[int]], count: int, names: dict[int, str]) -> str:
    shown = [
        " > ".join(names[node] for node in path if node >= 0) for path in paths if path[0] >= 0
    ]
    if not shown:
        return _NO_PATH
    rest = count - len(shown)
    return f"via {'; '.join(shown)}" + (f" and {rest:,} more" if rest else "")
