"""Which part of a graph to analyse, and how to read its edges. Plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from typing import Annotated, Any, Literal

from netcd.core.parameters import Help, check_fields, declared, inline_or_file
from netcd.core.windowing import Period, TimeZone, check_zone
from netcd.errors import ExclusionError, UsageError
from netcd.mentions import arg

Parallel = Literal["merge", "sum", "count", "min", "max"]
Sign = Literal["positive", "negative", "magnitude"]
BackboneTest = Literal["disparity", "hypergeometric", "threshold"]

BACKBONE_ALPHA = 0.05
COMPUTED_EDGES = {"metapath": "a metapath", "cypher": "a query", "links": "an affinity graph"}
"""The options under which edges are not stored relationships, and what makes them."""

FILTERS = (
    "exclude_types",
    "where_node",
    "where_edge",
    "sign",
    "time",
    "time_zone",
    "since",
    "until",
    "half_life",
    "backbone",
    "backbone_alpha",
    "backbone_threshold",
    "around",
    "hops",
    "largest_component",
)

_NEEDS = {
    "parameters": "cypher",
    "max_hub": "metapath",
    "all_nodes": "metapath",
    "since": "time",
    "until": "time",
    "half_life": "time",
    "hops": "around",
    "backbone_alpha": "backbone",
}
_NOT_ONLY_TEXT = ("since", "until", "half_life", "around")
_WEIGHT_HINT = "Name the property that holds the weights, or leave weight out to use none."
_EXCLUSIVE = (
    ("cypher", "metapath"),
    ("cypher", "labels"),
    ("cypher", "types"),
    ("weight", "unweighted"),
    ("half_life", "unweighted"),
    ("backbone_alpha", "backbone_threshold"),
)


@dataclass(frozen=True, kw_only=True)
class Projection:
    """The options of `Database.project`, `netcd.read` and every command that takes a network."""

    labels: Annotated[
        tuple[str, ...], Help("Take the nodes with this label.", flag="label", metavar="LABEL")
    ] = ()
    types: Annotated[
        tuple[str, ...], Help("Take the edges of this type.", flag="type", metavar="TYPE")
    ] = ()
    exclude_types: Annotated[
        tuple[str, ...],
        Help(
            "Leave out the edges of this type, and suggest no link where one is.",
            flag="exclude-type",
            metavar="TYPE",
        ),
    ] = ()
    cypher: Annotated[
        str | None,
        Help(
            "A query, or @FILE, that returns source, target and perhaps weight.",
            metavar="QUERY",
            takes="query",
        ),
    ] = None
    parameters: Annotated[
        Mapping[str, Any] | None,
        Help(
            "A value for $NAME: JSON, or else text.",
            flag="param",
            metavar="NAME=VALUE",
            prefixed=True,
        ),
    ] = None
    source_label: Annotated[
        str | None,
        Help("The label of sources, where a file or a query gives keys.", metavar="LABEL"),
    ] = None
    target_label: Annotated[str | None, Help("The same for targets.", metavar="LABEL")] = None
    metapath: Annotated[
        str | None,
        Help("Join the ends of paths such as Author-Paper-Author, and count them.", metavar="PATH"),
    ] = None
    max_hub: Annotated[
        int | None,
        Help("Let no metapath pass through a node with more neighbours than this.", at_least=1),
    ] = None
    all_nodes: Annotated[
        bool, Help("Keep the nodes at a metapath's ends even if they take no step of it.")
    ] = False
    directed: Annotated[
        bool | None,
        Help(
            "Follow or ignore the direction of edges. By default, as imported.",
            flag="directed/undirected",
        ),
    ] = None
    weight: Annotated[
        str | None, Help("The edge property that holds weights.", metavar="COLUMN")
    ] = None
    weight_means: Annotated[
        Literal["strength", "distance"],
        Help("Whether a large weight is a strength or a distance."),
    ] = "strength"
    unweighted: Annotated[bool, Help("Ignore a metapath's counts, or a query's weight column.")] = (
        False
    )
    default_weight: Annotated[
        float | None, Help("The weight of edges that have none. Without it they are refused.")
    ] = None
    parallel: Annotated[
        Parallel | None,
        Help(
            "How edges between the same two nodes combine. By default they merge when unweighted, "
            "add up as strengths and take the least as distances."
        ),
    ] = None
    attributes: Annotated[
        tuple[str, ...],
        Help("Node properties to bring: names, or patterns such as 'x*'.", metavar="PATTERN"),
    ] = ()
    optional_attributes: Annotated[
        tuple[str, ...],
        Help(
            f"Node properties to bring if some node has them, as for {arg('start')}.",
            metavar="NAME",
        ),
    ] = ()
    edge_attributes: Annotated[
        tuple[str, ...], Help("Edge properties to bring, beside the weight.", metavar="PATTERN")
    ] = ()
    keys: Annotated[
        tuple[str, ...],
        Help(
            "The property that identifies a node, in a graph that netcd did not import.",
            flag="key",
            metavar="[LABEL=]PROPERTY",
            prefixed=True,
        ),
    ] = ()
    where_node: Annotated[
        tuple[str, ...],
        Help(
            "Keep the nodes that meet a condition, as in 'year >= 2000'.",
            metavar="CONDITION",
            takes="condition",
        ),
    ] = ()
    where_edge: Annotated[
        tuple[str, ...], Help("The same for edges.", metavar="CONDITION", takes="condition")
    ] = ()
    sign: Annotated[
        Sign | None,
        Help("Keep the positive edges, the negative ones or all, and weigh each by its magnitude."),
    ] = None
    time: Annotated[
        str | None, Help("The edge property that holds dates, times or years.", metavar="COLUMN")
    ] = None
    time_zone: TimeZone = None
    since: Annotated[
        str | float | date | None,
        Help("Keep edges from this date, time, year or Unix second on.", metavar="TIME"),
    ] = None
    until: Annotated[
        str | float | date | None, Help("Keep edges before this one.", metavar="TIME")
    ] = None
    half_life: Annotated[
        str | float | None,
        Help(
            f"Halve a weight for each such time before {arg('until')} or the last edge: 30d, or a "
            "number in the column's unit.",
            metavar="PERIOD",
        ),
    ] = None
    backbone: Annotated[BackboneTest | None, Help("Keep the edges that pass this test.")] = None
    backbone_alpha: Annotated[
        float | None,
        Help(
            f"Its significance level or false discovery rate ({BACKBONE_ALPHA}).", above=0, below=1
        ),
    ] = None
    backbone_threshold: Annotated[
        float | None, Help("Its threshold: the least strength, or the most distance.", above=0)
    ] = None
    around: Annotated[
        tuple[str, ...],
        Help(
            "Keep the nodes near this one: a key, Label:key, a name or @FILE.",
            metavar="NODE",
            takes="nodes",
        ),
    ] = ()
    hops: Annotated[
        int | None,
        Help(f"How many steps {arg('around')} reaches, in either direction (1).", at_least=0),
    ] = None
    largest_component: Annotated[
        bool, Help("Keep the largest connected part, ignoring direction.")
    ] = False

    def __post_init__(self) -> None:
        check_fields(self)
        self._check_kinds()
        self._check_combination()
        self._check_half_life()
        if self.time_zone is not None:
            check_zone(self.time_zone)
        if self.cypher is not None:
            # The record of a run holds the query itself, since its file may change.
            object.__setattr__(self, "cypher", inline_or_file(self.cypher))
        for name in ("since", "until"):
            if isinstance(bound := getattr(self, name), date):
                object.__setattr__(self, name, bound.isoformat())
        if self.cypher is None and self.weight is None:
            self.require_no_use_of_weights()

    def require_no_use_of_weights(self) -> None:
        """Refuse the options that mean nothing where there are no weights."""
        if self.default_weight is not None:
            raise UsageError("A default weight needs weights.", f"Add {arg('weight', 'COLUMN')}.")
        if self.sign is not None:
            raise UsageError(f"{arg('sign')} needs weights.", f"Add {arg('weight', 'COLUMN')}.")
        if self.parallel in ("min", "max") and self.half_life is None:
            raise UsageError(
                f"{arg('parallel', self.parallel)} needs weights.",
                f"Add {arg('weight', 'COLUMN')}.",
            )

    def _check_kinds(self) -> None:
        for name, parameter in declared(Projection).items():
            if (value := getattr(self, name)) is None:
                continue
            if parameter.kind is bool and value not in (True, False):
                raise UsageError(f"{name} must be True or False, not {value!r}.")
            if parameter.kind is str and name not in _NOT_ONLY_TEXT:
                for item in value if parameter.many else [value]:
                    if not isinstance(item, str):
                        hint = _WEIGHT_HINT if name == "weight" else None
                        raise UsageError(f"{name} takes text, not {item!r}.", hint)

    def _check_half_life(self) -> None:
        if self.half_life is None:
            return
        if self.parallel == "merge":
            raise ExclusionError(
                f"{arg('half_life')} and {arg('parallel', 'merge')} exclude each other."
            )
        try:
            Period.of(self.half_life)
        except UsageError:
            raise UsageError(
                f"{self.half_life!r} is not a half-life.",
                "Write a length such as 12h, 30d or '6 months', or a positive number.",
            ) from None

    def _check_combination(self) -> None:
        stated = self.stated
        for name, needed in _NEEDS.items():
            if name in stated and needed not in stated and stated[name] != {}:
                raise UsageError(f"{arg(name)} needs {arg(needed)}.")
        for one, other in _EXCLUSIVE:
            if one in stated and other in stated:
                raise ExclusionError(f"{arg(one)} and {arg(other)} exclude each other.")
        for type in sorted(set(self.types) & set(self.exclude_types)):
            raise ExclusionError(f"{arg('types')} and {arg('exclude_types')} both name {type!r}.")
        if self.cypher and (self.source_label is None) != (self.target_label is None):
            raise UsageError(
                f"With {arg('cypher')}, {arg('source_label')} and {arg('target_label')} go "
                "together."
            )
        if self.unweighted and not self.metapath and self.parallel not in (None, "merge"):
            raise ExclusionError(
                f"{arg('unweighted', True)} and {arg('parallel', self.parallel)} exclude each "
                "other."
            )
        if (self.backbone == "threshold") != (self.backbone_threshold is not None):
            raise UsageError(
                f"{arg('backbone', 'threshold')} and {arg('backbone_threshold')} go together."
            )
        if self.backbone == "hypergeometric" and not self.metapath:
            raise UsageError(
                f"{arg('backbone', self.backbone)} tests the pairs of a metapath.",
                f"Add one such as {arg('metapath', 'Film-User-Film')}.",
            )
        if self.metapath and self.weight_means == "distance":
            raise UsageError(
                "A metapath multiplies strengths, and has no meaning for distances.",
                f"Leave out {arg('weight_means')}, or add the distances up with {arg('cypher')}.",
            )

    @property
    def stated(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}
