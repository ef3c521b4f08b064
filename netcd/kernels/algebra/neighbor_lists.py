"""Lists of the nearest points found so far: a row of `lists` and of `squares`, nearest first.

An empty place holds -1 and infinity. `descend` is a round of NN-descent in which each point changes
only its own list, so that any split of the work gives the same result.

Dong, Charikar and Li, Efficient k-nearest neighbor graph construction (2011).
"""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.inlining import inner
from netcd.kernels.simd import prefetch_item

_ANY_ORDER = {"reassoc", "contract"}
_RUN = 32
_AHEAD = 4
_LINE = 16


@inner
def _offer(lists: Array, squares: Array, row: int, point: int, square: float) -> None:
    place = lists.shape[1] - 1
    listed = point == row
    for other in range(place + 1):
        listed |= lists[row, other] == point
    if listed:
        return
    while place and squares[row, place - 1] > square:
        lists[row, place], squares[row, place] = lists[row, place - 1], squares[row, place - 1]
        place -= 1
    lists[row, place], squares[row, place] = point, square


@kernel(fastmath=_ANY_ORDER)
def offsets(points: Array, rows: Array, centre: Array, out: Array, lengths: Array) -> None:
    """The rows less the centre, and their squared lengths."""
    for place in range(len(rows)):
        point, step = points[rows[place]], out[place]
        total = centre[0] - centre[0]
        for axis in range(len(centre)):
            step[axis] = point[axis] - centre[axis]
            total += step[axis] * step[axis]
        lengths[place] = total


@kernel()
def keep_nearest(
    products: Array,
    rows: Array,
    own: Array,
    members: Array,
    theirs: Array,
    lists: Array,
    squares: Array,
) -> None:
    """Offer each member to each row, at |x|² + |y|² - 2 x·y."""
    for place in range(len(rows)):
        row, line = rows[place], products[place]
        for start in range(0, len(members), _RUN):
            part, lengths = line[start : start + _RUN], theirs[start : start + _RUN]
            closer, limit = False, squares[row, -1] - own[place]
            for at in range(len(part)):
                closer |= lengths[at] - part[at] - part[at] < limit
            if not closer:
                continue
            for at in range(len(part)):
                square = lengths[at] - part[at] - part[at] + own[place]
                if square < squares[row, -1]:
                    _offer(lists, squares, row, members[start + at], square)


@kernel()
def link(lists: Array, before: Array, links: Array, fresh: Array, sizes: Array) -> None:
    """Half a row of `links` for a point's nearest, and the rest for those that list it soonest.

    `fresh` marks the links that were not there `before`.
    """
    half = links.shape[1] // 2
    for rank in range(half):
        for row in range(len(lists)):
            links[row, rank] = point = lists[row, rank]
            if point >= 0 and sizes[point] < half:
                links[point, half + sizes[point]] = row
                sizes[point] += 1
    for row in range(len(lists)):
        for place in range(2 * half):
            known = False
            for other in range(2 * half):
                known |= before[row, other] == links[row, place]
            fresh[row, place] = not known


@kernel(fastmath=_ANY_ORDER)
def descend(
    points: Array,
    allowed: Array,
    links: Array,
    fresh: Array,
    rows: Array,
    seen: Array,
    queue: Array,
    lists: Array,
    squares: Array,
) -> None:
    """Offer each row the allowed points within two links, of which one is fresh."""
    flat, width = points.reshape(-1), points.shape[1]
    for row in rows:
        size, seen[row] = 0, row
        for point in lists[row]:
            seen[point] = row
        for first in range(links.shape[1]):
            via = links[row, first]
            if via < 0:
                continue
            for second in range(-1, links.shape[1]):
                point = via if second < 0 else links[via, second]
                queue[size] = point
                wanted = (fresh[row, first] | fresh[via, second]) & allowed[point]
                size += wanted & (seen[point] != row)
                seen[point] = row if wanted else seen[point]
        own = points[row]
        for place in range(size):
            if place + _AHEAD < size:
                for axis in range(0, width, _LINE):
                    prefetch_item(flat, queue[place + _AHEAD] * width + axis)
            other, square = points[queue[place]], own[0] - own[0]
            for axis in range(width):
                square += (own[axis] - other[axis]) * (own[axis] - other[axis])
            if square < squares[row, -1]:
                _offer(lists, squares, row, queue[place], square)


@kernel(fastmath=_ANY_ORDER)
def measure(points: Array, rows: Array, lists: Array, squares: Array) -> None:
    """The squared distance from each of `rows` to each point of its list."""
    for place in range(len(rows)):
        own = points[rows[place]]
        for rank in range(lists.shape[1]):
            other, square = points[lists[place, rank]], 0.0
            for axis in range(len(own)):
                square += (own[axis] - other[axis]) * (own[axis] - other[axis])
            squares[place, rank] = square
