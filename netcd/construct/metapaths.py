"""The network of a metapath: the product of one matrix for each step."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array, eye_array, hstack, vstack

from netcd.construct.backbones import Backbone, note_backbone
from netcd.construct.chain_products import TooLargeError, chain_product
from netcd.construct.conditions import edges_meeting, names_in
from netcd.construct.filters import restrict
from netcd.construct.half_products import FactoredNetwork, HalfProduct, worth_keeping
from netcd.construct.metapath_syntax import MetapathStep, labels_along, parse_metapath
from netcd.construct.names import has_label, labels_on, require_known
from netcd.construct.pair_blocks import Block, block_of, product_blocks
from netcd.core.network import Array, Network
from netcd.core.projection import Projection
from netcd.core.signs import ways_on
from netcd.core.tables import DEFAULT_TYPE, SOURCE, TARGET, TYPE, UNDIRECTED
from netcd.errors import EmptyError, InputError, NegativeWeightsError, UndefinedError, UsageError
from netcd.mentions import arg

log = logging.getLogger(__name__)

WEIGHT = "weight"
_COUNTS = {WEIGHT, "paths"}
"""What a condition calls the number of paths, unless their edges have a property of that name."""
_Multiply = Callable[[list[csr_array]], csr_array]


def conditions_on_edges(texts: Sequence[str], known: Collection[str]) -> tuple[str, ...]:
    """Those that test the edges along the paths, which have these properties, and not the count."""
    counts, kept = _COUNTS - {name.casefold() for name in known}, []
    for text in texts:
        names = {name.casefold() for name in names_in([text])}
        if names.isdisjoint(counts):
            kept.append(text)
        elif not names <= counts:
            raise UsageError(
                f"The condition {text!r} tests both the number of paths and their edges.",
                f"Give each its own {arg('where_edge')}.",
            )
    return tuple(kept)


def settle_steps(base: Network, steps: list[MetapathStep]) -> list[MetapathStep]:
    """Give each step the one type that fits it, and only the directions in which that occurs."""
    require_known("label", labels_along(steps), labels_on(base.nodes))
    return [_settled(base, step) for step in steps]


def count_paths(base: Network, steps: list[MetapathStep], projection: Projection) -> Network:
    """Join the ends of the paths in `base` that take these settled steps."""
    matrices = _matrices(base, steps, projection)
    multiply = partial(_product, base, matrices, projection)
    first, last = steps[0].start, steps[-1].end
    symmetric = _is_symmetric(steps)
    directed = projection.directed
    if directed is None:
        directed = first == last and not symmetric
    where = [text for text in projection.where_edge if text not in base.projection.where_edge]
    plain = symmetric and not (directed or where or projection.unweighted or len(steps) % 2)
    half = removed = None
    if projection.backbone:
        edges, round_trips = _backbone(base, steps, matrices, projection, where, directed)
    else:
        half = _half(multiply, matrices) if plain else None
        counts = (
            multiply(matrices)
            if half is None
            else diags_array(half.multiply(half).sum(axis=1), format="csr")
        )
        edges, round_trips = _edges(counts, once=symmetric and not directed), counts.diagonal()
        if where:
            met = _meeting(edges, where)
            edges, removed = edges.filter(met), edges.filter(~met)
    if projection.unweighted:
        edges, removed = edges.drop(WEIGHT), None if removed is None else removed.drop(WEIGHT)
    paths = Network(
        base.nodes,
        edges,
        directed,
        projection,
        base.origin,
        weight_column=None if projection.unweighted else WEIGHT,
        filtered_out=removed,
        scope=tuple(sorted({first, last})),
        base=base,
        round_trips=round_trips if first == last else None,
    )
    if half is not None:
        paths = FactoredNetwork.of(paths, HalfProduct(half, partial(_edges_of_half, multiply)))
    ends = has_label(base.nodes, first) | has_label(base.nodes, last)
    if not ends.any():
        raise InputError(f"No {first} node is left.", f"Check {arg('where_node')}.")
    return restrict(paths, ends.to_numpy())


def half_to_test(base: Network, projection: Projection) -> csr_array:
    """For the hypergeometric test: the paths from each node of `base` to the metapath's middle."""
    steps = settle_steps(base, parse_metapath(projection.metapath or ""))
    _require_two_modes(steps, directed=bool(projection.directed))
    return _factors(base, _matrices(base, steps, projection), projection)[0]


def _matrices(base: Network, steps: list[MetapathStep], projection: Projection) -> list[csr_array]:
    matrices = [step_matrix(base, step) for step in steps]
    return matrices if projection.max_hub is None else without_hubs(matrices, projection.max_hub)


def _is_symmetric(steps: list[MetapathStep]) -> bool:
    return steps == [step.mirrored for step in reversed(steps)]


def _require_two_modes(steps: list[MetapathStep], *, directed: bool) -> None:
    if directed or len(steps) % 2 or not _is_symmetric(steps):
        raise UndefinedError(
            "The hypergeometric test needs an undirected metapath that returns the way it went.",
            "Let its second half mirror its first, as in Film-User-Film, or use the disparity "
            "filter.",
        )


def _factors(
    base: Network, matrices: list[csr_array], projection: Projection
) -> tuple[csr_array, csr_array]:
    """The products of the steps before the middle, and of those after it."""
    if any((matrix.data < 0).any() for matrix in matrices):
        raise NegativeWeightsError("A backbone is not defined for negative weights.", ways_on())
    middle = len(matrices) // 2
    before = matrices[:middle] or [eye_array(base.node_count, format="csr")]
    left, right = (_product(base, matrices, projection, c) for c in (before, matrices[middle:]))
    # A hub that paths avoid leads nowhere, and so counts for no node.
    left = left @ diags_array(np.sign(np.diff(right.indptr)).astype(np.float64))
    left.sort_indices()
    return left, right


def _backbone(
    base: Network,
    steps: list[MetapathStep],
    matrices: list[csr_array],
    projection: Projection,
    where: list[str],
    directed: bool,
) -> tuple[pl.DataFrame, Array]:
    """The edges that pass, found without holding the others, and each node's round trips."""
    rule = Backbone.of(projection)
    if rule.test == "hypergeometric":
        _require_two_modes(steps, directed=directed)
    left, right = _factors(base, matrices, projection)
    round_trips = left.multiply(right.T).sum(axis=1)
    if not (directed or _is_symmetric(steps)):  # L R + R' L', so that both ways add up
        left, right = hstack([left, right.T], format="csr"), vstack([right, left.T], format="csr")

    def wanted(block: Block) -> Block:
        return block.where(_meeting(_frame(block), where).to_numpy()) if where else block

    def blocks() -> Iterator[Block]:
        return map(wanted, product_blocks(left, right, directed=directed))

    if rule.test == "hypergeometric":
        kept = wanted(rule.of_half(left)[0])
    else:
        kept, _ = rule.of_blocks(blocks, base.node_count, directed=directed)
    note_backbone(len(kept.weights))
    if steps[0].start == steps[-1].end:
        return _frame(kept), round_trips
    forth = has_label(base.nodes, steps[0].start).to_numpy()[kept.sources]
    sources, targets = np.where(forth, kept[:2], kept[1::-1])
    return _frame(Block(sources, targets, kept.weights)).sort(SOURCE, TARGET), round_trips


def _meeting(edges: pl.DataFrame, where: list[str]) -> pl.Series:
    return edges_meeting(edges.with_columns(edges[WEIGHT].alias(n) for n in _COUNTS), where)


def _product(
    base: Network, matrices: list[csr_array], projection: Projection, chain: list[csr_array]
) -> csr_array:
    """Of a chain that stands for some or all of the steps' `matrices`."""
    try:
        counts = chain_product(chain)
    except TooLargeError as error:
        raise _refusal(base, matrices, projection, error) from None
    counts.sort_indices()
    return counts


def _half(multiply: _Multiply, matrices: list[csr_array]) -> csr_array | None:
    """The counts of half the path, by the middle nodes in use, if the whole is better put off."""
    middle = len(matrices) // 2
    half = multiply(matrices[:middle])[:, np.flatnonzero(np.diff(matrices[middle].indptr))]
    half.sort_indices()
    return half if worth_keeping(half) else None


def _edges_of_half(multiply: _Multiply, half: csr_array) -> pl.DataFrame:
    return _edges(multiply([half, half.T.tocsr()]), once=True)


def among_participants(paths: Network, steps: list[MetapathStep]) -> Network:
    """The nodes that take the first step, and those that the last one reaches."""
    base = paths.base
    assert base is not None
    taking = np.zeros(base.node_count, np.bool_)
    for step in (steps[0], steps[-1].mirrored):
        along, against = _fitting(base, step)
        taking[base.sources[along]] = taking[base.targets[against]] = True
    if not taking.any():
        raise EmptyError(f"No node takes the step {steps[0]}.", "Check the filters.")
    first, last = (has_label(base.nodes, label) for label in (steps[0].start, steps[-1].end))
    return restrict(paths, taking[(first | last).to_numpy()])


def _fitting(base: Network, step: MetapathStep) -> tuple[Array, Array]:
    """The edges that a step can take along their direction, and those it can take against it."""
    start, end = (has_label(base.nodes, label).to_numpy() for label in (step.start, step.end))
    typed = (
        True if step.type is None else (base.edges[TYPE].cast(pl.String) == step.type).to_numpy()
    )
    # Between two labels, an undirected edge still lies from one to the other.
    marked = step.start == step.end and UNDIRECTED in base.edges.columns
    either = base.edges[UNDIRECTED].to_numpy() if marked else False
    return (
        start[base.sources] & end[base.targets] & typed & (either | step.along),
        end[base.sources] & start[base.targets] & typed & (either | step.against),
    )


def _settled(base: Network, step: MetapathStep) -> MetapathStep:
    along, against = _fitting(base, step)
    types = sorted(base.edges[TYPE].filter(along | against).unique())
    if len(types) == 1:
        return replace(step, type=types[0], along=bool(along.any()), against=bool(against.any()))
    if types:
        raise InputError(
            f"The step {step} fits several types: {', '.join(types)}.",
            f"Name one, as in '{replace(step, type=types[0])}'.",
        )
    along, against = _fitting(base, MetapathStep(step.start, step.end, None, True, True))
    there = [
        str(MetapathStep(step.start, step.end, type, forth, not forth))
        for marks, forth in ((along, True), (against & ~along, False))
        for type in sorted(base.edges[TYPE].filter(marks).unique())
    ]
    raise InputError(
        f"No edge fits the step {step}.",
        f"There is {', '.join(there)}."
        if there
        else "`netcd schema` shows which labels are joined.",
    )


def step_matrix(base: Network, step: MetapathStep) -> csr_array:
    """Parallel edges combine as in any network. A type that has no weights counts as 1."""
    along, against = _fitting(base, step)
    against &= ~(along & (base.sources == base.targets))
    projection = base.projection
    time = projection.time if base.decay else None
    columns = base.edges.select(SOURCE, TARGET, *filter(None, {projection.weight, time}))
    turned = columns.filter(against).rename({SOURCE: TARGET, TARGET: SOURCE})
    edges = pl.concat([columns.filter(along), turned], how="diagonal")
    decay = base.decay if time and edges[time].count() else None
    if projection.weight and not edges[projection.weight].count():
        projection = Projection(parallel="count" if projection.parallel == "count" else None)
    network = Network(base.nodes, edges, True, projection, decay=decay)
    network.require_weights_in_range()
    return network.adjacency


def _neighbours(matrices: list[csr_array]) -> list[Array]:
    """At each inner place of the path, each node's neighbours on its busier side."""
    return [
        np.maximum(np.bincount(into.indices, minlength=into.shape[1]), np.diff(onward.indptr))
        for into, onward in pairwise(matrices)
    ]


def without_hubs(matrices: list[csr_array], most: int) -> list[csr_array]:
    hubs = [neighbours > most for neighbours in _neighbours(matrices)]
    if count := np.count_nonzero(np.any(hubs, axis=0)):
        log.info("Paths avoid %s hubs with more than %s neighbours.", f"{count:,}", f"{most:,}")
    onward = [diags_array(1.0 - hub) @ m for hub, m in zip(hubs, matrices[1:], strict=True)]
    return [matrices[0], *onward]


def _edges(counts: csr_array, *, once: bool) -> pl.DataFrame:
    """The entries off the diagonal; with `once`, those above it."""
    return _frame(block_of(counts, directed=not once))


def _frame(block: Block) -> pl.DataFrame:
    edges = pl.DataFrame({SOURCE: block.sources, TARGET: block.targets}).cast(pl.UInt32)
    edges = edges.with_columns(pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE))
    return edges.with_columns(pl.Series(WEIGHT, block.weights))


def _refusal(
    base: Network, matrices: list[csr_array], projection: Projection, error: TooLargeError
) -> InputError:
    neighbours = np.max(_neighbours(matrices), axis=0)
    # A node with d neighbours joins up to d^2 pairs.
    ascending = np.sort(neighbours).astype(np.float64)
    fitting = ascending[np.cumsum(ascending**2) <= error.most]
    cap = max(2, min(int(fitting.max(initial=0)), int(neighbours.max()) // 2))
    return InputError(
        f"The metapath {projection.metapath} joins about {error.entries:,.0f} ordered pairs, and "
        f"the free memory holds about {error.most:,}.",
        f"Its largest hub, {base.ids[int(neighbours.argmax())]}, has {neighbours.max():,} "
        f"neighbours. Try {arg('max_hub', cap)}, or narrow it with {arg('where_node')} or "
        f"{arg('where_edge')}.",
    )
