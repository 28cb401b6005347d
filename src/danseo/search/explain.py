"""Each query word's share of a score."""

import numpy as np

from danseo.search.question import Question
from danseo.search.results import Share
from danseo.store.query import Clauses
from danseo.store.view import Ranking, View
from danseo.text.terms import analyse, keys_of
from danseo.text.words import WORD


def shares(view: View, question: Question, ranking: Ranking) -> list[list[Share]]:
    """Scores the hits again on one word at a time, so that the scorer itself gives the explanation."""
    hits = np.zeros(view.layout.size, np.bool_)
    hits[[row for _, _, row in ranking]] = True
    hits = view.whole(hits)
    parts: dict[int, dict[str, float]] = {row: {} for _, _, row in ranking}
    keys, weights, opens, cosine = question.clauses
    for name, places in _by_word(question).items():
        query = Clauses(keys[places], weights[places], opens[places], cosine)
        rows, scores = view.candidates(query, max(len(ranking), 1), hits)
        for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
            parts[row][name] = score
    return [_scaled(parts[row], score) for score, _, row in ranking]


def _by_word(question: Question) -> dict[str, list[int]]:
    """The clauses of each word. A term that two words have is the first one's."""
    places = {key: at for at, key in enumerate(question.clauses.keys.tolist())}
    words: dict[str, list[int]] = {}
    previous = ""
    for word in WORD.findall(question.operators.text):
        keys = [*analyse(word).keys, *keys_of(f"{previous} {word}")]
        if own := [places.pop(key) for key in keys if key in places]:
            words.setdefault(word.rstrip(".,"), []).extend(own)
        previous = word
    return words


def _scaled(parts: dict[str, float], score: float) -> list[Share]:
    """In a passage that is scored in pieces, words may do best in different pieces."""
    total = sum(parts.values())
    return [Share(name, score * part / total, part / total) for name, part in parts.items()]
