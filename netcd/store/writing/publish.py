"""Stores one or more results together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netcd.core.network import Network
from netcd.core.tables import COMMUNITY_LABEL
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results import (
    EdgeList,
    EdgeScores,
    Embedding,
    Hierarchy,
    Links,
    NodeResult,
    NodeScores,
    Result,
    Scores,
    Windowed,
)
from netcd.results.best import BEST, BestScores
from netcd.results.predictions import Predictions, prediction_names
from netcd.results.query_links import QueryLinks, no_source
from netcd.results.ranking import Rankable, suffix
from netcd.results.window_lists import WindowLists
from netcd.store.merge.applying import Application, Vanished, check
from netcd.store.merge.plan import Plan
from netcd.store.merge.revision import Revision
from netcd.store.merge.rule import OnConflict, Policy, on_conflict
from netcd.store.records import Record, Writer
from netcd.store.schema import Schema
from netcd.store.vector_indexes import Similarity
from netcd.store.writing.base import ResultWrite, Written, scope_of
from netcd.store.writing.edges import EdgeWrite, check_edge_write
from netcd.store.writing.hierarchy import HierarchyWrite
from netcd.store.writing.links import LinkWrite
from netcd.store.writing.nodes import PropertyWrite, check_node_write

_HINT = (
    f"Write under another name, keep those with {arg('keep_edits', True)}, or overwrite them "
    f"with {arg('force', True)}."
)


@dataclass(frozen=True)
class Write:
    """A result, with the arguments of `Database.write` that say how to store it."""

    result: Result
    name: str | None = None
    keep_edits: bool = False
    force: bool = False
    vector_index: Similarity | bool | None = None
    member_type: str | None = None
    parent_type: str | None = None


def publish(
    schema: Schema, writes: Sequence[Write], writer: Writer | None, batch_size: int | None
) -> list[Written]:
    """Without a writer, a dry run."""
    first, revisions, revised = Revision(schema), dict[OnConflict, Revision](), []
    for write in writes:
        conflicts = on_conflict(keep_edits=write.keep_edits, force=write.force)
        revised.append((conflicts, _revise(revisions.setdefault(conflicts, first.beside()), write)))
        if write.force:
            revised[-1][1].take_over()
    plans = {how: Plan(revision, Policy(how, results=True)) for how, revision in revisions.items()}
    subjects = Counter(subject for plan in plans.values() for subject in plan.claims)
    for subject in (subject for subject, count in subjects.items() if count > 1):
        name = subject.name if subject.name[0] != ":" else subject.place.type
        raise UsageError(f"The writes of {name!r} must agree in keep-edits and force.")
    for plan in plans.values():
        check(plan, _HINT)
    reports = [_report(write, plans[how], Counter(), None) for how, write in revised]
    if writer is None or not writes:
        return reports

    def conclude(vanished: Vanished) -> list[Record]:
        reports[:] = [_report(w, plans[how], vanished, w.record.id) for how, w in revised]
        for (_, write), report in zip(revised, reports, strict=True):
            write.record.details |= {"written": report.written, "cleared": report.cleared}
        return []

    def drop_outdated_indexes() -> None:
        for index_plan in index_plans:
            index_plan.drop_outdated()

    index_plans = [write.indexes for _, write in revised if write.indexes]
    records = [write.record for _, write in revised]
    for (how, _), record in zip(revised, records, strict=True):
        record.details["claims"] = plans[how].claimed_by(record.id)
    for _, revised_write in revised:
        revised_write.prepare(writer)
    application = Application(writer, list(plans.values()), records, "Writing", batch_size)
    application.publish(conclude, before_changes=drop_outdated_indexes)
    for index_plan in index_plans:
        index_plan.complete()
    return reports


def check_names(
    schema: Schema, network: Network, names: Sequence[str], *, settled: bool, on_edges: bool
) -> None:
    """Whether an edit is in conflict depends on the result. A name that is another's is now."""
    for name in names:
        (check_edge_write if on_edges else check_node_write)(schema, network, name)
        last = schema.history.find(name, scope_of(network))
        if settled or name not in schema.properties or (last and not last.ended):
            continue
        placeholder = np.full(network.edge_count if on_edges else network.node_count, -np.pi)
        shape = EdgeScores if on_edges else NodeScores
        publish(schema, [Write(shape(network, placeholder), name)], None, None)


def _revise(revision: Revision, write: Write) -> ResultWrite:
    result = write.result.as_stored() if isinstance(write.result, EdgeList) else write.result
    result = WindowLists.of(result) if isinstance(result, Windowed) else result
    similarity = "cosine" if write.vector_index is True else write.vector_index or None
    if similarity and not isinstance(result, Embedding):
        raise UsageError(f"A {type(write.result).__name__} holds no vectors to index.")
    name = _default_name(result) if write.name is None else write.name
    if isinstance(result, Hierarchy):
        return HierarchyWrite(revision, result, name, write.member_type, write.parent_type)
    if (write.member_type, write.parent_type) != (None, None):
        raise UsageError(f"{arg('member_type')} and {arg('parent_type')} are for a hierarchy.")
    if isinstance(result, EdgeScores):
        return EdgeWrite(revision, result, name)
    if isinstance(result, QueryLinks):
        raise no_source()
    if isinstance(result, Links):
        return LinkWrite(revision, result, name)
    if isinstance(result, NodeResult):
        return PropertyWrite(revision, result, name, similarity)
    raise UsageError(f"A {type(result).__name__} cannot be written to the database.")


def _report(write: ResultWrite, plan: Plan, vanished: Vanished, run: int | None) -> Written:
    names, changes = write.record.names, plan.tally.counts(write.groups)
    written = write.found - max(vanished[name] for name in write.counted)
    indexes = write.indexes.changes if write.indexes else ()
    counts = written, write.expected - written, write.cleared(plan.tally)
    return Written(tuple(names), *counts, write.unit, run, write.partition, indexes, changes)


def _default_name(result: Result) -> str:
    if isinstance(result, Scores | WindowLists):
        return ""
    if isinstance(result, Hierarchy):
        return COMMUNITY_LABEL
    if isinstance(result, Predictions):
        return prediction_names(result.known.name)[0]
    if result.run is None:
        raise UsageError("This result needs a name to be written under.")
    name = result.run.method.partition(".")[2] + BEST * isinstance(result, BestScores)
    if isinstance(result, Rankable):
        return name + suffix(result.unit, limited=result.chosen is not None)
    return name.upper() if isinstance(result, Links) else name
