"""`@method`: checks arguments, checks preconditions and attaches the `Run`."""

import inspect
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import WRAPPER_ASSIGNMENTS, cache, wraps
from os import PathLike, fspath
from pathlib import Path
from time import perf_counter
from types import ModuleType
from typing import Any, Literal, ParamSpec, TypeVar, cast, get_type_hints

from netcd import __version__
from netcd.core.file_guard import guarding
from netcd.core.network import Network
from netcd.core.parameters import as_argument, declared, names_of
from netcd.core.projection import Projection
from netcd.core.renamed import successor
from netcd.errors import InputError, UsageError, suggest
from netcd.mentions import arg, interface, spelling
from netcd.results import Result, Run

log = logging.getLogger(__name__)

P = ParamSpec("P")
R = TypeVar("R", bound=Result)
Weights = Literal["strength", "distance", "signed", "ignored"]
_AROUND = {name: name for name in ("nodes", "scheduler")}
"""What advice may name besides the parameters of a method and of its projection."""
_SHORT_VECTOR = 32
_signature = cache(inspect.signature)
_names_of = cache(names_of)


def method(*, weights: Weights) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Declare a function from a `Network` and keyword arguments to a `Result`.

    `weights` says what the method makes of them. Strengths and distances cannot be negative.
    """

    def declare(function: Callable[..., R]) -> Callable[P, R]:
        name = full_name(function)

        # From Python 3.14 on, `wraps` alone loses the annotations that `join_signatures` sets.
        @wraps(function, (*WRAPPER_ASSIGNMENTS, "__annotations__"))
        def run(*args: P.args, **kwargs: P.kwargs) -> R:
            with spelling(interface.get().within(_AROUND | _names_of(Projection, function))):
                return recorded(*args, **kwargs)

        def recorded(*args: P.args, **kwargs: P.kwargs) -> R:
            started = perf_counter()
            network, arguments = checked_arguments(function, args, kwargs)
            check_network(network, function.__name__, weights)
            if weights == "ignored" and network.weighted:
                log.info("%s does not use weights.", function.__name__.replace("_", "-"))

            with guarding([*network.inputs, *_inputs_of(arguments)]) as guard:
                result = function(network, **arguments)

            if result.convergence and not result.convergence.converged:
                log.warning(
                    "%s did not converge in %d iterations (residual %.1e).%s",
                    function.__name__,
                    result.convergence.iterations,
                    result.convergence.residual,
                    f" Raise {arg('max_iterations')}.",
                )
            record = Run(
                method=name,
                parameters=_recorded(function, arguments),
                projection=network.projection,
                fingerprint=cast(str, network.deferred_fingerprint),
                version=__version__,
                seconds=perf_counter() - started,
                convergence=result.convergence,
            )
            return replace(result, run=record, method_inputs=frozenset(guard.inputs))

        return run

    return declare


def full_name(function: Callable[..., Any]) -> str:
    """As a run records it: `centrality.pagerank`."""
    return f"{function.__module__.split('.')[1]}.{function.__name__}"


def methods_in(family: ModuleType, *shapes: type) -> dict[str, Callable[..., Any]]:
    """By the names that the command line uses: all, or those that give one of these shapes."""
    return {
        name.replace("_", "-"): getattr(family, name)
        for name in family.__all__
        if not shapes or issubclass(get_type_hints(getattr(family, name))["return"], shapes)
    }


def ready_methods(family: ModuleType, *shapes: type) -> dict[str, Callable[..., Any]]:
    """Those of `methods_in` that need no argument, so that a name alone can stand for a result."""
    return {
        name: function
        for name, function in methods_in(family, *shapes).items()
        if not any(parameter.required for parameter in declared(function).values())
    }


def join_signatures(
    wrapper: Callable[..., Any], own: Callable[..., Any], *shared: Callable[..., Any], returns: Any
) -> None:
    """Let `wrapper` take a network, the parameters of `shared`, and all but the first of `own`."""
    network = inspect.Parameter(
        "network", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Network
    )
    parameters: dict[str, inspect.Parameter] = {}
    hints: dict[str, Any] = {"network": Network, "return": returns}
    for owner in (*shared, own):
        taken = list(inspect.signature(owner).parameters.values())[owner is own :]
        found = get_type_hints(owner, include_extras=True)
        parameters |= {p.name: p for p in taken}
        hints |= {p.name: found[p.name] for p in taken if p.name in found}
    wrapper.__annotations__ = hints
    signature = inspect.Signature([network, *parameters.values()], return_annotation=returns)
    vars(wrapper)["__signature__"] = signature


def checked_arguments(
    function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> tuple[Network, dict[str, Any]]:
    """The network of a call, and its other arguments with their defaults."""
    signature = _signature(function)
    for name in sorted(kwargs.keys() - signature.parameters.keys()):
        known = declared(function)
        raise UsageError(f"There is no option {name!r}.", suggest(successor(name, known), known))
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    arguments = bound.arguments
    for key, parameter in declared(function).items():
        arguments[key] = (parameter.given if key in kwargs else parameter.checked)(arguments[key])
    return arguments.pop("network"), arguments


def check_network(network: Any, name: str, weights: Weights) -> None:
    name = name.replace("_", "-")
    if not isinstance(network, Network):
        raise UsageError(
            f"{name} takes a Network, not a {type(network).__name__}.",
            "Make one with netcd.read(...) or netcd.connect().project(...).",
        )
    if not network.node_count:
        raise InputError("The network has no nodes.")
    if weights != "ignored":
        network.require_weights_in_range()
    if weights in ("strength", "distance"):
        network.require_no_negative_weights(name)


def _inputs_of(value: Any) -> list[Path]:
    """The files behind the results among a method's arguments."""
    if isinstance(value, Result):
        return list(value.inputs)
    if isinstance(value, dict | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [file for item in items for file in _inputs_of(item)]
    return []


def _recorded(function: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Of scores for each node and of a long vector, only the type goes on record."""
    record, parameters = {}, declared(function)
    for name, value in arguments.items():
        takes = parameters[name].help.takes if name in parameters else None
        if takes == "vector" and isinstance(value, tuple):
            record[name] = ",".join(map(str, value)) if len(value) <= _SHORT_VECTOR else "list"
        elif takes == "scores" and isinstance(value, Mapping | tuple):
            record[name] = "dict" if isinstance(value, Mapping) else "list"
        else:
            record[name] = _plain(value)
    return record


def _plain(value: Any) -> Any:
    """An argument as it goes on record: another result stands for the way it was made."""
    if isinstance(value, Result):
        return value.run.to_dict() if value.run else type(value).__name__
    if callable(value):
        return getattr(value, "__name__", type(value).__name__)
    if isinstance(value, Mapping):
        return {as_argument(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    if isinstance(value, Iterable) and not isinstance(value, str):  # data, which may be long
        return type(value).__name__
    return fspath(value) if isinstance(value, PathLike) else value
