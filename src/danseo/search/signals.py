"""The default ranking: BM25 times the exponential of a few weighted signals, each from 0 to about 1.

`benchmarks/ranking.py` fits the weights, cross-validates them and leaves each signal out in turn.
"""

import re
from typing import NamedTuple

import numpy as np
from msgspec import structs

from danseo.arrays import Floats, Ints, Mask
from danseo.search.question import Question
from danseo.settings import Signals
from danseo.store.prepare import VOTE, family
from danseo.store.view import View
from danseo.text.keys import BIGRAM_LIMIT, key

NAMES: tuple[str, ...] = Signals.__struct_fields__
DEPTH = 100
"""Candidates that are scored again. More than this gained nothing."""
_LEADERS = 50
_SHARPNESS = 4
_ADDED_IN_TITLE = 0.25
_MOST_VOTES = (np.log(1000), np.log(50))  # about what the most cited laws and articles get
_PENALTY_TITLES = np.array([key("벌칙"), key("과태료")])
_ASKS_FOR_PENALTY = re.compile(
    r"처벌|벌칙|벌금|과태료|징역|형량|제재|(?i:penalt|\bfine[sd]?\b|punish|\bjail|prison)"
)


class _Laws(NamedTuple):
    """By document, in the order of `layout.documents`."""

    is_statute: Mask
    family: Ints
    standing: Floats


def _laws(view: View) -> _Laws:
    documents = [held.document for held in view.layout.documents]
    numbers: dict[str, int] = {}
    votes = view.count_filed(np.array([key(each.id) ^ VOTE for each in documents], np.int64))
    return _Laws(
        np.array([each.kind == "statute" for each in documents], np.bool_),
        np.array([numbers.setdefault(family(each.id), len(numbers)) for each in documents], np.int64),
        np.log1p(votes) / _MOST_VOTES[0],
    )


def weights(view: View) -> Floats:
    return np.array(structs.astuple(view.settings.signals))


def measure(view: View, question: Question, rows: Ints, scores: Floats) -> Floats:
    """A line of signals for each row, in the order of `NAMES`. `scores` are the rows' BM25 scores."""
    signals = np.zeros((len(rows), len(NAMES)))
    title, adjacent, law, article, kin, cites, penalty = signals.T
    keys, strengths = question.clauses.keys, question.clauses.weights
    in_body, in_title, in_context = view.counts(rows, np.concatenate([keys, _PENALTY_TITLES]))
    present = ((in_body | in_title | in_context)[:, : len(keys)] > 0) * strengths
    title[:] = in_title[:, : len(keys)] @ _title_worth(question) / (view.title_lengths[rows] + 1)
    adjacent[:] = present[:, keys < BIGRAM_LIMIT].sum(axis=1) / (present.sum(axis=1) + 1e-9)

    laws, homes = view.derived(_laws), view.layout.homes(rows)
    if not (is_statute := laws.is_statute[homes]).any():
        return signals
    law[:] = laws.standing[homes] * is_statute
    article[:] = np.log1p(view.count_filed(view.layout.names[rows] ^ VOTE)) / _MOST_VOTES[1] * is_statute
    leaders, pull = _leaders(view, question, rows, scores)
    if len(leaders):
        by_family = np.bincount(laws.family[view.layout.homes(leaders)], pull, len(laws.family))
        others = by_family[laws.family[homes]] - _of(rows, leaders, pull)
        kin[:] = np.sqrt(np.maximum(others, 0) / pull.sum()) * is_statute
        citers, cited = view.filed_under(rows)
        theirs = _of(cited, view.layout.names[leaders], pull) * (cited != view.layout.names[rows][citers])
        np.maximum.at(cites, citers, theirs * is_statute[citers])
    if _ASKS_FOR_PENALTY.search(question.operators.text):
        penalty[:] = in_title[:, len(keys) :].any(axis=1) * is_statute * (1 + cites) / 2
    return signals


def _title_worth(question: Question) -> Floats:
    """By clause. A term counts once, and less if expansion added it."""
    keys = question.clauses.keys.tolist()
    worth = np.zeros(len(keys))
    worth[list({term: at for at, term in reversed(list(enumerate(keys)))}.values())] = 1
    for added in question.groups.values():
        worth[added] *= _ADDED_IN_TITLE
    return worth


def _leaders(view: View, question: Question, rows: Ints, scores: Floats) -> tuple[Ints, Floats]:
    """The best matches and their pull, from 1 down. They ignore the filter, so that it changes no score."""
    if not question.unfiltered:
        rows, scores = view.candidates(question.clauses, _LEADERS, view.main)
    if not len(rows):
        return rows, scores
    order = np.argsort(-scores)
    order = order[scores[order] >= scores[order[:_LEADERS][-1]]]
    return rows[order], (scores[order] / scores[order[0]]) ** _SHARPNESS


def _of(wanted: Ints, keys: Ints, values: Floats) -> Floats:
    """The value of each wanted key, or 0."""
    order = keys.argsort()
    places = order[np.minimum(keys[order].searchsorted(wanted), len(keys) - 1)]
    found: Floats = values[places] * (keys[places] == wanted)
    return found
