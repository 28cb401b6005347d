"""How much one file may ask for. Each limit is far above what real files need."""

from danseo.errors import UnreadableError

MEGABYTE = 1 << 20
FILE_BYTES = 1024 * MEGABYTE
UNPACKED_BYTES = 256 * MEGABYTE
NESTING = 200
TOO_DEEP = f"it is nested deeper than the limit of {NESTING} levels"


def check_size(size: int) -> None:
    """Call it with a file's size before loading the file."""
    if size > FILE_BYTES:
        raise UnreadableError(f"the file is over the limit of {FILE_BYTES // MEGABYTE} MB; split it")


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise UnreadableError(f"its text unpacks to over the limit of {UNPACKED_BYTES // MEGABYTE} MB")


def check_nesting(depth: int) -> None:
    if depth > NESTING:
        raise UnreadableError(TOO_DEEP)
