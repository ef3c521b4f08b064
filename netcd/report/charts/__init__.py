"""The charts of each shape of result, as Plotly specs, for the report and for `Result.plot`.

A new chart is a function that yields its kind and a `Chart`, and a place in a table below.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from netcd import catalog
from netcd.core.logs import muted
from netcd.report.blocks import Block, Chart
from netcd.report.charts import (
    agreement,
    alluvial,
    balance,
    bump_trees,
    clusterings,
    components,
    coverage,
    cuts,
    distributions,
    edge_lists,
    findings,
    fitted_models,
    hierarchies,
    images,
    maps,
    memberships,
    mixing,
    over_time,
    paths,
    quality,
    rankings,
    resolutions,
    rules,
    significance,
    structures,
    temporal,
    trust,
)
from netcd.report.charts.specs import Charts
from netcd.results import (
    Arrivals,
    ArticulationPoints,
    Balance,
    BlockModel,
    Brokerage,
    BumpFactors,
    CentredPartition,
    Clusters,
    Consensus,
    Cover,
    Dendrogram,
    Distances,
    EdgeList,
    EdgeScores,
    Embedding,
    Factors,
    Hierarchy,
    Links,
    Matrix,
    Mixing,
    NodeScores,
    Partition,
    Paths,
    Predictions,
    Profile,
    Result,
    Scores,
    Selection,
    Significance,
    SoftPartition,
    Structures,
    Table,
    Topics,
    Tracking,
    Windowed,
)
from netcd.results.trends import RankChanges, UnusualWindows
from netcd.results.trust import FairnessGoodness, PredictedWeights

Drawer = Callable[[Any], Charts]

_BY_CHART: dict[str | None, Sequence[Drawer]] = {
    "measures": [agreement.of_measures],
    "groupings": [agreement.of_groupings, rankings.of_columns, rankings.of_row],
    "features": [findings.of_feature_ranking],
    "biconnected": [cuts.of_biconnected],
    "robustness": [cuts.of_robustness],
    "motifs": [temporal.of_motifs],
    "movements": [findings.of_split_v],
    "embeddings": [quality.of_embeddings],
    "predictors": [quality.of_link_predictors, rankings.of_columns],
    "selections": [coverage.of_comparison, rankings.of_columns],
    "resolutions": [resolutions.of_scan],
    "rules": [rules.of_rules],
    "triads": [significance.of_census],
    "matches": [findings.of_search],
}
_BY_SHAPE: dict[type, Sequence[Drawer]] = {
    Arrivals: [temporal.of_arrivals],
    ArticulationPoints: [cuts.of_articulation_points],
    Balance: [balance.of_balance],
    BlockModel: [memberships.of_block_model, distributions.of_partition, images.of_partition],
    Brokerage: [rankings.of_nodes, rankings.of_roles, distributions.of_scores],
    CentredPartition: [distributions.of_partition, clusterings.of_centres, images.of_partition],
    BumpFactors: [components.of_factors, bump_trees.of_bumps],
    Clusters: [distributions.of_clusters],
    Consensus: [distributions.of_partition, memberships.of_consensus, images.of_partition],
    Cover: [memberships.of_cover],
    Dendrogram: [clusterings.of_dendrogram, distributions.of_partition, images.of_partition],
    EdgeList: [edge_lists.of_edge_list],
    Distances: [paths.of_distances],
    EdgeScores: [rankings.of_pairs, distributions.of_scores],
    Embedding: [maps.of_embedding],
    Factors: [components.of_factors],
    FairnessGoodness: [trust.of_goodness],
    Hierarchy: [hierarchies.of_hierarchy],
    Links: [rankings.of_pairs, distributions.of_links],
    Matrix: [images.of_matrix],
    Mixing: [mixing.of_matrix, mixing.of_groups],
    NodeScores: [rankings.of_nodes, distributions.of_scores],
    Partition: [distributions.of_partition, images.of_partition],
    Paths: [paths.of_paths],
    PredictedWeights: [trust.of_errors, rankings.of_pairs],
    Predictions: [fitted_models.of_model, quality.of_predictions],
    Profile: [distributions.of_profile, rankings.of_columns],
    RankChanges: [over_time.of_changes],
    Result: [],
    Scores: [rankings.of_scores, agreement.of_scores],
    Selection: [coverage.of_selection, rankings.of_nodes],
    Significance: [significance.of_test],
    SoftPartition: [images.of_memberships, distributions.of_partition, images.of_partition],
    Structures: [
        findings.of_structures,
        structures.of_spectrum,
        structures.of_all_drawn,
        structures.of_each_drawn,
    ],
    Table: [rankings.of_columns, rankings.of_row],
    Topics: [findings.of_topics],
    Tracking: [alluvial.of_tracking],
    UnusualWindows: [over_time.of_unusual],
    Windowed: [
        over_time.of_leaders,
        over_time.of_figures,
        over_time.of_sizes,
        over_time.of_comparisons,
        over_time.of_further_figures,
    ],
}
_NOT_IN_REPORT = {
    distributions.of_links,
    findings.of_topics,
    images.of_partition,
    over_time.of_further_figures,
    rankings.of_columns,
    rankings.of_nodes,
    rankings.of_pairs,
    rankings.of_row,
    rankings.of_scores,
    structures.of_each_drawn,
}
"""There, a table or the drawing of the network tells the same."""


def charts_of(result: Result) -> Charts:
    """All that a result has, the usual one first. Each is computed when its turn comes."""
    for drawer in _drawers(result):
        yield from drawer(result)


def blocks_of(result: Result) -> list[Block]:
    """The charts of a result's section, with notes on what they leave out. Some have none."""
    drawers = [drawer for drawer in _drawers(result) if drawer not in _NOT_IN_REPORT]
    with muted():  # baselines and axes take methods that the user did not ask for
        blocks = [_widened(block) for drawer in drawers for _, block in drawer(result)]
    # Charts that stand side by side take the same height.
    paired = [b.spec["layout"] for b in blocks if isinstance(b, Chart) and not b.wide]
    tallest = max((layout["height"] for layout in paired), default=0)
    for layout in paired:
        layout["height"] = tallest
    return blocks


def _drawers(result: Result) -> Sequence[Drawer]:
    shape = next(filter(_BY_SHAPE.__contains__, type(result).__mro__))
    return _BY_CHART.get(catalog.facts(result).chart, _BY_SHAPE[shape])


def _widened(block: Block) -> Block:
    """A heat map whose labels would collide in half a row gets a whole one."""
    if isinstance(block, Chart) and block.spec["layout"].get("meta", {}).get("wide"):
        return replace(block, wide=True)
    return block
