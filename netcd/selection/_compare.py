"""Selection methods compared with top-k baselines."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl

from netcd import selection
from netcd.centrality._relevance import RelevanceScores, scores_of
from netcd.communities._grouping import Groups, groups_of
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed, declared
from netcd.errors import InputError, NetcdError, UsageError, suggest
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.references import PROPERTY, ReferenceHelp, resolver
from netcd.method import method, methods_in
from netcd.results import NodeScores, Partition, Selection, Table
from netcd.results.base import made_by
from netcd.selection._candidates import CandidatePool
from netcd.selection._independent_cascade import (
    SIMULATIONS,
    Cascade,
    Probability,
    Simulations,
    WeightsAsProbabilities,
)
from netcd.selection._metrics import coverage_curve, density, groups_reached
from netcd.selection._options import Among, Count, Exclude, Include

log = logging.getLogger(__name__)

Compared = Annotated[
    Sequence[str | Selection],
    Help(
        "A selection method's name. By default all of them.",
        flag="method",
        metavar="METHOD",
        takes="selector",
    ),
]
SharedRelevance = Annotated[
    RelevanceScores | None,
    ReferenceHelp(
        "Relevance score for all methods: a centrality's name, or property:NAME. "
        "By default each has its own.",
        metavar="MEASURE",
        takes="scores",
    ),
]
SharedFlow = Annotated[
    Literal["with", "against", "both"] | None,
    Help("Which way influence runs along a directed edge. By default the measures go with it."),
]
Exact = Annotated[bool, Help("Let no method approximate on a large network.")]

_BASELINES = ("degree", "pagerank")


@Facts(
    title="Selection: compare",
    table=("Methods", "Each row judges the nodes that one method chose."),
    chart="selections",
)
@method(weights="strength")
def compare(
    network: Network,
    *,
    methods: Compared = (),
    k: Count = 10,
    relevance: SharedRelevance = None,
    groups: Groups = "leiden",
    probability: Probability = None,
    weights_as_probabilities: WeightsAsProbabilities = False,
    simulations: Simulations = SIMULATIONS,
    scale: Scale = (),
    impute: Impute = None,
    flow: SharedFlow = None,
    attributes: Patterns = (),
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
    seed: Seed = 0,
    exact: Exact = False,
) -> Table:
    """Compare selection methods with the top k by degree and by PageRank.

    Each row has the share of nodes within 1 and 2 hops of the selection, its edge density, the
    communities it reaches, and its expected spread under the independent cascade model, with a 95%
    interval. All rows use the same simulated cascades.

    Each method gets those of these options that it takes. One that cannot run is skipped with a
    note.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.selection.compare(network, k=2, methods=["mmr"]).to_frame()["method"].to_list()
    ['top degree', 'top pagerank', 'mmr']

    Kempe, Kleinberg and Tardos, Maximizing the spread of influence through a social network (2003).
    """
    entries = _entries(methods, with_top=relevance is not None)
    k = CandidatePool.of(network, k, among, include, exclude).k
    limits: dict[str, Any] = {
        "k": k,
        "among": among or None,
        "include": include,
        "exclude": exclude,
    }
    way = flow or "with"
    cascade = Cascade.of(network, way, probability, weights_as_probabilities)
    communities = groups_of(network, groups)
    if isinstance(groups, str) and not groups.startswith(PROPERTY):  # found once, for all methods
        groups = Partition(network, communities.to_numpy())
    shared = limits | {
        "relevance": None
        if relevance is None
        else NodeScores(network, scores_of(network, relevance)),
        "groups": groups,
        "probability": probability,
        "weights_as_probabilities": weights_as_probabilities,
        "simulations": 2,  # a method's own scores go unused
        "scale": scale,
        "impute": impute,
        "flow": flow,
        "attributes": attributes,
        "seed": seed,
        "exact": exact,
    }

    lists = {
        f"top {name}": selection.top(network, relevance=name, **limits).positions
        for name in _BASELINES
    }
    skipped, approximate = {}, False
    for name, entry in entries.items():
        if isinstance(entry, Selection):
            lists[name] = _positions(network, entry, name)
            approximate |= "approximate" in entry.details
            continue
        try:
            found = _run(methods_in(selection, Selection)[entry], network, shared)
            lists[name] = found.positions
            approximate |= "approximate" in found.details
        except NetcdError as error:
            skipped[name] = str(error)
            log.log(logging.WARNING if methods else logging.INFO, "Skipped %s: %s", name, error)

    rows = [
        {
            "method": name,
            "k": len(chosen),
            "coverage_1": coverage_curve(network, chosen, 1, way)[-1],
            "coverage_2": coverage_curve(network, chosen, 2, way)[-1],
            "density": density(network, chosen),
            "communities": groups_reached(communities, chosen),
            **cascade.spread(chosen, np.ones(network.node_count), simulations, seed).figures,
        }
        for name, chosen in lists.items()
    ]
    details: dict[str, Any] = {
        "communities": communities.drop_nulls().n_unique(),
        "chosen": {name: network.ids.gather(chosen).to_list() for name, chosen in lists.items()},
    }
    details |= {"skipped": skipped} if skipped else {}
    details |= {"approximate": True} if approximate else {}
    return Table(network, pl.DataFrame(rows), details=details)


def _entries(methods: Sequence[str | Selection], with_top: bool) -> dict[str, str | Selection]:
    """What to compare, by the name of its row. Two results of `mmr` are `mmr` and `mmr 2`."""
    known = methods_in(selection, Selection)
    asked = [m.replace("_", "-") if isinstance(m, str) else m for m in methods]
    entries: dict[str, str | Selection] = {}
    uses: Counter[str] = Counter()
    for entry in dict.fromkeys(
        asked or [n for n, m in known.items() if with_top or m is not selection.top]
    ):
        if isinstance(entry, Selection):
            name = made_by(entry, "result")
        elif not isinstance(entry, str):
            raise UsageError(
                f"A {type(entry).__name__} is neither a method's name nor a Selection."
            )
        elif (name := entry) not in known:
            raise UsageError(f"There is no selection method {name!r}.", suggest(name, known))
        uses[name] += 1
        entries[name if uses[name] == 1 else f"{name} {uses[name]}"] = entry
    return entries


def _run(
    selector: Callable[..., Selection], network: Network, options: Mapping[str, Any]
) -> Selection:
    parameters = declared(selector)
    taken = {key: v for key, v in options.items() if key in parameters and v is not None}
    return selector(network, **taken)


def _positions(network: Network, result: Selection, name: str) -> Array:
    """A selection may come from another network, as long as this one has its nodes."""
    ranks = resolver(network, result)()[0]
    if missing := len(result.positions) - ranks.count():
        raise InputError(f"The network lacks {missing:,} of the nodes that {name} chose.")
    return ranks.arg_sort(nulls_last=True).head(ranks.count()).to_numpy().astype(np.int64)
