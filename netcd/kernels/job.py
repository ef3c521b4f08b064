"""What all the shortest-path searches over one network share."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]


class Job(NamedTuple):
    """A network to search. Its kernels take batches of sources s, and add up for each node v:

    - distance sums, in two rows: mass[s] and mass[s] d(s, v), where s is not v and reaches it; or
    - dependencies: mass[s] mass[t] times the share of shortest s-t paths that pass v, for every t.
    """

    indptr: Array
    indices: Array
    lengths: Array
    mass: Array
    """The whole number of path ends that each node stands for."""
    twins: Array
    """The number of ways that a path can take through each node."""
    abandoned: Array
    """One flag, which another thread may set. Kernels then return at once, with nothing of use."""
