"""Parameters that stored studies and run records may hold under an earlier name, or lack."""

from collections.abc import Collection
from typing import Any

RENAMED = {
    "communities.teams": {"size": "max_size"},
    "decomposition.nmf": {"kind": "variant"},
    "links.evaluate": {"sample": "samples"},
}
"""By method: the name in 0.1.0, and today's. A call or a command takes only today's."""

ONCE_FIXED = {"classify.knn": {"metric": "euclidean"}}
"""By method: what its runs used before there was a choice, if today's default is another."""


def renamed_in(method: str) -> dict[str, str]:
    """A part of a decomposition is on record under a longer name: `decomposition.nmf_clusters`."""
    return RENAMED.get(method) or RENAMED.get(method.rpartition("_")[0], {})


def migrated_run(stored: dict[str, Any]) -> dict[str, Any]:
    """An `object_hook` for JSON, so that it also reaches the runs among a run's arguments."""
    method, parameters = stored.get("method"), stored.get("parameters")
    if not (isinstance(method, str) and isinstance(parameters, dict)):
        return stored
    names = renamed_in(method)
    renamed = {names.get(name, name): value for name, value in parameters.items()}
    return stored | {"parameters": ONCE_FIXED.get(method, {}) | renamed}


def successor(name: str, known: Collection[str]) -> str:
    """What to suggest from for an unknown name: its new spelling if that is known, or itself."""
    new = (names[name] for names in RENAMED.values() if name in names)
    return next((candidate for candidate in new if candidate in known), name)
