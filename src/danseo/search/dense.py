"""Ranks by the cosine of a query's and a passage's embeddings."""

import numpy as np

from danseo.arrays import Floats, Ints, Vectors
from danseo.inference.space import Space, space
from danseo.search.question import Question, Trace
from danseo.store.view import View


def candidates(view: View, question: Question, k: int) -> tuple[Ints, Floats]:
    """The rows and cosines of the k nearest eligible passages and all that tie with the last, in no order."""
    trace, text = question.trace or Trace(), question.operators.text
    found = space(view, view.main | question.eligible, question.request.progress)
    if not text.strip():
        return np.empty(0, np.int64), np.empty(0)
    is_generated = any(each.text == text and not each.dropped for each in trace.generated)
    if text not in trace.vectors:
        model, is_answer = found.embedding.model, is_generated and question.request.rewrite == "hyde"
        prompt = model.passage_prompt if is_answer else model.query_prompt
        trace.vectors[text] = found.embedding.embed([text], prompt, trace.cost)[0]
        if not is_generated:
            _note_lacking(found, question, trace)
    query, table = trace.vectors[text], found.table
    places, cosines = table.best(query, table.scan(query, question.eligible.take(found.rows)), k)
    if not is_generated:
        trace.cosines.update(zip(found.rows[places].tolist(), cosines.tolist(), strict=True))
    return found.rows[places], cosines


def _note_lacking(found: Space, question: Question, trace: Trace) -> None:
    if count := len(found.lacking(question.eligible)):
        trace.notes.append(f"Passages without a vector until `danseo embed` is run: {count:,}.")


def vectors(view: View, rows: Ints, progress: bool) -> Vectors:
    """A unit vector for each of these passages, or zeros for one that a server has none for."""
    wanted = np.zeros(view.layout.size, np.bool_)
    wanted[rows] = True
    found = space(view, wanted, progress)
    return found.table.means(found.rows.searchsorted(rows))
