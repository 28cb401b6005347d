"""The truncated SVD behind LSA: fitting it, keeping it, and knowing when it is too old."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct, msgpack
from numpy.typing import NDArray

from danseo.arrays import Ints, Small
from danseo.progress import progress_bar
from danseo.store import cache
from danseo.store.part import Part
from danseo.store.postings import field_weights
from danseo.store.rows import TERM_SHIFT, frequency_table
from danseo.store.view import View
from danseo.text.keys import BIGRAM_LIMIT

Vectors: TypeAlias = NDArray[np.float32]

ALWAYS_REFIT = 1000
"""Up to this many rows a fit is so quick that nothing is folded in."""
MOST_DRIFT = 0.1
"""A refit is due once the rows added and removed come to this share of those fitted."""
_MOST_TERMS = 200_000
_SEED = 0
_STEPS_PER_DIMENSION = 4  # roughly what ARPACK takes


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


_HEADER_BYTES = 128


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
        dimensions, idf = view.settings.lsa_dimensions, view.smooth_idf(keys).astype(np.float32)
        steps = _STEPS_PER_DIMENSION * dimensions
        with progress_bar("Fitting LSA", steps, "step", progress) as advance:
            axes = _axes(_matrix(view, keys, idf), dimensions, steps, advance) * idf[:, None]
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


def _matrix(view: View, keys: Ints, idf: Vectors) -> Any:
    """The main rows' unit TF-IDF vectors, in an order that does not depend on the order of indexing."""
    from scipy import sparse

    stacked = sparse.vstack([_counts(view, part, keys) for part in view.parts if not part.aside], "csr")
    matrix = stacked[view.layout.names[view.main].argsort(kind="stable")]
    matrix.data *= idf[matrix.indices]
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def _counts(view: View, part: Part, keys: Ints) -> Any:
    from scipy import sparse

    starts, entries = part.inverted.entries
    columns = places(keys, part.inverted.postings.keys)[entries >> TERM_SHIFT]
    kept = np.flatnonzero(columns >= 0)
    frequency = frequency_table(field_weights(view.settings)).astype(np.float32)
    arrays = (
        frequency[entries[kept].astype(np.uint8)],
        columns[kept],
        kept.searchsorted(starts).astype(np.int32),
    )
    counts = sparse.csr_array(arrays, shape=(len(part.segment), len(keys)))[np.flatnonzero(part.live)]
    counts.sum_duplicates()
    return counts


def _axes(matrix: Any, dimensions: int, steps: int, advance: Callable[[int], object]) -> Vectors:
    """The leading right singular vectors, as columns."""
    from scipy.sparse.linalg import LinearOperator, svds

    left = steps

    def times(vector: Vectors) -> Any:
        nonlocal left
        if left > 1:
            left -= 1
            advance(1)
        return matrix @ vector

    if min(matrix.shape) <= 2 * dimensions:  # ARPACK needs twice as many vectors as it finds
        _, values, axes = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        back = matrix.T.dot
        operator = LinearOperator(matrix.shape, times, back, matrix.dot, np.float32, back)
        start = np.random.default_rng(_SEED).standard_normal(min(matrix.shape), np.float32)
        _, values, axes = svds(operator, dimensions, v0=start, return_singular_vectors="vh")
    advance(left)
    # Past the matrix's rank the axes are arbitrary.
    leading = np.argsort(-values, kind="stable")[:dimensions]
    kept: Vectors = axes[leading[values[leading] > 1e-3 * values.max()]].T
    return kept
