import numpy as np
import pytest

from grantline.training.triage.drift import similarity
from grantline.training.triage.evaluation import evaluate
from grantline.training.triage.examples import Example
from grantline.training.triage.measures import Confusion, interval, work_saved
from grantline.training.triage.recipe import Recipe
from grantline.triage.features import Method
from grantline.triage.fields import Fields


def test_the_measures_give_a_row_of_the_papers_table():
    # The SVM on Allele: 332 positives, of which its recall and precision imply these counts.
    measures = Confusion(297, 699, 35, 5012).measures(17)
    assert measures == {"precision": 0.2982, "recall": 0.8946, "f_score": 0.4473, "utility": 0.7707}


def test_selecting_nothing_scores_zero():
    assert set(Confusion(0, 0, 5, 20).measures(4).values()) == {0}


def test_the_interval_matches_resampling_the_articles():
    labels, selected = np.repeat([[True, False, True, False], [True, True, False, False]], [40, 30, 10, 120], axis=1)
    draws = np.random.default_rng(1).integers(0, 200, (2000, 200))
    plain = interval([Confusion.of(labels[rows], selected[rows]).utility(3) for rows in draws])
    assert interval(Confusion.of(labels, selected).resampled_utilities(3)) == pytest.approx(plain, abs=0.02)


def test_work_saved_lets_one_positive_in_twenty_go_and_reads_ties_together():
    labels, scores = np.isin(np.arange(100), [*range(18), 29, 99]), -np.arange(100.0)
    assert work_saved(labels, scores) == pytest.approx(0.70 - 0.05)
    scores[29:40] = -29
    assert work_saved(labels, scores) == pytest.approx(0.60 - 0.05)


def test_drift_coefficients():
    assert similarity(set("abcd"), set("cdefghijk")) == {"dice": 0.3077, "jaccard": 0.1818, "cosine": 0.3333}


def test_cross_validation_gives_no_credit_for_remembering():
    choose = np.random.default_rng(0)
    noise = [
        Example(
            Fields("", "", tuple(f"term {n}" for n in choose.integers(0, 300, 20)), ""), frozenset(["A"][: row % 2])
        )
        for row in range(120)
    ]
    remembered, held_out = (evaluate(noise, test, Recipe(), [Method.BAYES])[0]["utility"] for test in (noise, None))
    assert remembered > 0.8
    assert held_out < 0.3
