"""The database's lists of segments and documents, as objects."""

import json
import sqlite3
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct, msgpack

from danseo.arrays import Mask
from danseo.model import Document
from danseo.store.segment import SegmentFile

ADDED = ""
"""The path of records that came from no file."""

_decode_header = msgpack.Decoder(Document).decode


class Listed(NamedTuple):
    name: str
    readers: tuple[str, ...]
    aside: bool
    checksum: str
    segment: SegmentFile
    live: Mask


class Held(Struct, gc=False):
    """A stored document. Its passages have the row ids `first` to `last`."""

    first: int
    last: int
    path: str
    paged: bool
    annexes_only: bool
    document: Document


def segments(connection: sqlite3.Connection, folder: Path) -> list[Listed]:
    listed = []
    query = "SELECT name, readers, aside, size, checksum, dead FROM segments ORDER BY aside, size DESC, name"
    for name, readers, aside, size, checksum, dead in connection.execute(query).fetchall():
        segment = SegmentFile(folder / name, size)
        live = np.ones(len(segment), np.bool_)
        live[np.frombuffer(dead, "<i4")] = False
        listed.append(Listed(name, tuple(json.loads(readers)), bool(aside), checksum, segment, live))
    return listed


def documents(connection: sqlite3.Connection) -> list[Held]:
    rows = connection.execute(
        "SELECT first, last, path, paged, annexes_only, header FROM documents ORDER BY first"
    )
    return [
        Held(first, last, path, bool(paged), bool(annexes_only), _decode_header(header))
        for first, last, path, paged, annexes_only, header in rows
    ]
