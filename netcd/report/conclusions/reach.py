"""How much of the network a selection reaches."""

from contextlib import suppress

from netcd.core.plurals import counted
from netcd.errors import NetcdError
from netcd.report.baselines import top_like
from netcd.report.cells import listed
from netcd.report.wording import nodes_named, quoted, share
from netcd.results import Selection, Table
from netcd.selection._metrics import coverage_curve


def of_selection(result: Selection) -> str:
    network, k = result.network, len(result.positions)
    if not k:
        return "no node was chosen"
    first = nodes_named(network, result.positions[:1])
    if not network.edge_count:
        return f"of {counted(k, 'node')} chosen, {first} comes first"
    asked = result.run.parameters if result.run else {}
    flow = asked.get("flow") or "with"
    covered = coverage_curve(network, result.positions, 1, flow)[-1]
    chosen = f"the {k:,} chosen nodes, {first} first, cover" if k > 1 else f"{first} covers"
    text = f"{chosen} {share(covered)} of all nodes within one hop"
    with suppress(NetcdError):  # a recorded limit may be one that cannot be applied again
        hubs = top_like(result, "degree")
        usual = coverage_curve(network, hubs, 1, flow)[-1]
        how = "about the same as" if share(usual) == share(covered) else f"against {share(usual)}"
        how = "the same as" if usual == covered else how
        text += f", {how} for the top {k:,} by degree"
    return text


def of_comparison(result: Table) -> str:
    best, *others = result.frame.sort("spread", descending=True, maintain_order=True).to_dicts()
    text = (
        f"no choice spreads further in simulated cascades than that of {quoted(best['method'])} "
        f"({best['spread']:,.1f} nodes on average)"
    )
    near = [quoted(row["method"]) for row in others if row["spread_high"] >= best["spread_low"]]
    if near:
        rivals = listed(near) if len(near) < 4 else f"{len(near)} others"
        return f"{text}, with {rivals} within the noise of it"
    if others:
        return f"{text}, and {quoted(others[0]['method'])} is next ({others[0]['spread']:,.1f})"
    return text
