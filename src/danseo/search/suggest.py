"""Suggests a spelling for a word that matches nothing. Suggestions come from the view's own terms."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from danseo.model import Passage
from danseo.search.lexical import rarest
from danseo.search.question import Question
from danseo.search.results import Suggestion
from danseo.store.view import View
from danseo.text.keys import bigrams, key
from danseo.text.spelling import near, retyped
from danseo.text.stop import SPOKEN
from danseo.text.terms import analyse, analyse_once, stem
from danseo.text.words import WORD, normalise

_MOST = 3
_LONGEST = 24
_TRIED = 12
_POLITE = re.compile("(?:[인한하되있없][가나]|[할될일]까|이에|예|[해돼어])요$|[입합됩습]니[까다]$")
"""Endings of speech, which statutes lack however they are spelt."""


class _Guess(NamedTuple):
    word: str
    turn: int
    """A guess is tried only after those of an earlier turn."""
    order: int
    """Among guesses that are as common."""
    spelling: str
    ending: str
    keys: list[int]


def suggestions(view: View, question: Question, hits: list[Passage]) -> list[Suggestion]:
    """It asks for the frequencies of all words together, since each asking may be a trip to a cluster."""
    expanded = " ".join(question.groups).split()
    words = (_POLITE.sub("", raw.strip(".,")) for raw in WORD.findall(question.operators.text))
    plain = [raw for raw in dict.fromkeys(words) if 1 < len(raw) <= _LONGEST and raw.isalpha()]
    unknown = [raw for raw in plain if _core(raw) not in expanded and raw not in SPOKEN]
    absent = (raw for raw, n in zip(unknown, rarest(view, map(_keys, unknown)), strict=True) if not n)
    doubted = list(islice((raw for raw in absent if not _is_in(hits, raw)), _MOST))
    guesses = [guess for raw in doubted for guess in _guesses(raw)]
    counts = rarest(view, (guess.keys for guess in guesses))
    likely = sorted((-n, guess) for guess, n in zip(guesses, counts, strict=True) if n)
    tried: list[_Guess] = []
    for raw in doubted:
        own = [guess for _, guess in likely if guess.word == raw]
        tried += sorted(own, key=lambda guess: guess.turn)[:_TRIED]
    # Each bigram of a spelling may be known, and the word still not be.
    terms = [analyse_once(guess.spelling).keys for guess in tried]
    meant: dict[str, str] = {}
    for guess, keys, n in zip(tried, terms, rarest(view, terms), strict=True):
        if keys and n:
            meant.setdefault(guess.word, guess.spelling + guess.ending)
    return [Suggestion(*pair) for pair in meant.items()]


def _is_in(hits: list[Passage], raw: str) -> bool:
    """찌개 is no term of 김치찌개, but finds it."""
    core = _core(raw)
    return len(core) > 1 and not core.isascii() and any(core in hit.text or core in hit.title for hit in hits)


def _core(raw: str) -> str:
    """A word without its particle or ending."""
    parts = analyse(raw).parts
    while parts and not (parts[-1].term or parts[-1].head):
        parts = parts[:-1]
    return normalise(raw)[: sum(part.length for part in parts)]


def _keys(raw: str) -> list[int]:
    """A verb is known by its stem. A misspelt noun is cut into known morphemes, but has an unknown bigram."""
    word = analyse(raw)
    return word.keys if word.tail and len(_core(raw)) > 1 else [term for _, term, _, _ in word.tokens]


def _guesses(raw: str) -> Iterator[_Guess]:
    word = normalise(raw)
    if word.isascii():
        if (korean := retyped(raw)) and analyse(korean).keys:
            yield _Guess(raw, 0, 0, korean, "", _keys(korean))
        for each in dict.fromkeys(near(word) if len(word) > 3 else ()):
            # Of spellings with one stem, such as kubernets and kubernetes, the longest is likeliest a word.
            yield _Guess(raw, 1, -len(each), each, "", [key(stem(each))])
        return
    for turn, core in enumerate(dict.fromkeys([word, _core(raw)])):
        if len(core) > 1 and not any(map(str.isascii, core)):
            for place, each in enumerate(near(core)):
                yield _Guess(raw, turn, place, each, word[len(core) :], bigrams(each))
