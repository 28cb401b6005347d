"""Runs the stages that need a model: rewrite, fuse, rerank."""

from math import exp

import numpy as np

from danseo.search import fusion, rerank
from danseo.search.fusion import NOTHING, Scores
from danseo.search.question import Question, Trace
from danseo.search.ranking import CITED, Ranked, cited, led_by
from danseo.search.request import EMBEDDED
from danseo.settings import require_offered
from danseo.store.view import Ranking, View


def begin(view: View, question: Question, trace: Trace) -> list[str]:
    """The generated queries to search for as well. Nothing is sent for a request that will be refused."""
    request, text = question.request, question.operators.text
    if request.method in EMBEDDED:
        require_offered(view.settings, "dense")
    if request.rerank:
        require_offered(view.settings, "rerank")
    if not request.rewrite:
        return []
    from danseo.search.rewrite import rewrites

    trace.generated = rewrites(view, text, request.rewrite, trace.cost)
    kept = [each.text for each in trace.generated if not each.dropped]
    if not kept:
        trace.notes.append("The model gave no usable query, so only the original was searched for.")
    return kept


def order(view: View, question: Question, k: int, others: list[Question], trace: Trace) -> Ranked:
    request, settings = question.request, view.settings.models
    depth = max(k, settings.rerank_candidates * request.rerank)
    trace.keys.update(*(other.clauses.keys.tolist() for other in others))
    found = (
        fusion.with_rewrites(view, question, others, depth)
        if others
        else fusion.scores(view, question, depth)
    )
    trace.cost.candidates = len(found)
    if request.rerank and found:
        found |= _reranked(view, question, found, trace)
    ranking = _best(view, found, k)
    if request.method in ("auto", "hybrid") and (articles := cited(view, question)):
        most = fusion.best(view, question) * exp(settings.rerank_weight * request.rerank)
        ranking = led_by(view, articles, ranking, most)[:k]
    reached = [(score, row, found.get(row, NOTHING)) for score, _, row in ranking]
    return Ranked(
        ranking, {row: own.plus(CITED, score - own.score).boosts for score, row, own in reached}, []
    )


def _best(view: View, found: Scores, k: int) -> Ranking:
    return view.ranking(np.array(list(found), np.int64), np.array([each.score for each in found.values()]), k)


def _reranked(view: View, question: Question, found: Scores, trace: Trace) -> Scores:
    settings, keys = view.settings.models, trace.keys.union(question.clauses.keys.tolist())
    rows = [row for _, _, row in _best(view, found, settings.rerank_candidates)]
    texts = [rerank.excerpt(passage, keys, settings.rerank_characters) for passage in view.passages(rows)]
    trace.reranked = dict(
        zip(rows, rerank.logits(settings, question.operators.text, texts, trace.cost), strict=True)
    )
    return {
        row: found[row].plus("reranker", abs(found[row].score) * rerank.gain(settings, logit))
        for row, logit in trace.reranked.items()
    }
