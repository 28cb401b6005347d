"""Decides which of the lines that look like headings are headings."""

import re

from danseo.structure.lines import Lines
from danseo.structure.marks import Mark

_QUOTE_FOLLOWS = re.compile(r"다음과 ?같이 ?(?:한다|신설한다|개정한다)")


def outline(marks: list[Mark], lines: Lines) -> list[Mark]:
    """The true headings of one statute. The rest are citations, or articles quoted by an amendment."""
    marked = any(mark.kind == "article" and mark.index in lines.headings for mark in marks)
    kept: list[Mark] = []
    part = "body"
    last = (0, 0)
    for mark in marks:
        if mark.kind == "addendum":
            part, last = "addendum", (0, 0)
        elif mark.kind == "annex":
            if part == "addendum" and _is_quoted(mark, kept[-1], lines):
                continue
            part = "annex"
        elif part == "annex" or (part == "addendum" and mark.kind == "division"):
            continue
        elif part == "addendum":
            if mark.number <= last or not _opens_addendum_article(mark, kept[-1], last, lines):
                continue
            last = mark.number
        elif mark.kind == "article":
            if mark.index not in lines.headings and (
                marked or not (mark.title or _follows(mark.number, last))
            ):
                continue
            last = mark.number
        kept.append(mark)
    return kept


def _follows(number: tuple[int, int], last: tuple[int, int]) -> bool:
    return last < number and number[0] <= last[0] + 1


def _is_quoted(mark: Mark, current: Mark, lines: Lines) -> bool:
    return bool(_QUOTE_FOLLOWS.search(lines.joined(max(current.index, mark.index - 4), mark.index)[-30:]))


def _opens_addendum_article(mark: Mark, current: Mark, last: tuple[int, int], lines: Lines) -> bool:
    if _is_quoted(mark, current, lines):
        return False
    return bool(mark.title) or _follows(mark.number, last)
