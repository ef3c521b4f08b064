"""Cuts the reading of one type of relationship into statements of a moderate size."""

from typing import Any

from netcd.core.network import Array
from netcd.executor import spans
from netcd.store import cypher
from netcd.store.connection import Transaction
from netcd.store.schema import Schema

SOURCES_A_WINDOW = 10_000
IDS_A_WINDOW = 100_000
SPARSEST_IDS = 1.25
"""How many ids may be tried for each relationship."""


def edge_windows(
    schema: Schema, transaction: Transaction, type: str, sources: Array
) -> tuple[str, list[dict[str, Any]]]:
    """A query and its parameters for each window. They may find edges from other sources too.

    From its source, an edge is found among all edges of that node, which lie all over the store.
    By id, the store is read in order, which is faster where most of it is wanted.
    """
    if ids := _dense_ids(schema, transaction, type, len(sources)):
        parts = (ids[start:stop] for start, stop in spans(len(ids), IDS_A_WINDOW))
        return "read/edges-by-id", [{"first": part[0], "last": part[-1]} for part in parts]
    windows = spans(len(sources), SOURCES_A_WINDOW)
    return "read/edges", [{"sources": sources[start:stop].tolist()} for start, stop in windows]


def _dense_ids(schema: Schema, transaction: Transaction, type: str, sources: int) -> range | None:
    """The ids that a type spans, if it has most of them and most of its sources are wanted."""
    if sources <= SOURCES_A_WINDOW:
        return None
    labels, _ = schema.ends[type]
    if 2 * sources < sum(map(schema.count_nodes, labels or [""])):
        return None
    ends = [
        transaction.run(
            cypher.statement("read/outermost-edge", type=cypher.quote(type), direction=direction)
        ).value()
        for direction in ("ASC", "DESC")
    ]
    ids = range(ends[0][0], ends[1][0] + 1) if all(ends) else range(0)
    return ids if len(ids) <= SPARSEST_IDS * schema.count_relationships(type) else None
