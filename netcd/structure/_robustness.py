"""Robustness curves under attack and under random failure."""

from typing import Annotated

import numpy as np
import polars as pl

from netcd import centrality
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.simple_edges import simple_adjacency
from netcd.errors import InputError, UsageError
from netcd.executor import map_chunks
from netcd.features.references import ReferenceHelp, resolver
from netcd.kernels.csr import Arcs, arcs_of
from netcd.mentions import arg
from netcd.method import method, ready_methods
from netcd.results import NodeScores, Selection, Table
from netcd.results.ranking import levels

Attack = Annotated[
    str | NodeScores | Selection,
    ReferenceHelp(
        "Remove nodes as this score ranks them: a centrality's name, or property:NAME.",
        metavar="MEASURE",
        takes="scores",
    ),
]
Repeats = Annotated[int, Help("Number of random orders to average.", at_least=1)]
Steps = Annotated[int, Help("List the curves in at most this many steps.", at_least=1)]

_CURVES = ("attack", "failure")


@Facts(
    chart="robustness",
    table=("Curves", "The share of all nodes that is left in the largest component."),
)
@method(weights="signed")
def robustness(
    network: Network,
    *,
    attack: Attack = "degree",
    repeats: Repeats = 20,
    steps: Steps = 100,
    seed: Seed = 0,
) -> Table:
    """Robustness: the largest component as nodes are removed, by attack and at random.

    An attack removes nodes by their score in the whole network, those that tie in random order,
    and those without a score last. Failure removes them all in random order. Each curve is the mean
    share of all nodes that is left in the largest component, with direction ignored. Its area is at
    most 0.5, and the smaller it is, the sooner the network falls apart.

    >>> network = netcd.from_networkx(nx.star_graph(3))
    >>> netcd.structure.robustness(network).to_frame()["attack"].to_list()
    [1.0, 0.25, 0.25, 0.25, 0.0]

    Albert, Jeong and Barabási, Error and attack tolerance of complex networks (2000). The area is
    R of Schneider et al., Mitigation of malicious attacks on networks (2011).
    """
    n = network.node_count
    shared = arcs_of(simple_adjacency(network)), _turns(network, attack), seed
    total = np.zeros((len(_CURVES), n + 1), np.int64)
    chunks = [(repeat,) for repeat in range(repeats)]
    for sizes in map_chunks(_curves, chunks, *shared, description="Removing nodes"):
        total += sizes
    curves = dict(zip(_CURVES, total / (repeats * n), strict=True))

    removed = np.linspace(0, n, min(steps, n) + 1).round().astype(np.int64)
    columns = {name: curve[removed] for name, curve in curves.items()}
    frame = pl.DataFrame({"removed": removed, "share_removed": removed / n, **columns})
    areas = {f"{name}_area": float(curve[1:].mean()) for name, curve in curves.items()}
    halved = {
        f"{name}_halves_at": int(np.argmax(2 * sizes <= sizes[0]))
        for name, sizes in zip(_CURVES, total, strict=True)
    }
    return Table(network, frame, details=areas | halved)


def _curves(arcs: Arcs, turns: Array, seed: int, repeat: int) -> Array:
    """The sizes of the largest component in one attack and one run of failures."""
    from netcd.kernels.structure.percolation import largest_components

    shuffled = np.random.default_rng([seed, repeat]).permutation(len(turns))
    attacked = shuffled[np.argsort(turns[shuffled], kind="stable")]
    return np.stack([largest_components(arcs, order) for order in (attacked, shuffled)])


def _turns(network: Network, attack: str | NodeScores | Selection) -> Array:
    """Lower for the nodes that go earlier, and equal for those that tie."""
    if not isinstance(attack, str | NodeScores | Selection):
        raise UsageError(
            f"A {type(attack).__name__} does not put the nodes in one order.",
            f"Give {arg('attack')} a centrality's name, property:NAME, scores or a selection.",
        )
    methods = ready_methods(centrality, NodeScores)
    if isinstance(attack, str) and (measure := methods.get(attack.replace("_", "-"))):
        attack = measure(network)
    if isinstance(attack, NodeScores) and attack.unit == "score":
        attack = attack.ranks()  # a measure knows which of its ends comes first
    [column] = resolver(network, attack, methods)()
    if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
        raise InputError(f"An attack needs numbers, and {column.name!r} holds none.")
    scores = column.cast(pl.Float64).to_numpy()
    known = np.isfinite(scores)
    if not known.any():
        raise InputError(f"No node has a score from {column.name!r}, so there is none to attack.")
    ranked = isinstance(attack, Selection) or getattr(attack, "unit", None) == "rank"
    turns = np.full(len(scores), len(scores))
    turns[known] = levels(scores[known] if ranked else -scores[known])
    return turns
