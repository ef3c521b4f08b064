"""The claims of scored pairs, which are stored as relationships of a type of their own."""

import numpy as np
import polars as pl

from netcd.core.tables import SOURCE, TARGET
from netcd.errors import ConflictError
from netcd.results import Links
from netcd.results.links import EXPLANATION, SHARES, VIA
from netcd.store import cypher
from netcd.store.merge.changes import Tally
from netcd.store.merge.claims import EXISTS, Subject, claims_of
from netcd.store.merge.locating import by_place
from netcd.store.merge.revision import Revision, of_runs
from netcd.store.nodes import ID, SOURCE_ID, TARGET_ID
from netcd.store.writing.base import ResultWrite


class LinkWrite(ResultWrite):
    unit = "pairs of nodes"

    def __init__(self, revision: Revision, links: Links, type: str) -> None:
        reasons = [column for column in links.columns if column.name in (EXPLANATION, VIA, SHARES)]
        schema, names = revision.schema, ["score", "rank", *(column.name for column in reasons)]
        cypher.quote(type)
        if type not in schema.history.predicted_types and schema.count_relationships(type):
            raise ConflictError(
                f"The relationship type {type!r} holds edges that are not netcd's predictions.",
                "Write to a type of their own.",
            )
        super().__init__(revision, links, type, kind="links", types=[type], properties=names)
        # Stated for every pair of labels, so that nothing said by an earlier write lingers.
        labels, directed = links.network.labels, False if links.symmetric else None
        self.record.details["directions"] = [[type, a, b, directed] for a in labels for b in labels]
        self.groups = [(type, EXISTS)]
        self._find_nodes()
        ids = self.nodes[ID].clear(links.network.node_count)
        ids = ids.scatter(self.nodes[self.POSITION], self.nodes[ID])
        self._withdraw_earlier(type, None if links.asked_for is None else ids[links.asked_for])

        ends = {SOURCE_ID: ids.gather(links.sources), TARGET_ID: ids.gather(links.targets)}
        rows = pl.DataFrame(ends | {"score": links.values.astype(np.float64), "rank": links.ranks})
        rows = (
            rows.with_columns(reasons).filter(pl.col("score").is_finite()).sort(SOURCE_ID, "rank")
        )
        self.expected = rows.height
        for place, part in by_place(type, rows, self.nodes, self.spaces):
            self.found += part.height
            claims = claims_of(part.select(SOURCE, TARGET, *names), self.record.id)
            revision.claim(Subject(place, EXISTS), claims)

    def cleared(self, tally: Tally) -> int:
        return tally.counts(self.groups)["removed"]["relationships"]

    def _withdraw_earlier(self, type: str, asked_for: pl.Series | None) -> None:
        revision, runs = self.revision, self.earlier(whole=asked_for is None)
        for subject in revision.subjects(EXISTS, on_edges=True):
            if subject.place.type == type and asked_for is None:
                self.withdraw(subject, runs, [SOURCE])
            elif subject.place.type == type and asked_for is not None:
                sources = self.keys_of(subject.place.spaces[0], asked_for).implode()
                predictions = [run for run in revision.history.records if run.kind == "links"]
                revision.withdraw(subject, of_runs(predictions) & pl.col(SOURCE).is_in(sources))
