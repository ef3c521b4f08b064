"""What block models, consensus partitions and overlapping communities found."""

import numpy as np

from netcd.core.plurals import counted
from netcd.report.conclusions.groups import of_partition
from netcd.report.wording import share
from netcd.results import BlockModel, Consensus, Cover

_SURE = 0.9


def of_block_model(result: BlockModel) -> str:
    cells = result.matrix
    if len(cells) == 1:
        return of_partition(result)
    blocks = counted(len(cells), "block")
    if result.details.get("bits_saved", 1) <= 0:
        return f"the {blocks} may be due to chance, since one block describes the network better"
    inside = cells.trace() / cells.sum()
    chance = cells.sum(axis=0) / cells.sum() @ cells.sum(axis=1) / cells.sum()
    return (
        f"{share(inside)} of the edges lie within the {blocks}, against {share(chance)} at random"
    )


def of_consensus(result: Consensus) -> str:
    sure = share(float((result.confidence >= _SURE).mean()))
    return f"{of_partition(result)}; {sure} of the nodes have a confidence of {_SURE} or more"


def of_cover(result: Cover) -> str:
    if "conductance" in result.details:
        size, conductance = counted(len(result.values), "node"), result.details["conductance"]
        return f"the community has {size} and a conductance of {conductance:.2f}"
    several = int((np.bincount(result.positions) > 1).sum())
    found = counted(len(np.unique(result.values)), "community")
    return f"the nodes form {found}, with {counted(several, 'node')} in more than one"
