"""What a result found, in one sentence. Its shape chooses the sentence, or else its `Facts`."""

from collections.abc import Callable
from typing import Any

from netcd import catalog, results
from netcd.core.logs import muted
from netcd.report.conclusions import (
    balance,
    clusterings,
    comparisons,
    contents,
    cuts,
    groups,
    memberships,
    mixing,
    over_time,
    paths,
    rankings,
    reach,
    resolutions,
    rules,
    significance,
    temporal,
    tracking,
    trust,
)
from netcd.report.wording import sentence
from netcd.results import Result
from netcd.results.trends import RankChanges, UnusualWindows
from netcd.results.trust import FairnessGoodness, PredictedWeights

Concluder = Callable[[Any], str]

_BY_CHART: dict[str | None, Concluder] = {
    "measures": comparisons.of_measures,
    "groupings": comparisons.of_groupings,
    "predictors": comparisons.of_predictors,
    "embeddings": comparisons.of_embeddings,
    "selections": reach.of_comparison,
    "resolutions": resolutions.of_scan,
    "rules": rules.of_rules,
    "triads": significance.of_census,
    "matches": rankings.of_matches,
    "features": rankings.of_attributes,
    "biconnected": cuts.of_biconnected,
    "robustness": cuts.of_robustness,
    "motifs": temporal.of_motifs,
    "movements": rankings.of_attributes,
}
_BY_SHAPE: dict[type, Concluder] = {
    results.Arrivals: temporal.of_arrivals,
    results.ArticulationPoints: cuts.of_articulation_points,
    results.Balance: balance.of_balance,
    results.BlockModel: memberships.of_block_model,
    results.Clusters: groups.of_clusters,
    results.Consensus: memberships.of_consensus,
    results.Cover: memberships.of_cover,
    results.DensityClusters: clusterings.of_density,
    results.Distances: paths.of_distances,
    results.EdgeList: cuts.of_edge_list,
    results.EdgeScores: rankings.of_edge_scores,
    results.Embedding: contents.of_embedding,
    results.Evaluation: comparisons.of_predictors,
    results.Factors: contents.of_factors,
    results.Hierarchy: groups.of_hierarchy,
    results.Links: rankings.of_links,
    results.Matrix: contents.of_matrix,
    results.Mixing: mixing.of_mixing,
    results.NodeScores: rankings.of_node_scores,
    results.Partition: groups.of_partition,
    results.Paths: paths.of_paths,
    results.Predictions: comparisons.of_predictions,
    results.Profile: contents.of_profile,
    results.Scores: rankings.of_scores,
    results.Selection: reach.of_selection,
    results.Significance: significance.of_test,
    results.Structures: groups.of_structures,
    results.Topics: groups.of_topics,
    results.Windowed: over_time.of_windows,
    RankChanges: over_time.of_changes,
    UnusualWindows: over_time.of_unusual,
    results.Tracking: tracking.of_tracking,
    FairnessGoodness: trust.of_goodness,
    PredictedWeights: trust.of_errors,
    Result: contents.of_rows,
}


def conclusion_of(result: Result) -> str:
    concluders = [_BY_CHART.get(catalog.facts(result).chart)]
    concluders += map(_BY_SHAPE.get, type(result).__mro__)
    with muted():  # baselines take methods that the user did not ask for
        return sentence(next(filter(None, concluders))(result))
