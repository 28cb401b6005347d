"""Weighs a query's terms for BM25 or TF-IDF."""

from collections import Counter
from functools import cache
from math import log

import numpy as np

from danseo.arrays import Floats, Ints
from danseo.settings import Settings
from danseo.store.query import Clauses
from danseo.store.view import View
from danseo.text.keys import BIGRAM_LIMIT
from danseo.text.terms import keys_in, keys_of, words_of

_PREDICATE = 0.5
"""A question's verbs are seldom those of its answer, but are rare enough to outweigh its nouns."""


def emphasis(text: str, settings: Settings) -> dict[int, float]:
    """The weight of each of a text's terms before IDF. Repeats count as 1 + ln n."""
    words, bigram = words_of(text), settings.bigram_weight
    keys = keys_in(words)
    weights = {key: bigram if key < BIGRAM_LIMIT else 1.0 for key in keys}
    for word in words:
        for part in word.parts:
            if part.predicate:
                weights[part.keys[0]] = _PREDICATE
    if len(weights) < len(keys):
        for key, count in Counter(keys).items():
            if count > 1:
                weights[key] *= 1 + log(count)
    if settings.stop_words or not bigram:
        stopped = _stopped(settings.stop_words)
        return {key: weight for key, weight in weights.items() if weight and key not in stopped}
    return weights


@cache
def _stopped(words: tuple[str, ...]) -> frozenset[int]:
    return frozenset(key for word in words for key in keys_of(word))


def bm25_idf(view: View, keys: Ints) -> Floats:
    """ln(1 + (N - df + 0.5) / (df + 0.5)), which is above 0 however common a term is."""
    return np.log((view.size + 1) / (view.frequencies(keys) + 0.5))


def plain(text: str, settings: Settings, cosine: bool = False) -> Clauses:
    """A text's own terms, with their emphasis for weights."""
    terms = emphasis(text, settings)
    keys, weights = np.fromiter(terms, np.int64, len(terms)), np.fromiter(terms.values(), float, len(terms))
    return Clauses(keys, weights, np.zeros(len(keys), np.uint8), cosine)


def weighed(view: View, query: Clauses) -> Clauses:
    """The same clauses, with the view's IDF in their weights."""
    keys, weights = query.keys, query.weights
    if query.cosine:
        idf = view.smooth_idf(keys)
        vector = weights * idf
        length = np.linalg.norm(vector[view.frequencies(keys) > 0]) or np.linalg.norm(vector) or 1
        return query._replace(weights=vector * idf / length)
    weights = bm25_idf(view, keys)
    weights *= query.weights
    weights *= view.settings.k1 + 1
    return Clauses(keys, weights, query.opens, False, query.scopes)
