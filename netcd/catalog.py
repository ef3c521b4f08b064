"""From a method's name to the method. A family's `__all__` is its catalogue."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any, get_type_hints

from netcd.core.method_facts import Facts, facts_of
from netcd.core.parameters import declared
from netcd.errors import UsageError, suggest
from netcd.method import methods_in
from netcd.results import Factors, Links, Predictions, Result, Scores, Windowed
from netcd.results.best import BEST
from netcd.results.nodes import measure_names
from netcd.results.predictions import prediction_names
from netcd.results.query_links import no_source
from netcd.results.ranking import Rankable, Unit, suffix
from netcd.results.trends import RankChanges, UnusualWindows
from netcd.results.window_lists import listed_names

Method = Callable[..., Result]

FAMILIES = {
    "centrality": "centrality",
    "communities": "communities",
    "selection": "selection",
    "links": "links",
    "embeddings": "embeddings",
    "classify": "classify",
    "structure": "structure",
    "paths": "paths",
    "decomposition": "decomposition",
    "text": "text",
    "matrices": "matrix",
}
"""Each family's package, and the command that holds its methods."""

STANDALONE = {"score": "centrality._score", "profile": "profiling"}
"""The methods that are commands of their own, and their modules."""


def about(family: str) -> str:
    return import_module(f"netcd.{family}").__doc__ or ""


def names(family: str) -> list[str]:
    """As the command line spells them. No method is loaded."""
    return [name.replace("_", "-") for name in import_module(f"netcd.{family}").__all__]


def methods(family: str) -> dict[str, Method]:
    """A family's methods, by the names that the command line uses."""
    return methods_in(import_module(f"netcd.{family}"))


def find(family: str, name: str) -> Method:
    if name.replace("_", "-") not in (known := names(family)):
        raise UsageError(f"There is no {FAMILIES[family]} method {name!r}.", suggest(name, known))
    return getattr(import_module(f"netcd.{family}"), name.replace("-", "_"))


def standalone() -> dict[str, Method]:
    return {name: getattr(import_module(f"netcd.{at}"), name) for name, at in STANDALONE.items()}


def recorded(name: str) -> tuple[Method | None, str | None]:
    """The method of a `Run.method`, if this version has it, and the part of its factors meant."""
    family, _, name = name.replace("_", "-").partition(".")
    known = names(family) if family in FAMILIES else []
    if name in known:
        return find(family, name), None
    if name in STANDALONE:
        return standalone()[name], None
    whole, _, part = name.rpartition("-")
    if whole in known and issubclass(get_type_hints(find(family, whole))["return"], Factors):
        return find(family, whole), part
    return None, None


def facts(result: Result) -> Facts:
    """What the method that made a result declares. They do not hold for a part of its factors."""
    method, part = recorded(result.run.method) if result.run else (None, None)
    found = facts_of(None if part else method)
    over_time = isinstance(result, Windowed | RankChanges | UnusualWindows)
    return replace(found, chart=None, table=None) if over_time else found


def measures(method: Method) -> tuple[str, ...]:
    """What a method that gives `Scores` names them, unless told which to compute."""
    return facts_of(method).measures or declared(method)["measures"].default


def stored_names(
    method: Method, shape: type, name: str | None, unit: Unit, arguments: Mapping[str, Any]
) -> list[str]:
    """What a write under this name, or under none, will store."""
    limited = issubclass(shape, Rankable) and bool(arguments.get("among"))
    if shape is Scores:
        asked = arguments.get("measures", measures(method))
        return measure_names(name or "", asked, unit, limited=limited)
    if shape is Predictions:
        return prediction_names(
            arguments.get("predict", "PROPERTY").removeprefix("property:"), name
        )
    if shape is Links and arguments.get("query") is not None:
        raise no_source()
    if issubclass(shape, Windowed):
        return listed_names([name or method.__name__], named=bool(name))
    if name is None:
        name = method.__name__ + BEST * bool(arguments.get("best"))
        name = name.upper() if shape is Links else name + suffix(unit, limited=limited)
    return [name + ending for ending in getattr(shape, "_suffixes", ("",))]


def dimensions(method: Method, arguments: Mapping[str, Any]) -> int | None:
    """The length of the vectors that a call will give, if its arguments tell."""
    parameters = declared(method)
    sizes = (name for name in ("dimensions", "rank") if name in parameters)
    lengths = (arguments.get(name, parameters[name].default) for name in sizes)
    return next((length for length in lengths if isinstance(length, int)), None)
