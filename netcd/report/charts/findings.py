"""The first few of a ranked list, as bars."""

import numpy as np
import polars as pl

from netcd.core.palette import PALETTE
from netcd.core.plurals import counted
from netcd.report.blocks import Chart, safe
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import Selection, Table, Topics
from netcd.results.base import display_names
from netcd.results.structures import Structures


def of_structures(result: Structures) -> Charts:
    first = result.figures.head(specs.settings().bars)
    if first.is_empty():
        return
    names = [
        f"{rank}. {kind}, {counted(size, 'node')}"
        for rank, (kind, size) in enumerate(first.select("kind", "size").iter_rows(), start=1)
    ]
    titles = ("Edges", specs.part("Structure", first.height, result.figures.height))
    spec = specs.ranking(names, first["inner_edges"], titles, name="Inside")
    outer = specs.ranking(names, first["outer_edges"], titles, PALETTE[1], name="To other nodes")
    spec["data"] += outer["data"]
    spec["layout"] |= {"barmode": "stack", "showlegend": True, "legend": {"traceorder": "normal"}}
    chart = Chart(
        "How the structures are attached",
        "A structure with many edges inside and few to other nodes is tight and nearly cut off"
        f"{specs.first_of(result.figures.height)}.",
        spec,
    )
    yield "attachment", chart


def of_search(result: Selection) -> Charts:
    if len(result.positions):
        names = display_names(result.network, result.positions[: specs.settings().bars]).to_list()
        some = specs.first_of(len(result.positions))
        chart = Chart(
            "Scores of the matches",
            f"The longer a bar, the better its node matches{some}.",
            specs.ranking(names, result.values[: specs.settings().bars], ("Score", "Node")),
        )
        yield "ranking", chart


def of_topics(result: Topics) -> Charts:
    """The best nodes of each cluster, in a colour that the legend gives the terms of."""
    most = specs.settings().bars
    clusters = result.members.partition_by("cluster")[: min(most, len(PALETTE))]
    if not clusters:
        return
    first = pl.concat(cluster.head(most // len(clusters)) for cluster in clusters)
    names = display_names(result.network, first["position"].to_numpy()).to_list()
    titles = "Score", specs.part("Node", first.height, result.members.height)
    spec = specs.ranking(names, first["score"], titles)
    spec["data"] = []
    for cluster, colour in zip(clusters, PALETTE, strict=False):
        scores = np.where(first["cluster"] == cluster["cluster"][0], first["score"], 0)
        terms = safe(", ".join(cluster["terms"][0].head(3)), 36)
        spec["data"] += specs.ranking(names, scores, titles, colour, name=terms)["data"]
    spec["layout"] |= {"barmode": "stack", "showlegend": True}
    yield "topics", Chart("Topics", "The longer a bar, the better its node fits its topic.", spec)


def of_feature_ranking(result: Table) -> Charts:
    reading = "The longer a bar, the more its attribute tells of being in the class beside it"
    yield "ranking", _attributes(result.frame, "information", "Mutual information (nats)", reading)


def of_split_v(result: Table) -> Charts:
    reading = "The longer a bar, the more its attribute plays another part in one class"
    yield "ranking", _attributes(result.frame, "movement", "Movement", reading)


def _attributes(frame: pl.DataFrame, column: str, title: str, reading: str) -> Chart:
    first = frame.head(specs.settings().bars)
    names = first.get_column("name", default=first["attribute"]).fill_null(first["attribute"])
    if "class" in first.columns:
        names += " · " + first["class"].cast(pl.String)
    spec = specs.ranking(
        names.to_list(), first[column], (title, specs.part("Attribute", first.height, frame.height))
    )
    return Chart("Leading attributes", f"{reading}{specs.first_of(frame.height)}.", spec)
