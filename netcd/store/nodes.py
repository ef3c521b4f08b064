"""Stored nodes: their key spaces, and reading them as columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import polars as pl

from netcd.core.tables import KEY
from netcd.store import cypher
from netcd.store.connection import Transaction
from netcd.store.parallel_reading import read_parts, shares
from netcd.store.schema import Schema
from netcd.store.values import stored_column

ID = ":id"
"""The server's own number for a node. It can pass to another node once this one is deleted."""
SOURCE_ID = ":source id"
TARGET_ID = ":target id"

_WINDOW = 20_000


@dataclass(frozen=True)
class KeySpace:
    """A label and the property that identifies its nodes; None stands for the element id."""

    label: str
    key_property: str | None

    def read(
        self,
        schema: Schema,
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

        def read_share(transaction: Transaction, share: dict[str, int]) -> list[Any]:
            return list(transaction.run(text, share, unlabelled=not self.label, window=_WINDOW))

        parts = shares(schema.count_nodes(self.label))
        found = read_parts(schema.connection, transaction, parts, read_share)
        rows = sorted(chain.from_iterable(found), key=lambda row: row["ids"][0])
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


def identified(nodes: pl.DataFrame) -> pl.DataFrame:
    """The nodes that their key still identifies: where two share one, either may be a stranger."""
    return nodes if nodes[KEY].n_unique() == nodes.height else nodes.unique(KEY, keep="none")


def positions_among(wanted: pl.Series, keys: pl.Series) -> pl.Series:
    """Where each wanted key stands among distinct `keys`, or null. It copies no text."""
    return wanted.cast(pl.Enum(keys), strict=False).to_physical().cast(pl.UInt32)
