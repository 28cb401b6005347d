"""The local store: a folder with one database and its segments."""

import gc
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from danseo.errors import StoreError
from danseo.settings import Settings
from danseo.store import database
from danseo.store.base import Footprint, Store
from danseo.store.check import faults
from danseo.store.commits import Commits, committing
from danseo.store.keys import KeyFiles
from danseo.store.snapshot import Snapshot
from danseo.store.view import View

if TYPE_CHECKING:
    from danseo.store.writer import Writer

_VIEWS = 8


@contextmanager
def _without_collection() -> Iterator[None]:
    """A large write makes millions of objects that have no cycles, and the collector would walk them all."""
    thresholds = gc.get_threshold()
    gc.set_threshold(max(thresholds[0], 1_000_000))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class LocalStore(Store):
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self.settings = folder.absolute(), settings
        self.location = self.folder
        self._file = str(self.folder / database.NAME)
        self._lock = Lock()
        self._commits = Commits(self.folder)
        self._today = ""
        self._watcher: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._version: int | None = None
        self._snapshot: Snapshot | None = None

    def exists(self) -> bool:
        return Path(self._file).exists()

    def view(self, groups: frozenset[str] | None = None, as_of: str | None = None, query: str = "") -> View:
        with self._lock:
            if not self._commits.unchanged():
                self._refresh()
            return self._views(groups, self._today, as_of)

    def snapshot(self) -> Snapshot:
        with self._lock:
            return self._refresh()

    def _refresh(self) -> Snapshot:
        try:
            self._commits.mark()
            self._today = date.today().isoformat()
            return self._latest()
        except BaseException:
            self._commits.close()
            raise

    def _latest(self) -> Snapshot:
        try:
            inode = os.stat(self._file).st_ino  # noqa: PTH116
        except OSError:
            inode = None
        if inode != self._inode:  # made, deleted or replaced
            self._release()
            self._inode = inode
        try:
            if inode is not None and not self._watcher:
                self._watcher = database.connect(self.folder)
            version = self._watcher.execute("PRAGMA data_version").fetchone()[0] if self._watcher else None
        except sqlite3.Error:
            with database.explained(self.folder):
                raise
        if not self._snapshot or version != self._version:
            self._snapshot, self._version = Snapshot(self.folder), version
            self._views = lru_cache(_VIEWS)(partial(View, self._snapshot, self.settings))
        return self._snapshot

    def close(self) -> None:
        with self._lock:
            self._release()

    def _release(self) -> None:
        self._commits.close()
        if self._snapshot:
            del self._views
        if self._watcher:
            self._watcher.close()
        self._watcher = self._snapshot = None

    def __del__(self) -> None:
        self._release()

    @contextmanager
    def writing(self) -> Iterator["Writer"]:
        """A transaction, committed unless the block raises."""
        from danseo.store.writer import Writer

        with (
            database.explained(self.folder),
            self._exclusive(),
            _without_collection(),
            closing(database.connect(self.folder)) as db,
        ):
            database.begin_writing(db, self.folder)
            writer = Writer(db, self.folder, self.settings)
            try:
                yield writer
                with committing(self.folder):
                    writer.commit()
            finally:
                with suppress(sqlite3.Error):
                    db.rollback()
                    if db.total_changes:
                        self.close()  # or our own snapshot would keep the log from being folded in
                    writer.sweep()
                    db.execute("PRAGMA wal_checkpoint")

    def tokens(self) -> KeyFiles:
        return KeyFiles(self.folder / "tokens")

    def footprint(self) -> Footprint:
        segments = self.snapshot().segments
        own = [self.folder / name for name in (database.NAME, *(listed.name for listed in segments))]
        return Footprint(len(segments), sum(path.stat().st_size for path in own if path.exists()))

    def faults(self) -> list[str]:
        return faults(self.folder)

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self.folder.mkdir(parents=True, exist_ok=True)
        lock, patience = FileLock(self.folder / "write.lock"), self.settings.limits.wait_seconds
        try:
            try:
                lock.acquire(timeout=min(1, patience))
            except Timeout:
                logging.getLogger("danseo").warning(
                    "Another process is writing to the index. Waiting for it."
                )
                lock.acquire(timeout=max(patience - 1, 0))
        except Timeout:
            raise StoreError(
                f"another process is still writing to {self.folder} after {patience:g} s; try again later"
            ) from None
        try:
            yield
        finally:
            lock.release()
