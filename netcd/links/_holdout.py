"""Train/test splits of the edges, at random or by time, without leakage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.construct import times
from netcd.construct.conditions import edges_meeting
from netcd.construct.decay import decays_from
from netcd.construct.filters import restrict
from netcd.construct.metapath_syntax import MetapathStep, parse_metapath
from netcd.construct.metapaths import count_paths, settle_steps
from netcd.construct.names import has_label, require_known
from netcd.core.lookup import positions_in
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.core.tables import TYPE
from netcd.errors import UndefinedError, UsageError
from netcd.links._candidates import eligible
from netcd.links._scorer import Eligible
from netcd.mentions import arg

Predicted = Annotated[
    str | None,
    Help("The type of the edges to predict. Other types are only evidence.", metavar="TYPE"),
]


@dataclass(frozen=True)
class Split:
    """A network without some of its edges, and the distinct pairs that are to be found again."""

    training: Network
    sources: Array
    targets: Array
    moment: Any = None
    """Of a split by time: the first that is hidden."""

    def classes(self, whole: Eligible) -> Eligible:
        """The kinds of node in which a non-edge must match a hidden pair.

        By time, newcomers are a kind of their own: that they are listed at all tells of the future.
        """
        if self.moment is None:
            return whole
        seen = np.zeros(len(whole.kind), bool)
        seen[self.training.sources] = seen[self.training.targets] = True
        return Eligible(2 * whole.kind + seen, whole.targets.repeat(2, axis=0), whole.known)


@dataclass(frozen=True)
class Splitter:
    """Edges are hidden where they are stored, so a metapath is counted anew without them."""

    network: Network
    predict: str | None = None
    relevant: Sequence[str] = ()

    @cached_property
    def timed(self) -> bool:
        time = self._stored.projection.time
        return time is not None and time in self._stored.edges.columns

    def at_random(self, share: float, random: np.random.Generator) -> Iterator[Split]:
        """Endless splits that hide each pair once before any twice, to reduce variance.

        A pair goes as a whole: both directions, parallel edges, and those of other types.
        """
        pairs = _unordered(self._stored.sources, self._stored.targets)
        distinct = np.unique(pairs[self._pool])
        size = max(1, round(share * len(distinct)))
        while True:
            shuffled = random.permutation(distinct)
            for start in range(0, len(shuffled) - size // 2, size):
                chosen = shuffled.take(np.arange(start, start + size), mode="wrap")
                yield self._without(np.isin(pairs, chosen), self._stored)

    def by_time(self, share: float, moment: object = None) -> Split:
        """Edges of every type go from one moment on: this one, or the nearest to that share."""
        column = self._stored.edges[self._stored.projection.time or ""]
        dated = column.filter(self._pool).drop_nulls()
        if dated.n_unique() < 2:
            raise UndefinedError(
                f"The edges to predict do not differ in {column.name!r}, so none is later.",
                f"Leave out {arg('time')} to hold edges out at random.",
            )
        if moment is None:
            ticks = times.comparable(dated, dated[0])[0].to_numpy()
            _, firsts, counts = np.unique(ticks, return_index=True, return_counts=True)
            later = 1 - counts.cumsum()[:-1] / len(ticks)
            moment = dated[int(firsts[1 + np.abs(later - share).argmin()])]
        values, start = times.comparable(column, moment)
        hidden = (values >= start).fill_null(False).to_numpy()
        if hidden[self._pool].all() or not hidden[self._pool].any():
            side = "before" if hidden[self._pool].any() else "at or after"
            raise UndefinedError(
                f"No edge to predict lies {side} {moment}.", f"Check {arg('split_at')}."
            )
        stored = replace(
            self._stored, decay=decays_from(self._stored, values, np.array([start]))[0]
        )
        return replace(self._without(hidden, stored), moment=moment)

    def pairs_in(self, network: Network) -> tuple[Array, Array]:
        """The distinct pairs of the predicted kind in the whole network or a training one."""
        if self._derived:
            return self._distinct(network.sources, network.targets)
        stored = network.base or network
        return self._direct(stored, self._predictable(stored))

    def eligible(self, network: Network) -> Eligible:
        """In the whole network or a training one, the pairs that might be of the predicted kind."""
        usual = eligible(network, scores_ties=not self._derived)
        kind, known = usual.kind, usual.known
        joins = np.zeros((len(usual.targets),) * 2, bool)
        joins[*kind[np.array(self.pairs_in(self.network))]] = True
        if network.base is not None:
            ends = self._joined(network)
            direct = csr_array((np.ones(len(ends[0]), bool), ends), shape=known.shape)
            known = known + (direct if network.directed else direct + direct.T)
        joins = joins if network.directed else joins | joins.T
        return Eligible(kind, np.ascontiguousarray(joins[:, kind]), known)

    @cached_property
    def _steps(self) -> list[MetapathStep]:
        path = self.network.projection.metapath
        return (
            settle_steps(self._stored, parse_metapath(path)) if path and self.network.base else []
        )

    @property
    def _stored(self) -> Network:
        return self.network.base or self.network

    @cached_property
    def _positions(self) -> Array:
        """Where each stored node is in the network, or -1."""
        if self.network.base is None:
            return np.arange(self.network.node_count)
        return positions_in(self.network.nodes, self._stored.nodes)

    def _typed(self, stored: Network) -> Array:
        types = [self.predict] if self.predict else [step.type for step in self._steps]
        wanted = stored.edges[TYPE].cast(pl.String).is_in(types).to_numpy() if types else True
        return (stored.sources != stored.targets) & wanted

    def _predictable(self, stored: Network) -> Array:
        """The edges of the right type within the network: of a metapath, between its ends."""
        ends = self._positions[stored.sources], self._positions[stored.targets]
        marked = self._typed(stored) & (np.minimum(*ends) >= 0)
        if self._steps and self._steps[0].start != self._steps[-1].end:
            first = has_label(stored.nodes, self._steps[0].start).to_numpy()
            marked &= first[stored.sources] != first[stored.targets]
        return marked

    @cached_property
    def _derived(self) -> bool:
        """Whether it is a metapath's own pairs that are predicted, as no edge joins its ends."""
        return self.network.base is not None and not self._predictable(self._stored).any()

    @cached_property
    def _pool(self) -> Array:
        """The stored edges of which a share is hidden."""
        stored = self._stored
        if self.predict is not None:
            require_known("relationship type", [self.predict], set(stored.edges[TYPE].unique()))
        pool = self._typed(stored) if self._derived else self._predictable(stored)
        if not pool.any():
            raise UndefinedError("There is no edge between two nodes to hold out.")
        return pool

    @cached_property
    def _wanted(self) -> Array:
        if not self.relevant:
            return self._pool
        if self._derived:
            raise UsageError(
                f"{arg('relevant')} tests edges, and this metapath's pairs have no properties.",
                f"Use {arg('where_edge')}.",
            )
        return self._pool & edges_meeting(self._stored.edges, self.relevant).to_numpy()

    def _without(self, hidden: Array, stored: Network) -> Split:
        network, wanted = self.network, hidden & self._wanted
        training = replace(stored, edges=stored.edges.filter(~hidden))
        if network.base is not None:
            training = count_paths(training, self._steps, network.projection)
            training = restrict(training, positions_in(network.nodes, training.nodes) >= 0)
        held = self.pairs_in(network) if self._derived else self._direct(stored, wanted)
        new = ~np.isin(self._codes(*held), self._codes(*self._joined(training)))
        return Split(training, held[0][new], held[1][new])

    def _joined(self, training: Network) -> tuple[Array, Array]:
        if self._derived or training.base is None:
            return training.sources, training.targets
        sources, targets = self._positions[np.array([training.base.sources, training.base.targets])]
        inside = np.minimum(sources, targets) >= 0
        return sources[inside], targets[inside]

    def _direct(self, stored: Network, marked: Array) -> tuple[Array, Array]:
        ends = (self._positions[end[marked]] for end in (stored.sources, stored.targets))
        return self._distinct(*ends)

    def _distinct(self, sources: Array, targets: Array) -> tuple[Array, Array]:
        _, firsts = np.unique(self._codes(sources, targets), return_index=True)
        return sources[firsts].astype(np.int64), targets[firsts].astype(np.int64)

    def _codes(self, sources: Array, targets: Array) -> Array:
        return (_ordered if self.network.directed else _unordered)(sources, targets)


def _ordered(sources: Array, targets: Array) -> Array:
    return sources.astype(np.int64) << 32 | targets


def _unordered(sources: Array, targets: Array) -> Array:
    return _ordered(np.minimum(sources, targets), np.maximum(sources, targets))
