"""The SQLite file: its schema, its version, and the errors that it can meet."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xxhash import xxh3_64_intdigest

from danseo.errors import StoreError

FORMAT = 1
"""Raised with any change to the schema, the segment layout or the analysis of text."""
NAME = "index.sqlite"
_APPLICATION = int.from_bytes(b"dnso")

_SCHEMA = """
CREATE TABLE roots (path TEXT PRIMARY KEY, options BLOB NOT NULL);
CREATE TABLE files (path TEXT PRIMARY KEY, state BLOB NOT NULL);
CREATE TABLE documents (  -- a document's passages have the row ids first to last
    first INTEGER PRIMARY KEY, last INTEGER NOT NULL, path TEXT NOT NULL, paged INTEGER NOT NULL,
    annexes_only INTEGER NOT NULL, kind TEXT NOT NULL, linked INTEGER NOT NULL,
    header BLOB NOT NULL, checksum INTEGER NOT NULL
);
CREATE INDEX documents_by_path ON documents (path);
CREATE INDEX documents_by_kind ON documents (kind, linked);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, checksum INTEGER NOT NULL,
    mentions BLOB NOT NULL, body BLOB NOT NULL
);
CREATE TABLE segments (  -- `dead` lists the rows whose passages are gone
    name TEXT PRIMARY KEY, readers TEXT NOT NULL, aside INTEGER NOT NULL, size INTEGER NOT NULL,
    checksum TEXT NOT NULL, dead BLOB NOT NULL
)
"""


def checksum(*blobs: bytes) -> int:
    """SQLite checks its own structure, but not what is in a row."""
    return xxh3_64_intdigest(b"".join(blobs)) >> 33


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn what SQLite and the file system raise into a message that names the index."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise StoreError(f"cannot use the index at {folder}: {cause}") from error


def connect(folder: Path) -> sqlite3.Connection:
    path = folder / NAME
    # Readers of a write-ahead log need a file beside it. Where none can be made, nobody writes either.
    frozen = not os.access(folder, os.W_OK) and not path.with_name(f"{NAME}-wal").exists()
    uri = path.as_uri() + ("?immutable=1" if frozen else "")
    connection = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False, timeout=30)
    connection.create_function("checksum", -1, checksum)
    return connection


def is_written(connection: sqlite3.Connection, folder: Path) -> bool:
    """Whether anything was ever committed. A file that is not ours to read is refused."""
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if not application and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        return False
    if application != _APPLICATION:
        raise StoreError(f"{folder / NAME} is not a danseo index")
    if version > FORMAT:
        raise StoreError(
            f"the index at {folder} has format {version}, but this danseo reads up to {FORMAT}: upgrade it"
        )
    return True


def begin_writing(connection: sqlite3.Connection, folder: Path) -> None:
    is_written(connection, folder)
    connection.execute("PRAGMA page_size = 16384")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA journal_size_limit = 0")
    connection.execute("BEGIN IMMEDIATE")
    if not is_written(connection, folder):
        for statement in _SCHEMA.split(";"):
            connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {_APPLICATION}")
        connection.execute(f"PRAGMA user_version = {FORMAT}")
