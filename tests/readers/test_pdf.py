import pytest
from readers.builders import PICTURE, pdf, texts, typeset

from danseo.errors import UnreadableError
from danseo.readers import read

FULL = "작업을 시작하기 전에 반드시 맨홀 안쪽의 산소와 황화수소와 일산화탄"


def test_a_word_broken_by_a_wrap_is_one_word_again():
    assert texts(pdf(typeset(FULL, "소 농도를 잰다.", "짧은 줄", "다음 줄"))) == {
        "p1": f"{FULL}소 농도를 잰다.\n짧은 줄\n다음 줄"
    }


def test_a_wrap_between_words_keeps_its_space():
    line = "작업을 시작하기 전에 반드시 맨홀 안쪽의 산소와 황화수소의 농도를"
    assert texts(pdf(typeset(line, "측정한다."))) == {"p1": f"{line} 측정한다."}


def test_table_rows_stay_apart():
    page = typeset((60, 700, "너비"), (500, 700, "30"), (60, 684, "높이"), (500, 684, "90"))
    assert texts(pdf(page)) == {"p1": "너비 30\n높이 90"}


def test_running_headers_and_page_numbers_go():
    words = ["사과", "참외", "자두"]
    pages = [
        typeset((60, 800, f"대외비 {n}쪽"), word, (290, 30, f"- {n} -")) for n, word in enumerate(words, 1)
    ]
    assert texts(pdf(*pages)) == {"p1": "사과", "p2": "참외", "p3": "자두"}


def test_an_article_has_the_page_where_it_starts():
    pages = typeset("가스규정", f"제1조(측정) {FULL}"), typeset("소를 잰다.", "제2조(기록) 적는다.")
    [statute] = read(pdf(*pages), "a.pdf").documents
    assert [(p.text, p.source.page) for p in statute.passages] == [(f"{FULL}소를 잰다.", 1), ("적는다.", 2)]


def test_scanned_and_garbled_pages_are_named_and_a_blank_one_is_not():
    reading = read(pdf(typeset("본문"), PICTURE, PICTURE, b"", typeset("깨진 글자들", font="G")), "a.pdf")
    assert [p.text for p in reading.documents[0].passages] == ["본문"]
    assert [problem.split(" (")[0] for problem in reading.problems] == [
        "pages 2-3: a picture without text",
        "page 5: garbled text",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(PICTURE), "page 1.*scanned"),
        (pdf(typeset("본문"))[:200], "cut short"),
        (
            pdf(b"").replace(
                b"/Root",
                b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%b) /U (%b) >> /Root"
                % (b"o" * 32, b"u" * 32),
            ),
            "encrypted",
        ),
    ],
    ids=["scanned", "cut", "encrypted"],
)
def test_an_unreadable_pdf_says_why(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(data, "a.pdf")
