"""Manifests in the database: for each subject, the latest few versions of netcd's claims.

A version holds all claims on its subject, those of earlier runs too. It is cut into Parquet files,
each on a node of its own, and counts once a run's record lists its number.
"""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, cached_property

import polars as pl

from netcd.store import cypher
from netcd.store.connection import Transaction
from netcd.store.merge import exact, format_1
from netcd.store.merge.claims import RUN, Subject
from netcd.store.records import Record, Writer
from netcd.store.schema import Schema

KEPT = 4
"""Versions of each subject: the present one, and three to go back to."""
ADOPTED = 0
"""The version of what is taken over from runs that kept no manifest."""

_ROWS_BYTES = 16_000_000
_CHUNK_BYTES = 500_000
_SINGLES, _DOUBLES = pl.List(pl.Float32), pl.List(pl.Float64)


class Manifests:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.history = schema.history
        self._runs: dict[int, list[Record]] = defaultdict(list)
        for record in self.history.records:
            for version in record.versions if record.took_effect else []:
                self._runs[version].append(record)
        self._previous: dict[Subject, dict[int, int | None]] = defaultdict(dict)
        for text, version, previous in schema.connection.run(cypher.statement("manifests/list")):
            if version in self._runs:
                self._previous[Subject.from_text(text)][version] = previous
        self._unadopted = [r for r in self.history.records if "versions" not in r.details]
        for subject in self._adopted:
            self._previous[subject][ADOPTED] = None
        self._loaded: dict[tuple[Subject, int], pl.DataFrame] = {}

    @property
    def subjects(self) -> list[Subject]:
        return [subject for subject, versions in self._previous.items() if versions]

    def versions(self, subject: Subject) -> list[int]:
        return sorted(self._previous.get(subject, {}))

    def in_force(self, subject: Subject) -> list[int | None]:
        """The last version that was carried out, or None, and the unfinished ones since."""
        found: list[int | None] = [None]
        for version in self.versions(subject):
            runs = self._runs[version]
            settled = version == ADOPTED or all(r.finished and r.status != "undoing" for r in runs)
            found = [version] if settled else [*found, version]
        return found

    def previous(self, subject: Subject, version: int) -> int | None:
        """The version that was in force before, which may no longer be kept."""
        return self._previous[subject][version]

    def runs_of(self, version: int) -> list[Record]:
        return self._runs[version]

    def claims(self, subject: Subject, version: int | None) -> pl.DataFrame:
        if version is None:
            return subject.no_claims
        if (subject, version) not in self._loaded:
            dropped = [run.id for run in self.history.records if run.status == "dropped"]
            rows = self._adopted.get(subject) if version == ADOPTED else None
            rows = self._read(subject, version) if rows is None else rows
            self._loaded[subject, version] = rows.filter(~pl.col(RUN).is_in(dropped))
        return self._loaded[subject, version]

    def current(self, subject: Subject) -> pl.DataFrame:
        return self.claims(subject, self.in_force(subject)[-1])

    def clear(self, writer: Writer) -> None:
        """Delete what a run left that was killed or refused before its first change."""
        writer.run(
            "manifests/delete-unlisted", versions=[v for v, runs in self._runs.items() if runs]
        )

    def adopt(self, writer: Writer) -> None:
        """Store what is taken over. It comes before any other change."""
        self.clear(writer)
        for subject, rows in self._adopted.items():
            _write(writer, subject, ADOPTED, None, rows)
        for record in self._unadopted:
            record.details["versions"] = [ADOPTED]
            record.details.pop("spared", None)
        writer.save(*self._unadopted)

    @property
    def next_version(self) -> int:
        return 1 + max((v for run in self.history.records for v in run.versions), default=0)

    def save(self, writer: Writer, claims: Mapping[Subject, pl.DataFrame], version: int) -> None:
        """Store a new version of these subjects."""
        for subject, rows in claims.items():
            _write(writer, subject, version, self.in_force(subject)[0], rows)

    @contextmanager
    def saving(
        self, writer: Writer, claims: Mapping[Subject, pl.DataFrame], version: int
    ) -> Iterator[Callable[[], None]]:
        """Save on a second session, and give a function that returns once all is stored."""

        @cache
        def wait() -> None:
            if started.exception():  # as when other work took the server's memory
                self.save(writer, claims, version)

        with ThreadPoolExecutor(1) as thread:
            started = thread.submit(self.save, writer, claims, version)
            yield wait

    def outdated(self, subject: Subject) -> list[int]:
        """The versions that go once a new one is carried out."""
        unfinished = self.in_force(subject)[1:]
        settled = [version for version in self.versions(subject) if version not in unfinished]
        return [
            v for v in self.versions(subject) if v in unfinished or v not in settled[1 - KEPT :]
        ]

    def delete(self, transaction: Transaction, versions: Mapping[Subject, list[int]]) -> None:
        pairs = [(subject.to_text(), v) for subject, listed in versions.items() for v in listed]
        transaction.run(cypher.statement("manifests/delete"), versions=pairs).consume()

    @cached_property
    def _adopted(self) -> dict[Subject, pl.DataFrame]:
        return format_1.adopted(self._schema, self._unadopted)

    def _read(self, subject: Subject, version: int) -> pl.DataFrame:
        text = cypher.statement("manifests/read")
        files: dict[int, list[bytes]] = defaultdict(list)
        for file, data in self._schema.connection.run(
            text, subject=subject.to_text(), version=version
        ):
            files[file].append(data)
        frames = [_widened(pl.read_parquet(b"".join(chunks))) for chunks in files.values()]
        return exact.concat(frames or [subject.no_claims])


def _write(
    writer: Writer, subject: Subject, version: int, previous: int | None, rows: pl.DataFrame
) -> None:
    about = {"subject": subject.to_text(), "version": version, "previous": previous}
    for number, (file, data) in enumerate(_chunks(rows)):
        writer.run("manifests/write", **about, chunk=number, file=file, data=data)


def _chunks(rows: pl.DataFrame) -> Iterator[tuple[int, bytes]]:
    rows = pl.DataFrame(list(map(_narrowed, rows)))
    step = max(1, int(rows.height * _ROWS_BYTES / (rows.estimated_size() + 1)))
    for file, start in enumerate(range(0, rows.height or 1, step)):
        buffer = io.BytesIO()
        rows.slice(start, step).write_parquet(buffer, compression="zstd", statistics=False)
        data = buffer.getvalue()
        yield from (
            (file, data[at : at + _CHUNK_BYTES]) for at in range(0, len(data), _CHUNK_BYTES)
        )


def _narrowed(column: pl.Series) -> pl.Series:
    """Vectors in single precision, if that loses nothing: they compress four times as fast."""
    if column.dtype != _DOUBLES:
        return column
    numbers = column.explode()
    lossless = numbers.cast(pl.Float32).cast(pl.Float64).equals(numbers)
    return column.cast(_SINGLES) if lossless else column


def _widened(rows: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([c.cast(_DOUBLES) if c.dtype == _SINGLES else c for c in rows])
