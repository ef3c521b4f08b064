"""What methods return. A result's shape, never its method, decides how it is shown and stored."""

from netcd.results.articulation_points import ArticulationPoints
from netcd.results.balance import Balance
from netcd.results.base import Convergence, Result, Run
from netcd.results.block_model import BlockModel
from netcd.results.brokers import Brokerage, Participation
from netcd.results.bumps import BumpFactors
from netcd.results.clusterings import CentredPartition, Dendrogram, DensityClusters
from netcd.results.consensus import Consensus
from netcd.results.cover import Cover
from netcd.results.edge_list import EdgeList
from netcd.results.edges import EdgeScores
from netcd.results.evaluation import Evaluation
from netcd.results.factors import Clusters, Factors, RowScores
from netcd.results.hierarchy import Hierarchy
from netcd.results.links import Links
from netcd.results.matrix import Matrix
from netcd.results.mixing import Mixing
from netcd.results.nodes import Embedding, NodeResult, NodeScores, Partition, Scores
from netcd.results.paths import Arrivals, Distances, Paths
from netcd.results.predictions import Predictions
from netcd.results.profile import Profile
from netcd.results.selection import Selection
from netcd.results.significance import Significance
from netcd.results.soft_partition import SoftPartition
from netcd.results.structures import Structures
from netcd.results.table import Table
from netcd.results.topics import Topics
from netcd.results.tracking import Tracking
from netcd.results.trust import FairnessGoodness, PredictedWeights
from netcd.results.tucker import TuckerFactors
from netcd.results.windowed import Windowed

__all__ = [
    "Arrivals",
    "ArticulationPoints",
    "Balance",
    "BlockModel",
    "Brokerage",
    "BumpFactors",
    "CentredPartition",
    "Clusters",
    "Consensus",
    "Convergence",
    "Cover",
    "Dendrogram",
    "DensityClusters",
    "Distances",
    "EdgeList",
    "EdgeScores",
    "Embedding",
    "Evaluation",
    "Factors",
    "FairnessGoodness",
    "Hierarchy",
    "Links",
    "Matrix",
    "Mixing",
    "NodeResult",
    "NodeScores",
    "Participation",
    "Partition",
    "Paths",
    "PredictedWeights",
    "Predictions",
    "Profile",
    "Result",
    "RowScores",
    "Run",
    "Scores",
    "Selection",
    "Significance",
    "SoftPartition",
    "Structures",
    "Table",
    "Topics",
    "Tracking",
    "TuckerFactors",
    "Windowed",
]
