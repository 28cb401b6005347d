"""Small values in a folder: a file for each, so that every process sees a change at once, without a lock."""

from collections.abc import Iterator
from pathlib import Path

from danseo.store.database import explained


class KeyFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, name: str) -> bytes | None:
        try:
            return (self._folder / f"{name}.json").read_bytes()
        except OSError:
            return None

    def put(self, name: str, value: bytes) -> None:
        with explained(self._folder.parent):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / f"{name}.json").write_bytes(value)

    def delete(self, name: str) -> None:
        with explained(self._folder.parent):
            (self._folder / f"{name}.json").unlink(missing_ok=True)

    def items(self) -> Iterator[tuple[str, bytes]]:
        for file in self._folder.glob("*.json"):
            if value := self.get(file.stem):
                yield file.stem, value
