"""The parameters that the text methods share."""

from collections.abc import Sequence
from typing import Annotated

from netcd.core.parameters import Help
from netcd.features.node_sets import NodeSet
from netcd.features.references import OnEdges, ReferenceHelp

Text = Annotated[
    Sequence[str],
    ReferenceHelp(
        "A node property that holds text, or lists of it. By default the nodes' names.",
        metavar="PROPERTY",
        to_methods=False,
    ),
]
EdgeText = Annotated[
    Sequence[str],
    OnEdges("An edge property whose text counts for both ends, such as a tag.", metavar="PROPERTY"),
]
StopWords = Annotated[
    Sequence[str],
    Help(
        "Stop words: english, none, words of your own or @FILE. By default english.",
        metavar="WORDS",
        takes="words",
    ),
]
Stem = Annotated[
    str, Help("Stem words in this language, such as english, or none.", metavar="LANGUAGE")
]
Among = Annotated[
    Sequence[str],
    NodeSet(
        "Read only these nodes: a label, a node, @FILE or 'where:community = 3'. The others stay "
        "in the network.",
        limits=True,
    ),
]
