"""A run's record, with what has become of its values and its network."""

from dataclasses import asdict, dataclass
from typing import Any

from netcd.errors import InputError, suggest
from netcd.store.records import History, Record
from netcd.store.runs.network_changes import Change
from netcd.store.runs.status import RunStatus

_SHOWN = ("id", "kind", "what", "status", "started", "finished", "labels", "types", "properties")


@dataclass(frozen=True)
class Explanation:
    record: Record
    values: RunStatus
    network: Change

    def to_dict(self) -> dict[str, Any]:
        record, network = self.record, asdict(self.network)
        for size in ("nodes", "edges"):
            network[size] = {"then": getattr(record, size), "now": network[size]}
        return {name: getattr(record, name) for name in _SHOWN} | {
            "run": record.details.get("run"),
            "summary": record.details["summary"],
            "indexes": record.details.get("indexes", []),
            "windows": record.details.get("windows"),
            "values": asdict(self.values),
            "network": network,
        }


def required(history: History, which: int | str) -> Record:
    """Digits are an id if a run has it. A name stays with a dropped run, so a drop can repeat."""
    by_id = history.find(int(which)) if str(which).isdecimal() else None
    if record := by_id or history.find(str(which)):
        return record
    if str(which).isdecimal():
        raise InputError(f"There is no run {which}.", "`netcd runs` lists them.")
    names = {name for run in history.records for name in run.names}
    raise InputError(f"No run has stored {which!r}.", suggest(str(which), names))
