"""Writes a result's values as node properties, replacing only what netcd wrote before."""

import logging
from collections.abc import Sequence
from itertools import product

import polars as pl

from netcd.errors import ConflictError
from netcd.results import Embedding, NodeResult, Partition, Predictions
from netcd.store import cypher, digests
from netcd.store.batches import Job, send
from netcd.store.nodes import ID, KeySpace, identified
from netcd.store.renumbering import continued
from netcd.store.runs import MARK, Writer
from netcd.store.schema import Schema
from netcd.store.vector_indexes import IndexPlan, Similarity
from netcd.store.written import Written, key_spaces, record_fields, scope_of
from netcd.tables import KEY, LABEL

log = logging.getLogger(__name__)

_NUMBER = ":number"


class PropertyWrite:
    """Works out, without changing anything, which nodes get a value and which lose one."""

    def __init__(
        self,
        schema: Schema,
        result: NodeResult,
        name: str,
        *,
        force: bool,
        vector_index: Similarity | None = None,
    ) -> None:
        self._schema, self._result, self._name = schema, result, name
        values = result.properties(name)
        self.names = [column.name for column in values]
        self._spaces = key_spaces(schema, result.network)
        self._check_names()
        self._leftovers = self._left_over()
        self._stored: dict[str, pl.DataFrame] = {}
        self._numbered = name if self._continues_partition(name) else None
        if self._numbered and isinstance(result, Partition):
            self._result = result = self._continued(result)
            values = result.properties(name)

        rows = result.network.nodes.select(LABEL, KEY).with_columns(values)
        has_value = pl.any_horizontal(pl.lit(column.is_not_null()) for column in values)
        self._expected = pl.select(has_value.sum()).item()
        rows = rows.with_columns(has_value.alias(":valued"))
        found = {
            label: part.join(identified(self._nodes(label)).select(KEY, ID), on=KEY)
            for (label,), part in rows.partition_by(LABEL, as_dict=True).items()
        }
        inside = pl.concat(part[ID] for part in found.values())
        assignments = cypher.assignments("n", self.names)
        self._sets = [
            self._spaces[label].set_job(part.filter(":valued"), assignments)
            for label, part in found.items()
        ]
        self._found = found
        valued = pl.concat(job.rows[ID] for job in self._sets)

        self._indexes = IndexPlan(
            schema,
            self.names,
            [label for label, part in found.items() if part[":valued"].any()],
            scope_of(result.network),
            result.values.shape[1] if isinstance(result, Embedding) else None,
            vector_index,
        )
        if vector_index == "cosine" and isinstance(result, Embedding):
            _note_zero_vectors(result)

        self._spared: dict[str, list[int]] = {}
        self._clears: list[Job] = []
        for property_name in self.names:
            self._plan_replacement(property_name, inside, valued, force)
        for label, leftover in self._leftovers:
            holders = self._holders(label, leftover)
            theirs = self._not_ours(holders[ID], label, leftover)
            self._plan_clearing(label, leftover, holders.filter(~_among(holders[ID], theirs)))

    def preview(self) -> Written:
        return self._report([job.rows.height for job in self._sets], None)

    def apply(self, writer: Writer, batch_size: int | None) -> Written:
        fields = record_fields(self._result, self._name)
        fields["details"]["values"] = {
            name: {label: digests.of_values(part[name]) for label, part in self._found.items()}
            for name in self.names
        }
        fields["details"]["spared"] = self._spared
        if isinstance(self._result, Partition):
            fields["details"]["partition"] = True
        if isinstance(self._result, Predictions):
            fields["details"]["predictions"] = True
        if self._indexes.owned:
            fields["details"]["indexes"] = self._indexes.owned
        record = writer.begin(
            self._schema.history, kind="properties", types=[], properties=self.names, **fields
        )
        self._indexes.drop_outdated()
        counts = send(
            writer,
            record,
            "rows",
            self._sets + self._clears,
            description="Writing",
            atomic=True,
            batch_size=batch_size,
        )
        self._indexes.complete()
        report = self._report(counts[: len(self._sets)], record.id)
        writer.finish(record, written=report.written, cleared=report.cleared)
        return report

    def _report(self, counts: Sequence[int], run: int | None) -> Written:
        cleared = len({id for job in self._clears for id in job.rows[ID]})
        written = sum(counts)
        vanished = self._expected - written
        partition = self._result if isinstance(self._result, Partition) else None
        names, indexes = tuple(self.names), self._indexes.changes
        return Written(names, written, vanished, cleared, "nodes", run, partition, indexes)

    def _left_over(self) -> list[tuple[str, str]]:
        """By label, the memberships or confidences stored beside what this write replaces."""
        history, found = self._schema.history, []
        for label, name in product(scope_of(self._result.network), self.names):
            for run in reversed(history.records):
                if name not in run.properties_on(label):
                    continue
                if run.details.keys() & {"partition", "predictions"} and run.properties[0] == name:
                    beside = (other for other in run.properties if other not in self.names)
                    found += [(label, p) for p in beside if history.source_of(label, p) is run]
                if run.status in ("finished", "dropped"):  # it cleared what earlier runs had left
                    break
        return found

    def _continues_partition(self, name: str) -> bool:
        """Other whole numbers under the name, such as degrees, are no communities."""
        labels = scope_of(self._result.network)
        runs = (self._schema.history.source_of(label, name) for label in labels)
        return (
            isinstance(self._result, Partition)
            and name in self._schema.properties
            and any(run and run.details.get("partition") for run in runs)
        )

    def _continued(self, partition: Partition) -> Partition:
        network = partition.network
        stored = pl.concat(
            identified(self._nodes(label)).select(
                pl.lit(label).alias(LABEL), KEY, pl.col(_NUMBER).cast(pl.Int64, strict=False)
            )
            for label in {*network.labels, *scope_of(network)}
        ).drop_nulls()
        if not stored.height:
            return partition
        nodes = network.nodes.select(LABEL, KEY)
        before = nodes.join(stored, [LABEL, KEY], "left", maintain_order="left")[_NUMBER]
        highest = int(stored[_NUMBER].to_numpy().max())
        return partition._renumbered(continued(partition.values, before, highest))

    def _check_names(self) -> None:
        for name in self.names:
            cypher.quote(name)
            if name == MARK or name.startswith(":"):
                raise ConflictError(f"The name {name!r} is reserved.", "Write under another name.")
            for label, space in self._spaces.items():
                if name in (space.key_property, self._schema.keys.get(label)):
                    raise ConflictError(
                        f"{name!r} is the key of the {label} nodes.", "Write under another name."
                    )

    def _nodes(self, label: str) -> pl.DataFrame:
        """The nodes of a label as they are now, and whether each has each property."""
        if label not in self._stored:
            names = [*self.names, *(name for _, name in self._leftovers)]
            holds = {name: cypher.has("n", name) for name in names}
            known = {name: text for name, text in holds.items() if name in self._schema.properties}
            if self._numbered:  # read as text, since someone may have put anything there
                known[_NUMBER] = cypher.text_of("n", [self._numbered])
            with self._schema.connection.transaction() as transaction:
                self._stored[label] = self._space(label).read(transaction, known)
        return self._stored[label]

    def _space(self, label: str) -> KeySpace:
        return self._spaces.get(label, KeySpace(label, None))

    def _holders(self, label: str, name: str) -> pl.DataFrame:
        nodes = self._nodes(label)
        held = nodes[name].cast(pl.Boolean) if name in nodes.columns else False
        return nodes.select(ID, KEY).filter(held)

    def _not_ours(self, ids: pl.Series, label: str, name: str) -> pl.Series:
        """Those of a label's nodes whose value under this name came from no earlier write.

        A write may have reached a node by another label, which is read only while in doubt.
        """
        for other in dict.fromkeys([label, *self._schema.labels, ""]):
            run = self._schema.history.source_of(other, name) if len(ids) else None
            if run and run.kind == "properties":
                held, spared = self._holders(other, name)[ID], run.details["spared"].get(name, [])
                ids = ids.filter(~_among(ids, held) | _among(ids, spared))
        return ids

    def _plan_replacement(
        self, name: str, inside: pl.Series, valued: pl.Series, force: bool
    ) -> None:
        """Clear old values where there is no new one. Someone else's, outside the network, stay."""
        for label in scope_of(self._result.network):
            holders = self._holders(label, name)
            if not holders.height:
                continue
            theirs = self._not_ours(holders[ID], label, name)
            in_the_way = _among(theirs, inside)
            if in_the_way.any() and not force:
                raise ConflictError(
                    f"{in_the_way.sum():,} {label} nodes have a property {name!r} that is not a "
                    "result of netcd's.",
                    "Write under another name, or overwrite it with --force.",
                )
            spared = theirs.filter(~in_the_way)
            if len(spared):
                self._spared.setdefault(name, []).extend(spared)
            stale = holders.filter(~_among(holders[ID], pl.concat([valued, spared])))
            self._plan_clearing(label, name, stale)

    def _plan_clearing(self, label: str, name: str, stale: pl.DataFrame) -> None:
        if stale.height:
            removal = f"n.{cypher.quote(name)} = null"
            self._clears.append(self._space(label).set_job(stale, removal))


def _note_zero_vectors(embedding: Embedding) -> None:
    if zeros := int((~embedding.values.any(axis=1)).sum()):
        log.warning("%s vectors are all zeros, which a cosine index leaves out.", f"{zeros:,}")


def _among(ids: pl.Series, others: Sequence[int] | pl.Series) -> pl.Series:
    return ids.is_in(pl.Series(others, dtype=pl.Int64).implode())
