import grantline
from grantline.grants.text.statements import MAX_STATEMENT_CHARACTERS
from tests.grants.statements import record_of
from tests.readers.documents import FILLER, STATEMENT, jats


def test_statements_are_the_whole_paragraphs_that_speak_of_funding():
    thanks, aside = "We thank the crew. The Royal Society funded the boat.", f"We dived twice. {STATEMENT}"
    back = f"<ack><p>{thanks}</p><p>We thank our editor.</p></ack><sec><title>Funding</title><p>See above.</p></sec>"
    title = "<title-group><article-title>Kelp</article-title></title-group>"
    record = grantline.extract(jats(meta=title, body=f"<p>{aside}</p>" + f"<p>{FILLER}</p>" * 40, back=back))
    assert record["title"] == "Kelp"
    assert record["statements"] == [
        {"zone": "body", "text": aside},
        {"zone": "acknowledgments", "text": thanks},
        {"zone": "funding", "text": "See above."},
    ]


def test_past_the_limit_the_quoted_sentences_stay_and_the_record_says_so():
    record = record_of(FILLER * (MAX_STATEMENT_CHARACTERS // len(FILLER) + 1) + STATEMENT, heading="Funding")
    assert record["statements"] == [{"zone": "funding", "text": STATEMENT}]
    assert any("funding passages exceed" in warning for warning in record["warnings"])
