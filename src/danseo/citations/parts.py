"""Paragraphs (①) and items (1.) within an article's text."""

import re

from danseo.citations.grammar import CIRCLED
from danseo.model import Span

_PARAGRAPH = re.compile(rf"^[ \t]*(?:([{CIRCLED}])|<(\d{{1,3}})>)", re.MULTILINE)
_ITEM = re.compile(r"^[ \t]*(\d{1,3}(?:의\d{1,3})?)\.(?!\d)", re.MULTILINE)
_REPEALED = re.compile(r"\s*(?:\S|<\d+>|[\d의]+\.) ?삭제(?![가-힣]| [가-힣])")


def paragraphs(text: str) -> dict[int, Span]:
    """Where each paragraph stands. An article without numbered paragraphs is its own first one."""
    marks = list(_PARAGRAPH.finditer(text))
    numbers = [CIRCLED.index(mark[1]) + 1 if mark[1] else int(mark[2]) for mark in marks]
    return dict(zip(numbers, _spans(marks, len(text)), strict=True)) or {1: (0, len(text))}


def part_span(text: str, paragraph: int | None = None, item: str | None = None) -> Span | None:
    """Where a paragraph or item stands in an article's text, or None if it has none such.

    An item given without its paragraph is looked for in each paragraph in turn.
    """
    if paragraph is None and item is None:
        return 0, len(text)
    for number, (start, end) in paragraphs(text).items():
        if paragraph not in (None, number):
            continue
        if item is None:
            return start, end
        marks = list(_ITEM.finditer(text, start, end))
        for mark, span in zip(marks, _spans(marks, end), strict=True):
            if mark[1] == item:
                return span
    return None


def cut(text: str, paragraph: int | None = None, item: str | None = None) -> str | None:
    """The text of a paragraph or item with all that is under it, or None if the article has none such."""
    span = part_span(text, paragraph, item)
    return text[span[0] : span[1]].strip() if span else None


def is_repealed(part: str) -> bool:
    """Whether a paragraph or item, as `cut` gives it, only says `삭제`."""
    return bool(_REPEALED.match(part))


def _spans(marks: list[re.Match[str]], end: int) -> list[Span]:
    ends = [mark.start() - 1 for mark in marks[1:]] + [end]
    return [(mark.start(), stop) for mark, stop in zip(marks, ends, strict=False)]
