"""`among` for commands and studies: a method's ranking, limited to some nodes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, get_type_hints

from netcd.core.network import Array, Network
from netcd.core.parameters import declared
from netcd.errors import InputError
from netcd.features.node_sets import NodeSet, nodes_among
from netcd.mentions import arg
from netcd.results import Result
from netcd.results.best import BestScores, only_best
from netcd.results.ranking import Rankable


@dataclass(frozen=True)
class Limit:
    """What a command or a step takes besides the parameters of a method that ranks."""

    among: Annotated[
        Sequence[str],
        NodeSet("Rank only these: a label, a node, @FILE or 'where:age >= 18'.", limits=True),
    ] = ()


def takes_limit(method: Callable[..., Any]) -> bool:
    shape = get_type_hints(method)["return"]
    return isinstance(shape, type) and issubclass(shape, Rankable)


def chosen_nodes(network: Network, among: Any) -> tuple[Array, tuple[str, ...]]:
    """A mask of the nodes, and their description as it goes on record."""
    texts = declared(Limit)["among"].checked(among)
    if not texts or not (marked := nodes_among(network, texts)).any():
        raise InputError("No node is left to rank.", f"Loosen {arg('among')}.")
    return marked, tuple(map(str, texts))


def called_among(
    method: Callable[..., Any], network: Network, arguments: Mapping[str, Any], among: Sequence[str]
) -> Result:
    """The method's result on the whole network, limited to these nodes if any are given."""
    result: Result
    if not among:
        result = method(network, **arguments)
        return result
    chosen_nodes(network, among)  # a mistake shows before the work
    if not (best := arguments.get("best")):
        result = method(network, **arguments).among(among)
        return result
    # The best of these nodes need not be among the best of all, so all are scored.
    scores = method(network, **{**arguments, "best": None}).among(among)
    run = replace(scores.run, parameters={**scores.run.parameters, "best": best})
    return BestScores(**vars(scores) | {"values": only_best(scores.values, best), "run": run})
