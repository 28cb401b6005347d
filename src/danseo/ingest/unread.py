"""Which of the files that could not be read a caller may hear of."""

from pathlib import PurePath

from danseo.ingest.load import READER_FAILED, root_labels
from danseo.ingest.places import Places
from danseo.reports import Problem
from danseo.store.view import View

# Any other kind of file may name its own readers, in the very part that could not be read.
_NAMES_NO_READERS = {".pdf", ".hwp", ".hwpx", ".doc", ".docx", ".rtf"}


def visible_problems(view: View, problems: list[Problem], synced: list[str]) -> list[Problem]:
    """Of the problems from a sync of these paths, those of files that the view's groups may surely read."""
    roots = root_labels(view.ledger("roots"), Places(view.folder))
    groups = view.groups or frozenset()
    closed = [root for root, labels in roots.items() if labels.readers and groups.isdisjoint(labels.readers)]

    def is_open(name: str) -> bool:
        """A name starts with that of an indexed folder, and two of those may be called alike."""
        files = [root.parent / name for root in roots if root.name == name.partition("/")[0]]
        files = [file for file in files if any(map(file.is_relative_to, synced)) and file.exists()]
        return bool(files) and not any(file.is_relative_to(root) for file in files for root in closed)

    return [
        Problem(problem.file, _without_details(problem.cause))
        for problem in problems
        if PurePath(problem.file).suffix.lower() in _NAMES_NO_READERS and is_open(problem.file)
    ]


def _without_details(cause: str) -> str:
    """A library's own message may hold a path."""
    return READER_FAILED if cause.startswith(READER_FAILED) else cause
