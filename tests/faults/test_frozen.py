"""An index that an earlier danseo wrote still opens. If this fails, raise FORMAT and run `freeze.py`."""

import json
import shutil

import pytest
from faults.freeze import HERE, QUERIES, described
from store.making import opened

from danseo.store.database import FORMAT

FROZEN = HERE / f"format-{FORMAT}"


@pytest.fixture
def index(tmp_path):
    shutil.copytree(FROZEN / "index", tmp_path / "index")
    with opened(tmp_path) as index:
        yield index


def test_it_is_whole_and_answers_as_it_did(index):
    assert index.check().problems == []
    assert described(index) == json.loads((FROZEN / "answers.json").read_text(encoding="utf-8"))
    assert index.search(QUERIES[0]).hits[0].highlights


def test_its_terms_are_those_that_its_text_gives_today(index, tmp_path):
    index.copy(tmp_path / "anew/index")
    anew = opened(tmp_path / "anew")
    for passage in index.passages():
        rankings = [
            each.rank(passage.text or passage.id, method="bm25", expand=False, operators=False)
            for each in (index, anew)
        ]
        assert rankings[0] == rankings[1]


def test_it_can_be_changed(index, tmp_path):
    count = index.status().passages
    index.add([{"id": "r", "text": "난간"}])
    assert index.remove(tmp_path / "examples") == count
    assert ([each.id for each in index.passages()], index.check().ok) == (["r"], True)


def test_it_holds_no_path_of_the_machine_that_made_it(index):
    view = index.view()
    paths = [*view.ledger("roots"), *view.ledger("files"), *(each.source.file for each in index.passages())]
    assert {path.split("/")[0] for path in paths} == {"examples"}
