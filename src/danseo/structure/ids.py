"""Ids, which depend neither on the file format nor on the order of indexing."""

import re

_IGNORED = re.compile(r"[\s·ㆍᆞ・･‧∙•․⋅]+")


def prefix(title: str) -> str:
    """What a statute's ids start with: its title without spaces or middle dots."""
    return _IGNORED.sub("", title)


def article(number: int, branch: int = 0) -> str:
    """`제619조의2`."""
    return f"제{number}조의{branch}" if branch else f"제{number}조"


def annex(label: str, number: int = 0, branch: int = 0) -> str:
    """`별표18의2` or `별지제4호서식`. A statute's only annex or form has no number."""
    of = f"의{branch}" if branch else ""
    if label in ("별지", "서식"):
        return f"별지제{number}호{of}서식" if number else "별지서식"
    return f"{label}{number or ''}{of}"


def addendum(date: str | None, number: str | None) -> str:
    """`부칙2025-12-01제454호`. Promulgation numbers alone repeat, so the date is part of it."""
    return f"부칙{date or ''}" + (f"제{number}호" if number else "")


class Numbering:
    """Tells repeated ids apart: `설치`, `설치-2`, `설치-3`."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def unique(self, wanted: str) -> str:
        given = wanted
        while given in self._uses:
            self._uses[wanted] += 1
            given = f"{wanted}-{self._uses[wanted]}"
        self._uses[given] = 1
        return given
