import csv
import io
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grantline.exports import export
from grantline.exports.sheet import guard, pack_record, unguard, unpack_record
from tests.exports.records import GROWN, HOSTILE, METADATA, MIXED, ODD, TRUST, UNFUNDED, grant, record


def rows(records):
    text = export(records, "csv").encode().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_a_row_a_grant_and_a_row_for_an_article_without():
    table = rows([MIXED, record(), METADATA])
    assert [unguard(row["number"]) for row in table] == [*(each["number"] for each in MIXED["grants"]), "", ""]
    assert [row["status"] for row in table[5:]] == ["review", "accepted", "no grants", "no full text"]
    assert [unpack_record(row["record"]) for row in table] == [MIXED] * 7 + [record(), METADATA]


def test_the_grown_record_has_columns_and_no_further_rows():
    first, _, unfunded = rows([GROWN, UNFUNDED])
    expected = {
        "part_of": "Example Council",
        "co_funders": "Example Council",
        "programme": "Starting Grant",
        "grant_doi": "10.5555/award<1>",
        "recipients": "Ada Lindqvist; Q.Z.",
        "funders_without_number": "Sure Fund (accepted)",
        "accessions": "ClinicalTrials.gov NCT01234567 (accepted)",
        "title": "A title",
    }
    assert expected.items() <= first.items()
    assert (unfunded["status"], unfunded["sentence"]) == ("no grants", "Nobody paid.")


def test_text_comes_back_as_it_was():
    [row] = rows(ODD)
    assert [unguard(row[column]) for column in ("article_id", "number", "funder")] == [HOSTILE] * 3


@pytest.mark.parametrize(
    "text",
    [
        *("=1+1", "+a", "-a", "@a", "\t=a", " =a", "＝a", "#N/A", "TRUE", "0042", "12345678901234567890", "12E4"),
        *("1.50", "2019/03", "1-2", "MAR-12", "3 Sept", "10:30", "5 PM", "(12)", "5%", "$5"),
    ],
)
def test_what_a_spreadsheet_would_run_or_rewrite_is_guarded(text):
    assert guard(text).startswith("'")
    assert unguard(guard(text)) == text


@pytest.mark.parametrize("text", ["R01 GM123456", "EP/K000001/1", "Example Trust", "10.5555/example", "MR-12", ""])
def test_other_text_is_left_alone(text):
    assert guard(text) == text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("=+-@';,\"\t\r\n a0E"))
def test_no_cell_starts_a_formula_wherever_it_is_split_and_the_guard_comes_off(text):
    assert not any(re.match(r'[ "]*[=+\-@]', part) for part in re.split(r"[;\t\r\n]", guard(text)))
    assert unguard(guard(text)) == text


def test_a_record_too_long_for_a_cell_loses_its_sentences_and_then_its_place():
    noise = random.Random(1).randbytes(30_000).hex()
    wordy = record(grant("1", TRUST, evidence={"sentence": noise, "start": 0, "end": 1, "zone": "body"}))
    [row] = rows(wordy)
    assert max(map(len, row.values())) < 32_767
    assert unpack_record(row["record"]) == record(grant("1", TRUST, evidence=None))
    assert pack_record(record(grant(noise, TRUST))) == ""


@pytest.mark.parametrize("damage", [lambda cell: "", lambda cell: cell[:-8], str.lower, lambda cell: cell[:9] + "é"])
def test_a_damaged_record_cell_is_noticed(damage):
    with pytest.raises(ValueError, match="`record` cell"):
        unpack_record(damage(pack_record(MIXED)))
