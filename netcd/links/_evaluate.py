"""Hold-out evaluation of link predictors."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from datetime import date
from itertools import islice, repeat
from typing import Annotated, Any

import numpy as np
import polars as pl

from netcd.core.logs import muted
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.errors import UndefinedError, UsageError
from netcd.executor import tracking
from netcd.features.node_sets import NodeSet, nodes_among
from netcd.features.options import Patterns
from netcd.links._evaluation_fold import Fold
from netcd.links._holdout import Predicted, Splitter
from netcd.links._metrics import GRID, RANKING, SEPARATION
from netcd.links._predictor_specs import parse_predictors
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Evaluation

log = logging.getLogger(__name__)

MEASURES = (*SEPARATION, *RANKING)

_USUAL = ("common-neighbors", "jaccard", "adamic-adar", "resource-allocation")
_REPEATS = 5

Methods = Annotated[
    Sequence[str],
    Help(
        "A predictor, with any options, as in katz:beta=0.01. By default four local scores.",
        flag="method",
        metavar="METHOD",
        takes="predictor",
    ),
]
Holdout = Annotated[
    float,
    Help(
        f"The share of edges to hide: at random, or with {arg('time')} the latest.",
        above=0,
        below=1,
    ),
]
SplitAt = Annotated[
    str | float | date | None,
    Help(f"With {arg('time')}, hide the edges from this moment on.", metavar="TIME"),
]
Repeats = Annotated[
    int | None, Help(f"How many splits to average: {_REPEATS} at random, 1 by time.", at_least=1)
]
Length = Annotated[int, Help("Cutoff of the ranking metrics.", at_least=1)]
Relevant = Annotated[
    Sequence[str],
    Help(
        "Only hidden edges that meet this are hits, as in 'rating >= 4'.",
        metavar="CONDITION",
        takes="condition",
    ),
]
Sources = Annotated[
    Sequence[str],
    NodeSet("Judge the lists of these nodes only: nodes, a label or where:CONDITION.", limits=True),
]
Samples = Annotated[
    int, Help("Rank candidates for at most this many sources per split.", at_least=1)
]


@Facts(
    title="Links: evaluate",
    table=("Predictors", "Higher is better, and an AUC of 0.5 is a coin's toss."),
    chart="predictors",
)
@method(weights="signed")
def evaluate(
    network: Network,
    *,
    methods: Methods = (),
    attributes: Patterns = (),
    holdout: Holdout = 0.1,
    split_at: SplitAt = None,
    repeats: Repeats = None,
    k: Length = 10,
    predict: Predicted = None,
    relevant: Relevant = (),
    sources: Sources = (),
    samples: Samples = 1000,
    seed: Seed = 0,
) -> Evaluation:
    """Hold-out evaluation of link predictors, beside a popularity baseline.

    AUC and average precision compare test edges with random non-edges of equal total weight. Hits,
    MRR, precision, recall, NDCG and lift judge each source's ranking of all its unseen candidates,
    averaged over the orders of equal scores. All methods get the same splits.

    >>> network = netcd.from_networkx(nx.les_miserables_graph())
    >>> result = netcd.links.evaluate(network, methods=["adamic-adar"], repeats=2)
    >>> result.summary["auc"]["adamic-adar"] > 0.8
    True

    Lü and Zhou, Link prediction in complex networks: a survey (2011).
    """
    splitter = Splitter(network, predict, relevant)
    if split_at is not None and not splitter.timed:
        raise UsageError(
            f"{arg('split_at')} needs the time of each edge.", f"Add {arg('time', 'COLUMN')}."
        )
    fits = parse_predictors(methods or _USUAL, splitter, seed, attributes)
    among = nodes_among(network, sources) if sources else None
    whole = splitter.eligible(network)
    latest = splitter.by_time(holdout, split_at) if splitter.timed else None
    repeats = repeats or (1 if latest else _REPEATS)
    hiding, random = np.random.default_rng(seed).spawn(2)
    splits = repeat(latest) if latest else splitter.at_random(holdout, hiding)

    outcomes, sizes, estimated = [], [], False
    with tracking("Evaluating", repeats * len(fits), f"Lower {arg('repeats')}.") as advance:
        for split in islice(splits, repeats):
            if not (trial := Fold.of(whole, split, among, samples, random)):
                continue
            with_hits = np.count_nonzero(np.diff(trial.hits.indptr))
            sizes.append([len(split.sources), trial.size, with_hits, len(trial.ranked)])
            for fit in fits.values():
                with muted() if len(sizes) > 1 else nullcontext():  # a method's notes, once
                    outcomes.append(trial.measure(scorer := fit(trial.training), k))
                estimated |= "approximate" in scorer.details
                del scorer  # or it would be held while the next is fitted
                advance(1)
    if not sizes:
        raise UndefinedError(
            "No held-out edge is a new pair that counts as a hit.",
            f"Raise {arg('holdout')}, or check {arg('relevant')} and {arg('sources')}."
            if split.reached.all()
            else f"Leave out {arg('around')} and {arg('largest_component')}, under which only the "
            "nodes that stay within reach are judged.",
        )
    if len(sizes) < repeats:
        log.warning("%d of %d splits had no test edges.", repeats - len(sizes), repeats)

    figures, curves = (
        np.reshape(part, (len(sizes), len(fits), *part[0].shape))
        for part in zip(*outcomes, strict=True)
    )
    frame = pl.DataFrame({"method": list(fits)} | dict(_columns(figures)))
    counts = np.array(sizes).mean(axis=0).round().astype(int).tolist()
    details = {name: dict(frame.select("method", name).iter_rows()) for name in MEASURES} | {
        "split": "time" if latest else "random",
        "repeats": len(sizes),
        "k": k,
        **dict(zip(("held_out", "pairs_scored", "sources", "sources_ranked"), counts, strict=True)),
        **({"split_at": latest.moment} if latest else {}),
        **({"approximate": True} if estimated else {}),
    }
    _describe(details)
    true, precision = curves.mean(axis=0).swapaxes(0, 1)
    return Evaluation(
        network,
        frame,
        _curve(list(fits), "false_positive_rate", "true_positive_rate", true),
        _curve(list(fits), "recall", "precision", precision),
        details=details,
    )


def _columns(figures: Array) -> Iterator[tuple[str, Array]]:
    """`figures` is splits by methods by measures."""
    yield from zip(MEASURES, figures.mean(axis=0).T, strict=True)
    if len(figures) > 1:
        yield from zip((f"{m}_sd" for m in MEASURES), figures.std(axis=0, ddof=1).T, strict=True)


def _curve(names: list[str], x: str, y: str, values: Array) -> pl.DataFrame:
    return pl.DataFrame(
        {"method": np.repeat(names, len(GRID)), x: np.tile(GRID, len(names)), y: values.ravel()}
    )


def _describe(details: Mapping[str, Any]) -> None:
    way = f"from {details['split_at']} on" if "split_at" in details else "at random"
    times = f", {details['repeats']} times" if details["repeats"] > 1 else ""
    log.info("Held out %s pairs %s%s.", f"{details['held_out']:,}", way, times)
    ranked, sources = details["sources_ranked"], details["sources"]
    some = f"a sample of {ranked:,} of " if ranked < sources else ""
    log.info("Judged the best %d for %s%s sources.", details["k"], some, f"{sources:,}")
