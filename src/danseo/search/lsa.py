"""Latent semantic analysis: passages and queries as unit vectors in a truncated SVD of the TF-IDF matrix.

Every passage is projected from its stored term counts, so one that is newer than the fit is folded in
by the same code as the rest.
"""

from threading import RLock

import numpy as np

from danseo.arrays import Floats, Ints, Mask, Packed, Small, Vectors
from danseo.jit import kernel
from danseo.search.lexical import bm25_idf
from danseo.search.lsa_fit import Fit, fitted, places, recipe
from danseo.store import cache
from danseo.store.postings import field_weights
from danseo.store.query import SCOPE_SHIFT, Clauses
from danseo.store.rows import TERM_SHIFT, frequency_table
from danseo.store.view import View
from danseo.text.keys import BIGRAM_LIMIT

_NOISE = 1e-4
"""A cosine or a length below this is rounding error."""


def candidates(
    view: View, query: Clauses, k: int, eligible: Mask, progress: bool = False
) -> tuple[Ints, Floats]:
    """The rows and cosines of the k best eligible passages and all that tie with the last, in no order.

    A passage matches if its cosine is positive or it has a term of the query. It scores as its best piece.
    """
    space = view.derived(_Space)
    fit = space.fit(view, progress)
    # One direction serves every passage, so terms that count only within some documents are left out.
    used = (query.keys >= BIGRAM_LIMIT) & (query.opens >> SCOPE_SHIFT == 0)
    query = Clauses(query.keys[used], query.weights[used], query.opens[used], query.cosine)
    direction = _direction(view, fit, query)
    cosines = np.zeros(view.layout.size, np.float32)
    shelves = [space.shelf(view, fit, aside=False)]
    if (eligible & ~view.main).any():
        shelves.append(space.shelf(view, fit, aside=True))
    for rows, table in shelves:
        cosines[rows] = table @ direction

    matching = eligible & (cosines > _NOISE)
    if np.count_nonzero(matching & view.layout.leading) < k:
        matching |= eligible & view.having(query.keys.tolist())
    rows = np.flatnonzero(matching)
    firsts, best = _best_pieces(view, rows, cosines[rows].astype(np.float64))
    if len(firsts) > k:
        rows = rows[cosines[rows] >= np.partition(best, -k)[-k] - _NOISE]

    # BLAS rounds a row's product by its place in the table, and equal passages must tie.
    exact = np.zeros(len(rows))
    for held, table in shelves:
        inside = np.isin(rows, held, kind="table")
        exact[inside] = (table[held.searchsorted(rows[inside])] * direction.astype(np.float64)).sum(axis=1)
    firsts, best = _best_pieces(view, rows, exact.clip(-1, 1))
    kept = best >= (np.partition(best, -k)[-k] if len(best) > k else -1)
    return firsts[kept], best[kept]


def vectors(view: View, rows: Ints, progress: bool = False) -> Vectors:
    """A unit vector for each of these passages, or zeros for one that has no fitted term."""
    space = view.derived(_Space)
    return space.project(view, space.fit(view, progress), rows, whole=True)


class _Space:
    """What a view holds of LSA. Each piece is made on first need, by one thread."""

    def __init__(self, view: View) -> None:
        self._lock = RLock()
        self._fit: Fit | None = None
        self._columns: dict[int, Small] = {}
        self._shelves: dict[bool, tuple[Ints, Vectors]] = {}
        self._frequency = frequency_table(field_weights(view.settings)).astype(np.float32)

    def fit(self, view: View, progress: bool) -> Fit:
        with self._lock:
            self._fit = self._fit or fitted(view, progress)
            return self._fit

    def shelf(self, view: View, fit: Fit, aside: bool) -> tuple[Ints, Vectors]:
        """The main rows, or the other live ones, and their vectors."""
        with self._lock:
            if aside not in self._shelves:
                rows = np.flatnonzero(view.live & ~view.main if aside else view.main)
                path = cache.location(view, "lsa-aside" if aside else "lsa-main")
                stamp = f"{recipe(view)} {fit.origin} {cache.fingerprint(view)}"
                if (kept := cache.read(path, stamp)) is None:
                    kept = self.project(view, fit, rows, whole=False).reshape(-1).view(np.uint8).data
                    cache.write(path, [kept], stamp)
                table = np.frombuffer(kept, np.float32).reshape(len(rows), fit.axes.shape[1])
                self._shelves[aside] = rows, table
            return self._shelves[aside]

    def project(self, view: View, fit: Fit, rows: Ints, whole: bool) -> Vectors:
        """The vectors of rows or, with `whole`, of the passages that start at them."""
        found = np.zeros((len(rows), fit.axes.shape[1]), np.float32)
        for part, inside in view.split(rows):
            if part.base not in self._columns:
                self._columns[part.base] = places(fit.keys, part.inverted.postings.keys)
            arrays = *part.inverted.entries, part.segment.passages, self._columns[part.base]
            _project(*arrays, self._frequency, fit.axes, rows - part.base, inside, whole, found)
        return found


@kernel
def _project(
    starts: Ints,
    entries: Packed,
    passages: Ints,
    columns: Small,
    frequency: Vectors,
    axes: Vectors,
    rows: Ints,
    inside: Ints,
    whole: bool,
    found: Vectors,
) -> None:
    for n in inside:
        vector, first, stop = found[n], rows[n], rows[n] + 1
        while whole and stop < len(passages) and passages[stop] == passages[first]:
            stop += 1
        for entry in entries[starts[first] : starts[stop]]:
            column = columns[entry >> TERM_SHIFT]
            if column >= 0:
                tf, axis = frequency[entry & 0xFF], axes[column]
                for at in range(len(vector)):
                    vector[at] += tf * axis[at]
        square = 0.0
        for value in vector:
            square += value * value
        scale = square**-0.5 if square > _NOISE**2 else 0.0
        for at in range(len(vector)):
            vector[at] *= scale


def _direction(view: View, fit: Fit, query: Clauses) -> Vectors:
    # The clauses carry the view's IDF, and the axes the fit's.
    idf = view.smooth_idf(query.keys) ** 2 if query.cosine else bm25_idf(view, query.keys)
    columns = places(fit.keys, query.keys)
    known = (columns >= 0) & (view.frequencies(query.keys) > 0)
    weights = (query.weights / idf)[known]
    vector = weights @ fit.axes[columns[known]]
    length = np.linalg.norm(vector)
    return np.asarray(vector / length if length > _NOISE * weights.sum() else 0 * vector, np.float32)


def _best_pieces(view: View, rows: Ints, scores: Floats) -> tuple[Ints, Floats]:
    """The first row and the best score of each passage among ascending `rows`."""
    starts = np.flatnonzero(np.diff(view.layout.passages[rows], prepend=-1))
    return view.derived(_first_rows)[rows[starts]], np.maximum.reduceat(scores, starts)


def _first_rows(view: View) -> Ints:
    return np.maximum.accumulate(np.where(view.layout.leading, np.arange(view.layout.size), 0))
