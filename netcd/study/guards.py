"""Guards that stop a study from publishing its results."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from netcd.construct.mirrored_edges import with_pairs_once
from netcd.core.logs import muted
from netcd.core.network import Network
from netcd.core.tables import Tables
from netcd.mentions import arg
from netcd.results import EdgeScores, Hierarchy, Links, Result, Scores
from netcd.study.errors import Mistake
from netcd.study.model import ImportOptions, NamedProjection, Step, Study

if TYPE_CHECKING:
    from netcd.store import Database

ACCEPT_CHANGE = f"If the change is real, run once with {arg('accept_change', True)}."


class Guard:
    def __init__(self, study: Study, db: "Database | None", *, accept_change: bool) -> None:
        self._study, self._db, self.accept_change = study, db, accept_change
        runs = db.runs() if db else []
        # A result that an import has since replaced is still the last that was published.
        self._runs = [run for run in runs if run["status"] in ("finished", "replaced")]

    def on_import(self, key: str, tables: Tables, storing: ImportOptions) -> Iterator[Mistake]:
        with muted():  # the import itself says so
            tables = replace(tables, edges=tuple(map(with_pairs_once, tables.edges)))
        size, replacing = tables.summary, storing.replace
        if not size["nodes"] or (tables.edges and not size["edges"] and replacing):
            unit = "edges" if size["nodes"] else "nodes"
            yield Mistake(key, f"There are no {unit} in {tables.name}.")
        elif replacing:
            alike = (
                run
                for run in self._runs
                if run["kind"] == "import"
                and set(run["labels"]) == size["labels"].keys()
                and set(run["types"]) == size["types"].keys()
            )
            yield from self._changes(key, size, next(alike, None), self._study.guards.max_change)

    def on_network(self, source: NamedProjection, network: Network) -> Iterator[Mistake]:
        limits, steps = source.limits, self._study.steps_on(source)
        size = {"nodes": network.node_count, "edges": network.edge_count}
        needs_edges = not all(map(_works_without_edges, steps))
        least_edges = int(needs_edges) if limits.min_edges is None else limits.min_edges
        for unit, least in (("nodes", limits.min_nodes), ("edges", least_edges)):
            if size[unit] < least:
                message = f"The network has {size[unit]:,} {unit}, and min-{unit} is {least:,}."
                yield Mistake(source.key, message)
                return
        labels = {*network.scope, *network.labels}
        for step in steps:
            last = self._last_write(step, labels)
            if changes := list(self._changes(source.key, size, last, limits.max_change)):
                yield from changes
                return

    def on_result(self, step: Step, result: Result) -> Iterator[Mistake]:
        parts = result.measures.values() if isinstance(result, Scores) else ()
        for part in (result, *parts):
            ending = part.convergence
            if ending and not ending.converged and self._study.guards.converged:
                yield Mistake(
                    step.key,
                    f"{part.run.method if part.run else step.name} did not converge in "
                    f"{ending.iterations:,} iterations.",
                    "Raise max-iterations, or set converged = false under [guards].",
                )
                return

    def _last_write(self, step: Step, labels: Collection[str]) -> Mapping[str, Any] | None:
        kinds: dict[type, str] = {Links: "links", EdgeScores: "edges", Hierarchy: "hierarchy"}
        kind = kinds.get(step.shape, "properties")
        names = {"links": "types", "hierarchy": "labels"}.get(kind, "properties")
        for run in self._runs:
            shares_a_name = not set(run[names]).isdisjoint(step.stores)
            if run["kind"] == kind and shares_a_name and not set(run["labels"]).isdisjoint(labels):
                return run
        return None

    def _changes(
        self, key: str, size: Mapping[str, Any], run: Mapping[str, Any] | None, most: float | None
    ) -> Iterator[Mistake]:
        if most is None or self.accept_change or not (run and self._db):
            return
        record = self._db.record(run["id"])
        for unit in ("nodes", "edges"):
            now, before = size[unit], getattr(record, unit)
            if abs(now - before) > most * before:
                share = f" ({(now - before) / before:+.1%})" if before else ""
                yield Mistake(
                    key,
                    f"The {unit} went from {before:,} in run {run['id']} to {now:,}{share}, "
                    f"and max-change is {most:g}.",
                    ACCEPT_CHANGE,
                )


def _works_without_edges(step: Step) -> bool:
    on_text = step.method.__module__.startswith("netcd.text.")
    return step.draws or on_text or "attributes" in step.arguments
