"""What a database holds: labels, types, keys, property names and counts."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from netcd.store import cypher
from netcd.store.connection import Connection
from netcd.store.records import MARK, RESERVED_LABELS, History, Record
from netcd.store.uniqueness import unique_on

KEY_PROPERTY = "id"
"""Where an import puts a node's key."""

_SAMPLE = 1_000
_ALL = 2**62


class Schema:
    """A view of the database at about one moment: each part is read once, when first needed."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        names = connection.run(cypher.statement("schema/names"))[0]
        self.labels: list[str] = sorted(set(names["labels"]) - set(RESERVED_LABELS))
        self.types: list[str] = sorted(names["types"])
        self.properties: list[str] = names["properties"]

    @cached_property
    def history(self) -> History:
        return History(self.connection)

    @cached_property
    def community_labels(self) -> set[str]:
        """Those of hierarchies. One that has ended keeps its label while a spared node is left."""
        last: dict[str, Record] = {}
        for run in self.history.records:
            if run.kind == "import" and run.status != "undone":
                last = {label: r for label, r in last.items() if label not in run.labels}
            elif run.kind == "hierarchy" and (run.status != "undone" or run.names[0] not in last):
                last[run.names[0]] = run
        return {label for label, run in last.items() if not run.ended or self._has_marked(label)}

    @cached_property
    def community_types(self) -> set[str]:
        """Those of each hierarchy's last finished run, and of the runs begun since."""
        types: dict[str, list[str]] = {}
        for run in self.history.records:
            if run.kind == "hierarchy" and (label := run.names[0]) in self.community_labels:
                settled = run.finished and run.status not in ("undoing", "undone")
                types[label] = run.types + ([] if settled else types.get(label, []))
        return {type for names in types.values() for type in names}

    @property
    def result_types(self) -> set[str]:
        """The types that hold netcd's results, which are no part of a network unless named."""
        return self.history.predicted_types | self.community_types

    @cached_property
    def constraints(self) -> list[Any]:
        return self._rules("schema/constraints")

    @cached_property
    def indexes(self) -> list[Any]:
        return self._rules("schema/indexes")

    def unique_properties(self, label: str) -> list[str]:
        """Those that identify a node on their own, `id` first."""
        names = unique_on(self.constraints, label)
        return sorted(names, key=lambda name: (name != KEY_PROPERTY, name))

    @cached_property
    def imported_keys(self) -> dict[str, str]:
        """For each label, the property that its latest import put the ids in."""
        imports = self.history.imports
        return {label: n for run in imports for label, n in run.details.get("keys", {}).items()}

    @cached_property
    def keys(self) -> dict[str, str]:
        """For each label that has one: the key of its imports, or else a unique property."""
        unique = {rule["token"]: self.unique_properties(rule["token"]) for rule in self.constraints}
        return {label: names[0] for label, names in unique.items() if names} | self.imported_keys

    @cached_property
    def keys_in_use(self) -> dict[str, str]:
        """Of the labels that have nodes, communities aside. A constraint may outlast its nodes."""
        keyed = (n for n in self.labels if n in self.keys and n not in self.community_labels)
        return {label: self.keys[label] for label in keyed if self.count_nodes(label)}

    @cached_property
    def ends(self) -> dict[str, tuple[set[str], set[str]]]:
        """For each type, the labels that it starts from and those that it leads to."""
        ends: dict[str, tuple[set[str], set[str]]] = {type: (set(), set()) for type in self.types}
        for link in self.connection.run(cypher.statement("schema/ends"))[0]["relationships"]:
            sources, targets = ends.setdefault(link.type, (set(), set()))
            sources.update(link.start_node.labels)
            targets.update(link.end_node.labels)
        return ends

    def has_unlabelled_end(self, type: str) -> bool:
        """Counts settle it where one label is on all sources, and one on all targets."""
        total, (sources, targets) = self.count_relationships(type), self.ends[type]
        if any(self.count_relationships(type, source=label) == total for label in sources) and any(
            self.count_relationships(type, target=label) == total for label in targets
        ):
            return False
        text = cypher.statement("schema/unlabelled-end", type=cypher.quote(type))
        return self.connection.value(text)

    def count_nodes(self, label: str) -> int:
        text = cypher.statement("schema/count-nodes", labels=cypher.labels(label))
        return self.connection.value(text)

    def count_relationships(self, type: str, source: str = "", target: str = "") -> int:
        text = cypher.statement("schema/count-relationships", **pattern(type, source, target))
        return self.connection.value(text) if type in self.types else 0

    def node_properties(self, labels: Iterable[str], wanted: Sequence[str] = ()) -> list[str]:
        slots = [{"labels": cypher.labels(label)} for label in labels]
        return self._properties("schema/node-properties", slots, wanted)

    def edge_properties(self, types: Iterable[str], wanted: Sequence[str] = ()) -> list[str]:
        slots = [{"type": cypher.quote(type)} for type in types]
        return self._properties("schema/relationship-properties", slots, wanted)

    def describe(self) -> list[dict[str, Any]]:
        """A row for each label and each type."""
        return [*map(self._describe_label, self.labels), *map(self._describe_type, self.types)]

    def _has_marked(self, label: str) -> bool:
        text = cypher.statement("schema/has-marked-node", labels=cypher.labels(label))
        return self.connection.value(text)

    def _rules(self, query: str) -> list[Any]:
        rows = self.connection.run(cypher.statement(query))
        return [row for row in rows if row["token"] not in RESERVED_LABELS]

    def _properties(
        self, query: str, slots: Sequence[dict[str, str]], wanted: Sequence[str]
    ) -> list[str]:
        """The names on a sample or, unless that has all that are wanted, on everything."""
        texts = [cypher.statement(query, **fragments) for fragments in slots]
        for limit in (_SAMPLE, _ALL):
            found = {name for text in texts for name in self.connection.value(text, limit=limit)}
            if found.issuperset(wanted):
                break
        return sorted(found - {MARK})

    def _describe_label(self, label: str) -> dict[str, Any]:
        properties = self.node_properties([label], ["*"])
        sources = {name: self.history.source_of(label, name) for name in properties}
        written = [name for name, run in sources.items() if run and run.kind != "import"]
        key, hierarchy = self.keys.get(label), ", hierarchy" * (label in self.community_labels)
        return {
            "kind": "label",
            "name": label,
            "count": self.count_nodes(label),
            "about": (f"key {key}" if key else "no key") + hierarchy,
            "properties": [name for name in properties if name not in written],
            "written": written,
        }

    def _describe_type(self, type: str) -> dict[str, Any]:
        sources, targets = ("|".join(sorted(labels)) for labels in self.ends[type])
        said = {directed for kind, directed in self.history.directions.items() if kind[0] == type}
        predicted = ", predicted" if type in self.history.predicted_types else ""
        origin = ", hierarchy" if type in self.community_types else predicted
        runs = [run for run in self.history.records if run.kind == "edges" and type in run.types]
        properties = self.edge_properties([type], [name for r in runs for name in r.properties])
        written = [
            name
            for name in properties
            if predicted or any(type in run.types for run in self.history.edge_writes(name))
        ]
        return {
            "kind": "type",
            "name": type,
            "count": self.count_relationships(type),
            "about": f"({sources}){'--' if said == {False} else '-->'}({targets}){origin}",
            "properties": [name for name in properties if name not in written],
            "written": written,
        }


def pattern(type: str, source: str = "", target: str = "") -> dict[str, str]:
    """The slots of a statement about the relationships of a type between two labels."""
    return {
        "type": cypher.quote(type),
        "source_labels": cypher.labels(source),
        "target_labels": cypher.labels(target),
    }
