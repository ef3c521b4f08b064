"""What a result holds, where it has no winner to name."""

import numpy as np

from netcd.core.plurals import counted
from netcd.report.cells import figure, listed
from netcd.report.wording import quoted, share
from netcd.results import Embedding, Matrix, Profile, Result

_LEADING = 3
_APART = 0.5
"""The conductance below which most of a community's edge ends lead back into it."""


def of_profile(result: Profile) -> str:
    figures, nodes = result.summary, result.network.node_count
    if not result.network.edge_count:
        return f"this is a table of {counted(nodes, 'node')}, with no edges between them"
    size = f"{counted(nodes, 'node')} and {counted(figures['distinct_edges'], 'edge')}"
    if (components := figures["components"]) == 1:
        text = f"{size} form one connected network"
    else:
        largest = share(figures["largest_component"] / nodes)
        text = (
            f"{size} fall into {components:,} components, the largest with {largest} of the nodes"
        )
    if result.network.directed:
        text += " (ignoring direction)"
    if length := figures.get("mean_path_length"):
        text += f"; where a path joins two nodes, the shortest takes {length:.1f} hops on average"
    return text


def of_embedding(result: Embedding) -> str:
    nodes, width = result.values.shape
    placed = int(np.isfinite(result.values).all(axis=1).sum())
    who = "every node has" if placed == nodes else f"{placed:,} of {counted(nodes, 'node')} got"
    return f"{who} a position in {counted(width, 'dimension')}"


def of_factors(result: Result) -> str:
    """Of a decomposition, or of the table of its components."""
    summary = result.summary
    size = counted(summary["rank"], "component")
    if (error := summary.get("relative_error")) is None:
        text = f"the rows are placed on {size}"
    else:
        text = (
            f"with {size}, the data are reproduced to a relative error of "
            f"{figure(round(error, 9))} (0 is exact, and 1 no better than all zeros)"
        )
    if chosen := summary.get("column_names"):
        return (
            f"{text}; the chosen columns begin with {listed(list(map(quoted, chosen[:_LEADING])))}"
        )
    modes = (mode for one in summary["components"][:1] for mode in one.values())
    if leading := next((list(mode) for mode in modes if mode and isinstance(mode, dict)), None):
        text += f"; the first is led by {listed(list(map(quoted, leading[:_LEADING])))}"
    return text


def of_matrix(result: Matrix) -> str:
    rows, columns = result.shape
    filled = result.summary["nonzeros"]
    return (
        f"the matrix has {counted(rows, 'row')} and {counted(columns, 'column')}, with a value "
        f"other than zero in {counted(filled, 'cell')} ({share(filled / max(rows * columns, 1))})"
    )


def of_rows(result: Result) -> str:
    """For any result at all."""
    frame = result.to_frame()
    if frame.is_empty():
        return "nothing was found"
    if "component" in frame.columns and {"rank", "components"} <= result.details.keys():
        return of_factors(result)
    if "sentence" in frame.columns and (total := result.details.get("sentences")):
        chosen = f"the summary has {frame.height:,} of {counted(total, 'sentence')}"
        return f"{chosen}, starting with {quoted(frame['sentence'][0])}"
    if "conductance" in frame.columns and frame.height > 1:
        apart = int((frame["conductance"] < _APART).sum())
        some = {0: "none of", frame.height: "all of"}.get(apart, f"{apart:,} of")
        return (
            f"{some} the {frame.height:,} groups {'is' if apart < 2 else 'are'} well "
            f"apart from the rest, with a conductance below {_APART}"
        )
    return f"the result has {counted(frame.height, 'row')}, listed below"
