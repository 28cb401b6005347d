"""Markdown: a statute if it is laid out as one, else a note."""

from danseo.errors import UnreadableError
from danseo.model import Document, Reading
from danseo.readers.front_matter import Value, read_front_matter, strings
from danseo.structure import ids
from danseo.structure.dates import iso_date, unpadded
from danseo.structure.lines import Lines, split
from danseo.structure.marks import find_marks
from danseo.structure.outline import outline
from danseo.structure.statute import fill


def read_markdown(text: str, name: str) -> Reading:
    source = split(text)
    matter, start = read_front_matter(source)
    if "법령구분" not in matter:
        raise UnreadableError("only statute Markdown is read")
    lines = _without_markup(source, start)
    document = _described(matter)
    fill(document, lines, outline(find_marks(lines), lines), len(lines.texts), name)
    return Reading([document])


def _without_markup(source: list[str], start: int) -> Lines:
    texts = [line and line.strip().replace("**", "").replace("\\.", ".") for line in source[start:]]
    headings = {}
    for index in [index for index, line in enumerate(texts) if line and line[0] == "#"]:
        hashes, _, texts[index] = texts[index].partition(" ")
        headings[index] = len(hashes)
    return Lines(texts, numbers=range(start + 1, len(source) + 1), headings=headings)


def _described(matter: dict[str, Value]) -> Document:
    def text(key: str) -> str:
        return " ".join(strings(matter.get(key, "")))

    listed = matter.get("첨부파일", [])
    return Document(
        id=ids.prefix(text("제목")),
        kind="statute",
        title=text("제목"),
        rank=text("법령구분") or None,
        law_id=unpadded(text("법령ID")),
        promulgated=iso_date(text("공포일자")),
        number=unpadded(text("공포번호")),
        effective=iso_date(text("시행일자")),
        annexes={
            ids.annex(str(a["별표구분"]), int(str(a["별표번호"])), int(str(a["별표가지번호"]))): str(
                a["제목"]
            )
            for a in listed
            if isinstance(a, dict)
        },
        fields={"소관부처": [*strings(matter.get("소관부처", ""))]},
    )
