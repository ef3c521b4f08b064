"""Whether the network that a result was made on is still the one in the database."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, Literal

from netcd import catalog
from netcd.construct.half_products import multiplied_out
from netcd.core.logs import muted
from netcd.core.method_facts import facts_of
from netcd.core.network import Network
from netcd.core.parameters import FileArgument, declared
from netcd.core.projection import Projection
from netcd.core.tables import NAME, properties_of
from netcd.errors import NetcdError
from netcd.features.references import ReferenceHelp, properties_named
from netcd.store import digests
from netcd.store.connection import OutOfMemoryError, TransientError
from netcd.store.records import History, Record

Project = Callable[[Projection], Network]


@dataclass(frozen=True)
class Change:
    """How the network of a run compares with the same projection now."""

    state: Literal["unchanged", "changed", "unknown"]
    differences: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the comparison cannot see."""
    nodes: int | None = None
    """The count now, if there is one to set beside the record's; and so `edges`."""
    edges: int | None = None


def is_affinity(run: Mapping[str, Any]) -> bool:
    """Whether a run made its edges from the nodes' attributes."""
    from netcd.matrices import affinity

    return catalog.recorded(run.get("method", ""))[0] is affinity


def compare(record: Record, history: History, project: Project) -> Change:
    run, before = record.details.get("run") or {}, record.details.get("network", {})
    if reason := _why_not(record, run, before):
        return Change("unknown", notes=[reason])
    source = run
    while "links" in source["projection"]:  # computed edges go back to a projected network
        source = source["projection"]["links"]
        if not source:
            return Change("unknown", notes=["The edges were put together by hand."])
    # What the write then replaced cannot be compared, and is no change from outside.
    read = _properties_read(record, before.get("node_properties", {}))
    on_edges = before.get("edge_properties", {}) if source is run else {}
    kept = on_edges if record.kind == "edges" else read if record.kind == "properties" else {}
    overwritten = [name for name in record.properties if kept.pop(name, None)]
    try:
        projection = Projection(**source["projection"])
        brought = (
            *projection.attributes,
            *(n for n in read if n != NAME and not n.endswith(digests.SERIES)),
        )
        around = tuple(map(FileArgument, projection.around))
        with muted():
            now = project(replace(projection, attributes=brought, around=around))
            now = now if before.get("directed", True) or source is not run else now.undirected
            if not before.get("factored") and now.fingerprint != source["fingerprint"]:
                now = multiplied_out(now)  # as the record knows it
            differences = list(_differences(record, source, now, read, on_edges))
    except (TransientError, OutOfMemoryError):
        raise
    except NetcdError as error:
        now, differences = None, [f"The network cannot be read as it was. {error.message}"]

    notes = list(_blind_spots(record, now))
    notes += [f"The run read {name!r} and then overwrote it." for name in overwritten]
    doubts = list(_doubts(record, history, source["projection"])) if differences else []
    state: Any = "unknown" if doubts else "changed" if differences else "unchanged"
    nodes, edges = (
        (now.node_count, now.summary["edges"] if source is run else None) if now else (None, None)
    )
    return Change(state, differences, doubts + notes, nodes, edges)


def _why_not(record: Record, run: Mapping[str, Any], before: Mapping[str, Any]) -> str:
    if record.kind == "import":
        return "An import is not compared with its files. Importing them again tells."
    if not run:
        return "The result was not made by one of netcd's methods."
    if not before.get("stored", True):
        return "The network was read from a file or another library, not from the database."
    if not before.get("exact_parameters", True):
        return "The record holds the query's parameters only as text."
    return ""


def _properties_read(record: Record, brought: Mapping[str, str]) -> dict[str, str]:
    """A projection may bring properties for other methods. In doubt, all of them count."""
    run = record.details["run"]
    method, _ = catalog.recorded(run["method"])
    if method is None or "links" in run["projection"] or facts_of(method).reads_names:
        return dict(brought)
    parameters = declared(method)
    given = {
        name: value for name, value in run["parameters"].items() if value and name in parameters
    }
    referred = [
        value
        for name in given
        if isinstance(parameters[name].help, ReferenceHelp)
        for value in (given[name] if parameters[name].many else [given[name]])
    ]
    if record.details.get("network", {}).get("reads_only_named"):
        in_doubt = any(isinstance(value, dict) for value in referred)  # another result
    else:  # the methods of such a record fell back on whatever the projection brought
        in_doubt = bool(referred) or ("attributes" in parameters and "attributes" not in given)
    if in_doubt or "model" in given:
        return dict(brought)
    named = [
        name.casefold() for name in (*given.get("attributes", ()), *properties_named(method, given))
    ]
    return {
        name: digest
        for name, digest in brought.items()
        if name.casefold() in named
        or any(fnmatchcase(name.casefold(), pattern) for pattern in named)
        or (named and name.endswith(digests.SERIES))
    }


def _differences(
    record: Record,
    source: Mapping[str, Any],
    now: Network,
    on_nodes: Mapping[str, str],
    on_edges: Mapping[str, str],
) -> Iterator[str]:
    before, own_edges = record.details.get("network", {}), source is record.details["run"]
    counts = {"Nodes": (record.nodes, now.node_count)}
    counts |= {"Edges": (record.edges, now.summary["edges"])} if own_edges else {}
    resized = {what: pair for what, pair in counts.items() if pair[0] != pair[1]}
    for what, (old, new) in resized.items():
        yield f"{what}: {old:,} then, {new:,} now ({new - old:+,})."
    if "Nodes" in resized:
        return
    if before.get("keys") not in (None, digests.of_keys(now)):
        yield "There are as many nodes, but not the same ones."
        return
    for name, digest in digests.of_node_properties(now, on_nodes).items():
        if digest != on_nodes[name]:
            what = "The nodes' names" if name == NAME else f"Values of the node property {name!r}"
            yield f"{what} differ."
    if resized or is_affinity(source):
        return
    now_on_edges = digests.of_edge_properties(now, on_edges)
    if now.fingerprint != source["fingerprint"]:
        yield "Some edges have other ends, weights or directions."
    elif own_edges and before.get("beneath") not in (None, digests.of_what_is_merged(now)):
        yield "The types of the edges, or the edges along the paths, differ."
    else:
        changed = (name for name, digest in on_edges.items() if now_on_edges.get(name) != digest)
        yield from (f"Values of the edge property {name!r} differ." for name in changed)


def _doubts(record: Record, history: History, projection: Mapping[str, Any]) -> Iterator[str]:
    """Why a difference may be no change of the data."""
    if "network" not in record.details:
        yield "The record does not say whether the network came from a file."
    selecting = [projection.get("cypher", ""), projection.get("weight", "")]
    selecting += [
        text for k in ("where_node", "where_edge", "types") for text in projection.get(k, [])
    ]
    for name in record.names:
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", " ".join(selecting)):
            yield f"The network is selected by {name!r}, which this run then wrote."
    predicted = (r for r in history.records if r.kind == "links" and r.id >= record.id)
    untyped = re.search(r"--|-\[[^\]:]*[\]{]", projection.get("cypher", ""))
    if untyped and any(not run.ended for run in predicted):
        yield "The query takes relationships of any type, and so may take links predicted since."


def _blind_spots(record: Record, now: Network | None) -> Iterator[str]:
    run, before = record.details["run"], record.details.get("network")
    if before is None:
        yield "The record has no digest of attributes, so only nodes and edges were compared."
    elif now:
        known = set(digests.columns_of(now, before["node_properties"]))
        added = {name: "" for name in properties_of(now.nodes) if name not in known}
        if new := list(_properties_read(record, added)):
            listed = ", ".join(map(repr, new[:5])) + ", ..." * (len(new) > 5)
            yield f"The attribute patterns now also match {listed}, which a new run would take."
    for name, given in run["parameters"].items():
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, str) and (value.startswith("@") or name == "model"):
                yield f"The file in {name} was not compared."
            elif isinstance(value, dict) and value.get("fingerprint") not in (
                None,
                run["fingerprint"],
            ):
                yield f"The result in {name} was made on another network, which was not compared."
