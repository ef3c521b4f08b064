"""From a method's name to the method. A family's `__all__` is its catalogue."""

from collections.abc import Callable
from importlib import import_module

from netcd.errors import UsageError, suggest
from netcd.results import Result

Method = Callable[..., Result]

FAMILIES = {
    "centrality": "centrality",
    "communities": "communities",
    "selection": "selection",
    "links": "links",
    "embeddings": "embeddings",
    "classify": "classify",
    "structure": "structure",
    "decomposition": "decomposition",
    "text": "text",
    "matrices": "matrix",
}
"""Each family's package, and the command that holds its methods."""

MEASURES = {"hits": ("hub", "authority")}
"""What each method that gives `Scores` names them, so that a write is checked before the work."""


def about(family: str) -> str:
    return import_module(f"netcd.{family}").__doc__ or ""


def methods(family: str) -> dict[str, Method]:
    """A family's methods, by the names that the command line uses."""
    module = import_module(f"netcd.{family}")
    return {name.replace("_", "-"): getattr(module, name) for name in module.__all__}


def find(family: str, name: str) -> Method:
    known = methods(family)
    if (spelled := name.replace("_", "-")) not in known:
        raise UsageError(f"There is no {FAMILIES[family]} method {name!r}.", suggest(name, known))
    return known[spelled]
