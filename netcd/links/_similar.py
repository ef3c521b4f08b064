"""Node similarity: the nodes whose neighbour sets are most alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np

from netcd.core.network import Network
from netcd.core.parameters import Help
from netcd.core.two_mode import starting_side
from netcd.errors import InputError, UsageError
from netcd.features.node_sets import NodeSet
from netcd.links._cache import Fit
from netcd.links._peers import Peers
from netcd.links._predictor import briefly_recorded, served
from netcd.links._request import Request
from netcd.links._set_similarity import SetSimilarity
from netcd.links._steps import only, steps_of
from netcd.links._top_pairs import answer
from netcd.mentions import arg
from netcd.method import join_signatures, method
from netcd.results import Links


@dataclass(frozen=True, kw_only=True)
class _Comparison(Request):
    sources: Annotated[
        Sequence[str],
        NodeSet(
            "Compare only these: a label, a node, @FILE or 'where:age >= 18'. Of two modes, by "
            "default the one that edges start from.",
            limits=True,
        ),
    ] = ()
    candidates: Annotated[
        Sequence[str],
        NodeSet(
            f"List only these, given as for {arg('sources')}. By default, the source's label.",
            limits=True,
        ),
    ] = ()
    metric: Annotated[
        Literal["jaccard", "overlap", "cosine"], Help("How to compare two neighbour sets.")
    ] = "jaccard"
    direction: Annotated[
        Literal["in", "out", "both"], Help("The directed edges that lead to a node's neighbours.")
    ] = "out"
    min_score: Annotated[float, Help("List no pair that scores less.", at_least=0, at_most=1)] = 0.0
    min_degree: Annotated[int, Help("Compare no node with fewer neighbours.", at_least=1)] = 1
    max_degree: Annotated[int | None, Help("Compare no node with more neighbours.", at_least=1)] = (
        None
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_degree is not None and self.min_degree > self.max_degree:
            raise UsageError(
                f"{arg('min_degree', self.min_degree)} is above "
                f"{arg('max_degree', self.max_degree)}."
            )


def _taking_a_comparison(function: Callable[..., Links]) -> Callable[..., Links]:
    join_signatures(function, lambda network: None, _Comparison, returns=Links)
    return function


@briefly_recorded
@method(weights="strength")
@_taking_a_comparison
def similar(network: Network, **options: Any) -> Links:
    """Node similarity: for each node, the 10 whose neighbours are most like its own.

    The number of shared neighbours is divided by the size of the union (jaccard), of the smaller
    set (overlap), or by the geometric mean of both sizes (cosine). With weights, two nodes share
    the smaller weight, and the cosine is that of the weight vectors. Joined pairs count too.

    >>> network = netcd.from_networkx(nx.Graph(["ax", "ay", "bx", "by", "bz"]))
    >>> links = netcd.links.similar(network, for_="a")
    >>> round(links.to_dict()["a", "b"], 3)
    0.667

    Leicht, Holme and Newman, Vertex similarity in networks (2006).
    """
    request = _Comparison(**options)
    if not (request.k or request.per_node or request.for_ or request.pairs is not None):
        request = replace(request, per_node=request.length)
    side = starting_side(network)
    usual = np.ones(network.node_count, bool)
    if side is not None and request.direction != "both":
        usual = side if request.direction == "out" else ~side

    options = {name: options[name] for name in ("metric", "min_score", "min_degree", "max_degree")}
    options["direction"] = request.direction if side is None else "both"
    answer_for_peers = partial(answer, peers=Peers(usual))
    return served(network, request, Fit(network, _fit, options), answer_for_peers, undirected=True)


def _fit(
    network: Network,
    *,
    metric: str,
    direction: str,
    min_score: float,
    min_degree: int,
    max_degree: int | None,
) -> SetSimilarity:
    """Nodes outside the degrees lose their own sets, but still count as neighbours."""
    steps = steps_of(network.undirected if direction == "both" else network)[direction == "in"]
    degrees = np.diff(steps.indptr)
    kept = (degrees >= min_degree) & (degrees <= (max_degree or np.inf))
    if not kept[degrees > 0].all():
        if not kept.any():
            raise InputError(
                f"No node is left to compare: they have {degrees.min():,} to {degrees.max():,} "
                "neighbours.",
                f"Change {arg('min_degree')} or {arg('max_degree')}.",
            )
        steps = only(steps, np.repeat(kept, degrees))
    return SetSimilarity(network, steps, metric, min_score)
