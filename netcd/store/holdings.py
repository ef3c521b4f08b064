"""What is left in the database of the values and relationships that one run wrote."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from netcd.store import cypher, digests
from netcd.store.runs import Record, Writer
from netcd.store.schema import Schema
from netcd.store.values import stored_column

State = Literal[
    "current", "partly replaced", "replaced", "altered", "gone", "unfinished", "dropping", "dropped"
]


@dataclass(frozen=True)
class Standing:
    """Whether what a run wrote is what the database holds now."""

    state: State
    left: int
    """The values or relationships that are still the run's."""
    unit: str
    later: list[int]
    """The runs that have stored under one of its names and labels since."""
    verified: bool
    """Whether the values were compared with a digest of those written."""


class Holdings(ABC):
    unit = "values"

    def __init__(self, schema: Schema, record: Record) -> None:
        self.schema, self.record = schema, record
        self.since = [run for run in schema.history.records if run.id > record.id]

    @property
    @abstractmethod
    def counts(self) -> dict[str, int]:
        """By name, how many are left."""

    @property
    @abstractmethod
    def later(self) -> list[Record]: ...

    @property
    @abstractmethod
    def written(self) -> int | None: ...

    @property
    def altered(self) -> list[str]:
        """The names under which there may be values that the run did not write."""
        return []

    @abstractmethod
    def remove(self, writer: Writer, batch: int) -> None: ...

    def standing(self) -> Standing:
        status, later = self.record.status, [run.id for run in self.later]
        left = 0 if status == "dropped" else sum(self.counts.values())
        fewer = self.written is not None and left < self.written
        state: State = "current"
        if status in ("unfinished", "dropping", "dropped"):
            state = status
        elif not left and (self.written != 0 or status == "replaced"):
            state = "replaced" if later or status == "replaced" else "gone"
        elif later and fewer:
            state = "partly replaced"
        elif fewer or self.altered:
            state = "altered"
        return Standing(state, left, self.unit, later, "values" in self.record.details)


class Relationships(Holdings):
    """Imported or predicted ones, which carry the run's id."""

    unit = "relationships"

    @cached_property
    def counts(self) -> dict[str, int]:
        return {type: self._ask("import/count-imported", type) for type in self.record.types}

    @property
    def later(self) -> list[Record]:
        kin = (r for r in self.since if r.kind == self.record.kind == "links")
        return [r for r in kin if r.types == self.record.types and _overlap(r, self.record)]

    @property
    def written(self) -> int | None:
        return (
            self.record.edges
            if self.record.kind == "import"
            else self.record.details.get("written")
        )

    def remove(self, writer: Writer, batch: int) -> None:
        for type in self.record.types:
            writer.check_lock()
            self._ask("drop/delete-relationships", type, write=True, batch=batch)

    def _ask(self, query: str, type: str, **parameters: Any) -> int:
        text = cypher.statement(query, type=cypher.quote(type))
        return self.schema.connection.value(text, run=self.record.id, **parameters)


class _Values(Holdings):
    """Properties, which carry no mark: a digest on the record says whether they are as written."""

    @abstractmethod
    def _statements(self, name: str, action: str) -> Iterator[tuple[str, dict[str, Any]]]: ...

    @cached_property
    def _found(self) -> dict[str, dict[str, list[Any]]]:
        """By name, and by key space or type: the count and the digest."""
        found = {}
        for name in self.record.properties:
            places: dict[str, list[Any]] = defaultdict(list)
            for text, parameters in self._ending_in("drop/read-values", name):
                for place, values in self.schema.connection.run(text, **parameters):
                    places[place] += values
            found[name] = {
                place: [len(values), digests.of_values(stored_column(name, values))[1]]
                for place, values in places.items()
            }
        return found

    @property
    def counts(self) -> dict[str, int]:
        return {name: sum(n for n, _ in places.values()) for name, places in self._found.items()}

    @property
    def written(self) -> int | None:
        if (values := self.record.details.get("values")) is None:
            return None
        return sum(count for places in values.values() for count, _ in places.values())

    @property
    def altered(self) -> list[str]:
        if (values := self.record.details.get("values")) is None:
            written = self.record.details.get("written", 0)
            return [name for name, count in self.counts.items() if count > written]
        return [
            name
            for name, places in self._found.items()
            if any(values[name].get(place) != now for place, now in places.items())
        ]

    def remove(self, writer: Writer, batch: int) -> None:
        for name in self.record.properties:
            for text, parameters in self._ending_in("drop/remove-values", name):
                writer.check_lock()
                writer.connection.run(text, write=True, batch=batch, **parameters)

    def _ending_in(self, action: str, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
        return self._statements(name, cypher.statement(action, name=cypher.quote(name)))


class NodeValues(_Values):
    @property
    def later(self) -> list[Record]:
        """A node can have several labels, so missing values may be due to a run on any."""
        fewer = sum(self.counts.values()) < (self.written or 0)
        return [
            run
            for run in self.since
            if (fewer or _overlap(run, self.record))
            and any(self._labels_taken(run, name) for name in self.record.properties)
        ]

    def _statements(self, name: str, action: str) -> Iterator[tuple[str, dict[str, Any]]]:
        details, scope = self.record.details, self.record.labels
        taken = [label for run in self.since for label in self._labels_taken(run, name)]
        for position, label in enumerate(scope):
            if label not in taken:
                slots = {"labels": cypher.labels(label), "name": cypher.quote(name)}
                parameters = {
                    "label": label,
                    "taken": [*set(taken), *scope[:position]],
                    "spared": details["spared"].get(name, []),
                    "spaces": list(details.get("values", {}).get(name, [])),
                }
                yield cypher.statement("drop/node-values", action=action, **slots), parameters

    @staticmethod
    def _labels_taken(run: Record, name: str) -> list[str]:
        return [label for label in run.labels if name in run.properties_on(label)]


class EdgeValues(_Values):
    @property
    def later(self) -> list[Record]:
        record = self.record
        return [r for r in self._rivals if set(r.types) & set(record.types) and _overlap(r, record)]

    @property
    def _rivals(self) -> list[Record]:
        return [r for r in self.since if r.kind == "edges" and r.names == self.record.names]

    def _statements(self, name: str, action: str) -> Iterator[tuple[str, dict[str, Any]]]:
        for type in self.record.types:
            slots = {"type": cypher.quote(type), "name": cypher.quote(name)}
            parameters = {
                "run": self.record.id,
                "scope": self.record.labels,
                "taken": [run.labels for run in self._rivals if type in run.types],
                "spared": self.record.details["spared"],
            }
            yield cypher.statement("drop/edge-values", action=action, **slots), parameters


def holdings_of(schema: Schema, record: Record) -> Holdings:
    if record.kind in ("import", "links"):
        return Relationships(schema, record)
    return (NodeValues if record.kind == "properties" else EdgeValues)(schema, record)


def _overlap(one: Record, other: Record) -> bool:
    return not set(one.labels).isdisjoint(other.labels)
