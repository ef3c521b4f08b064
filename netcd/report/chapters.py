"""A chapter for each network: its profile, its drawing, and then each of its results."""

from collections.abc import Mapping

from netcd.core.logs import muted
from netcd.core.network import Network
from netcd.errors import UsageError
from netcd.profiling import profile
from netcd.report.blocks import Block, Chapter, Figures, Note, Section, Table
from netcd.report.cells import listed
from netcd.report.conclusions import conclusion_of
from netcd.report.drawing import drawing_of
from netcd.report.records import record_of
from netcd.report.sections import heading_of, section_of
from netcd.report.terms import terms_of
from netcd.results import Partition, Profile, Result

_PATH_WORK = 5e9
"""Nodes times edges, up to which a search from every node takes a second or two."""

_FIGURES = {
    "nodes": "Nodes",
    "distinct_edges": "Edges",
    "mean_degree": "Mean degree",
    "max_degree": "Highest degree",
    "density": "Density",
    "components": "Components",
    "largest_component": "In the largest",
    "mean_clustering": "Mean clustering",
    "mean_path_length": "Mean path length",
    "diameter": "Diameter",
    "assortativity": "Degree assortativity",
    "reciprocity": "Reciprocity",
    "max_core": "Deepest core",
}


def chapters_of(
    results: Result | Mapping[str, Result], networks: Mapping[str, str] | None = None
) -> list[Chapter]:
    if isinstance(results, Result):
        results = {heading_of(results): results}
    if not isinstance(results, Mapping) or not all(isinstance(r, Result) for r in results.values()):
        raise UsageError("A report takes a result, or a mapping from headings to results.")
    by_network: dict[str, dict[str, Result]] = {}
    for heading, result in results.items():
        by_network.setdefault(result.network.fingerprint, {})[heading] = result
    return [
        Chapter(_title(number, own, networks or {}), _sections(own))
        for number, own in enumerate(by_network.values(), start=1)
    ]


def quick_profile(network: Network) -> Profile:
    """With path lengths only where they are soon found."""
    with muted():
        return profile(network, distances=network.node_count * network.merged.nnz <= _PATH_WORK)


def _sections(results: Mapping[str, Result]) -> list[Section]:
    network = next(iter(results.values())).network
    profiles = {key: result for key, result in results.items() if isinstance(result, Profile)}
    partitions = [result for result in results.values() if isinstance(result, Partition)]
    others = [section_of(key, r, partitions) for key, r in results.items() if key not in profiles]
    if not network.node_count:
        opening = [Section("Profile", "", [], conclusion="This network has no nodes.")]
    elif not network.edge_count:
        opening = [_table_profile(key, result) for key, result in profiles.items()]
    else:
        profiles = profiles or {"Profile": quick_profile(network)}
        opening = [_profile(key, result) for key, result in profiles.items()]
        opening.append(drawing_of(network, results))
    return [*opening, *others]


def _title(number: int, results: Mapping[str, Result], networks: Mapping[str, str]) -> str:
    if names := dict.fromkeys(networks[heading] for heading in results if heading in networks):
        return listed(list(names))
    projection = next(iter(results.values())).network.projection
    about = projection.metapath or ", ".join(projection.labels or projection.types)
    return f"Network {number}: {about}" if about else f"Network {number}"


def _table_profile(heading: str, result: Profile) -> Section:
    """Without edges, only the numbers of nodes mean anything."""
    blocks: list[Block] = [Figures({"Nodes": result.network.node_count})]
    if result.group_degrees is not None:
        blocks.append(Table("Groups", "The largest first.", result.frame.select("group", "nodes")))
    return Section(heading, "", blocks, record_of(result.run), conclusion_of(result))


def _profile(heading: str, result: Profile) -> Section:
    from netcd.report.charts import blocks_of

    network, summary = result.network, result.summary
    blocks: list[Block] = [Figures({text: summary.get(key) for key, text in _FIGURES.items()})]
    if "joined_pairs" not in summary:
        blocks.append(Note("Path lengths are left out to save time: “netcd profile” finds them."))
    blocks += blocks_of(result)
    if result.group_degrees is not None:
        reading = "Each group is measured as the network of its own nodes, the largest first."
        shown = [name for name in ("group", *_FIGURES) if name in result.frame.columns]
        blocks.append(Table("Groups", reading, result.frame.select(shown)))
    blocks += terms_of({key: text for key, text in _FIGURES.items() if key in summary})
    lead = "A directed" if network.directed else "An undirected"
    lead += f", {'weighted' if network.weighted else 'unweighted'} network"
    if len(network.labels) > 1:
        lead += f" of {listed(network.labels)} nodes"
    lead += ". These figures count edges, whatever their weights" * network.weighted
    return Section(heading, f"{lead}.", blocks, record_of(result.run), conclusion_of(result))
