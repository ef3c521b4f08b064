"""The counts of the disruption index, for works that are numbered by date.

Each work needs the union of those that cite its references. References come most cited first,
and works in the order of those lists, so the union is kept for the references that a work shares
with the one before it. A much-cited work is then read once for a run of works, not once for each.
"""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Arcs, Array

BLOCK = 512
"""The union is also counted in blocks of so many works, for its size from any date on."""


@kernel()
def count_followers(
    focal: Array,
    references: Arcs,
    citers: Arcs,
    first_later: Array,
    cover: Array,
    blocks: Array,
    both: Array,
    union: Array,
) -> None:
    """Of the works from `first_later` on: those that cite a reference, and the focal work too.

    `citers` has a row for each work. `cover` and `blocks` start as zeros.
    """
    starts, cited = references
    indptr, citing = citers
    held = held_end = 0
    for work in focal:
        new, new_end = starts[work], starts[work + 1]
        while held < held_end and new < new_end and cited[held] == cited[new]:
            held, new = held + 1, new + 1
        for i in range(held, held_end):
            for arc in range(indptr[cited[i]], indptr[cited[i] + 1]):
                cover[citing[arc]] -= 1
                blocks[citing[arc] // BLOCK] -= cover[citing[arc]] == 0
        for i in range(new, new_end):
            for arc in range(indptr[cited[i]], indptr[cited[i] + 1]):
                blocks[citing[arc] // BLOCK] += cover[citing[arc]] == 0
                cover[citing[arc]] += 1
        held, held_end = starts[work], new_end

        first, size = first_later[work], 0
        for block in range(first // BLOCK, len(blocks)):
            size += blocks[block]
        for other in range(first // BLOCK * BLOCK, first):
            size -= cover[other] > 0
        union[work] = size - (work >= first and cover[work] > 0)
        for arc in range(indptr[work], indptr[work + 1]):
            both[work] += citing[arc] >= first and cover[citing[arc]] > 0
