import re
from collections import Counter
from functools import cache

import pytest

from danseo.citations import MemoryCatalog, find, resolve
from danseo.errors import UnreadableError
from danseo.readers import read

NOTES = re.compile(r"<[^<>]*\d{4}[^<>]*>|^\[.*", re.M)
# law.go.kr prints these articles' tables as pictures, and spells them out only in its API.
PICTURED = {"제321조", "제430조", "제454조", "제500조", "제530조"}
# Its print of rule 450 shows the text of 2026-03-02, which two later rules had amended.
AMENDED = {"제116조", "제261조", "제562조", "제619조의2", "제623조", "제641조"}
AMENDED_CITATIONS = {"제619조의2", "제641조"}


@cache
def documents(data, pattern):
    [path] = data.glob(pattern)
    reading = read(path.read_bytes(), path.name)
    assert not reading.problems
    return reading.documents


def passages(data, pattern, kind=None):
    found = documents(data, pattern)[0].passages
    return {p.id.partition(":")[2]: p for p in found if kind in (None, p.kind)}


def letters(text):
    return re.sub(r"[\W_ㆍ]", "", NOTES.sub("", text))


def signs(text):
    return "".join(NOTES.sub("", text).replace("·", "ㆍ").split())


PAIRS = [
    ("safety/rule-454/*.md", "safety/rule-454/*.pdf", PICTURED),
    ("safety/rule-450/*.md", "safety/rule-450/*.json", set()),
    ("safety/rule-450/*.md", "safety/rule-450/*.pdf", PICTURED | AMENDED),
    ("safety/rule-450/*.pdf", "safety/rule-450/*.doc", set()),
    ("safety/rule-450/*.pdf", "safety/rule-450/*.txt", set()),
    ("formats/근로*.hwp", "formats/근로*.hwpx", set()),
    ("formats/전기*.json", "formats/전기*.xml", set()),
    ("formats/전기*.json", "formats/전기*full.html", set()),
    ("formats/전기*.json", "formats/전기*body.html", set()),
]
PAIRS_THAT_CITE_LITTLE = [
    ("formats/대한*.xml", "formats/대한*.pdf", set()),
    ("formats/대한*.xml", "formats/대한*.txt", set()),
    ("formats/굴착*.txt", "formats/굴착*.pdf", set()),
]


@pytest.mark.parametrize(("one", "other", "differing"), PAIRS + PAIRS_THAT_CITE_LITTLE)
def test_one_version_reads_the_same_in_every_format(data, one, other, differing):
    [first], [second] = documents(data, one), documents(data, other)
    assert (first.id, first.rank, first.version) == (second.id, second.rank, second.version)
    left, right = passages(data, one, "article"), passages(data, other, "article")
    assert list(left) == list(right)

    def gist(p):
        return p.title, p.repealed, signs(p.text), letters(" ".join(p.path))

    assert {local for local in left if gist(left[local]) != gist(right[local])} == differing


@pytest.mark.parametrize(("one", "other", "differing"), PAIRS)
def test_one_version_gives_the_same_edges_in_every_format(data, one, other, differing):
    family = [documents(data, f"safety/family/{path.name}")[0] for path in data.glob("safety/family/*")]
    shared = passages(data, one).keys() & passages(data, other).keys()  # Prints leave out addenda.

    def facts(pattern):
        [statute] = documents(data, pattern)
        catalog = MemoryCatalog([statute, *family])
        # An annex is `resolved` only by a file that holds its text.
        return Counter(
            (local, e.target, e.kind, e.kind == "annex" or e.status, e.paragraph, e.item)
            for (local, passage), mentions in zip(passages(data, pattern).items(), find(statute), strict=True)
            if local in shared
            for mention in mentions
            for e in resolve(mention, passage, catalog)
        )

    left, right = facts(one), facts(other)
    assert len(left) > 200
    assert {fact[0] for fact in (left - right) + (right - left)} == differing & AMENDED_CITATIONS


def test_a_pdf_article_has_its_place_and_whole_words(data):
    articles = passages(data, "safety/rule-454/*.pdf", "article")
    assert len(articles) == 690
    assert articles["제619조의2"].source.page == 112
    assert [name.split()[0] for name in articles["제619조의2"].path[:2]] == ["제3편", "제10장"]
    assert not any("국가법령정보센터" in p.text for p in articles.values())
    twin = passages(data, "safety/rule-454/*.md", "article")
    assert articles["제618조"].text.count("일산화탄소") == twin["제618조"].text.count("일산화탄소") > 0


def test_annexes_of_the_api_are_passages(data):
    found = passages(data, "safety/rule-450/*.json")
    assert found["별지제4호서식"].title == "밀폐공간 출입금지 표지(제622조 관련)"
    assert "| 단관비계 | 5 | 5 |" in found["별표5"].text.split("\n")
    assert found["별표10"].repealed
    assert (
        documents(data, "safety/rule-450/*.json")[0].annexes.keys()
        == documents(data, "safety/rule-450/*.md")[0].annexes.keys()
    )


@pytest.mark.parametrize(
    ("pattern", "id_", "words"),
    [
        ("*산업재해조사표.hwp", "산업안전보건법시행규칙:별지제30호서식", "| 사업자등록번호 |"),
        ("*상업지역*.hwp", "성남시도시계획조례:별표1", "| 20 미만 | 1000% 이하 | 800% 이하 | 600% 이하 |"),
        ("건축법*.hwp", "건축법시행령:별표1", "\n가. 단독주택\n"),
        ("중대*.json", "중대재해처벌등에관한법률시행령:별표5", "농약"),
        ("성남시*.doc", "성남시도시계획조례:부칙2025-03-10제4203호", "공포한 날부터"),
        ("소득세법*.docx", "소득세법:제1조의2", "거주자"),
        ("*표준취업규칙*", "표준취업규칙:제1조", "목적을 규정할 필요"),
        ("중대재해처벌법*.pdf", "중대재해처벌등에관한법률시행령:별표1", "열사병"),
    ],
)
def test_files_as_people_keep_them(data, pattern, id_, words):
    assert words in {p.id: p.text for p in documents(data, f"formats/{pattern}")[0].passages}[id_]


def test_the_model_rules_are_two_rules_without_their_contents(data):
    found = documents(data, "formats/*표준취업규칙*")
    assert [sum(p.kind == "article" for p in each.passages) for each in found] == [100, 98]


def test_three_columns_fall_back_to_pages_and_lose_no_text(data):
    import pypdfium2

    [path] = data.glob("formats/*법령단위비교*")
    [note] = documents(data, "formats/*법령단위비교*")
    kept = "".join("".join(p.text for p in note.passages).split())
    assert note.kind == "note"
    for page in pypdfium2.PdfDocument(path):
        for line in page.get_textpage().get_text_range().splitlines()[2:]:
            assert "".join(line.split()) in kept


def test_the_frame_shell_is_named_as_unread(data):
    with pytest.raises(UnreadableError, match="no text"):
        documents(data, "formats/*shell.html")


@pytest.mark.parametrize(("flag", "cause"), [(2, "password"), (4, "배포용")])
def test_a_locked_hwp_says_so(data, flag, cause):
    content = bytearray(next(data.glob("formats/건축법*.hwp")).read_bytes())
    content[content.index(b"HWP Document File") + 36] |= flag
    with pytest.raises(UnreadableError, match=cause):
        read(bytes(content), "a.hwp")


def test_the_book_gives_every_article_heading_once(book):
    for path in sorted(book.glob("*/*.md"))[::25]:
        text = path.read_text(encoding="utf-8")
        [statute] = read(text.encode(), path.name).documents
        articles = [p.id.rpartition(":")[2] for p in statute.passages if p.kind == "article"]
        assert articles == re.findall(r"^##### (\S+)", text, re.M), path
