"""The claims of a result that is stored as node properties."""

import logging

import polars as pl

from netcd.core.network import Network
from netcd.core.tables import KEY
from netcd.errors import ConflictError
from netcd.results import Embedding, NodeResult, Predictions
from netcd.results.renumbering import Communities
from netcd.results.window_lists import WINDOWS, WindowLists
from netcd.store.merge.claims import claims_of, on_nodes, value
from netcd.store.merge.revision import Revision, of_runs
from netcd.store.nodes import ID
from netcd.store.records import Record
from netcd.store.schema import Schema
from netcd.store.vector_indexes import IndexPlan, Similarity
from netcd.store.writing.base import ResultWrite, check_name, key_spaces, scope_of
from netcd.store.writing.renumbering import continued, stored_numbers

log = logging.getLogger(__name__)


class PropertyWrite(ResultWrite):
    unit = "nodes"

    def __init__(
        self, revision: Revision, result: NodeResult, name: str, vector_index: Similarity | None
    ) -> None:
        columns = result.properties(name)
        names = [column.name for column in columns]
        super().__init__(revision, result, name, kind="properties", types=[], properties=names)
        for stored_as in names:
            check_node_write(revision.schema, result.network, stored_as)
        self._find_nodes(names)
        if isinstance(result, Communities):
            self.partition = self._continued(result, name)
            columns = self.partition.properties(name)
            self.record.details |= {"partition": True, "summary": self.partition.summary}
        if isinstance(result, Predictions):
            self.record.details["predictions"] = True
        if isinstance(result, WindowLists):
            table = result.windowed.windows
            windows = table.select("window", "end", "nodes", "edges", "skipped")
            self.record.details["windows"] = windows.to_dict(as_series=False)
        self._withdraw_earlier()

        valued = pl.select(pl.any_horizontal(pl.lit(c.is_not_null()) for c in columns)).to_series()
        self.expected, labels = int(valued.sum()), []
        for space, nodes in zip(self.spaces, self._nodes_by_space(), strict=True):
            positions = nodes[self.POSITION]
            self.found += int(valued.gather(positions).sum())
            labels += [space.label] * valued.gather(positions).any()
            for column in columns:
                rows = pl.DataFrame([nodes[KEY], column.gather(positions)])
                claims = claims_of(rows.filter(rows[:, 1].is_not_null()), self.record.id)
                revision.claim(on_nodes(space, column.name), claims)
        dimensions = result.values.shape[1] if isinstance(result, Embedding) else None
        scope = scope_of(result.network)
        self.indexes = IndexPlan(revision.schema, names, labels, scope, dimensions, vector_index)
        if self.indexes.owned:
            self.record.details["indexes"] = self.indexes.owned
        if vector_index == "cosine" and isinstance(result, Embedding):
            _note_zero_vectors(result)

    def take_over(self) -> None:
        results = of_runs([r for r in self.revision.history.records if r.kind == "properties"])
        for space, nodes in zip(self.spaces, self._nodes_by_space(), strict=True):
            for name in self.record.properties:
                inside = pl.col(KEY).is_in(nodes[KEY].implode())
                self.revision.withdraw(on_nodes(space, name), results & inside)

    def _withdraw_earlier(self) -> None:
        """Memberships, confidences and lists of windows go with the values that they are about."""
        earlier = self.earlier()
        replaced = dict.fromkeys(self.record.properties, earlier)
        for run in earlier:
            qualified = run.details.keys() & {"partition", "predictions"}
            if qualified and run.properties[0] in replaced:
                for name in set(run.properties) - set(self.record.properties):
                    replaced.setdefault(name, []).append(run)
            if "windows" in run.details:
                own = {name + WINDOWS for name in self.record.properties} & {*run.properties}
                for name in sorted(own - {*self.record.properties}):
                    replaced.setdefault(name, []).append(run)
        self.groups = [("", name) for name in replaced]
        for name, runs in replaced.items():
            for subject in self.revision.subjects(name, on_edges=False):
                self.withdraw(subject, runs, subject.place.address)

    def _continued(self, result: Communities, name: str) -> Communities:
        """Other whole numbers under the name, such as degrees, are no communities."""
        history, snapshot = self.revision.history, self.revision.snapshot
        scope, runs = set(self.record.labels), list[Record]()
        for run in history.records:
            if (
                run.properties[:1] == [name]
                and run.details.get("partition")
                and scope & {*run.labels}
            ):
                runs = [] if run.status == "dropped" else [*runs, run]
        sources = [history.source_of(label, name) for label in scope]
        held = [pl.DataFrame(schema={"node": pl.Int64, "old": pl.Int64})]
        highest = max((run.details.get("highest", -1) for run in runs), default=-1)
        for space, nodes in zip(self.spaces, self._nodes_by_space(), strict=True):
            if any(run and run.details.get("partition") for run in sources):
                stored = snapshot.nodes(space, [name])
                stored = stored.select(ID, old=stored_numbers(stored[value(name)]))
                stored = stored.filter(pl.col("old").list.len() > 0).explode("old").drop_nulls()
                found = nodes.select(ID, node=pl.col(self.POSITION).cast(pl.Int64))
                held.append(found.join(stored, on=ID).drop(ID))
                highest = int(stored["old"].to_numpy().max(initial=highest))
        result, self.record.details["highest"] = continued(result, pl.concat(held), highest)
        return result


def check_node_write(schema: Schema, network: Network, name: str) -> None:
    check_name(name)
    for label, space in key_spaces(schema, network).items():
        if name in (space.key_property, schema.keys.get(label)):
            raise ConflictError(
                f"{name!r} is the key of the {label} nodes.", "Write under another name."
            )


def _note_zero_vectors(embedding: Embedding) -> None:
    if zeros := int((~embedding.values.any(axis=1)).sum()):
        log.warning("%s vectors are all zeros, which a cosine index leaves out.", f"{zeros:,}")
