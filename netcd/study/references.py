"""Arguments that name an earlier step, or a method to be run with its defaults."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, get_args, get_type_hints

from netcd import catalog
from netcd.errors import UsageError, suggest
from netcd.features.references import PROPERTY, ReferenceHelp
from netcd.method import methods_in
from netcd.results import (
    Cover,
    Embedding,
    Factors,
    Links,
    NodeResult,
    NodeScores,
    Partition,
    Predictions,
    Result,
    Scores,
    Selection,
    Windowed,
)
from netcd.results.factors import Part
from netcd.results.groups import Grouping
from netcd.study.keys import Key, spelled
from netcd.study.model import StepRef

STEP = "step:"

_WORDS = {
    NodeScores: "a score for each node",
    Scores: "several scores for each node",
    Partition: "communities",
    Cover: "overlapping communities",
    Factors: "a decomposition",
    Embedding: "a vector for each node",
    Selection: "a selection of nodes",
    Windowed: "rows for each window of time",
    NodeResult: "a value for each node",
}


@dataclass(frozen=True)
class Shape:
    """What a step will give: the class of its result, and those of the result's parts."""

    whole: type
    parts: Mapping[str, type] = field(default_factory=dict)

    @classmethod
    def of(cls, method: catalog.Method, arguments: Mapping[str, Any]) -> "Shape":
        whole = get_type_hints(method)["return"]
        if whole is Scores:
            measures = arguments.get("measures", catalog.measures(method))
            return cls(whole, dict.fromkeys(measures, NodeScores))
        if whole is Factors:
            _, *names = get_args(Part)
            getters = {name: vars(Factors)[name] for name in names}
            parts = {
                name: get_type_hints(getattr(getter, "fget", None) or getter.func)["return"]
                for name, getter in getters.items()
            }
            return cls(whole, {"coordinates": whole} | parts)
        return cls(whole)


def resolved(
    text: str, key: Key, earlier: Mapping[str, Shape | None], steps: Collection[str]
) -> str | StepRef:
    """One text of an argument. `earlier` has no shape for a step whose method is unknown."""
    wanted = _wanted(key)
    if not text.startswith(STEP):
        if wanted and text in earlier:
            raise UsageError(
                f"{text!r} is the name of a step, and here it would not mean that step's result.",
                f"Write {STEP + text!r}, or rename the step.",
            )
        _require_method(text, key)
        return text
    if not wanted:
        raise UsageError("This key cannot take a step's result.")
    name, part = text.removeprefix(STEP), ""
    if name not in steps and "." in name:
        name, _, part = name.rpartition(".")
    if name not in steps:
        raise UsageError(f"There is no step {name!r}.", suggest(name, earlier))
    if name not in earlier:
        raise UsageError(
            f"The step {name!r} is not computed before this one.",
            "A step can use only those above it.",
        )
    if shape := earlier[name]:
        _require_fit(name, part, shape, wanted)
    return StepRef(name, part)


def _require_fit(name: str, part: str, shape: Shape, wanted: tuple[type, ...]) -> None:
    if part and part not in shape.parts:
        raise UsageError(f"The step {name!r} has no part {part!r}.", suggest(part, shape.parts))
    given = shape.parts[part] if part else shape.whole
    if not _fits(given, wanted):
        fitting = [f"{STEP}{name}.{p}" for p, kind in shape.parts.items() if _fits(kind, wanted)]
        raise UsageError(
            f"This takes {_words(wanted[0])}, and the step {name!r} gives {_words(given)}.",
            f"Take one part of it, such as {fitting[-1]!r}." if fitting else None,
        )


def _wanted(key: Key) -> tuple[type, ...]:
    """The results that a key takes. Annotations allow any value for each node; methods do not."""
    results = tuple(kind for kind in key.types if issubclass(kind, Result))
    if results != (NodeResult,):
        return results
    if key.parameter.help.takes == "groups":
        return (Partition,)
    return (NodeScores,) if key.parameter.help.takes == "scores" else results


def _fits(given: type, wanted: tuple[type, ...]) -> bool:
    if wanted == (Partition,):  # as groups
        return issubclass(given, Grouping | Cover | Factors | Predictions)
    vectors_for_values = wanted == (NodeResult,) and issubclass(given, Embedding)
    return issubclass(given, wanted) and not vectors_for_values


def _words(kind: type) -> str:
    other = {"Links": "pairs of nodes", "EdgeScores": "a score for each edge", "Matrix": "a matrix"}
    other["Axes"] = "a figure"
    words = (words for known, words in _WORDS.items() if issubclass(kind, known))
    return next(words, other.get(kind.__name__, "a table"))


def _require_method(text: str, key: Key) -> None:
    help = key.parameter.help
    if (
        isinstance(help, ReferenceHelp)
        and help.to_methods is True
        and not text.startswith(PROPERTY)
    ):
        from netcd.centrality._compare import node_measures
        from netcd.communities._grouping import partitioners

        known = set(partitioners() if help.takes == "groups" else node_measures())
        if spelled(text) not in known:
            raise UsageError(
                f"There is no method {text!r} for this.",
                f"{suggest(text, known)} A step is written {STEP}NAME, a property {PROPERTY}NAME.",
            )
    elif help.takes in ("selector", "predictor"):
        selecting = help.takes == "selector"
        shapes = (
            {"selection": Selection} if selecting else {"links": Links, "embeddings": Embedding}
        )
        known = {
            name
            for family, shape in shapes.items()
            for name in methods_in(import_module(f"netcd.{family}"), shape)
        }
        known |= set() if selecting else {"popularity"}
        name = spelled(text.partition(":")[0].strip().lower())
        if name not in known:
            raise UsageError(f"There is no method {name!r} for this.", suggest(name, known))
