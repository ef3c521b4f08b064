"""What requests on one network have in common, kept for as long as that network lives."""

from collections.abc import Callable, Hashable, Mapping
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


class Fit:
    """One request's scorer: its own copy of one that was kept, or else a new one."""

    def __init__(
        self, network: Network, fit: Callable[..., Scorer], options: Mapping[str, Any]
    ) -> None:
        self._network, self._fit, self._options = network, fit, options
        self._key, self._cache = (fit, *options.items()), _cache_of(network)
        self._made: tuple[Scorer, Mapping[str, Any]] | None = None

    def scorer(self) -> Scorer:
        if self._made:
            return self._made[0]
        if kept := self._cache.fits.get(self._key):
            scorer = _with(kept[0], dict.fromkeys(kept[1], self._network))
        else:
            scorer = self._fit(self._network, **self._options)
        self._made = scorer, scorer.details
        return scorer

    def keep(self) -> None:
        """With any index that the request built, and without what it said of its own result."""
        assert self._made
        scorer, details = self._made
        # A reference to the network would make a cycle, and so outlast the network's last use.
        own = [name for name, value in vars(scorer).items() if value is self._network]
        kept = _with(scorer, dict.fromkeys(own) | {"details": dict(details)})
        with self._cache.lock:
            others = [(key, fit) for key, fit in self._cache.fits.items() if key != self._key]
            self._cache.fits = dict([*others, (self._key, (kept, own))][-_MOST_FITS:])


def _with(scorer: Scorer, attributes: dict[str, Any]) -> Scorer:
    other = copy(scorer)
    vars(other).update(vars(scorer) | attributes)
    return other
