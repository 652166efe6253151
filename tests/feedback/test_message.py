import gzip
from pathlib import Path

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grantline.errors import Refusal, UsageError
from grantline.evaluation.labels import Label
from grantline.feedback.files import read_feedback_file
from grantline.feedback.history import read_standing_feedback
from grantline.feedback.message import encode_feedback, parse_feedback
from grantline.feedback.scoreboard import Scoreboard
from tests.feedback.examples import NSF, NSF_ID, feedback, funder, grant, message, record

PUBLISHED = record(grant("A-1", NSF))
SAMPLES = Path(__file__).parents[1] / "samples/v1"


def test_a_message_survives_encoding():
    label = {"number": "B-2", "funder": funder(fundref=NSF_ID), "sentence": "Paid from B-2.", "also": ["2"]}
    parsed = feedback("second", PUBLISHED, label, supersedes="first", ignore=["C-3"], partial=True, unknown=1)
    assert parsed.truth.grants == (Label("B-2", NSF, NSF_ID, ("2",), "Paid from B-2."),)
    assert parse_feedback(encode_feedback(parsed)) == parsed


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        (None, "not JSON"),
        (b"[]", "Expected `object`"),
        (message("", PUBLISHED), "missing required field `feedback_id`"),
        (message("x" * 257, PUBLISHED), r"length <= 256 - at `\$.feedback_id`"),
        (message("f", record(article_id="x" * 1025, record_id="r")), r"length <= 1024 - at `\$.record.article_id`"),
        (message("f", None), "missing required field `record`"),
        (message("f", PUBLISHED, grants=None), "missing required field `grants`"),
        (message("f", PUBLISHED, {"number": 123}), r"Expected `str`, got `int` - at `\$.grants\[0\].number`"),
        (message("f", PUBLISHED, "--"), "no letter or digit"),
        (message("f", PUBLISHED, *map(str, range(2001))), "2,000 grants"),
        (message("f", PUBLISHED, supersedes="f"), "of its own"),
        (message("f", record(model=7)), r"got `int` - at `\$.record.model`"),
        (message("f", record(coverage="metadata")), "metadata alone"),
        (message("f", record(grant("A-1", status="mine"))), r"'mine' - at `\$.record.grants\[0\].status`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_message_is_refused_with_its_cause(value, complaint):
    with pytest.raises(Refusal, match=complaint):
        parse_feedback(value)


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@given(st.data(), st.sampled_from([None, True, 1, "", "?", [], [1], {}, {"name": 1}]))
def test_any_changed_field_is_refused_or_counted(data, replacement):
    fields = orjson.loads(message("f", PUBLISHED, {"number": "A-1", "funder": funder(fundref=NSF_ID), "also": ["1"]}))
    parent, key = data.draw(st.sampled_from(list(slots(fields))))
    parent[key] = replacement
    try:
        parsed = parse_feedback(orjson.dumps(fields))
    except Refusal as refusal:
        assert refusal.detail
    else:
        assert Scoreboard().enter(parsed).added


def test_only_standing_feedback_is_read_for_training(tmp_path):
    other = record(article_id="10.5555/two")
    first, correction = message("1", PUBLISHED, "A-1"), message("2", PUBLISHED, supersedes="1")
    lines = [first, first, message("3", other), correction, b"", first, message("4", other, "B-2")]
    path = tmp_path / "feedback.jsonl.gz"
    path.write_bytes(gzip.compress(b"\r\n".join(lines)))
    assert [item.feedback_id for item in read_standing_feedback(path)] == ["2", "4"]


def test_a_bad_line_stops_training_by_its_number(tmp_path):
    path = tmp_path / "feedback.jsonl"
    path.write_bytes(message("1", PUBLISHED) + b"\n{}\n")
    with pytest.raises(UsageError, match=r"feedback.jsonl:2: .*missing required field `feedback_id`"):
        read_standing_feedback(path)


@pytest.mark.parametrize("name", ["feedback.jsonl", "corrected-sheet.csv"])
def test_files_of_the_first_release_still_open(name):
    [(_, item)] = read_feedback_file(SAMPLES / name)
    assert [grant["number"] for grant in item.record["grants"]] == ["AB-1234", "2020"]
    assert [(label.number, label.funder) for label in item.truth.grants] == [("AB-1234", NSF), ("CD-5678", NSF)]
