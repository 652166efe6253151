from selectolax.lexbor import LexborHTMLParser

from grantline.exports import export
from tests.exports.records import GROWN, HOSTILE, METADATA, MIXED, ODD, UNFUNDED, record


def test_each_number_is_highlighted_in_its_sentence():
    page = LexborHTMLParser(export([MIXED, record(), METADATA], "html"))
    marked = [mark.text() for mark in page.css("mark")]
    assert marked == ["5R01GM123456-02", "0042", "R-1", "N-1", "DOUBTFUL", "ORPHAN", "NCT01234567"]
    assert page.css_first(".review mark").text() == "DOUBTFUL"
    assert [paragraph.text() for paragraph in page.css("p")] == ["No grants.", "No full text."]


def test_text_stays_text():
    page = LexborHTMLParser(export(ODD, "html"))
    assert not page.css("b")
    assert page.css_first("h2 small").text() == page.css_first("mark").text() == HOSTILE


def test_the_grown_record_is_shown():
    text = LexborHTMLParser(export([GROWN, UNFUNDED], "html")).body.text()
    shown = ["A title", "part of: Example Council", "with: Example Council", "programme: Starting Grant"]
    shown += ["DOI: 10.5555/award<1>", "to: Ada Lindqvist; Q.Z.", "Sure Fund", "The whole statement.", "Nobody paid."]
    assert [each for each in shown if each not in text] == []
