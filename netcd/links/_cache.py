"""What requests on one network have in common, kept for as long as that network lives."""

from collections.abc import Callable, Hashable
from copy import copy
from functools import wraps
from threading import Lock
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import ref

from netcd.core.network import Network
from netcd.links._scorer import Scorer

P = ParamSpec("P")
T = TypeVar("T")

_ATTRIBUTE = "_links_cache"
_MOST_FITS = 4


class _Cache:
    def __init__(self, network: Network) -> None:
        self.network, self.lock = ref(network), Lock()
        self.values: dict[Hashable, Any] = {}
        self.fits: dict[Hashable, tuple[Scorer, list[str]]] = {}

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
    """As `functools.cache`, without keeping the network alive. No caller may change the value."""

    @wraps(function)
    def cached(network: Network, /, *args: P.args, **kwargs: P.kwargs) -> T:
        values, key = _cache_of(network).values, (function, args, *kwargs.items())
        if key not in values:
            values[key] = function(network, *args, **kwargs)
        value: T = values[key]
        return value

    return cached


def fitted(network: Network, fit: Callable[..., Scorer], options: dict[str, Any]) -> Scorer:
    """A request's own copy of one of the fits that were last used, or else a new fit."""
    cache, key = _cache_of(network), (fit, *options.items())
    with cache.lock:
        if kept := cache.fits.pop(key, None):
            cache.fits[key] = kept
    if not kept:  # outside the lock, so that a slow fit holds up no request for another
        scorer = fit(network, **options)
        # Without its references to the network, which would make a cycle and outlast its last use.
        own = [name for name, value in vars(scorer).items() if value is network]
        kept = _with(scorer, dict.fromkeys(own)), own
        with cache.lock:
            cache.fits[key] = kept
            for oldest in list(cache.fits)[:-_MOST_FITS]:
                del cache.fits[oldest]
    return _with(kept[0], dict.fromkeys(kept[1], network))


def _with(scorer: Scorer, attributes: dict[str, Any]) -> Scorer:
    other = copy(scorer)
    vars(other).update(vars(scorer) | attributes)
    return other
