"""`netcd decomposition`: a method's command, with the ways of showing and saving its factors."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import Any, get_args, get_type_hints

import click
import polars as pl

from netcd import catalog
from netcd.cli.display import Display
from netcd.cli.embeddings import narrowed
from netcd.cli.methods import Family, method_command
from netcd.cli.output import Output, output_options
from netcd.cli.terminal import printable
from netcd.cli.write import UNNAMED, writes
from netcd.decomposition import save_model
from netcd.errors import UsageError
from netcd.exporting import matrices
from netcd.exporting.rows import SUFFIXES, check_path
from netcd.results import Embedding, Factors, NodeResult, Result
from netcd.results.factors import Part, listed
from netcd.results.tucker import TuckerFactors
from netcd.results.window_lists import BY_WINDOW

log = logging.getLogger(__name__)

_PARTS = get_args(Part)
_FILES = {
    "--loadings": (SUFFIXES, "each attribute's loadings and interestingness"),
    "--denoised": (matrices.SUFFIXES, "the data as the components give it back"),
    "--save-model": ((), "the fitted model, for netcd decomposition apply"),
}
_NOTED_WEIGHTS = 6
_NOTED_NAMES = 3


def command(name: str) -> click.Command:
    return _Decompositions(name, _Tables())


class _Tables(Display):
    def print(self, result: Result, summary: Mapping[str, Any], output: Output) -> None:
        """Without the ids of a rule's items, which would leave their names no room."""
        frame = result.to_frame().drop("antecedent_ids", "consequent_id", strict=False)
        output.show(frame, summary)


class _Decompositions(Family):
    def command_of(self, words: str, method: catalog.Method) -> click.Command:
        if not issubclass(shape := get_type_hints(method)["return"], Factors):
            return super().command_of(words, method)
        display = _TuckerDisplay() if shape is TuckerFactors else _FactorsDisplay()
        factoring = method_command(words, method, display)
        run = factoring.callback
        assert run is not None

        def naming_the_part(**values: Any) -> None:
            if values["write"] == UNNAMED and values["show"] != "coordinates":
                values["write"] = f"{method.__name__}_{values['show']}"
                values["write"] += BY_WINDOW * (values.get("every") is not None)
            if values["show"] == "clusters" and "cones" in values:
                values["cones"] = True
            run(**values)

        factoring.callback = naming_the_part
        return factoring


class _FactorsDisplay(Display):
    example = "--show components"
    parts: tuple[str, ...] = _PARTS

    def options(self) -> list[click.Parameter]:
        text = "What to show, save and write. A bare --write stores METHOD, or METHOD_PART."
        part = click.Option(
            ["--show"],
            type=click.Choice(self.parts),
            default=_PARTS[0],
            show_default=True,
            help=text,
        )
        file = click.Path(dir_okay=False, writable=True, path_type=Path)
        files = (
            click.Option(
                [option], type=file, help=f"Save {what}{': ' * bool(ends)}{', '.join(ends)}."
            )
            for option, (ends, what) in _FILES.items()
        )
        return [part, *output_options(), *files]

    def picking(self, values: Mapping[str, Any]) -> Callable[[Result], Result]:
        part = values["show"]
        if part == "components" and writes(values):
            raise UsageError(
                "Components are no values of nodes, and cannot be written.",
                "Save them with -o or --loadings, or write another --show.",
            )
        if part != "coordinates" and values["vector_index"]:
            raise UsageError(f"--vector-index is for coordinates, not for --show {part}.")
        paths = _checked_paths(values)

        def pick(result: Result) -> Result:
            assert isinstance(result, Factors)
            picked = result if part == "coordinates" else getattr(result, part)
            _save(result, paths)
            _note(result)
            if part == "coordinates" and values.get("every") is None:  # windows share no axes
                _note_leaders(result)
            return picked

        return pick

    def print(self, result: Result, summary: Mapping[str, Any], output: Output) -> None:
        if isinstance(result, NodeResult):
            frame = _without_idle_columns(result.to_frame())
            output.show(narrowed(frame) if isinstance(result, Embedding) else frame, summary)
        else:
            _print_components(summary["components"][: output.top])


class _TuckerDisplay(_FactorsDisplay):
    parts = (*_PARTS, "core")

    def picking(self, values: Mapping[str, Any]) -> Callable[[Result], Result]:
        if values["show"] == "core" and writes(values):
            raise UsageError("The core has no values of nodes to write.", "Save it with -o.")
        return super().picking(values)

    def print(self, result: Result, summary: Mapping[str, Any], output: Output) -> None:
        if isinstance(result, NodeResult) or "share" not in result.to_frame():
            super().print(result, summary, output)
        else:
            output.show(result.to_frame(), summary)


def _checked_paths(values: Mapping[str, Any]) -> dict[str, Path]:
    paths = {option: path for option in _FILES if (path := values[option[2:].replace("-", "_")])}
    for option, path in paths.items():
        check_path(path, option, _FILES[option][0])
    return paths


def _save(factors: Factors, paths: Mapping[str, Path]) -> None:
    denoised = factors.denoised() if "--denoised" in paths else None  # a refusal leaves no files
    if path := paths.get("--save-model"):
        save_model(factors, path)
    if denoised:
        matrices.save_matrix(denoised, paths["--denoised"], layout="grid")
    if path := paths.get("--loadings"):
        run = factors.run.to_dict() if factors.run else None
        Output(path=path).show(factors.loadings_frame(), factors.summary, run)


def _note(factors: Factors) -> None:
    weights = [f"{weight:.4g}" for weight in factors.weights[:_NOTED_WEIGHTS]]
    weights += ["..."] * (len(factors.weights) > _NOTED_WEIGHTS)
    error = factors.details.get("relative_error")
    about = "" if error is None else f", relative error {error:.3f}"
    sizes = "" if (factors.weights == 1).all() else f" Weights: {', '.join(weights)}"
    log.info("Rank %d%s.%s", factors.values.shape[1], about, sizes)
    if (outside := factors.details.get("outside_cones")) is not None:
        cones = [f"{name} {size:,}" for name, size in factors.details["cluster_sizes"].items()]
        log.info("Nodes by cone: %s.", ", ".join([*cones, f"none {outside:,}"]))


def _note_leaders(factors: Factors) -> None:
    """Coordinates mean nothing without a word on each component."""
    if {"column_names", "distortion"} & factors.details.keys():
        return  # CUR has named its columns, and a random axis stands for nothing
    # A Tucker decomposition's other modes are matched by the core, not by number.
    modes = ["nodes"] if isinstance(factors, TuckerFactors) else list(factors.loadings)
    for component in factors.summary["components"][: min(_NOTED_WEIGHTS, len(factors.weights))]:
        if leaders := [_leaders(component[mode]) for mode in modes if component[mode]]:
            log.info("x%d: %s", component["component"], " | ".join(leaders))
    log.info("--show components describes them all.")


def _leaders(loadings: Mapping[str, float]) -> str:
    """A name with a negative loading stands for the other end of the component."""
    first = list(loadings.items())[:_NOTED_NAMES]
    high, low = ("; ".join(name for name, x in first if x * sign > 0) for sign in (1, -1))
    return ", ".join(filter(None, [high, low and f"against {low}"]))


def _without_idle_columns(frame: pl.DataFrame) -> pl.DataFrame:
    """The rows of a two-mode network are of one label, which may be the one without names."""
    idle = ["label"] if "label" in frame and frame["label"].n_unique() == 1 else []
    idle += ["name"] if "name" in frame and frame["name"].is_null().all() else []
    return frame.drop(idle)


def _print_components(components: list[dict[str, Any]]) -> None:
    for component in components:
        weight = "" if component["weight"] is None else f", weight {component['weight']:.4g}"
        if "column" in component:
            weight = f": {printable(component['column'])}"
        if "width" in component:  # a bump
            weight = ", height {weight:.4g}, size {size:,} x {width:,}".format_map(component)
        click.secho(f"Component {component['component']}{weight}", bold=True)
        modes = {mode: top for mode, top in component.items() if isinstance(top, dict) and top}
        indent = max(map(len, modes), default=0) + 4
        for mode, top in modes.items():
            # No-break spaces keep a name on one line with its value.
            entries = (
                printable(listed(dict([entry]))).replace(" ", "\xa0") for entry in top.items()
            )
            text = fill(
                ", ".join(entries),
                get_terminal_size().columns,
                initial_indent=f"  {printable(mode)}".ljust(indent),
                subsequent_indent=" " * indent,
                break_on_hyphens=False,
            )
            click.echo(text.replace("\xa0", " "))
