"""`@predictor`: makes a method of a function from a network to a `Scorer`."""

from collections.abc import Callable
from dataclasses import replace
from functools import WRAPPER_ASSIGNMENTS, wraps
from typing import Any, Protocol, cast

from netcd.core.network import Network
from netcd.core.parameters import declared
from netcd.links._cache import Fit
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
            return served(network, request, Fit(network, fit, own), undirected=not network.directed)

        join_signatures(predict, fit, Request, returns=Links)
        vars(predict)["scorer"] = scorer
        return cast(Predictor, briefly_recorded(method(weights=weights)(predict)))

    return declare


def served(
    network: Network,
    request: Request,
    fit: Fit,
    answer: Callable[[Network, Request, Callable[[], Scorer]], Links] = answer,
    *,
    undirected: bool,
) -> Links:
    """`answer`, with the request's exclusions and the shares of its scores.

    A request about named nodes is likely one of many, so its fit is kept for the next.
    """
    exclusions = Exclusions.of(network, request.exclude) if request.exclude else None

    def scorer() -> Scorer:
        if exclusions is None:
            return fit.scorer()
        return Excluding(fit.scorer(), exclusions, undirected=undirected)

    links = answer(network, request, scorer)
    if exclusions and request.pairs is not None:
        links = links.where(~exclusions.cover(links.sources, links.targets))
    if request.explain:
        from netcd.links._shares import share_columns

        links = replace(links, columns=(*links.columns, *share_columns(links, fit.scorer())))
    if request.for_ or request.pairs is not None:
        fit.keep()
    return links


def briefly_recorded(run: Callable[..., Links]) -> Callable[..., Links]:
    """A method whose runs do not hold long exclusions."""

    @wraps(run, (*WRAPPER_ASSIGNMENTS, "__annotations__"))
    def recorded(*args: Any, **options: Any) -> Links:
        links = run(*args, **options)
        assert links.run is not None
        parameters = vars(links.run)["parameters"]  # `replace` would compute the fingerprint
        parameters["exclude"] = on_record(parameters["exclude"])
        return links

    return recorded
