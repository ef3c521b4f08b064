"""Keeps stored results, which have seen every edge, out of the attributes of a hold-out."""

import logging
from collections.abc import Sequence

from netcd.construct.names import has_property
from netcd.core.network import Network
from netcd.errors import UsageError
from netcd.features.matrix import chosen_properties
from netcd.mentions import arg

log = logging.getLogger(__name__)


def without_leaks(network: Network, patterns: Sequence[str]) -> tuple[str, ...]:
    """A pattern passes over such a result, unless it matches nothing else. A name is refused."""
    computed = network.origin.from_edges if network.origin else {}
    names = chosen_properties(network, patterns) if computed else []
    if not (telling := [name for name in names if name in computed]):
        return tuple(patterns)
    named = [name for name in telling if has_property(name, patterns)]
    if named or names == telling:
        first = (named or telling)[0]
        raise UsageError(
            f"{first!r} was computed from all the edges, by {computed[first]}, so it would give "
            "away those that are hidden to train or test a predictor.",
            f"Leave it out of {arg('attributes')}.",
        )
    log.info("Left out of the attributes, as computed from the edges: %s.", ", ".join(telling))
    return tuple(name for name in names if name not in computed)
