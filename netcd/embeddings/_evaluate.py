"""Evaluation of embeddings by node classification, as in the DeepWalk paper."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl

from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.plurals import having
from netcd.embeddings._vectors import is_method, node_vectors, takes_attributes
from netcd.errors import UndefinedError, UsageError
from netcd.executor import map_chunks, tracking
from netcd.features.classes import Memberships, concealing, f1_scores, known_values
from netcd.features.fitting import MOST_ITERATIONS, Cost, fitting, narrow_indices
from netcd.features.options import Patterns
from netcd.features.references import ReferenceHelp
from netcd.features.rows import Values, squared_lengths
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Embedding, Table
from netcd.results.base import made_by

log = logging.getLogger(__name__)

BASELINE = "most-frequent"

_SHARES = (0.1, 0.5, 0.9)
_MEASURES = ("micro_f1", "macro_f1")

Classes = Annotated[
    str,
    ReferenceHelp(
        "The node property that holds the class, or a list of classes.",
        metavar="PROPERTY",
        to_methods=False,
    ),
]
Embeddings = Annotated[
    Sequence[str | Embedding],
    ReferenceHelp(
        "An embedding method, or the node property that holds a vector. By default the "
        f"{arg('attributes')} themselves are judged.",
        flag="embedding",
        metavar="NAME",
        to_methods=is_method,
    ),
]
Labelled = Annotated[
    Sequence[float],
    Help("Training share of the nodes: by default 0.1, 0.5 and 0.9.", above=0, below=1),
]
Repeats = Annotated[int, Help("How many random splits to average.", at_least=1)]
Classifier = Annotated[Literal["logistic", "svm"], Help("The one-vs-rest classifier.")]


@Facts(
    title="Embeddings: evaluate",
    table=("Embeddings", "The higher its scores, the more an embedding tells."),
    chart="embeddings",
)
@method(weights="signed")
def evaluate(
    network: Network,
    *,
    classes: Classes,
    embeddings: Embeddings = (),
    attributes: Patterns = (),
    labelled: Labelled = _SHARES,
    repeats: Repeats = 10,
    classifier: Classifier = "logistic",
    cost: Cost = 1.0,
    seed: Seed = 0,
) -> Table:
    """Evaluate embeddings by node classification, beside a majority baseline.

    One-vs-rest linear models are trained on a random share of the nodes. Each test node gets its k
    likeliest classes, where k is how many it has. Micro-F1 pools all predictions, and with one
    class a node it is the accuracy; Macro-F1 is the mean over the classes. All embeddings get the
    same splits.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> f1 = netcd.embeddings.evaluate(network, classes="club", embeddings=["pca"], repeats=1)
    >>> sorted(set(f1.to_frame()["embedding"]))
    ['most-frequent', 'pca']

    Perozzi, Al-Rfou and Skiena, DeepWalk: online learning of social representations (2014).
    """
    column = known_values(network, classes)
    held = Memberships.of(column).held
    nodes = np.flatnonzero(held.any(axis=1))
    if held.shape[1] < 2 or len(nodes) < 2:
        raise UndefinedError(f"{column.name!r} must hold two classes or more, on several nodes.")
    if len(nodes) < network.node_count:
        log.info("%s no class, and will be left out.", having(len(held) - len(nodes), "node"))
    random = np.random.default_rng(seed)
    orders = [random.permutation(nodes) for _ in range(repeats)]
    shares = sorted(set(labelled or _SHARES))

    rows = []
    model = partial(_margins, classifier, cost)
    for name, values in _compared_embeddings(
        *concealing(network, [column.name], attributes), embeddings
    ):
        with fitting(), tracking(f"Evaluating {name}", len(shares) * repeats) as advance:
            for share in shares:
                figures = []
                for order in orders:
                    size = np.clip(round(share * len(order)), 1, len(order) - 1)
                    seen, unseen = np.sort(order[:size]), np.sort(order[size:])
                    if values is None:
                        scores = np.tile(held[seen].sum(axis=0), (len(unseen), 1))
                    else:
                        scores = model(values[seen], held[seen], values[unseen])
                    figures.append(_f1(held[unseen], scores))
                    advance(1)
                rows.append({"embedding": name, "labelled": share} | _averaged(figures))

    frame = pl.DataFrame(rows)
    parts = frame.partition_by("embedding")
    details: dict[str, Any] = {
        measure: {part["embedding"][0]: part[measure].to_list() for part in parts}
        for measure in _MEASURES
    }
    details |= {"labelled": shares, "repeats": repeats, "classes": held.shape[1]}
    return Table(network, frame, details=details)


def _compared_embeddings(
    network: Network, attributes: Sequence[str], embeddings: Sequence[str | Embedding]
) -> Iterator[tuple[str, Values | None]]:
    """The name of each row of the report, and its vectors. The baseline has none."""
    if not (embeddings or attributes):
        raise UsageError(
            "There are no vectors to evaluate.",
            f"Add {arg('embedding')} with a method or a property, as in "
            f"{arg('embedding', 'deepwalk')}.",
        )
    names = [BASELINE]
    chosen: Sequence[str | Embedding | None] = embeddings or [None]
    for embedding in chosen:
        handed = attributes if embedding is None or takes_attributes(embedding) else ()
        vectors = node_vectors(network, handed, embedding)
        if vectors.absence:
            log.warning("%s They count as zeros.", vectors.absence)
        name = embedding if isinstance(embedding, str) else "attributes"
        if isinstance(embedding, Embedding):
            name = made_by(embedding, "embedding")
        names.append(name)
        name = name if names.count(name) == 1 else f"{name} ({names.count(name)})"
        yield name, _stretched(vectors.values)
    yield BASELINE, None


def _stretched(values: Values) -> Values:
    """Short vectors grow by one factor to a median length of 1, or the penalty would erase them."""
    squares = squared_lengths(values)
    typical = np.median(squares[squares > 0]) if squares.any() else 1
    return values / np.sqrt(typical) if typical < 1 else values


def _margins(classifier: str, cost: float, seen: Values, held: Array, unseen: Values) -> Array:
    """For each unseen node and class, how far the node lies on that class's side."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    def margin(members: Array) -> Array:
        if members.all() or not members.any():
            return np.full(unseen.shape[0], np.inf if members[0] else -np.inf)
        # The dual solver draws from one generator that all threads share.
        kind = partial(LinearSVC, dual=False) if classifier == "svm" else LogisticRegression
        fitted = kind(C=cost, max_iter=MOST_ITERATIONS).fit(narrow_indices(seen), members)
        return np.asarray(fitted.decision_function(unseen))

    return np.column_stack(list(map_chunks(margin, [(members,) for members in held.T])))


def _f1(held: Array, scores: Array) -> tuple[float, float]:
    """Micro- and Macro-F1, when each node gets as many of its best classes as it has."""
    places = np.argsort(-scores, axis=1, kind="stable").argsort(axis=1)
    return f1_scores(held, places < held.sum(axis=1)[:, None])


def _averaged(figures: Sequence[tuple[float, float]]) -> dict[str, float]:
    row = {}
    for measure, values in zip(_MEASURES, np.transpose(figures), strict=True):
        row[measure] = float(values.mean())
        if len(values) > 1:
            row[f"{measure}_sd"] = float(values.std(ddof=1))
    return row
