"""Which nodes a model was fitted to, so that an update counts none of them twice."""

from collections.abc import Iterator, Mapping
from hashlib import blake2b

import numpy as np

from netcd.core.network import Array
from netcd.core.tables import DEFAULT_LABEL, KEY, LABEL
from netcd.decomposition._data import Data

Seen = Mapping[str, Array]
"""By label, the hashes of the keys, sorted so that their order tells nothing.

The rows' values have no hash: for a known key, trying values would reveal them.
"""


def seen_in(data: Data, before: Seen | None = None) -> Seen:
    seen = dict(before or {})
    for label, _, hashes in _by_label(data):
        seen[label] = np.sort(np.concatenate([seen.get(label, []), hashes]))
    return dict(sorted(seen.items()))


def overlap(seen: Seen, data: Data) -> tuple[Array, bool]:
    """A mask of the rows that were seen, and whether they are all that were.

    The nodes of a file that was given no label may have any in the database.
    """
    known = np.zeros(data.shape[0], bool)
    given = {label: np.zeros(len(hashes), bool) for label, hashes in seen.items()}
    for label, rows, hashes in _by_label(data):
        for old in seen:
            if label == old or DEFAULT_LABEL in (label, old):
                known[rows] |= np.isin(hashes, seen[old])
                given[old] |= np.isin(seen[old], hashes)
    return known, all(mask.all() for mask in given.values())


def _by_label(data: Data) -> Iterator[tuple[str, Array, Array]]:
    """The places of each label's rows, and their hashes: 53 bits, which a float holds exactly."""
    nodes = data.network.nodes.select(LABEL, KEY)[data.rows].with_row_index("place")
    for (label,), part in nodes.group_by(LABEL, maintain_order=True):
        digests = b"".join(blake2b(key.encode(), digest_size=8).digest() for key in part[KEY])
        hashes = np.frombuffer(digests, "<u8") >> np.uint64(11)
        yield str(label), part["place"].to_numpy(), hashes.astype(np.float64)
