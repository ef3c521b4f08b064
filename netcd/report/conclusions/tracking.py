"""How long tracked communities last, and what happened to them."""

import polars as pl

from netcd.report.cells import listed
from netcd.report.wording import count, share
from netcd.results import Tracking

_FEW = 0.5


def of_tracking(result: Tracking) -> str:
    rows, figures = result.frame, result.details
    if (windows := figures["windows"]) == 1:
        return "only one window holds edges, so there is no change to follow"
    kinds = [kind for kind in ("birth", "death", "merge", "split") if figures[f"{kind}s"]]
    events = [count(figures[f"{kind}s"], kind) for kind in kinds]
    text = f"the {windows:,} windows show {listed(events or ['no birth, death, merge or split'])}"
    later = rows.filter(pl.col("window") != rows["window"][0]).select("window", "community")
    firsts = rows.group_by("community").agg(born=pl.col("window").first())
    old = later.join(firsts, "community").select((pl.col("window") != pl.col("born")).mean()).item()
    lasting = f"{share(old)} of the memberships after the first window are in an earlier community"
    if old < _FEW:
        return f"{text}, but only {lasting}, so most groups do not last from one to the next"
    return f"{text}, and {lasting}"
