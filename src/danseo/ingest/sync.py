"""Works out which files are new, changed and gone, and tells the writer."""

import time
import unicodedata
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, msgpack

from danseo.errors import InputError, UnreadableError
from danseo.ingest.load import Job, Labels, Loaded, label, root_labels
from danseo.ingest.places import Places
from danseo.ingest.walk import walk
from danseo.ingest.workers import load_all
from danseo.model import Fields
from danseo.progress import progress_bar
from danseo.readers import EMPTY, TYPED
from danseo.reports import Problem, SyncReport
from danseo.settings import Limits
from danseo.store.base import Writing
from danseo.store.prepare import prepare

READING = 1
"""Raised when unchanged files are to be read again, because the readers now make something else of them."""
_SETTLED_NS = 2_000_000_000  # some file systems keep times to two seconds
_KEPT = "; its earlier passages stay until it can be read or is deleted"
_AWAY = "the folder that it links to is not there, so its passages stay"


class FileState(Struct, array_like=True):
    name: str
    labels: Labels
    stamp: list[int]
    digest: str | None
    problems: list[str]
    reading: int = 0


class Sync:
    def __init__(self, writer: Writing, places: Places, limits: Limits) -> None:
        self._writer, self._places, self._limits = writer, places, limits
        self._roots = root_labels(writer.ledger("roots"), places)
        decode = msgpack.Decoder(FileState).decode
        self._files = {path: decode(state) for path, state in writer.ledger("files").items()}
        self._link_records = writer.has_statutes()
        self._stamps: dict[Path, list[int]] = {}
        self._report = SyncReport()

    def run(
        self, roots: list[Path], fields: Fields | None, readers: list[str] | None, progress: bool
    ) -> SyncReport:
        for root in roots:
            self._remember(root, fields, readers)
        files: dict[str, Path] = {}
        skipped: Counter[str] = Counter()
        for root in roots:
            found = walk(root, self._places.index)
            here = {self._places.stored(path): path for path in found.files}
            away = {link: _AWAY for link in found.dangling if self._was_folder(link)}
            self._drop_gone(root, here, found.unreadable | away)
            files |= here
            skipped += found.skipped
        self._report.skipped = dict(skipped)
        jobs = [job for stored, path in files.items() if (job := self._job(stored, path))]
        with progress_bar("Indexing", sum(job.size for job in jobs), "B", progress) as advance:
            for job, outcome in load_all(jobs, self._limits.read_seconds):
                self._apply(job, outcome)
                advance(job.size)
        return self._report

    def knows(self, path: Path) -> bool:
        return path in self._roots or bool(self._under(path))

    def forget(self, path: Path) -> int:
        """Remove what was indexed from a file or folder, and return how many passages that was."""
        for root in self._roots:
            if root.is_relative_to(path):
                self._writer.note("roots", self._places.stored(root), None)
        return sum(map(self._drop, self._under(path)))

    def distrust(self, stored: str) -> None:
        """The index no longer mirrors this file, so the next run reads it again."""
        if state := self._files.get(stored):
            state.stamp, state.digest = [], None
            self._writer.note("files", stored, msgpack.encode(state))

    def _remember(self, root: Path, fields: Fields | None, readers: list[str] | None) -> None:
        """Labels last until they are given anew, so a plain run lifts no restriction."""
        before = self._roots.get(root)
        labels = Labels(
            (before.fields if before else {}) if fields is None else fields,
            (before.readers if before else []) if readers is None else readers,
        )
        if labels != before:
            if not _is_text(root):
                raise InputError(f"the name of {_printable(root)} is not valid text: rename it")
            self._roots[root] = labels
            self._writer.note("roots", self._places.stored(root), msgpack.encode(labels))

    def _under(self, root: Path) -> list[str]:
        stored = self._places.stored(root)
        if stored in self._files:
            return [stored]
        if self._places.actual("").is_relative_to(root):
            return [path for path in self._files if self._places.actual(path).is_relative_to(root)]
        inside = stored.removesuffix("/") + "/"  # a drive's root, such as Z:/, ends in one already
        return [path for path in self._files if path.startswith(inside)]

    def _was_folder(self, path: Path) -> bool:
        return self._places.stored(path) not in self._files and bool(self._under(path))

    def _drop_gone(self, root: Path, present: dict[str, Path], unreadable: dict[Path, str]) -> None:
        gone = set(self._under(root)) - present.keys()
        for folder, cause in unreadable.items():
            self._report.problems.append(Problem(_printable(folder.relative_to(root.parent)), cause))
            gone -= set(self._under(folder))
        if gone and root.is_dir() and not any(root.iterdir()):
            raise InputError(
                f"{root} is empty, as an unmounted drive would be, so nothing was removed. "
                "If its files are gone for good, run `danseo remove` on it."
            )
        for stored in gone:
            # A file that was indexed by name stays for as long as it is there, even if a walk passes it over.
            path = self._places.actual(stored)
            named = any(each in self._roots for each in (path, *path.parents) if root in each.parents)
            if not (named and path.exists()):
                self._drop(stored)
                self._report.removed += 1

    def _drop(self, stored: str) -> int:
        del self._files[stored]
        self._writer.note("files", stored, None)
        return self._writer.remove_file(stored)

    def _job(self, stored: str, path: Path) -> Job | None:
        roots = [each for each in (path, *path.parents) if each in self._roots]
        # The outermost folder names a file, so that indexing a part of it again changes no id.
        name = unicodedata.normalize("NFC", _printable(path.relative_to(roots[-1].parent)))
        labels = Labels()
        for root in reversed(roots):
            given = self._roots[root]
            labels = Labels(labels.fields | given.fields, given.readers or labels.readers)
        try:
            stat = path.stat()
        except OSError as error:
            self._apply(Job(path, name, 0, labels, self._link_records), error.strerror or str(error))
            return None
        job = Job(path, name, stat.st_size, labels, self._link_records)
        if not _is_text(path):
            self._apply(job, "its name is not valid text: rename it")
            return None
        if stat.st_size > self._limits.file_megabytes << 20:
            self._apply(job, f"it is larger than the limit of {self._limits.file_megabytes} MB")
            return None
        stamp = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
        # A file that was written just now can change again without its times showing it.
        self._stamps[path] = stamp if abs(time.time_ns() - stat.st_mtime_ns) > _SETTLED_NS else []
        state = self._files.get(stored)
        if not state or (state.name, state.labels, state.reading) != (name, labels, READING):
            return job
        if state.stamp != stamp:
            return job._replace(digest=state.digest)
        self._report.unchanged += 1
        self._report.problems += [Problem(name, cause) for cause in state.problems]
        return None

    def _apply(self, job: Job, outcome: Loaded | str) -> None:
        stored = self._places.stored(job.path)
        before = self._files.get(stored)
        if outcome == EMPTY and before and self._is_typed_note(stored):
            self._drop(stored)  # its writer has cleared it, whereas an empty statute is a failed download
            self._report.removed += 1
            before = None
        if isinstance(outcome, str):
            self._report.problems.append(Problem(job.name, outcome + _KEPT * bool(before)))
            if before and job.labels.readers != before.labels.readers and job.labels.readers:
                self._restrict(stored, job.labels.readers)
            return
        problems = outcome.problems
        if outcome.documents is None and before:
            problems = before.problems
            self._report.unchanged += 1
        else:
            self._writer.remove_file(stored)
            for document in outcome.documents or []:
                self._writer.add(stored, document)
            self._report.changed += bool(before)
            self._report.added += not before
        self._report.problems += [Problem(job.name, cause) for cause in problems]
        state = FileState(job.name, job.labels, self._stamps[job.path], outcome.digest, problems, READING)
        if state != before:
            self._writer.note("files", stored, msgpack.encode(state))

    def _is_typed_note(self, stored: str) -> bool:
        return stored.lower().endswith(TYPED) and all(
            each.kind == "note" for each in self._writer.documents(stored)
        )

    def _restrict(self, stored: str, readers: list[str]) -> None:
        """The earlier passages of an unreadable file stay, but a new restriction holds for them too."""
        documents = self._writer.documents(stored)
        self._writer.remove_file(stored)
        for document in documents:
            with suppress(UnreadableError):
                self._writer.add(
                    stored, prepare(label(document, Labels(readers=readers)), self._link_records)
                )
        self.distrust(stored)


def _printable(path: Path) -> str:
    return path.as_posix().encode(errors="backslashreplace").decode()


def _is_text(path: Path) -> bool:
    return _printable(path) == path.as_posix()
