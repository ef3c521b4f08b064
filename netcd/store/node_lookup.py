"""Single stored nodes: from what a user calls one to the node, and back."""

from typing import Any

from neo4j.graph import Node

from netcd.construct.names import name_properties
from netcd.errors import InputError
from netcd.store import cypher
from netcd.store.schema import KEY_PROPERTY, Schema


class Lookup:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._keys = schema.keys_in_use
        self._communities = dict.fromkeys(sorted(schema.community_labels), KEY_PROPERTY)
        """These always go by `Label:key`, so that they make no other key ambiguous."""
        self._names = name_properties(schema.properties)

    def find(self, text: str) -> Node:
        """The node with this `Label:key`, or else this key, or else this display name."""
        labels = self._keys | self._communities
        prefixed = {n: text[len(n) + 1 :] for n in labels if text.startswith(f"{n}:")}
        found = self._by_key(prefixed) or self._by_key(dict.fromkeys(self._keys, text))
        if not found:
            query = cypher.statement("read/node-by-name", name=cypher.text_of("n", self._names))
            rows = self._schema.connection.run(query, name=text, hidden=[*self._communities])
            found = [row["n"] for row in rows]
        if not found:
            raise InputError(f"There is no node {text!r}.", "Give a key, Label:key or a name.")
        if len(found) > 1:
            choices = ", ".join(sorted(map(self.id_of, found)))
            raise InputError(f"Several nodes are called {text!r}.", f"Choose from {choices}.")
        return found[0]

    def id_of(self, node: Node) -> str:
        """The key, as `Label:key` where there are several key spaces, or else the element id."""
        for label, name in self._communities.items():
            if label in node.labels and name in node:
                return f"{label}:{node[name]}"
        for label, name in self._keys.items():
            if label in node.labels and name in node:
                return f"{label}:{node[name]}" if len(self._keys) > 1 else str(node[name])
        return node.element_id

    def name_of(self, node: Node) -> Any:
        return next((node[name] for name in self._names if name in node), None)

    def _by_key(self, keys: dict[str, str]) -> list[Node]:
        found: dict[str, Node] = {}
        for label, key in keys.items():
            query = cypher.statement(
                "read/node-by-key",
                labels=cypher.labels(label),
                key_property=cypher.quote((self._keys | self._communities)[label]),
            )
            rows = self._schema.connection.run(query, key=key)
            found |= {row["n"].element_id: row["n"] for row in rows}
        return list(found.values())
