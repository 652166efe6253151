import re
from itertools import permutations

import pytest

import grantline
from grantline.standing import Source, Stamp, revision_order, standing
from tests.answers.examples import grant, record


def stamp(revision=None, *, offset, time=None, partition=0, written=None):
    time = offset if time is None else time
    return Stamp(revision, Source("events", partition, offset, time), time if written is None else written)


def winner(*stamps):
    [index] = {stamps.index(standing(order, lambda each: each)) for order in permutations(stamps)}
    return index


@pytest.mark.parametrize(
    ("low", "high"), [(9, 10), ("9", 10), ("v2", "v10"), ("1.9", "1.10"), ("R1", "r2"), ("2", "2a"), ("v2", 3), (0, 1)]
)
def test_the_higher_revision_stands_whichever_came_first(low, high):
    assert winner(stamp(high, offset=1), stamp(low, offset=2)) == 0
    assert winner(stamp(low, offset=1), stamp(high, offset=2)) == 1


@pytest.mark.parametrize(("first", "second"), [(3, "03"), ("V3", 3), (10, None), (None, 0), (10, " "), (None, None)])
def test_the_later_event_stands_where_revisions_do_not_decide(first, second):
    assert winner(stamp(first, offset=1), stamp(second, offset=2)) == 1


def test_a_late_revision_does_not_undo_a_withdrawal_without_one():
    assert winner(stamp(10, offset=1), stamp(None, offset=2), stamp(9, offset=3)) == 1


def test_events_in_two_partitions_go_by_their_time_and_not_by_when_they_were_processed():
    assert winner(stamp(offset=50, time=1, written=9), stamp(offset=2, time=2, partition=1, written=3)) == 1


def test_an_event_that_is_read_again_does_not_displace_a_later_one():
    assert winner(stamp(offset=1), stamp(offset=2), stamp(offset=1, written=9)) == 1


def test_the_newer_record_of_one_event_stands():
    assert winner(stamp(3, offset=1), stamp(3, offset=1, written=9)) == 1


def test_neither_a_topic_made_anew_nor_a_wrong_clock_changes_the_order():
    assert winner(stamp(offset=50, time=1), stamp(offset=0, time=2)) == 1
    assert winner(stamp(offset=1, time=500, written=1), stamp(offset=2, time=7, written=2)) == 1


def test_any_two_revisions_can_be_compared():
    revisions = ["é", "٣", "²", "1" * 1024, "a1", "1a", "-", 5, None]
    assert sorted(revisions, key=revision_order)[:4] == [None, "1a", "٣", 5]


def test_the_librarys_deposit_has_what_stands_and_every_record_that_was_given_no_id():
    revisions = [record(grant("AB-10"), revision=10), record(grant("AB-9"), revision=9), record(coverage="metadata")]
    unnamed = [grantline.extract(f"This work was supported by NIH grant R01 GM91827{digit}.") for digit in "12"]
    with pytest.warns(match="a1: left out: superseded"):
        deposit = grantline.export(iter([*revisions, *unnamed]), "medline")
    assert re.findall("<GrantID>(.*?)<", deposit) == ["AB-10", "R01 GM918271", "R01 GM918272"]
    assert "AB-9" in grantline.export(revisions, "csv")
