"""Parsing of predictor specifications, such as `katz:beta=0.01`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from netcd import links
from netcd.core.network import Array, Network
from netcd.core.option_text import options_in
from netcd.core.parameters import declared
from netcd.embeddings._vectors import embedding_methods, is_method
from netcd.errors import UsageError, suggest
from netcd.links import _embedding
from netcd.links._holdout import Splitter
from netcd.links._leakage import without_leaks
from netcd.links._scorer import Scorer
from netcd.method import methods_in
from netcd.results import Embedding

Fit = Callable[[Network], Scorer]

POPULARITY = "popularity"


class Popularity(Scorer):
    """Every source is offered the nodes with most edges of the kind that is predicted."""

    def __init__(self, splitter: Splitter, network: Network) -> None:
        sources, targets = splitter.pairs_in(network)
        ends = targets if network.directed else np.r_[sources, targets]
        self._counts = np.bincount(ends, minlength=network.node_count).astype(np.float64)

    def rows(self, sources: Array) -> Array:
        return np.tile(self._counts, (len(sources), 1))

    def pairs(self, sources: Array, targets: Array) -> Array:
        return self._counts[targets]


def parse_predictors(
    texts: Sequence[str], splitter: Splitter, seed: int, attributes: Sequence[str]
) -> dict[str, Fit]:
    """By the name of its row: a method's own, or the text in full where it is given twice."""
    known = {name: m.scorer for name, m in methods_in(links).items() if hasattr(m, "scorer")}
    embeddings = {name: made for name, made in embedding_methods().items() if name not in known}
    known |= embeddings
    texts = [str(text).strip() for text in texts]
    names = {text: text.partition(":")[0].strip().lower().replace("_", "-") for text in texts}
    fits: dict[str, Fit] = {}
    for text, name in names.items():
        if name == POPULARITY and ":" not in text:
            continue
        if name not in known:
            raise UsageError(f"There is no link predictor {name!r}.", suggest(name, known))
        parameters = declared(known[name])
        shared = {"seed": seed, "predict": splitter.predict, "attributes": attributes}
        options: dict[str, Any] = {key: value for key, value in shared.items() if key in parameters}
        options |= options_in(name, text.partition(":")[2], parameters)
        if options.get("attributes"):
            options["attributes"] = without_leaks(splitter.network, options["attributes"])
        if known[name] is vars(links.embedding)["scorer"]:
            _require_a_method(str(options.get("embedding", parameters["embedding"].default)))
        for needed in (key for key, p in parameters.items() if p.required and key not in options):
            raise UsageError(f"{name} needs its {needed}.", f"Write {name}:{needed}=VALUE.")
        alone = ":" not in text or list(names.values()).count(name) == 1
        fit = partial(known[name], **options)
        fits[name if alone else text] = partial(_by_vectors, fit) if name in embeddings else fit
    return fits | {POPULARITY: partial(Popularity, splitter)}


def _by_vectors(embed: Callable[[Network], Embedding], network: Network) -> Scorer:
    return _embedding.embedding.scorer(network, embedding=embed(network))


def _require_a_method(embedding: str) -> None:
    if not is_method(embedding):
        raise UsageError(
            f"{embedding!r} is no embedding method, and stored vectors cannot be evaluated: made "
            "from all the edges, they would give the hidden ones away.",
            f"{suggest(embedding, embedding_methods())} A method is fitted anew for each split.",
        )
