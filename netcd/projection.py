"""Which part of a graph to analyse, and how to read its edges. Plain data."""

from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal

from netcd.errors import UsageError
from netcd.parameters import Help, check_fields

Parallel = Literal["merge", "sum", "count", "min", "max"]


@dataclass(frozen=True, kw_only=True)
class Projection:
    """The options of `Database.project`, `netcd.read` and every command that takes a network."""

    labels: Annotated[
        tuple[str, ...], Help("Take the nodes with this label.", flag="--label", metavar="LABEL")
    ] = ()
    types: Annotated[
        tuple[str, ...], Help("Take the edges of this type.", flag="--type", metavar="TYPE")
    ] = ()
    directed: Annotated[
        bool | None,
        Help(
            "Follow or ignore the direction of edges. By default, as imported.",
            flag="--directed/--undirected",
        ),
    ] = None
    weight: Annotated[
        str | None, Help("The edge property that holds weights.", metavar="COLUMN")
    ] = None
    weight_means: Annotated[
        Literal["strength", "distance"],
        Help("Whether a large weight is a close tie or a long way."),
    ] = "strength"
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
    edge_attributes: Annotated[
        tuple[str, ...], Help("Edge properties to bring, beside the weight.", metavar="PATTERN")
    ] = ()
    keys: Annotated[
        tuple[str, ...],
        Help(
            "The property that identifies a node, in a graph that netcd did not import.",
            flag="--key",
            metavar="[LABEL=]PROPERTY",
        ),
    ] = ()

    def __post_init__(self) -> None:
        check_fields(self)
        if self.weight is None and self.default_weight is not None:
            raise UsageError("A default weight needs weights.", "Add --weight COLUMN.")
        if self.weight is None and self.parallel in ("min", "max"):
            raise UsageError(f"--parallel {self.parallel} needs weights.", "Add --weight COLUMN.")

    @property
    def stated(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}
