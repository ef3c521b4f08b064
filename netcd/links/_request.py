"""The parameters that all link predictors share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Annotated, Any

from netcd.core.parameters import Help
from netcd.errors import UsageError
from netcd.features.node_sets import NodeSet
from netcd.mentions import arg

_LENGTH = 10
_EXCLUSIVE = (
    ("k", "per_node"),
    ("for_", "sources"),
    *(("pairs", other) for other in ("k", "per_node", "for_", "diversify")),
)

AskedPairs = str | PathLike[str] | Iterable[Sequence[str | int]]
Excluded = Sequence[str] | Mapping[Any, Any]


@dataclass(frozen=True, kw_only=True)
class Request:
    k: Annotated[
        int | None,
        Help(f"How many pairs: overall, or for each {arg('for_')} node ({_LENGTH}).", at_least=1),
    ] = None
    per_node: Annotated[
        int | None, Help("Give each source its best K targets.", at_least=1, metavar="K")
    ] = None
    for_: Annotated[
        Sequence[str],
        Help(
            "Suggest targets for this node: a key, Label:key, a name or @FILE.",
            metavar="NODE",
            takes="nodes",
            flag="for",
            limits=True,
        ),
    ] = ()
    pairs: Annotated[
        AskedPairs | None,
        Help("Score the pairs in this table of sources and targets.", metavar="FILE", takes="file"),
    ] = None
    sources: Annotated[
        Sequence[str],
        NodeSet(
            "Suggest only for these: a label, a node, @FILE or 'where:age >= 18'. Of two modes, "
            "by default the one that edges start from.",
            limits=True,
        ),
    ] = ()
    candidates: Annotated[
        Sequence[str],
        NodeSet(
            f"Suggest only these, given as for {arg('sources')}. By default, nodes with a label "
            "that edges join to the source's.",
            limits=True,
        ),
    ] = ()
    exclude: Annotated[
        Excluded,
        NodeSet("Never suggest these. An @FILE with source and target columns goes by source."),
    ] = ()
    explain: Annotated[bool, Help("Add columns on what is behind each score.")] = False
    diversify: Annotated[
        str | None,
        Help(
            "Let this selection method, such as mmr, pick each node's list from a longer one.",
            metavar="METHOD",
            takes="selector",
        ),
    ] = None
    attributes: Annotated[
        tuple[str, ...],
        Help(
            f"The node properties by which {arg('diversify')} tells nodes apart.", metavar="PATTERN"
        ),
    ] = ()

    def __post_init__(self) -> None:
        stated = {name for name, value in vars(self).items() if _is_stated(value)}
        for one, other in _EXCLUSIVE:
            if {one, other} <= stated:
                raise UsageError(f"{arg(one)} and {arg(other)} exclude each other.")
        if self.diversify and not (self.per_node or self.for_):
            raise UsageError(
                f"{arg('diversify')} works on each node's list.",
                f"Add {arg('per_node')} or {arg('for_')}.",
            )

    @property
    def length(self) -> int:
        """The list length, overall or per source."""
        return self.per_node or self.k or _LENGTH


def _is_stated(value: object) -> bool:
    return bool(value) if isinstance(value, tuple) else value is not None
