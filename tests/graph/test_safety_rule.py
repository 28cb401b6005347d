"""The references of the occupational safety rule, from the files that law.go.kr gives."""

import pytest

import danseo
from danseo.settings import Settings

RULE = "산업안전보건기준에관한규칙"


@pytest.fixture(scope="module", params=["rule.json", "*.pdf"])
def family(request, data, tmp_path_factory):
    with danseo.open(tmp_path_factory.mktemp("family"), Settings()) as index:
        index.sync([data / "safety/family", *(data / "safety/rule-450").glob(request.param)])
        yield index


def test_one_hop_stays_within_the_rule(data, tmp_path):
    with danseo.open(tmp_path, Settings()) as index:
        index.sync(data / "safety/rule-454/rule.md")
        graph = index.graph("안전보건규칙 제619조의2 제1항")
    assert [node.id for node in graph.nodes[1:]] == [f"{RULE}:제{n}조" for n in (629, 638, 641)]
    assert {e.target for e in graph.edges if e.status == "external"} == {
        "전파법:제2조",
        "개인정보보호법:제2조",
    }


def test_confined_space_air_brings_its_definitions_and_an_indirect_penalty(family):
    found = family.evidence("밀폐공간에 들어가기 전에 산소 농도를 누가 측정하나요?", k=3)
    passages = {passage.id: passage for passage in found.passages}
    assert "적정공기" in passages[f"{RULE}:제618조"].text
    assert passages["산업안전보건법:제168조"].indirect
    assert "산업안전보건법:제39조" in passages["산업안전보건법:제168조"].why
    # Other chapters define their own terms.
    assert {p.id for p in found.passages if p.title == "정의" and RULE in p.id} == {f"{RULE}:제618조"}
    assert len(found.markdown()) <= found.budget


@pytest.mark.parametrize(
    ("question", "basis"),
    [("안전난간 위반 처벌", "제38조"), ("국소배기장치 관리대상 유해물질 위반 벌금", "제39조")],
)
def test_a_penalty_is_reached_from_the_duty(family, question, basis):
    found = family.evidence(question, k=5)
    assert [passage.id.partition(":")[0] for passage in found.passages if passage.role == "hit"] == [RULE] * 5
    penalties = {passage.id: passage.why for passage in found.passages if passage.role == "penalty"}
    assert set(penalties) == {"산업안전보건법:제167조", "산업안전보건법:제168조"}
    assert all(f"산업안전보건법:{basis}" in why for why in penalties.values())


def test_a_question_about_penalties_themselves_keeps_its_hits(family):
    assert family.evidence("과태료의 부과기준", k=3).passages[0].title.startswith("과태료")


def test_walking_in_finds_every_exported_edge(family):
    exported = {}
    for edge in family.references():
        exported.setdefault(edge.target, set()).add(edge)
    for passage in list(family.passages())[::3]:
        assert set(family.show(passage.id).cited_by) == exported.get(passage.id, set())


def test_a_pdf_is_verified_as_a_rule(family, data):
    checked = family.verify(next((data / "safety/rule-454").glob("*.pdf")))
    own = [each for each in checked.citations if each.target.startswith(f"{RULE}:제")]
    assert len(own) > 200
    assert sum(each.status == "ok" for each in own) > 0.95 * len(own)
