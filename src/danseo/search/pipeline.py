"""Runs a request: expand, filter, rank, and dress the hits."""

from msgspec import structs

from danseo.search import filters, lexical, operators
from danseo.search.conditions import conditions
from danseo.search.conflict import conflicts
from danseo.search.expand import expand
from danseo.search.explain import shares
from danseo.search.notes import notes, value_counts
from danseo.search.question import Question
from danseo.search.ranking import ranked
from danseo.search.request import Request
from danseo.search.results import Hit, Results
from danseo.search.suggest import suggestions
from danseo.store.view import Ranking, View
from danseo.text.highlight import highlights


def prepare(view: View, request: Request) -> Question:
    parsed = operators.parse(request.query, literal=not request.operators)
    where = conditions(request.where)
    eligible = filters.eligible(view, parsed.text, where)
    if parsed.present:
        eligible = operators.narrow(view, parsed, eligible)
    own = lexical.plain(parsed.text, view.settings, cosine=request.method in ("tfidf", "lsa"))
    clauses, fired, groups = (
        expand(view, parsed.text, own, request.without) if request.expand else (own, [], {})
    )
    unfiltered = eligible is view.main and not parsed.present
    return Question(
        request, parsed, where, eligible, unfiltered, lexical.weighed(view, clauses), fired, groups
    )


def rank(view: View, question: Question) -> Ranking:
    return ranked(view, question).ranking


def search(view: View, request: Request) -> Results:
    question = prepare(view, request)
    ranking, boosts, picks = structs.astuple(ranked(view, question))
    keys, rows = set(question.clauses.keys.tolist()), [row for _, _, row in ranking]
    passages = view.passages(rows)
    hits = [
        Hit(
            **structs.asdict(passage),
            score=score,
            highlights=highlights(passage.text, keys),
            conflict=conflict,
        )
        for passage, (score, _, _), conflict in zip(
            passages, ranking, conflicts(view, passages, rows), strict=True
        )
    ]
    for hit, (place, value) in zip(hits, picks, strict=False):
        hit.base_rank, hit.mmr = place + 1, value
    if request.explain:
        for hit, parts in zip(hits, shares(view, question, ranking, boosts), strict=True):
            hit.explain = parts
    return Results(
        request.query,
        hits,
        question.fired,
        notes(view, question, ranking),
        suggestions(view, question),
        value_counts(view, question),
    )
