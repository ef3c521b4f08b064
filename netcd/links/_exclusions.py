"""The nodes that one request rules out, for every source or for some."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.construct.names import labels_on
from netcd.core.lookup import _expanded
from netcd.core.network import Array, Network
from netcd.core.parameters import as_argument, inline_or_file, names_file
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET
from netcd.errors import UsageError
from netcd.features.node_sets import nodes_in_any
from netcd.linalg.ordering import NO_PAIRS
from netcd.links._cache import per_network
from netcd.links._candidates import Narrowed
from netcd.links._pairs import _read
from netcd.links._request import Excluded
from netcd.links._scorer import Best, Eligible, Pairs, Scorer
from netcd.mentions import arg

log = logging.getLogger(__name__)

_MOST_ON_RECORD = 20
_TEXT, _AT = "text", "at"
_NO_TEXTS = pl.DataFrame(schema={SOURCE: pl.String, TARGET: pl.String})


@dataclass(frozen=True)
class Exclusions:
    everywhere: Array
    """A mask of the nodes that no source gets."""
    sources: Array
    targets: Array

    @classmethod
    def of(cls, network: Network, exclude: Excluded) -> "Exclusions":
        """A node that the network lacks cannot be suggested anyway, and so is no mistake."""
        if isinstance(exclude, Mapping):
            sets, nodes, pairs = list[str](), list[str](), _pairs_in(exclude)
        else:
            sets, nodes, pairs = _sorted_out(network, exclude)
        texts = pl.concat([pl.Series(nodes, dtype=pl.String), *pairs]).unique(maintain_order=True)
        found = _matches(network, texts.alias(_TEXT))
        if len(unknown := texts.filter(~texts.is_in(found[_TEXT].implode()))):
            count = f"{len(unknown):,}"
            log.info("Excluded nodes that the network lacks: %s, such as %r.", count, unknown[0])
        everywhere = nodes_in_any(network, sets)
        if nodes:
            everywhere[found.filter(pl.col(_TEXT).is_in(nodes))[_AT].to_numpy()] = True
        for end in (SOURCE, TARGET):
            pairs = pairs.join(found, left_on=end, right_on=_TEXT).drop(end).rename({_AT: end})
        return cls(everywhere, *(pairs[end].to_numpy() for end in (SOURCE, TARGET)))

    def cover(self, sources: Array, targets: Array) -> Array:
        """A mask of the pairs that are ruled out."""
        listed = np.isin(sources << 32 | targets, self.sources << 32 | self.targets)
        marked: Array = self.everywhere[targets] | listed
        return marked

    def narrowed(self, eligible: Eligible, sources: Array, *, both_ways: bool = False) -> Eligible:
        """It holds for these sources alone, so that a few of them cost little."""
        known = eligible.known
        if (asked := np.isin(self.sources, sources)).any():
            own = known[sources].tocoo()
            rows, columns = self.sources[asked], self.targets[asked]
            if both_ways:
                rows, columns = np.r_[rows, columns], np.r_[columns, rows]
            ends = np.r_[sources[own.row], rows], np.r_[own.col, columns]
            places = tuple(end.astype(np.int32) for end in ends)
            known = csr_array((np.ones(len(ends[0]), bool), places), shape=known.shape)
        targets = eligible.targets & ~self.everywhere
        return Narrowed(eligible.kind, targets, known, eligible.targets, self.everywhere)


class Excluding(Scorer):
    """A scorer whose lists pass over the exclusions, and so keep their length."""

    def __init__(self, scorer: Scorer, exclusions: Exclusions, *, undirected: bool) -> None:
        self._scorer, self._exclusions, self._undirected = scorer, exclusions, undirected

    def __getattribute__(self, name: str) -> Any:
        """All but the choice of pairs is the scorer's own."""
        if name in ("best", "for_best_overall", "_scorer", "_exclusions", "_undirected"):
            return super().__getattribute__(name)
        return getattr(self._scorer, name)

    def rows(self, sources: Array) -> Array:
        return self._scorer.rows(sources)

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        return self._scorer.best(sources, k, self._exclusions.narrowed(eligible, sources))

    def for_best_overall(self, sources: Array, k: int, eligible: Eligible) -> tuple[Array, Best]:
        """An undirected pair is listed from either end, so what is excluded may be its source."""
        exclusions, kept = self._exclusions, sources
        allowed = exclusions.narrowed(eligible, sources, both_ways=self._undirected)
        if self._undirected:
            offered = eligible.targets[np.unique(eligible.kind[sources])].any(axis=0)
            kept = sources[~(offered & exclusions.everywhere)[sources]]
        if not len(kept):
            return sources, lambda *_: NO_PAIRS
        kept, best = self._scorer.for_best_overall(kept, k, allowed)
        return kept, lambda some, length, _: best(some, length, allowed)


def on_record(exclude: Any) -> Any:
    """What can be typed again stays. Data goes by the name of its type, as other arguments do."""
    return "list" if isinstance(exclude, Mapping) or len(exclude) > _MOST_ON_RECORD else exclude


def _pairs_in(by_source: Mapping[Any, Any]) -> pl.DataFrame:
    rows = []
    for source, targets in by_source.items():
        several = isinstance(targets, Iterable) and not isinstance(targets, str)
        listed = targets if several else () if targets is None else [targets]
        rows += [(_text(source), _text(target)) for target in listed]
    return pl.DataFrame(rows, _NO_TEXTS.schema, orient="row")


def _text(node: object) -> str:
    if isinstance(node, Iterable) and not isinstance(node, str):
        raise UsageError(
            f"{arg('exclude')} holds a {type(node).__name__} in place of a node.",
            "Give a list of nodes, or a dict from each source to a list of nodes.",
        )
    return as_argument(node)


def _sorted_out(
    network: Network, exclude: Sequence[object]
) -> tuple[list[str], list[str], pl.DataFrame]:
    """Labels and conditions, single nodes, and the pairs of files that hold pairs."""
    sets, nodes, pairs = [], [], [_NO_TEXTS]
    keys, labels = network.nodes[KEY], _labels(network)
    for text in map(_text, exclude):
        if text.startswith(("where:", "label:")) or (text in labels and text not in keys):
            sets.append(text)
        elif not names_file(text) or text in keys:
            nodes.append(str(text))
        elif content := inline_or_file(text).strip():
            header = re.split(r'[,;\t"\s]+', content.partition("\n")[0].casefold())
            if {"source", "target"} <= set(header):
                pairs.append(_read(text[1:], header=True).select(SOURCE, TARGET))
            else:
                nodes += _expanded(text, keys)
    return sets, nodes, pl.concat(pairs)


def _matches(network: Network, texts: pl.Series) -> pl.DataFrame:
    """Every node that each text could stand for, by the spellings that `Network.find` takes."""
    spellings, lower_case = _spellings(network)
    found = _looked_up(spellings, texts, texts)
    rest = texts.filter(~texts.is_in(found[_TEXT].implode()))
    return pl.concat([found, _looked_up(lower_case, rest, rest.str.to_lowercase())])


def _looked_up(table: pl.DataFrame, texts: pl.Series, spelled: pl.Series) -> pl.DataFrame:
    first = table[_TEXT].search_sorted(spelled, "left").to_numpy().astype(np.int64)
    counts = table[_TEXT].search_sorted(spelled, "right").to_numpy() - first
    which = np.repeat(np.arange(len(texts)), counts)
    rows = (first - counts.cumsum() + counts)[which] + np.arange(len(which))
    return pl.DataFrame([texts.gather(which), table[_AT].gather(rows)])


@per_network
def _spellings(network: Network) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Sorted texts with their nodes' positions: as written, and then names in lower case."""
    nodes, at = network.nodes, pl.int_range(network.node_count, eager=True)
    names = nodes[KEY].clear(len(at)) if network.names is None else network.names

    def table(spelled: pl.Series) -> pl.DataFrame:
        return pl.DataFrame({_TEXT: spelled, _AT: at}).drop_nulls()

    known = table(network.ids)
    for spelled in (nodes[KEY], nodes[LABEL] + ":" + nodes[KEY], names):
        known = pl.concat([known, table(spelled).join(known, _TEXT, "anti")])
    return known.sort(_TEXT).rechunk(), table(names.str.to_lowercase()).sort(_TEXT).rechunk()


@per_network
def _labels(network: Network) -> frozenset[str]:
    return frozenset(labels_on(network.nodes))
