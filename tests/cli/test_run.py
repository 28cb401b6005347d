import pytest

import danseo


@pytest.fixture
def index(tmp_path):
    made = danseo.open(tmp_path, danseo.Settings(k1=0.5))
    made.add(
        {"id": f"r{n}", "text": f"난간 w{n} w{n % 7}", "readers": "hr" if n % 2 else None} for n in range(50)
    )
    return made


def test_workers_give_the_same_in_the_same_order_up_to_a_wrong_query(index):
    queries = {f"q{n}": f"난간 -w{n % 50}" for n in range(300)}
    expected = list(index.run(queries, 3, groups=[], workers=1))
    found = []
    with pytest.raises(danseo.InputError, match="longer than the limit"):
        found.extend(index.run(queries | {"long": "x" * 30_000, "last": "난간"}, 3, groups=[], workers=2))
    assert found == expected
    assert [name for name, _ in found] == list(queries)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_few_queries(index, count):
    assert len(list(index.run({str(n): "난간" for n in range(count)}, workers=2))) == count
