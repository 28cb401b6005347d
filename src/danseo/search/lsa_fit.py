"""The fit behind LSA: making it, keeping it, and knowing when it is too old."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct, msgpack

from danseo.arrays import Floats, Ints, Packed, Small, Vectors
from danseo.jit import kernel
from danseo.search import svd
from danseo.store import cache
from danseo.store.postings import field_weights
from danseo.store.rows import TERM_SHIFT, frequency_table
from danseo.store.view import View
from danseo.text.keys import BIGRAM_LIMIT

ALWAYS_REFIT = 1000
"""Up to this many rows a fit is so quick that nothing is folded in."""
MOST_DRIFT = 0.1
"""A refit is due once the rows added and removed come to this share of those fitted."""
_MOST_TERMS = 200_000
_HEADER_BYTES = 128


class Fit(NamedTuple):
    keys: Ints
    """The terms, in ascending order."""
    axes: Vectors
    """For each term, its IDF times its place in the space. A text's vector is the sum over its terms."""
    rows: Ints
    """What was fitted, as `_signatures` gives it."""
    origin: str
    """The fingerprint of the view that was fitted."""


class _Header(Struct):
    terms: int
    dimensions: int
    rows: int
    origin: str


def fitted(view: View, progress: bool) -> Fit:
    """The fit on disk if it will still do, else a new one."""
    path, stamp = cache.location(view, "lsa"), recipe(view)
    if (kept := cache.read(path, stamp)) and not _is_due(view, fit := _decode(kept)):
        return fit
    fit = _fit(view, progress)
    header = msgpack.encode(_Header(len(fit.keys), fit.axes.shape[1], len(fit.rows), fit.origin))
    arrays = [array.tobytes() for array in (fit.keys, fit.rows, fit.axes)]
    cache.write(path, [(bytes([len(header)]) + header).ljust(_HEADER_BYTES), *arrays], stamp)
    return fit


def recipe(view: View) -> str:
    """The format and the settings that a fit depends on."""
    return f"1 {view.settings.lsa_dimensions} {field_weights(view.settings)}"


def places(known: Ints, keys: Ints) -> Small:
    """The place of each key among the ascending `known`, or -1."""
    found = np.full(len(keys), -1, np.int32)
    if len(known):
        words = np.flatnonzero(keys >= BIGRAM_LIMIT)
        at = known.searchsorted(keys[words]) % len(known)
        found[words] = np.where(known[at] == keys[words], at, -1)
    return found


def _decode(kept: memoryview) -> Fit:
    header = msgpack.decode(kept[1 : 1 + kept[0]], type=_Header)
    whole = np.frombuffer(kept, np.int64, header.terms + header.rows, _HEADER_BYTES)
    axes = np.frombuffer(kept[_HEADER_BYTES + whole.nbytes :], np.float32)
    keys, rows = np.split(whole, [header.terms])
    return Fit(keys, axes.reshape(header.terms, header.dimensions), rows, header.origin)


def _signatures(view: View) -> Ints:
    """A number for each main row, which changes when its passage is stored anew."""
    return (view.layout.names ^ view.layout.passages)[view.main]


def _is_due(view: View, fit: Fit) -> bool:
    if fit.origin == cache.fingerprint(view):
        return False
    if min(view.size, len(fit.rows)) <= ALWAYS_REFIT:
        return True
    now = _signatures(view)
    gone, new = (np.count_nonzero(~np.isin(a, b)) for a, b in ((fit.rows, now), (now, fit.rows)))
    # What is gone from a group's view may have been hidden from it, and then must leave no trace.
    return bool(gone and view.groups is not None) or bool(gone + new > MOST_DRIFT * len(fit.rows))


def _fit(view: View, progress: bool) -> Fit:
    keys, axes = _vocabulary(view), np.zeros((0, 1), np.float32)
    if len(keys):
        idf = view.smooth_idf(keys).astype(np.float32)
        axes = svd.axes(_matrix(view, keys, idf), view.settings.lsa_dimensions, progress) * idf[:, None]
    axes = np.ascontiguousarray(axes, np.float32)
    axes.flags.writeable = False  # as when it is read from disk, so that a kernel is compiled once
    return Fit(keys, axes, _signatures(view), cache.fingerprint(view))


def _vocabulary(view: View) -> Ints:
    """The commonest morphemes and stems. Bigrams would triple the cost to say the same again."""
    held = [part.inverted.postings.keys for part in view.parts if not part.aside]
    keys = np.concatenate([np.empty(0, np.int64), *held])
    keys = np.unique(keys[keys >= BIGRAM_LIMIT])
    frequencies = view.frequencies(keys)
    commonest = np.argsort(-frequencies, kind="stable")[:_MOST_TERMS]
    return np.sort(keys[commonest[frequencies[commonest] > 0]])


def _matrix(view: View, keys: Ints, idf: Vectors) -> svd.Sparse:
    """The main rows' unit TF-IDF vectors, in an order that does not depend on the order of indexing."""
    size, starts = int(view.frequencies(keys).sum()), np.zeros(view.size + 1, np.int64)
    order = view.layout.names[view.main].argsort(kind="stable")
    matrix = svd.Sparse(starts, np.empty(size, np.uint32), np.empty(size, np.float32), order, len(keys))
    frequency, done = frequency_table(field_weights(view.settings)), 0
    for part in view.parts:
        if not part.aside:
            rows, columns = np.flatnonzero(part.live), places(keys, part.inverted.postings.keys)
            _fill(*part.inverted.entries, rows, columns, frequency, idf, starts[done:], *matrix[1:3])
            done += len(rows)
    return matrix


@kernel
def _fill(
    entry_starts: Ints,
    entries: Packed,
    rows: Ints,
    term_columns: Small,
    frequency: Floats,
    idf: Vectors,
    starts: Ints,
    columns: Packed,
    values: Vectors,
) -> None:
    """Append a segment's `rows` to a sparse matrix, which so far ends at `starts[0]`."""
    end = starts[0]
    for n, row in enumerate(rows):
        previous = -1
        for at in range(entry_starts[row], entry_starts[row + 1]):
            column = term_columns[entries[at] >> TERM_SHIFT]
            if column >= 0:
                if column != previous:  # a large count takes several entries
                    columns[end], values[end], previous = column, 0, column
                    end += 1
                values[end - 1] += frequency[entries[at] & 0xFF] * idf[column]
        square = 0.0
        for at in range(starts[n], end):
            square += values[at] * values[at]
        for at in range(starts[n], end):
            values[at] /= square**0.5
        starts[n + 1] = end
