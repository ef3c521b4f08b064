"""A result's rows as a file or as JSON."""

import json
from collections.abc import Callable, Sequence
from datetime import date, time
from pathlib import Path
from typing import Any

import polars as pl

from netcd.core.file_guard import reserve_output
from netcd.errors import UsageError, suggest
from netcd.exporting.files import replacing
from netcd.exporting.spreadsheet import guarded
from netcd.exporting.tabular import as_parquet

SUFFIXES = (".csv", ".tsv", ".json", ".parquet")


def check_path(path: Path, option: str, suffixes: Sequence[str] = SUFFIXES) -> None:
    """Reserve a file, unless it could not be saved. With no `suffixes`, any name will do."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise UsageError(
            f"Cannot tell a format from the name {path.name!r}.", suggest(path.suffix, suffixes)
        )
    reserve_output(path, option)


def save_rows(frame: pl.DataFrame, path: Path, document: Callable[[], str]) -> None:
    """Save as the extension says. `document` gives the text of a JSON file."""
    suffix = path.suffix.lower()
    with replacing([path], f"{frame.height:,} row{'s' * (frame.height != 1)}") as (draft,):
        if suffix == ".json":
            draft.write_text(document() + "\n", encoding="utf-8")
        elif suffix == ".parquet":
            draft.write_bytes(as_parquet(frame))
        else:
            guarded(flat(frame)).write_csv(draft, separator="\t" if suffix == ".tsv" else ",")


def to_json(value: Any, *, finite: bool = True) -> str:
    """JSON lacks NaN and infinity. They are null, or text unless the value is to be `finite`."""

    def encode(item: Any) -> Any:
        if isinstance(item, date | time):
            return item.isoformat()
        return item.tolist() if hasattr(item, "tolist") else str(item)

    text = json.dumps(value, ensure_ascii=False, default=encode)
    if "NaN" not in text and "Infinity" not in text:
        return text
    spell = (lambda _: None) if finite else str
    return json.dumps(json.loads(text, parse_constant=spell), ensure_ascii=False)


def flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists as JSON text, which CSV can hold."""
    return frame.with_columns(
        pl.Series(
            column.name, [v if v is None else to_json(v) for v in column.to_list()], pl.String
        )
        for column in frame
        if column.dtype.is_nested()
    )
