"""A result's section: its key figures, its charts, its rows, and how it was made."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from netcd import catalog
from netcd.core.plurals import plural
from netcd.report import over_time
from netcd.report.blocks import Block, Figures, Note, Section, Table
from netcd.report.cells import ROWS
from netcd.report.community_names import named_communities
from netcd.report.conclusions import conclusion_of
from netcd.report.records import call_of, is_run, record_of
from netcd.report.terms import terms_of
from netcd.results import (
    Cover,
    EdgeScores,
    Embedding,
    Evaluation,
    Hierarchy,
    Links,
    Matrix,
    NodeScores,
    Partition,
    Predictions,
    Result,
    Run,
    Scores,
    Selection,
    Tracking,
    Windowed,
)
from netcd.results.trends import RankChanges, UnusualWindows

_BY_SHAPE = {
    Scores: ("Ranking", "A row for each node and a column for each measure, the best first."),
    NodeScores: ("Ranking", "The nodes that this measure puts first stand at the top."),
    EdgeScores: ("Ranking", "The edges that this measure puts first stand at the top."),
    Partition: ("Members", "Each node, with the number and the name of its group."),
    Hierarchy: ("Members", "Each node at each level, down to its finest community."),
    Cover: ("Members", "A row for each node and each community that it is in."),
    Selection: ("The chosen", "In the order of choice, each with its score when it was chosen."),
    Links: ("Pairs", "The higher its score, the better a pair fits together."),
    Embedding: ("Coordinates", "Nodes with similar numbers lie close together."),
    Predictions: ("Predictions", "The nodes that lack the property, each with the best guess."),
    Matrix: ("Entries", "Each entry that is not zero, by row and column."),
    Windowed: ("By window", "The method's rows for each window in turn."),
    RankChanges: ("Who rose and who fell", over_time.CHANGES),
    UnusualWindows: ("Windows beside their neighbours", over_time.UNUSUAL),
    Result: ("Findings", "Each row is one finding, in the method's own order."),
}
"""The title of a result's table, and how to read it."""
_ACRONYMS = {
    "auc",
    "cp",
    "cur",
    "ei",
    "hits",
    "ica",
    "jss",
    "lda",
    "mmr",
    "nmf",
    "pca",
    "sdd",
    "svd",
}
_SHORT = 40


def heading_of(result: Result) -> str:
    """A heading for a result that was given none."""
    if result.run is None:
        return type(result).__name__
    return catalog.facts(result).title or _caption(result.run.method.partition(".")[2])


def section_of(heading: str, result: Result, partitions: Sequence[Partition] = ()) -> Section:
    """`partitions` are those on the page, whose communities a result may be about."""
    from netcd.report.charts import blocks_of

    particular = blocks_of(result)
    brief = {_caption(name): value for name, value in _brief(result.details).items()}
    figures = [Figures(brief)] if brief else []
    tables = _tables(result, partitions)
    body: list[Block] = (
        [*tables, *particular] if isinstance(result, Scores) else [*particular, *tables]
    )
    blocks = [*figures, *_caveats(result), *body, *terms_of(_measures(result, tables))]
    record = record_of(result.run)
    return Section(heading, _purpose(result.run), blocks, record, conclusion_of(result))


def _purpose(run: Run | None) -> str:
    """The first line of the method's docstring."""
    if run is None:
        return ""
    method, _ = catalog.recorded(run.method)
    return ((method and method.__doc__) or "").partition("\n")[0].removesuffix(" Start here.")


def _caption(name: str) -> str:
    words = " ".join(word.upper() if word in _ACRONYMS else word for word in name.split("_"))
    return words[0].upper() + words[1:] if words[1:] else words


def _brief(details: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in details.items()
        if isinstance(value, int | float) or (isinstance(value, str) and len(value) <= _SHORT)
    }


def _caveats(result: Result) -> Iterator[Note]:
    if result.convergence and not result.convergence.converged:
        yield Note("The method stopped before it converged, so these values may be off.")
    if isinstance(skipped := result.details.get("skipped"), Mapping):
        yield from (Note(f"Skipped {name}: {reason}") for name, reason in skipped.items())
    if isinstance(result, Scores) and result.run and result.details.get("sampling"):
        names, samples = result.details["sampling"], result.run.parameters["samples"]
        yield Note(f"Estimated from {samples:,} sampled nodes: {' and '.join(names)}.")
    measures = result.measures.values() if isinstance(result, Scores) else [result]
    for one in measures:
        if isinstance(one, NodeScores) and (caveat := catalog.facts(one).many_zeros):
            zeros = np.count_nonzero(one.values == 0)
            if zeros > len(one.values) / 2:
                yield Note(caveat.format(f"{zeros:,}"))
    if (judged := result.details.get("sources_ranked")) and judged < result.details["sources"]:
        yield Note(f"The suggestions were judged for a sample of {judged:,} nodes.")


def _tables(result: Result, partitions: Sequence[Partition]) -> list[Table]:
    words = next(words for shape, words in _BY_SHAPE.items() if isinstance(result, shape))
    title, reading = catalog.facts(result).table or words
    network = result.network
    if isinstance(result, Matrix):
        frame, total = _first_entries(result), result.summary["nonzeros"]
        return [Table(title, reading, frame, total, network, ("row", "column"))]
    frame, tables = result.to_frame(), []
    if isinstance(result, Partition):
        groups = named_communities(network, result.values)
        frame = _with_names(frame, groups)
        tables.append(_communities(result, groups))
    elif isinstance(result, Tracking):
        about = "In a merge, the other community ends in this one. In a split, it leaves this one."
        tables += [Table("Events", about, result.events), *over_time.tables_of(result)]
    elif isinstance(result, Windowed):
        tables += over_time.tables_of(result)
    elif isinstance(result, Predictions) and result.weights is not None:
        about = "A weight is for one unit of its feature, and an effect for one standard deviation."
        tables.append(Table("Weights", about, result.weights))
    elif isinstance(result, Predictions) and result.tree is not None:
        about = "Each branch, with the condition that leads to it from its parent."
        tables.append(Table("Branches", about, result.tree))
    elif isinstance(result, Hierarchy):
        about = "Level by level, each with the members that stand for it."
        tables.append(Table("Communities", about, result.communities))
    elif "community" in frame.columns and (described := _described(result, partitions)):
        frame = _with_names(frame, named_communities(network, described.values))
    names = [name for name in ("node", "name") if name in frame.columns]
    frame = frame[[*names, *frame.drop(names).columns]]
    return [*tables, Table(title, reading, frame, network=network)]


def _first_entries(result: Matrix) -> pl.DataFrame:
    """No more of a matrix's rows than it takes to fill a table."""
    filled = np.cumsum((result.values != 0).sum(axis=1))
    return result.head(int(np.searchsorted(filled, ROWS)) + 1).to_frame()


def _communities(result: Partition, groups: pl.DataFrame) -> Table:
    noun = catalog.facts(result).group
    percent = (100 * pl.col("nodes") / result.network.node_count).alias("% of nodes")
    frame = groups.select(pl.col("community").alias(noun), "name", "nodes", percent, "leader")
    reading = f"Each {noun} is named for its best-connected members, the largest first."
    return Table(plural(noun).capitalize(), reading, frame, None, result.network, ("leader",))


def _with_names(frame: pl.DataFrame, groups: pl.DataFrame) -> pl.DataFrame:
    names = frame["community"].replace_strict(groups["community"], groups["name"], default=None)
    return frame.clone().insert_column(
        frame.columns.index("community") + 1, names.alias("known as")
    )


def _described(result: Result, partitions: Sequence[Partition]) -> Partition | None:
    """The partition that a result was given as an argument."""
    given = [v for v in result.run.parameters.values() if is_run(v)] if result.run else []
    made = {call_of(run) for run in given}
    return next((p for p in partitions if p.run and call_of(p.run.to_dict()) in made), None)


def _measures(result: Result, tables: Sequence[Table]) -> dict[str, str]:
    """The measures that a section shows, with what it calls each."""
    names = {name: _caption(name) for name in _brief(result.details)}
    names |= {name: name for table in tables for name in table.frame.columns}
    if isinstance(result, Scores):
        names |= {name: name for name in result.measures}
    elif isinstance(result, NodeScores | EdgeScores) and result.run:
        own = result.run.method.partition(".")[2]
        names[own] = heading_of(result)
    elif isinstance(result, Evaluation):
        names |= {name: name for name in result.frame["method"]}
    if isinstance(result, Embedding):  # its components are no parts of a network
        names.pop("components", None)
    return names
