"""Suggests a spelling for a word that matches nothing. Suggestions come from the view's own terms."""

import numpy as np

from danseo.search.question import Question
from danseo.search.results import Suggestion
from danseo.store.view import View
from danseo.text.keys import bigrams, key
from danseo.text.spelling import near, retyped
from danseo.text.terms import analyse, analyse_once, stem
from danseo.text.words import WORD, normalise

_MOST = 3
_LONGEST = 24
_TRIED = 12


def suggestions(view: View, question: Question) -> list[Suggestion]:
    expanded = " ".join(question.groups)
    words = (raw.strip(".,") for raw in WORD.findall(question.operators.text))
    doubted = [raw for raw in dict.fromkeys(words) if 1 < len(raw) <= _LONGEST and raw.isalpha()]
    doubted = [raw for raw in doubted if _core(raw) not in expanded.split() and not _rarest(view, _keys(raw))]
    return [Suggestion(raw, meant) for raw in doubted[:_MOST] if (meant := _meant(view, raw))]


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


def _rarest(view: View, keys: list[int]) -> float:
    return float(view.frequencies(np.array(keys, np.int64)).min(initial=np.inf))


def _meant(view: View, raw: str) -> str | None:
    word = normalise(raw)
    if word.isascii():
        if (korean := retyped(raw)) and analyse(korean).keys and _rarest(view, _keys(korean)):
            return korean
        spellings = list(dict.fromkeys(near(word))) if len(word) > 3 else []
        found = view.frequencies(np.array([key(stem(each)) for each in spellings], np.int64))
        return spellings[found.argmax()] if found.any() else None
    for core in dict.fromkeys([word, _core(raw)]):
        if len(core) > 1 and not any(map(str.isascii, core)) and (spellings := list(near(core))):
            pairs = np.array(list(map(bigrams, spellings)), np.int64)
            found = view.frequencies(pairs.ravel()).reshape(len(spellings), -1).min(axis=1)
            for at in np.argsort(-found, kind="stable")[:_TRIED].tolist():
                if found[at] and (keys := analyse_once(spellings[at]).keys) and _rarest(view, keys):
                    return f"{spellings[at]}{word[len(core) :]}"
    return None
