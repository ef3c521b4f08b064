"""Checks the steps of a study: their methods, arguments, writes and outputs."""

from collections.abc import Mapping
from typing import Any, cast

from netcd import catalog
from netcd.construct.metapath_syntax import labels_along, parse_metapath
from netcd.core.parameters import declared
from netcd.core.projection import Projection
from netcd.core.renamed import renamed_in
from netcd.core.tables import COMMUNITY_LABEL
from netcd.core.windowing import Windowing, require_time
from netcd.errors import NetcdError, UsageError, suggest
from netcd.exporting import matrices, rows
from netcd.features.among import Limit, takes_limit
from netcd.features.over_time import takes_windows
from netcd.features.trends import check_trend
from netcd.figures.style import check_figure_path
from netcd.method import full_name
from netcd.results import (
    EdgeScores,
    Embedding,
    Factors,
    Hierarchy,
    Links,
    Matrix,
    NodeResult,
    Windowed,
)
from netcd.results.edge_list import stored_shape
from netcd.results.ranking import Rankable, suffix
from netcd.results.window_lists import BY_WINDOW, listed_names, require_listable
from netcd.study.keys import Reader, keys_of, spelled
from netcd.study.model import DRAW, NamedProjection, Step, StepOptions
from netcd.study.references import STEP, Shape, resolved

_OF_A_WRITE = ("keep_edits", "force", "batch_size", "vector_index")
_OF_WINDOWS = keys_of(Windowing)
_OF_ONE_RESULT = ("loadings", "save_model")
_OF_A_HIERARCHY = ("member_type", "parent_type", "cold_start")


class Steps:
    def __init__(
        self,
        reader: Reader,
        sources: Mapping[str, NamedProjection],
        tables: Mapping[str, dict[str, Any]],
        *,
        format_1: bool,
    ) -> None:
        self._format_1 = format_1
        self._reader, self._sources, self._tables = reader, sources, tables
        self._shapes: dict[str, Shape | None] = {}

    def read(self) -> list[Step]:
        steps: list[Step] = []
        for name, table in self._tables.items():
            if step := self._step(name, table):
                self._check_handling(step)
                self._check_clashes(step, steps)
                steps.append(step)
            self._shapes[name] = Shape.of(step.method, step.arguments) if step else None
            if step and step.windowing:
                self._shapes[name] = Shape(Windowed)
        for step in steps:  # last, when all the files that the study reads are known
            matrix = step.shape is Matrix and not step.windowing
            tables = (*matrices.SUFFIXES, ".json") if matrix else rows.SUFFIXES
            for key, path in step.handling.files.items():
                place = f"{step.key}.{key}"
                with self._reader.at(place):
                    if step.draws:
                        check_figure_path(path, place)
                    else:
                        rows.check_path(path, place, () if key == "save-model" else tables)
        return steps

    def _step(self, name: str, table: Mapping[str, Any]) -> Step | None:
        reader, place, own = self._reader, f"steps.{name}", keys_of(StepOptions)
        ours = {key: value for key, value in table.items() if spelled(key) in own}
        handling = StepOptions(**reader.options(place, ours, own))
        on = self._projection(place, handling.on, "on" in table)
        method = None
        with reader.at(f"{place}.method"):
            if "method" not in table:
                raise UsageError("The step names no method.", 'Add method = "centrality.pagerank".')
            method = None if handling.method is None else _method(handling.method)
        rest = {key: value for key, value in table.items() if key not in ours}
        if method is None:
            return None
        limit: dict[str, Any] = {}
        if "among" in rest and handling.method != DRAW and takes_limit(method):
            limit = reader.options(place, {"among": rest.pop("among")}, keys_of(Limit))
        windowing = None
        if handling.method != DRAW and takes_windows(method):
            cutting = {key: rest.pop(key) for key in list(rest) if spelled(key) in _OF_WINDOWS}
            windowing = self._windowing(place, cutting, on, handling)
        arguments = self._arguments(place, method, rest)
        shape = Shape.of(method, arguments)
        kind = shape.parts.get(handling.show, shape.whole)
        options = self._sources[on].projection.stated if on in self._sources else ()
        kind = stored_shape(kind, options, arguments)
        write_as = handling.write if isinstance(handling.write, str) else None
        if handling.write is True and handling.show != "coordinates":
            write_as = f"{method.__name__}_{handling.show}{suffix(handling.unit)}"
            write_as += BY_WINDOW * bool(windowing)
        if handling.write is True and kind is Hierarchy:
            write_as = COMMUNITY_LABEL
        stores: list[str] = []
        with reader.at(f"{place}.write"):
            if handling.write is not False:
                _require_storable(kind, write_as)
                asked = arguments | limit
                stores = catalog.stored_names(method, kind, write_as, handling.unit, asked)
                if windowing:
                    require_listable(kind)
                    stores = listed_names(stores, named=bool(write_as))
        with reader.at(f"{place}.trend"):
            check_trend(handling.trend, kind, windowed=bool(windowing), writes=bool(stores))
        among = limit.get("among", ())
        return Step(
            name, method, on, arguments, handling, kind, write_as, tuple(stores), among, windowing
        )

    def _windowing(
        self, place: str, table: Mapping[str, Any], on: str, handling: StepOptions
    ) -> Windowing | None:
        options, windowing = self._reader.options(place, table, _OF_WINDOWS), None
        if len(options) < len(table):  # a mistake was noted
            return None
        with self._reader.at(f"{place}.every"):
            if (asked := Windowing(**options)).every is not None:
                windowing = asked
                if on in self._sources:
                    require_time(self._sources[on].projection.time)
        for name in _OF_ONE_RESULT:
            if windowing and getattr(handling, name):
                message = "This is for one result, and every gives one for each window."
                self._reader.note(f"{place}.{spelled(name)}", message, "Save the rows with output.")
        return windowing

    def _projection(self, place: str, on: str | None, said: bool) -> str:
        known = self._sources
        if on is not None and on not in known:
            self._reader.note(f"{place}.on", f"There is no projection {on!r}.", suggest(on, known))
        if not said and len(known) > 1:
            self._reader.note(f"{place}.on", "The step names no projection.", suggest("", known))
        return on or (next(iter(known)) if len(known) == 1 else "")

    def _arguments(
        self, place: str, method: catalog.Method, table: Mapping[str, Any]
    ) -> dict[str, Any]:
        reader, keys = self._reader, keys_of(method)
        if self._format_1:
            renamed = renamed_in(full_name(method)).items()
            keys |= {spelled(old): keys[spelled(new)] for old, new in renamed}
        arguments = reader.options(place, table, keys | keys_of(StepOptions))
        written = {keys[spelled(key)].parameter.name: key for key in table if spelled(key) in keys}
        for name, parameter in declared(method).items():
            if parameter.required and name not in written:
                reader.note(f"{place}.{spelled(name)}", "This is required.", parameter.help.marked)
        for name, value in arguments.items():
            items = list(value) if isinstance(value, tuple) else [value]
            for position, item in enumerate(items):
                with reader.at(f"{place}.{written[name]}"):
                    if isinstance(item, str):
                        key = keys[spelled(name)]
                        items[position] = resolved(item, key, self._shapes, self._tables)
            arguments[name] = tuple(items) if isinstance(value, tuple) else items[0]
        return arguments

    def _check_handling(self, step: Step) -> None:
        reader, handling = self._reader, step.handling
        if step.draws:
            self._check_drawing(step)
        if Shape.of(step.method, {}).whole is not Factors:
            if handling.show != "coordinates":
                reader.note(f"{step.key}.show", "This is for the parts of a decomposition.")
            for key in sorted(handling.files.keys() - {"output"}):
                reader.note(f"{step.key}.{key}", "This is for a decomposition.")
        if handling.as_ and not issubclass(step.shape, Rankable):
            reader.note(f"{step.key}.as", "Only scores can be given as ranks or percentiles.")
        for name in _OF_A_HIERARCHY:
            if getattr(handling, name) and not (
                step.shape is Hierarchy and "write" in self._tables[step.name]
            ):
                reader.note(f"{step.key}.{spelled(name)}", "This is for the write of a hierarchy.")
        if handling.write is False:
            for name in _OF_A_WRITE:
                if getattr(handling, name) and "write" not in self._tables[step.name]:
                    reader.note(f"{step.key}.{spelled(name)}", "This is for a write.", "Add write.")
            return
        if handling.keep_edits and handling.force:
            reader.note(f"{step.key}.force", "keep-edits and force exclude each other.")
        if handling.vector_index:
            from netcd.store.vector_indexes import require_indexable

            with reader.at(f"{step.key}.vector-index"):
                if not issubclass(step.shape, Embedding):
                    raise UsageError("The step gives no vectors to index.")
                dimensions = catalog.dimensions(step.method, step.arguments)
                require_indexable(handling.vector_index, dimensions)
        if step.shape is EdgeScores and step.on in self._sources:
            from netcd.store.writing.edges import require_stored_edges

            with reader.at(f"{step.key}.write"):
                require_stored_edges(list(self._sources[step.on].projection.stated))

    def _check_drawing(self, step: Step) -> None:
        from netcd.figures.options import check

        if "output" not in self._tables[step.name]:
            self._reader.note(f"{step.key}.output", "This is required.", "Name the figure's file.")
        # What still reads as a step's name has been noted already.
        sound = {k: v for k, v in step.arguments.items() if not str(v).startswith(STEP)}
        with self._reader.at(step.key):
            check(sound)

    def _check_clashes(self, step: Step, earlier: list[Step]) -> None:
        for other in earlier:
            names = [name for name in step.stores if name in other.stores]
            if names and self._write_alike(step, other):
                message = f"The step {other.name!r} writes {names[0]!r} too."
                self._reader.note(f"{step.key}.write", message, "Give each its own name.")

    def _write_alike(self, *steps: Step) -> bool:
        """Whether two writes under one name could meet. Those on different labels cannot."""
        if any(hierarchies := [step.shape is Hierarchy for step in steps]):
            return all(hierarchies)
        if len({(step.shape is Links, step.shape is EdgeScores) for step in steps}) > 1:
            return False
        sources = [self._sources.get(step.on) for step in steps]
        one, other = (_labels_written(s.projection) if s else set() for s in sources)
        return not (one and other) or bool(one & other)


def _labels_written(projection: Projection) -> set[str]:
    try:
        along = labels_along(parse_metapath(projection.metapath)) if projection.metapath else []
    except NetcdError:
        return set()
    return set(along or projection.labels)


def _method(text: str) -> catalog.Method:
    if text == DRAW:
        from netcd.figures import draw

        return cast(catalog.Method, draw)
    if text in catalog.STANDALONE:
        return catalog.standalone()[text]
    family, _, name = text.partition(".")
    family = {command: family for family, command in catalog.FAMILIES.items()}.get(family, family)
    if family in catalog.FAMILIES and spelled(name) in catalog.methods(family):
        return catalog.find(family, name)
    known = [f"{family}.{name}" for family in catalog.FAMILIES for name in catalog.methods(family)]
    alike = [full for full in known if full.endswith("." + spelled(name or text))]
    hint = f"Did you mean {' or '.join(map(repr, alike))}?" if alike else None
    hint = hint or suggest(text, [*known, *catalog.STANDALONE, DRAW])
    raise UsageError(f"There is no method {text!r}.", hint)


def _require_storable(shape: type, name: str | None) -> None:
    if not issubclass(shape, NodeResult | EdgeScores | Links | Hierarchy | Windowed):
        raise UsageError("This result has no place in the database.", "Save it with output.")
    if name is not None and not name.strip():
        raise UsageError("The name is blank.", "Write true for the usual name.")
