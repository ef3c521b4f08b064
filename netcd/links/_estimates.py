"""Lists for many sources of a large network, where a true row for each would take too long."""

import logging
from abc import abstractmethod
from typing import Annotated

import numpy as np

from netcd.core.network import Array
from netcd.core.parameters import Help
from netcd.linalg.ordering import Pairs, in_order, places, taken
from netcd.links._scorer import Best, Eligible, Scorer, check_room_for_lists
from netcd.mentions import arg

log = logging.getLogger(__name__)

Exact = Annotated[bool, Help("Use no estimates, however long a large network takes.")]

SMALL_NETWORK, FEW_SOURCES = 5000, 500
_LEADING = 128
_SAMPLED, _WANTED_RECALL = 128, 0.97
_LEAST_EFFORT = 1024
_TIED = 1e-8
TO_TURN_OFF = f"For the exact result, add {arg('exact', True)}."


class Estimable(Scorer):
    """The work of a true score grows with the network, and that of `estimates` does not."""

    most_effort: int = 0
    """With more, estimates would save nothing. 0 where there are to be none."""

    @abstractmethod
    def estimates(self, sources: Array, k: int, eligible: Eligible, effort: int) -> Pairs:
        """As `best`, in about `effort` steps for each source."""

    def true_best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        return super().best(sources, k, eligible)

    def true_pairs(self, sources: Array, targets: Array) -> Array:
        return super().pairs(sources, targets)

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        """The effort doubles until the lists of a sample hold nearly all that they should."""
        if not self._estimates_pay(sources, eligible):
            return self.true_best(sources, k, eligible)
        check_room_for_lists(len(sources), k, eligible)
        sample = np.sort(np.random.default_rng(0).choice(sources, _SAMPLED, replace=False))
        truth, effort = self.true_best(sample, k, eligible), _LEAST_EFFORT
        while effort <= self.most_effort and len(truth[0]):
            found = self.estimates(sample, k, eligible, effort)
            if (kept := self.recall(found, truth)) >= _WANTED_RECALL:
                self.details = {"approximate": True, "sample_recall": kept}
                log.info(
                    "Lists and scores are estimates. For a sample of %d sources they hold %.1f%% "
                    f"of the true best. {TO_TURN_OFF}",
                    _SAMPLED,
                    100 * kept,
                )
                return self.estimates(sources, k, eligible, effort)
            effort *= 2
        return self.true_best(sources, k, eligible)

    def recall(self, found: Pairs, truth: Pairs) -> float:
        """The share of the true lists that was found. A tie with a list's last pair counts."""
        codes, true_codes = (pairs[0] << 32 | pairs[1] for pairs in (found, truth))
        sources, targets, _ = taken(found, ~np.isin(codes, true_codes))
        bars = np.full(np.r_[truth[0], sources].max() + 1, np.inf)
        np.minimum.at(bars, truth[0], truth[2] * (1 - _TIED))
        missed = np.count_nonzero(self.true_pairs(sources, targets) < bars[sources])
        return float((len(codes) - missed) / len(true_codes))

    def for_best_overall(self, sources: Array, k: int, eligible: Eligible) -> tuple[Array, Best]:
        """The sources with the highest estimates, whose rows are then scored in full."""
        count = _LEADING + 2 * k
        if self._estimates_pay(sources, eligible) and 2 * count < len(sources):
            leaders, _, scores = self.estimates(sources, 1, eligible, _LEAST_EFFORT)
            if len(leaders) > count:
                sources = np.sort(leaders[np.argsort(-scores, kind="stable")[:count]])
                self.details = {"approximate": True}
                log.info(
                    "The scores are exact, but only the %s sources with the best estimates were "
                    f"searched. {TO_TURN_OFF}",
                    f"{count:,}",
                )
        return sources, self.true_best

    def _estimates_pay(self, sources: Array, eligible: Eligible) -> bool:
        large = len(eligible.kind) > SMALL_NETWORK and len(sources) > FEW_SOURCES
        return large and self.most_effort > 0


def leading(pairs: Pairs, k: int) -> Pairs:
    """The best k of each source, by ascending source."""
    pairs = in_order(pairs, by_source=True)
    return taken(pairs, places(pairs[0]) < k)


def in_turn(pairs: Pairs, sources: Array) -> Pairs:
    """Lists in the order of `sources`."""
    turn = np.zeros(sources.max(initial=0) + 1, np.int64)
    turn[sources] = np.arange(len(sources))
    return taken(pairs, np.argsort(turn[pairs[0]], kind="stable"))
