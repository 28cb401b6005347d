"""Damaged files give passages or an UnreadableError, never another exception."""

import random
from contextlib import suppress

import msgspec
import pytest
from readers.builders import docx, hwp_paragraph, hwpx, pdf, record, typeset

from danseo.errors import UnreadableError
from danseo.readers import read
from danseo.readers.hwp5 import from_streams

ROUNDS = 150
PIECES = [
    "휴가규정", "제1조", "제2조", "제2조의2", "(목적)", "(", ")", "제1장", "제1절", " 총칙", "부칙",
    "[별표 1]", "■ 부표법 ", "<", ">", "[", "]", "삭제", " 한다.", "①", "1. ", "다. ", " ", "\n", "\n",
    "\n", "\n\n", "# ", "## ", "```", "---\n", "===", "|", "a: ", "readers: ", ",", '"', "\t", "2024. 1. 2.",
    "제정 ", "Article 1 ", "CHAPTER I", "[시행 2024. 1. 2.] [법률 제1호, 2024. 1. 2., 제정]", "│", "─", "┌",
    "id", "text",
]  # fmt: skip
RTF = [
    "{", "}", "\\par ", "\\cell ", "\\row ", "\\intbl ", "\\u-10179?", "\\u", "\\uc9", "\\'b", "\\'b0",
    "\\bin2 ", "\\*", "\\", "\\f1 ", "\\pard ", "\\outlinelevel0 ", "a", "-1",
]  # fmt: skip
TAGS = {
    "html": ["table", "tr", "td", "td rowspan='9'", "p", "h1", "pre", "br", "main"],
    "docx": ["w:p", "w:r", "w:t", "w:tbl", "w:tr", "w:tc", "w:del", "w:rPr", "w:pPr", "w:txbxContent"],
    "hwpx": ["p", "run", "t", "tbl", "tr", "tc", "ctrl", "deleteBegin", "autoNum", "secPr"],
    "api": ["조문", "조문단위", "조문내용", "항", "부칙", "부칙내용", "별표단위", "별표내용", "별표번호"],
}


def soup(rng, pieces=PIECES, most=60):
    return "".join(rng.choices(pieces, k=rng.randrange(most)))


def tree(rng, tags, depth=0):
    if depth > 5 or rng.random() < 0.15:
        return soup(rng, most=12).replace("<", "&lt;").replace(">", "&gt;")
    tag = rng.choice(tags)
    return f"<{tag}>{''.join(tree(rng, tags, depth + 1) for _ in range(rng.randrange(4)))}</{tag.split()[0]}>"


def damaged(rng, data):
    changed = bytearray(data)
    for _ in range(rng.randrange(1, 6)):
        changed[rng.randrange(len(changed))] = rng.randrange(256)
    return bytes(changed)


def forest(rng, kind):
    return "".join(tree(rng, TAGS[kind]) for _ in range(6))


FILES = {
    "a.txt": lambda rng: soup(rng).encode(),
    "a.md": lambda rng: soup(rng).encode(),
    "official.md": lambda rng: f"---\n제목: 법\n법령구분: 법률\n---\n{soup(rng)}".encode(),
    "a.csv": lambda rng: soup(rng).encode(),
    "a.jsonl": lambda rng: damaged(rng, '{"id": 1, "text": "가", "metadata": {"a": [1]}}\n'.encode() * 3),
    "a.rtf": lambda rng: f"{{\\rtf1 {soup(rng, RTF)}}}}}}}}}".encode(),
    "a.html": lambda rng: forest(rng, "html").encode(),
    "a.docx": lambda rng: docx(forest(rng, "docx")),
    "a.hwpx": lambda rng: hwpx(forest(rng, "hwpx")),
    "a.zip": lambda rng: damaged(rng, docx("<w:p><w:t>가</w:t></w:p>")),
    "a.xml": lambda rng: (
        f"<법령><기본정보><법령명_한글>법</법령명_한글></기본정보>{forest(rng, 'api')}</법령>".encode()
    ),
    "a.pdf": lambda rng: pdf(typeset(*soup(rng, most=200).split("\n"))),
}


@pytest.mark.parametrize("name", FILES)
def test_any_file_is_read_or_refused(name):
    rng = random.Random(name)
    readable = 0
    for _ in range(ROUNDS):
        with suppress(UnreadableError):
            reading = read(FILES[name](rng), name)
            msgspec.json.encode(reading)
            for each in reading.documents:
                assert len({p.id for p in each.passages}) == len(each.passages)
            readable += 1
    assert readable


def test_damaged_hwp_records_are_read_or_refused():
    rng = random.Random(5)
    table = (
        record(71, 1, b" lbt")
        + record(77, 2, bytes(8))
        + (record(72, 2, bytes(16)) + hwp_paragraph("칸", level=2)) * 3
    )
    section = hwp_paragraph("제1조(목적) 가") + table + record(71, 1, b"onta" + bytes(8))
    information = record(23, 0, bytes(130)) + record(25, 0, bytes(40))
    readable = 0
    for _ in range(10 * ROUNDS):
        with suppress(UnreadableError):
            readable += bool(from_streams(damaged(rng, information), [damaged(rng, section)]).texts)
    assert readable
