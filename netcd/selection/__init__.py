"""Choose nodes that are central, and not all alike."""

from netcd.selection.compare import compare
from netcd.selection.coverage import coverage
from netcd.selection.dense import dense
from netcd.selection.divrank import divrank
from netcd.selection.entropy import entropy
from netcd.selection.influence import influence
from netcd.selection.mmr import mmr
from netcd.selection.per_community import per_community
from netcd.selection.prototypes import prototypes
from netcd.selection.taxonomy import taxonomy
from netcd.selection.top import top
from netcd.selection.voterank import voterank

__all__ = [
    "compare",
    "coverage",
    "dense",
    "divrank",
    "entropy",
    "influence",
    "mmr",
    "per_community",
    "prototypes",
    "taxonomy",
    "top",
    "voterank",
]
