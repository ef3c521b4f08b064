"""How long tracked communities last, and what happened to them."""

from netcd.core.plurals import counted
from netcd.report.cells import listed
from netcd.report.wording import share
from netcd.results.tracking import LASTING, Tracking


def of_tracking(result: Tracking) -> str:
    figures = result.details
    if (persistence := figures.get("persistence")) is None:
        return "there is only one window, and so no change to follow"
    kinds = [kind for kind in ("birth", "death", "merge", "split") if figures[f"{kind}s"]]
    events = [counted(figures[f"{kind}s"], kind) for kind in kinds]
    found = f"the {figures['windows']:,} windows show "
    found += listed(events) if events else "no birth, death, merge or split"
    old = f"{share(persistence)} of a window's nodes are in a community seen before"
    if persistence < LASTING:
        return f"{found}; most groups do not last, since on average {old}"
    return f"{found}; on average, {old}"
