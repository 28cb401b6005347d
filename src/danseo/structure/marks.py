"""Recognises the lines that may open a part of a statute. Whether one does depends on its neighbours."""

import re
from typing import Literal

from msgspec import Struct

from danseo.structure import ids
from danseo.structure.dates import iso_date, unpadded
from danseo.structure.lines import Lines

DIVISIONS = "편장절관속"
_ENGLISH_DIVISIONS = {"part": 0, "chapter": 1, "section": 2, "subsection": 3}
_FIRST_LETTERS = frozenset("제第부附별[<【〔(■APCS")
_CLOSERS = {"(": ")", "（": "）", "[": "]", "【": "】", "〔": "〕", "<": ">"}
_LONGEST_TITLE = 200

_NUMBERED = re.compile(r"[제第] ?(\d{1,4}) ?([조條편장절관속])(?: ?의 ?(\d{1,3}))?")
_ENGLISH_ARTICLE = re.compile(r"(?:Article|ARTICLE) (\d{1,4})(?:-(\d{1,3}))?\.?(?= |\(|$)")
_ENGLISH_DIVISION = re.compile(
    r"(part|chapter|section|sub-?section) (?:[IVXL]{1,7}|\d{1,3})(?:-\d{1,2})?\.?(?: (?-i:[A-Z])|$)", re.I
)
_ADDENDUM = re.compile(r"[\[<【]?(?:부\s{0,9}칙|附\s{0,9}則|ADDEND(?:A|UM))[\]>】]?(?=\s{0,9}(?:[(<\[〈]|$))")
_PROMULGATION = re.compile(r"(?:제 ?|No\. ?)(\d[\d-]{0,12})")
_ANNEX = re.compile(
    r"(?:■ ?(?P<law>[^\[]{0,120}))?(?P<open>[\[<【〔(])? ?(?P<label>별 ?표|별 ?지|서식|별도|부록|별첨) ?"
    r"(?:서식)? ?제? ?(?P<number>\d{1,4})? ?호? ?(?:[의-] ?(?P<branch>\d{1,3}))? ?호? ?(?:서식)?"
    r"(?(open) ?[\]>】〕)]|$)"
)
# What follows a number when a sentence merely starts with a citation.
_CITING = re.compile(
    r"[,ㆍ·~]|(?:중|및|또는|내지|부터|까지|단서|본문|전단|후단|각 ?호|각 ?항|외의|등|에|의|를|을|은|는|와|과|으?로"
    r"|에서|에는|앞에|다음에|관련|참조)(?![가-힣])|제 ?\d{1,4} ?[항호조편장절관]|[a-z]"
)
_NOTE = re.compile(r"[<\[](?:개정|신설|전문개정|본조신설|제목개정|삭제)[^<>\[\]]{0,300}[>\]]")


class Mark(Struct, gc=False):
    """A line that looks like a heading."""

    kind: Literal["article", "division", "addendum", "annex"]
    index: int
    label: str
    """A local id; for a division, its whole heading."""
    title: str = ""
    rest: str = ""
    """Text that follows the heading on the same line."""
    number: tuple[int, int] = (0, 0)
    """An article's number and branch, or a division's depth and 0."""
    law: str = ""
    """The statute that an annex's heading names."""


def find_marks(lines: Lines) -> list[Mark]:
    found = (
        mark(line, index) for index, line in enumerate(lines.texts) if line and line[0] in _FIRST_LETTERS
    )
    return [each for each in found if each]


def mark(line: str, index: int = 0) -> Mark | None:
    if found := _NUMBERED.match(line):
        after = line[found.end() :]
        if found[2] in "조條":
            return _article(index, int(found[1]), int(found[3] or 0), after)
        return _division(index, found, after)
    if found := _ADDENDUM.match(line):
        return _addendum(index, line[found.end() :].strip())
    if found := _ANNEX.match(line):
        return _annex(index, found, line[found.end() :])
    if found := _ENGLISH_ARTICLE.match(line):
        return _article(index, int(found[1]), int(found[2] or 0), line[found.end() :])
    if (found := _ENGLISH_DIVISION.match(line)) and len(line) < _LONGEST_TITLE and line[-1] != ".":
        return Mark(
            "division", index, line, number=(_ENGLISH_DIVISIONS[found[1].lower().replace("-", "")], 0)
        )
    return None


def without_notes(heading: str) -> str:
    """A heading without its editorial notes, such as `<개정 2013. 4. 5.>`."""
    return " ".join(_NOTE.sub(" ", heading).split())


def _article(index: int, number: int, branch: int, after: str) -> Mark | None:
    title, rest = _bracketed(after.lstrip())
    if not title:
        rest = after
        if "가" <= rest[:1] <= "힣" and not rest.startswith("삭제"):
            return None
    rest = rest.strip()
    if rest and _CITING.match(rest) and not (title and rest[0] == "제"):
        return None
    return Mark("article", index, ids.article(number, branch), title, rest, (number, branch))


def _bracketed(text: str) -> tuple[str, str]:
    """Splits `(title) rest`. Titles hold brackets of their own: `(인력(人力) 운반)`."""
    closer = _CLOSERS.get(text[:1])
    if not closer or text[0] == "<" or text.startswith(("[종전", "[제")):
        return "", text
    end = text.find(closer, 0, _LONGEST_TITLE)
    while end > 0 and text.count(text[0], 0, end) > text.count(closer, 0, end + 1):
        end = text.find(closer, end + 1, _LONGEST_TITLE)
    if end < 0 and text.endswith(closer) and len(text) < _LONGEST_TITLE:
        end = len(text) - 1
    return (" ".join(text[1:end].split()), text[end + 1 :]) if end > 0 else ("", text)


def _division(index: int, found: re.Match[str], after: str) -> Mark | None:
    name = without_notes(after)
    glued = "가" <= after[:1] <= "힣"
    if glued or _CITING.match(name) or name.endswith("다.") or len(name) > _LONGEST_TITLE:
        return None
    label = f"제{found[1]}{found[2]}" + (f"의{found[3]}" if found[3] else "")
    return Mark("division", index, f"{label} {name}".strip(), number=(DIVISIONS.index(found[2]), 0))


def _addendum(index: int, after: str) -> Mark | None:
    if after.endswith("다.") or len(after) > 2 * _LONGEST_TITLE:
        return None
    amending, bracket, stamp = after.rpartition("<")
    number = _PROMULGATION.search(stamp)
    label = ids.addendum(iso_date(stamp), unpadded(number[1]) if number else None)
    return Mark("addendum", index, label, _bracketed(amending.strip())[0] if bracket else "")


def _annex(index: int, found: re.Match[str], after: str) -> Mark | None:
    title = without_notes(after)
    if "가" <= after[:1] <= "힣" and _CITING.match(after) or title.endswith("다."):
        return None
    label = ids.annex(found["label"].replace(" ", ""), int(found["number"] or 0), int(found["branch"] or 0))
    return Mark("annex", index, label, title, law=(found["law"] or "").strip())
