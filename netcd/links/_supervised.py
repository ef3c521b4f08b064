"""Supervised link prediction, trained on edges held out from its features."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.core.parameters import Seed
from netcd.errors import UndefinedError
from netcd.executor import map_chunks, running, spans
from netcd.features import attribute_matrix
from netcd.features.options import Impute, Patterns, Scale
from netcd.linalg.blas import one_thread
from netcd.linalg.ordering import first_mentions, in_order, joined, places, taken
from netcd.links._common_neighbors import resource_allocation
from netcd.links._holdout import Predicted, Split, Splitter
from netcd.links._leakage import without_leaks
from netcd.links._negative_samples import non_edges
from netcd.links._pair_features import AttributeSimilarity, PairFeatures
from netcd.links._predictor import predictor
from netcd.links._preferential_attachment import preferential_attachment
from netcd.links._scorer import FEWER_SOURCES, Eligible, Pairs, Scorer


class Ensemble:
    """Boosted trees tell edges from the mass of non-edges. They are flat among the likeliest pairs,
    where random non-edges hardly ever fall, so a linear model puts those in order."""

    def __init__(self, evidence: Array, ends: Array, labels: Array, seed: int) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import StandardScaler

        self._trees = HistGradientBoostingClassifier(
            max_iter=80,
            max_depth=4,
            l2_regularization=10,
            monotonic_cst=[1] * evidence.shape[1] + [0] * ends.shape[1],
            early_stopping=False,
            class_weight="balanced",
            random_state=seed,
        )
        self._scaler = StandardScaler()
        self._line = LogisticRegression(class_weight="balanced", max_iter=1000)
        columns = np.c_[evidence, ends]
        with one_thread():  # threads add up in any order
            self._trees.fit(columns, labels)
            self._line.fit(self._scaler.fit_transform(np.arcsinh(columns)), labels)

    def chances(self, evidence: Array, ends: Array) -> Array:
        """Edge probabilities under balanced classes."""
        from scipy.special import expit

        columns = np.c_[evidence, ends]
        with one_thread():
            trees = self._trees.decision_function(columns)
        scaled = self._scaler.transform(np.arcsinh(columns))
        line = np.einsum("ij,j->i", scaled, self._line.coef_[0]) + self._line.intercept_
        return expit((trees + line) / 2)


_HIDDEN_SHARE = 0.1
_ENOUGH_EDGES, _MOST_EDGES, _MOST_SPLITS = 2_000, 20_000, 8
_NON_EDGES_EACH = 3
_SHORTLIST = 50
_SOURCES_AT_ONCE, _PAIRS_AT_ONCE = 256, 2**15


@predictor(weights="strength")
def learned(
    network: Network,
    *,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    predict: Predicted = None,
    seed: Seed = 0,
) -> Scorer:
    """Supervised link prediction from topological scores and node attributes.

    A tenth of the edges is hidden, the latest with ``time``, and a model learns to tell them
    from non-edges by the local scores, degrees, nearness by random walk, recent activity and
    ``attributes``. A score is the chance of an edge, were edges and non-edges equally common.

    Lists re-rank a shortlist: the best by resource allocation and preferential attachment, the
    sources of unanswered edges, and nodes with like attributes.

    >>> network = netcd.from_networkx(nx.les_miserables_graph())
    >>> len(netcd.links.learned(network, k=3).to_frame())
    3

    Lichtenwalter, Lussier and Chawla, New perspectives and methods in link prediction (2010).
    """
    random = np.random.default_rng(seed)
    state = int(random.integers(2**32))
    splitter, content = Splitter(network, predict), None
    whole = splitter.eligible(network)
    if attributes:
        attributes = without_leaks(network, attributes)
        matrix = attribute_matrix(network, attributes, scale=scale, impute=impute, centre=False)
        content = AttributeSimilarity.of(matrix.values, state)
    examples = [
        _examples(split, whole, PairFeatures(split.training, content, state), random)
        for split in _inner_splits(splitter, random)
    ]
    if not examples:
        raise UndefinedError(
            "The hidden edges join no new pair, so there is nothing to learn from.",
            "Use a predictor that needs no training, such as adamic-adar.",
        )
    evidence, ends, labels = map(np.concatenate, zip(*examples, strict=True))
    blend = Ensemble(evidence, ends, labels, state)
    return _Model(network, whole, PairFeatures(network, content, state), blend)


def _inner_splits(splitter: Splitter, random: np.random.Generator) -> Iterator[Split]:
    """A small network is split several times, to give enough examples."""
    count = len(splitter.pairs[0])
    rounds = min(ceil(_ENOUGH_EDGES / max(1, count * _HIDDEN_SHARE)), _MOST_SPLITS)
    splits: Iterator[Split]
    if splitter.timed:
        splits = (splitter.by_time(share * _HIDDEN_SHARE) for share in (1, 2))
    else:
        splits = islice(splitter.at_random(_HIDDEN_SHARE, random), rounds)
    return (split for split in splits if len(split.sources))


def _examples(
    split: Split, whole: Eligible, features: PairFeatures, random: np.random.Generator
) -> tuple[Array, Array, Array]:
    edges = np.array([split.sources, split.targets])
    edges = edges[:, random.permutation(edges.shape[1])[:_MOST_EDGES]]
    others = non_edges(split.classes(whole), np.tile(edges, _NON_EDGES_EACH), random)
    pairs = np.c_[edges, others]
    return *features.of(*pairs), np.arange(pairs.shape[1]) < edges.shape[1]


def _popular_for_newcomers(network: Network, kind: Array) -> csr_array:
    """Preferential attachment proposes nothing to a node without edges."""
    order = np.lexsort((-network.in_degrees, kind))
    popular = np.zeros(len(kind), bool)
    popular[order[places(kind[order]) < _SHORTLIST]] = True
    alone = network.out_degrees + network.in_degrees == 0
    return csr_array(alone[:, None]) @ csr_array(popular[None, :])


class _Model(Scorer):
    """`pairs` scores any pair. In `rows` and `best`, those not proposed are at the floor."""

    def __init__(
        self, network: Network, whole: Eligible, features: PairFeatures, blend: Ensemble
    ) -> None:
        self.symmetric = not network.directed
        self._whole, self._features, self._blend = whole, features, blend
        cheap = resource_allocation, preferential_attachment
        views = dict.fromkeys([network, network.undirected])
        self._proposers = [score.scorer(view) for score in cheap for view in views]
        self._hints = network.transpose.astype(bool)  # unreciprocated edges
        self._hints = self._hints + _popular_for_newcomers(network, whole.kind)
        if features.content:
            self._hints = self._hints + features.content.alike(_SHORTLIST)

    def pairs(self, sources: Array, targets: Array) -> Array:
        def score(start: int, stop: int) -> Array:
            return self._blend.chances(*self._features.of(sources[start:stop], targets[start:stop]))

        return np.concatenate([[], *map_chunks(score, spans(len(sources), _PAIRS_AT_ONCE))])

    def rows(self, sources: Array) -> Array:
        distinct, row = np.unique(sources, return_inverse=True)
        found, targets, scores = self._shortlisted(distinct, _SHORTLIST, self._whole)
        block = np.zeros((len(distinct), len(self._whole.kind)))
        block[np.searchsorted(distinct, found), targets] = scores
        return block[row]

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        def choose(start: int, stop: int) -> Pairs:
            some = sources[start:stop]
            with running(threads=1):  # already inside a parallel task
                found, targets, scores = self._shortlisted(some, max(k, _SHORTLIST), eligible)
            order = np.argsort(some)
            turns = order[np.searchsorted(some, found, sorter=order)]
            turns, targets, scores = in_order((turns, targets, scores), by_source=True)
            return taken((some[turns], targets, scores), places(turns) < k)

        chunks = spans(len(sources), _SOURCES_AT_ONCE)
        return joined(*map_chunks(choose, chunks, description="Scoring", hint=FEWER_SOURCES))

    def _shortlisted(self, sources: Array, length: int, eligible: Eligible) -> Pairs:
        proposed = [scorer.best(sources, length, eligible) for scorer in self._proposers]
        pairs = joined(*proposed, self._hinted(sources, eligible))
        sources, targets, _ = taken(pairs, first_mentions(*pairs[:2], directed=True))
        return sources, targets, self.pairs(sources, targets)

    def _hinted(self, sources: Array, eligible: Eligible) -> Pairs:
        rows, targets = (self._hints[sources] > eligible.known[sources]).nonzero()
        sources = sources[rows]
        allowed = eligible.targets[eligible.kind[sources], targets] & (sources != targets)
        return taken((sources, targets, np.zeros(len(rows))), allowed)
