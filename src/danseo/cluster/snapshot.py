"""The manifests of a cluster's index at one moment, and the catalogue of the rows that they name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from msgspec import msgpack

from danseo.arrays import Mask
from danseo.cluster.client import Client
from danseo.cluster.schema import Entry, Leaf, Manifest, Row, leaf_id, of_type, row_id, unpacked
from danseo.cluster.texts import Analyser, Texts, gone, text_of
from danseo.model import Passage
from danseo.settings import Settings
from danseo.store import catalogue, segment
from danseo.store.base import Ledger
from danseo.store.building import Builder
from danseo.store.counting import FIELDS, Vocabulary
from danseo.store.prepare import Stored, texts
from danseo.store.rows import Ragged

_SHEAF_ROWS = 100_000
_FETCHED_PASSAGES = 50_000
"""In one answer. A whole page of full leaves would be a million, and take a node's heap."""
_WORTH_KEEPING = 10_000
"""Fewer rows than this are fetched again with the next new ones, so that sheaves stay few."""
_LEAST_LIVE = 0.75


class _Run(NamedTuple):
    entry: Entry
    facets: list[bytes]
    rows: list[Row]


class Sheaf(catalogue.Catalogue):
    """The catalogue of rows whose terms and text stay in the cluster."""

    def __init__(self, client: Client, settings: Settings, runs: list[_Run]) -> None:
        rows = [row for run in runs for row in run.rows]
        cites = np.frombuffer(b"".join([row.cites for row in rows]), "<i8")
        super().__init__(
            catalogue.arrays(
                np.array([row.passage for row in rows], np.int64),
                [row.id for row in rows],
                [run.facets[row.facet] for run in runs for row in run.rows],
                Ragged.of([len(row.cites) // cites.itemsize for row in rows], cites),
                np.frombuffer(b"".join([row.lengths for row in rows]), "<i4").reshape(-1, FIELDS),
            )
        )
        self.numbers = np.array([row.number for row in rows], np.int64)
        self.tags = np.array([run.entry.tag for run in runs], np.int64).repeat(
            [len(run.rows) for run in runs]
        )
        self.live = np.ones(len(rows), np.bool_)
        """As of the latest snapshot."""
        self._documents = {run.entry.tag: run.entry.held.document for run in runs}
        self._client, self._settings = client, settings

    def inverted(self) -> segment.Segment:
        return self._inverted

    @cached_property
    def _inverted(self) -> segment.Segment:
        """TF-IDF's norms and LSA depend on every term of every row, so all the text is read for them."""
        builder, firsts = Builder(Vocabulary()), np.flatnonzero(self.numbers == self.passages)
        numbers, sizes = self.numbers[firsts].tolist(), np.diff(firsts, append=len(self)).tolist()
        fetched = self._client.fetch(map(row_id, numbers))
        for first, number, size, found in zip(firsts.tolist(), numbers, sizes, fetched, strict=True):
            if found["found"]:
                passage = msgpack.decode(text_of(found["_source"]).body, type=Passage)
                rows = texts(passage, self._documents[self.tags[first]])
            elif self.live[first]:
                raise gone(self._client)
            else:
                rows = [""] * FIELDS * size
            builder.add(number, Stored("", b"", b"", False, msgpack.encode({}), [], rows))
        return segment.in_memory(builder.finish(), self._settings)


class Shelf(NamedTuple):
    readers: tuple[str, ...]
    aside: bool
    segment: catalogue.Catalogue
    live: Mask


_Load = list[tuple[tuple[str, ...], bool, Sheaf]]
"""The sheaves of documents that were fetched together."""


def manifests(client: Client) -> list[Manifest]:
    return [manifest for manifest, _ in stamped_manifests(client)]


def stamped_manifests(client: Client) -> list[tuple[Manifest, int]]:
    sources = client.scan(of_type("manifest"), "name")
    return [(unpacked(source, Manifest), source["stamp"]) for source in sources]


def _leaves(client: Client, entries: list[Entry]) -> Iterator[tuple[Entry, Leaf]]:
    wanted = [(entry, number) for entry in entries for number in entry.leaves]
    totals = accumulate(entry.passages // len(entry.leaves) for entry, _ in wanted)
    for _, batch in groupby(zip(totals, wanted, strict=True), lambda pair: pair[0] // _FETCHED_PASSAGES):
        owners, numbers = zip(*(each for _, each in batch), strict=True)
        for entry, found in zip(owners, client.fetch(map(leaf_id, numbers)), strict=True):
            if not found["found"]:
                raise gone(client)
            yield entry, unpacked(found["_source"], Leaf)


class Snapshot:
    def __init__(
        self,
        client: Client,
        settings: Settings,
        folder: Path,
        listed: list[Manifest],
        before: "Snapshot | None",
    ) -> None:
        """What was known `before` is not fetched again."""
        self.client, self.folder, self._manifests = client, folder, listed
        self._analyser: Analyser = before._analyser if before else Analyser()
        self.texts = Texts(client, self._analyser)
        entries = sorted(
            (entry for each in listed for entry in each.entries), key=lambda entry: entry.held.first
        )
        self.documents = [entry.held for entry in entries]
        tags = np.array([entry.tag for entry in entries], np.int64)
        dead = np.fromiter(chain.from_iterable(each.dead for each in listed), np.int64)

        def is_worth_keeping(load: _Load) -> bool:
            named = np.isin(np.concatenate([tags[:0], *(sheaf.tags for _, _, sheaf in load)]), tags)
            return len(named) >= _WORTH_KEEPING and bool(named.mean() >= _LEAST_LIVE)

        self._loads: list[_Load] = list(filter(is_worth_keeping, before._loads if before else []))
        known = {
            tag for load in self._loads for _, _, sheaf in load for tag in np.unique(sheaf.tags).tolist()
        }
        new = _leaves(client, [entry for entry in entries if entry.tag not in known])
        self._loads.append(_sheaves(client, settings, new))
        self.segments: list[Shelf] = []
        for readers, aside, sheaf in chain.from_iterable(self._loads):
            sheaf.live = np.isin(sheaf.tags, tags) & ~np.isin(sheaf.passages, dead)
            self.segments.append(Shelf(readers, aside, sheaf, sheaf.live))

    def ledger(self, table: Ledger) -> dict[str, bytes]:
        return {each.path: each.notes[table] for each in self._manifests if table in each.notes}

    def read(self, column: Literal["body", "mentions"], passages: list[int]) -> list[bytes]:
        return [getattr(text, column) for text in self.texts.read(passages)]


def _sheaves(client: Client, settings: Settings, fetched: Iterable[tuple[Entry, Leaf]]) -> _Load:
    load: _Load = []
    runs: dict[tuple[tuple[str, ...], bool], list[_Run]] = defaultdict(list)
    sizes: Counter[tuple[tuple[str, ...], bool]] = Counter()
    for entry, leaf in fetched:
        for aside in {row.aside for row in leaf.rows}:
            shelf = tuple(entry.held.document.readers), aside
            runs[shelf].append(_Run(entry, leaf.facets, [row for row in leaf.rows if row.aside == aside]))
            sizes[shelf] += len(runs[shelf][-1].rows)
            if sizes[shelf] >= _SHEAF_ROWS:
                load.append((*shelf, Sheaf(client, settings, runs.pop(shelf))))
                del sizes[shelf]
    return load + [(*shelf, Sheaf(client, settings, rest)) for shelf, rest in runs.items()]
