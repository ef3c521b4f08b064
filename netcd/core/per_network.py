"""Values derived from a network, kept for as long as that network lives."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import ref

from netcd.core.network import Network

P = ParamSpec("P")
T = TypeVar("T")

_ATTRIBUTE = "_derived"


class _Cache:
    def __init__(self, network: Network) -> None:
        self.network = ref(network)
        self.values: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[type[tuple[()]], tuple[()]]:
        """A pickled network leaves it behind."""
        return tuple, ()


def _cache_of(network: Network) -> _Cache:
    """A copy of a network starts anew, since its fields may differ."""
    cache = vars(network).get(_ATTRIBUTE)
    if not (isinstance(cache, _Cache) and cache.network() is network):
        cache = vars(network)[_ATTRIBUTE] = _Cache(network)
    return cache


def per_network(
    function: Callable[Concatenate[Network, P], T],
) -> Callable[Concatenate[Network, P], T]:
    """As `functools.cache`, without keeping the network alive."""

    @wraps(function)
    def cached(network: Network, /, *args: P.args, **kwargs: P.kwargs) -> T:
        values, key = _cache_of(network).values, (function, args, *kwargs.items())
        if key not in values:
            values.setdefault(key, function(network, *args, **kwargs))
        value: T = values[key]
        return value

    return cached
