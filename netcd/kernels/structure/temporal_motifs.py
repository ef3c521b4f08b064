"""Three-edge temporal motifs, by windows that slide over the edges of a node or of a triangle.

After Paranjape, Benson and Leskovec, "Motifs in temporal networks" (2017). An edge is known by its
rank in time. No motif is listed: each count is a difference of running sums.
"""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.inlining import inner

NEIGHBOUR_SUMS = 10
_PAIRS, _PASSED = 2, 6
"""For a neighbour, the window's edges by direction come first. Then, by two directions: its pairs
of edges, and over its edges the sum of the centre's edges up to each."""


@kernel()
def group(keys: Array, places: Array, order: Array) -> None:
    """A stable counting sort into `order`. `places` says where each key begins, and is used up."""
    for item in range(len(keys)):
        order[places[keys[item]]] = item
        places[keys[item]] += 1


@kernel()
def count_stars(
    starts: Array, others: Array, inward: Array, ranks: Array, lasts: Array, sums: Array, out: Array
) -> float:
    """Triples of edges at the centres whose edges begin at `starts`. Returns a bound on them.

    `out[shape, a, b, c]` goes by whether each edge is inward. In shapes 0, 1 and 2, the third,
    second and first edge may lead anywhere, and the other two share a neighbour. In 3, all do.
    `lasts` has the last rank within delta of each edge. `sums` is zero before and after.
    """
    bound = 0.0
    for centre in range(len(starts) - 1):
        begin, stop = starts[centre], starts[centre + 1]
        old, seen_in, gone_in = begin, 0, 0
        for new in range(begin, stop + 1):
            while old < new and (new == stop or lasts[old] < ranks[new]):
                v, a = others[old], inward[old]
                old, gone_in = old + 1, gone_in + a
                sums[v, a] -= 1
                for b in range(2):
                    sums[v, _PAIRS + 2 * a + b] -= sums[v, b]
                    sums[-1, 2 * a + b] -= sums[v, b]
                    sums[v, _PASSED + 2 * a + b] -= gone_in if b else old - begin - gone_in
            if new == stop:
                break
            v, c = others[new], inward[new]
            bound += 0.5 * (new - old) * (new - old)
            for a in range(2):
                gone = gone_in if a else old - begin - gone_in
                for b in range(2):
                    seen = seen_in if b else new - begin - seen_in
                    out[0, a, b, c] += sums[-1, 2 * a + b]
                    out[1, a, b, c] += sums[v, a] * seen - sums[v, _PASSED + 2 * a + b]
                    out[2, a, b, c] += sums[v, _PASSED + 2 * b + a] - sums[v, b] * (gone + (a == b))
                    out[3, a, b, c] += sums[v, _PAIRS + 2 * a + b]
            seen_in += c
            for a in range(2):
                sums[v, _PAIRS + 2 * a + c] += sums[v, a]
                sums[-1, 2 * a + c] += sums[v, a]
                sums[v, _PASSED + 2 * c + a] += seen_in if a else new + 1 - begin - seen_in
            sums[v, c] += 1
    return bound


@kernel()
def count_triangles(
    rows: Array, indptr: Array, indices: Array, starts: Array, edges: Array, work: Array, out: Array
) -> None:
    """The triangles whose lowest node is in `rows`. Each pair is in the row of its lower node.

    A pair's `edges` begin at `starts`. Each has its rank, the last rank that is more than delta
    earlier, the last that is within delta, and the number of edges before it that run down, to the
    lower node. `work` has 12 zeros and one for each node.

    Only the two sides with fewest edges are scanned, and the base is searched. In
    `out[place, x, y, z]`, x and y tell whether the earlier and the later side leave the apex, z
    whether the base leaves the later side's end, and place how many sides come before the base.
    """
    for v in rows:
        for vw in range(indptr[v], indptr[v + 1]):
            work[12 + indices[vw]] = vw + 1
        for vu in range(indptr[v], indptr[v + 1]):
            u = indices[vu]
            for uw in range(indptr[u], indptr[u + 1]):
                vw = work[12 + indices[uw]] - 1
                if vw < 0:
                    continue
                # The side to the base's lower end comes first.
                base, x, y = uw, vu, vw
                if starts[vw + 1] - starts[vw] > starts[base + 1] - starts[base]:
                    base, x, y = vw, vu, uw
                if starts[vu + 1] - starts[vu] > starts[base + 1] - starts[base]:
                    base, x, y = vu, vw, uw
                x_up, y_up = int(base == uw), int(base != vu)  # whether it rises from the apex
                for swapped in range(2):
                    _close(starts, edges, (x, y, base), (x_up, y_up, swapped), work, out)
                    x, x_up, y, y_up = y, y_up, x, x_up
        for vw in range(indptr[v], indptr[v + 1]):
            work[12 + indices[vw]] = 0


@inner
def _close(
    starts: Array,
    edges: Array,
    pairs: tuple[int, int, int],
    flips: tuple[int, int, int],
    sums: Array,
    out: Array,
) -> None:
    """Slide over one side's edges that come shortly before each of the other's.

    For each two directions, `sums` has the window's edges, and over them the sums of the base's
    edges up to each and up to delta after each.
    """
    old, stop = starts[pairs[0]], starts[pairs[0] + 1]
    low, high = starts[pairs[2]], starts[pairs[2] + 1]
    new, used = old, False
    for later in range(starts[pairs[1]], starts[pairs[1] + 1]):
        rank = edges[later, 0]
        while old < stop:
            if edges[old, 2] < rank:
                edge, sign = old, -1
                old += 1
                if new < old:
                    new = old
                    continue
            elif new < stop and edges[new, 0] < rank:
                edge, sign, used = new, 1, True
                new += 1
            else:
                break
            x = (edges[edge + 1, 3] - edges[edge, 3]) ^ flips[0]
            until = _up_to(edges, low, high, edges[edge, 0])
            within = _up_to(edges, low, high, edges[edge, 2])
            for down in range(2):
                sums[2 * x + down] += sign
                sums[4 + 2 * x + down] += sign * until[down]
                sums[8 + 2 * x + down] += sign * within[down]
        if old == new:
            continue
        y = (edges[later + 1, 3] - edges[later, 3]) ^ flips[1]
        since = _up_to(edges, low, high, edges[later, 1])
        until = _up_to(edges, low, high, edges[later, 0])
        for cell in range(4):
            x, down = cell >> 1, cell & 1
            z = down ^ flips[2]
            out[0, x, y, z] += sums[4 + cell] - sums[cell] * since[down]
            out[1, x, y, z] += sums[cell] * until[down] - sums[4 + cell]
            out[2, x, y, z] += sums[8 + cell] - sums[cell] * until[down]
    if used:
        for cell in range(12):
            sums[cell] = 0


@inner
def _up_to(edges: Array, low: int, high: int, rank: int) -> tuple[int, int]:
    """Running counts of the edges up and down, as far as this rank from `low` to `high`."""
    while low < high:
        middle = (low + high) >> 1
        if edges[middle, 0] <= rank:
            low = middle + 1
        else:
            high = middle
    up = low - edges[low, 3]
    return up, low - up
