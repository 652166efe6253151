from concurrent.futures import ThreadPoolExecutor

import pytest

from grantline.errors import Refusal
from grantline.feedback.message import parse_feedback
from grantline.ledger import articles
from grantline.ledger.errors import Conflict, Forbidden, NotFound
from grantline.ledger.verdicts import undo_verdict
from tests.answers.examples import grant, label, record
from tests.ledger.site import TOPICS, numbers

PUBLISHED = record(grant("AB-1", status="review"))


@pytest.fixture(autouse=True)
def published(site):
    site.publish(PUBLISHED)


def test_a_verdict_counts_at_once_and_its_way_through_the_topic_changes_nothing(site):
    given = site.judge(PUBLISHED, label("AB-2"))
    assert site.judge(PUBLISHED, label("AB-2"), version=1) == given
    site.relay()
    assert site.answer() == given.answer and given.answer["verdict"]["by"] == "ida"
    (sent,) = (parse_feedback(message.value) for message in site.kafka.topics[TOPICS.feedback])
    assert (sent.feedback_id, sent.record, sent.by) == (given.feedback_id, PUBLISHED, "ida")
    assert sent.at.isoformat() == given.answer["verdict"]["at"]
    assert len(site.rows("verdicts")) == 1


def test_verdicts_stand_in_the_order_of_the_topic(site):
    site.judge(PUBLISHED, label("AB-2"))
    site.send_feedback(PUBLISHED, label("AB-3"))  # which gets to the topic first
    assert numbers(site.answer()) == ["AB-2"]
    site.relay()
    assert numbers(site.answer()) == ["AB-2"]
    site.send_feedback(PUBLISHED, label("AB-4"))
    assert numbers(site.answer()) == ["AB-4"]


def test_a_verdict_on_what_no_longer_stands_is_a_conflict(site):
    newer = record(grant("AB-1"), model="0000bbbb")
    site.publish(newer)
    with pytest.raises(Conflict):
        site.judge(PUBLISHED)
    site.withdraw()
    with pytest.raises(Conflict):
        site.judge(newer)
    assert site.rows("verdicts") == []


def test_of_two_indexers_who_saw_one_version_only_one_is_heard(site):
    with ThreadPoolExecutor() as pool:
        attempts = [pool.submit(site.judge, PUBLISHED, label(f"{by}-1"), by=by, version=1) for by in ("ida", "ivo")]
    assert {type(attempt.exception()) for attempt in attempts} == {Conflict, type(None)}


@pytest.mark.parametrize(
    "wrong", [{"grants": None}, {"grants": [{"number": "--"}]}, {"partial": True}, {"grants": [label()] * 2001}]
)
def test_what_the_topics_readers_would_refuse_is_refused(site, wrong):
    with pytest.raises(Refusal):
        site.judge(PUBLISHED, **wrong)
    assert site.rows("verdicts") == []


def test_undo_brings_back_what_was_before(site):
    def undo(by, given):
        return undo_verdict(site.ledger, site.people[by], "a1", given.feedback_id).answer

    before = site.answer()
    first, second = site.judge(PUBLISHED, label("AB-2")), site.judge(PUBLISHED, by="ivo")
    with pytest.raises(Forbidden):
        undo("ida", second)
    assert undo("ivo", second) == {**first.answer, "version": 4}
    with pytest.raises(NotFound):
        undo("ivo", second)
    assert undo("root", first) == {**before, "version": 5}
    site.relay()
    assert site.answer()["version"] == 5 and len(site.rows("tasks")) == 1
    lines = [(each["kind"], each["by"]) for each in articles.history(site.ledger, site.people["ida"], "a1")]
    assert lines[1:] == [("verdict", "ida"), ("verdict", "ivo"), ("undo", "ivo"), ("undo", "root")]


def test_a_sheet_that_comes_again_after_an_undo_counts_again_and_a_programs_retry_does_not(site):
    for feedback_id, after in (("sheet-1f", ["AB-2"]), ("program-1", ["AB-1"])):
        site.publish(published := record(grant("AB-1"), article_id=feedback_id))
        site.send_feedback(published, label("AB-2"), feedback_id=feedback_id)
        undo_verdict(site.ledger, site.people["root"], feedback_id, feedback_id)
        site.relay()
        assert numbers(site.answer(feedback_id)) == ["AB-1"]
        site.send_feedback(published, label("AB-2"), feedback_id=feedback_id)
        assert numbers(site.answer(feedback_id)) == after
