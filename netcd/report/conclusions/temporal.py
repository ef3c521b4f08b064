"""How far and how soon time-respecting paths lead, and which temporal motif is commonest."""

import numpy as np

from netcd.core.plurals import counted
from netcd.report.cells import figure
from netcd.report.wording import quoted, share
from netcd.results import Arrivals, Table


def of_arrivals(result: Arrivals) -> str:
    elapsed = result.values[np.isfinite(result.values)]
    if not len(elapsed):
        return "no time-respecting path leads to another node"
    others = counted(int(np.count_nonzero(result.steps)), "other node")
    return (
        f"time-respecting paths reach {len(elapsed):,} of {others}, half of them within "
        f"{figure(np.median(elapsed))} {result.time_unit} of the first edge taken"
    )


def of_motifs(result: Table) -> str:
    frame, total = result.frame, result.details["motifs"]
    if not total:
        return "no three edges among up to three nodes lie so close in time"
    best = frame.row(int(frame["count"].to_numpy().argmax()), named=True)
    triangles = frame.filter(kind="triangle")["count"].sum()
    return (
        f"of {counted(total, 'motif')}, the commonest is {quoted(best['name'])} "
        f"({share(best['count'] / total)}), and triangles make up {share(triangles / total)}"
    )
