"""Diversified re-ranking of each source's list by a selection method."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, cast, get_type_hints

import numpy as np
import polars as pl

from netcd import selection
from netcd.communities._grouping import groups_of, numbered
from netcd.core.logs import muted
from netcd.core.network import Array, Network
from netcd.core.parameters import declared
from netcd.core.tables import DEFAULT_TYPE, KEY, LABEL, SOURCE, TARGET, TYPE
from netcd.embeddings._vectors import node_vectors
from netcd.errors import UsageError, suggest
from netcd.executor import no_progress, running, tracking
from netcd.features.rows import as_array
from netcd.linalg.ordering import Pairs, places, taken
from netcd.links._scorer import Eligible, Scorer
from netcd.mentions import arg
from netcd.method import methods_in
from netcd.results import Embedding, Selection

_LONGER = 5
_LISTED, _NEAR = "Listed", "Near"


class Diversifier:
    """The method sees a list's nodes and their edges. Groups and vectors are found once for all."""

    def __init__(self, network: Network, name: str, attributes: Sequence[str]) -> None:
        known = methods_in(selection)
        if (spelled := name.replace("_", "-")) not in known:
            raise UsageError(f"There is no selection method {name!r}.", suggest(name, known))
        self._network, self._method = network, known[spelled]
        if get_type_hints(self._method)["return"] is not Selection:
            raise UsageError(
                f"The method {name!r} chooses no nodes.", f"Try {arg('diversify', 'mmr')}."
            )
        takes = declared(self._method)
        self._groups = self._vectors = None
        if "groups" in takes:
            self._groups = numbered(groups_of(network, takes["groups"].default))
        if "embedding" in takes and attributes:
            self._vectors = node_vectors(network, attributes).values

    def best(self, scorer: Scorer, sources: Array, k: int, eligible: Eligible) -> Pairs:
        """As `Scorer.best`, in the order of choice."""
        if self._vectors is None and "embedding" in declared(self._method):
            self._vectors = scorer.vectors
        pairs = scorer.best(sources, min(_LONGER * k, self._network.node_count), eligible)
        rows = np.fromiter(self._chosen_rows(pairs, k), np.int64)
        return taken(pairs, rows)

    def _chosen_rows(self, pairs: Pairs, k: int) -> Iterator[int]:
        sources, targets, scores = pairs
        starts = np.flatnonzero(places(sources) == 0).tolist()
        with (
            tracking("Diversifying", len(starts)) as advance,
            muted(),
            running(progress=no_progress),
        ):
            for start, stop in pairwise([*starts, len(sources)]):
                chosen = self._choose(targets[start:stop], scores[start:stop], k)
                # Where a method stops early, the best of the rest fill the list.
                order = list(dict.fromkeys([*chosen, *range(stop - start)]))
                yield from (start + place for place in order[:k])
                advance(1)

    def _choose(self, listed: Array, scores: Array, k: int) -> list[int]:
        if len(listed) == 1:
            return [0]
        members, edges = self._surroundings(listed)
        relevance = np.zeros(len(members))
        relevance[: len(listed)] = scores - min(0.0, scores.min())
        place = pl.int_range(pl.len())
        nodes = pl.DataFrame({"relevance": relevance}).with_columns(
            pl.when(place < len(listed))
            .then(pl.lit(_LISTED))
            .otherwise(pl.lit(_NEAR))
            .alias(LABEL),
            place.cast(pl.String).str.zfill(10).alias(KEY),
        )
        options: dict[str, Any] = {"relevance": "property:relevance", "among": f"label:{_LISTED}"}
        if "exact" in declared(self._method):
            options["exact"] = True
        if self._groups is not None:
            nodes = nodes.with_columns(group=self._groups[members])
            options["groups"] = "property:group"
        part = Network(nodes, edges, self._network.directed, weight_column="strength")
        if self._vectors is not None:
            options["embedding"] = Embedding(part, as_array(self._vectors[members]))
        chosen = cast(Selection, self._method(part, k=min(k, len(listed)), **options))
        return list(chosen.positions.tolist())

    def _surroundings(self, listed: Array) -> tuple[Array, pl.DataFrame]:
        """The listed nodes, then their neighbours, and the listed nodes' edges by those places."""
        network = self._network
        expanded = listed if self._vectors is None else listed[:0]  # vectors stand in for edges
        out, into = network.adjacency[expanded].tocoo(), network.transpose[expanded].tocoo()
        members = np.r_[listed, np.setdiff1d(np.r_[out.col, into.col], listed)]
        order = members.argsort()
        heads, tails = (order[members.searchsorted(m.col, sorter=order)] for m in (out, into))
        once = (out.row <= heads) | network.directed
        arriving = (tails >= len(listed)) & network.directed
        edges = pl.DataFrame(
            {
                SOURCE: np.r_[out.row[once], tails[arriving]].astype(np.uint32),
                TARGET: np.r_[heads[once], into.row[arriving]].astype(np.uint32),
                "strength": np.r_[out.data[once], into.data[arriving]],
            }
        )
        return members, edges.with_columns(
            pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE)
        )
