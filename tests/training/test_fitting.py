from math import log

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB

from grantline.article import Zone
from grantline.errors import UsageError
from grantline.grants.numbers.bayes import Variant, sentence_features, variant_of
from grantline.grants.text.words import Sentence
from grantline.training.grants.corpus.alignment import occurrences
from grantline.training.grants.fitting.bayes import fit_bayes
from grantline.training.grants.fitting.ranker import as_trees, fit_boosted
from grantline.training.grants.report.results import JudgedSentence
from grantline.training.grants.report.sentence_table import sentence_table

SENTENCES = [
    (Sentence(text, zone), relevant)
    for text, zone, relevant in [
        ("The work was funded by NIH grant GM44712", Zone.FUNDING, True),
        ("The study was supported by NIH grant HL44712", Zone.FUNDING, True),
        ("The work was funded by award 44712", Zone.FOOTNOTE, True),
        ("The mice were weighed", Zone.BODY, False),
        ("The mice were fed", Zone.BODY, False),
        ("The NIH campus", Zone.AFFILIATION, False),
    ]
]


@pytest.mark.parametrize("variant", Variant)
def test_equation_6_is_the_log_odds_of_bernoulli_naive_bayes(variant):
    bayes = fit_bayes(SENTENCES, t=0)
    used = [feature for feature in bayes.features if variant_of(feature) <= variant]
    rows = [[feature in sentence_features(sentence) for feature in used] for sentence, _ in SENTENCES]
    expected = BernoulliNB().fit(rows, [relevant for _, relevant in SENTENCES]).predict_log_proba(rows)
    assert [bayes.score(sentence, variant) for sentence, _ in SENTENCES] == pytest.approx(
        expected[:, 1] - expected[:, 0]
    )


def test_equation_7_keeps_the_features_whose_weight_reaches_t():
    # "nih" is in two of three relevant sentences and one of three others: smoothed, p = 3/5 and q = 2/5.
    weight = log(0.6 * 0.6 / (0.4 * 0.4))
    assert "nih" in fit_bayes(SENTENCES, weight - 0.01).features
    assert "nih" not in fit_bayes(SENTENCES, weight + 0.01).features
    assert {"<support>", "<grant>"} <= set(fit_bayes(SENTENCES, 1).features)
    with pytest.raises(UsageError, match="no feature reaches t = 50"):
        fit_bayes(SENTENCES, 50)


def test_served_trees_agree_with_scikit_learn():
    rows = np.random.default_rng(0).normal(size=(600, 5)).astype(np.float32)
    boosted = fit_boosted(rows, rows[:, 0] + rows[:, 2] * rows[:, 3] > 0.3)
    assert as_trees(boosted).scores(rows) == pytest.approx(boosted.decision_function(rows), abs=1e-4)


def test_the_papers_mix_reweighs_the_other_sentences():
    def judged(count, relevant, selected):
        return [JudgedSentence("", Zone.BODY, relevant, (selected,) * 4)] * count

    table = sentence_table(
        judged(9, True, True) + judged(1, True, False) + judged(10, False, True) + judged(990, False, False)
    )
    precision = {row.mix: row.precision for row in table.rows}
    assert precision["natural"] == pytest.approx(9 / 19, abs=1e-4)
    assert precision["5,144 to 18,718"] == pytest.approx(9 / (9 + 0.01 * 10 * 18718 / 5144), abs=1e-4)
    assert {row.recall for row in table.rows} == {0.9}


def test_a_label_is_found_through_punctuation_but_not_in_a_decimal():
    assert list(occurrences(("R01GM144712", "407"), "At 40.7 years, R01-GM 144712 and 407 paid.")) == [
        (15, 28),
        (33, 36),
    ]
