"""From the name of a file to its writer, and files that appear whole or not at all."""

import gzip
import logging
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from netcd.errors import NetcdError, UsageError
from netcd.exporting.markup import write_gexf, write_graphml
from netcd.exporting.node_link import write_json
from netcd.exporting.tabular import write_delimited, write_parquet
from netcd.formats.exported import companion_of
from netcd.network import Network

log = logging.getLogger(__name__)

_GRAPHS = {".graphml": write_graphml, ".gexf": write_gexf, ".json": write_json}
_TABLES = {
    ".csv": partial(write_delimited, separator=","),
    ".tsv": partial(write_delimited, separator="\t"),
    ".parquet": write_parquet,
}
_WRITERS: dict[str, Callable[..., Any]] = {**_GRAPHS, **_TABLES}  # type: ignore[dict-item]


def export(network: Network, path: str | PathLike[str]) -> list[Path]:
    """Save a network with all its properties, and return the files that were written.

    The extension gives the format: .graphml, .gexf, .json, .csv, .tsv or .parquet, and then .gz to
    compress. A table holds the edges, and the nodes go beside it: `out.nodes.csv` for `out.csv`.

    >>> netcd.export(db.project(attributes=["*"], edge_attributes=["*"]), "papers.gexf")
    """
    files = files_for(path)
    with replacing(files) as drafts, ExitStack() as stack:
        streams: list[Any] = [stack.enter_context(draft.open("wb")) for draft in drafts]
        if files[0].suffix.lower() == ".gz":
            packed = (gzip.GzipFile("", "wb", 6, stream, mtime=0) for stream in streams)
            streams = [stack.enter_context(stream) for stream in packed]
        _WRITERS[_suffix(files[0])](network, *streams)
    log.info("Saved %s.", " and ".join(map(str, files)))
    return files


def files_for(path: str | PathLike[str]) -> list[Path]:
    """The files that an export to `path` writes. It is refused here if it cannot work."""
    path = Path(path).expanduser()
    if _suffix(path) not in _WRITERS:
        raise UsageError(
            f"Cannot tell a format from the name {path.name!r}.",
            f"End it in {', '.join(_WRITERS)}, and then .gz to compress.",
        )
    if not path.parent.is_dir():
        raise UsageError(f"There is no folder {path.parent}.")
    files = [path, companion_of(path)] if _suffix(path) in _TABLES else [path]
    for file in filter(Path.is_dir, files):
        raise UsageError(f"{file} is a folder.")
    return files


@contextmanager
def replacing(files: Sequence[Path]) -> Iterator[list[Path]]:
    """Drafts to write, which take the place of `files` once all of them are complete."""
    targets = [file.resolve() for file in files]
    drafts = [file.with_name(f".netcd-{secrets.token_hex(8)}.part") for file in targets]
    try:
        with ExitStack() as stack:
            for draft in drafts:
                stack.callback(draft.unlink, missing_ok=True)
            yield drafts
            for draft, target in zip(drafts, targets, strict=True):
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
    except OSError as error:
        raise NetcdError(f"Cannot write {files[0]}: {error.strerror or error}.") from error


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
