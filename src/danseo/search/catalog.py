"""What citations are resolved against: the documents of one view, looked up as they are needed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import PurePath

import numpy as np
from msgspec import structs

from danseo.citations import Names, Target
from danseo.model import Document, Passage
from danseo.store.versions import Instrument
from danseo.store.view import View
from danseo.text.keys import key

_KEPT = 4096
_OUTLINES = 256


class ViewCatalog:
    """A `citations.Catalog`. Get it with `view.derived(ViewCatalog)`.

    A document whose id was taken goes by its `~2` id here, as its passages do.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self._instruments = {each.id: each for each in view.instruments if each.id}
        self._documents = {name: _document(each) for name, each in self._instruments.items()}
        self.row = lru_cache(_KEPT)(view.layout.find)
        self.document = lru_cache(_KEPT)(self._document_at)
        self.read = lru_cache(_KEPT)(lambda row: view.passages([row])[0])
        self.mentions = lru_cache(_KEPT)(lambda row: view.mentions([row])[0])
        self.having = lru_cache(_OUTLINES)(self._having)
        self._outline = lru_cache(_OUTLINES)(lambda name: _Outline(view, self, self._instruments[name]))

    @cached_property
    def names(self) -> Names:
        return _Names(self._documents, self._instruments)

    @cached_property
    def statutes(self) -> list[Document]:
        return [each for _, each in sorted(self._documents.items()) if each.kind == "statute"]

    def home(self, passage: Passage) -> Document:
        row = self.row(passage.id)
        assert row is not None
        return self.document(row)

    def outline(self, document: Document) -> Mapping[str, bool]:
        return self._outline(document.id)

    def passage(self, document: Document, local: str) -> Passage:
        return self.read(self._outline(document.id).row(local))

    def row_of(self, target: Target) -> int | None:
        return self.row(target.id) if target.document else None

    def named(self, name: str) -> Document:
        return self._documents[name]

    def rows(self, document: Document) -> list[int]:
        """Its passages, in order."""
        return list(self._outline(document.id).rows.values())

    def _having(self, local: str) -> list[int]:
        """The rows with this local id in any statute, by id."""
        wanted = np.fromiter((key(f"{name}:{local}") for name in self._instruments), np.int64)
        layout = self._view.layout
        rows = np.flatnonzero(np.isin(layout.names, wanted) & layout.live & layout.leading)
        return sorted(rows.tolist(), key=layout.id)

    def _document_at(self, row: int) -> Document:
        held, instrument = self._view.layout.home(row)
        return self._documents.get(instrument.id, held.document)


class _Outline(Mapping[str, bool]):
    """Finds a statute's article by its id, so that one citation does not list a thousand articles."""

    def __init__(self, view: View, catalog: ViewCatalog, instrument: Instrument) -> None:
        self._view, self._catalog, self._instrument = view, catalog, instrument
        self._is_statute = instrument.current[0].document.kind == "statute"

    def row(self, local: str) -> int:
        row = self._catalog.row(f"{self._instrument.id}:{local}") if self._is_statute else self.rows[local]
        if row is None:
            raise KeyError(local)
        return row

    def __getitem__(self, local: str) -> bool:
        row = self.row(local)
        return not self._view.main[row] and self._catalog.read(row).repealed

    def __contains__(self, local: object) -> bool:
        return (
            self._catalog.row(f"{self._instrument.id}:{local}") is not None
            if self._is_statute
            else local in self.rows
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def rows(self) -> dict[str, int]:
        layout, instrument = self._view.layout, self._instrument
        rows = np.concatenate(
            [layout.rows_of(held) for held in instrument.current + instrument.annex_sources]
        )
        rows = rows[layout.live[rows] & layout.leading[rows]]
        return {layout.id(row)[len(instrument.id) + 1 :]: row for row in rows.tolist()}


class _Names(Names):
    """Two folders of one name give notes of one id. A link then means the note that lies nearest."""

    def __init__(self, documents: dict[str, Document], instruments: dict[str, Instrument]) -> None:
        self._instruments = instruments
        self._twins: dict[str, list[Document]] = defaultdict(list)
        named = []
        for name, document in documents.items():
            if document.kind == "note" and (stored := self._stored(document).id) != name:
                self._twins[stored].append(document)
            else:
                named.append(document)
        super().__init__(named)

    def notes(self, name: str, home: Document | None) -> list[Document]:
        found = super().notes(name, home)
        twins = [twin for note in found for twin in self._twins.get(note.id, [])]
        if not (twins and home):
            return found + twins
        shared = [len(self._folders(note) & self._folders(home)) for note in found + twins]
        return [note for note, length in zip(found + twins, shared, strict=True) if length == max(shared)]

    def of(self, document: Document) -> list[str]:
        return super().of(self._stored(document) if document.kind == "note" else document)

    def _stored(self, document: Document) -> Document:
        return self._instruments[document.id].current[0].document

    def _folders(self, document: Document) -> set[PurePath]:
        return set(PurePath(self._instruments[document.id].current[0].path).parents)


def _document(instrument: Instrument) -> Document:
    """One format prints what another leaves out, such as the short title or the list of annexes."""
    first = instrument.current[0].document
    if instrument.id == first.id and not (instrument.versions[1:] or instrument.current[1:]):
        return first
    current = [held.document for held in instrument.current]
    return structs.replace(
        first,
        id=instrument.id,
        aliases=sorted({alias for held in instrument.files for alias in held.document.aliases}),
        rank=next((document.rank for document in current if document.rank), None),
        annexes={local: title for document in current for local, title in document.annexes.items()},
    )
