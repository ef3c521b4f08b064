"""Writes scored pairs as relationships of a type of their own, replacing the earlier set."""

import numpy as np
import polars as pl

from netcd.errors import ConflictError
from netcd.results import Links
from netcd.store import cypher
from netcd.store.batches import Job, send
from netcd.store.nodes import (
    ID,
    SOURCE_ID,
    TARGET_ID,
    KeySpace,
    identified,
    relationship_job,
    with_end_ids,
)
from netcd.store.runs import Writer
from netcd.store.schema import Schema
from netcd.store.written import Written, key_spaces, record_fields, scope_of
from netcd.tables import KEY, LABEL, SOURCE, TARGET


class LinkWrite:
    """Works out, without changing anything, which relationships go and which come."""

    def __init__(self, schema: Schema, links: Links, type: str) -> None:
        self._schema, self._links, self._type = schema, links, type
        cypher.quote(type)
        if type not in schema.history.predicted_types and schema.count_relationships(type):
            raise ConflictError(
                f"The relationship type {type!r} holds edges that are not netcd's predictions.",
                "Write to a type of their own.",
            )
        network = links.network
        spaces = key_spaces(schema, network)
        spaces = {label: KeySpace(label, None) for label in scope_of(network)} | spaces
        with schema.connection.transaction() as transaction:
            stored = {label: space.read(transaction) for label, space in spaces.items()}
        nodes = network.nodes
        if links.asked_for is None:
            replaced = [stored[label] for label in scope_of(network)]
        else:
            asked = nodes.select(LABEL, KEY)[links.asked_for]
            replaced = [
                identified(stored[label]).join(asked.filter(pl.col(LABEL) == label), KEY, "semi")
                for label in network.labels
            ]
        self._deletion = self._delete_job(pl.concat(part[ID] for part in replaced))

        rows = pl.DataFrame(
            {
                SOURCE: nodes[KEY].gather(links.sources),
                TARGET: nodes[KEY].gather(links.targets),
                ":from": nodes[LABEL].gather(links.sources),
                ":to": nodes[LABEL].gather(links.targets),
                "score": links.scores.astype(np.float64),
                "rank": links.ranks,
            }
        ).filter(pl.col("score").is_finite())
        self._expected = rows.height
        self._creations = []
        for (source, target), part in rows.partition_by(":from", ":to", as_dict=True).items():
            part = with_end_ids(part, identified(stored[source]), identified(stored[target]))
            part = part.filter(pl.min_horizontal(SOURCE_ID, TARGET_ID) >= 0).sort(SOURCE_ID, "rank")
            self._creations.append(relationship_job(type, spaces[source], spaces[target], part))

    def preview(self) -> Written:
        return self._report([job.rows.height for job in (self._deletion, *self._creations)], None)

    def apply(self, writer: Writer, batch_size: int | None) -> Written:
        fields = record_fields(self._links, self._type)
        # Stated for every pair of labels, so that nothing said by an earlier write lingers.
        labels, directed = self._links.network.labels, False if self._links.symmetric else None
        fields["details"]["directions"] = [
            [self._type, source, target, directed] for source in labels for target in labels
        ]
        record = writer.begin(
            self._schema.history,
            kind="links",
            types=[self._type],
            properties=["score", "rank"],
            **fields,
        )
        counts = send(
            writer,
            record,
            "rows",
            [self._deletion, *self._creations],
            description="Writing",
            atomic=True,
            batch_size=batch_size,
        )
        report = self._report(counts, record.id)
        writer.finish(record, written=report.written, cleared=report.cleared)
        return report

    def _report(self, counts: list[int], run: int | None) -> Written:
        cleared, written = counts[0], sum(counts[1:])
        vanished = self._expected - written
        return Written((self._type,), written, vanished, cleared, "pairs of nodes", run)

    def _delete_job(self, sources: pl.Series) -> Job:
        find = cypher.statement("write/find-links", type=cypher.quote(self._type))
        ids = self._schema.connection.value(find, ids=sources.unique().to_list())
        return Job(
            cypher.statement("write/delete-links"),
            pl.Series(ID, ids, pl.Int64).to_frame(),
            lambda part: {"ids": part[ID].to_list(), "type": self._type},
        )
