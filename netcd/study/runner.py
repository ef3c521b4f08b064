"""Runs a study: compute, guard and check first, and only then import, write and save."""

import json
import logging
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from os import PathLike
from time import perf_counter
from typing import TYPE_CHECKING, Any

import polars as pl

from netcd.core.file_guard import guarding
from netcd.core.logs import muted
from netcd.core.network import Network
from netcd.core.projection import Projection
from netcd.embeddings._suggestions import suggesting_methods
from netcd.errors import EmptyError, InputError, UndefinedError
from netcd.exporting.rows import to_json
from netcd.features.among import called_among
from netcd.features.node_sets import properties_tested
from netcd.features.over_time import in_windows
from netcd.features.references import properties_named
from netcd.features.trends import compared
from netcd.formats.read import read_network
from netcd.results import Hierarchy, Links, NodeResult, Result, Scores, Windowed
from netcd.results.window_lists import WindowLists
from netcd.study.database_layout import DatabaseLayout
from netcd.study.errors import Mistake, RefusedError, error_context, in_study
from netcd.study.guards import Guard
from netcd.study.model import NamedProjection, Step, StepRef, Study, part_of
from netcd.study.networks import Views, holds_the_same, widened
from netcd.study.outcome import Outcome
from netcd.study.parse import load
from netcd.study.pending_imports import PendingImports

if TYPE_CHECKING:
    from netcd.results.renumbering import Communities
    from netcd.store import Database, Write
    from netcd.store.writing.base import Written

log = logging.getLogger(__name__)


@guarding()
def run(
    path: str | PathLike[str],
    params: Mapping[str, Any] | None = None,
    *,
    db: "Database | None" = None,
    report: str | PathLike[str] | None = None,
    dry_run: bool = False,
    accept_change: bool = False,
) -> Outcome:
    """Run a study, on `db` or, if it needs a database, on that of `netcd.connect()`.

    `accept_change` lets a sharp change in size pass. Mistakes in the file raise
    `InvalidStudyError`, and a guard that fails raises `RefusedError`.

    >>> outcome = netcd.study.run(  # doctest: +SKIP
    ...     "citation.toml", {"k": 5}, report="citation.html"
    ... )
    >>> outcome.results["influence"].to_frame()  # doctest: +SKIP
    """
    return carry_out(load(path, params, report), db, dry_run=dry_run, accept_change=accept_change)


def carry_out(
    study: Study, db: "Database | None", *, dry_run: bool, accept_change: bool
) -> Outcome:
    started, outcome = perf_counter(), Outcome(study, dry_run)
    with in_study(), ExitStack() as stack:
        if db is None and study.needs_database:
            from netcd.store import connect

            db = stack.enter_context(connect())
        # From the first read on, so that an older result never lands on top of a newer one.
        if db and study.changes_database and not dry_run:
            stack.enter_context(db.exclusive())
        _Run(outcome, db, Guard(study, db, accept_change=accept_change)).go()
    outcome.save()
    outcome.seconds = perf_counter() - started
    return outcome


class _Run:
    def __init__(self, outcome: Outcome, db: "Database | None", guard: Guard) -> None:
        self._outcome, self._study, self._guard = outcome, outcome.study, guard
        self._connected, self._results = db, outcome.results
        self._figures: dict[str, Any] = outcome.figures
        self._sources = [s for s in self._study.sources.values() if self._study.steps_on(s)]
        self._views: dict[str, Views] = {}
        self._staging: PendingImports | None = None
        """The imports, for as long as they are still to be stored."""
        self._foreseen: set[str] = set()
        """The projections that were made from the files of those imports."""

    @property
    def _db(self) -> "Database":
        assert self._connected is not None
        return self._connected

    def go(self) -> None:
        self._warn_of_stale_reads()
        self._stage()
        self._compute()
        if self._staging and not self._outcome.dry_run:
            self._import(self._staging)
            self._compute()
        for step in self._study.steps:
            if step.name not in self._results and step.name not in self._figures:
                log.info("%s waits for the import.", step.key)
            elif step.stores and self._outcome.dry_run:
                log.info("%s", self._outcome.written[step.name])
        if not self._outcome.dry_run:
            self._publish([step for step in self._study.steps if step.stores])

    def _stage(self) -> None:
        if not self._study.imports:
            return
        staging = PendingImports(
            self._study.imports, self._db, accept_change=self._guard.accept_change
        )
        if staging.pending:
            _refuse(
                reason
                for entry, tables in staging.tables.items()
                for reason in self._guard.on_import(entry.key, tables, entry.storing)
            )
            with nullcontext() if self._outcome.dry_run else muted():
                staging.carry_out(dry_run=True)
            self._staging = staging
        else:
            for report in staging.reports:
                log.info("%s", report)
        self._outcome.imports = staging.reports

    def _import(self, staging: PendingImports) -> None:
        """Store the files. Results stand if the database then holds what they were made from."""
        staging.carry_out(dry_run=False)
        self._outcome.imports, self._staging = staging.reports, None
        for source in self._sources:
            if source.name in self._foreseen:
                with error_context(source.key):
                    stored = self._extracted(widened(source, self._study.steps_on(source)))
                if not holds_the_same(stored, self._views[source.name].network):
                    log.info("%s holds more than the files do.", source.key)
                    self._views[source.name] = Views(source, stored)
                    self._results.clear()
                    self._figures.clear()
        self._foreseen.clear()

    def _compute(self) -> None:
        """Every step whose network and arguments are at hand, with its guards and checks."""
        for source in self._sources:
            with error_context(source.key), ExitStack() as stack:
                for step in self._study.steps_on(source):
                    stack.enter_context(suggesting_methods(step.method, step.arguments))
                if source.name not in self._views and (network := self._network(source)):
                    self._views[source.name] = Views(source, network)
                    size = f"{network.node_count:,} nodes, {network.edges_in_words}"
                    log.info("%s: %s.", source.key, size)
        _refuse(
            reason
            for name, views in self._views.items()
            for reason in self._guard.on_network(self._study.sources[name], views.network)
        )
        for step in self._study.steps:
            if step.on not in self._views or step.uses - self._results.keys():
                assert self._staging is not None
                with error_context(f"{step.key}.write"):
                    self._staging.check_write(step, self._study.sources[step.on].projection)
                continue
            if step.draws:
                if step.name not in self._figures:
                    with error_context(step.key):
                        self._figures[step.name] = self._called(step)
            elif step.name not in self._results:
                with error_context(step.key):
                    result = self._called(step)
                    step.handling.picked(result)  # a part that it lacks is an error of the step
                _refuse(self._guard.on_result(step, result))
                self._results[step.name] = result
            if step.stores:
                with muted():
                    self._try_write(step)
        for name in [step.name for step in self._study.steps if step.name in self._results]:
            self._results[name] = self._results.pop(name)  # in the order of the file

    def _called(self, step: Step) -> Result:
        arguments = {name: self._filled(value) for name, value in step.arguments.items()}
        network = self._views[step.on].for_step(step)
        if step.windowing:

            def picked(window: Network) -> Result:
                return step.handling.picked(
                    called_among(step.method, window, arguments, step.among)
                )

            rows = in_windows(network, step.windowing, picked, among=step.among)
            return compared(rows, step.handling.trend) if step.handling.trend else rows
        if step.shape is Hierarchy and step.stores and not step.handling.cold_start:
            arguments["start"] = arguments.get("start") or self._db.hierarchy(network, *step.stores)
        return called_among(step.method, network, arguments, step.among)

    def _network(self, source: NamedProjection) -> Network | None:
        """None for one that only the import can tell."""
        projection = widened(source, self._study.steps_on(source))
        if source.reading:
            return read_network(source.file, source.reading, projection)
        if self._staging and self._staging.touches(projection):
            if network := self._staging.network(projection):
                self._foreseen.add(source.name)
            return network
        return self._extracted(projection)

    def _extracted(self, projection: Projection) -> Network:
        try:
            return self._db.project(projection)
        except InputError as error:
            # Neo4j forgets a label or type with its last use. If netcd knew it, it is no typo.
            layout, runs = DatabaseLayout.of(self._db), self._db.runs()
            gone = {*projection.labels, *projection.types} - {*layout.labels, *layout.types}
            imported = (run["types"] for run in runs if run["kind"] == "import")
            if gone & set().union(*(run["labels"] for run in runs), *imported):
                raise EmptyError(error.message) from error
            raise

    def _filled(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self._filled, value))
        if not isinstance(value, StepRef):
            return value
        result = self._results[value.step]
        if isinstance(result, Scores) and value.part and value.part not in result.measures:
            raise UndefinedError(f"The step {value.step!r} skipped {value.part}.")
        return part_of(result, value.part)

    def _try_write(self, step: Step) -> None:
        result = step.handling.picked(self._results[step.name])
        unstored = self._staging if step.on in self._foreseen else None
        if self._study.sources[step.on].reading:
            unstored = self._staging
        with error_context(f"{step.key}.write"):
            if unstored:
                unstored.check_write(step, result.network.projection)
            if not unstored or unstored.is_stored(result.network):
                (written,) = self._db.write_all([self._write_of(step)], dry_run=True)
        if unstored:
            self._outcome.written[step.name] = _foreseen_write(step, result)
        else:
            self._note(step, written, recompute=True)

    def _publish(self, steps: list[Step]) -> None:
        """All writes at once, so that no reader meets some new results beside old ones."""
        if steps:
            size = min(filter(None, (step.handling.batch_size for step in steps)), default=None)
            reports = self._db.write_all(list(map(self._write_of, steps)), batch_size=size)
            for step, written in zip(steps, reports, strict=True):
                self._note(step, written, recompute=False)

    def _write_of(self, step: Step) -> "Write":
        from netcd.store import Write

        how, result = step.handling, step.handling.picked(self._results[step.name])
        result = replace(result, details={**result.details, "study": self._origin(step)})
        types = how.member_type, how.parent_type
        return Write(result, step.write_as, how.keep_edits, how.force, how.vector_index, *types)

    def _note(self, step: Step, written: "Written", *, recompute: bool) -> None:
        computed = self._results[step.name]
        if written.partition and step.handling.picked(computed) is computed:
            self._renumber(step, written.partition, recompute=recompute)
        self._outcome.written[step.name] = replace(written, partition=None)

    def _origin(self, step: Step) -> dict[str, Any]:
        """For the run's record, so that `netcd runs show` can name the study."""
        params = json.loads(to_json(self._study.given))
        return {"file": str(self._study.path.resolve()), "step": step.name, "params": params}

    def _renumber(self, step: Step, stored: "Communities | Hierarchy", *, recompute: bool) -> None:
        """Later steps, outputs and the report give communities the numbers that are stored."""
        details = {name: value for name, value in stored.details.items() if name != "study"}
        computed = self._results[step.name]
        assert isinstance(computed, type(stored))
        if recompute and (stored.values != computed.values).any():
            outdated = {step.name}
            for later in self._study.steps:
                if outdated & later.uses:
                    outdated.add(later.name)
                    self._results.pop(later.name, None)
                    self._figures.pop(later.name, None)
        self._results[step.name] = replace(stored, details=details)

    def _warn_of_stale_reads(self) -> None:
        writers: dict[str, Step] = {}
        for step in self._study.steps:
            read = [*properties_named(step.method, step.arguments), *properties_tested(step.among)]
            for name in writers.keys() & read:
                log.warning(
                    "%s reads the stored %s, from before this run. The new one is step:%s.",
                    *(step.key, name, writers[name].name),
                )
            writers |= dict.fromkeys(step.stores, step)


def _refuse(reasons: Iterable[Mistake]) -> None:
    if listed := list(reasons):
        raise RefusedError(listed)


def _foreseen_write(step: Step, result: Result) -> "Written":
    """What a write will store on nodes that are yet to be imported."""
    from netcd.store.writing.base import Written

    if isinstance(result, Hierarchy):
        return Written(step.stores, result.network.node_count, 0, 0, "members")
    result = WindowLists.of(result) if isinstance(result, Windowed) else result
    if not isinstance(result, NodeResult):
        unit = "pairs of nodes" if isinstance(result, Links) else "relationships"
        return Written(step.stores, result.to_frame().height, 0, 0, unit)
    columns = result.properties(step.write_as or ("" if isinstance(result, Scores) else "result"))
    count = pl.select(pl.any_horizontal(c.is_not_null() for c in columns).sum()).item()
    names = tuple(column.name for column in columns) if isinstance(result, Scores) else step.stores
    return Written(names, count, 0, 0, "nodes")
