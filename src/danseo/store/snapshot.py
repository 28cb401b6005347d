"""One committed state of the local store, which later writes do not change."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from danseo.errors import StoreError
from danseo.store import database, listing
from danseo.store.base import Ledger

_ATTEMPTS = 5
_BATCH = 500


class Snapshot:
    """It keeps a read transaction open, and its segments mapped, for as long as it is referred to."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.segments: list[listing.Listed] = []
        self.documents: list[listing.Held] = []
        self._lock = Lock()
        self._connection: sqlite3.Connection | None = None
        if (folder / database.NAME).exists():
            with database.explained(folder):
                self._open(database.connect(folder))

    def _open(self, connection: sqlite3.Connection) -> None:
        for _ in range(_ATTEMPTS):
            connection.execute("BEGIN")
            if not database.is_written(connection, self.folder):
                connection.close()
                return
            try:
                self.segments = listing.segments(connection, self.folder)
            except FileNotFoundError as error:  # a writer may just have merged it away
                connection.execute("ROLLBACK")
                missing = Path(error.filename).name
            else:
                self.documents, self._connection = listing.documents(connection), connection
                return
        connection.close()
        raise StoreError(f"{missing} is missing from {self.folder}. Run `danseo check --repair`.")

    def __del__(self) -> None:
        if self._connection:
            self._connection.close()

    def select(self, query: str, parameters: Sequence[object] = ()) -> list[Any]:
        if not self._connection:
            return []
        with self._lock, database.explained(self.folder):
            return self._connection.execute(query, parameters).fetchall()

    def ledger(self, table: Ledger) -> dict[str, bytes]:
        return dict(self.select(f"SELECT * FROM {table}"))

    def read(self, column: Literal["body", "mentions"], passages: list[int]) -> list[bytes]:
        found: dict[int, bytes] = {}
        for at in range(0, len(passages), _BATCH):
            batch = passages[at : at + _BATCH]
            query = f"SELECT id, {column} FROM passages WHERE id IN ({','.join('?' * len(batch))})"
            found.update(self.select(query, batch))
        try:
            return [found[passage] for passage in passages]
        except KeyError:
            raise StoreError(f"the index at {self.folder} is damaged. Run `danseo check --repair`.") from None
