"""The leading association rule."""

from netcd.core.plurals import counted
from netcd.report.cells import listed
from netcd.report.wording import quoted, share
from netcd.results import Table


def of_rules(result: Table) -> str:
    if result.frame.is_empty():
        return "no rule has enough support and confidence"
    first, found = result.frame.row(0, named=True), result.details["rules_found"]
    which = "the only rule" if found == 1 else f"the first of {counted(found, 'rule')}"
    usual = first["confidence"] / first["lift"]
    return (
        f"by {which}, {share(first['confidence'])} of the baskets with "
        f"{listed(list(map(quoted, first['antecedent'])))} also hold "
        f"{quoted(first['consequent'])}, against {share(usual)} of all"
    )
