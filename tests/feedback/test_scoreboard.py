from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from grantline.feedback.history import Receipt
from grantline.feedback.scoreboard import MAX_OTHER_MODELS, Scoreboard, Series
from tests.feedback.examples import MODEL, NSF, feedback, grant, record

PUBLISHED = record(grant("A-1"), grant("B-2"))
RIGHT = Series(MODEL, "false", "accepted", "number", "true_positive")
FALSE = RIGHT._replace(verdict="false_positive")
FIRST = feedback("first", PUBLISHED, "A-1", "B-2")
SECOND = feedback("second", PUBLISHED, "A-1", supersedes="first")
THIRD = feedback("third", PUBLISHED, supersedes="second")


def net(changes):
    total = Counter()
    for change in changes:
        assert all(count > 0 for count in (*change.added.values(), *change.retracted.values()))
        total.update(change.added)
        total.subtract(change.retracted)
    return {verdict: count for verdict, count in total.items() if count}


def test_numbers_and_funders_are_judged_by_status():
    published = record(
        grant("A-1", NSF), grant("B-2", NSF), grant("C-3", status="review"), grant("D-4", status="review"), audit=True
    )
    right = [{"number": number, "funder": name} for number, name in (("A-1", NSF), ("B-2", "Wellcome"), ("C-3", NSF))]
    scoreboard = Scoreboard()
    change = scoreboard.enter(feedback("f", published, *right, "E-5"))
    assert {verdict[:2] for verdict in change.added} == {(MODEL, "true")}
    assert {verdict[2:]: count for verdict, count in change.added.items()} == {
        ("accepted", "number", "true_positive"): 2,
        ("review", "number", "true_positive"): 1,
        ("review", "number", "false_positive"): 1,
        ("none", "number", "false_negative"): 1,
        ("accepted", "funder", "true_positive"): 1,
        ("accepted", "funder", "false_positive"): 1,
        ("accepted", "funder", "false_negative"): 1,
        ("review", "funder", "false_negative"): 1,
    }
    assert set(change.added) <= set(scoreboard.admit(MODEL))


def test_a_correction_moves_only_what_changed():
    scoreboard = Scoreboard()
    assert scoreboard.enter(FIRST) == (Receipt.COUNTED, {RIGHT: 2}, {})
    assert scoreboard.enter(FIRST) == (Receipt.REPEATED, {}, {})
    assert scoreboard.enter(SECOND) == (Receipt.CORRECTED, {FALSE: 1}, {RIGHT: 1})
    assert scoreboard.enter(FIRST) == (Receipt.REPEATED, {}, {})


def test_the_last_verdict_on_a_record_stands_without_supersedes():
    other_view = feedback("other", PUBLISHED)
    assert net(map(Scoreboard().enter, [FIRST, other_view])) == {FALSE: 2}
    assert net(map(Scoreboard().enter, [FIRST, other_view, FIRST])) == {RIGHT: 2}


def test_each_record_of_an_article_counts_unless_it_is_superseded():
    revised = record(grant("A-1"), record_id="revised")
    assert net(map(Scoreboard().enter, [FIRST, feedback("new", revised, "A-1")])) == {RIGHT: 3}
    assert net(map(Scoreboard().enter, [FIRST, feedback("new", revised, "A-1", supersedes="first")])) == {RIGHT: 1}


@given(st.permutations([FIRST, FIRST, SECOND, SECOND, THIRD, THIRD]), st.integers(0, 6))
def test_order_repeats_and_a_change_of_replica_leave_the_last_correction_alone(messages, handover):
    before = list(map(Scoreboard().enter, messages[:handover]))
    after = list(map(Scoreboard().enter, messages))[handover:]
    assert net(before + after) == {FALSE: 2}


def test_a_correction_of_forgotten_feedback_is_not_counted_on_top_of_it():
    scoreboard = Scoreboard(capacity=1)
    scoreboard.enter(FIRST)
    scoreboard.enter(feedback("elsewhere", record(article_id="10.5555/two")))
    assert scoreboard.enter(SECOND) == (Receipt.UNMATCHED, {}, {})
    scoreboard.forget()
    assert scoreboard.enter(FIRST).outcome is Receipt.COUNTED


def test_one_articles_history_is_bounded_and_what_it_forgets_is_not_retracted():
    scoreboard = Scoreboard()
    flood = [feedback(str(count), record(grant("A-1"), record_id=str(count)), "A-1") for count in range(60)]
    assert net(map(scoreboard.enter, flood)) == {RIGHT: 60}
    assert scoreboard.enter(flood[-1]).outcome is Receipt.REPEATED
    assert scoreboard.enter(feedback("late", PUBLISHED, supersedes="0")) == (Receipt.UNMATCHED, {}, {})


def test_the_capacity_counts_feedback_and_not_articles():
    scoreboard = Scoreboard(capacity=3)
    scoreboard.enter(FIRST)
    for name in "abc":
        scoreboard.enter(feedback(name, record(article_id="10.5555/two")))
    assert scoreboard.enter(SECOND).outcome is Receipt.UNMATCHED


def test_senders_cannot_add_labels_without_bound_or_crowd_out_the_served_model():
    scoreboard = Scoreboard()

    def label(model):
        [verdict] = scoreboard.enter(feedback(model, record(article_id=model, model=model), "A-1")).added
        return verdict.model

    assert label('"} 1\n') == "other"
    assert len({label(f"{count:08x}") for count in range(100)}) == MAX_OTHER_MODELS + 1
    scoreboard.admit(MODEL)
    assert label(MODEL) == MODEL
