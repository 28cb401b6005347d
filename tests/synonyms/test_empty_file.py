from store.making import found, holding, write


def test_an_empty_file_has_no_rules(tmp_path):
    index = holding(tmp_path, {"a": "래칫"}, synonyms=(str(write(tmp_path / "mine.txt", "")),))
    assert found(index, "래칫") == ["a"]
