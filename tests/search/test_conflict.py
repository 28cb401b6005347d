import unicodedata

import pytest

import danseo
from danseo import settings
from danseo.search.conflict import conflicts
from danseo.search.indicators import indicators
from danseo.search.quantities import quantities

WORDS = settings.Conflict().indicators
RULE = "한빛정밀안전보건규정"


def signals(index, *ids, groups=None):
    view = index.view(groups=groups)
    rows = [view.layout.find(name) for name in ids]
    return conflicts(view, view.passages(rows), rows)


def of_texts(path, *texts, chosen=None):
    index = danseo.open(path, chosen)
    index.add({"id": str(n), "text": text} for n, text in enumerate(texts))
    return signals(index, *map(str, range(len(texts))))


def of_files(path, **texts):
    (path / "files").mkdir()
    for name, text in texts.items():
        (path / "files" / f"{name}.md").write_text(text, "utf-8")
    index = danseo.open(path / "index")
    index.sync(path / "files")
    return index


def values(signal):
    return [(clash.other, clash.ours, clash.theirs) for clash in signal.clashes]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("안전팀은 반대했다. 모순이 있고 충돌하는 주장이다", ["반대", "모순", "충돌"]),
        ("모순적이다, 논란에서도, 상충됩니다, 이견입니다", ["모순", "논란", "상충", "이견"]),
        ("반대편 반대쪽 대립유전자 기반대책 충돌방지 이견적서", []),
        ("Tabs vs. spaces: Conflicts, disputed, _conflict_", ["vs", "conflict", "dispute", "conflict"]),
        ("a contradiction, conflict가 있다", ["contradiction", "conflict"]),
        ("vscode, VS Code, devs, deconflict, undisputed", []),
        (unicodedata.normalize("NFD", "반대한다") + " ＶＳ", ["반대", "vs"]),
    ],
)
def test_indicators_are_whole_words(text, found):
    assert indicators(text, WORDS) == found


def test_severity_follows_the_count(tmp_path):
    found = of_texts(tmp_path, *(" ".join(["회의", *WORDS[:n]]) for n in range(6)))
    assert [each.severity for each in found] == ["none", "low", "medium", "medium", "high", "high"]
    assert found[2].words == ["반대", "충돌"]


def test_indicators_and_thresholds_are_settings(tmp_path):
    chosen = settings.Settings(conflict=settings.Conflict(("미결", "C++", " "), (1, 1, 3)))
    [found] = of_texts(tmp_path, "미결이다. 반대, c++로 미결", chosen=chosen)
    assert (found.severity, found.words, found.count) == ("high", ["미결", "C++"], 3)


def test_statutes_use_provisos_and_exceptions(tmp_path):
    index = of_files(
        tmp_path,
        rule="# 항해 규정\n\n제1조(충돌) 선박의 충돌을 피한다.\n\n"
        "제2조(속력) 천천히 간다. 다만, 구조할 때에는 그렇지 않다.\n\n"
        "제3조(특례) 제2조에도 불구하고 경비정은 빨리 갈 수 있다.\n\n제4조(보고) 제1조에 따라 보고한다.\n",
    )
    first, second, third = signals(index, *(f"항해규정:제{n}조" for n in (1, 2, 3)))
    assert (first.severity, third.severity) == ("none", "none")
    assert (second.severity, second.words) == ("medium", ["다만", "excepts"])
    assert second.excepted_by == ["항해규정:제3조"]

    other = tmp_path / "other.md"
    other.write_text(
        "# 내부 규정\n\n제1조(목적) 목적.\n\n제2조(특례) 「항해 규정」 제1조에도 불구하고 간다.\n", "utf-8"
    )
    index.sync(other, readers="board")
    assert signals(index, "항해규정:제1조")[0].excepted_by == ["내부규정:제2조"]
    assert signals(index, "항해규정:제1조", groups=["staff"])[0].severity == "none"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("3년간, 30분마다, 1.5미터 이상, 18%를", ["3년", "30분", "1.5미터", "18%"]),
        (
            "1억 5천만원 이하, 5,000 원, for 3 years, a 30-day notice",
            ["1억 5천만원", "5,000 원", "3 years", "30-day"],
        ),
        ("2025년 7월 1일, 제3회, 100분의 5, 3분기, 2공장, 3일반, 5 more, v2m", []),
    ],
)
def test_quantities(text, found):
    assert [text[each.start : each.end] for each in quantities(text)] == found


@pytest.mark.parametrize(
    ("text", "equal"),
    [
        *((text, True) for text in ("1년 12개월", "60분 1시간", "30일 1개월", "110cm 1.1미터")),
        ("1억5천만원 150,000,000원", True),
        *((text, False) for text in ("1년 3년", "100일 101일", "5천원 5만원")),
    ],
)
def test_units_are_converted(text, equal):
    first, second = quantities(text)
    assert first.equals(second) == equal


@pytest.mark.parametrize(
    ("first", "second", "clashing"),
    [
        ("측정 기록은 1년간 보존한다.", "사업주는 측정 기록을 3년간 보존해야 한다.", [("1년", "3년")]),
        ("보존 기간은 1년이다.", "보존 기간은 3년으로 한다.", [("1년", "3년")]),
        ("Keep test records for 1 year.", "Test records: keep them for 3 years.", [("1 year", "3 years")]),
        ("측정 기록은 1년간 보존한다.", "측정 기록은 12개월 동안 보존한다.", []),
        ("측정 기록은 1년간 보존한다.", "위원의 임기는 3년으로 한다.", []),
        ("측정 결과는 기록하고 1년간 보존한다.", "교육 내용과 참석자를 기록하여 3년간 보존한다.", []),
        ("난간 높이는 90cm 이상 120cm 이하로 설치한다.", "난간 높이는 90cm 이상 120cm 이하로 설치한다.", []),
        (
            "난간 높이는 90cm 이상 120cm 이하로 설치한다.",
            "난간 높이는 90cm 이상 150cm 이하로 설치한다.",
            [("120cm", "150cm")],
        ),
    ],
)
def test_clashes_need_like_words_and_unlike_values(tmp_path, first, second, clashing):
    ours, theirs = of_texts(tmp_path, first, second)
    assert values(ours) == [("1", a, b) for a, b in clashing]
    assert values(theirs) == [("0", b, a) for a, b in clashing]
    assert [first[slice(*clash.span)] for clash in ours.clashes] == [a for a, _ in clashing]


def test_a_pair_of_values_is_given_once(tmp_path):
    text = "건강진단 결과 서류는 {0} 보존한다.\n작업환경 측정 기록은 {0} 보관한다."
    ours, theirs = of_texts(tmp_path, text.format("1년"), text.format("3년"))
    assert (values(ours), values(theirs)) == ([("1", "1년", "3년")], [("0", "3년", "1년")])
    assert ours.clashes[0].span[0] == text.index("{0}")


def test_the_examples_have_one_clash(tmp_path, examples):
    index = danseo.open(tmp_path)
    index.sync(examples)
    ids = [passage.id for passage in index.passages()]
    found = dict(zip(ids, signals(index, *ids), strict=True))
    [note] = [name for name in ids if name.endswith("#재측정 간격에 대한 이견")]
    assert {name: values(each) for name, each in found.items() if each.clashes} == {
        note: [(f"{RULE}:제12조", "60분", "30분")],
        f"{RULE}:제12조": [(note, "30분", "60분")],
    }
    assert (found[note].severity, found[note].words) == ("medium", ["이견", "반대"])


def test_a_company_rule_against_the_statute(tmp_path, data):
    index = of_files(
        tmp_path,
        rule="# 갑 규정\n\n제1조(목적) 목적.\n\n"
        "제2조(기록) 밀폐공간의 산소 및 유해가스 농도 측정 결과는 기록하여 1년간 보존한다.\n",
    )
    index.sync(data / "safety" / "rule-454" / "rule.md")
    article = "산업안전보건기준에관한규칙:제619조의2"
    assert values(signals(index, "갑규정:제2조", article)[0]) == [(article, "1년", "3년")]


def test_siblings_and_other_laws_penalties_are_no_clash(tmp_path):
    def law(title, years, age):
        return (
            f"# {title}\n\n[시행 2020. 1. 1.] [법률 제1호, 2020. 1. 1., 제정]\n\n"
            f"제1조(벌칙) 신고를 하지 아니한 자는 {years}년 이하의 징역에 처한다.\n\n"
            f"제2조(벌칙) 신고를 하지 아니한 자는 {years + 1}년 이하의 징역에 처한다.\n\n"
            f"제3조(휴직) 만 {age}세 이하의 자녀를 양육하는 직원은 휴직할 수 있다.\n"
        )

    index = of_files(tmp_path, a=law("갑법", 1, 8), b=law("을법", 5, 12))
    found = signals(index, *(f"{title}:제{n}조" for title in ("갑법", "을법") for n in (1, 2, 3)))
    assert list(map(values, found[:3])) == [[], [], [("을법:제3조", "8세", "12세")]]


def test_a_long_list_is_compared_with_its_best_hits_only(tmp_path):
    found = of_texts(tmp_path, *(f"측정 기록은 {n}일 동안 보존한다." for n in range(1, 61)))
    assert (len(found[0].clashes), len(found[-1].clashes)) == (59, 20)
