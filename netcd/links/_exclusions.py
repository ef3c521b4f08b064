"""The nodes that one request rules out, for every source or for some."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.core.parameters import as_argument
from netcd.core.tables import SOURCE, TARGET
from netcd.errors import UsageError
from netcd.features.listed_nodes import AT, TEXT, excluded_matches, holds_pairs, nodes_excluded
from netcd.linalg.ordering import NO_PAIRS
from netcd.links._candidates import Narrowed
from netcd.links._pairs import read_pairs
from netcd.links._request import Excluded
from netcd.links._scorer import Best, Eligible, Pairs, Scorer
from netcd.mentions import arg

_MOST_ON_RECORD = 20
_NO_TEXTS = pl.DataFrame(schema={SOURCE: pl.String, TARGET: pl.String})


@dataclass(frozen=True)
class Exclusions:
    everywhere: Array
    """A mask of the nodes that no source gets."""
    sources: Array
    targets: Array

    @classmethod
    def of(cls, network: Network, exclude: Excluded) -> "Exclusions":
        if isinstance(exclude, Mapping):
            others, pairs = list[str](), _pairs_in(exclude)
        else:
            others, pairs = _sorted_out(network, exclude)
        everywhere = nodes_excluded(network, others)
        if not pairs.height:
            return cls(everywhere, *np.empty((2, 0), np.int64))
        found = excluded_matches(network, pl.concat([*pairs]))
        for end in (SOURCE, TARGET):
            pairs = pairs.join(found, left_on=end, right_on=TEXT).drop(end).rename({AT: end})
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


def _sorted_out(network: Network, exclude: Sequence[object]) -> tuple[list[str], pl.DataFrame]:
    """What holds for every source, and the pairs of files that hold pairs."""
    others, pairs = [], [_NO_TEXTS]
    for text in map(_text, exclude):
        if holds_pairs(network, text):
            pairs.append(read_pairs(text[1:], header=True).select(SOURCE, TARGET))
        else:
            others.append(text)
    return others, pl.concat(pairs)
