"""Reads one file into what the store keeps of it. This is the work that is spread over processes."""

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field, msgpack
from xxhash import xxh3_128_hexdigest

from danseo import readers
from danseo.errors import UnreadableError
from danseo.ingest.places import Places
from danseo.model import Document, Fields
from danseo.readers.limits import check_size
from danseo.store.prepare import Prepared, prepare

READER_FAILED = "its reader failed"


class Labels(Struct, omit_defaults=True):
    """What the user said of a file or folder when indexing it."""

    fields: Fields = field(default_factory=dict)
    readers: list[str] = field(default_factory=list)


def root_labels(ledger: dict[str, bytes], places: Places) -> dict[Path, Labels]:
    """The files and folders that were named for indexing, from the ledger `roots`."""
    return {places.actual(path): msgpack.decode(labels, type=Labels) for path, labels in ledger.items()}


class Job(NamedTuple):
    path: Path
    name: str
    size: int
    labels: Labels
    link_records: bool
    digest: str | None = None
    """Of the content that is indexed already, under this name and these labels."""


class Loaded(NamedTuple):
    digest: str
    documents: list[Prepared] | None
    """None if the content has not changed."""
    problems: list[str]


def load(job: Job) -> Loaded | str:
    """The file, or why it cannot be read."""
    try:
        check_size(job.size)
        data = job.path.read_bytes()
        if (digest := xxh3_128_hexdigest(data)) == job.digest:
            return Loaded(digest, None, [])
        reading = readers.read(data, job.name)
        del data
        return Loaded(
            digest,
            [prepare(label(each, job.labels), job.link_records) for each in reading.documents],
            reading.problems,
        )
    except UnreadableError as error:
        return str(error)
    except OSError as error:
        return error.strerror or str(error)
    except Exception as error:  # a fault in a reader costs one file, not the run
        return f"{READER_FAILED} ({type(error).__name__}: {error})"


def label(document: Document, labels: Labels) -> Document:
    if labels.fields:
        for passage in document.passages:
            passage.fields = passage.fields | labels.fields
    if labels.readers:
        # Two restrictions both hold, so only the groups that both name may read.
        allowed = [group for group in labels.readers if group in document.readers or not document.readers]
        if not allowed:
            raise UnreadableError(
                f"its own readers ({', '.join(document.readers)}) are none of those it is indexed for"
            )
        document.readers = allowed
    return document
