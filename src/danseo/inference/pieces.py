"""Cuts a passage into pieces that a model reads whole."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from danseo.model import Passage

_BREAKS = re.compile(r"\n"), re.compile(r"(?<=[^\d\s][.?!])\s"), re.compile(r"\s")


def heading(passage: Passage) -> str:
    """A record's document is the name of its file, which says nothing of it."""
    names = [passage.document * (passage.kind != "record"), passage.title]
    return " ".join(dict.fromkeys(filter(None, names)))


def pieces(passage: Passage, tokens: Callable[[str], Sequence[int]], most: int) -> list[str]:
    """Each is the heading and a stretch of the text, in `most` tokens. `tokens` says where they start."""
    title, text = heading(passage), passage.text
    if len(own := tokens(title)) > most // 3:
        title, own = title[: own[most // 3]], own[: most // 3]
        text = f"{heading(passage)[len(title) :]}\n{text}"
    starts, room = tokens(text), most - len(own) - 1
    stretches, at, used = [], 0, 0
    while len(starts) - used > room:
        end = _last_break(text, starts[used + room // 2], starts[used + room])
        stretches.append(text[at:end])
        at, used = end, max(bisect_left(starts, end), used + 1)
    kept = [each.strip() for each in (*stretches, text[at:]) if each.strip()] or [""]
    return [f"{title}\n{stretch}".strip() or passage.id for stretch in kept]


def _last_break(text: str, first: int, last: int) -> int:
    """The end of a line, else of a sentence, else of a word."""
    for pattern in _BREAKS:
        if found := list(pattern.finditer(text, first, last + 1)):
            return found[-1].start()
    return last
