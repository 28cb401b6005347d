"""Links between notes."""

import pytest

from danseo.citations import MemoryCatalog, find, keys, keys_of, resolve
from danseo.readers import read

BODY = "문단이 짧으면 앞 절에 합쳐지므로 충분히 길게 쓴다. " * 3
SETUP = f"""---
aliases: [환경 설정]
---
# 준비
{BODY}
## Set up (macOS)
{BODY}
## 짧은 절
끝.
# 운영 {{ #operations }}
## 백업 {{#back-up}}
{BODY}
"""


def note(name, text):
    return read(text.encode(), name).documents[0]


@pytest.fixture
def linked(statute):
    others = [note("notes/setup.md", SETUP), note("notes/점검 일지.md", BODY), statute("근로기준법")]
    others += [note("notes/a/같은이름.md", BODY), note("notes/b/같은이름.md", BODY)]

    def run(text):
        source = note("notes/team/index.md", f"# 목차\n{text}")
        catalog = MemoryCatalog([source, *others])
        homes = {passage.id: document for document in [source, *others] for passage in document.passages}
        found = []
        for mention in find(source)[0]:
            for edge in resolve(mention, source.passages[0], catalog):
                found.append(f"{edge.target} {edge.status}".removesuffix(" resolved"))
                if edge.target in homes:
                    assert {*keys(mention, source)} & {*keys_of(edge.target, homes[edge.target], catalog)}
        return found

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[setup]]", ["notes/setup.md#준비"]),
        ("![[Setup#백업|여기]]", ["notes/setup.md#백업"]),
        ("[[환경 설정]]", ["notes/setup.md#준비"]),
        ("[[setup#짧은 절]]", ["notes/setup.md#Set up (macOS)"]),
        ("[[setup#운영]]", ["notes/setup.md#백업"]),
        ("[[setup#없는 절]]", ["notes/setup.md#준비 ambiguous"]),
        ("[[없는 노트]]", ["없는 노트 missing"]),
        ("[[#목차]]", ["notes/team/index.md#목차"]),
        ("[[a/같은이름]]", ["notes/a/같은이름.md#top"]),
        ("[[같은이름]]", ["notes/a/같은이름.md#top ambiguous", "notes/b/같은이름.md#top ambiguous"]),
        ('[설치](../setup.md#set-up-macos "도움말")', ["notes/setup.md#Set up (macOS)"]),
        ("[일지](../점검%20일지.md) [일지](<../점검 일지.md>)", ["notes/점검 일지.md#top"] * 2),
        ("[설치][1]\n\n[1]: ../setup.md", ["notes/setup.md#준비"]),
        ("[가](../setup.md#back-up) [나](../setup.md#operations)", ["notes/setup.md#백업"] * 2),
        ("[설치](setup.md)", ["notes/team/setup.md missing"]),
        ("[[근로기준법#제3조]]와 근기법 4조", ["근로기준법:제3조", "근로기준법:제4조"]),
        ("[웹](https://example.com/a.md) ![그림](a.png) ![[a.png]] `[[setup]]`", []),
        ("````\n```\n[[setup]] 근기법 4조\n```\n````\n[[setup]]", ["notes/setup.md#준비"]),
    ],
)
def test_links(linked, text, expected):
    assert linked(text) == expected
