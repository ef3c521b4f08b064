"""What breaks a network, and which of its edges stand out."""

import numpy as np

from netcd.core.plurals import counted
from netcd.report.wording import nodes_named, share
from netcd.results import ArticulationPoints, Cover, EdgeList, Table


def of_articulation_points(result: ArticulationPoints) -> str:
    if not (total := len(result)):
        return "no single node's loss splits a component"
    values = result.values[result.positions]
    worst = result.positions[values == values[0]]
    found = f"the method found {counted(total, 'articulation point')}"
    names = nodes_named(result.network, worst)
    verb = "cuts off" if len(worst) == 1 else "each cut off"
    if result.unit != "score":
        return f"{found}; {names} {verb} the most nodes"
    return f"{found}; {names} {verb} {counted(int(values[0]), 'node')}" + ", the most" * (total > 1)


def of_edge_list(result: EdgeList) -> str:
    found, nodes = len(result.sources), len(np.unique(np.r_[result.sources, result.targets]))
    if "bridges" in result.details:
        if not found:
            return "no single edge's loss splits a component"
        return f"the network has {counted(found, 'bridge')}, touching {counted(nodes, 'node')}"
    if not found:
        return "no edge passes the test"
    if result.projected:
        return f"the backbone joins {nodes:,} nodes of one side by {counted(found, 'edge')}"
    sizes = result.network.summary
    edges = "about " * ("edges_estimated" in sizes) + counted(sizes["distinct_edges"], "edge")
    return (
        f"the backbone keeps {found:,} of {edges}, touching {nodes:,} of {sizes['nodes']:,} nodes"
    )


def of_biconnected(result: Cover) -> str:
    if not len(result.values):
        return "no edge joins two nodes, so there is no biconnected component"
    sizes = np.unique_counts(result.values).counts
    held = share(sizes.max() / result.network.node_count)
    if len(sizes) == 1:
        return f"one biconnected component holds {held} of the nodes"
    return f"the largest of {len(sizes):,} biconnected components holds {held} of the nodes"


def of_robustness(result: Table) -> str:
    attack, failure = (result.details[f"{name}_halves_at"] for name in ("attack", "failure"))
    nodes = result.network.node_count
    return (
        f"an attack halves the largest component by removing {counted(attack, 'node')} "
        f"({share(attack / nodes)}), against {failure:,} ({share(failure / nodes)}) at random"
    )
