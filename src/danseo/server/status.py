"""The state of the index, as far as one caller may know it."""

import time
from contextlib import suppress
from pathlib import Path, PurePath
from typing import get_args

import msgspec
from msgspec import Struct, field, msgpack

from danseo.ingest.load import Labels
from danseo.ingest.places import Places
from danseo.model import Kind
from danseo.reports import Problem
from danseo.search.filters import known_fields
from danseo.settings import Stage
from danseo.store.view import View

# Any other kind of file may name its own readers, in the very part that could not be read.
_NAMES_NO_READERS = {".pdf", ".hwp", ".hwpx", ".doc", ".docx", ".rtf"}


class Progress(Struct):
    """What the process that follows folders tells the workers."""

    indexing: bool = False
    followed: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def write(self, file: Path) -> None:
        draft = file.with_suffix(".new")
        draft.write_bytes(msgspec.json.encode(self))
        for _ in range(50):
            with suppress(PermissionError):  # Windows refuses while a worker is reading it
                draft.replace(file)
                return
            time.sleep(0.02)


class Overview(Struct):
    documents: int
    passages: int
    kinds: dict[str, int]
    fields: list[str]
    indexing: bool
    """Whether the folders that the server was started on are still being read for the first time."""
    unread: list[Problem]
    """Their PDF and word-processor files that could not be read, of those that the caller may read."""
    offered: tuple[Stage, ...]
    """The model stages that callers may use."""


def overview(view: View, progress: str | None) -> Overview:
    state = msgspec.json.decode(Path(progress).read_bytes(), type=Progress) if progress else Progress()
    kinds = view.columns.count("kind", view.live)
    return Overview(
        documents=len({each.id or each.current[0].path for each in view.instruments}),
        passages=int((view.live & view.layout.leading).sum()),
        kinds={kind: kinds[kind] for kind in get_args(Kind) if kind in kinds},
        fields=known_fields(view),
        indexing=state.indexing,
        unread=_unread(view, state),
        offered=view.settings.models.offered,
    )


def _unread(view: View, state: Progress) -> list[Problem]:
    places = Places(view.folder)
    roots = {
        places.actual(path): msgpack.decode(labels, type=Labels).readers
        for path, labels in view.ledger("roots").items()
    }
    closed = [
        root for root, readers in roots.items() if readers and not set(readers) & (view.groups or set())
    ]

    def is_open(name: str) -> bool:
        """A name starts with that of an indexed folder, and two of those may be called alike."""
        files = [root.parent / name for root in roots if root.name == name.partition("/")[0]]
        files = [file for file in files if any(map(file.is_relative_to, state.followed)) and file.exists()]
        return bool(files) and not any(file.is_relative_to(root) for file in files for root in closed)

    return [
        Problem(problem.file, _without_details(problem.cause))
        for problem in state.problems
        if PurePath(problem.file).suffix.lower() in _NAMES_NO_READERS and is_open(problem.file)
    ]


def _without_details(cause: str) -> str:
    """A library's own message may hold a path."""
    return "its reader failed" if cause.startswith("its reader failed") else cause
