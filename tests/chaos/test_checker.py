"""The checker must pass a faultless log, and name each way of spoiling one."""

import hashlib
import itertools
import json

import pytest

from tests.chaos.checker import check
from tests.chaos.events import EXPECTED_HEADER, SERIAL_HEADER, Outcome, events, grant_number
from tests.chaos.log import DEAD_LETTERS, INPUT, RECORDS, TRIAGE, Entry, Position

KEY = b"10.5555/one"
MODEL = "0a1b2c3d"


def event(offset, expected, partition=0, **fields):
    fields = {"article_id": KEY.decode(), "revision": offset, **fields}
    value = json.dumps({name: each for name, each in fields.items() if each is not None}).encode()
    headers = {EXPECTED_HEADER: expected.encode(), SERIAL_HEADER: str(offset).encode()}
    return Entry(INPUT, Position(partition, offset, 1000 + offset), KEY, value, headers)


def output(offset, topic, value, partition=0):
    source = {"source-partition": 0, "source-offset": offset, "event-time-ms": 1000 + offset}
    headers = {f"grantline-{name}": str(each).encode() for name, each in source.items()}
    return Entry(topic, Position(partition, offset, 0), KEY, value, headers)


def record(offset, topic=RECORDS, partition=0, **changes):
    fields = {
        "article_id": KEY.decode(),
        "revision": offset,
        "content_sha256": hashlib.sha256(b"text").hexdigest(),
        "model": MODEL,
        "grants": [{"number": grant_number(offset)}],
    }
    return output(offset, topic, json.dumps(fields | changes).encode(), partition)


INPUTS = [
    event(0, Outcome.RECORD, content="text"),
    event(1, Outcome.RECORD, content="text"),
    event(2, Outcome.TOMBSTONE, deleted=True),
    event(3, Outcome.DEAD_LETTER, content=""),
    event(4, Outcome.TRIAGE_RECORD, title="A title"),
]
FIRST, SECOND, TOMBSTONE, LETTER, TRIAGED = OUTPUTS = [
    record(0),
    record(1),
    output(2, RECORDS, None),
    output(3, DEAD_LETTERS, INPUTS[3].value),
    record(4, TRIAGE, content_sha256=None, grants=[]),
]


def violations(outputs):
    return {kind: len(found) for kind, found in check(INPUTS, outputs, [], [MODEL]).violations.items() if found}


def with_one_changed(changed):
    return [changed if each.source == changed.source else each for each in OUTPUTS]


def test_a_faultless_log_passes():
    assert violations(OUTPUTS) == {}
    assert check(INPUTS, OUTPUTS, [], [MODEL]).outcomes == {
        "record": 2,
        "tombstone": 1,
        "dead letter": 1,
        "triage record": 1,
    }


@pytest.mark.parametrize("each", OUTPUTS)
def test_any_kind_of_output_is_missed_and_counted_twice(each):
    assert violations([other for other in OUTPUTS if other is not each]) == {"lost": 1}
    assert violations([*OUTPUTS, each]) == {"duplicated": 1}


def test_a_record_and_a_dead_letter_of_one_event_are_a_duplicate():
    assert violations([*OUTPUTS, output(0, DEAD_LETTERS, INPUTS[0].value)]) == {"duplicated": 1}


@pytest.mark.parametrize(
    "outputs",
    [[SECOND, FIRST, TOMBSTONE], [FIRST, TOMBSTONE, SECOND], [FIRST, SECOND, output(2, RECORDS, None, partition=5)]],
    ids=["old revision last", "record after its tombstone", "two partitions"],
)
def test_disorder(outputs):
    assert violations([*outputs, LETTER, TRIAGED]) == {"out of order": 1}


@pytest.mark.parametrize(
    "changed",
    [
        record(1, revision=0),
        record(1, content_sha256="0" * 64),
        record(1, grants=[]),
        record(1, model="ffffffff"),
        SECOND._replace(key=b"10.5555/other"),
        output(1, DEAD_LETTERS, INPUTS[1].value),
        output(3, DEAD_LETTERS, b"other bytes"),
    ],
)
def test_a_wrong_result(changed):
    assert violations(with_one_changed(changed)) == {"wrong": 1}


def test_an_output_without_an_event():
    assert violations([*OUTPUTS, record(99), FIRST._replace(headers={})]) == {"unexplained": 2}


def test_an_output_of_a_deleted_topic_does_not_pass_for_one_of_the_new():
    anew = INPUTS[3]._replace(position=Position(0, 3, 2000))
    assert check([*INPUTS, anew], OUTPUTS, [], [MODEL]).violations["lost"] == [str(anew.position)]


@pytest.mark.parametrize(
    ("history", "stands"),
    [
        ([(Outcome.RECORD, "10"), (Outcome.RECORD, 9)], 0),
        ([(Outcome.RECORD, 10), (Outcome.RECORD, "10")], 1),
        ([(Outcome.RECORD, 10), (Outcome.RECORD, None), (Outcome.RECORD, 9)], 1),
        ([(Outcome.RECORD, 10), (Outcome.TOMBSTONE, 9), (Outcome.DEAD_LETTER, 11), (Outcome.TRIAGE_RECORD, 11)], 0),
        ([(Outcome.RECORD, 10), (Outcome.TOMBSTONE, None), (Outcome.RECORD, 9)], None),
    ],
)
def test_only_the_right_record_may_stand(history, stands):
    inputs = [event(n, kind, partition=n, revision=revision) for n, (kind, revision) in enumerate(history)]
    for shown in (None, *range(len(history))):
        standing = [] if shown is None else [record(shown).value]
        assert bool(check(inputs, [], standing, [MODEL]).violations["wrongly standing"]) == (shown != stands)


def test_the_seed_decides_the_events():
    first, again, other = (list(itertools.islice(events(seed), 200)) for seed in ("1", "1", "2"))
    assert first == again != other
    assert {each.expected for each in first} == set(Outcome)
    assert {each.by_crc32 for each in first} == {False, True}
