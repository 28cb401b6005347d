"""The state of the index, as far as one caller may know it."""

from pathlib import Path
from typing import get_args

import msgspec
from msgspec import Struct, field

from danseo.model import Kind
from danseo.reports import Problem
from danseo.search.filters import known_fields
from danseo.store.view import View


class Progress(Struct):
    """What the process that follows folders tells the workers."""

    indexing: bool = False
    unread: list[Problem] = field(default_factory=list)

    def write(self, file: Path) -> None:
        draft = file.with_suffix(".new")
        draft.write_bytes(msgspec.json.encode(self))
        draft.replace(file)


class Overview(Struct):
    documents: int
    passages: int
    kinds: dict[str, int]
    fields: list[str]
    indexing: bool
    """Whether the folders that the server was started on are still being read for the first time."""
    unread: list[Problem]


def overview(view: View, progress: str | None) -> Overview:
    state = msgspec.json.decode(Path(progress).read_bytes(), type=Progress) if progress else Progress()
    kinds = view.columns.count("kind", view.live)
    return Overview(
        documents=len({each.id or each.current[0].path for each in view.instruments}),
        passages=int((view.live & view.layout.leading).sum()),
        kinds={kind: kinds[kind] for kind in get_args(Kind) if kind in kinds},
        fields=known_fields(view),
        indexing=state.indexing,
        unread=state.unread,
    )
