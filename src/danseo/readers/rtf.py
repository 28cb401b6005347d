"""Rich Text Format, which is what law.go.kr's `.doc` files are."""

import re

from msgspec import Struct
from msgspec.structs import replace

from danseo.errors import UnreadableError
from danseo.readers.flow import Flow
from danseo.readers.limits import check_nesting
from danseo.structure.lines import Lines
from danseo.structure.tables import Cell, Table

_TOKEN = re.compile(
    rb"(?P<escaped>(?:\\u-?\d{1,5}\?)++)"
    rb"|\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|(?P<sign>[{}]|\\.?)",
    re.S,
)
_BYTE = re.compile(rb"\\'(..)|\\(.)|[\r\n]", re.S)
_FONT = re.compile(rb"\\f(\d{1,6})[^;{}]{0,80}?\\fcharset(\d{1,3})")
_CODE_PAGES = {b"128": "cp932", b"129": "cp949", b"134": "gbk", b"136": "cp950"}
_LEFT_OUT = frozenset(
    b"fonttbl colortbl stylesheet info pict object fldinst header headerl headerr headerf "
    b"footer footerl footerr footerf nonshppict nonesttables sp".split()
)
_SIGNS = {
    b"tab": " ", b"line": "\n", b"nestcell": " | ", b"emdash": "—", b"endash": "–", b"bullet": "•",
    b"lquote": "‘", b"rquote": "’", b"ldblquote": "“", b"rdblquote": "”", b"\\~": " ", b"\\_": "-",
}  # fmt: skip
_PARAGRAPH_ENDS = (b"par", b"sect", b"page", b"\\\n", b"\\\r")
_WANTED = (b"\\shpinst", b"\\footnote")


class _Group(Struct):
    """The settings that a closing brace restores."""

    encoding: str
    left_out: bool = False
    deleted: bool = False
    stand_ins: int = 1
    """How many bytes follow a Unicode escape for the sake of old readers."""


def read_rtf(data: bytes) -> Lines:
    return _Reader(data).read()


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._default = "cp949" if b"\\ansicpg949" in data[:200] else "cp1252"
        self._fonts = {int(font): _CODE_PAGES.get(charset) for font, charset in _FONT.findall(data[:100_000])}
        self._groups = [_Group(self._default)]
        self._flow, self._cell = Flow(), Flow()
        self._table: Table = []
        self._row: list[Cell] = []
        self._parts: list[str] = []
        self._in_table = False
        self._level = 0
        self._to_skip = 0

    def read(self) -> Lines:
        at = 0
        while token := _TOKEN.match(self._data, at):
            at = token.end()
            word, group = token["word"], self._groups[-1]
            if word == b"bin":
                at += max(int(token["number"] or 0), 0)
            elif token["sign"] == b"{":
                check_nesting(len(self._groups))
                self._groups.append(replace(group))
            elif token["sign"] == b"}":
                self._groups.pop()
                self._to_skip = 0
                if len(self._groups) <= 1:
                    self._in_table = False
                    self._end_paragraph()
                    return self._flow.lines()
            elif group.left_out:
                continue
            elif word:
                self._obey(word, int(token["number"]) if token["number"] else None)
            elif escaped := token["escaped"]:
                self._write("".join([chr(int(code) & 0xFFFF) for code in escaped[2:-1].split(b"?\\u")]))
            elif text := token["text"]:
                self._write_bytes(text)
            elif token["sign"] == b"\\*":
                group.left_out = not self._data.startswith(_WANTED, at)
            else:
                self._obey(token["sign"], None)
        raise UnreadableError("its RTF is cut short")

    def _obey(self, word: bytes, number: int | None) -> None:
        group = self._groups[-1]
        if word == b"u":
            self._write(chr((number or 32) & 0xFFFF))
            self._to_skip = group.stand_ins
        elif word == b"f":
            group.encoding = self._fonts.get(number or 0) or self._default
        elif word == b"plain":
            group.deleted = False
        elif word == b"pard":
            self._in_table, self._level = False, 0
        elif word in _PARAGRAPH_ENDS:
            self._end_paragraph()
        elif word in _SIGNS:
            self._write(_SIGNS[word])
        elif word in _LEFT_OUT:
            group.left_out = True
        elif word == b"deleted":
            group.deleted = number != 0
        elif word == b"uc":
            group.stand_ins = max(number or 0, 0)
        elif word == b"outlinelevel":
            self._level = number + 1 if number is not None and 0 <= number < 9 else 0
        elif word == b"intbl":
            self._in_table = True
        elif word == b"cell":
            self._in_table = True
            self._end_paragraph()
            self._row.append(Cell(self._cell.texts))
            self._cell = Flow()
        elif word == b"row":
            self._table.append(self._row)
            self._row = []

    def _write(self, text: str) -> None:
        if not self._groups[-1].deleted:
            self._parts.append(text)

    def _write_bytes(self, text: bytes) -> None:
        raw = _BYTE.sub(lambda byte: bytes([int(byte[1], 16)]) if byte[1] else byte[2] or b"", text)
        self._write(raw[self._to_skip :].decode(self._groups[-1].encoding, "replace"))
        self._to_skip = max(self._to_skip - len(raw), 0)

    def _end_paragraph(self) -> None:
        # Escapes give UTF-16 code units, so pairs are put together here.
        text = "".join(self._parts).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        self._parts = []
        if self._in_table:
            self._cell.paragraph(text)
            return
        if self._table or self._row or self._cell.texts:
            self._flow.table([*self._table, [*self._row, Cell(self._cell.texts)]])
            self._table, self._row, self._cell = [], [], Flow()
        self._flow.paragraph(text, self._level)
