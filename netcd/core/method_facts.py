"""Method metadata, for the code that stores and presents results."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

F = TypeVar("F")

Chart = Literal[
    "measures",
    "groupings",
    "features",
    "biconnected",
    "robustness",
    "movements",
    "motifs",
    "embeddings",
    "predictors",
    "selections",
    "matches",
    "resolutions",
    "rules",
    "triads",
]


@dataclass(frozen=True)
class Facts:
    """A decorator, which stands above `@method`."""

    title: str = ""
    """Its heading in a report, where its name would not do."""
    table: tuple[str, str] | None = None
    """The title of its table and how to read it, where the shape of its result does not tell."""
    chart: Chart | None = None
    """What its charts compare, where the shape does not tell."""
    group: str = "community"
    """What one of its groups of nodes is called."""
    measures: tuple[str, ...] = ()
    """The names of its `Scores`, if fixed, so that a write is checked before the work."""
    reads_names: bool = False
    """Whether its result may depend on nodes' names, and on any property that was brought."""
    instead_of_edges: tuple[str, ...] = ()
    """The parameters that, if one is given, take the place of the edges."""
    bumps: Literal["coordinates", "clusters"] | None = None
    """The first part of its factors to come from a semidiscrete decomposition."""
    many_zeros: str = ""
    """A caveat for when most scores are 0, with `{}` for their number."""

    def __call__(self, method: F) -> F:
        vars(method)["facts"] = self
        return method


ON_VECTORS = Facts(instead_of_edges=("attributes", "embedding"))


def facts_of(method: Callable[..., object] | None) -> Facts:
    return getattr(method, "facts", Facts())
