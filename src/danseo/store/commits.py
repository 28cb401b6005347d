"""A counter in a mapped file, from which a reader sees without a system call that nothing has changed.

Asking SQLite takes a sixth of a short query's time. The counter only ever saves that question: while it is
odd, unreadable or long unchecked, the reader asks after all.
"""

import mmap
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NAME = "commits"
_SIZE = 8
_TRUSTED_SECONDS = 0.05  # the whole folder may have been replaced, and the counter with it


@contextmanager
def committing(folder: Path) -> Iterator[None]:
    """Keep the counter odd during a commit, so that a writer's death leaves it odd. Needs the write lock."""
    (path := folder / _NAME).touch()
    with path.open("r+b", buffering=0) as file:
        odd = (int.from_bytes(file.read(_SIZE), "little") + 1) % (1 << 62) | 1
        file.seek(0)
        file.write(odd.to_bytes(_SIZE, "little"))
        yield
        file.seek(0)
        file.write((odd + 1).to_bytes(_SIZE, "little"))


class Commits:
    def __init__(self, folder: Path) -> None:
        self._path = folder / _NAME
        self._map: mmap.mmap | None = None
        self._seen = b""
        self._until = 0.0

    def unchanged(self) -> bool:
        """Whether there has surely been no commit since `mark`."""
        return time.monotonic() < self._until and self._map is not None and self._map[:] == self._seen

    def mark(self) -> None:
        """Call this before asking the database."""
        self.close()
        with suppress(OSError, ValueError), self._path.open("rb") as file:
            self._map = mmap.mmap(file.fileno(), _SIZE, access=mmap.ACCESS_READ)
            self._seen = self._map[:]
            self._until = 0 if self._seen[0] % 2 else time.monotonic() + _TRUSTED_SECONDS

    def close(self) -> None:
        self._map, self._until = None, 0
