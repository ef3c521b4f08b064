"""Which nodes share a term because they share a subject, and not by coincidence."""

import numpy as np

from netcd.core.network import Array
from netcd.linalg.operators import rounded
from netcd.text._tfidf import Corpus

_FALSE_DISCOVERY_RATE = 0.5
"""Lenient, since many of the nodes that stand for chance are on the subject too."""


def leads_to(corpus: Corpus, term: int, rows: Array, novel: Array) -> Array:
    """A mask of the term's holders that are among these rows, or that it joins to them.

    A word within a text can mean anything: `bill` joins Bill & Ted to Kill Bill. So its node must
    be like the rows in other words too. A tag needs no such support.
    """
    other_terms = corpus.topical & ~np.isin(corpus.words, corpus.words[term]).any(axis=1)
    likeness = rounded(corpus.vectors @ (corpus.vectors[rows].mean(axis=0) * other_terms))
    holds, inside = corpus.held(np.array([term])) > 0, np.zeros(len(novel), bool)
    inside[rows] = True
    beyond = novel & ~inside
    least = _least_likeness(likeness[beyond & holds], likeness[beyond & ~holds])
    return np.asarray(holds & (inside | (likeness >= least) | corpus.tagged(term)))


def _least_likeness(holders: Array, others: Array) -> float:
    """By Benjamini and Hochberg's rule. A holder's p-value is the share of others as alike."""
    falling = np.sort(holders[holders > 0])[::-1]
    chance = (len(others) - np.searchsorted(np.sort(others), falling)) / max(len(others), 1)
    share = np.arange(1, len(falling) + 1) / max(len(holders), 1)
    return float(falling[chance <= _FALSE_DISCOVERY_RATE * share].min(initial=np.inf))
