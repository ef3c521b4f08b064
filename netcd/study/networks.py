"""One extraction for all the steps on a projection, and each step's view of it."""

from collections.abc import Sequence
from dataclasses import replace

from netcd.construct.conditions import names_in
from netcd.core.network import Network, annotated
from netcd.core.projection import Projection
from netcd.features.node_sets import properties_tested
from netcd.features.references import edge_properties_named, own_starts, properties_named
from netcd.study.model import NamedProjection, Step


def widened(source: NamedProjection, steps: Sequence[Step]) -> Projection:
    """The projection with every property that some step needs."""
    projection = source.projection
    on_nodes, on_edges = [*projection.attributes], [*projection.edge_attributes]
    optional = [*projection.optional_attributes]
    for step in steps:
        optional += (own := _optional(source, step))
        on_nodes += step.arguments.get("attributes", ())
        on_nodes += [n for n in properties_named(step.method, step.arguments) if n not in own]
        on_nodes += properties_tested(step.among)
        on_edges += _on_edges(step)
    return replace(
        projection,
        attributes=_distinct(on_nodes),
        optional_attributes=_distinct(optional),
        edge_attributes=_distinct(on_edges),
    )


class Views:
    """A network as each step would get it alone: what others asked for is no feature of its."""

    def __init__(self, source: NamedProjection, network: Network) -> None:
        self.network, self._source, self._projection = network, source, source.projection
        self._views = [network]

    def for_step(self, step: Step) -> Network:
        own = replace(
            self.network.projection,
            attributes=step.arguments.get("attributes") or self._projection.attributes,
            optional_attributes=_optional(self._source, step),
            edge_attributes=_distinct([*self._projection.edge_attributes, *_on_edges(step)]),
        )
        for view in self._views:  # shared, since a network keeps its matrices
            if view.projection == own:
                return view
        self._views.append(annotated(self.network, projection=own))
        return self._views[-1]


def holds_the_same(stored: Network, read: Network) -> bool:
    """Whether a stored network is the one that was read from files, which bring more columns."""
    return stored.fingerprint == read.fingerprint and all(
        column.name in theirs and column.equals(theirs[column.name])
        for ours, theirs in ((stored.nodes, read.nodes), (stored.edges, read.edges))
        for column in ours
        if column.count()
    )


def _optional(source: NamedProjection, step: Step) -> tuple[str, ...]:
    """A file never gets what a step writes, so there a missing start is an error."""
    starts = own_starts(step.method, step.arguments, () if source.reading else step.stores)
    return _distinct([*source.projection.optional_attributes, *starts])


def _on_edges(step: Step) -> list[str]:
    tested = names_in(step.arguments.get("relevant", ()))
    return [*edge_properties_named(step.method, step.arguments), *tested]


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
