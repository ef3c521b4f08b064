"""Fitted scorers, which later requests on the same network reuse."""

from collections.abc import Callable, Hashable, Mapping
from copy import copy
from threading import Lock
from typing import Any

from netcd.core.network import Network
from netcd.core.per_network import per_network
from netcd.links._scorer import Scorer

_MOST_FITS = 4


class _Kept:
    def __init__(self) -> None:
        self.lock = Lock()
        self.fits: dict[Hashable, tuple[Scorer, list[str]]] = {}


@per_network
def _kept_for(network: Network) -> _Kept:
    return _Kept()


class Fit:
    """One request's scorer: its own copy of one that was kept, or else a new one."""

    def __init__(
        self, network: Network, fit: Callable[..., Scorer], options: Mapping[str, Any]
    ) -> None:
        self._network, self._fit, self._options = network, fit, options
        self._key, self._cache = (fit, *options.items()), _kept_for(network)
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
