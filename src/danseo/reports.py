"""What the index says of itself and of changes to it."""

from msgspec import Struct, field


class Problem(Struct, frozen=True):
    file: str
    cause: str


class SyncReport(Struct):
    """Counts are of files."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    """Entries of a folder that were passed over, by reason."""
    problems: list[Problem] = field(default_factory=list)
    """Files, or parts of them, that could not be read."""
    notes: list[str] = field(default_factory=list)
    """Ids that clashed and how they were told apart, and indexed folders that are not there."""


class Status(Struct):
    documents: int
    passages: int
    """Those of the versions in force, addenda and repealed articles included."""
    kinds: dict[str, int]
    files: int
    sources: list[str]
    """The files and folders that were indexed."""
    fields: list[str]
    segments: int
    bytes: int
    format: int
    notes: list[str]


class CheckReport(Struct):
    ok: bool
    problems: list[str]
    repaired: bool = False
