"""What each measure means, in plain words, by its name as a column, key figure or method."""

from collections.abc import Mapping

from netcd.report.blocks import Terms

MEANINGS = {
    # networks
    "mean_degree": "How many edges a node has on average.",
    "max_degree": "How many edges the best-connected node has.",
    "density": "The share of the possible pairs of nodes that an edge joins.",
    "components": "Parts of the network with no edge between them.",
    "largest_component": "How many nodes the largest component has.",
    "mean_clustering": "How often two neighbours of a node are neighbours too, from 0 to 1.",
    "mean_path_length": "The hops on a shortest path, averaged over the pairs that a path joins.",
    "diameter": "The hops on the longest of all shortest paths.",
    "assortativity": "From -1 to 1. Above 0, like joins like: by degree, hubs join hubs. "
    "Below 0, edges tend to join nodes that differ.",
    "ei_index": "Edges between groups less those within, as a share of all: -1 if all lie within.",
    "reciprocity": "The share of edges that an edge in the other direction answers.",
    "max_core": "The largest k for which some nodes all have k neighbours among themselves.",
    # nodes
    "constraint": "How much a node's contacts are tied to each other. A broker's is low.",
    "effective_size": "How many of a node's contacts are not redundant.",
    "participation": "How evenly a node's edges spread over groups, from 0 to nearly 1.",
    "brokerage": "How many ordered pairs of its neighbours a node joins that have no such edge.",
    "degree": "How many edges a node has, or with weights their total.",
    "closeness": "How short a node's paths to the others are. Higher is nearer.",
    "harmonic": "Like closeness, but a sum of 1 / distance, so unreachable nodes add nothing.",
    "betweenness": "How many shortest paths between other nodes pass through a node.",
    "edge_betweenness": "How many shortest paths run along an edge.",
    "eigenvector": "High for a node whose neighbours score highly themselves.",
    "katz": "Counts the walks that lead to a node, the longer ones for less.",
    "pagerank": "The share of its time that a random walk along the edges spends at a node.",
    "hub": "High for a node that points to good authorities.",
    "authority": "High for a node that good hubs point to.",
    "percentile": "The share of scores that are no higher, up to 100.",
    "spearman": "Rank correlation: 1 for the same order, 0 for unrelated ones, -1 for opposites.",
    "kendall": "How much more often two measures agree than disagree on a pair's order, up to 1.",
    "overlap": "The share of one measure's best nodes that are among the other's best.",
    # groups
    "modularity": "The share of edges inside communities, less the share that chance would put "
    "there. Even a random network can be divided so that it is well above 0.",
    "resolution": "A setting: the higher it is, the smaller the communities.",
    "conductance": "The share of a group's edge ends that lead out of it, or of the rest's if "
    "those are fewer. Low means well apart.",
    "leader": "The member with most neighbours inside its group.",
    "traits": "What sets the members apart, with the figure for all nodes in brackets.",
    "nmi": "Normalised mutual information: how much one grouping tells of the other, from 0 to 1.",
    "ari": "Adjusted Rand index: 1 for the same groups, and 0 for agreement by chance alone.",
    "codelength": "The bits per step that describe a random walk. Lower is a better division.",
    # selections
    "covered": "The share of the nodes that the chosen ones reach, themselves included.",
    "coverage_1": "The share of all nodes within one hop of the chosen ones.",
    "coverage_2": "The share of all nodes within two hops of the chosen ones.",
    "spread": "How many nodes a simulated cascade from the chosen ones reaches on average.",
    # predictions
    "auc": "How often a hidden edge scores above a pair with no edge. 0.5 is a coin's toss.",
    "average_precision": "How far hidden edges gather at the top of a list that holds as many "
    "pairs with no edge. Guessing gives 0.5, and 1 is perfect.",
    "hits": "The share of nodes with a hidden edge among their best k suggestions.",
    "mrr": "Mean reciprocal rank: 1 if the first suggestion is right, 1/2 if the second is the "
    "first right one, and so on.",
    "precision": "The share of the suggestions that are right.",
    "recall": "The share of the right answers that are suggested.",
    "ndcg": "How near the top the right suggestions stand, from 0 to 1 for the best order.",
    "lift": "How many times more often suggestions are right than random ones.",
    "popularity": "The baseline, which suggests the best-connected nodes to everyone.",
    "held_out": "How many pairs were hidden from the predictors, to test them on.",
    "auc_sd": "A column that ends in “sd” is a measure's standard deviation over the splits.",
    "accuracy": "The share of held-out nodes whose class was predicted rightly.",
    "micro_f1": "How well classes are predicted, from 0 to 1, with every node counting alike.",
    "macro_f1": "How well classes are predicted, from 0 to 1, with every class counting alike.",
    "confidence": "How sure the model is of a prediction, from 0 to 1.",
    "rmse": "Root mean square error: the typical miss, with large misses counting more.",
    "mae": "Mean absolute error: the average miss.",
    "r2": "The share of the variance that is predicted. 0 is no better than guessing the mean.",
    # decompositions
    "relative_error": "The size of what the components miss, over the size of the data.",
    "information": "How much an attribute tells of a node's class. 0 is nothing.",
    "movement": "How much an attribute's part differs between the two classes.",
}


def terms_of(captions: Mapping[str, str]) -> list[Terms]:
    """A block for those measures that need explaining. `captions` has what the page calls each."""
    meanings = {caption: MEANINGS[name] for name, caption in captions.items() if name in MEANINGS}
    return [Terms(meanings)] if meanings else []
