"""HWPX and HWPML: the same model of a Hangul document, under two sets of names."""

import re

from msgspec import Struct

from danseo.errors import UnreadableError
from danseo.readers.flow import Flow
from danseo.readers.limits import check_nesting
from danseo.readers.markup import Element, Package, integer, local_name
from danseo.readers.numbering import Level, NumberedList
from danseo.structure.lines import Lines
from danseo.structure.tables import Cell

_SECTION = re.compile(r"Contents/section(\d{1,6})\.xml")
_STYLES = {
    "circleddigit": "circled",
    "hangulsyllable": "syllable",
    "circledhangulsyllable": "circled syllable",
    "hanguljamo": "jamo",
    "latincapital": "upper",
    "latinsmall": "lower",
    "romancapital": "upper roman",
    "romansmall": "lower roman",
}
# Names are compared in lower case. The first of each pair is HWPX's, the second HWPML's.
_TEXTS = ("t", "char")
_TABLES = ("tbl", "table")
_ROWS = ("tr", "row")
_LEFT_OUT = ("header", "footer", "hiddencomment", "masterpage", "shapecomment", "parameters", "linesegarray")
_SIGNS = {"tab": " ", "linebreak": "\n", "nbspace": " ", "fwspace": " ", "hyphen": "-", "hypen": "-"}


class _Shape(Struct):
    """What a paragraph's shape says of its number."""

    kind: str
    numbering: str
    depth: int


def read_hwpx(package: Package) -> Lines:
    if next(package.part("META-INF/manifest.xml").iter("{*}encryption-data"), None) is not None:
        raise UnreadableError("it is encrypted; save a copy without the password or distribution lock")
    sections = sorted((int(found[1]), found[0]) for found in map(_SECTION.fullmatch, package.names) if found)
    flow, hangul = Flow(), _Hangul(package.part("Contents/header.xml"))
    for _, name in sections:
        hangul.blocks(package.part(name), flow, 0)
    return flow.lines()


def read_hwpml(root: Element) -> Lines:
    flow, head = Flow(), root.find("HEAD")
    hangul = _Hangul(root if head is None else head)
    for body in root.iterchildren("BODY"):
        hangul.blocks(body, flow, 0)
    return flow.lines()


def _name(element: Element) -> str:
    return local_name(element).lower()


def _get(element: Element, *names: str) -> str:
    return next(filter(None, map(element.get, names)), "")


def _level(head: Element) -> Level:
    style = _STYLES.get(_get(head, "numFormat", "NumFormat").replace("_", "").lower(), "")
    return Level(head.text or "", style, integer(_get(head, "start", "Start")) or 1)


class _Hangul:
    def __init__(self, head: Element) -> None:
        self._lists = {
            _get(each, "id", "Id"): NumberedList(
                {integer(_get(h, "level", "Level")) - 1: _level(h) for h in each}
            )
            for each in head.iter("{*}numbering", "NUMBERING")
        }
        self._shapes = {}
        for shape in head.iter("{*}paraPr", "PARASHAPE"):
            heading = next(shape.iter("{*}heading"), shape)
            self._shapes[_get(shape, "id", "Id")] = _Shape(
                _get(heading, "type", "HeadingType").lower(),
                _get(heading, "idRef", "Heading"),
                integer(_get(heading, "level", "Level")),
            )
        self._outline = ""
        self._deleting = False

    def blocks(self, parent: Element, flow: Flow, depth: int) -> None:
        check_nesting(depth)
        for child in parent:
            self._block(child, flow, depth + 1)

    def _block(self, element: Element, flow: Flow, depth: int) -> None:
        name = _name(element)
        if name == "p":
            self._paragraph(element, flow, depth)
        elif name in _TABLES:
            for caption in element:
                if _name(caption) not in _ROWS:
                    self.blocks(caption, flow, depth + 1)
            flow.table([[self._cell(cell, depth) for cell in row] for row in element if _name(row) in _ROWS])
        elif name == "script":
            flow.paragraph(element.text or "")
        elif name not in _LEFT_OUT:
            self.blocks(element, flow, depth)

    def _cell(self, cell: Element, depth: int) -> Cell:
        inner = Flow()
        self.blocks(cell, inner, depth + 2)
        span = next(cell.iterchildren("{*}cellSpan"), cell)
        return Cell(
            inner.texts, integer(_get(span, "colSpan", "ColSpan")), integer(_get(span, "rowSpan", "RowSpan"))
        )

    def _paragraph(self, paragraph: Element, flow: Flow, depth: int) -> None:
        parts: list[str] = []
        anchored = []
        for item in (item for run in paragraph for item in run):
            for each in item if _name(item) == "ctrl" else [item]:
                name = _name(each)
                if name in _TEXTS:
                    self._text(each, parts)
                elif name in ("secpr", "secdef"):
                    self._outline = _get(each, "outlineShapeIDRef", "OutlineShape")
                elif name == "autonum":
                    if not _get(each, "numType", "NumberType").lower().endswith(("page", "note")):
                        parts.append(_get(each, "num", "Number"))
                elif len(each):
                    anchored.append(each)
        shape = self._shapes.get(_get(paragraph, "paraPrIDRef", "ParaShape"), _Shape("", "", 0))
        outline = shape.kind == "outline"
        counter = self._lists.get(self._outline if outline else shape.numbering)
        number = counter.next(shape.depth) if counter and (outline or shape.kind == "number") else ""
        text = "".join(parts)
        flow.paragraph(number + text, shape.depth + 1 if outline and len(text) < 60 else 0)
        for each in anchored:
            self._block(each, flow, depth + 2)

    def _text(self, element: Element, parts: list[str]) -> None:
        parts.append("" if self._deleting else element.text or "")
        for sign in element:
            name = _name(sign)
            self._deleting = name == "deletebegin" or (self._deleting and name != "deleteend")
            if not self._deleting:
                parts += [_SIGNS.get(name, ""), sign.tail or ""]
