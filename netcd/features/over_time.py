"""Any method, run on each window of time."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter
from typing import Any, cast

import polars as pl

from netcd.construct.windows import Windows, some_of
from netcd.core.held_notes import holding
from netcd.core.network import Network
from netcd.core.parameters import declared
from netcd.core.tables import LABEL
from netcd.core.windowing import Every, Growing, Span, Windowing
from netcd.errors import (
    InputError,
    NegativeWeightsError,
    NetcdError,
    UndefinedError,
    UnknownNameError,
    UsageError,
)
from netcd.executor import map_chunks, running, thread_count
from netcd.executor.repetition import repeating
from netcd.features.among import Limit, called_among, chosen_nodes, takes_limit
from netcd.mentions import arg
from netcd.method import check_network
from netcd.results import Convergence, Result, Run, Windowed
from netcd.results.ranking import Rankable

log = logging.getLogger(__name__)


def over_time(
    network: Network,
    method: Callable[..., Result],
    *,
    every: Every,
    span: Span = None,
    growing: Growing = False,
    among: Sequence[str] | None = None,
    **arguments: Any,
) -> Windowed:
    """Run a method, with these other arguments, on each window of the network's `time`.

    A window holds its edges and their nodes. One in which the method is undefined is skipped with
    a warning, and `windows` says why. `method` may be any function from a network to a result.

    >>> mail = netcd.read("mail.csv", time="sent")  # doctest: +SKIP
    >>> monthly = netcd.over_time(mail, netcd.centrality.pagerank, every="month")  # doctest: +SKIP
    >>> monthly.top(3)  # doctest: +SKIP
    """
    check_network(network, "over_time", "ignored")
    if not callable(method):
        raise UsageError(
            f"{method!r} is not a method.", "Pass one such as netcd.centrality.pagerank."
        )
    if among is not None and hasattr(method, "__wrapped__") and not takes_limit(method):
        if "among" not in declared(method):
            raise UsageError(f"{arg('among')} is for methods that rank or choose nodes.")
        arguments["among"], among = among, None
    limit = declared(Limit)["among"].given(among)
    return in_windows(
        network,
        Windowing(every, span, growing),
        lambda window: called_among(method, window, arguments, limit),
        among=limit,
    )


def takes_windows(method: Callable[..., Any]) -> bool:
    """A method that declares `every` cuts the windows itself."""
    return "every" not in declared(method)


@dataclass
class _Kept:
    """All that is left of a window when its network is gone."""

    notes: list[logging.LogRecord]
    error: NetcdError | None = None
    rows: pl.DataFrame | None = None
    figures: Mapping[str, Any] = field(default_factory=dict)
    run: Run | None = None
    inputs: frozenset[Path] = frozenset()
    shape: type = Result
    order: Mapping[str, Any] = field(default_factory=dict)


def in_windows(
    network: Network,
    windowing: Windowing,
    compute: Callable[[Network], Result],
    *,
    among: Sequence[str] = (),
    rows_of: Callable[[Result], pl.DataFrame] = lambda result: result.to_frame(),
) -> Windowed:
    """`among` is only checked here, against the whole, so that a mistake shows before the work."""
    started, windows = perf_counter(), Windows(network, windowing)
    whole, threads = windows.whole, max(1, thread_count() // max(1, len(windows)))
    if among:
        chosen_nodes(whole, among)

    def kept_of(index: int) -> _Kept:
        with holding() as notes, running(threads=threads), repeating(len(windows)):
            try:
                result = compute(windows[index].network)
                return _kept(result, rows_of(result), windows.starts[index], notes)
            except NegativeWeightsError:  # the windows that happen to have none are no fair sample
                raise
            except (InputError, UndefinedError, UsageError) as error:
                # What the fullest window accepts is no mistake, as with more groups than nodes.
                if isinstance(error, UsageError) and index == windows.fullest:
                    raise
                return _Kept([], type(error)(*error.args))  # its traceback holds the network

    chunks = [(index,) for index in sorted(range(len(windows)), key=windows.fullest.__ne__)]
    hint = f"Give {arg('every')} a longer step, or narrow the time with {arg('since')}."
    kept = list(map_chunks(kept_of, chunks, description="Running the windows", hint=hint))
    if all(one.error for one in kept):
        raise next((one.error for one in kept if one.error), InputError("No window holds an edge."))
    kept.insert(windows.fullest, kept.pop(0))
    done = [one for one in kept if one.error is None]
    _repeat_notes(windows.starts, kept)
    _warn_of_skipped(windows.starts, kept)
    first, convergence = done[0], _worst([one.run for one in done])
    run = first.run and replace(
        first.run,
        parameters={**first.run.parameters, **windowing.stated},
        projection=whole.projection,
        fingerprint=cast(str, _Deferred(whole)),
        seconds=perf_counter() - started,
        convergence=convergence,
    )
    counts = {
        "windows": len(done),
        "empty_windows": len(windows.empty),
        "skipped_windows": len(kept) - len(done),
        "undated_edges": windows.undated,
    }
    table = _table(windows, kept)
    return Windowed(
        whole,
        _joined(whole, [one.rows for one in done if one.rows is not None], table["window"].dtype),
        table,
        first.shape,
        windowing=windowing,
        run=run,
        convergence=convergence,
        details=counts,
        method_inputs=first.inputs,
        **first.order,
    )


@dataclass(frozen=True)
class _Deferred:
    """A fingerprint for which not even the whole network's matrix is built until it is read."""

    network: Network

    def __str__(self) -> str:
        return self.network.fingerprint


def _kept(
    result: Result, rows: pl.DataFrame, start: str | float, notes: list[logging.LogRecord]
) -> _Kept:
    if "window" in rows.columns:  # the finer windows of a tensor
        rows = rows.rename({"window": "inner_window"})
    rows = rows.clone().insert_column(
        0, pl.Series("window", [start]).new_from_index(0, rows.height)
    )
    figures = {k: v for k, v in result.summary.items() if isinstance(v, int | float | str)}
    if result.convergence:
        figures["converged"] = result.convergence.converged
    order = {}
    if isinstance(result, Rankable):
        order = {"unit": result.unit, "lowest_first": result.lowest_first}
    run = result.run and replace(result.run, fingerprint="")
    return _Kept(notes, None, rows, figures, run, result.method_inputs, type(result), order)


def _joined(whole: Network, parts: list[pl.DataFrame], kind: pl.DataType) -> pl.DataFrame:
    """A column that some windows lack is empty there."""
    alike = all(part.schema == parts[0].schema for part in parts)
    rows = pl.concat(parts, how="vertical" if alike else "diagonal_relaxed", rechunk=False)
    if not alike and len(whole.labels) > 1 and {"node", "label"} <= set(rows.columns):
        labels = pl.col("node").replace_strict(whole.ids, whole.nodes[LABEL], default=None)
        rows = rows.with_columns(pl.col("label").fill_null(labels))
    return rows.cast({"window": kind})


def _table(windows: Windows, kept: list[_Kept]) -> pl.DataFrame:
    by_start, rows = dict(zip(windows.starts, kept, strict=True)), []
    for start in windows.table["window"]:
        if (one := by_start.get(start)) is None:
            rows.append({"nodes": 0, "edges": 0, "skipped": "It holds no edges."})
        else:
            rows.append({**one.figures, "skipped": one.error and one.error.message})
    figures = pl.DataFrame(rows, infer_schema_length=None, strict=False)
    figures = figures.select(
        pl.exclude("window", "end", "skipped"), pl.col("skipped").cast(pl.String)
    )
    return windows.table.select("window", "end").hstack(figures)


def _worst(runs: list[Run | None]) -> Convergence | None:
    ended = [run.convergence for run in runs if run and run.convergence]
    return max(ended, key=lambda end: (not end.converged, end.residual), default=None)


def _repeat_notes(starts: list[str | float], kept: list[_Kept]) -> None:
    """Each note once, in the words that it had first, with the windows that it is about."""
    places: dict[tuple[str, int], dict[str | float, logging.LogRecord]] = {}
    for start, one in zip(starts, kept, strict=True):
        for note in one.notes:
            places.setdefault((note.name, note.lineno), {}).setdefault(start, note)
    done = sum(one.error is None for one in kept)
    for notes in places.values():
        (start, first), texts = next(iter(notes.items())), {n.getMessage() for n in notes.values()}
        where = ""
        if len(notes) < done or len(texts) > 1:
            alike = f" (and likewise in {len(notes) - 1:,} more)" if len(notes) > 1 else ""
            where = f"In the window {start}{alike}: "
        logging.getLogger(first.name).log(first.levelno, "%s%s", where, first.getMessage())


def _warn_of_skipped(starts: list[str | float], kept: list[_Kept]) -> None:
    if skipped := {s: one.error for s, one in zip(starts, kept, strict=True) if one.error}:
        start, error = next(iter(skipped.items()))
        why = error.message if isinstance(error, UnknownNameError) else error  # it is no typo
        log.warning(
            "Skipped %s of the %s windows: %s. In %s: %s",
            *(f"{len(skipped):,}", f"{len(kept):,}", some_of(list(skipped)), start, why),
        )
