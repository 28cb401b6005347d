"""The exact top k of one segment.

Impacts add up to an upper bound on every row's score: rare terms first, then the common ones, and those
only in blocks of rows that can still reach the k-th score found so far. Only rows whose bound reaches that
score are scored, from their own term counts. So rounding and skipping change the time, never the result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from danseo.arrays import Bytes, Floats, Ints, Mask, Small
from danseo.jit import inner, kernel
from danseo.store.postings import BLOCK, FULL, ROW_SHIFT, Postings
from danseo.store.query import GROUP, SAME
from danseo.store.rows import TERM_SHIFT
from danseo.store.simd import add_impacts, peak
from danseo.store.table import probe

_Bounds = NDArray[np.uint16]
_CEILING = 65535
_ROW = (1 << 24) - 1


class _Plan(NamedTuple):
    """A query in one segment's term numbers."""

    slots: Small
    terms: Ints
    """The distinct terms that the segment has."""
    totals: Floats
    """The weight of each, over all clauses."""
    places: Small
    """For each clause, its place in `terms`, or one past the end."""


@kernel
def add_frequencies(slots: Small, known: Ints, frequencies: Small, keys: Ints, totals: Floats) -> None:
    for at in range(len(keys)):
        term = slots[probe(slots, known, keys[at])]
        if term >= 0:
            totals[at] += frequencies[term]


@inner
def plan(postings: Postings, keys: Ints, weights: Floats) -> _Plan:
    room = 256
    while room < 16 * len(keys):  # mostly empty, since nearly every look-up misses
        room *= 2
    slots, places = np.empty(room, np.int32), np.empty(len(keys), np.int32)
    terms, totals = np.empty(len(keys), np.int64), np.empty(len(keys), np.float64)
    for slot in range(room):
        slots[slot] = -1
    size = 0
    for at in range(len(keys)):
        term = postings.slots[probe(postings.slots, postings.keys, keys[at])]
        places[at] = len(keys)
        if term >= 0:
            slot = probe(slots, terms, term)
            if slots[slot] < 0:
                slots[slot], terms[size], totals[size] = size, term, 0
                size += 1
            places[at] = slots[slot]
            totals[slots[slot]] += weights[at]
    return _Plan(slots, terms[:size], totals[:size], places)


@inner
def _add_sparse(postings: Postings, term: int, weight: int, bounds: _Bounds) -> None:
    for posting in postings.sparse[postings.term_starts[term] : postings.term_starts[term + 1]]:
        bounds[np.uint64(posting >> ROW_SHIFT)] += ((posting & FULL) * weight >> 8) + 1


@inner
def _bound_cosines(postings: Postings, query: _Plan, norms: Floats, slack: float, bounds: _Bounds) -> None:
    """Turn impacts back into the greatest term frequencies that they can stand for."""
    odds, sums = np.empty(FULL + 1, np.float64), np.empty(len(bounds), np.float64)
    for impact in range(FULL + 1):
        odds[impact] = impact / (FULL - impact + 1e-12)
    for row in range(len(sums)):
        sums[row] = 0
    for term, weight in zip(query.terms, query.totals):  # noqa: B905
        if term < len(postings.dense):
            for row, impact in enumerate(postings.dense[term]):
                sums[row] += weight * odds[impact]
        for posting in postings.sparse[postings.term_starts[term] : postings.term_starts[term + 1]]:
            sums[posting >> ROW_SHIFT] += weight * odds[posting & FULL]
    for row in range(len(norms)):
        if sums[row] > 0:
            bounds[row] = min(sums[row] * slack * postings.norms[row] / norms[row] * _CEILING + 1, _CEILING)


@inner
def _replace_least(heap: Floats, value: float) -> None:
    at, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= value:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = value


@inner
def _likeliest(bounds: _Bounds, waiting: Mask, blocks: Small, peaks: Small, k: int, rows: Small) -> int:
    """Put the k waiting rows with the greatest bounds in `rows`, and return how many there are."""
    heap = np.empty(k, np.float64)
    for at in range(k):
        heap[at] = _ROW
    least = 0
    for at, start in enumerate(blocks):
        if peaks[at] > least:
            for row in range(start, start + BLOCK):
                if bounds[row] > least and waiting[row]:
                    _replace_least(heap, bounds[row] << 24 | row)
                    least = int(heap[0]) >> 24
    size = 0
    for packed in heap:
        if packed > _ROW:
            rows[size] = int(packed) & _ROW
            size += 1
    return size


@inner
def _reaching(bounds: _Bounds, blocks: Small, peaks: Small, least: int, rows: Small) -> int:
    size = 0
    for at, start in enumerate(blocks):
        if peaks[at] >= least:
            for row in range(start, start + BLOCK):
                rows[size] = row
                size += bounds[row] >= least
    return size


@inner
def _score(
    postings: Postings,
    row: int,
    query: _Plan,
    weights: Floats,
    opens: Bytes,
    frequency: Floats,
    saturation: float,
    norm: float,
    tfs: Floats,
) -> float:
    for place in range(len(query.terms)):
        tfs[place] = 0
    for entry in postings.entries[postings.row_starts[row] : postings.row_starts[row + 1]]:
        place = query.slots[probe(query.slots, query.terms, entry >> TERM_SHIFT)]
        if place >= 0:
            tfs[place] += frequency[entry & 0xFF]
    # Summed in the query's order, so that equal rows score exactly alike in any segment.
    total = group = alternative = 0.0
    for at in range(len(weights)):
        if opens[at] != SAME:
            group, alternative = max(group, alternative), 0.0
            if opens[at] == GROUP:
                total, group = total + group, 0.0
        tf = tfs[query.places[at]]
        alternative += weights[at] * (tf / (saturation * tf + norm))
    return total + max(group, alternative)


@kernel
def top(
    postings: Postings,
    norms: Floats,
    frequency: Floats,
    slack: float,
    eligible: Mask,
    keys: Ints,
    weights: Floats,
    opens: Bytes,
    cosine: bool,
    k: int,
    floor: float,
) -> tuple[Ints, Floats, int]:
    """The first rows and the scores of passages, and how many: the top k not under `floor`, with all ties.

    `slack` is the most by which tf / norm (for a cosine, tf) can exceed what the impacts were made from.
    """
    query = plan(postings, keys, weights)
    size = len(eligible)
    bounds, waiting = np.empty(size, np.uint16), eligible.copy()
    for row in range(size):
        bounds[row] = 0

    # The common terms, heaviest first, with weights in the units of `bounds`.
    common, steps = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    commons = rest = 0
    scale = float(_CEILING)
    if cosine:
        _bound_cosines(postings, query, norms, slack, bounds)
    else:
        most = 1e-9
        for weight in query.totals:
            most += weight * slack
        scale = (_CEILING - 300 - 2 * len(query.terms)) / most
        for term, weight in zip(query.terms, query.totals):  # noqa: B905
            step = int(weight * slack * scale * 256 / FULL) + 1
            if term >= len(postings.dense):
                _add_sparse(postings, term, step, bounds)
                continue
            at = commons
            while at > 0 and steps[at - 1] < step:
                common[at], steps[at] = common[at - 1], steps[at - 1]
                at -= 1
            common[at], steps[at] = term, step
            commons += 1
            rest += step

    live = size // BLOCK
    blocks, peaks = np.empty(live, np.int32), np.empty(live, np.int32)
    for at in range(live):
        blocks[at], peaks[at] = at * BLOCK, peak(bounds, waiting, at * BLOCK)

    best, tfs = np.empty(k, np.float64), np.empty(len(keys) + 1, np.float64)
    for at in range(k):
        best[at] = floor
    tfs[len(keys)] = 0
    batch, rows, scores = np.empty(size + 1, np.int32), np.empty(size, np.int64), np.empty(size, np.float64)
    passages, found, added = postings.passages, 0, 0
    # Score the likeliest rows after the rare terms, again after all terms, and then whatever is left.
    for turn in range(3):
        while turn == 1 and added < commons:
            impacts, step = postings.dense[common[added]], steps[added]
            added, rest, kept = added + 1, rest - step, 0
            least = int(min(best[0] * scale, _CEILING)) - rest
            for at in range(live):
                start = blocks[at]
                add_impacts(bounds, impacts, start, step)
                blocks[kept], peaks[kept] = start, peak(bounds, waiting, start)
                kept += peaks[kept] >= least
            live = kept
        if turn < 2:
            count = _likeliest(bounds, waiting, blocks[:live], peaks, k, batch)
        else:
            count = _reaching(
                bounds, blocks[:live], peaks, max(int(min(best[0] * scale, _CEILING)), 1), batch
            )
        for candidate in batch[:count]:
            if not waiting[candidate] or bounds[candidate] + rest < int(min(best[0] * scale, _CEILING)):
                continue
            first = int(candidate)
            while first > 0 and passages[first - 1] == passages[first]:
                first -= 1
            row, score = first, 0.0
            while row < len(passages) and passages[row] == passages[first]:
                piece = _score(postings, row, query, weights, opens, frequency, 1.0 - cosine, norms[row], tfs)
                score, waiting[row] = max(score, piece), False
                row += 1
            if score > 0 and score >= best[0]:
                _replace_least(best, score)
                rows[found], scores[found] = first, score
                found += 1

    kept = 0
    for at in range(found):
        rows[kept], scores[kept] = rows[at], scores[at]
        kept += scores[at] >= best[0]
    return rows, scores, kept
