"""What the names of columns say about them."""

import re
from collections.abc import Sequence

_ENDS = [
    pair.split(":")
    for pair in (
        "source:target", "src:dst", "src:dest", "src:tgt", "src:trg", "source:destination",
        "source:dest", "from:to", "start:end", "origin:destination", "origin:dest", "citing:cited",
        "sender:receiver", "sender:recipient", "follower:followee", "follower:followed",
        "parent:child", "ego:alter", "u:v", "i:j",
    )
]  # fmt: skip
_GENERIC = {"id", "ids", "node", "vertex", "key", "name", "code", "no", "number"}
_TIMES = {"date", "time", "year", "day", "at", "timestamp"}
_HEADINGS = (
    _GENERIC
    | {word for pair in _ENDS for word in pair if len(word) > 2}
    | {"weight", "label", "type", "title", "value", "date", "time", "timestamp", "year", "group"}
    | {"user", "person", "author", "paper", "actor", "movie", "item", "product", "gene", "protein"}
    | {"class", "category", "count", "rating", "score", "city", "country", "friend", "member"}
)


def words(name: str) -> list[str]:
    """`FromNodeId`, `from_node_id` and `From node ID` all give from, node, id."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_heading(name: str) -> bool:
    """Whether a cell is made of words that head columns, as `userId` and `node 1` are."""
    parts = [word for word in words(name) if not word.isdigit() and len(word) > 1]
    return bool(parts) and (parts[-1] == "id" or set(parts) <= _HEADINGS)


def names_ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The positions of the columns that are named as the two ends of an edge."""
    parts = [words(name) for name in names]
    # Bare names come first, so that `source` wins over `source_airport`.
    for bare in (True, False):
        for ends in _ENDS:
            found = [
                [i for i, part in enumerate(parts) if _names_end(part, end, bare)] for end in ends
            ]
            if all(found) and found[0][0] != found[1][0]:
                source, target = (min(places, key=lambda i: len(parts[i])) for places in found)
                # Later columns called start and end, or from and to, may well hold a period.
                if min(source, target) < 2 or ends[0] not in ("start", "from", "i", "u"):
                    return source, target
    return None


def _names_end(parts: list[str], end: str, bare: bool) -> bool:
    if bare or len(end) == 1:
        return "".join(parts) in (end, f"{end}id", f"{end}node", f"{end}nodeid")
    return end in parts and not _TIMES.intersection(parts)


def names_id(names: Sequence[str]) -> int | None:
    """The position of the column that is named as the id of a node."""
    joined = ["".join(words(name)) for name in names]
    known = ("id", "nodeid", "node", "vertexid", "vertex")
    return next((joined.index(name) for name in known if name in joined), None)


def same_kind(source: str, target: str) -> bool:
    """Whether two columns are named for one kind of thing, as `user_a` and `user_b` are."""
    roles = {word for pair in _ENDS for word in pair} | _GENERIC | {"first", "second", "other"}
    kinds = [
        {word for word in words(name) if word not in roles and word.isalpha() and len(word) > 1}
        for name in (source, target)
    ]
    return kinds[0] == kinds[1] or names_ends([source, target]) is not None
