"""Where a query's terms stand in a text."""

import re
from collections.abc import Collection, Iterator, Set
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from danseo.model import Span
from danseo.text.keys import BIGRAM_LIMIT, bigrams
from danseo.text.terms import analyse, keys_in, keys_of
from danseo.text.words import WORD, normalise

_LEAD = 20


def highlights(text: str, keys: Set[int], phrases: Collection[str] = ()) -> list[Span]:
    """The spans of `text`, in order and apart, that hold a term or a bigram with one of these keys.

    A phrase counts only where all of it stands: 안전난간 marks no 안전 elsewhere.
    """
    wholes = [_whole(phrase) for phrase in phrases]
    wanted = frozenset(keys).union(*(whole.keys for whole in wholes))
    words = [
        (place, word)
        for place, word in enumerate(word for word in WORD.finditer(text) if analyse(word[0]).keys)
        if not wanted.isdisjoint(analyse(word[0]).keys)
    ]
    found = [
        span
        for _, word in words
        if not keys.isdisjoint(analyse(word[0]).keys)
        for span in _within(word, keys)
    ]
    found += [span for whole in wholes for span in _standing(words, whole)]
    spans: list[Span] = []
    for start, end in sorted(found):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


class _Whole(NamedTuple):
    terms: frozenset[int]
    pairs: frozenset[int]
    keys: frozenset[int]


@lru_cache(maxsize=1024)
def _whole(phrase: str) -> _Whole:
    keys = frozenset(keys_of(phrase))
    pairs = frozenset(key for key in keys if key < BIGRAM_LIMIT)
    return _Whole(keys - pairs, pairs, keys)


def _standing(words: list[tuple[int, re.Match[str]]], whole: _Whole) -> Iterator[Span]:
    """Runs of words with all its terms, or all its bigrams, since analysis may cut a compound otherwise."""
    sharing = [(place, word) for place, word in words if not whole.keys.isdisjoint(analyse(word[0]).keys)]
    for _, neighbours in groupby(enumerate(sharing), lambda each: each[1][0] - each[0]):
        run = [word for _, (_, word) in neighbours]
        there = set(keys_in([analyse(word[0]) for word in run]))
        if whole.terms <= there or (whole.pairs and whole.pairs <= there):
            yield from (span for word in run for span in _within(word, whole.keys))


def _within(word: re.Match[str], keys: Set[int]) -> list[Span]:
    raw, at = word[0], word.start()
    normal, analysed = normalise(raw), analyse(raw)
    spans = [(start, end) for _, key, start, end in analysed.tokens if key in keys]
    shared = keys & set(analysed.keys)
    spans += [(n, n + 2) for n, pair in enumerate(bigrams(normal)) if pair in shared]
    if len(normal) == len(raw):
        return [(at + start, at + end) for start, end in spans]
    # Each place in the normal form maps to the longest stretch of the raw word that gives no more than it.
    lengths = [len(normalise(raw[:n])) for n in range(len(raw) + 1)]
    places = [at + sum(length <= n for length in lengths) - 1 for n in range(len(normal) + 1)]
    return [(places[start], max(places[end], places[start] + 1)) for start, end in spans]


def best_window(text: str, spans: list[Span], width: int = 160) -> Span:
    """The stretch of about `width` characters that shows the most different matches."""
    start = most = last = 0
    for first, (opening, _) in enumerate(spans):
        while last < len(spans) and spans[last][1] <= opening + width - _LEAD:
            last += 1
        if (different := len({text[a:b] for a, b in spans[first:last]})) > most:
            start, most = opening, different
    start = max(0, min(start - _LEAD, len(text) - width))
    end = min(start + width, len(text))
    # Whole words, where a space is near.
    start = text.rfind(" ", max(0, start - _LEAD), start) + 1 or (start if start > _LEAD else 0)
    return start, max(text.find(" ", end, end + _LEAD), end)
