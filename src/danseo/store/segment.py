"""A segment: one write-once file of flat arrays, read through a memory map."""

import mmap
import os
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from danseo.arrays import Ints, Small
from danseo.errors import StoreError
from danseo.settings import Settings
from danseo.store.postings import Postings, field_weights, invert
from danseo.store.rows import Ragged, Rows
from danseo.text.keys import key

SUFFIX = ".seg"
_ALIGN = 64
_TRAILER = 8


class _Contents(msgspec.Struct):
    weights: tuple[float, float, float]
    """The field weights behind the impacts."""
    arrays: dict[str, tuple[str, tuple[int, ...], int]]
    """Type, shape and offset."""


def _blob(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8)


def write(path: Path, rows: Rows, settings: Settings) -> str:
    """Write `rows` to disk for good, and return the file's checksum."""
    postings, frequencies, lengths = invert(rows, settings)
    ids = [name.encode() for name in rows.ids]
    facets = {facet: number for number, facet in enumerate(dict.fromkeys(rows.facets))}
    citers = np.repeat(np.arange(len(ids), dtype=np.int32), rows.cites.sizes)
    by_key = np.argsort(rows.cites.values, kind="stable")
    spellings = (rows.spellings.get(term, "") for term in postings.keys.tolist())
    arrays: dict[str, NDArray[Any]] = {
        **postings._asdict(),
        "frequencies": frequencies,
        "lengths": lengths,
        "names": np.fromiter(map(key, rows.ids), np.int64, len(ids)),
        "id_starts": Ragged.of(map(len, ids), lengths).starts,
        "ids": _blob(b"".join(ids)),
        "facet": np.fromiter(map(facets.__getitem__, rows.facets), np.int32, len(ids)),
        "facets": _blob(msgspec.msgpack.encode(list(map(msgspec.Raw, facets)))),
        "cited": rows.cites.values[by_key],
        "citers": citers[by_key],
        "cite_starts": rows.cites.starts,
        "cites": rows.cites.values,
        "spellings": _blob("\n".join(spellings).encode()),
    }
    contents, chunks, offset = _Contents(field_weights(settings), {}), [], 0
    for name, array in arrays.items():
        contents.arrays[name] = (array.dtype.str, array.shape, offset)
        chunks += [array.reshape(-1).view(np.uint8), np.zeros(-array.nbytes % _ALIGN, np.uint8)]
        offset += array.nbytes + len(chunks[-1])
    checksum = xxh3_64()
    with path.open("xb") as file:
        ending = msgspec.msgpack.encode(contents) + offset.to_bytes(_TRAILER, "little")
        for chunk in chain(chunks, [_blob(ending)]):
            checksum.update(chunk.data)
            file.write(chunk.data)
        file.flush()
        os.fsync(file.fileno())
    return checksum.hexdigest()


class Segment:
    def __init__(self, path: Path, size: int) -> None:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size != size:
                raise StoreError(f"{path.name} is damaged: it has changed size. Run `danseo check --repair`.")
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        try:
            start = int.from_bytes(self._map[-_TRAILER:], "little")
            contents = msgspec.msgpack.decode(self._map[start:-_TRAILER], type=_Contents)
            self._arrays: dict[str, NDArray[Any]] = {
                name: np.ndarray(shape, kind, self._map, offset)
                for name, (kind, shape, offset) in contents.arrays.items()
            }
            self.postings = Postings(*(self._arrays[name] for name in Postings._fields))
            self.frequencies: Small = self._arrays["frequencies"]
            self.lengths: Small = self._arrays["lengths"]
            self.names: Ints = self._arrays["names"]
            """The key of each row's id."""
            self.facet: Small = self._arrays["facet"]
            """Each row's place in `facets`."""
            self.cited: Ints = self._arrays["cited"]
            """Citation keys in order, and in `citers` the row that has each."""
            self.citers: Small = self._arrays["citers"]
            self.cites = Ragged(self._arrays["cite_starts"], self._arrays["cites"])
            self._id_starts, self._ids = self._arrays["id_starts"].data, contents.arrays["ids"][2]
        except (msgspec.DecodeError, ValueError, TypeError, KeyError) as error:
            raise StoreError(f"{path.name} is damaged: {error}. Run `danseo check --repair`.") from error
        self.weights = contents.weights
        self.entries = Ragged(self.postings.row_starts, self.postings.entries)

    def __len__(self) -> int:
        return len(self.names)

    def checksum(self) -> str:
        return xxh3_64(self._map).hexdigest()

    def ids(self, rows: Iterable[int]) -> list[str]:
        data, at, starts = self._map, self._ids, self._id_starts
        return [data[at + starts[row] : at + starts[row + 1]].decode() for row in rows]

    @cached_property
    def facets(self) -> list[dict[str, Any]]:
        """The distinct sets of fields that its rows have."""
        return msgspec.msgpack.decode(self._arrays["facets"].data, type=list[dict[str, Any]])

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
