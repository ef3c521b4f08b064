"""What the drawing can colour, size and filter by: results about nodes, asked-for properties."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
import polars as pl

from netcd import catalog, centrality, communities
from netcd.core.logs import muted
from netcd.core.network import Network
from netcd.core.tables import LABEL
from netcd.errors import UndefinedError
from netcd.report.columns import is_number
from netcd.report.community_names import asked_properties, named_communities
from netcd.report.sections import heading_of
from netcd.results import Hierarchy, NodeResult, NodeScores, Partition, Result, Scores, Selection
from netcd.results.unsigned import unweighted

R = TypeVar("R", bound=Result)
Kind = Literal["score", "place", "number", "group"]
"""The best score is the one that its result ranks first. The best place is the lowest. A number
has no best."""


@dataclass(frozen=True)
class Field:
    title: str
    kind: Kind
    values: pl.Series
    """One for each node, in the network's order."""
    result: Result | None = None
    heading: str | None = None
    """Of the result on the page. None for a property, and for what only the drawing computed."""

    def spec(self, network: Network) -> dict[str, Any]:
        spec: dict[str, Any] = {"title": self.title, "kind": self.kind, "values": self.values}
        if isinstance(self.result, NodeScores) and self.result.unit == "score":
            spec |= {"lowestFirst": True} if self.result.lowest_first else {}
        if isinstance(self.result, Partition):
            named = named_communities(network, self.result.values)
            spec |= {"groups": named["community"], "names": named["name"]}
        return spec


@dataclass(frozen=True)
class Fields:
    """Those that the drawing opens with, and the rest."""

    colour: Field
    size: Field
    rings: Field | None
    others: list[Field]

    @property
    def opening(self) -> list[Field]:
        return [self.colour, self.size, *([self.rings] if self.rings else [])]


def fields_of(network: Network, results: Mapping[str, Result]) -> Fields:
    """It opens with the first results that fit. Where none does, with Leiden and PageRank."""
    found = [field for heading, result in results.items() for field in _of_result(heading, result)]
    colour = next((f for f in found if isinstance(f.result, Partition)), None)
    colour = colour or _computed(communities.leiden, network, "group")
    size = _centrality(found) or _computed(centrality.pagerank, network, "score")
    rings = next((f for f in found if isinstance(f.result, Selection)), None)
    others = [f for f in found if not (f is colour or f is size or f is rings)]
    labels = [network.nodes[LABEL].alias("Label")] if len(network.labels) > 1 else []
    views = [network, *(result.network for result in results.values())]
    asked = {column.name: column for view in views for column in asked_properties(view)}
    for column in filter(_is_plain, [*labels, *asked.values()]):
        others.append(Field(column.name, _kind(column), column))
    return Fields(colour, size, rings, others)


def _of_result(heading: str, result: Result) -> Iterator[Field]:
    if isinstance(result, Scores | NodeScores):
        measures = result.measures.values() if isinstance(result, Scores) else [result]
        titles = [heading_of(scores) for scores in measures]
        if isinstance(result, NodeScores):
            titles = [heading]
        elif len(set(titles)) < len(titles):
            titles = list(result.measures)
        for title, scores in zip(titles, measures, strict=True):
            kind: Kind = "place" if scores.unit == "rank" else "score"
            yield Field(title, kind, pl.Series(scores.values), scores, heading)
    elif isinstance(result, Partition):
        yield Field(heading, "group", pl.Series(result.values), result, heading)
    elif isinstance(result, Hierarchy):
        yield from _of_result(heading, result.at(0))
    elif isinstance(result, Selection):
        yield Field(heading, "place", result.properties("place")[0], result, heading)
    elif isinstance(result, NodeResult) and not _has_vectors(result):
        stem = "\0"  # predictions refuse the name of the property that they learned
        for column in filter(_is_plain, result.properties(stem)):
            title = heading + column.name.removeprefix(stem).replace("_", ", ", 1)
            yield Field(title, _kind(column), column, result, heading)


def _has_vectors(result: Result) -> bool:
    return np.ndim(getattr(result, "values", 0)) > 1


def _is_plain(column: pl.Series) -> bool:
    """Whether it has values, each of them a number or something that reads as text."""
    textless = column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration, pl.Object)
    return not textless and column.count() > 0


def _kind(column: pl.Series) -> Kind:
    return "number" if is_number(column) else "group"


def method_of(result: Result | None) -> object:
    return catalog.recorded(result.run.method)[0] if result is not None and result.run else None


def _centrality(fields: list[Field]) -> Field | None:
    """PageRank if it is there, or else the first centrality."""
    scores = [field for field in fields if field.kind == "score"]
    for wanted in ([centrality.pagerank], list(catalog.methods("centrality").values())):
        for field in scores:
            if method_of(field.result) in wanted:
                return field
    return None


def _computed(method: Callable[[Network], Any], network: Network, kind: Kind) -> Field:
    result = computed(method, network)
    return Field(heading_of(result), kind, pl.Series(result.values), result)


def computed(method: Callable[[Network], R], network: Network) -> R:
    """Weights that the method refuses, as negative ones, are dropped."""
    with muted():
        try:
            return method(network)
        except UndefinedError:
            return method(unweighted(network))
