"""Diversified selection of central nodes."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.selection._compare import compare
    from netcd.selection._coverage import coverage
    from netcd.selection._density_peaks import dense
    from netcd.selection._divrank import divrank
    from netcd.selection._entropy import entropy
    from netcd.selection._influence_maximization import influence
    from netcd.selection._mmr import mmr
    from netcd.selection._per_community import per_community
    from netcd.selection._prototypes import prototypes
    from netcd.selection._taxonomy import taxonomy
    from netcd.selection._top import top
    from netcd.selection._voterank import voterank
else:
    __getattr__, __dir__ = on_first_use(__name__)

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
