"""Where a scan of resolutions is most stable."""

from netcd.core.plurals import counted
from netcd.results import Table

_STABLE = 0.8
"""An adjusted Rand index."""


def of_scan(result: Table) -> str:
    best = result.details
    if "resolution" not in best:
        return "at every resolution the components stay nearly whole or fall into single nodes"
    found = (
        f"resolution {best['resolution']:g}, with {counted(best['communities'], 'community')} "
        f"(stability {best['stability']:.2f})"
    )
    if best["stability"] < _STABLE:
        return f"no resolution gives a stable answer, and the nearest is {found}"
    return f"the answer is most stable at {found}"
