"""Turns a file's bytes into documents. Formats are told by content, since names mislead."""

from contextlib import suppress

from danseo.errors import UnreadableError
from danseo.model import Reading
from danseo.readers.decode import decode
from danseo.readers.records import read_json_lines

SUFFIXES = frozenset({".md", ".markdown", ".txt", ".pdf", ".jsonl", ".ndjson"})


def read(data: bytes, name: str) -> Reading:
    """Reads one file. `name` is its path from the indexed folder's parent, with forward slashes."""
    if not data:
        raise UnreadableError("the file is empty")
    if data.startswith(b'{"'):
        with suppress(UnicodeDecodeError):
            return read_json_lines(data, name)
    text = decode(data)
    if text.lstrip().startswith("{"):
        return read_json_lines(text.encode(), name)
    from danseo.readers.markdown import read_markdown

    return read_markdown(text, name)
