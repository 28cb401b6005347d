"""A segment: one write-once file of flat arrays, read through a memory map."""

import mmap
import os
from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from danseo.arrays import Small
from danseo.errors import StoreError
from danseo.settings import Settings
from danseo.store import catalogue
from danseo.store.catalogue import Catalogue, blob
from danseo.store.postings import Postings, field_weights, invert
from danseo.store.rows import Ragged, Rows

SUFFIX = ".seg"
_ALIGN = 64
_TRAILER = 8


class _Contents(msgspec.Struct):
    weights: tuple[float, float, float]
    """The field weights behind the impacts."""
    arrays: dict[str, tuple[str, tuple[int, ...], int]]
    """Type, shape and offset."""


def _arrays(rows: Rows, settings: Settings) -> dict[str, NDArray[Any]]:
    postings, frequencies, lengths = invert(rows, settings)
    spellings = (rows.spellings.get(term, "") for term in postings.keys.tolist())
    return {
        **postings._asdict(),
        **catalogue.arrays(rows.passages, rows.ids, rows.facets, rows.cites, lengths),
        "frequencies": frequencies,
        "spellings": blob("\n".join(spellings).encode()),
    }


def write(path: Path, rows: Rows, settings: Settings) -> str:
    """Write `rows` to disk for good, and return the file's checksum."""
    contents, chunks, offset = _Contents(field_weights(settings), {}), [], 0
    for name, array in _arrays(rows, settings).items():
        contents.arrays[name] = (array.dtype.str, array.shape, offset)
        chunks += [array.reshape(-1).view(np.uint8), np.zeros(-array.nbytes % _ALIGN, np.uint8)]
        offset += array.nbytes + len(chunks[-1])
    checksum = xxh3_64()
    with path.open("xb") as file:
        ending = msgspec.msgpack.encode(contents) + offset.to_bytes(_TRAILER, "little")
        for chunk in chain(chunks, [blob(ending)]):
            checksum.update(chunk.data)
            file.write(chunk.data)
        file.flush()
        os.fsync(file.fileno())
    return checksum.hexdigest()


def in_memory(rows: Rows, settings: Settings) -> "Segment":
    return Segment(_arrays(rows, settings), field_weights(settings))


class Segment(Catalogue):
    def __init__(self, arrays: Mapping[str, NDArray[Any]], weights: tuple[float, float, float]) -> None:
        super().__init__(arrays)
        self.postings = Postings(*(arrays[name] for name in Postings._fields))
        self.frequencies: Small = arrays["frequencies"]
        self.weights = weights
        self.entries = Ragged(self.postings.row_starts, self.postings.entries)

    def inverted(self) -> "Segment":
        return self

    def signature(self) -> bytes:
        return self.postings.keys.tobytes() + self.frequencies.tobytes()

    @cached_property
    def spellings(self) -> list[str]:
        """By term number. A bigram has none."""
        return self._arrays["spellings"].tobytes().decode().split("\n")

    def rows(self) -> Rows:
        facets = list(map(msgspec.msgpack.encode, self.facets))
        return Rows(
            self.postings.keys,
            dict(zip(self.postings.keys.tolist(), self.spellings, strict=False)),
            self.entries,
            self.cites,
            self.postings.passages,
            self.ids(range(len(self))),
            [facets[number] for number in self.facet.tolist()],
        )


class SegmentFile(Segment):
    def __init__(self, path: Path, size: int) -> None:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size != size:
                raise StoreError(f"{path.name} is damaged: it has changed size. Run `danseo check --repair`.")
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        try:
            start = int.from_bytes(self._map[-_TRAILER:], "little")
            contents = msgspec.msgpack.decode(self._map[start:-_TRAILER], type=_Contents)
            arrays: dict[str, NDArray[Any]] = {
                name: np.ndarray(shape, kind, self._map, offset)
                for name, (kind, shape, offset) in contents.arrays.items()
            }
            super().__init__(arrays, contents.weights)
        except (msgspec.DecodeError, ValueError, TypeError, KeyError) as error:
            raise StoreError(f"{path.name} is damaged: {error}. Run `danseo check --repair`.") from error

    def checksum(self) -> str:
        return xxh3_64(self._map).hexdigest()
