"""The named queries in `queries/library/`. Each declares itself in its opening comments:

// What it gives.
// $name (kind) = default: What the parameter means.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from neo4j.graph import Node

from netcd.construct.names import property_named, require_known
from netcd.core.resources import folder
from netcd.errors import UsageError, suggest
from netcd.mentions import arg
from netcd.store import cypher
from netcd.store.node_lookup import Lookup
from netcd.store.records import RESERVED_LABELS
from netcd.store.rows import Rows
from netcd.store.runs.unfinished import refuse_unfinished
from netcd.store.schema import Schema
from netcd.store.values import plain

_DECLARATION = re.compile(r"^// \$(\w+) \((\w+)\)(?: = (\S+))?: (.*)$", re.MULTILINE)
_LARGEST_COUNT = 2**31 - 1
_BRIDGES = (
    "For the ties whose removal splits the network, run netcd structure bridges. For the edges "
    "between communities, the query is between-communities."
)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    default: str
    """Empty where a value is required, and `null` where none is needed."""
    about: str

    def __str__(self) -> str:
        if self.default == "null":
            return f"[{self.name}]"
        return f"[{self.name}={self.default}]" if self.default else self.name


@dataclass(frozen=True)
class NamedQuery:
    name: str
    about: str
    parameters: Mapping[str, Parameter]

    def describe(self) -> Rows:
        rows = [
            {
                "parameter": p.name,
                "kind": p.kind,
                "default": p.default or "required",
                "about": p.about,
            }
            for p in self.parameters.values()
        ]
        return Rows(list(rows[0]), rows)

    def arguments(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A value for each parameter, checked as far as it can be without a database."""
        for name in given.keys() - self.parameters.keys():
            raise UsageError(
                f"{self.name} has no parameter {name!r}.", suggest(name, self.parameters)
            )
        return {name: self._value(p, given.get(name)) for name, p in self.parameters.items()}

    def run(self, schema: Schema, given: Mapping[str, Any]) -> Rows:
        lookup = Lookup(schema)
        arguments = {
            name: _resolved(self.parameters[name].kind, value, schema, lookup)
            for name, value in self.arguments(given).items()
        }
        kinds = {name: p.kind for name, p in self.parameters.items()}
        names = [value for name, value in arguments.items() if kinds[name] == "property"]
        types = [t for name, value in arguments.items() if kinds[name] == "types" for t in value]
        labels = [value for name, value in arguments.items() if kinds[name] == "label" and value]
        nodes = {name: value for name, value in arguments.items() if kinds[name] == "node"}
        arguments |= {name: node.element_id for name, node in nodes.items()}
        named = {*labels, *(label for node in nodes.values() for label in node.labels)}
        hidden = _hidden_labels(schema, types if given.get("type") is not None else []) - named
        labels = labels or [label for label in (*schema.labels, "") if label not in hidden]
        refuse_unfinished(schema, labels, types, names)
        # Cypher takes no parameter as the bound of a path's length.
        slots = {n: str(arguments[n]) for n, p in self.parameters.items() if p.kind == "count"}
        slots["hidden"] = "|".join(map(cypher.quote, [*RESERVED_LABELS, *sorted(hidden)]))
        with schema.connection.transaction() as transaction:
            result = transaction.run(cypher.statement(f"library/{self.name}", **slots), arguments)
            return _with_keys_and_names(list(result.keys()), list(map(dict, result)), lookup)

    def _value(self, parameter: Parameter, value: Any) -> Any:
        name = parameter.name
        if value is None and not parameter.default:
            raise UsageError(
                f"{self.name} needs {name}. {parameter.about}",
                f"Add {arg('parameters', {name: 'VALUE'})}.",
            )
        if value is None and parameter.default == "null":
            return None
        text = str(parameter.default if value is None else value)
        if parameter.kind == "count":
            if not (re.fullmatch("[0-9]{1,10}", text) and int(text) <= _LARGEST_COUNT):
                raise UsageError(f"{name} must be a whole number from 0, not {text!r}.")
            return int(text)
        if parameter.kind == "boolean":
            if text.lower() not in ("true", "false"):
                raise UsageError(f"{name} must be true or false, not {text!r}.")
            return text.lower() == "true"
        return text


@cache
def named_queries() -> dict[str, NamedQuery]:
    queries = {}
    for file in sorted((folder("queries") / "library").glob("*.cypher")):
        text = file.read_text(encoding="utf-8")
        parameters = {found[0]: Parameter(*found) for found in _DECLARATION.findall(text)}
        about = text.partition("\n")[0].removeprefix("// ")
        queries[file.stem] = NamedQuery(file.stem, about, parameters)
    return queries


def describe_library() -> Rows:
    rows = [
        {"name": q.name, "parameters": " ".join(map(str, q.parameters.values())), "about": q.about}
        for q in named_queries().values()
    ]
    return Rows(list(rows[0]), rows)


def named_query(text: str) -> NamedQuery | None:
    """The query that a single word names, or None if the text is Cypher."""
    if not re.fullmatch(r"[\w-]+", text):
        return None
    name = text.lower().replace("_", "-").replace("neighbour", "neighbor")
    if name not in named_queries():
        hint = _BRIDGES if name == "bridges" else suggest(name, named_queries())
        raise UsageError(f"There is no query called {text!r}.", hint)
    return named_queries()[name]


def _resolved(kind: str, value: Any, schema: Schema, lookup: Lookup) -> Any:
    if kind == "types":
        if value is None:
            return sorted(set(schema.types) - schema.result_types)
        require_known("relationship type", [value], schema.types)
        return [value]
    if kind == "label" and value is not None:
        require_known("label", [value], schema.labels)
    if kind == "property":
        return property_named("node property", value, schema.node_properties([""], [value]))
    return lookup.find(value) if kind == "node" else value


def _hidden_labels(schema: Schema, named_types: list[str]) -> set[str]:
    """Those of hierarchies. As in a projection, a type that needs their nodes brings them in."""
    hidden = set(schema.community_labels)
    for type in named_types if hidden else ():
        for end in schema.ends[type]:
            if type in schema.community_types or end <= schema.community_labels:
                hidden -= end
    return hidden


def _with_keys_and_names(columns: list[str], records: list[dict[str, Any]], lookup: Lookup) -> Rows:
    """Nodes become their keys, with a column of display names where some have one."""
    rows = [
        {name: lookup.id_of(v) if isinstance(v, Node) else plain(v) for name, v in record.items()}
        for record in records
    ]
    for column in [name for name in columns if records and isinstance(records[0][name], Node)]:
        names = [plain(lookup.name_of(record[column])) for record in records]
        if any(name is not None for name in names):
            columns.append("name" if column == "node" else f"{column}_name")
            for row, name in zip(rows, names, strict=True):
                row[columns[-1]] = name
    return Rows(columns, rows)
