"""A title for a report that was given none. It names no folder."""

import re
from collections.abc import Mapping

import numpy as np

from netcd.core.network import Network
from netcd.core.plurals import counted
from netcd.report.cells import listed
from netcd.report.sections import heading_of
from netcd.report.wording import quoted
from netcd.results import Result
from netcd.results.base import display_names

_GENERIC = re.compile(
    r"(edge|node|link|graph|network|data|input|export|relationship|table|out)s?(.?list)?[\W\d_]*",
    re.IGNORECASE,
)
_MOST_NAMES = 3


def title_of(results: Result | Mapping[str, Result]) -> str:
    """What the network is, and its size. A single result adds its heading."""
    shown = [results] if isinstance(results, Result) else list(results.values())
    networks = list({result.network.fingerprint: result.network for result in shown}.values())
    if not networks:
        return "Network report"
    subjects = list(dict.fromkeys(name for network in networks for name in _subjects(network)))
    subject = listed(subjects[:_MOST_NAMES]) if subjects else ""
    if len(networks) > 1:
        return f"{len(networks)} networks{f' of {subject}' * bool(subject)}"
    network = networks[0]
    size = counted(network.node_count, "node")
    if network.edge_count:
        size += f" and {counted(network.distinct_edge_count, 'edge')}"
    kind = "network" if network.edge_count else "table"
    if subject:
        title = f"the {subject} {kind}: {size}"
    elif hub := _hub(network):
        title = f"the network around {quoted(hub)}: {size}"
    else:
        title = f"a {kind} of {size}"
    if isinstance(results, Result):
        return f"{heading_of(results)} · {title}"
    return title[0].upper() + title[1:]


def _subjects(network: Network) -> list[str]:
    """Its metapath, labels, types or files' names: the first of these to tell anything."""
    projection = network.projection
    files = sorted(re.sub(r"(\.[A-Za-z]\w*){1,2}$", "", file.name) for file in network.inputs)
    for names in (
        [projection.metapath],
        projection.labels,
        network.labels,
        projection.types,
        files,
    ):
        if telling := [name for name in names if name and not _GENERIC.fullmatch(name)]:
            return telling
    return []


def _hub(network: Network) -> str | None:
    """The name of the one best-connected node, unless that is a mere number."""
    if not network.edge_count:
        return None
    degrees = np.bincount(np.r_[network.sources, network.targets])
    name = str(display_names(network)[int(degrees.argmax())])
    alone = np.count_nonzero(degrees == degrees.max()) == 1
    return name if alone and not name.isdecimal() else None
