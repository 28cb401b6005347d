"""The file of passages' vectors, beside the index. It outlasts commits, since embedding is slow."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

import numpy as np
from msgspec import Struct, msgpack, structs
from xxhash import xxh3_128_digest

from danseo.arrays import Ints
from danseo.errors import StoreError
from danseo.inference.pieces import heading
from danseo.store.view import View

NAME = "vectors.sqlite"
_BATCH = 500
_SCHEMA = """
CREATE TABLE IF NOT EXISTS maker (only INTEGER PRIMARY KEY CHECK (only = 1), record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, pieces BLOB NOT NULL);
"""


class Maker(Struct, frozen=True):
    """The model that made the vectors."""

    model: str
    remote: bool
    passage_prompt: str
    probe: tuple[float, ...]
    """Its vector of one fixed text, which tells it from another model of the same name."""
    stamp: str = ""
    """Changes when a run of embedding ends."""


def digests(view: View, rows: Ints) -> list[bytes]:
    """What these passages' vectors are filed under: their text, and their readers.

    Without the readers, a hidden copy of a passage would give it a vector.
    """
    readers = [held.document.readers for held in view.layout.documents]
    found = []
    for at in range(0, len(rows), _BATCH):
        batch = rows[at : at + _BATCH]
        for passage, home in zip(view.passages(batch.tolist()), view.layout.homes(batch), strict=True):
            found.append(xxh3_128_digest(msgpack.encode([readers[home], heading(passage), passage.text])))
    return found


class VectorFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if write:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                if write:
                    connection.executescript(f"PRAGMA secure_delete = ON; {_SCHEMA} BEGIN IMMEDIATE;")
                yield connection
        except (sqlite3.Error, OSError) as error:
            is_damaged = type(error) is sqlite3.DatabaseError
            advice = ". Delete it, and run `danseo embed`." * is_damaged
            raise StoreError(f"cannot use {self.path}: {error}{advice}") from None

    def maker(self) -> Maker | None:
        if not self.path.is_file():
            return None
        with self._transaction() as connection:
            return _maker(connection)

    def start(self, maker: Maker) -> None:
        """Drop all vectors, for those of this model."""
        with self._transaction(write=True) as connection:
            connection.execute("DELETE FROM vectors")
            _record(connection, maker)

    def publish(self) -> None:
        """Tell searches that there are new vectors."""
        with self._transaction(write=True) as connection:
            if maker := _maker(connection):
                _record(connection, maker)

    def known(self) -> set[bytes]:
        with self._transaction() as connection:
            return {digest for (digest,) in connection.execute("SELECT digest FROM vectors")}

    def put(self, maker: Maker, vectors: Iterable[tuple[bytes, bytes]]) -> None:
        with self._transaction(write=True) as connection:
            self._require(connection, maker)
            connection.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors)

    def get(self, maker: Maker, wanted: Sequence[bytes]) -> Iterator[bytes]:
        """Each passage's pieces, or nothing if it has not been embedded."""
        for at in range(0, len(wanted), _BATCH):
            batch = wanted[at : at + _BATCH]
            query = f"SELECT digest, pieces FROM vectors WHERE digest IN ({','.join('?' * len(batch))})"
            with self._transaction() as connection:
                found = dict(connection.execute(query, batch))
                self._require(connection, maker)
            yield from (found.get(digest, b"") for digest in batch)

    def prune(self, everything: View) -> int:
        """Overwrite the vectors of text that is gone, which could be told from them. Returns their count."""
        if not self.maker():
            return 0
        layout = everything.layout
        gone = self.known().difference(digests(everything, np.flatnonzero(layout.stored & layout.leading)))
        if gone:
            with self._transaction(write=True) as connection:
                connection.executemany("DELETE FROM vectors WHERE digest = ?", zip(gone))
        return len(gone)

    def _require(self, connection: sqlite3.Connection, maker: Maker) -> None:
        if not (now := _maker(connection)) or now.probe != maker.probe:
            raise StoreError(f"another process has changed the model of {self.path}; try again")


def _maker(connection: sqlite3.Connection) -> Maker | None:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'vectors'").fetchone():
        return None
    found = connection.execute("SELECT record FROM maker").fetchone()
    return msgpack.decode(found[0], type=Maker) if found else None


def _record(connection: sqlite3.Connection, maker: Maker) -> None:
    stamped = structs.replace(maker, stamp=uuid4().hex)
    connection.execute("INSERT OR REPLACE INTO maker VALUES (1, ?)", [msgpack.encode(stamped)])
