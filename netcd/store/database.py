"""`Database`: import, project, write and query."""

import logging
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, Self, Unpack

import neo4j

from netcd.construct import project_rows
from netcd.core.network import Network, recording_inputs
from netcd.core.option_types import ProjectionOptions, ReadingOptions
from netcd.core.parameters import split_options
from netcd.core.projection import Projection
from netcd.core.tables import COMMUNITY_LABEL, Tables
from netcd.errors import UsageError
from netcd.formats import Reading, read_tables
from netcd.mentions import arg
from netcd.results import Hierarchy, Result
from netcd.store import settings
from netcd.store.connection import Connection
from netcd.store.importing.importer import Import, Imported, Mode
from netcd.store.importing.offline import import_offline
from netcd.store.locking import writing
from netcd.store.merge.revision import Revision
from netcd.store.merge.rule import on_conflict
from netcd.store.named_queries import named_query
from netcd.store.projecting.by_label import Extraction
from netcd.store.projecting.by_query import QueryExtraction
from netcd.store.projecting.pinning import Pin
from netcd.store.records import History, Record, Writer
from netcd.store.rows import Rows
from netcd.store.runs.drop import Dropped, drop
from netcd.store.runs.explain import Explanation, required
from netcd.store.runs.network_changes import compare
from netcd.store.runs.status import status_of
from netcd.store.runs.undo import Undone, undo
from netcd.store.runs.unfinished import refuse_unfinished_network
from netcd.store.schema import Schema
from netcd.store.stored_hierarchy import stored_hierarchy
from netcd.store.values import as_parameter, plain
from netcd.store.vector_indexes import IndexPlan, Similarity
from netcd.store.writing.base import Written
from netcd.store.writing.hierarchy import check_hierarchy_write, relationship_types
from netcd.store.writing.publish import Write, check_names, publish

log = logging.getLogger(__name__)


def connect(
    uri: str | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    env_file: str | PathLike[str] | None = None,
    driver: neo4j.Driver | None = None,
    lock_timeout: float | None = None,
) -> "Database":
    """Connect to Neo4j.

    What is not given here comes from `env_file`, then from `NEO4J_URI`, `NEO4J_USERNAME`,
    `NEO4J_PASSWORD` and `NEO4J_DATABASE`. With no URI at all, netcd starts its local server.

    `driver` is an application's own, in place of an address and a login. netcd never closes it.
    `lock_timeout` is the most seconds that a write waits for another netcd's; by default, no limit.
    """
    chosen = settings.resolve(uri, username, password, database, env_file, driver, lock_timeout)
    return Database(Connection(chosen))


class Database:
    """A connection to one Neo4j database. Use it in a `with` block, or `close` it.

    Threads may share it.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._pin = Pin(connection)
        self._writers: dict[int, Writer] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the connection, as leaving a `with` block does. The local server keeps running.

        A driver that was given to `connect` stays open.
        """
        self._pin.release()
        self._connection.close()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep every other netcd, and every other thread, from writing until the block ends.

        It is no transaction: each import and write inside takes effect at once, and stays.

        >>> with db.exclusive():  # doctest: +SKIP
        ...     db.write(ranks)
        ...     db.write(groups)
        """
        with self._writing():
            yield

    def import_file(
        self,
        path: str | PathLike[str] | None = None,
        *,
        replace: bool = False,
        append: bool = False,
        key: str | Sequence[str] = (),
        keep_edits: bool = False,
        force: bool = False,
        accept_change: bool = False,
        dry_run: bool = False,
        batch_size: int | None = None,
        online: bool = False,
        **options: Unpack[ReadingOptions],
    ) -> Imported:
        """Read a file, with any option of `Reading`, and store it as `import_tables` does."""
        (reading,) = split_options(options, Reading)
        return self.import_tables(
            read_tables(path, reading),
            replace=replace,
            append=append,
            key=key,
            keep_edits=keep_edits,
            force=force,
            accept_change=accept_change,
            dry_run=dry_run,
            batch_size=batch_size,
            online=online,
        )

    def import_tables(
        self,
        tables: Tables,
        *,
        replace: bool = False,
        append: bool = False,
        key: str | Sequence[str] = (),
        keep_edits: bool = False,
        force: bool = False,
        accept_change: bool = False,
        dry_run: bool = False,
        batch_size: int | None = None,
        online: bool = False,
    ) -> Imported:
        """Store nodes and edges. The same import again changes nothing, or completes the first.

        Where edges of these types are stored between these labels, `replace` applies the
        difference from what netcd imported there, and `append` adds to it. `key` names the
        property that holds the ids, as PROPERTY or LABEL=PROPERTY.
        A conflict with someone else's edits refuses the import, unless `keep_edits` spares them or
        `force` overwrites them. Removing more than half takes `accept_change` or `force`.

        A large first import into the local server uses Neo4j's offline importer, and restarts the
        server, unless `online` is set. `batch_size` fixes the rows in a transaction.
        """
        if replace and append:
            raise UsageError(
                f"{arg('replace', True)} and {arg('append', True)} exclude each other."
            )
        _check_batch_size(batch_size)
        mode: Mode = "replace" if replace else "append" if append else "new"
        conflicts = on_conflict(keep_edits=keep_edits, force=force)
        # A restart would end the lock of an `exclusive` block.
        online = online or dry_run or bool(batch_size or key or self._writers)
        if online or not (report := import_offline(self._connection, tables)):
            with self._writing(dry_run=dry_run) as writer:
                keys = [key] if isinstance(key, str) else key
                plan = Import(Schema(self._connection), tables, mode, keys, conflicts)
                report = plan.apply(writer, batch_size, accept_change=accept_change or force)
        log.info("%s", report)
        return report

    @recording_inputs
    def project(
        self, projection: Projection | None = None, /, **options: Unpack[ProjectionOptions]
    ) -> Network:
        """Read part of the graph, given a `Projection` or its options.

        >>> papers = db.project(labels=["Paper"], types=["CITES"], directed=False)  # doctest: +SKIP
        >>> coauthors = db.project(metapath="Author-Paper-Author")  # doctest: +SKIP
        """
        (projection,) = split_options(
            (projection.stated if projection else {}) | dict(options), Projection
        )
        schema = Schema(self._connection)
        reader = Extraction if projection.cypher is None else QueryExtraction
        with self._pin.lease() as lease:
            extraction = reader(schema, projection)
            with self._connection.transaction() as transaction:
                nodes, edges = extraction.read(transaction)
            lease.kept = bool(extraction.keys.keyless)
        refuse_unfinished_network(schema, extraction, [*nodes.columns, *edges.columns])
        return project_rows(nodes, edges, projection, extraction.origin(lease, nodes))

    def write(
        self,
        result: Result,
        name: str | None = None,
        *,
        keep_edits: bool = False,
        force: bool = False,
        dry_run: bool = False,
        batch_size: int | None = None,
        vector_index: Similarity | bool | None = None,
        member_type: str | None = None,
        parent_type: str | None = None,
    ) -> Written:
        """Store a result, in place of what netcd wrote under that name within the same labels.

        `name` is the property, by default the method's name: on relationships for `EdgeScores`, and
        otherwise on nodes. For `Scores` it is a prefix, and for `Links` the relationship type.
        An `EdgeList` marks relationships with it or, for computed pairs, takes it as their type.
        For a `Hierarchy` it is the label of the community nodes, and `member_type` and
        `parent_type` take the place of IN_COMMUNITY and PARENT_COMMUNITY.
        A conflict with someone else's values refuses the write, unless `keep_edits` spares them or
        `force` overwrites them.
        The write is one transaction if it fits one, unless `batch_size` sets the rows in each.
        `vector_index`, "cosine" or "euclidean", indexes an `Embedding` for each of its labels.
        """
        write = Write(result, name, keep_edits, force, vector_index, member_type, parent_type)
        return self.write_all([write], dry_run=dry_run, batch_size=batch_size)[0]

    def write_all(
        self, writes: Sequence[Write], *, dry_run: bool = False, batch_size: int | None = None
    ) -> list[Written]:
        """Store several results in one transaction if they fit one. They are undone together.

        >>> db.write_all(  # doctest: +SKIP
        ...     [netcd.Write(ranks), netcd.Write(groups, "team", keep_edits=True)]
        ... )
        """
        _check_batch_size(batch_size)
        with self._writing(dry_run=dry_run) as writer:
            for write in writes:
                self._pin.check(write.result.network)
            reports = publish(Schema(self._connection), writes, writer, batch_size)
        for report in reports:
            log.log(logging.WARNING if report.vanished else logging.INFO, "%s", report)
        return reports

    def check_write(
        self, network: Network, names: Sequence[str], *, force: bool = False, on_edges: bool = False
    ) -> None:
        """Check, before the work, that properties of these names can be written."""
        check_names(Schema(self._connection), network, names, settled=force, on_edges=on_edges)

    def check_hierarchy(
        self, network: Network, label: str, member_type: str | None, parent_type: str | None
    ) -> None:
        """Check, before the work, that a hierarchy can be written under these names."""
        types = relationship_types(member_type, parent_type)
        check_hierarchy_write(Schema(self._connection), network, label, types)

    def hierarchy(self, network: Network, label: str = COMMUNITY_LABEL) -> Hierarchy | None:
        """The hierarchy that was last written under a label, if any, on this network's nodes.

        >>> nested = netcd.communities.hierarchy(  # doctest: +SKIP
        ...     network, start=db.hierarchy(network)
        ... )
        """
        stored = stored_hierarchy(Revision(Schema(self._connection)), network, label)
        return stored.hierarchy if stored else None

    def check_index(
        self, network: Network, name: str, similarity: Similarity, dimensions: int | None = None
    ) -> None:
        """Raise now what indexing vectors under this name would raise after the work."""
        IndexPlan(Schema(self._connection), [name], network.labels, (), dimensions, similarity)

    def query(
        self, text: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> Rows:
        """Run Cypher, in a read transaction unless `write` is set, giving a dict for each row.

        A single word names a query of netcd's library.

        >>> db.query("shortest-path", {"source": "Valjean", "target": "Napoleon"})  # doctest: +SKIP
        """
        if named := named_query(text):
            return named.run(Schema(self._connection), parameters or {})
        with self._connection.session(write=write, notifications_min_severity="WARNING") as session:
            result = session.run(text, as_parameter(parameters or {}))
            rows = Rows(result.keys(), (plain(dict(record)) for record in result))
            summary = result.consume()
        for status in summary.gql_status_objects:
            if status.raw_classification == "UNRECOGNIZED":
                log.warning("%s", status.status_description.removeprefix("warn: "))
        if summary.counters.contains_updates:
            changes = {k: n for k, n in vars(summary.counters).items() if not k.startswith("_")}
            log.info("%s.", ", ".join(f"{n:,} {k.replace('_', ' ')}" for k, n in changes.items()))
        return rows

    def schema(self) -> Rows:
        """A row for each label and relationship type: count, properties, and what netcd wrote."""
        columns = ["kind", "name", "count", "about", "properties", "written"]
        return Rows(columns, Schema(self._connection).describe())

    def runs(self) -> Rows:
        """A row for each import and write, the latest first."""
        columns = ["id", "kind", "what", "status", "started", "labels", "types", "properties"]
        records = reversed(History(self._connection).records)
        return Rows(columns, map(vars, records))

    def record(self, which: int | str, *, labels: Collection[str] = ()) -> Record | None:
        """The record of a run by id, or of the latest under a property, type or imported file.

        With `labels`, a name counts only within one of them. The record's `nodes` and `edges` are
        the size of the network that the result was made on. A dropped run has given up its name.
        """
        record = History(self._connection).find(which, labels)
        return None if record and record.status == "dropped" and record.id != which else record

    def explain(self, which: int | str) -> Explanation:
        """How a run's result was made, whether it is still stored, and if its network has changed.

        >>> db.explain("pagerank").network.state  # doctest: +SKIP
        'unchanged'
        """
        schema = Schema(self._connection)
        record = required(schema.history, which)
        standing = status_of(schema, record)
        return Explanation(record, standing, compare(record, schema.history, self.project))

    def drop(
        self,
        which: int | str,
        *,
        keep_edits: bool = False,
        force: bool = False,
        dry_run: bool = False,
        batch_size: int | None = None,
    ) -> Dropped:
        """Remove what a run stored and no later run has replaced. The run is an id or a name.

        What someone else has edited or added to stays with `keep_edits`, and goes with `force`.
        """
        _check_batch_size(batch_size)
        conflicts = on_conflict(keep_edits=keep_edits, force=force)
        with self._writing(dry_run=dry_run) as writer:
            schema = Schema(self._connection)
            report = drop(schema, required(schema.history, which), conflicts, writer, batch_size)
        log.info("%s", report)
        return report

    def undo(
        self,
        which: int | str | None = None,
        *,
        keep_edits: bool = False,
        force: bool = False,
        dry_run: bool = False,
        batch_size: int | None = None,
    ) -> Undone:
        """Bring back what was stored before a run, by default the latest.

        Writes that were published together, as those of a study are, are undone together.
        """
        _check_batch_size(batch_size)
        conflicts = on_conflict(keep_edits=keep_edits, force=force)
        with self._writing(dry_run=dry_run) as writer:
            schema = Schema(self._connection)
            record = None if which is None else required(schema.history, which)
            report = undo(schema, record, conflicts, writer, batch_size)
        log.info("%s", report)
        return report

    @contextmanager
    def _writing(self, *, dry_run: bool = False) -> Iterator[Writer | None]:
        """The lock that this thread holds already, or else a new one. A dry run needs none."""
        if dry_run:
            yield None
            return
        thread = threading.get_ident()
        if held := self._writers.get(thread):
            with self._connection.translating():
                held.check_lock()
                yield held
            return
        with writing(self._connection) as self._writers[thread]:
            try:
                yield self._writers[thread]
            finally:
                del self._writers[thread]


def _check_batch_size(batch_size: int | None) -> None:
    if batch_size is not None and batch_size < 1:
        raise UsageError(f"The batch size must be at least 1, not {batch_size}.")
