"""From a run's record back to the command line that makes and stores its result."""

import json
import shlex
from collections.abc import Callable, Mapping
from typing import Any

from netcd import catalog, matrices, results
from netcd.centrality._score import score
from netcd.cli.options import options_of
from netcd.cli.terminal import printable
from netcd.core.parameters import declared
from netcd.core.projection import Projection
from netcd.core.windowing import Windowing
from netcd.errors import UndefinedError
from netcd.store import Record
from netcd.store.runs.network_changes import is_affinity
from netcd.store.writing.hierarchy import relationship_types

Flags = dict[str, list[str | None]]
"""The values of each flag, with None where it stands alone."""

_DATA = {"list", "set", "dict", "ndarray", "Series", "DataFrame"}
_DATA |= set(results.__all__)
"""The record names the type of an argument that was data."""


def command_line(record: Record) -> str:
    """For a POSIX shell. Raises an `UndefinedError` that says why, if there is none."""
    try:
        words = _method_words(record)
    except UndefinedError:
        if not (study := study_of(record)):
            raise
        words = ["netcd", "study", "run", study["file"]]
        for name, value in study["params"].items():
            words += ["--param", f"{name}={json.dumps(value, ensure_ascii=False)}"]
    return " ".join(map(_quoted, words))


def study_of(record: Record) -> Mapping[str, Any] | None:
    """The `file`, `step` and given `params` of the study that wrote a run, if one did."""
    return record.details.get("summary", {}).get("study")


def _method_words(record: Record) -> list[str]:
    if record.kind == "import":
        raise UndefinedError("An import's options are not on record.")
    run = record.details["run"]
    method, part = catalog.recorded(run["method"]) if run else (None, None)
    if method is None:
        raise UndefinedError("The result was not made by one of netcd's commands.")
    family = catalog.FAMILIES[run["method"].partition(".")[0]]
    name = method.__name__.replace("_", "-")
    words = ["netcd", name] if method is score else ["netcd", family, name]
    parameters = run["parameters"]
    if parameters.get("start") == "Hierarchy":  # the stored one, which a write starts from unasked
        parameters = parameters | {"start": None}
    flags = _network(record) | _flags(method, parameters)
    flags |= _flags(Windowing, parameters) if "windows" in record.details else {}
    flags |= {"--show": [part]} if part else {}
    flags |= {"--as": [run["parameters"]["as"]]} if "as" in run["parameters"] else {}
    for flag, values in (flags | _write(record)).items():
        for value in values:
            joined = value is not None and value.startswith("-")
            words += [f"{flag}={value}"] if joined else [flag] if value is None else [flag, value]
    return words


def _network(record: Record) -> Flags:
    projection, network = record.details["run"]["projection"], record.details.get("network", {})
    flags: Flags = {} if network.get("stored", True) else {"--file": ["FILE"]}
    if not network.get("exact_parameters", True):
        raise UndefinedError("The query had parameters that JSON cannot hold.")
    if (links := projection.get("links")) is None:
        ignored = network.get("directed") is False  # as stored, or by `Network.undirected`
        return flags | _flags(Projection, ({"directed": False} if ignored else {}) | projection)
    if not is_affinity(links) or "links" in links["projection"]:
        raise UndefinedError("The edges were the result of another method.")
    flags |= _flags(Projection, links["projection"])
    flags["--affinity"] = ["knn" if links["parameters"]["radius"] is None else "radius"]
    for flag, values in _flags(matrices.affinity, links["parameters"]).items():
        flags[flag if flag == "--attributes" else f"--affinity-{flag[2:]}"] = values
    return flags


def _write(record: Record) -> Flags:
    if (name := record.details.get("name")) is None and len(record.names) > 1:
        raise UndefinedError("The record does not hold the name that was given to --write.")
    name = record.names[0] if name is None else name
    if catalog.recorded(record.what)[0] is score:
        return {"--write": [None], "--prefix": [name] * bool(name)}
    if record.kind == "hierarchy":
        pairs = zip(record.types, relationship_types(None, None), strict=True)
        member, parent = ([type] * (type != usual) for type, usual in pairs)
        return {"--write": [name], "--member-type": [*member], "--parent-type": [*parent]}
    indexes = record.details.get("indexes", [])[:1]
    return {"--write": [name or None], "--vector-index": [i["similarity"] for i in indexes]}


def _flags(owner: Callable[..., Any], arguments: Mapping[str, Any]) -> Flags:
    """The arguments that differ from their defaults."""
    flags: Flags = {}
    for option, (name, parameter) in zip(options_of(owner), declared(owner).items(), strict=True):
        value = arguments.get(name)
        if (
            value is None
            or (tuple(value) if isinstance(value, list) else value) == parameter.default
        ):
            continue
        if parameter.kind is bool:
            flags[(option.opts if value else option.secondary_opts)[0]] = [None]
        elif parameter.kind is dict:
            pairs = value.items()
            flags[option.opts[0]] = [f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in pairs]
        else:
            values = value if isinstance(value, list) else [value]
            if any(isinstance(v, dict | list) or v in _DATA for v in values):
                raise UndefinedError(f"{name} was a result or other data, which cannot be typed.")
            flags[option.opts[0]] = [str(v) for v in values]
    return flags


def _quoted(word: str) -> str:
    """A control character, as in a query of several lines, is spelled out in $'...'."""
    if printable(word) == word:
        return shlex.quote(word)
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"
