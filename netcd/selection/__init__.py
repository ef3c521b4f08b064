"""Choose nodes that are central, and not all alike."""

from netcd.selection.compare import compare
from netcd.selection.dense import dense
from netcd.selection.entropy import entropy
from netcd.selection.influence import influence
from netcd.selection.prototypes import prototypes
from netcd.selection.taxonomy import taxonomy
from netcd.selection.top import top
from netcd.selection.voterank import voterank

__all__ = [
    "top",
    "influence",
    "voterank",
    "entropy",
    "taxonomy",
    "dense",
    "prototypes",
    "compare",
]
