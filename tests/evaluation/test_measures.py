import random

import ir_measures
import numpy as np
import pytest
from ir_measures import RR, R, nDCG
from scipy import stats

from danseo.evaluation.measures import compare, scores


@pytest.mark.parametrize("k", [1, 3, 10])
def test_each_query_scores_as_in_ir_measures(k):
    draw, names = random.Random(k), [f"d{n}" for n in range(25)]
    labels = {
        f"q{n}": {name: draw.choice([0, 0, 1, 2, 3]) for name in draw.sample(names, draw.randint(1, 15))}
        for n in range(200)
    }
    rankings = {query: draw.sample(names, draw.randint(0, 15)) for query in labels}
    run = {q: {name: 99.0 - n for n, name in enumerate(found)} for q, found in rankings.items() if found}
    fields = {nDCG @ k: "ndcg", R @ k: "recall", RR @ k: "mrr"}
    theirs = list(ir_measures.iter_calc(list(fields), labels, run))
    assert len(theirs) == 3 * len(labels)
    for query, measure, value in theirs:
        assert getattr(scores(rankings[query], labels[query], k), fields[measure]) == pytest.approx(value)


def test_a_negative_label_is_merely_not_relevant():
    assert scores(["spam", "a"], {"spam": -2, "a": 1}, 10) == scores(["other", "a"], {"a": 1}, 10)


@pytest.mark.parametrize(("queries", "tolerance"), [(4, 1e-9), (12, 1e-9), (80, 0.02)])
def test_p_agrees_with_scipy(queries, tolerance):
    draw = np.random.default_rng(queries)
    first = draw.random(queries)
    other = first + draw.normal(0.03, 0.2, queries)
    theirs = stats.permutation_test(
        (other - first,), np.mean, permutation_type="samples", n_resamples=20_000, rng=1
    )
    assert compare(first, other).p == pytest.approx(theirs.pvalue, abs=tolerance)


def test_wins_losses_and_ties():
    found = compare([0.5, 0.5, 0.5, 0.1 + 0.2], [1.0, 0.7, 0.0, 0.3])
    assert (found.wins, found.losses, found.ties) == (2, 1, 1)


def test_p_is_1_without_a_difference_and_never_0():
    assert compare([0.5] * 30, [0.5] * 30).p == 1
    assert 0 < compare([0.0] * 100, [1.0] * 100).p < 0.001
