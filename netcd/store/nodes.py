"""Stored nodes: reading them as columns, and the jobs that address them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from netcd.store import cypher
from netcd.store.batches import Job, columns
from netcd.store.connection import Transaction
from netcd.store.values import stored_column
from netcd.tables import KEY, SOURCE, TARGET, properties_of

ID = ":id"
"""The server's own number for a node. It can pass to another node once this one is deleted."""
SOURCE_ID = ":source id"
TARGET_ID = ":target id"

_WINDOW = 100_000


@dataclass(frozen=True)
class KeySpace:
    """A label and the property that identifies its nodes; None stands for the element id."""

    label: str
    key_property: str | None

    def read(
        self,
        transaction: Transaction,
        expressions: Mapping[str, str] | None = None,
        *,
        also_labelled: str = "",
    ) -> pl.DataFrame:
        """`ID`, `KEY`, and a column for each named expression about `n`."""
        expressions = expressions or {}
        text = cypher.statement(
            "read/nodes",
            labels=cypher.labels(self.label, also_labelled),
            key=cypher.key_of("n", self.key_property),
            columns=cypher.collected(expressions.values()),
        )
        rows = list(transaction.run(text, unlabelled=not self.label, window=_WINDOW))
        return pl.DataFrame(
            [
                pl.Series(ID, list(chain.from_iterable(row["ids"] for row in rows)), pl.Int64),
                pl.Series(KEY, list(chain.from_iterable(row["keys"] for row in rows)), pl.String),
                *(
                    stored_column(name, [value for row in rows for value in row["columns"][number]])
                    for number, name in enumerate(expressions)
                ),
            ]
        )

    def set_job(self, rows: pl.DataFrame, assignments: str, *, strict: bool = False) -> Job:
        """Apply a SET to the nodes that `rows` give by `ID` and `KEY`."""
        text = cypher.statement(
            "write/set-nodes", key=cypher.key_of("n", self.key_property), assignments=assignments
        )

        def parameters(part: pl.DataFrame) -> dict[str, Any]:
            address = {"label": self.label, "ids": part[ID].to_list(), "keys": part[KEY].to_list()}
            return address | columns(part)

        return Job(text, rows.sort(ID), parameters, strict)


def identified(nodes: pl.DataFrame) -> pl.DataFrame:
    """The nodes that their key still identifies: where two share one, either may be a stranger."""
    return nodes if nodes[KEY].n_unique() == nodes.height else nodes.unique(KEY, keep="none")


def positions_among(wanted: pl.Series, keys: pl.Series) -> pl.Series:
    """Where each wanted key stands among distinct `keys`, or null. It copies no text."""
    return wanted.cast(pl.Enum(keys), strict=False).to_physical().cast(pl.UInt32)


def with_end_ids(edges: pl.DataFrame, sources: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
    """`edges` with the ids of the nodes that its keys name; -1, which matches nothing, for none."""
    return edges.with_columns(
        nodes[ID].gather(positions_among(edges[end], nodes[KEY])).fill_null(-1).alias(name)
        for end, name, nodes in ((SOURCE, SOURCE_ID, sources), (TARGET, TARGET_ID, targets))
    )


def relationship_job(
    type: str, source: KeySpace, target: KeySpace, rows: pl.DataFrame, *, strict: bool = False
) -> Job:
    """Create a relationship for each row of `with_end_ids`. Rows sorted by source go fastest."""
    text = cypher.statement(
        "write/create-relationships",
        type=cypher.quote(type),
        source_key=cypher.key_of("a", source.key_property),
        target_key=cypher.key_of("b", target.key_property),
        properties=cypher.map_entries(properties_of(rows)),
    )

    def parameters(part: pl.DataFrame) -> dict[str, Any]:
        starts = np.flatnonzero(np.diff(part[SOURCE_ID].to_numpy(), prepend=-2))
        return columns(part) | {
            "source_label": source.label,
            "source_ids": part[SOURCE_ID].gather(starts).to_list(),
            "source_keys": part[SOURCE].gather(starts).to_list(),
            "starts": [*starts.tolist(), part.height],
            "target_label": target.label,
            "target_ids": part[TARGET_ID].to_list(),
            "target_keys": part[TARGET].to_list(),
        }

    return Job(text, rows, parameters, strict)
