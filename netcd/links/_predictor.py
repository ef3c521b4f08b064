"""`@predictor`: makes a method of a function from a network to a `Scorer`."""

from collections.abc import Callable
from dataclasses import replace
from functools import WRAPPER_ASSIGNMENTS, cache, wraps
from typing import Any, Protocol, cast

from netcd.core.network import Network
from netcd.core.parameters import declared
from netcd.links._cache import fitted
from netcd.links._exclusions import Excluding, Exclusions, on_record
from netcd.links._request import Request
from netcd.links._scorer import Scorer
from netcd.links._top_pairs import answer
from netcd.method import Weights, check_network, checked_arguments, join_signatures, method
from netcd.results import Links


class Predictor(Protocol):
    """Takes the options of a `Request`, and its own."""

    __name__: str

    def __call__(self, network: Network, **options: Any) -> Links: ...

    def scorer(self, network: Network, **options: Any) -> Scorer:
        """The predictor fitted to a network, given its own options alone."""


def predictor(*, weights: Weights) -> Callable[[Callable[..., Scorer]], Predictor]:
    """Declare a link predictor. `weights` is as for `@method`."""

    def declare(fit: Callable[..., Scorer]) -> Predictor:
        @wraps(fit)
        def scorer(*args: Any, **options: Any) -> Scorer:
            network, arguments = checked_arguments(fit, args, options)
            check_network(network, fit.__name__, weights)
            return fit(network, **arguments)

        @wraps(fit)
        def predict(network: Network, **options: Any) -> Links:
            request = Request(**{name: options[name] for name in declared(Request)})
            own = {name: options[name] for name in declared(fit)}
            return _served(network, request, fit, own)

        join_signatures(predict, fit, Request, returns=Links)
        vars(predict)["scorer"] = scorer
        return cast(Predictor, _briefly_recorded(method(weights=weights)(predict)))

    return declare


def _served(
    network: Network, request: Request, fit: Callable[..., Scorer], options: dict[str, Any]
) -> Links:
    """A request about named nodes is likely one of many, so its fit is kept for the next."""
    exclusions = Exclusions.of(network, request.exclude) if request.exclude else None
    one_of_many = request.for_ or request.pairs is not None

    @cache
    def scorer() -> Scorer:
        return fitted(network, fit, options) if one_of_many else fit(network, **options)

    if exclusions is None:
        links = answer(network, request, scorer)
    else:
        undirected = not network.directed
        links = answer(
            network, request, lambda: Excluding(scorer(), exclusions, undirected=undirected)
        )
        if request.pairs is not None:
            links = links.where(~exclusions.cover(links.sources, links.targets))
    if request.explain:
        from netcd.links._shares import share_columns

        return replace(links, columns=(*links.columns, *share_columns(links, scorer())))
    return links


def _briefly_recorded(run: Callable[..., Links]) -> Callable[..., Links]:
    @wraps(run, (*WRAPPER_ASSIGNMENTS, "__annotations__"))
    def recorded(*args: Any, **options: Any) -> Links:
        links = run(*args, **options)
        assert links.run is not None
        parameters = vars(links.run)["parameters"]  # `replace` would compute the fingerprint
        parameters["exclude"] = on_record(parameters["exclude"])
        return links

    return recorded
