"""Each query word's share of a score."""

import numpy as np

from danseo.search.question import Question
from danseo.search.results import Share
from danseo.store.query import Clauses
from danseo.store.view import Ranking, View
from danseo.text.terms import analyse, keys_of
from danseo.text.words import WORD


def shares(
    view: View, question: Question, ranking: Ranking, boosts: dict[int, dict[str, float]]
) -> list[list[Share]]:
    """Scores the hits again on one word at a time, so that the scorer itself gives the explanation."""
    if question.request.method == "lsa":
        return [
            [Share("cosine in the LSA space, where words have no shares", score, 1.0)]
            for score, _, _ in ranking
        ]
    hits = np.zeros(view.layout.size, np.bool_)
    hits[[row for _, _, row in ranking]] = True
    hits = view.whole(hits)
    parts: dict[int, dict[str, float]] = {row: {} for _, _, row in ranking}
    keys, weights, opens, cosine, scopes = question.clauses
    for name, places in _by_word(question).items():
        query = Clauses(keys[places], weights[places], opens[places], cosine, scopes)
        rows, scores = view.candidates(query, max(len(ranking), 1), hits)
        for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
            parts[row][name] = score
    return [_scaled(parts[row], boosts.get(row, {}), score) for score, _, row in ranking]


def _by_word(question: Question) -> dict[str, list[int]]:
    """The clauses of each word. A term that two words have is the first one's."""
    own = min((group.start for group in question.groups.values()), default=None)
    places = {key: at for at, key in enumerate(question.clauses.keys[:own].tolist())}
    words: dict[str, list[int]] = {}
    previous = ""
    for word in WORD.findall(question.operators.text):
        keys = [*analyse(word).keys, *keys_of(f"{previous} {word}")]
        if found := [places.pop(key) for key in keys if key in places]:
            words.setdefault(word.rstrip(".,"), []).extend(found)
        previous = word
    for source, group in question.groups.items():
        targets = ", ".join(rule.to for rule in question.fired if rule.source == source)
        words[f"{source} → {targets}"] = list(range(group.start, group.stop))
    return words


def _scaled(parts: dict[str, float], boosts: dict[str, float], score: float) -> list[Share]:
    """In a passage that is scored in pieces, words may do best in different pieces."""
    scale = (score - sum(boosts.values())) / (sum(parts.values()) or 1)
    named = {name: part * scale for name, part in parts.items() if scale > 1e-9}
    named |= {f"signal: {name}": boost for name, boost in boosts.items()}
    return [Share(name, part, part / (score or 1)) for name, part in named.items()]
