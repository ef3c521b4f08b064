"""From a file to a `Study`, or to all its mistakes. Nothing here connects to a database."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from netcd.construct.metapath_syntax import parse_metapath
from netcd.core.file_guard import guarding
from netcd.core.parameters import declared, inline_or_file
from netcd.core.projection import Projection
from netcd.errors import ExclusionError, InputError, UsageError, suggest
from netcd.formats import Reading
from netcd.formats.mapping import parsed
from netcd.formats.notation import prefixed, relation_in
from netcd.formats.shaping import Shaping
from netcd.formats.source import Source as Bytes
from netcd.mentions import arg, interface
from netcd.study.errors import InvalidStudyError, Mistake
from netcd.study.keys import Reader, keys_of, spelled
from netcd.study.model import (
    FORMAT,
    File,
    Guards,
    Heading,
    ImportEntry,
    ImportOptions,
    Limits,
    NamedProjection,
    Study,
)
from netcd.study.params import Params, names_in_cypher
from netcd.study.steps import Steps

_SECTIONS = ("format", "params", "imports", "projections", "steps", "guards")
_SHARED = ("label", "type", "directed", "source_label", "target_label")


def check(path: str | PathLike[str], params: Mapping[str, Any] | None = None) -> list[Mistake]:
    """Every mistake in a study that can be found without its data. None, if it is sound.

    >>> for mistake in netcd.study.check("citation.toml", {"k": 5}):  # doctest: +SKIP
    ...     print(mistake.key, mistake.message, mistake.hint)
    """
    try:
        load(path, params)
    except InvalidStudyError as error:
        return error.mistakes
    return []


@guarding()
def load(
    path: str | PathLike[str],
    params: Mapping[str, Any] | None = None,
    report: str | PathLike[str] | None = None,
) -> Study:
    """`report` takes the place of the study's own."""
    path = Path(path).expanduser()
    reader = Reader(path)
    document = _document(path, reader)
    reader.params = Params(
        reader.table("params", document.get("params", {}), "[params]"), params or {}
    )
    heading = _heading(reader, document)
    guards = reader.table("guards", document.get("guards", {}), "[guards]")
    guarding = Guards(**reader.options("guards", guards, keys_of(Guards)))

    entries = document.get("imports", [])
    entries = enumerate(entries if isinstance(entries, list) else [entries], start=1)
    imports = [_import(reader, f"imports[{number}]", entry) for number, entry in entries]
    sources = {
        name: _source(reader, name, table, guarding)
        for name, table in _named(reader, document, "projections").items()
    }
    tables = _named(reader, document, "steps")
    steps = Steps(reader, sources, tables, format_1=document.get("format") == 1).read()

    if report is not None:
        heading = replace(heading, report=fspath(report))
    if heading.report is not None:
        from netcd.report import check_report_path

        with reader.at("report" if report is None else interface.get().text(arg("report"))):
            check_report_path(heading.report)
            if steps and all(step.draws for step in steps):
                raise UsageError("The steps only draw, so there is no result to report.")
    if reader.mistakes:
        reader.params.excuse(document)
    reader.mistakes += reader.params.strays()
    if reader.mistakes:
        raise InvalidStudyError(path.name, reader.mistakes)
    values, given = reader.params.values, reader.params.given
    return Study(path, heading, values, given, guarding, tuple(imports), sources, tuple(steps))


def _document(path: Path, reader: Reader) -> dict[str, Any]:
    """Past these mistakes, nothing more can be said of a file."""
    try:
        document = parsed(Bytes.of_file(fspath(path)))
    except InputError as error:
        raise InvalidStudyError(
            path.name, [Mistake(path.name, error.message, error.hint)]
        ) from None
    version = document.get("format")
    if type(version) is int and version > FORMAT:
        newer = Mistake(
            "format", f"This netcd reads format {FORMAT}, not {version}.", "Upgrade it."
        )
        raise InvalidStudyError(path.name, [newer])
    if type(version) is not int or version < 1:
        said = "is missing" if version is None else f"cannot be {version!r}"
        reader.note("format", f"The format {said}.", f"Begin the file with format = {FORMAT}.")
    return document


def _heading(reader: Reader, document: Mapping[str, Any]) -> Heading:
    keys = keys_of(Heading)
    for name in document:
        if name not in (known := [*keys, *_SECTIONS]):
            reader.note(name, "There is no such key.", suggest(name, known))
    return Heading(**reader.options("", {k: document[k] for k in keys if k in document}, keys))


def _named(reader: Reader, document: Mapping[str, Any], section: str) -> dict[str, dict[str, Any]]:
    example = f"[{section}.NAME]"
    if not document.get(section):
        reader.note(section, f"The study has no {section}.", f"Add a {example} table.")
        return {}
    tables = reader.table(section, document[section], example)
    for name, table in tables.items():
        reader.table(f"{section}.{name}", table, example)
    return {name: table for name, table in tables.items() if isinstance(table, dict)}


def _import(reader: Reader, place: str, entry: Any) -> ImportEntry:
    table = reader.table(place, entry, "[[imports]]")
    options = reader.options(place, table, keys_of(File, Reading, ImportOptions))
    if table is entry and not _names_files(table):
        reader.note(place, "There is no file to import.", 'Add file = "edges.csv".')
    storing = ImportOptions(**_share(options, ImportOptions))
    if storing.replace and storing.append:
        reader.note(f"{place}.append", "replace and append exclude each other.")
    if storing.keep_edits and storing.force:
        reader.note(f"{place}.force", "keep-edits and force exclude each other.")
    return ImportEntry(place, options.get("file"), _reading(reader, place, options), storing)


def _source(reader: Reader, name: str, table: Mapping[str, Any], guards: Guards) -> NamedProjection:
    place, before = f"projections.{name}", len(reader.mistakes)
    of_files = keys_of(File, Reading, without=_SHARED)
    options = reader.options(place, table, of_files | keys_of(Projection, Limits))
    limits = Limits(**_share(vars(guards) | options, Limits))
    chosen = _share(options, Projection)
    if "metapath" in chosen:
        with reader.at(f"{place}.metapath"):
            parse_metapath(chosen["metapath"])
    if "cypher" in chosen:
        _complete_query(reader, f"{place}.cypher", chosen)

    projection, sound = Projection(), len(reader.mistakes) == before
    with reader.at(place):
        try:
            projection = Projection(**chosen)
        except UsageError as error:
            if sound or isinstance(
                error, ExclusionError
            ):  # or else it lacks a key that had a mistake
                raise
    if not _names_files(table):
        for key in table:
            if spelled(key) in of_files:
                reader.note(
                    f"{place}.{key}", "This is for reading a file.", "Add file, or drop it."
                )
        return NamedProjection(name, projection, limits)
    if "cypher" in chosen:
        reader.note(f"{place}.cypher", "A query runs on the database, not on a file.")
    # A file's nodes and edges take the one label and type that are selected.
    for one, several in (("label", projection.labels), ("type", projection.types)):
        if len(several) == 1:
            options[one] = several[0]
    if options.get("link") and len(projection.labels) == 1:
        projection = replace(projection, labels=())  # as a selection it would cut the links
    return NamedProjection(
        name, projection, limits, options.get("file"), _reading(reader, place, options)
    )


def _complete_query(reader: Reader, place: str, options: dict[str, Any]) -> None:
    """Read its text, and hand it the study's parameters that it names."""
    query, options["cypher"] = options["cypher"], ""
    with reader.at(place):
        options["cypher"] = inline_or_file(query)
    values = dict(options.get("parameters") or {})
    for name in names_in_cypher(options["cypher"]):
        with reader.at(place):
            values[name] = values[name] if name in values else reader.params[name]
    options["parameters"] = values or None


def _reading(reader: Reader, place: str, options: Mapping[str, Any]) -> Reading:
    """Each option is tried alone, so that a mistake names its key."""
    sound = {}
    for name, value in _share(options, Reading).items():
        with reader.at(f"{place}.{spelled(name)}"):
            alone = Reading(**{name: value})
            Shaping(alone)
            for kind, _ in map(prefixed, map(str, alone.edges)):
                relation_in(kind or "")
            sound[name] = value
    return Reading(**sound)


def _names_files(table: Mapping[str, Any]) -> bool:
    return bool(table.keys() & {"file", "nodes", "edges"})


def _share(options: Mapping[str, Any], owner: Callable[..., Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in declared(owner)}
