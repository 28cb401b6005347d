"""Times the readers: each real file, a PDF against bare text extraction, and growth with size."""

import json
import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import olefile
import pypdfium2

from benchmarks.table import print_table
from benchmarks.workspace import Workspace
from danseo.citations import MemoryCatalog, find, resolve
from danseo.errors import UnreadableError
from danseo.readers import hwp5, read

VERSIONS = (
    [f"safety/rule-450/*.{suffix}" for suffix in ("md", "json", "pdf", "doc", "txt")],
    ["safety/rule-454/*.md", "safety/rule-454/*.pdf"],
    ["formats/근로*.hwp", "formats/근로*.hwpx"],
    ["formats/전기*.json", "formats/전기*.xml", "formats/전기*full.html", "formats/전기*body.html"],
)
EDITORIAL = re.compile(r"<[^<>]*\d{4}[^<>]*>|^\[.*", re.M)


def best_of(repeats: int, work: Callable[[], object]) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def bare_text(data: bytes) -> list[str]:
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


def each_file(data: Path) -> None:
    for path in sorted([*data.glob("formats/*"), *data.glob("safety/rule-450/*")]):
        content = path.read_bytes()
        try:
            took = f"{1000 * best_of(2, partial(read, content, path.name)):5.0f} ms"
        except UnreadableError:
            took = "  unread"
        print(f"{took} {len(content) // 1024:5} KB  {path.name}")


def against_pdfium(data: Path) -> None:
    content = next(data.glob("safety/rule-454/*.pdf")).read_bytes()
    bare, ours = best_of(3, partial(bare_text, content)), best_of(3, partial(read, content, "a.pdf"))
    print(f"123-page PDF: {ours:.3f} s, bare extraction {bare:.3f} s, {ours / bare:.2f}x")


def repeated(content: bytes, opening: bytes, closing: bytes, times: int) -> bytes:
    """A file with what stands between two marks repeated."""
    start, end = content.index(opening) + len(opening), content.rindex(closing)
    return content[:start] + content[start:end] * times + content[end:]


def repacked(content: bytes, part: str, change: Callable[[bytes], bytes]) -> bytes:
    packed = BytesIO()
    with ZipFile(BytesIO(content)) as source, ZipFile(packed, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == part else source.read(name))
    return packed.getvalue()


def grown(data: Path, times: int) -> dict[str, Callable[[], object]]:
    """For each format, the reading of a real file whose content is repeated."""

    def load(pattern: str) -> bytes:
        return next(data.glob(pattern)).read_bytes()

    source, pages, pdf = (
        pypdfium2.PdfDocument(load("formats/금융*.pdf")),
        pypdfium2.PdfDocument.new(),
        BytesIO(),
    )
    for _ in range(times):
        pages.import_pages(source)
    pages.save(pdf)
    paragraphs = re.findall(
        rb"<w:p[ >].*?</w:p>", ZipFile(BytesIO(load("formats/*.docx"))).read("word/document.xml")
    )
    rows = load("safety/rule-450/*.txt").decode("utf-8-sig").replace('"', "").splitlines() * times
    files = {
        "a.txt": load("safety/rule-450/*.txt") * times,
        "statute.md": repeated(load("safety/rule-450/*.md"), b"\n---\n", "## 부칙".encode(), times),
        "note.md": load("notes/*.md") * 20 * times,
        "a.pdf": pdf.getvalue(),
        "a.rtf": repeated(load("formats/*.doc"), b"\\sectd", b"\\sect}", times),
        "a.html": repeated(load("formats/*body.html"), b'class="scr_ctrl">', b'<div id="arDivArea">', times),
        "a.xml": repeated(load("formats/전기*.xml"), "<조문>".encode(), "</조문>".encode(), times),
        "a.hml": repeated(load("formats/근로*.hwp"), b"<BODY>", b"</BODY>", times),
        "a.hwpx": repacked(
            load("formats/*.hwpx"),
            "Contents/section0.xml",
            lambda xml: repeated(xml, b"</hp:p>", b"</hs:sec>", times),
        ),
        "a.docx": repacked(
            load("formats/*.docx"),
            "word/document.xml",
            lambda xml: (
                xml[: xml.index(b"<w:body>") + 8]
                + b"".join(paragraphs[:300]) * times
                + b"</w:body></w:document>"
            ),
        ),
        "a.csv": "\n".join(["id,text", *(f'{n},"{row}"' for n, row in enumerate(rows))]).encode(),
        "a.jsonl": "\n".join(json.dumps({"id": n, "text": row}) for n, row in enumerate(rows)).encode(),
    }
    information, *sections = hwp5.unpacked_streams(olefile.OleFileIO(BytesIO(load("formats/*취업규칙*"))))
    return {name: partial(read, content, name) for name, content in files.items()} | {
        "HWP 5 records": partial(hwp5.from_streams, information, sections * times)
    }


def growth(data: Path) -> None:
    small, large = grown(data, 1), grown(data, 10)
    for name in small:
        once, tenfold = best_of(3, small[name]), best_of(2, large[name])
        print(f"{name:14} {once:.3f} s, ten times the size {tenfold:.3f} s, {tenfold / once:4.1f}x")


def whole_book(folder: Path) -> None:
    took, articles = 0.0, []
    for path in sorted(folder.rglob("*.md")):
        content, start = path.read_bytes(), time.perf_counter()
        [statute] = read(content, path.name).documents
        took += time.perf_counter() - start
        articles += [p for p in statute.passages if p.kind == "article" and not p.repealed]
    print(f"statute book from Markdown: {took:.1f} s for {len(articles)} live articles")
    records = ({"_id": f"{n}", "title": p.title, "text": p.text} for n, p in enumerate(articles))
    lines = "\n".join(json.dumps(record, ensure_ascii=False) for record in records).encode()
    print(f"as JSON Lines ({len(lines) >> 20} MB): {best_of(2, partial(read, lines, 'a.jsonl')):.2f} s")


def live_articles(path: Path) -> dict[str, tuple[object, ...]]:
    """Each one's title, edges and text. An annex's status is left aside: few formats hold annexes."""
    [statute] = read(path.read_bytes(), path.name).documents
    catalog, found = MemoryCatalog([statute]), {}
    for passage, mentions in zip(statute.passages, find(statute), strict=True):
        if passage.kind == "article" and not passage.repealed:
            edges = [edge for mention in mentions for edge in resolve(mention, passage, catalog)]
            facts = [(e.target, e.kind, e.kind == "annex" or e.status, e.paragraph, e.item) for e in edges]
            found[passage.id] = passage.title, facts, "".join(EDITORIAL.sub("", passage.text).split())
    return found


def agreement(data: Path) -> Iterator[list[str]]:
    for key, *others in VERSIONS:
        wanted = live_articles(next(data.glob(key)))
        for other in others:
            got = live_articles(next(data.glob(other)))
            same = (sum(id_ in got and got[id_][n] == wanted[id_][n] for id_ in wanted) for n in range(3))
            yield [f"`{other}`", f"`{key}`", str(len(wanted)), *(f"{n / len(wanted):.1%}" for n in same)]


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument("--book", action="store_true", help="time only the statute book")
    parser.add_argument("--agreement", action="store_true", help="only compare the formats of one version")
    arguments = parser.parse_args()
    if arguments.book:
        whole_book(Workspace(arguments.data, arguments.work).book())
        return
    if arguments.agreement:
        print_table(
            ("File", "Against", "Live articles", "Id and title", "Edges", "Text"), agreement(arguments.data)
        )
        return
    each_file(arguments.data)
    against_pdfium(arguments.data)
    growth(arguments.data)


if __name__ == "__main__":
    main()
