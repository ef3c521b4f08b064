"""The default classifier."""

import logging
from typing import Any

from netcd.classify._cross_validation import TaskOptions
from netcd.classify._estimator import modelled
from netcd.classify._inputs import Inputs
from netcd.classify._label_propagation import propagated
from netcd.classify._models import linear_model
from netcd.classify._stacking import stacked
from netcd.classify._target import target_of
from netcd.core.method_facts import Facts
from netcd.core.network import Network
from netcd.core.parameters import split_options
from netcd.mentions import arg
from netcd.method import join_signatures, method
from netcd.results import Predictions

log = logging.getLogger(__name__)


def auto(network: Network, **options: Any) -> Predictions:
    """Stacking of label propagation with logistic or linear regression.

    Propagation learns from the edges, and the regression from any features. Given both, their
    predictions are averaged with the weights that best predict held-out nodes. `netcd classify`
    runs this when no method is named.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.auto(network, predict="club")
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Wolpert, Stacked generalization (1992).
    """
    question, inputs = split_options(options, TaskOptions, Inputs)
    target = target_of(network, question.predict, question.task)
    if (features := inputs.features(network, target)) is None:
        log.info(
            f"Using propagation, since there is no {arg('attributes')}, {arg('score')} or "
            f"{arg('embedding')}."
        )
        return propagated(network, question, target)
    kind = "linear" if target.classes is None else "logistic"
    if network.edge_count and not (network.merged.data < 0).any():
        log.info("Using %s regression on the features, and propagation along the edges.", kind)
        return stacked(network, question, target, features)
    lack = "some weights are negative" if network.edge_count else "there are no edges"
    log.info("Using %s regression without propagation, since %s.", kind, lack)
    return modelled(network, question, target, features, linear_model)


join_signatures(auto, lambda network: None, TaskOptions, Inputs, returns=Predictions)
auto = Facts(title="Classify: auto")(method(weights="signed")(auto))
