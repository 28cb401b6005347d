"""The pieces in which a long annex, form or table is scored."""

import re

from danseo.model import Passage

PIECE_CHARS = 1500
_RULE = re.compile(r"[\s|:-]+")


def pieces(passage: Passage) -> list[str]:
    """The texts that stand for a passage in the index. A piece of a table starts with its header row."""
    text = passage.text
    if len(text) <= 2 * PIECE_CHARS or passage.kind == "record":
        return [text]
    if passage.kind not in ("annex", "form") and "\n|" not in text:
        return [text]

    done: list[str] = []
    piece: list[str] = []
    size = 0
    header = None
    for line in text.split("\n"):
        in_table = line.startswith("|")
        if size >= PIECE_CHARS and (in_table or passage.kind in ("annex", "form")):
            done.append("\n".join(piece))
            piece = [header] if in_table and header and len(header) < PIECE_CHARS else []
            size = 0
        if not in_table:
            header = None
        elif header is None and not _RULE.fullmatch(line):
            header = line
        piece.append(line)
        size += len(line) + 1
    return [*done, "\n".join(piece)]
