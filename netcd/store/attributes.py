"""The node properties that names and patterns stand for, whether stored alone or in a list."""

from collections.abc import Sequence

import polars as pl

from netcd.assembly.naming import properties_matching
from netcd.store import cypher
from netcd.store.packing import Pack, packs_on
from netcd.store.schema import Schema


class Attributes:
    def __init__(self, schema: Schema, labels: Sequence[str], patterns: Sequence[str]) -> None:
        self._schema = schema
        self._stored = set(schema.node_properties(labels, patterns) if patterns else [])
        packs = [pack for label in schema.labels for pack in self._packs(label)]
        lists = {name for pack in packs for name in pack.properties}.difference(patterns)
        self.known = [*sorted(self._stored - lists), *(n for pack in packs for n in pack.columns)]
        """Packed columns stand for their list, unless that is asked for by its own name."""
        self.names = properties_matching("node property", patterns, dict.fromkeys(self.known))

    def expressions(self, label: str) -> dict[str, str]:
        """What to read of a node `n` in this key space."""
        lists = [name for pack in self._wanted_packs(label) for name in pack.properties]
        alone = [name for name in self.names if name in self._stored]
        return {name: cypher.value_of("n", name) for name in [*alone, *lists]}

    def unpacked(self, label: str, frame: pl.DataFrame) -> pl.DataFrame:
        """What `expressions` read, as columns. Of two values for a node, the later import's."""
        if not (packs := self._wanted_packs(label)):
            return frame
        columns, wanted = frame.to_dict(), set(self.names)
        history = self._schema.history
        for pack in reversed(packs):
            packed_by = history.source_of(label, pack.name)
            for values in pack.unpacked(frame, wanted):
                if (other := columns.get(name := values.name)) is not None:
                    run = history.source_of(label, name)
                    later = run and packed_by and run.id > packed_by.id
                    both = (other, values) if later else (values, other)
                    values = pl.select(pl.coalesce(both)).to_series()
                columns[name] = values
        ours = [name for name in frame.columns if name.startswith(":")]
        return pl.DataFrame([columns[name] for name in [*ours, *self.names] if name in columns])

    def _packs(self, label: str) -> list[Pack]:
        return [pack for pack in packs_on(self._schema.history, label) if pack.name in self._stored]

    def _wanted_packs(self, label: str) -> list[Pack]:
        return [pack for pack in self._packs(label) if not set(self.names).isdisjoint(pack.columns)]
