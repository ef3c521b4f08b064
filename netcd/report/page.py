"""The page: one file that holds its styles, its scripts and its data, and may fetch nothing."""

import base64
import hashlib
import json
import math
import os
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from netcd import __version__
from netcd.core.file_guard import guarding, reserve_output
from netcd.core.palette import INK, MUTED, PALETTE
from netcd.errors import UsageError
from netcd.exporting.files import replacing
from netcd.report import cells, tables
from netcd.report.blocks import Chapter, Chart, Explorer, Table
from netcd.report.columns import Columns
from netcd.results import Result

_SUFFIXES = (".html", ".htm")
_BRAND = b'<a class="brand" href="#top">netcd</a>'
"""In the page of every release, straight after its style sheet."""
_HEAD_BYTES = 2**20
MOST_BYTES = 29_500_000
"""Of Plotly and the data. Markup and netcd's own scripts have the rest of 30 MB."""


def check_report_path(path: str | os.PathLike[str]) -> Path:
    """Refuse, before any work is done, a file that a report could not be saved as."""
    file = Path(path).expanduser()
    if file.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"A report is a web page, not {file.name!r}.", "End its name in .html.")
    reserve_output(file, "the report's path")
    return file


def is_report(path: Path) -> bool:
    """Whether a file is a page that netcd saved."""
    with path.open("rb") as file:
        return _BRAND in file.read(_HEAD_BYTES)


def save_report(
    path: str | os.PathLike[str],
    results: Result | Mapping[str, Result],
    *,
    title: str | None = None,
    notes: Sequence[str] = (),
    networks: Mapping[str, str] | None = None,
) -> Path:
    """Save a result, or several under their headings, as one page that works offline.

    Each network among the results gets its profile and a drawing. `notes` stand below the title.
    `networks` says, by heading, what to call the network that a result was made on.

    >>> netcd.save_report("papers.html", {"Influence": rank, "Fields": groups})  # doctest: +SKIP
    """
    from netcd.report.chapters import chapters_of
    from netcd.report.titles import title_of

    shown = results.values() if isinstance(results, Mapping) else [results]
    with guarding(file for result in shown if isinstance(result, Result) for file in result.inputs):
        file = check_report_path(path)
    text = render(chapters_of(results, networks), title or title_of(results), notes)
    with replacing([file], "the report") as (draft,):
        draft.write_bytes(text.encode(errors="replace"))
    return file


def render(chapters: Sequence[Chapter], title: str, notes: Sequence[str] = ()) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    scripts = _assets(".js")
    plotly = (files("plotly") / "package_data/plotly.min.js").read_text(encoding="utf-8")
    columns = Columns()
    specs = _specs(chapters, columns, MOST_BYTES - len(plotly))
    environment.filters |= {
        "kind": lambda block: type(block).__name__.lower(),
        "figure": cells.figure,
        "spec": lambda block: specs[id(block)],
        "json": _json,
    }
    return environment.get_template("page.html").render(
        title=title,
        notes=notes,
        chapters=chapters,
        columns=columns,
        styles=_assets(".css"),
        plotly=plotly,
        scripts=scripts,
        policy=_policy([plotly, *scripts]),
        theme={"palette": PALETTE, "ink": INK, "muted": MUTED},
        version=__version__,
    )


def _assets(suffix: str) -> list[str]:
    """Every such file of `assets/`: `page`, then `page-*`, then the others, each in name order."""
    folder = files(__package__) / "assets"
    stems = [f.name.removesuffix(suffix) for f in folder.iterdir() if f.name.endswith(suffix)]
    stems.sort(key=lambda stem: (not stem.startswith("page"), stem))
    return [(folder / f"{stem}{suffix}").read_text(encoding="utf-8") for stem in stems]


def _policy(scripts: Sequence[str]) -> str:
    """Only these scripts run, and nothing is fetched. Plotly styles inline and paints to blobs."""
    digests = (base64.b64encode(hashlib.sha256(script.encode()).digest()) for script in scripts)
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def _specs(chapters: Sequence[Chapter], columns: Columns, room: int) -> dict[int, dict[str, Any]]:
    """By `id(block)`. Tables come last, and have the room that the figures leave."""
    blocks = [b for chapter in chapters for section in chapter.sections for b in section.blocks]
    specs = {id(b): _spec(b, columns) for b in blocks if isinstance(b, Chart | Explorer)}
    room -= len(_json(specs).encode())
    return specs | tables.specs_of([b for b in blocks if isinstance(b, Table)], columns, room)


def _spec(block: Chart | Explorer, columns: Columns) -> dict[str, Any]:
    if isinstance(block, Chart):
        return _plain(block.spec, ".6g")
    packed = columns.packed({**block.spec, "network": columns.network(block.network)})
    return _plain(packed, "")


def _json(value: Any) -> str:
    """JSON without a "<", so that no text in it can end the element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return text.replace("<", "\\u003c")


def _plain(value: Any, digits: str) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return float(format(value, digits)) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _plain(item, digits) for key, item in value.items()}
    return [_plain(item, digits) for item in value] if isinstance(value, list | tuple) else value
