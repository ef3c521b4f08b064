"""Train/test splits of the edges, at random or by time, without leakage."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Annotated, Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.construct import times
from netcd.construct.backbones import before_backbone, filter_by_backbone
from netcd.construct.conditions import edges_meeting
from netcd.construct.decay import decays_from
from netcd.construct.filters import filter_by_reach, restrict
from netcd.construct.metapath_syntax import MetapathStep, parse_metapath
from netcd.construct.metapaths import count_paths, settle_steps
from netcd.construct.names import has_label, require_known
from netcd.core.lookup import positions_in
from netcd.core.network import Array, Network, annotated
from netcd.core.parameters import Help
from netcd.core.projection import Projection
from netcd.core.tables import SOURCE, TARGET, TYPE
from netcd.errors import InputError, UndefinedError, UsageError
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
    unseen: Eligible
    """The pairs that a predictor may offer in training. Those to be found are among them."""
    reached: Array
    """The nodes that `around` and `largest_component` still keep. Hidden edges brought the rest."""
    moment: Any = None
    """Of a split by time: the first that is hidden."""

    def classes(self, whole: Eligible) -> Eligible:
        """The kinds of node in which a non-edge must match a hidden pair.

        By time, newcomers are a kind of their own: that they are listed at all tells of the future.
        """
        # Training can have more paths than the whole, through a node that is no longer a hub.
        known = whole.known + self.unseen.known
        seen = np.full(len(whole.kind), self.moment is None)
        if self.moment is not None:
            seen[self.training.sources] = seen[self.training.targets] = True
        standing = np.where(self.reached, seen, 2)
        return Eligible(3 * whole.kind + standing, whole.targets.repeat(3, axis=0), known)


@dataclass(frozen=True)
class Splitter:
    """Edges are hidden where they are stored, so a metapath is counted anew without them.

    A backbone or a condition on the number of paths depends on the hidden edges too. It is applied
    anew to what is left, and has no say in which pairs are hidden or sought.
    """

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
        distinct = np.unique(_pairs_of(self._stored.edges)[self._pool])
        size = max(1, round(share * len(distinct)))
        while True:
            shuffled = random.permutation(distinct)
            for start in range(0, len(shuffled) - size // 2, size):
                chosen = shuffled.take(np.arange(start, start + size), mode="wrap")
                yield self._without(partial(_joining, chosen), self._stored)

    def by_time(self, share: float, moment: object = None) -> Split:
        """Edges of every type go from one moment on: this one, or the nearest to that share."""
        column = self._stored.edges[self._stored.projection.time or ""]
        dated = column.filter(self._pool).drop_nulls()
        if dated.n_unique() < 2:
            raise UndefinedError(
                f"The edges to predict do not differ in {column.name!r}, so none is later.",
                f"Leave out {arg('time')} to hold edges out at random.",
            )
        zone = self._stored.projection.time_zone
        if moment is None:
            ticks = times.comparable(dated, dated[0], zone)[0].to_numpy()
            _, firsts, counts = np.unique(ticks, return_index=True, return_counts=True)
            later = 1 - counts.cumsum()[:-1] / len(ticks)
            moment = dated[int(firsts[1 + np.abs(later - share).argmin()])]
        values, start = times.comparable(column, moment, zone)
        late = partial(_from, moment, zone, column)
        hidden = late(self._stored.edges)
        if hidden[self._pool].all() or not hidden[self._pool].any():
            side = "before" if hidden[self._pool].any() else "at or after"
            raise UndefinedError(
                f"No edge to predict lies {side} {moment}.", f"Check {arg('split_at')}."
            )
        stored = replace(
            self._stored, decay=decays_from(self._stored, values, np.array([start]))[0]
        )
        return replace(self._without(late, stored), moment=moment)

    def pairs_in(self, network: Network) -> tuple[Array, Array]:
        """The distinct pairs of the predicted kind in the whole network or a training one."""
        if self._derived:
            return self._distinct(network.sources, network.targets)
        stored = network.base or network
        return self._direct(stored, self._predictable(stored))

    @cached_property
    def pairs(self) -> tuple[Array, Array]:
        """Those of the whole network, before a backbone or a condition on the number of paths."""
        stored, projection = self._stored, self.network.projection
        if not self._derived:
            return self.pairs_in(stored)
        every = replace(
            projection,
            backbone=None,
            backbone_alpha=None,
            backbone_threshold=None,
            where_edge=stored.projection.where_edge,
        )
        return self.pairs_in(self.network if every == projection else self._paths(stored, every))

    def eligible(self, network: Network) -> Eligible:
        """In the whole network or a training one, the pairs that might be of the predicted kind."""
        usual = eligible(network, scores_ties=not self._derived)
        kind, known = usual.kind, usual.known
        joins = np.zeros((len(usual.targets),) * 2, bool)
        joins[*kind[np.array(self.pairs)]] = True
        if network.base is not None and not self._derived:
            ends = self._joined(network.base)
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

    @cached_property
    def _stored(self) -> Network:
        return self.network.base or before_backbone(self.network)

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
        zone = self._stored.projection.time_zone
        return self._pool & edges_meeting(self._stored.edges, self.relevant, zone).to_numpy()

    def _without(self, hides: Callable[[pl.DataFrame], Array], stored: Network) -> Split:
        """Edges that a filter removed are hidden too, since they rule their pairs out."""
        hidden, removed = hides(stored.edges), stored.filtered_out
        if removed is not None:
            removed = removed.filter(~hides(removed))
        rest = replace(stored, edges=stored.edges.filter(~hidden), filtered_out=removed)
        if self.network.base is None:
            training = rest if self._stored is self.network else filter_by_backbone(rest)
        else:
            training = self._paths(rest, self.network.projection)
        held = self.pairs if self._derived else self._direct(stored, hidden & self._wanted)
        unseen = self.eligible(training)
        new = ~unseen.known[held] if len(held[0]) else np.zeros(0, bool)
        reached = _reached(training) if self._by_reach else np.ones(training.node_count, bool)
        new &= reached[held[0]] & reached[held[1]]
        unseen = replace(unseen, targets=unseen.targets & reached)
        return Split(training, held[0][new], held[1][new], unseen, reached)

    @cached_property
    def _by_reach(self) -> bool:
        """Whether these edges chose the nodes, as computed links did not."""
        projection = self.network.projection
        cut = projection.around or projection.largest_component
        return bool(cut and _reached(self.network).all())

    def _paths(self, stored: Network, projection: Projection) -> Network:
        paths = count_paths(stored, self._steps, projection)
        return restrict(paths, positions_in(self.network.nodes, paths.nodes) >= 0)

    def _joined(self, stored: Network) -> tuple[Array, Array]:
        sources, targets = self._positions[np.array([stored.sources, stored.targets])]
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


def _reached(network: Network) -> Array:
    around = tuple(node for node in network.projection.around if _holds(network, node))
    cut = filter_by_reach(annotated(network, projection=replace(network.projection, around=around)))
    return positions_in(cut.nodes, network.nodes) >= 0


def _holds(network: Network, node: str) -> bool:
    """A node of `around` may have lain outside the largest component."""
    try:
        network.find([node])
    except InputError:
        return False
    return True


def _from(moment: object, zone: str | None, own: pl.Series, edges: pl.DataFrame) -> Array:
    """The edges at or after a moment. The network's `own` times help to settle the unit."""
    column = edges[own.name]
    if column.dtype == pl.String:  # a filter may have removed an edge for having no proper time
        texts = column.drop_nulls().unique()
        column = column.replace([text for text in texts if times.moment(text) is None], None)
    values, start = times.comparable(pl.concat([own, column]), moment, zone)
    return (values.tail(edges.height) >= start).fill_null(False).to_numpy()


def _joining(pairs: Array, edges: pl.DataFrame) -> Array:
    return np.isin(_pairs_of(edges), pairs)


def _pairs_of(edges: pl.DataFrame) -> Array:
    return _unordered(edges[SOURCE].to_numpy(), edges[TARGET].to_numpy())


def _ordered(sources: Array, targets: Array) -> Array:
    return sources.astype(np.int64) << 32 | targets


def _unordered(sources: Array, targets: Array) -> Array:
    return _ordered(np.minimum(sources, targets), np.maximum(sources, targets))
