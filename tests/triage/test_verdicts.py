import math
from datetime import UTC, datetime

import numpy as np
import orjson
import pytest
from click.testing import CliRunner
from scipy.special import expit

from grantline.cli.main import main
from grantline.errors import UsageError
from grantline.feedback.message import parse_feedback
from grantline.model.file import read_model_file
from grantline.training.triage.examples import Example
from grantline.training.triage.fitting import Trainer
from grantline.training.triage.methods.calibration import feed_threshold
from grantline.training.triage.profile import CategoryProfile
from grantline.training.triage.recipe import Recipe
from grantline.training.triage.results import scores_of
from grantline.training.triage.verdicts import Verdict, feed_share, feed_weights, verdicts_in
from grantline.triage.features import Method
from grantline.triage.fields import Fields
from grantline.triage.model import TriageModel
from tests.feedback.examples import record
from tests.triage.corpus import examples, write_set

SET = [each._replace(article_id=f"a{number}") for number, each in enumerate(examples(60))]


def message(article_id, categories, title="A thymoma", *, audit=False, triage=None, **others):
    decisions = triage or {"Tumor": {"selected": not audit}}
    published = record(article_id=article_id, audit=audit, triage=decisions, metadata=title and {"title": title})
    return orjson.dumps({"feedback_id": article_id, "record": published, "categories": categories} | others)


def read(*messages, notify=print):
    return verdicts_in(map(parse_feedback, messages), SET, notify)


def judged(count, *categories, selected=True, audit=False, at=None):
    return [Verdict(Example(Fields("A thymoma", "", (), ""), frozenset(categories)), selected, audit, at)] * count


def test_train_learns_a_new_word_from_the_verdicts_that_stand(tmp_path):
    lines = [message(f"new{n}", ["Tumor"]) for n in range(8)]
    lines += [message(f"audit{n}", [], "A study of sleep", audit=True) for n in range(3)]
    lines += [message("new0", None, grants=[], partial=True, feedback_id="undo", supersedes="new0"), lines[1]]
    (tmp_path / "feedback").write_bytes(b"\n".join(lines))
    train = ["triage", "train", str(write_set(tmp_path / "set")), "--out", str(tmp_path / "model")]

    def trained(*options):
        result = CliRunner().invoke(main, [*train, *options], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        file = read_model_file(tmp_path / "model")
        return TriageModel(file).decide("A thymoma", "")["Tumor"]["selected"], file.training, result.stderr

    assert not trained()[0]
    selects, training, said = trained("--feedback", str(tmp_path / "feedback"))
    assert selects
    assert (training["articles"], training["verdicts"], training["categories"]["Tumor"]["utility"]) == (90, 10, 3)
    assert "about 22.6% of the feed is positive" in said  # 7 of 7 + 3 * 8


def test_the_text_is_the_feedbacks_or_the_records_or_the_sets():
    verdicts = read(message("x", [], metadata={"title": "Its own"}), message("y", []), message("a1", [], None))
    assert [each.example.fields.title for each in verdicts] == ["Its own", "A thymoma", SET[1].fields.title]


def test_useless_verdicts_are_counted_aloud_and_none_at_all_is_refused():
    said = []
    useless = [message("x", [], None), message("y", [], triage={"Tumor": 1}), message("z", None, grants=[])]
    assert len(read(message("good", []), *useless, notify=said.append)) == 1
    assert said[0] == 'Left out 1 of 3 verdicts: no "metadata" in the feedback or its record'
    assert "$.triage" in said[1]
    with pytest.raises(UsageError, match="no verdict on triage"):
        read(*useless)


def test_a_verdict_replaces_the_sets_row_for_the_categories_on_offer():
    trainer = Trainer(SET, Recipe(), read(message("a0", []), message("a4", [], triage={"GO": {"selected": True}})))
    assert len(trainer.examples) == len(SET)
    assert [each.categories for each in trainer.examples[-2:]] == [set(), {"Tumor"}]


def test_a_category_that_was_not_on_offer_gains_no_negatives():
    verdicts = read(*(message(f"new{n}", ["GO"], triage={"GO": {"selected": True}}) for n in range(5)))
    trained = Trainer(SET, Recipe(), verdicts).fit(Method.JOINT)
    assert {name: sum(each) for name, each in trained.confusions.items()} == {"GO": 65, "Tumor": 60}
    assert "threshold" not in trained.notes["Tumor"]


def test_a_new_category_with_too_few_verdicts_does_not_stop_training():
    said = []
    recipe = Recipe(profile={"Allele": CategoryProfile(positive=("knockout",))}, notify=said.append)
    trained = Trainer(SET, recipe, judged(2, "Tumuor", "Allele")).fit(Method.JOINT)
    assert list(trained.classifier.categories) == ["Allele", "Tumor"]
    assert said[0].startswith("Tumuor is left out")
    assert said[1].startswith("Allele is unvalidated")


def test_the_audit_sample_stands_for_all_that_was_passed_over():
    selected = judged(50, "Tumor") + judged(40) + judged(9, audit=True)
    audited = judged(2, "Tumor", selected=False, audit=True) + judged(88, selected=False, audit=True)
    looked_for = judged(30, "Tumor", selected=False)
    assert feed_share(selected + audited + looked_for, "Tumor") == pytest.approx((50 + 2 * 10) / (99 + 90 * 10))
    assert feed_share(selected + looked_for, "Tumor") is None


def test_only_the_last_year_of_verdicts_describes_the_feed():
    days = [datetime(2020, 1, 1, tzinfo=UTC), datetime(2021, 6, 1, tzinfo=UTC), datetime(2022, 1, 1, tzinfo=UTC), None]
    assert feed_weights([judged(1, at=day)[0] for day in days]) == [0, 1, 1, 1]


@pytest.mark.parametrize("shift", [-2, 0, 1])
def test_the_threshold_follows_the_feeds_odds(shift):
    chance = np.random.default_rng(0)
    scores = chance.normal(0, 2, 40_000)
    in_feed = np.arange(len(scores)) < 5000
    labels = chance.random(len(scores)) < expit(scores + shift * in_feed)
    assert feed_threshold(scores, labels, in_feed * 1.0, 4) == pytest.approx(-shift - math.log(4), abs=0.15)


def test_one_heavy_audit_verdict_moves_the_threshold_little():
    scores = np.linspace(-4, 4, 400)
    labels = np.random.default_rng(0).random(400) < expit(scores)
    labels[0] = True
    assert abs(feed_threshold(scores, labels, np.eye(400)[0] * 50, 1)) < 1.2


@pytest.mark.parametrize("method", [Method.JOINT, Method.SVM, Method.COMBINED, Method.BAYES])
def test_each_scorer_serves_the_threshold_and_verdicts_looked_for_set_none(method):
    negatives = [each for each in examples(60, seed=2) if not each.categories]

    def scores(audit):
        trained = Trainer(SET, Recipe(), [Verdict(each, False, audit) for each in negatives]).fit(method)
        return scores_of(trained.classifier, SET[:1])["Tumor"][0], trained.notes["Tumor"].get("threshold")

    (unmoved, none), (moved, threshold) = scores(audit=False), scores(audit=True)
    assert none is None
    assert moved == pytest.approx(unmoved - threshold, abs=2e-4)
