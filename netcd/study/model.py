"""A study once it is read: its own keys, and its imports, projections and steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from netcd.catalog import Method
from netcd.core.parameters import Help
from netcd.core.projection import Projection
from netcd.core.windowing import Windowing
from netcd.features.trends import Trend
from netcd.formats import Reading
from netcd.results import Result, Scores, Windowed
from netcd.results.factors import Part
from netcd.results.ranking import Rankable, Unit

FORMAT = 2
DRAW = "draw"
"""The method of a step that gives a figure, and no result."""

BatchSize = Annotated[int | None, Help("Rows in each transaction.", at_least=1)]
KeepEdits = Annotated[bool, Help("In a conflict, keep what someone else set or changed.")]
Force = Annotated[bool, Help("In a conflict, overwrite what someone else set or changed.")]


@dataclass(frozen=True)
class Heading:
    title: Annotated[str | None, Help("What the report is called.")] = None
    report: Annotated[str | None, Help("Save a report here.", metavar="OUTPUT", takes="output")] = (
        None
    )


@dataclass(frozen=True)
class Limits:
    """The guards on the size of a network."""

    min_nodes: Annotated[int, Help("The fewest nodes to publish on.", at_least=1)] = 1
    min_edges: Annotated[int | None, Help("The fewest edges.", at_least=0)] = None
    max_change: Annotated[
        float | None, Help("The share by which nodes or edges may rise or fall.", at_least=0)
    ] = None


@dataclass(frozen=True)
class Guards(Limits):
    converged: Annotated[bool, Help("Refuse a result that did not converge.")] = True


@dataclass(frozen=True)
class File:
    file: Annotated[str | None, Help("The main file to read.", metavar="FILE", takes="file")] = None


@dataclass(frozen=True)
class ImportOptions:
    replace: Annotated[bool, Help("Apply the difference from the earlier files.")] = False
    append: Annotated[bool, Help("Add to the stored edges.")] = False
    key: Annotated[tuple[str, ...], Help("The property that holds the ids.")] = ()
    keep_edits: KeepEdits = False
    force: Force = False
    batch_size: BatchSize = None


@dataclass(frozen=True)
class StepOptions:
    """What a step works on, and what becomes of its result."""

    method: Annotated[str | None, Help("FAMILY.METHOD, score, profile or draw.")] = None
    on: Annotated[str | None, Help("The projection.")] = None
    write: Annotated[str | bool, Help("Store the result under this name.")] = False
    keep_edits: KeepEdits = False
    force: Force = False
    batch_size: BatchSize = None
    vector_index: Annotated[
        Literal["euclidean", "cosine"] | None, Help("Index the stored vectors.")
    ] = None
    member_type: Annotated[str | None, Help("The type from a member to its community.")] = None
    parent_type: Annotated[str | None, Help("The type from a community to its parent.")] = None
    cold_start: Annotated[bool, Help("Do not start from the stored hierarchy.")] = False
    output: Annotated[
        str | None, Help("Save the rows or the figure.", metavar="OUTPUT", takes="output")
    ] = None
    as_: Annotated[Literal["ranks", "percentiles"] | None, Help("Places, not scores.")] = None
    show: Annotated[Part, Help("The part of a decomposition to write and save.")] = "coordinates"
    trend: Trend = None
    loadings: Annotated[
        str | None, Help("Save the loadings here.", metavar="OUTPUT", takes="output")
    ] = None
    save_model: Annotated[
        str | None, Help("Save the fitted model here.", metavar="OUTPUT", takes="output")
    ] = None

    @property
    def files(self) -> dict[str, Path]:
        """The files that the step saves, by key."""
        named = {"output": self.output, "loadings": self.loadings, "save-model": self.save_model}
        return {key: Path(name) for key, name in named.items() if name is not None}

    @property
    def unit(self) -> Unit:
        return "score" if not self.as_ else "rank" if self.as_ == "ranks" else "percentile"

    def picked(self, result: Result) -> Result:
        """What is written and saved of a method's result."""
        if isinstance(result, Windowed) or self.trend:  # it was picked in each window
            return result
        result = part_of(result, self.show)
        if isinstance(result, Rankable) and self.as_:
            return result.ranks() if self.as_ == "ranks" else result.percentiles()
        return result


@dataclass(frozen=True, eq=False)
class ImportEntry:
    key: str
    file: str | None
    reading: Reading
    storing: ImportOptions


@dataclass(frozen=True)
class NamedProjection:
    """A named projection. With a `reading`, it is of files and not of the database."""

    name: str
    projection: Projection
    limits: Limits
    file: str | None = None
    reading: Reading | None = None

    @property
    def key(self) -> str:
        return f"projections.{self.name}"


@dataclass(frozen=True)
class StepRef:
    """An argument that stands for an earlier step's result, or for a part of it."""

    step: str
    part: str = ""


@dataclass(frozen=True)
class Step:
    name: str
    method: Method
    on: str
    arguments: Mapping[str, Any]
    handling: StepOptions
    shape: type
    """The class of what is written and saved."""
    write_as: str | None
    """The name that `Database.write` gets, or None for the usual one."""
    stores: tuple[str, ...]
    """The properties, the relationship type or the label that it writes, if any."""
    among: tuple[str, ...] = ()
    """The nodes that its ranking is limited to."""
    windowing: Windowing | None = None
    """The windows of time that it runs on, if it does."""

    @property
    def key(self) -> str:
        return f"steps.{self.name}"

    @property
    def draws(self) -> bool:
        return self.handling.method == DRAW

    @property
    def uses(self) -> set[str]:
        """The steps whose results it takes."""
        values = (v if isinstance(v, tuple) else [v] for v in self.arguments.values())
        return {item.step for items in values for item in items if isinstance(item, StepRef)}


@dataclass(frozen=True)
class Study:
    path: Path
    heading: Heading
    params: Mapping[str, Any]
    given: Mapping[str, Any]
    """The parameters that the run was given, without the defaults."""
    guards: Guards
    imports: tuple[ImportEntry, ...]
    sources: Mapping[str, NamedProjection]
    steps: tuple[Step, ...]

    def steps_on(self, source: NamedProjection) -> list[Step]:
        return [step for step in self.steps if step.on == source.name]

    @property
    def changes_database(self) -> bool:
        return bool(self.imports) or any(step.stores for step in self.steps)

    @property
    def needs_database(self) -> bool:
        return self.changes_database or any(not self.sources[s.on].reading for s in self.steps)


def part_of(result: Result, part: str) -> Result:
    """A measure of `Scores` or a part of `Factors`."""
    if part in ("", "coordinates"):
        return result
    return result[part] if isinstance(result, Scores) else getattr(result, part)
