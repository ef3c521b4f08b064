"""The examples in a method's help: one on the database, and one on files."""

from netcd.catalog import Method
from netcd.core.parameters import declared

_PLAIN = ("--label Paper", "--file edges.csv --undirected")
_WITH_PROPERTIES = ("--label Paper", "--file cites.csv --nodes papers.csv")
_RATINGS = ("--type RATED", "--edges 'User-RATED->Film=ratings.csv'")
_MESSAGES = ("--type WROTE_TO", "--file messages.csv")

_OWN = {
    "classify": (_WITH_PROPERTIES, "--predict topic --attributes 'w*'"),
    "classify linear": (_WITH_PROPERTIES, "--predict year --attributes 'w*'"),
    "classify propagation": (_WITH_PROPERTIES, "--predict topic"),
    "centrality disruption": (_WITH_PROPERTIES, "--dates year"),
    "centrality fairness-goodness": (_RATINGS, "--weight rating --lowest-first"),
    "communities agglomerative": (_WITH_PROPERTIES, "--attributes 'w*' --k 4"),
    "communities compare": (_WITH_PROPERTIES, "--groups leiden --against property:topic"),
    "communities describe": (_WITH_PROPERTIES, "--groups leiden --attributes topic"),
    "communities hierarchy": (_PLAIN, "--max-size 10"),
    "communities kmeans": (_WITH_PROPERTIES, "--attributes 'w*' --k 4"),
    "communities local": (_PLAIN, "--sources p001"),
    "communities medoids": (_WITH_PROPERTIES, "--attributes 'w*' --k 4"),
    "communities mixture": (_WITH_PROPERTIES, "--attributes 'w*' --embedding svd:rank=4"),
    "communities single-link": (_WITH_PROPERTIES, "--attributes 'w*' --k 4"),
    "communities teams": (_WITH_PROPERTIES, "--max-size 5 --groups property:topic"),
    "communities track": (_MESSAGES, "--time sent --every month"),
    "decomposition": (_WITH_PROPERTIES, "--attributes 'w*' --rank 4"),
    "decomposition apply": (_WITH_PROPERTIES, "--model words.model --attributes 'w*'"),
    "decomposition cp": (_MESSAGES, "--time sent --window month --rank 3"),
    "decomposition feature-ranking": (_WITH_PROPERTIES, "--attributes 'w*' --classes topic"),
    "decomposition rules": (_RATINGS, "--min-confidence 0.8"),
    "decomposition split-v": (_WITH_PROPERTIES, "--attributes 'w*' --classes topic"),
    "decomposition tucker": (_MESSAGES, "--time sent --window month"),
    "embeddings evaluate": (_WITH_PROPERTIES, "--classes topic --embedding prone"),
    "embeddings metapath2vec": (_RATINGS, "--scheme User-Film-User"),
    "embeddings neighbors": (_WITH_PROPERTIES, "--embedding prone --for p001"),
    "links evaluate": (_PLAIN, "--method adamic-adar --method katz:beta=0.01"),
    "links low-rank": (_RATINGS, "--weight rating --per-node 5"),
    "links pathsim": (_RATINGS, "--metapath Film-User-Film --per-node 5"),
    "links similar": (_RATINGS, "--sources Film --metric cosine --per-node 5"),
    "links weight": (_RATINGS, "--weight rating --pairs pairs.csv"),
    "matrix biadjacency": (_RATINGS, "--rows User"),
    "paths distances": (_PLAIN, "--from p001"),
    "paths earliest-arrival": (_MESSAGES, "--time sent --from ann"),
    "paths main": (_WITH_PROPERTIES, "--dates year"),
    "paths shortest": (_PLAIN, "--from p001 --to p002"),
    "paths temporal-reach": (_MESSAGES, "--time sent"),
    "profile": (_WITH_PROPERTIES, "--by topic"),
    "selection compare": (_PLAIN, "--method coverage --method divrank --k 5"),
    "selection taxonomy": (_WITH_PROPERTIES, "--groups property:topic"),
    "structure backbone": (_MESSAGES, "--parallel count --alpha 0.05"),
    "structure significance": (_PLAIN, "--statistic clustering"),
    "structure mixing": (_WITH_PROPERTIES, "--by topic"),
    "structure temporal-motifs": (_MESSAGES, "--time sent --delta 1h"),
    "text discover": (_WITH_PROPERTIES, "--text title --known lasers"),
    "text nearest-words": (_WITH_PROPERTIES, "--text title --query lasers"),
    "text search": (_WITH_PROPERTIES, "--text title --query 'lasers and mirrors'"),
    "text word2vec": (_WITH_PROPERTIES, "--text title --dimensions 16"),
    "text summarize": (_WITH_PROPERTIES, "--text title --groups property:topic"),
}
"""For a command, or else its family: the network that suits it, and what else it needs."""


def examples_of(words: str, method: Method, *, writes: bool, showing: str) -> list[str]:
    """`showing` holds the options that show or save the result of the example on files."""
    by_attributes = "attributes" in declared(method)
    usual = (_WITH_PROPERTIES, "--attributes 'w*'") if by_attributes else (_PLAIN, "")
    (stored, files), own = _OWN.get(words) or _OWN.get(words.split(maxsplit=1)[0], usual)
    lines = ([stored, own, "--write" * writes], [files, own, showing])
    return [" ".join(filter(None, ["netcd", words, *line])) for line in lines]
