"""The one statute parser: lines in, articles, addenda, annexes and forms out."""

import re

from danseo.model import Document, Kind, Passage
from danseo.structure.ids import Numbering
from danseo.structure.lines import Lines
from danseo.structure.marks import Mark

_REPEALED = re.compile(r"[<\[(]?(?:삭 ?제|Deleted)\.?(?: ?[<\[(\d>\])]|$)|\[종전|\[제\d{1,4}조.{0,40}이동|$")


def fill(document: Document, lines: Lines, headings: list[Mark], stop: int, file: str) -> None:
    """Gives the document a passage for each heading. Its last one ends before line `stop`."""
    numbering = Numbering()
    version = document.version
    divisions: dict[int, str] = {}
    path: list[str] = []
    addendum: Mark | None = None

    for heading, end in zip(headings, [*(each.index for each in headings[1:]), stop], strict=False):
        text = lines.joined(heading.index + 1, end)
        if heading.rest:
            text = f"{heading.rest}\n{text}" if text else heading.rest
        local, title = heading.label, heading.title
        kind: Kind = "article"
        if heading.kind == "division":
            depth = heading.number[0]
            divisions = {above: name for above, name in divisions.items() if above < depth} | {depth: local}
            path = list(divisions.values())
            continue
        if heading.kind == "addendum":
            addendum, kind, path = heading, "addendum", [lines.texts[heading.index]]
            if not text:
                continue
        elif heading.kind == "annex":
            kind, path = "form" if local.startswith("별지") else "annex", []
            document.annexes.setdefault(local, title)
        elif addendum:
            kind, local = "addendum", f"{addendum.label}:{local}"
        document.passages.append(
            Passage(
                id=f"{document.id}:{numbering.unique(local)}",
                kind=kind,
                document=document.title,
                title=title,
                path=path,
                text=text,
                version=version,
                repealed=bool(_REPEALED.match(text)),
                source=lines.source(file, heading.index),
            )
        )
