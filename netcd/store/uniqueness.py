"""Uniqueness constraints, which a user who may write data need not be allowed to create."""

from collections.abc import Iterable
from typing import Any

from netcd.store import cypher
from netcd.store.connection import Connection, ForbiddenError


def unique_on(constraints: Iterable[Any], label: str) -> set[str]:
    """The properties that identify a node on their own, by the rows of `schema/constraints`."""
    return {
        rule["properties"][0]
        for rule in constraints
        if rule["on_nodes"] and rule["token"] == label and len(rule["properties"]) == 1
        if "UNIQUENESS" in rule["type"] or "KEY" in rule["type"]
    }


def make_unique(connection: Connection, label: str, name: str) -> None:
    """Neo4j checks the privilege even under `IF NOT EXISTS`, so look before asking."""
    listing = cypher.statement("schema/constraints")
    constraints = connection.commit(lambda transaction: transaction.run(listing).data())
    if name in unique_on(constraints, label):
        return
    text = cypher.statement(
        "schema/make-unique", labels=cypher.labels(label), property=cypher.quote(name)
    )
    try:
        connection.commit(lambda transaction: transaction.run(text).consume())
    except ForbiddenError as error:
        _comment, _, command = text.strip().partition("\n")
        raise ForbiddenError(
            f"netcd needs a uniqueness constraint on {label}.{name}, "
            "and this user may not create one.",
            f"Have an administrator run this once: {command}",
        ) from error
