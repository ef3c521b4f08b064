"""`--write`: its options, its checks before the work, and the write itself."""

from collections.abc import Mapping
from typing import Any

import click
import numpy as np

from netcd.catalog import Method, dimensions, stored_names
from netcd.centrality._score import score
from netcd.cli.display import unit_of
from netcd.cli.options import batch_size_option, conflict_options, flag, given
from netcd.cli.source import NetworkSource
from netcd.core.logs import muted
from netcd.core.network import Network
from netcd.core.projection import Projection
from netcd.core.tables import COMMUNITY_LABEL
from netcd.errors import UsageError
from netcd.features.over_time import takes_windows
from netcd.results import (
    Clusters,
    EdgeList,
    EdgeScores,
    Embedding,
    Factors,
    Hierarchy,
    Links,
    NodeResult,
    NodeScores,
    Result,
    Table,
    Windowed,
)
from netcd.results.edge_list import stored_shape
from netcd.results.predictions import Predictions, prediction_names
from netcd.results.window_lists import listed_names, require_listable

UNNAMED = "\0"
"""The value of a bare `--write`, which nobody can type."""
_HOW_TO_WRITE = ("keep_edits", "force", "dry_run", "batch_size")
_TYPES = ("member_type", "parent_type")


def write_options(method: Method, shape: type) -> list[click.Parameter]:
    where: list[click.Parameter]
    if method is score:
        where = [
            flag("--write", "Store each measure as a node property of its name."),
            click.Option(["--prefix"], default="", help="Put this before the properties' names."),
        ]
    elif shape is Hierarchy:
        where = _hierarchy_options()
    elif issubclass(shape, NodeResult | EdgeList | EdgeScores | Links | Windowed):
        names = stored_names(method, shape, "NAME", "score", {})
        stored_as = {
            Links: "relationships of this type",
            EdgeList: "this mark on the relationships, or as this type for computed pairs",
            EdgeScores: "this property of the relationships",
            Predictions: " and ".join(prediction_names("PROPERTY", "NAME")),
        }.get(shape, "this property" if names == ["NAME"] else " and ".join(names))
        default = " and ".join(stored_names(method, shape, None, "score", {}))
        text = f"Store the result as {stored_as} ({default} if no name is given)."
        where = [
            click.Option(
                ["--write"], is_flag=False, flag_value=UNNAMED, metavar="[NAME]", help=text
            )
        ]
    else:
        return []
    if issubclass(shape, Embedding):
        where.append(
            click.Option(
                ["--vector-index"],
                type=click.Choice(["cosine", "euclidean"]),
                is_flag=False,
                flag_value="cosine",
                help="Index the stored vectors in Neo4j (cosine if nothing is named).",
            )
        )
    return [
        *where,
        *conflict_options(),
        flag("--dry-run", "Say what the write would change, and change nothing."),
        batch_size_option(),
    ]


def _hierarchy_options() -> list[click.Parameter]:
    text = f"Store the communities as nodes with this label ({COMMUNITY_LABEL} if none is given)."
    types = {
        "--member-type": "The type from a member to its community (IN_COMMUNITY).",
        "--parent-type": "The type from a community to its parent (PARENT_COMMUNITY).",
    }
    return [
        click.Option(
            ["--write"], is_flag=False, flag_value=COMMUNITY_LABEL, metavar="[LABEL]", help=text
        ),
        *(click.Option([name], metavar="TYPE", help=about) for name, about in types.items()),
        flag("--cold-start", "Do not start from the hierarchy that is stored under the label."),
    ]


class Write:
    """A write that the options ask for."""

    def __init__(
        self,
        method: Method,
        shape: type,
        values: Mapping[str, Any],
        arguments: Mapping[str, Any],
    ) -> None:
        from netcd.store.merge.rule import on_conflict

        options = [*given(Projection, values), *["links"] * bool(values.get("affinity"))]
        self._shape = shape = stored_shape(shape, options, arguments)
        self._name = values.get("prefix", None if values["write"] == UNNAMED else values["write"])
        self._names = stored_names(method, shape, self._name, unit_of(values), arguments)
        if values.get("every") is not None and takes_windows(method):
            require_listable(picked_shape(shape, values))
            self._names = listed_names(self._names, named=bool(self._name))
        self._how = {option: values[option] for option in _HOW_TO_WRITE}
        self._types = {option: values.get(option) for option in _TYPES}
        self._warm = shape is Hierarchy and not (values["cold_start"] or arguments.get("start"))
        on_conflict(keep_edits=values["keep_edits"], force=values["force"])
        self._index = values.get("vector_index")
        if self._index:
            from netcd.store.vector_indexes import require_indexable

            self._dimensions = dimensions(method, arguments)
            require_indexable(self._index, self._dimensions)
        if shape is EdgeScores:
            from netcd.store.writing.edges import require_stored_edges

            require_stored_edges(options)

    @property
    def names(self) -> list[str]:
        return self._names

    def check(self, source: NetworkSource, network: Network) -> None:
        """Raise now what the write would raise after the work."""
        database, none = source.database, np.empty(0, np.int64)
        if self._shape is Hierarchy:
            database.check_hierarchy(network, self._names[0], **self._types)
        elif self._shape is Links:
            links = Links(network, none, none, none, asked_for=none)
            with muted():
                database.write(links, self._names[0], dry_run=True)
        else:
            on_edges = self._shape is EdgeScores
            settled = self._how["force"] or self._how["keep_edits"]
            database.check_write(network, self._names, force=settled, on_edges=on_edges)
        if self._index:
            database.check_index(network, self._names[0], self._index, self._dimensions)

    def start(self, source: NetworkSource, network: Network) -> dict[str, Any]:
        """The argument by which a hierarchy starts from the one that it replaces."""
        return {"start": source.database.hierarchy(network, self._names[0])} if self._warm else {}

    def apply(self, source: NetworkSource, result: Result) -> tuple[Result, dict[str, Any]]:
        """The result as it is stored, and its summary with a report of the write."""
        how: dict[str, Any] = self._how | self._types
        written = source.database.write(result, self._name, vector_index=self._index, **how)
        report = dict(vars(written))
        if indexes := report.pop("indexes"):
            report["indexes"] = [vars(index) | {"change": change} for change, index in indexes]
        result = report.pop("partition") or result
        return result, result.summary | {"write": report}


def picked_shape(shape: type, values: Mapping[str, Any]) -> type:
    """That of the part of a decomposition which `--show` picks."""
    parts: dict[str, type] = {"coordinates": shape, "components": Table, "clusters": Clusters}
    return parts.get(values["show"], NodeScores) if issubclass(shape, Factors) else shape


def writes(values: Mapping[str, Any]) -> bool:
    return values.get("write") not in (None, False)


def requested_write(
    method: Method, shape: type, values: Mapping[str, Any], arguments: Mapping[str, Any]
) -> Write | None:
    if writes(values):
        return Write(method, shape, values, arguments)
    for option in [*_HOW_TO_WRITE, *_TYPES, "cold_start", "prefix", "vector_index"]:
        if values.get(option):
            raise UsageError(f"--{option.replace('_', '-')} applies to a write.", "Add --write.")
    return None
