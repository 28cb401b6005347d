"""Runs a request: filter, score, and dress the hits."""

from msgspec import structs

from danseo.search import filters, lexical, operators
from danseo.search.conditions import conditions
from danseo.search.explain import shares
from danseo.search.notes import notes, value_counts
from danseo.search.question import Question
from danseo.search.request import Request
from danseo.search.results import Hit, Results
from danseo.store.view import Ranking, View
from danseo.text.highlight import highlights

_BATCH = 32


def prepare(view: View, request: Request) -> Question:
    parsed = operators.parse(request.query, literal=not request.operators)
    where = conditions(request.where)
    eligible = filters.eligible(view, parsed.text, where)
    if parsed.present:
        eligible = operators.narrow(view, parsed, eligible)
    terms = lexical.emphasis(parsed.text, view.settings)
    return Question(request, parsed, where, eligible, lexical.clauses(view, terms, request.method == "tfidf"))


def rank(view: View, question: Question) -> Ranking:
    k = question.request.k
    if not (question.operators.required or question.operators.excluded_phrases):
        return _top(view, question, k)
    phrases, passed, checked, depth = operators.Phrases(question.operators), [], 0, 4 * k
    while True:
        ranking = _top(view, question, depth)
        for at in range(checked, len(ranking), _BATCH):
            batch = ranking[at : at + _BATCH]
            passages = view.passages([row for _, _, row in batch])
            passed += [hit for hit, passage in zip(batch, passages, strict=True) if phrases.allow(passage)]
            if len(passed) >= k:
                return passed[:k]
        if len(ranking) < depth:
            return passed
        checked, depth = depth, 8 * depth


def _top(view: View, question: Question, k: int) -> Ranking:
    return view.ranking(*view.candidates(question.clauses, k, question.eligible), k)


def search(view: View, request: Request) -> Results:
    question = prepare(view, request)
    ranking = rank(view, question)
    keys = set(question.clauses.keys.tolist())
    passages = view.passages([row for _, _, row in ranking])
    hits = [
        Hit(**structs.asdict(passage), score=score, highlights=highlights(passage.text, keys))
        for passage, (score, _, _) in zip(passages, ranking, strict=True)
    ]
    if request.explain:
        for hit, parts in zip(hits, shares(view, question, ranking), strict=True):
            hit.explain = parts
    return Results(request.query, hits, [], notes(view, question, ranking), value_counts(view, question))
