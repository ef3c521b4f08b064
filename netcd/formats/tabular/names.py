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
    bare: dict[str, int] = {}
    within: dict[str, int] = {}
    named = [(i, words(name)) for i, name in enumerate(names) if not name.isdigit()]
    for position, parts in sorted(named, key=lambda item: len(item[1])):
        bare.setdefault("".join(parts).removesuffix("id").removesuffix("node"), position)
        if _TIMES.isdisjoint(parts):
            for word in (word for word in parts if len(word) > 1):
                within.setdefault(word, position)
    # Bare names come first, so that `source` wins over `source_airport`.
    for places in (bare, within):
        for start, end in _ENDS:
            if start in places and end in places and places[start] != places[end]:
                # Later columns called start and end may well hold a period.
                late = min(places[start], places[end]) >= 2
                if not (late and start in ("start", "i", "u")):
                    return places[start], places[end]
    return None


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
