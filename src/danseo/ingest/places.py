"""How the paths of indexed files are spelt."""

import os
from collections.abc import Iterable
from pathlib import Path

from danseo.errors import NotFoundError


class Places:
    """Paths as they are stored: relative if they lie beside the index, so that both can move together."""

    def __init__(self, index: Path) -> None:
        self.index = index
        self._base = index.parent.resolve()

    def stored(self, path: Path) -> str:
        return (path.relative_to(self._base) if path.is_relative_to(self._base) else path).as_posix()

    def actual(self, stored: str) -> Path:
        return self._base / stored

    @staticmethod
    def given(path: str | os.PathLike[str]) -> Path:
        full = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100
        return full.parent.resolve() / full.name


def existing(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    found = []
    for path in paths:
        found.append(Places.given(path))
        if not os.fspath(path) or not found[-1].exists():
            raise NotFoundError(f"there is no file or folder {os.fspath(path)!r}; the index is unchanged")
    return found
