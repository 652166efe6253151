import csv
import io
import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from grantline.tagging.report import REPORT_FORMATS
from tests.exports.records import HOSTILE, ODD, grant, record
from tests.tagging.articles import DFG, WELLCOME, article, award_id, funding, source, tagger

NUMBER = "209999/Z/17/Z"
RIGHT = source("Wellcome Trust", WELLCOME["fundref"])
ANSWER = record(grant(NUMBER, WELLCOME))


def findings(*groups, answer=ANSWER, **parts):
    [report] = tagger(answer).check(article(funding(*groups), **parts).encode(), "a")
    return report.findings


@pytest.mark.parametrize(
    ("group", "kinds"),
    [
        (RIGHT + award_id(NUMBER), []),
        (RIGHT + award_id("Grant no. 209999‐Z‐17‐Z"), []),
        (source("Wellcome fellowship scheme") + award_id(NUMBER), []),
        (RIGHT + award_id("N/A"), ["untagged"]),
        (RIGHT + award_id(f"{NUMBER}, 311111/Z/18/Z"), ["several-numbers", "not-in-text"]),
        (source("Wellcome Trust") + award_id(NUMBER), ["missing-id"]),
        (source("Wellcome Trust", "10.13039/100004440") + award_id(NUMBER), ["retired-id"]),
        (source("Wellcome Trust", DFG["fundref"]) + award_id(NUMBER), ["wrong-id"]),
        (source(DFG["name"], DFG["fundref"]) + award_id(NUMBER), ["other-funder"]),
        (source("Zyxwv Qrs Endowment") + award_id(NUMBER), ["other-funder"]),
    ],
)
def test_each_kind_of_disagreement_is_found_and_no_other(group, kinds):
    answer = record(grant(NUMBER, WELLCOME, evidence={"sentence": "A Wellcome fellowship.", "start": 0, "end": 1}))
    assert [finding.kind for finding in findings(group, answer=answer)] == kinds


def test_a_mistyped_number_is_shown_beside_the_texts():
    untagged, mistyped = findings(RIGHT + award_id("209899/Z/17/Z"), answer=None)
    assert (untagged.kind, untagged.number) == ("untagged", NUMBER)
    assert mistyped.detail == f"tagged, but not in the text, which has {NUMBER}"


def test_a_number_that_the_answer_missed_still_counts_as_in_the_text():
    assert findings(RIGHT + award_id(NUMBER), answer=record()) == []


def test_text_stays_text_in_every_report():
    [report] = tagger(ODD).check(article().encode(), "a")
    texts = {to: each.start + each.render(report, HOSTILE) + each.end for to, each in REPORT_FORMATS.items()}
    assert json.loads(texts["json"])["findings"][0]["number"] == HOSTILE
    [row] = csv.DictReader(io.StringIO(texts["csv"].removeprefix("\ufeff"), newline=""))
    assert (row["kind"], row["number"][:2]) == ("untagged", "'=")
    page = LexborHTMLParser(texts["html"])
    assert not page.css("b")
    assert page.css_first("mark").text() == HOSTILE
