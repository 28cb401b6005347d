import pickle
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest

from danseo import InputError, Settings
from danseo.settings import Cluster, Conflict, Limits, Models, Signals, Weights, load


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (Settings, "k1", -1),
        (Settings, "k1", "1.2"),
        (Settings, "k1", object()),
        (Settings, "b", nan),
        (Settings, "synonyms", "mine.txt"),
        (Settings, "weights", {"title": 0}),
        (Weights, "title", inf),
        (Signals, "penalty", 6),
        (Limits, "hops", 0),
        (Conflict, "thresholds", (1, 2)),
        (Cluster, "timeout_seconds", inf),
        (Models, "offered", ("magic",)),
    ],
)
def test_the_constructor_refuses_a_wrong_value_by_name(kind, name, value):
    with pytest.raises(InputError, match=rf"{kind.__name__}\({name}="):
        kind(**{name: value})


def test_lists_paths_and_numpy_numbers_are_taken():
    made = Settings(k1=np.float32(0.5), mmr_candidates=np.int64(5), synonyms=[Path("a.txt")], b=1)
    assert made == Settings(k1=0.5, mmr_candidates=5, synonyms=("a.txt",), b=1.0)
    assert hash(made) == hash(pickle.loads(pickle.dumps(made)))


@pytest.mark.parametrize(
    "line",
    [
        "models.timeout_seconds = inf",
        "cluster.timeout_seconds = 1e300",
        "limits.sparql_seconds = 9_999_999",
        "limits.read_seconds = 99_999_999_999",
    ],
)
def test_a_time_that_the_system_cannot_count_is_refused(tmp_path, line):
    (file := tmp_path / "danseo.toml").write_text(line)
    with pytest.raises(InputError, match=line.split()[0]):
        load(file)


def test_a_writer_may_wait_for_ever():
    assert Settings(limits=Limits(wait_seconds=inf)).limits.wait_seconds == inf
