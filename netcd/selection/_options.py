"""The parameters that several selection methods share."""

from collections.abc import Sequence
from typing import Annotated, Literal

from netcd.centrality._relevance import RelevanceScores
from netcd.core.parameters import Help
from netcd.features.node_sets import NodeSet
from netcd.features.references import ReferenceHelp
from netcd.mentions import arg

Count = Annotated[int, Help("Number of nodes to select.", at_least=1)]
Relevance = Annotated[
    RelevanceScores,
    ReferenceHelp(
        "Relevance score: a centrality's name, or property:NAME.",
        metavar="MEASURE",
        takes="scores",
    ),
]
EvenRelevance = Annotated[
    RelevanceScores | None,
    ReferenceHelp(
        "Relevance score: a centrality's name, or property:NAME. By default all matter equally.",
        metavar="MEASURE",
        takes="scores",
    ),
]
Among = Annotated[
    Sequence[str],
    NodeSet(
        "Choose only among these: a label, a node, @FILE or 'where:age >= 18'. The others stay "
        "in the network.",
        limits=True,
    ),
]
Include = Annotated[
    Sequence[str],
    Help(
        "Choose this node first: a key, Label:key, a name or @FILE.", metavar="NODE", takes="nodes"
    ),
]
Exclude = Annotated[Sequence[str], NodeSet(f"Never choose these, given as for {arg('among')}.")]
RelevanceWeight = Annotated[
    float,
    Help("With a query: 0 is its similarity alone, 1 relevance alone.", at_least=0, at_most=1),
]
Shortlist = Annotated[
    int | None,
    Help("With a query: choose among so many nearest. By default up to 5 times k.", at_least=1),
]
Flow = Annotated[
    Literal["with", "against", "both"],
    Help("Which way influence runs along a directed edge: with it, against it or both ways."),
]
