"""How well predictions meet what was hidden from them, beside a baseline."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from netcd.core.palette import MUTED, PALETTE
from netcd.embeddings._evaluate import BASELINE
from netcd.features.classes import Memberships
from netcd.report.blocks import Chart, safe
from netcd.report.charts import maps, specs
from netcd.report.charts.distributions import by_size
from netcd.report.charts.specs import Charts, Spec
from netcd.results import Evaluation, Predictions, Table
from netcd.results.base import display_names

_MOST_CLASSES = 12


def of_link_predictors(result: Evaluation) -> Charts:
    rates = "Non-edges accepted (false positives)", "Hidden edges found (true positives)"
    chart = Chart(
        "ROC curves",
        "The nearer a curve comes to the top left corner, the better its method tells hidden "
        "edges from pairs that have none.",
        _curves(result.roc, rates, chance=(0, 1)),
    )
    yield "roc", chart
    chart = Chart(
        "Precision and recall",
        "The longer a curve stays high, the more hidden edges its method finds before it makes "
        "mistakes, were edges and non-edges equally many.",
        _curves(result.precision_recall, ("Recall", "Precision"), chance=(0.5, 0.5)),
    )
    yield "precision-recall", chart


def of_embeddings(result: Table) -> Charts:
    parts = result.frame.partition_by("embedding")
    shares = specs.numbers(result.details["labelled"])
    ticks = [f"{100 * share:g}%" for share in result.details["labelled"]]
    for measure, title, meaning in (
        ("micro_f1", "Micro-F1", "counting every node alike"),
        ("macro_f1", "Macro-F1", "counting every class alike"),
    ):
        traces = []
        for number, part in enumerate(parts):
            name = part["embedding"][0]
            look = specs.baseline_stroke() if name == BASELINE else specs.stroke(number)
            traces.append(specs.line(name, part["labelled"], part[measure], look))
            if (spread := part.get_column(f"{measure}_sd", default=None)) is not None:
                traces[-1]["error_y"] = {"array": specs.numbers(spread), "thickness": 1}
        whiskers = "; whiskers are one standard deviation" * ("error_y" in traces[0])
        x = specs.share_axis("Share of nodes labelled", tickvals=shares, ticktext=ticks)
        chart = Chart(
            f"{title} against the labelled share",
            f"The higher a line, the better its vectors tell the classes, {meaning}{whiskers}.",
            specs.lines(traces, x, specs.share_axis(title)),
        )
        yield title.lower(), chart


def of_predictions(result: Predictions) -> Charts:
    if "baseline" not in result.details:
        return
    if "macro_f1" in result.details:
        lists = "micro_f1" in result.details
        measures = {"micro_f1": "Micro-F1"} if lists else {"accuracy": "Accuracy"}
        measures["macro_f1"] = "Macro-F1"
        usual = "frequent classes" if lists else "frequent class"
        y = specs.share_axis("On held-out nodes", range=[0, 1.08])
        chart = Chart(
            "Quality beside the baseline",
            "The model is useful as far as its bars rise above those of always guessing the most "
            f"{usual}.",
            _beside_baseline(result.details, measures, f"Most {usual}", y, ".1%"),
        )
        yield "quality", chart
        kind, detailed = ("classes", _by_class) if lists else ("confusion", _confusion)
    else:
        measures = {"rmse": "Root mean square", "mae": "Mean absolute"}
        y = specs.axis("Error on held-out nodes")
        chart = Chart(
            "Error beside the baseline",
            "The model is useful as far as its bars stay below those of always guessing the mean.",
            _beside_baseline(result.details, measures, "The mean", y, ".3~g"),
        )
        yield "error", chart
        kind, detailed = "scatter", _guesses
    if result.held_out.count():
        yield kind, detailed(result)


def _curves(frame: pl.DataFrame, titles: tuple[str, str], chance: tuple[float, float]) -> Spec:
    traces = [
        specs.line(part["method"][0], part[:, 1], part[:, 2], specs.stroke(number))
        for number, part in enumerate(frame.partition_by("method"))
    ]
    traces.append(specs.line("chance", (0, 1), chance, specs.baseline_stroke(), mode="lines"))
    return specs.lines(traces, *(specs.share_axis(title, range=[0, 1.05]) for title in titles))


def _beside_baseline(
    figures: Mapping[str, Any], measures: Mapping[str, str], baseline: str, y: Spec, form: str
) -> Spec:
    labels = {"texttemplate": f"%{{y:{form}}}", "textposition": "outside", "cliponaxis": False}
    sides = ("Model", figures, PALETTE[0]), (baseline, figures["baseline"], MUTED)
    traces = [
        specs.bars(range(len(measures)), [side[m] for m in measures], colour, name=name, **labels)
        for name, side, colour in sides
    ]
    return specs.figure(traces, specs.named_axis("Measure", [*measures.values()]), y)


def _confusion(result: Predictions) -> Chart:
    judged = pl.DataFrame({"known": result.known, "guess": result.held_out}).drop_nulls()
    judged = judged.cast({"guess": judged["known"].dtype})
    sizes = by_size(judged["known"])
    classes, totals = sizes.head(_MOST_CLASSES)
    places = pl.all().replace_strict(classes, range(len(classes)), default=None)
    counts = np.zeros((len(classes), len(classes)))
    np.add.at(counts, tuple(side.to_numpy() for side in judged.select(places).drop_nulls()), 1)
    names = classes.to_list()
    shares = counts / totals.to_numpy()[:, None]
    known = specs.part("Known class", len(names), sizes.height)
    some = f" (the {len(names)} largest of {sizes.height:,})" * (sizes.height > len(names))
    return Chart(
        "What each class was taken for",
        f"Each row shares out the held-out nodes of one class{some} by their prediction, so the "
        "diagonal is what was right.",
        specs.grid(shares, names, names, ("Predicted class", known), ".0%"),
    )


def _by_class(result: Predictions) -> Chart:
    judged = pl.DataFrame({"known": result.known, "guess": result.held_out}).drop_nulls()
    memberships = Memberships.of(pl.concat([judged["known"], judged["guess"]]))
    held, given = np.split(memberships.held, 2)
    largest = np.argsort(-held.sum(axis=0), kind="stable")[:_MOST_CLASSES]
    hits = (held & given).sum(axis=0)
    sides = ("Precision", given, PALETTE[0]), ("Recall", held, PALETTE[1])
    traces = [
        specs.bars(
            range(len(largest)), (hits / side.sum(axis=0).clip(1))[largest], colour, name=name
        )
        for name, side, colour in sides
    ]
    names = [str(name) for name in memberships.names.gather(largest)]
    x = specs.named_axis(specs.part("Class", len(names), len(hits)), names)
    return Chart(
        "Precision and recall of the largest classes",
        "Precision is the share of the held-out nodes given a class that have it, and recall the "
        "share of those that have it that were given it.",
        specs.figure(traces, x, specs.share_axis("On held-out nodes", range=[0, 1.05])),
    )


def _guesses(result: Predictions) -> Chart:
    both = np.column_stack([side.cast(pl.Float64) for side in (result.known, result.held_out)])
    nodes = np.flatnonzero(np.isfinite(both).all(axis=1))
    shown = nodes[maps.sample(both[nodes])]
    ends = both[nodes].min(), both[nodes].max()
    traces = [
        maps.dots(
            "Held-out nodes",
            both[shown],
            display_names(result.network, shown).to_list(),
            len(shown),
        ),
        specs.line("Exactly right", ends, ends, specs.baseline_stroke(), mode="lines"),
    ]
    name = safe(result.known.name, 40)
    return Chart(
        "Predicted against known values",
        "The nearer a node lies to the line, the better its value was predicted while hidden"
        f"{maps.sampling(len(shown), len(nodes))}.",
        specs.figure(traces, specs.axis(f"Known {name}"), specs.axis(f"Predicted {name}")),
    )
