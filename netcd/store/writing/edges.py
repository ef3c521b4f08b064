"""The claims of scores that are stored on the relationships that they belong to."""

from collections.abc import Sequence

import polars as pl

from netcd.construct.names import require_known
from netcd.core.columns import stack
from netcd.core.network import Network
from netcd.core.projection import COMPUTED_EDGES
from netcd.core.tables import SOURCE, TARGET, TYPE, properties_of
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results import EdgeScores
from netcd.store.merge import exact
from netcd.store.merge.claims import TURN, Subject, claims_of, value
from netcd.store.merge.locating import ENDS, by_place, with_turns
from netcd.store.merge.revision import Revision
from netcd.store.nodes import ID
from netcd.store.schema import Schema
from netcd.store.values import stored_column
from netcd.store.writing.base import ResultWrite, check_name, key_spaces
from netcd.store.writing.edge_pairing import ROW, paired


def require_stored_edges(options: Sequence[str]) -> None:
    """Refuse the projection options under which edges are computed."""
    for option in COMPUTED_EDGES.keys() & options:
        raise UsageError(
            f"The edges of {COMPUTED_EDGES[option]} are not stored relationships, and can hold "
            "no score.",
            f"Save the scores with {arg('output', 'FILE', python='`to_frame()`')}, or select "
            f"edges with {arg('types')} and "
            f"{arg('where_edge')}.",
        )


class EdgeWrite(ResultWrite):
    unit = "relationships"

    def __init__(self, revision: Revision, scores: EdgeScores, name: str) -> None:
        network, types = scores.network, types_of(scores.network)
        check_edge_write(revision.schema, network, name)
        super().__init__(revision, scores, name, kind="edges", types=types, properties=[name])
        self.groups = [(type, name) for type in types]
        self._find_nodes()
        runs = self.earlier()
        for subject in revision.subjects(name, on_edges=True):
            if subject.place.type in types:
                self.withdraw(subject, runs, [SOURCE, TARGET])

        brought = [p for p in properties_of(network.edges) if p in revision.schema.properties]
        stored = stack([self._relationships(type, name, brought) for type in types])
        pairs, values = paired(network, stored, brought), scores.column(name)
        self.expected = values.count()
        pairs = pairs.with_columns(values.gather(pairs[ROW]))
        pairs = pairs.filter(pairs[name].is_not_null()).drop(ROW)
        rows = stored.select(ID, *ENDS, TYPE, TURN).join(pairs, on=ID, maintain_order="left")
        self.found = rows.height
        for (type,), of_type in rows.partition_by(TYPE, as_dict=True, include_key=False).items():
            for place, part in by_place(type, of_type, self.nodes, self.spaces):
                revision.claim(Subject(place, name), claims_of(part, self.record.id))

    def _relationships(self, type: str, name: str, brought: Sequence[str]) -> pl.DataFrame:
        """Those within the network, with their ends as positions, and properties as it has them."""
        stored = self.revision.snapshot.relationships(type, self.nodes[ID], [name, *brought])
        stored = with_turns(stored)
        columns = (stored_column(p, exact.as_read(stored[value(p)])) for p in brought)
        rows = stored.select(ID, *ENDS, TURN, *columns, pl.lit(type).alias(TYPE))
        for id, end in zip(ENDS, (SOURCE, TARGET), strict=True):
            positions = self.nodes.select(pl.col(ID).alias(id), pl.col(self.POSITION).alias(end))
            rows = rows.join(positions, on=id, maintain_order="left")
        return rows


def check_edge_write(schema: Schema, network: Network, name: str) -> None:
    require_stored_edges(list(network.projection.stated))
    key_spaces(schema, network)
    check_name(name)
    if network.origin is None:
        require_known("stored relationship type", types_of(network), schema.types)


def types_of(network: Network) -> list[str]:
    """Those that were selected, before any filter."""
    kinds = network.edges.schema[TYPE]
    return sorted({*network.projection.types, *kinds.categories})  # type: ignore[attr-defined]
