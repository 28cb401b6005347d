"""The exact top k of one segment.

Impacts add up to an upper bound on every row's score: rare terms first, then the common ones, and those
only in blocks of rows that can still reach the k-th score found so far. Only rows whose bound reaches that
score are scored, from their own term counts. So rounding and skipping change the time, never the result.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from danseo.arrays import Bytes, Floats, Ints, Packed
from danseo.jit import inner, kernel
from danseo.store.plan import Plan, plan, score_row
from danseo.store.postings import BLOCK, FULL, ROW_SHIFT, Postings
from danseo.store.simd import add_impacts, peak, prefetch, reaching

_Bounds = NDArray[np.uint16]
_CEILING = 65535
_ROW = (1 << 24) - 1
_AHEAD = 24


class _Field(NamedTuple):
    """The rows that are still in the race."""

    bounds: _Bounds
    waiting: Ints
    """A bit for each eligible row that has not been scored."""
    blocks: Packed
    """Those that can still reach the top k come first."""
    peaks: _Bounds
    """By block: the greatest bound of a waiting row."""
    rests: _Bounds
    """By block: the most that the terms not yet in `bounds` can add."""


@inner
def _scaled(impact: int, step: int) -> int:
    """What `add_impacts` adds."""
    return (impact * step >> 8) + (impact > 0)


@inner
def _bound_sparse(
    postings: Postings, query: Plan, unit: float, field: _Field, common: Ints, steps: Ints
) -> int:
    """Add the rare terms to the bounds. List the common ones, heaviest first, and return their number."""
    bounds, size = field.bounds, 0
    for term in query.terms:
        prefetch(postings.sparse, postings.term_starts[term])
    for term, weight in zip(query.terms, query.totals):  # noqa: B905
        if weight == 0:
            continue
        step = int(weight * unit) + 1
        if term >= len(postings.dense):
            for posting in postings.sparse[postings.term_starts[term] : postings.term_starts[term + 1]]:
                bounds[np.uint64(posting >> ROW_SHIFT)] += ((posting & FULL) * step >> 8) + 1
            continue
        tops = postings.block_peaks[term]
        for start in range(0, len(field.rests), BLOCK):
            add_impacts(field.rests, tops, start, step)
        at = size
        while at > 0 and steps[at - 1] < step:
            common[at], steps[at] = common[at - 1], steps[at - 1]
            at -= 1
        common[at], steps[at] = term, step
        size += 1
    return size


@inner
def _bound_dense(
    impacts: Bytes, tops: Bytes, step: int, field: _Field, live: int, least: int, work: Packed
) -> int:
    """Add one common term in the blocks that can reach `least`, and return how many they are."""
    bounds, waiting, blocks, peaks, rests = field
    kept = size = 0
    for block in blocks[:live]:
        stays = peaks[block] + rests[block] >= least
        blocks[np.uint64(kept)] = work[np.uint64(size)] = block
        kept += stays
        size += stays & (tops[block] > 0)
    for at, block in enumerate(work[:size]):
        prefetch(impacts, work[np.uint64(min(at + _AHEAD, size - 1))] * BLOCK)
        add_impacts(bounds, impacts, block * BLOCK, step)
        peaks[block] = peak(bounds, block * BLOCK, waiting[block])
        rests[block] -= _scaled(tops[block], step)
    return kept


@kernel
def _bound_cosines(postings: Postings, query: Plan, norms: Floats, slack: float, bounds: _Bounds) -> None:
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
def _pick(field: _Field, live: int, least: int, heap: Floats, rows: Packed) -> int:
    """List the waiting rows whose bounds reach `least`: as many as fit `heap`, or all if none do."""
    bounds, waiting, blocks, peaks, _ = field
    k, size = len(heap), 0
    for at in range(k):
        heap[at] = 0
    for block in blocks[:live]:
        if peaks[block] >= least:
            bits = reaching(bounds, block * BLOCK, least) & waiting[block]
            while bits:
                row = block * BLOCK + trailing_zeros(bits)
                bits &= bits - 1
                if k == 0:
                    rows[size] = row
                    size += 1
                elif bounds[row] >= least:
                    _replace_least(heap, np.int64(bounds[row]) << 24 | row)
                    least = max(least, (int(heap[0]) >> 24) + 1)
    for packed in heap:
        if packed > 0:
            rows[size] = int(packed) & _ROW
            size += 1
    return size


@kernel
def top(
    postings: Postings,
    norms: Floats,
    frequency: Floats,
    slack: float,
    eligible: Ints,
    keys: Ints,
    weights: Floats,
    opens: Bytes,
    cosine: bool,
    scopes: Ints,
    k: int,
    floor: float,
    base: int,
) -> tuple[Ints, Floats]:
    """The first rows, counted from `base`, and scores of the top k passages not under `floor`, with all ties.

    `slack` is the most by which tf / norm (for a cosine, tf) can exceed what the impacts were made from.
    """
    query, live = plan(postings, keys, weights), len(eligible)
    size, room = live * BLOCK, (live + BLOCK - 1) // BLOCK * BLOCK
    shorts = np.empty(size + 2 * room + BLOCK, np.uint16)
    for at in range(len(shorts)):
        shorts[at] = 0
    shorts = shorts[-np.int64(shorts.ctypes.data) % 64 // 2 :]  # a block then lies in whole cache lines
    rests = shorts[size + room : size + 2 * room]
    field = _Field(shorts[:size], np.empty(live, np.int64), np.empty(live, np.uint32), shorts[size:], rests)

    common, steps = np.empty(len(query.terms), np.int64), np.empty(len(query.terms), np.int64)
    scale, commons = float(_CEILING), 0
    if cosine:
        _bound_cosines(postings, query, norms, slack, field.bounds)
    else:
        most = 1e-9
        for weight in query.totals:
            most += weight * slack
        scale = (_CEILING - 300 - 2 * len(keys)) / most
        commons = _bound_sparse(postings, query, slack * scale * 256 / FULL, field, common, steps)
    live = 0
    for block, bits in enumerate(eligible):
        field.waiting[block], field.blocks[live] = bits, block
        field.peaks[block] = peak(field.bounds, block * BLOCK, bits)
        live += bits != 0

    best, heap, tfs = (
        np.empty(k, np.float64),
        np.empty(k, np.float64),
        np.empty(len(query.terms) + 1, np.float64),
    )
    for at in range(k):
        best[at] = floor
    batch, rows, scores = np.empty(size + 1, np.uint32), np.empty(size, np.int32), np.empty(size, np.float64)
    passages, found, least = postings.passages, 0, max(int(min(floor * scale, _CEILING)), 1)
    # Score the likeliest rows after the rare terms, again after all terms, and then whatever is left.
    for turn in range(commons == 0, 3):
        for at in range(commons if turn == 1 else 0):
            term = common[at]
            live = _bound_dense(
                postings.dense[term], postings.block_peaks[term], steps[at], field, live, least, batch
            )
        picked = batch[: _pick(field, live, least if turn else 1, heap[: k * (turn < 2)], batch)]
        for candidate in picked[: 2 * k]:
            for at in range(0, 96, 16):  # the first lines of its entries
                prefetch(postings.entries, postings.row_starts[candidate] + at)
            prefetch(passages, candidate)
            prefetch(norms, candidate)
        for candidate in picked:
            block = candidate // BLOCK
            if (
                not field.waiting[block] >> candidate % BLOCK & 1
                or field.bounds[candidate] + rests[block] < least
            ):
                continue
            first = candidate + 0  # as a signed number
            while first > 0 and passages[first - 1] == passages[first]:
                first -= 1
            row, score = first, 0.0
            while row < len(passages) and passages[row] == passages[first]:
                piece = score_row(
                    postings, row, query, weights, opens, scopes, frequency, 1.0 - cosine, norms[row], tfs
                )
                score = max(score, piece)
                field.waiting[row // BLOCK] &= ~(1 << row % BLOCK)
                row += 1
            if score > 0 and score >= best[0]:
                _replace_least(best, score)
                least = max(int(min(best[0] * scale, _CEILING)), 1)
                rows[found], scores[found] = first, score
                found += 1

    top_rows, top_scores, kept = np.empty(found, np.int64), np.empty(found, np.float64), 0
    for at in range(found):
        top_rows[kept], top_scores[kept] = base + rows[at], scores[at]
        kept += scores[at] >= best[0]
    return top_rows[:kept], top_scores[:kept]
