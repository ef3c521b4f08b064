"""The errors that netcd raises on purpose: each names its cause and, where it can, the way out."""

from collections.abc import Iterable
from difflib import get_close_matches

from netcd.mentions import MARK, interface, mentions_in


class NetcdError(Exception):
    """`message` is one line that names the cause; `hint` names the parameter or step that helps.

    Both are worded for the interface that runs. `parameters` has the names that they mention.
    """

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.message = interface.get().text(message)
        self.hint = interface.get().advice(hint or "") or None
        self.parameters = {mention.name for mention in mentions_in(f"{message} {hint}")}
        self._mark = MARK

    def reworded(self) -> "NetcdError":
        """For the interface that runs here, if it was raised in another process."""
        return type(self)(*(text and text.replace(self._mark, MARK) for text in self.args))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.message!r}, {self.hint!r})"

    def __str__(self) -> str:
        return f"{self.message} {self.hint}" if self.hint else self.message


class UsageError(NetcdError):
    """Arguments are out of range or contradict each other, whatever the data."""


class ExclusionError(UsageError):
    """Two arguments cannot both be given, whatever the others are."""


class InputError(NetcdError):
    """A file or a selection cannot be read as a network."""


class EmptyError(InputError):
    """A file or a selection holds nothing."""


class UnknownNameError(InputError):
    """A name that the user gave is not in the network."""

    kind = name = ""
    known: Iterable[str] = ()

    def about(self, kind: str, name: str, known: Iterable[str] = ()) -> "UnknownNameError":
        self.kind, self.name, self.known = kind, name, list(known)
        return self


class NotFoundError(InputError, KeyError):
    """A result was asked about a node or a row that is unknown to it."""


class UndefinedError(NetcdError):
    """A method has no meaningful answer on this network."""


class NegativeWeightsError(UndefinedError):
    """A method takes no negative weights."""


class DatabaseError(NetcdError):
    """Neo4j cannot be reached, or refused a request."""


class LockTimeoutError(DatabaseError):
    """Another netcd went on writing for longer than this one was allowed to wait."""


class ConflictError(NetcdError):
    """Going on would overwrite, double or delete something that is stored."""


class RemovalError(ConflictError):
    """The files of an import lack more than half of what they are to replace."""


class ServerError(NetcdError):
    """The local Neo4j cannot be fetched, started or stopped."""


class ClusterError(NetcdError):
    """A Dask cluster cannot be reached, or cannot do the work."""


def closest(name: str, known: Iterable[str]) -> str | None:
    folded = {candidate.casefold(): candidate for candidate in sorted(known)}
    return next((folded[near] for near in get_close_matches(name.casefold(), folded, n=1)), None)


def suggest(name: str, known: Iterable[str], most: int = 12) -> str:
    """A hint for an unknown name: the nearest known one, or else a list of them."""
    known = sorted(known)
    if (near := closest(name, known)) is not None:
        return f"Did you mean {near!r}?"
    if not known:
        return "There are none."
    more = f" and {len(known) - most:,} more" if len(known) > most else ""
    return f"Choose from {', '.join(map(repr, known[:most]))}{more}."
