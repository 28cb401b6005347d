"""Citations as people type them, in queries, drafts, notes and company rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from danseo.citations import MemoryCatalog, cut, find_in, is_repealed, resolve

RULE = "산업안전보건기준에관한규칙"


@pytest.fixture(scope="module")
def catalog(statute):
    return MemoryCatalog(
        [
            statute("산업안전보건법", {"제38조": "", "제39조": ""}),
            statute("산업안전보건법 시행령"),
            statute("산업안전보건기준에 관한 규칙", {"제619조의2": "", "별표18": ""}),
            statute("항로 표지의 관리에 관한 법률", aliases=["항로표지법"]),
            statute("항로 표지의 관리에 관한 법률 시행령"),
        ]
    )


def cited(text, catalog):
    return [edge for mention in find_in(text) for edge in resolve(mention, text, catalog)]


@pytest.mark.parametrize(
    ("text", "target", "paragraph", "item"),
    [
        ("산업안전보건법 38조", "산업안전보건법:제38조", None, None),
        ("산안법38조 1항 2호", "산업안전보건법:제38조", 1, "2"),
        ("산업 안전 보건법 제 38 조 ②", "산업안전보건법:제38조", 2, None),
        ("산업안전보건법상 제38조", "산업안전보건법:제38조", None, None),
        ("『산업안전보건법』 제３８조", "산업안전보건법:제38조", None, None),
        ("산안법 시행령 4조", "산업안전보건법시행령:제4조", None, None),
        ("안전보건규칙 제619조의2 제1항", f"{RULE}:제619조의2", 1, None),
        ("안전보건규칙 619조의 2", f"{RULE}:제619조의2", None, None),
        ("산업안전보건기준에 관한 규칙 별표 18", f"{RULE}:별표18", None, None),
        ("항로표지법 시행령 제3조", "항로표지의관리에관한법률시행령:제3조", None, None),
    ],
)
def test_a_typed_citation_is_read_whole(catalog, text, target, paragraph, item):
    [edge] = cited(f"근거는 {text}", catalog)
    assert (edge.target, edge.paragraph, edge.item, edge.status) == (target, paragraph, item, "resolved")
    assert edge.text == text


def test_a_word_that_only_starts_like_won(catalog):
    assert [edge.text for edge in cited("산안법 38조 원청의 의무", catalog)] == ["산안법 38조"]


def test_no_break_spaces_do_not_end_a_list(catalog):
    found = cited("산업 안전 보건법 제38조 제1항 및 제39조".replace(" ", "\xa0"), catalog)
    assert [(edge.target, edge.paragraph, edge.status) for edge in found] == [
        ("산업안전보건법:제38조", 1, "resolved"),
        ("산업안전보건법:제39조", None, "resolved"),
    ]


def test_emphasis_around_a_name(catalog):
    assert [edge.status for edge in cited("**산업안전보건법** 제38조", catalog)] == ["resolved"]


@pytest.mark.parametrize(
    "text",
    ["난간 높이는?", "예산 3조 원", "1조와 2조가 교대한다", "추경법 3조원", "3조 2교대", "별표(*)를 붙인다"],
)
def test_no_citation(text):
    assert find_in(text) == []


def test_an_article_without_a_law_is_a_guess(catalog):
    found = cited("제3조를 본다. 산안법 제38조가 있다. 또 제39조도 있다.", catalog)
    assert [(edge.target, edge.status) for edge in found] == [
        ("제3조", "ambiguous"),
        ("산업안전보건법:제38조", "resolved"),
        ("산업안전보건법:제39조", "ambiguous"),
    ]


def test_a_quoted_title_is_kept():
    [first, second] = find_in("산안법 제38조(안전조치) 제1항, 제39조(도급인은 제외한다)")
    assert (first.title, first.paragraph, second.title) == ("안전조치", 1, None)


def test_a_company_rule_cites_statutes_and_itself(statute, edges):
    rules = statute("취업규칙", {"제2조": "근기법 6조와 본 규칙 제3조, 취업규칙 제4조에 따른다."}, rank=None)
    found = edges(rules, statute("근로기준법"))
    assert [edge.target for edge in found] == ["근로기준법:제6조", "취업규칙:제3조", "취업규칙:제4조"]
    assert {edge.status for edge in found} == {"resolved"}


def test_a_name_that_two_laws_share_is_ambiguous(statute):
    catalog = MemoryCatalog([statute("갑법", aliases=["약법"]), statute("을법", aliases=["약법"])])
    assert [edge.status for edge in cited("약법 3조", catalog)] == ["ambiguous"] * 2


WORDS = (
    "제1조|제2조의3|3조|제1항|②|제2호|가목|제2장|별표|별지 제1호서식|별표 2|부칙|「|」|「갑법」|"
    "갑법|법|영|시행령|같은 법|같은 조|"
    "같은 항|이 조|전조|전2조|이 법|부터|까지|및|,|"
    ' | | |(|)|\n|"|(이하 "법"이라 한다)|에 따른|를 준용한다|종전의|~|?|0'
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=14).map("".join))
def test_any_text_gives_edges_that_slice_it(statute, edges, catalog, text):
    own = statute("갑법 시행령", {"제3조": text, "부칙2020-01-01제1호:제1조": text}, rank="대통령령")
    for edge in cited(text, catalog) + edges(own):
        assert edge.text and text[slice(*edge.span)] == edge.text


ARTICLE = "① 첫째\n1. 하나\n가. 속\n1의2. 둘\n② 삭제 <2020.1.1>\n③ 삭제 요청을 받는다.\n1. 셋\n2. 넷"


@pytest.mark.parametrize(
    ("text", "paragraph", "item", "expected"),
    [
        (ARTICLE, 1, "1", "1. 하나\n가. 속"),
        (ARTICLE, 1, "1의2", "1의2. 둘"),
        (ARTICLE, 2, None, "② 삭제 <2020.1.1>"),
        (ARTICLE, None, "2", "2. 넷"),
        (ARTICLE, 1, "2", None),
        (ARTICLE, 4, None, None),
        ("높이는\n1.5미터", None, "1", None),
        ("한 문장", 1, None, "한 문장"),
        ("한 문장", 2, None, None),
    ],
)
def test_cut(text, paragraph, item, expected):
    assert cut(text, paragraph, item) == expected


def test_a_repealed_paragraph():
    assert [is_repealed(cut(ARTICLE, number)) for number in (1, 2, 3)] == [False, True, False]


def test_a_bare_decree_in_a_list_is_that_of_the_law_before(catalog):
    edges = cited("산업안전보건법 제38조 및 시행령 제4조", catalog)
    assert [edge.target for edge in edges] == ["산업안전보건법:제38조", "산업안전보건법시행령:제4조"]


@pytest.mark.parametrize("brackets", ["『』", "｢｣"])
@pytest.mark.parametrize(
    "text",
    [
        "「갑법」 시행령 제3조",
        "「갑법」(제3조는 뺀다)",
        "「갑법」상 제3조",
        '공단은 「갑법」(이하 "법"이라 한다)의 자로서 법 제3조',
    ],
)
def test_all_brackets_are_read_alike(statute, edges, brackets, text):
    def targets(text):
        rule = statute("취업규칙", {"제2조": text}, rank=None)
        return [edge.target for edge in edges(rule, statute("갑법"), statute("갑법 시행령"))]

    assert targets(text.translate(str.maketrans("「」", brackets))) == targets(text)
    assert targets(text)[0].startswith("갑법")
