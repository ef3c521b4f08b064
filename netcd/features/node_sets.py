"""Arguments that stand for some of the nodes: nodes, `@FILE`, a label, or `where:CONDITION`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from netcd.construct import conditions
from netcd.construct.condition_syntax import parse_condition, properties_in
from netcd.construct.names import has_label, labels_on, require_known
from netcd.construct.windows import place_in_whole
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Takes, as_argument
from netcd.core.tables import KEY, LABEL, properties_of
from netcd.errors import InputError, UnknownNameError

_LABEL, _WHERE = "label:", "where:"
_OPERATORS = ("<", ">", "=", " in ", " is ", " contains ", " with ")


@dataclass(frozen=True)
class NodeSet(Help):
    """The `Help` of a parameter that takes node sets. Commands bring the properties it tests."""

    metavar: str | None = "NODES"
    takes: Takes | None = "nodes"


def properties_tested(texts: Sequence[str]) -> list[str]:
    """The node properties that the conditions need. Every network has its keys, as `id`."""
    return [name for name in conditions.names_in(_conditions(texts)) if name != "id"]


def nodes_among(network: Network, texts: Sequence[str]) -> Array:
    """A mask: named nodes and labels add up, and each condition narrows them. By default, all."""
    whole, positions = place_in_whole(network)  # a window may lack some of the nodes
    named = _others(texts)
    marked = _named(whole, named)[positions] if named else np.ones(network.node_count, bool)
    for condition in _conditions(texts):
        marked &= _meeting(network, condition)
    return marked


def nodes_in_any(network: Network, texts: Sequence[str]) -> Array:
    """A mask of the nodes that any of the texts stands for. By default, none."""
    marked = _named(network, _others(texts))
    for condition in _conditions(texts):
        marked |= _meeting(network, condition)
    return marked


def _conditions(texts: Sequence[str]) -> list[str]:
    return [text.removeprefix(_WHERE) for text in map(str, texts) if text.startswith(_WHERE)]


def _others(texts: Sequence[str]) -> list[str]:
    return [text for text in map(as_argument, texts) if not text.startswith(_WHERE)]


def _named(network: Network, texts: Sequence[str]) -> Array:
    marked = np.zeros(network.node_count, bool)
    if not texts:
        return marked
    labels, nodes = labels_on(network.nodes), []
    for text in texts:
        if text.startswith(_LABEL) or (text in labels and text not in network.nodes[KEY]):
            label = text.removeprefix(_LABEL)
            require_known("label", [label], labels)
            marked |= has_label(network.nodes, label).to_numpy()
        else:
            nodes.append(text)
    try:
        marked[network.find(nodes)] = True
    except UnknownNameError as error:
        if error.name in nodes and any(sign in error.name.lower() for sign in _OPERATORS):
            hint = f"If it is a condition, write {_WHERE + error.name!r}."
            raise InputError(error.message, hint) from None
        raise
    return marked


def _meeting(network: Network, condition: str) -> Array:
    """A filter lets through the labels that a condition is not about. A node set has no such."""
    nodes = network.nodes
    met = conditions.nodes_meeting(nodes, [condition], network.projection.time_zone)
    known = {"id": nodes[KEY]} | {name: nodes[name] for name in properties_of(nodes)}
    names = conditions.properties_used("node property", [condition], known)
    labels = labels_on(nodes)
    tested = [
        pl.select(
            pl.when(has_label(nodes, used.owner) if used.owner in labels else True).then(
                known[names[used.name]]
            )
        ).to_series()
        for used in properties_in(parse_condition(condition))
    ]
    return (met & conditions.concerned(nodes[LABEL], tested)).to_numpy()
