"""What the names of columns say about them."""

import re
from collections.abc import Sequence
from itertools import product, starmap

_ENDS = [
    pair.split(":")
    for pair in (
        "source:target", "src:dst", "src:dest", "src:tgt", "src:trg", "source:destination",
        "source:dest", "from:to", "origin:destination", "origin:dest", "citing:cited",
        "sender:receiver", "sender:recipient", "follower:followee", "follower:followed",
        "parent:child", "ego:alter", "caller:callee", "send:receive", "subject:object",
        "head:tail", "start:end", "u:v", "i:j",
    )
]  # fmt: skip
_GENERIC = {"id", "ids", "node", "vertex", "key", "name", "code", "no", "number"}
_PEOPLE = {"user", "customer", "person", "author", "actor", "member", "student", "viewer", "player"}
_PEOPLE |= {"employee", "patient", "reader"}
_OBJECTS = {"movie", "film", "item", "product", "book", "song", "track", "paper", "article", "tag"}
_OBJECTS |= {"course", "event", "game", "group", "club", "business", "post", "video", "recipe"}
_OBJECTS |= {"gene", "protein", "company", "page", "journal", "role", "board", "store", "shop"}
_OBJECTS |= {"project", "class", "topic", "team", "album", "order", "venue", "place", "city"}
_OBJECTS |= {"skill", "channel", "repo", "organization", "organisation", "school", "category"}
_TIMES = {"date", "time", "year", "day", "at", "timestamp"}
_ROLES = {word for pair in _ENDS for word in pair}
_OPPOSITES = [
    set(pair.split(":"))
    for pair in (
        "winner:loser", "home:away", "home:visitor", "white:black", "predator:prey", "out:in",
        "consumer:resource", "lender:borrower", "creditor:debtor", "exporter:importer",
        "reporter:partner", "regulator:target", "tf:target", "bait:prey", "pre:post",
        "presynaptic:postsynaptic", "pickup:dropoff", "departure:arrival", "prev:next",
        "previous:next", "prev:curr", "upstream:downstream", "leader:follower", "row:col",
        "row:column", "employee:manager", "employee:supervisor", "employee:boss", "orig:dest",
        "manager:subordinate", "advisor:student", "voter:candidate", "first:second", "one:two",
        "left:right", "von:nach", "quelle:ziel", "origen:destino", "origem:destino",
        "source:cible", "origine:destination", "von:zu", "de:para", "van:naar", "fra:til",
        "who:whom", "before:after", "old:new", "begin:end", "start:stop", "start:finish", "dep:arr",
        "source:sink", "cause:effect", "input:output", "ancestor:descendant", "giver:receiver",
        "donor:recipient", "attacker:defender", "asker:answerer", "mentor:student", "emp:mgr",
        "page:link", "paper:reference", "paper:ref", "person:contact", "case:contact",
        "person:partner", "mother:child", "father:child", "father:son",
    )
]  # fmt: skip
# These relate a thing to another of its own kind, whatever that is.
_PEERS = {"friend", "neighbor", "neighbour", "follower", "followee", "followed", "following"}
_PEERS |= {"follow", "cited", "citing", "cite", "coauthor", "peer", "alter", "other"}
_PEERS |= {"know", "spouse", "sibling", "colleague", "opponent", "rival", "counterparty", "synonym"}
_PEERS |= {"prerequisite", "dependency", "dependson", "predecessor", "successor", "next", "nominee"}
_PEERS |= {"adjacent", "connection", "connectedto", "linksto", "duplicate", "reportsto"}
_PEERS |= {"invitedby", "referredby", "nominated"}
_THINGS = {"user", "person", "author", "paper", "actor", "movie", "item", "product", "gene"}
_THINGS |= {"protein", "member"}
_MEASURES = _TIMES | {"weight", "value", "count", "rating", "score", "stars", "amount", "sign"}
_MEASURES |= {"distance", "duration", "strength", "datetime", "month", "week", "hour", "age"}
_MEASURES |= {"ts", "onset", "terminus", "rank", "degree"}
_OF_ROWS = re.compile(
    r"column1|unnamed0|index|indexlevel0|(row|line)(name|number)?s?|"
    r"(row|edge|link|rel|relation|relationship|record)(id|no|number|key)|"
    r"(edge|rel)?type|(relation|relationship|interaction)(type)?|predicate"
)
_HEADINGS = (
    _GENERIC
    | _THINGS
    | {word for word in _ROLES if len(word) > 2}
    | {"weight", "label", "type", "title", "value", "date", "time", "timestamp", "year", "group"}
    | {"class", "category", "count", "rating", "score", "city", "country", "friend", "relation"}
)
_TWINS = {("a", "b"), ("1", "2"), ("0", "1"), ("x", "y"), ("i", "j"), ("first", "second")}
_TWINS |= {("one", "two"), ("left", "right")}


def words(name: str) -> list[str]:
    """`FromNodeId`, `from_node_id` and `From node ID` all give from, node, id."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_heading(name: str) -> bool:
    """Whether a cell is made of words that head columns, as `userId` and `node 1` are."""
    parts = [word for word in words(name) if not word.isdigit() and len(word) > 1]
    return bool(parts) and (parts[-1] == "id" or set(parts) <= _HEADINGS)


def names_ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The positions of the columns that are named as the two ends of an edge."""
    alone: dict[str, int] = {}
    within: dict[str, int] = {}
    named = [(i, words(name)) for i, name in enumerate(names) if not name.isdigit()]
    for position, parts in sorted(named, key=lambda item: len(item[1])):
        alone.setdefault(bare(names[position]), position)
        if _TIMES.isdisjoint(parts):
            for word in (word for word in parts if len(word) > 1):
                within.setdefault(word, position)
    # Bare names come first, so that `source` wins over `source_airport`.
    for places in (alone, within):
        for start, end in _ENDS:
            if start in places and end in places and places[start] != places[end]:
                # Later columns called start and end may well hold a period.
                late = min(places[start], places[end]) >= 2
                if not (late and start in ("start", "i", "u")):
                    one, other = places[start], places[end]
                    # Triples start at the head, and arcs at the tail; each is listed first.
                    return (other, one) if start == "head" and other < one else (one, other)
    return None


def bare(name: str) -> str:
    """`SourceNodeId` gives source."""
    return "".join(words(name)).removesuffix("id").removesuffix("node")


def is_role(word: str) -> bool:
    return word in _ROLES


def names_role(name: str) -> bool:
    return not _ROLES.isdisjoint(words(name))


def names_thing(name: str) -> bool:
    return bare(name) in _THINGS


def names_key(name: str) -> bool:
    return words(name)[-1:] == ["id"] and not names_thing(name)


def names_superior(name: str) -> bool:
    """Whether a column refers to another row of its table, as `parent_id` does."""
    return bool(re.search("parent|manager|boss|supervisor|reportsto|replyto|friend", bare(name)))


def names_measure(name: str) -> bool:
    return not _MEASURES.isdisjoint(words(name)[-1:])


def names_no_node(name: str) -> bool:
    """Whether a column is named for a time, a measure, a flag, a relation or the row itself."""
    parts = words(name)
    flag = len(parts) > 1 and parts[0] in ("is", "has")
    return flag or names_measure(name) or bool(_OF_ROWS.fullmatch("".join(parts)))


def are_twins(one: str, other: str) -> bool:
    """Whether two names differ only as `gene_a` and `gene_b`, or `id1` and `id2`, do."""
    first, second = words(one), words(other)
    differing = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    return len(first) == len(second) and len(differing) == 1 and differing[0] in _TWINS


def lists_neighbours(names: Sequence[str]) -> bool:
    """Whether the columns after the first count up, as in `id,choice1,choice2,choice3`."""
    parts = [words(name) for name in names[1:4]]
    stem = parts[0][:-1] if parts else []
    return stem not in ([], ["column"]) and parts == [[*stem, number] for number in "123"]


def konect_kind(comments: Sequence[str]) -> str | None:
    """The first word of a KONECT file: sym, asym or bip."""
    found = re.match(r"% (a?sym|bip)\b", comments[0]) if comments else None
    return found[1] if found else None


def names_id(names: Sequence[str]) -> int | None:
    """The position of the column that is named as the id of a node."""
    joined = ["".join(words(name)) for name in names]
    known = ("id", "nodeid", "node", "vertexid", "vertex")
    return next((joined.index(name) for name in known if name in joined), None)


def same_kind(source: str, target: str) -> bool:
    """Whether two names differ only in a role, as `user_a` and `user_b`, or `rater` and `ratee`."""
    one, other = _nouns(source, target)
    own = [word for word in one if word not in other], [word for word in other if word not in one]
    if any("".join(side).removesuffix("s") in _PEERS for side in own):
        return True
    if not one or not other:  # as `id` beside `parent_id`
        return _are_roles(one + other) or names_superior(source) or names_superior(target)
    shorter, longer = sorted((one, other), key=len)
    return (
        longer[-len(shorter) :] == shorter  # as `product` and `similar_product`
        or (len(own[0]) < len(one) and _are_roles(own[0] + own[1]))
        # Opposite roles decide, unless each comes with its own noun, as in `from_drug,to_gene`.
        or (min(map(len, own)) == 1 and any(starmap(_are_opposites, product(*own))))
    )


def kinds_of(source: str, target: str) -> tuple[str, str]:
    """The labels for columns such as `userId` and `to_movie_id`."""
    one, other = (
        "".join(word.capitalize() for word in nouns if word not in _ROLES or word == nouns[-1])
        for nouns in _nouns(source, target)
    )
    return one or "Node", other or "Node"


def are_people_and_things(source: str, target: str) -> bool:
    """Whether two columns cannot be of one kind, by the last noun of each name."""
    kinds = {word for nouns in _nouns(source, target) for word in nouns[-1:]}
    return bool(kinds & _PEOPLE and kinds & _OBJECTS)


def are_known_pair(one: str, other: str) -> bool:
    """Whether two cells name the ends of a relation, as `mentor` and `mentee` do."""
    pair = bare(one), bare(other)
    related = _are_opposites(*pair) or pair[1].removesuffix("s") in _PEERS
    return min(map(len, pair)) > 2 and (related or are_people_and_things(one, other))


def _nouns(source: str, target: str) -> tuple[list[str], list[str]]:
    """The words of each name that may tell a kind: `userId`, `USERID` and `user_2` give user."""
    # Only an ending that both have is surely no part of a word, as it is of lipid.
    for ending in ("id", "node"):
        if source.casefold().endswith(ending) and target.casefold().endswith(ending):
            source, target = source[: -len(ending)], target[: -len(ending)]
    one, other = (
        [
            word
            for word in words(name)
            if word not in _GENERIC and not re.fullmatch(r"\d+|[a-z]", word)
        ]
        for name in (source, target)
    )
    return one, other


def _are_roles(parts: Sequence[str]) -> bool:
    return {word.removesuffix("s") for word in parts} <= _ROLES | _PEERS


def _are_opposites(one: str, other: str) -> bool:
    """Whether two words are the two sides of one relation, which a common stem shows too."""
    if {one, other} in _OPPOSITES or [one, other] in _ENDS or [other, one] in _ENDS:
        return True
    if one[:-1] == other[:-1] and (one[-1], other[-1]) in _TWINS:  # as GENEA and GENEB
        return True
    first, second = (re.fullmatch(r"(.{3,}?)(?:er|or|ee|ed|ing)s?", word) for word in (one, other))
    # Most employers are firms.
    return bool(first and second and first[1] == second[1] != "employ")
