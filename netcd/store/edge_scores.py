"""Writes scores onto the relationships they belong to, replacing only what netcd wrote before."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from netcd.assembly.naming import require_known
from netcd.columns import stack
from netcd.errors import ConflictError, UsageError
from netcd.executor import tracking
from netcd.network import Network
from netcd.results import EdgeScores
from netcd.store import cypher, digests
from netcd.store.batches import Job, send
from netcd.store.edge_pairing import ROW, paired
from netcd.store.extraction import read_windows
from netcd.store.nodes import ID, SOURCE_ID, TARGET_ID, KeySpace, identified
from netcd.store.runs import MARK, Writer
from netcd.store.schema import Schema
from netcd.store.written import Written, key_spaces, record_fields, scope_of
from netcd.tables import KEY, LABEL, SOURCE, TARGET, TYPE, properties_of

_VALUE, _HELD, _MADE_BY, _POSITION = ":value", ":held", ":made by", ":position"
_NONE_STORED = pl.DataFrame(
    schema=dict.fromkeys([ID, SOURCE_ID, TARGET_ID, _MADE_BY], pl.Int64)
    | {TYPE: pl.String, _HELD: pl.Boolean}
)


def require_stored_edges(options: Sequence[str]) -> None:
    """Refuse the projection options under which edges are computed."""
    made_by = {"metapath": "a metapath", "cypher": "a query", "links": "an affinity graph"}
    for option in made_by.keys() & options:
        raise UsageError(
            f"The edges of {made_by[option]} are not stored relationships, and can hold no score.",
            "Save the scores with -o FILE, or select edges with --type and --where-edge.",
        )


def check_edge_write(schema: Schema, network: Network, name: str, *, force: bool) -> None:
    """Raise what a write would. Relationships are read only if the name is in use."""
    _check(schema, network, name)
    if name in schema.properties and not force:
        EdgeWrite(schema, EdgeScores(network, np.zeros(network.edge_count)), name, force=False)


def _check(schema: Schema, network: Network, name: str) -> None:
    require_stored_edges(list(network.projection.stated))
    key_spaces(schema, network)
    cypher.quote(name)
    if name == MARK or name.startswith(":"):
        raise ConflictError(f"The name {name!r} is reserved.", "Write under another name.")
    if network.origin is None:
        require_known("stored relationship type", _types_of(network), schema.types)


def _types_of(network: Network) -> list[str]:
    """Those that were selected, before any filter."""
    kinds = network.edges.schema[TYPE]
    return sorted({*network.projection.types, *kinds.categories})  # type: ignore[attr-defined]


class EdgeWrite:
    """Works out, without changing anything, which relationships get a value and which lose one."""

    def __init__(self, schema: Schema, scores: EdgeScores, name: str, *, force: bool) -> None:
        network = scores.network
        _check(schema, network, name)
        self._schema, self._scores, self._name = schema, scores, name
        self._types = _types_of(network)
        self._spaces = key_spaces(schema, network)
        self._read: dict[str, pl.DataFrame] = {}
        self._nodes = self._nodes_in_scope(network)

        brought = [p for p in properties_of(network.edges) if p in schema.properties]
        stored = self._relationships(brought)
        among = self._with_ends(stored, _POSITION, SOURCE, TARGET).drop_nulls([SOURCE, TARGET])
        pairs = paired(network, among, brought)
        values = scores.column(_VALUE)
        self._expected = values.count()
        pairs = pairs.with_columns(values.gather(pairs[ROW]))
        stored = stored.select(_NONE_STORED.columns).join(pairs, on=ID, how="left")

        held = stored.filter(_HELD)
        theirs = held.filter(~self._ours(held))
        if not force and (in_the_way := theirs.drop_nulls(ROW)).height:
            raise ConflictError(
                f"{in_the_way.height:,} {'|'.join(in_the_way[TYPE].unique().sort())} relationships "
                f"have a property {name!r} that is not a result of netcd's.",
                "Write under another name, or overwrite it with --force.",
            )
        spared = theirs.filter(pl.col(ROW).is_null())
        self._spared = spared[ID].sort().to_list()
        stale = held.filter(pl.col(_VALUE).is_null()).join(spared, on=ID, how="anti")
        self._valued = stored.drop_nulls(_VALUE)
        self._sets, self._clears = self._jobs(self._valued), self._jobs(stale)

    def preview(self) -> Written:
        return self._report([job.rows.height for job in self._sets + self._clears], None)

    def apply(self, writer: Writer, batch_size: int | None) -> Written:
        fields = record_fields(self._scores, self._name)
        parts = self._valued.partition_by(TYPE, as_dict=True).items()
        by_type = {type: digests.of_values(part[_VALUE]) for (type,), part in parts}
        fields["details"]["values"] = {self._name: by_type}
        fields["details"]["spared"] = self._spared
        record = writer.begin(
            self._schema.history, kind="edges", types=self._types, properties=[self._name], **fields
        )
        jobs = self._sets + self._clears
        counts = send(
            writer, record, "rows", jobs, description="Writing", atomic=True, batch_size=batch_size
        )
        report = self._report(counts, record.id)
        writer.finish(record, written=report.written, cleared=report.cleared)
        return report

    def _report(self, counts: Sequence[int], run: int | None) -> Written:
        written, cleared = sum(counts[: len(self._sets)]), sum(counts[len(self._sets) :])
        vanished = self._expected - written
        return Written((self._name,), written, vanished, cleared, "relationships", run)

    def _space(self, label: str) -> KeySpace:
        return self._spaces.get(label, KeySpace(label, None))

    def _labelled(self, label: str) -> pl.DataFrame:
        if label not in self._read:
            with self._schema.connection.transaction() as transaction:
                nodes = self._space(label).read(transaction)
            self._read[label] = nodes.with_columns(pl.lit(label).alias(LABEL))
        return self._read[label]

    def _nodes_in_scope(self, network: Network) -> pl.DataFrame:
        """Each once, with its position if it belongs to the network."""
        positions = network.nodes.select(LABEL, KEY).with_row_index(_POSITION)
        known = pl.concat(identified(self._labelled(label)) for label in network.labels)
        inside = known.join(positions, on=[LABEL, KEY])
        nodes = pl.concat([inside, *map(self._labelled, scope_of(network))], how="diagonal")
        return nodes.unique(ID, keep="first", maintain_order=True)

    def _relationships(self, properties: Sequence[str]) -> pl.DataFrame:
        """Those between nodes in scope, and whether each holds the name."""
        expressions = {name: cypher.value_of("r", name) for name in properties}
        if self._name in self._schema.properties:
            expressions[_HELD] = cypher.has("r", self._name)
            expressions[_MADE_BY] = f"coalesce(r.{MARK}, 0)"
        ids, frames = np.sort(self._nodes[ID].to_numpy()), [_NONE_STORED]
        columns = cypher.collected(expressions.values())
        with (
            self._schema.connection.transaction() as transaction,
            tracking("Finding relationships", len(ids) * len(self._types)) as advance,
        ):
            for type in self._types if len(ids) else []:
                text = cypher.statement(
                    "write/find-edges", type=cypher.quote(type), columns=columns
                )
                frame = read_windows(transaction, text, ids, [ID, *expressions], advance)
                frame = frame.rename({SOURCE: SOURCE_ID, TARGET: TARGET_ID})
                frames.append(frame.with_columns(pl.lit(type).alias(TYPE)))
        stored = stack(frames).filter(pl.col(TARGET_ID).is_in(self._nodes[ID].implode()))
        return stored.with_columns(pl.lit(None).alias(p) for p in properties if p not in stored)

    def _with_ends(self, rows: pl.DataFrame, column: str, *names: str) -> pl.DataFrame:
        """Add a column of the nodes, under one name for sources and another for targets."""
        for end, name in zip((SOURCE_ID, TARGET_ID), names, strict=True):
            nodes = self._nodes.select(pl.col(ID).alias(end), pl.col(column).alias(name))
            rows = rows.join(nodes, on=end)
        return rows

    def _ours(self, held: pl.DataFrame) -> pl.Series:
        """Whether an earlier write gave the value. It cannot have, to a later import's edge."""
        ours = pl.repeat(False, held.height, eager=True)
        runs = self._schema.history.edge_writes(self._name) if held.height else []
        for run in {(*run.labels, None, *run.types): run for run in runs}.values():
            nodes = pl.concat(self._labelled(label)[ID] for label in run.labels).implode()
            ours |= (
                held[TYPE].is_in(run.types)
                & held[SOURCE_ID].is_in(nodes)
                & held[TARGET_ID].is_in(nodes)
                & (held[_MADE_BY] < run.id)
                & ~held[ID].is_in(pl.Series(run.details["spared"], dtype=pl.Int64).implode())
            )
        return ours

    def _jobs(self, rows: pl.DataFrame) -> list[Job]:
        rows = self._with_ends(self._with_ends(rows, KEY, SOURCE, TARGET), LABEL, ":from", ":to")
        parts = rows.sort(ID).partition_by(TYPE, ":from", ":to", as_dict=True)
        return [self._job(part, *kind) for kind, part in parts.items()]

    def _job(self, rows: pl.DataFrame, type: str, source: str, target: str) -> Job:
        text = cypher.statement(
            "write/set-edges",
            source_key=cypher.key_of("a", self._space(source).key_property),
            target_key=cypher.key_of("b", self._space(target).key_property),
            name=cypher.quote(self._name),
        )
        columns = {ID: "ids", SOURCE: "source_keys", TARGET: "target_keys", _VALUE: "values"}
        kind: dict[str, Any] = {"type": type, "source_label": source, "target_label": target}
        rows = rows.select(list(columns)).rename(columns)
        return Job(text, rows, lambda part: kind | part.to_dict(as_series=False))
