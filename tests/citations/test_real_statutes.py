"""The safety rule and its family, as law.go.kr publishes them."""

import msgspec
import pytest

from danseo.citations import MemoryCatalog, Mention, find, keys, keys_of, resolve
from danseo.readers import read

RULE = "산업안전보건기준에관한규칙"


def document(path):
    [only] = read(path.read_bytes(), path.name).documents
    return only


@pytest.fixture(scope="module")
def rule(data):
    return document(data / "safety/rule-454/rule.md")


@pytest.fixture(scope="module")
def family(data):
    return [document(path) for path in sorted((data / "safety/family").iterdir())]


def test_other_laws_articles_are_not_the_rules_own(rule, edges):
    found = {(edge.target, edge.status) for edge in edges(rule) if edge.source == f"{RULE}:제619조의2"}
    own = {(f"{RULE}:제{number}조", "resolved") for number in (629, 638, 641)}
    assert found == own | {("전파법:제2조", "external"), ("개인정보보호법:제2조", "external")}


def test_a_history_note_that_lost_its_end_cites_nothing(statute, edges):
    text = "제2조에 따른다.\n[제3조에서 이동, 종전 제1조는 삭제\n[종전 제1조는 제4조로 이동"
    assert [edge.target for edge in edges(statute("갑법", {"제1조": text}))] == ["갑법:제2조"]


def test_order_of_indexing_does_not_matter(rule, family, edges):
    decree = next(each for each in family if each.id == "산업안전보건법시행령")
    others = [rule, *(each for each in family if each is not decree)]
    assert edges(decree, *others) == edges(decree, *reversed(others))


def test_the_latest_version_is_cited_and_an_older_one_cites_itself(statute, edges):
    old = statute("갑법", {"제1조": "제11조", "제11조": ""}, promulgated="2020-01-01", number="9")
    new = statute("갑법", promulgated="2020-01-01", number="10")
    citing = statute("을법", {"제1조": "「갑법」 제11조"})
    for versions in ([old, new], [new, old]):
        assert [edge.status for edge in edges(citing, *versions)] == ["missing"]
    assert [edge.status for edge in edges(old, new)] == ["resolved"]


def test_keys_find_every_mention_of_a_passage(rule, family, statute):
    memo = statute("안전 수칙", {"제1조": "산안법 시행령 4조, 「중처법」 제4조부터 제12조까지"}, rank=None)
    documents = [rule, memo, *family]
    catalog = MemoryCatalog(documents)
    wanted = {p.id: set(keys_of(p.id, each, catalog)) for each in documents for p in each.passages}
    checked = exact = 0
    for each in documents:
        for passage, mentions in zip(each.passages, find(each), strict=True):
            for mention in mentions:
                filed = keys(mention, each)
                for edge in resolve(mention, passage, catalog):
                    if edge.target in wanted and edge.kind != "delegates":
                        assert wanted[edge.target].intersection(filed), edge
                        checked += 1
                        exact += filed == [edge.target]
    assert exact > checked / 2 > 1000


def test_mentions_survive_storing(rule):
    mentions = find(rule)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(mentions), type=list[list[Mention]]) == mentions
