"""What is left in the database of the values and relationships that one run stored."""

from dataclasses import dataclass
from typing import Literal

from netcd.store.merge.claims import EXISTS, UNSURE, Subject, owners, value
from netcd.store.merge.locating import stored_at
from netcd.store.merge.ownership import Ownership, as_claimed
from netcd.store.merge.revision import Revision, of_runs
from netcd.store.nodes import ID
from netcd.store.records import Record, Status
from netcd.store.schema import Schema

State = Literal["current", "partly replaced", "replaced", "altered", "gone"] | Status

_UNITS = {
    "import": "relationships",
    "links": "relationships",
    "hierarchy": "nodes, relationships and values",
}


@dataclass(frozen=True)
class RunStatus:
    """Whether what a run wrote is what the database holds now."""

    state: State
    left: int
    """The values or relationships that are still the run's."""
    unit: str
    later: list[int]
    """The runs that have stored under one of its names and labels since."""


def subjects_of(revision: Revision, record: Record) -> list[Subject]:
    """Those on which a run can have claims."""
    found = []
    for subject in revision.manifests.subjects:
        place, name = subject.place, subject.name
        if record.kind == "properties":
            fits = not place.type and name in record.properties
        elif record.kind == "hierarchy":
            fits = place.labels[-1] in record.names and place.type in ("", *record.types)
            fits &= name == EXISTS or (not place.type and name in record.properties)
        elif place.type:
            fits = place.type in record.types and name in (*record.properties, EXISTS)
            fits &= (name == EXISTS) == (record.kind != "edges")
        else:
            fits = record.kind == "import" and place.labels[0] in record.labels
            fits &= name[0] == ":" or name in record.properties_on(place.labels[0])
        found += [subject] * fits
    return found


def status_of(schema: Schema, record: Record) -> RunStatus:
    unit = _UNITS.get(record.kind, "values")
    claimed, left = (0, 0) if record.status in ("dropped", "undone") else _held(schema, record)
    stored = record.edges if record.kind == "import" else record.details.get("claims", claimed)
    later = [
        run.id
        for run in schema.history.records
        if run.id > record.id and run.took_effect and _shares_a_name(run, record)
        if left < stored or not claimed or not set(run.labels).isdisjoint(record.labels)
    ]
    state: State = "current"
    if record.status not in ("finished", "replaced"):
        state = record.status
    elif not left and (stored or record.status == "replaced" or (later and not claimed)):
        state = "replaced" if later or record.status == "replaced" else "gone"
    elif left < stored:
        state = "partly replaced" if later else "altered"
    return RunStatus(state, left, unit, later)


def _shares_a_name(run: Record, record: Record) -> bool:
    if record.kind == "properties":
        return any(set(run.properties_on(label)) & set(record.names) for label in run.labels)
    if record.kind == "import":
        return record.id in run.details.get("replaces", ())
    return (
        run.kind == record.kind
        and run.names == record.names
        and (run.kind == "hierarchy" or bool({*run.types} & {*record.types}))
    )


def _held(schema: Schema, record: Record) -> tuple[int, int]:
    """How many claims the run still has, and how many of those are as it stored them."""
    revision, claimed, left = Revision(schema), 0, 0
    ownership = Ownership(revision)
    for subject in subjects_of(revision, record):
        if record.kind == "import" and not subject.place.type:
            continue
        if not revision.manifests.current(subject).filter(of_runs([record])).height:
            continue
        claims = ownership.versions(subject)[-1].filter(of_runs([record]))
        if subject.name == EXISTS:
            claimed, left = claimed + claims.height, left + int((claims[ID] >= 0).sum())
            continue
        column, stored = value(subject.name), stored_at(revision.snapshot, subject, claims)
        claimed += claims[column].count() if column in claims else 0
        sure = claims.filter(owners(claims, subject.name) != UNSURE)
        left += len(as_claimed(stored, sure, column))
    return claimed, left
