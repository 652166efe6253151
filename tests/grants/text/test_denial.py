import pytest

from grantline.article import Zone
from grantline.grants.text.denial import is_denied
from grantline.grants.text.words import Sentence


@pytest.mark.parametrize(
    "text",
    [
        "The survey was not directly funded by grant DENIED, but by grant PAID.",
        "No money from the Marrow Foundation (DENIED) went into the survey; it was funded by the Oste Trust (PAID).",
        "No salary support was drawn from award DENIED, although award PAID bought the boat.",
        "None of this work was paid for by contract DENIED.",
        "We did not use award DENIED, and the survey was funded by award PAID.",
        "A proposal to the Marrow Foundation (DENIED) was turned down, so we relied on grant PAID.",
        "Grant PAID funded us, but a second bid (DENIED) was unsuccessful.",
        "We sought grant DENIED from the Oste Trust, but it was never granted.",
        "An unsuccessful application (DENIED) preceded this work, which was funded by grant PAID.",
        "The Marrow Foundation (grant DENIED) did not fund this survey.",
        "The survey was carried out without support from grant DENIED.",
        "Neither the Oste Trust (DENIED) nor the Marrow Foundation (DENIED) funded the survey.",
        "No Marrow Foundation funds (DENIED) were used.",
        "The survey was funded by grant PAID, not by grant DENIED.",
        "We weren't funded by grant DENIED, and didn’t receive award DENIED.",
        "The Oste Trust (DENIED) didn't fund the survey; grant PAID did.",
        "Award DENIED wasn't used, and award DENIED has not been granted.",
        "We failed to secure award DENIED, so grant PAID bought the boat.",
        "The survey couldn't have been done without support from grant PAID.",
        "The survey could not have been done without support from grant PAID.",
        "The survey was not only funded by grant PAID.",
        "We received no funding from industry other than grant PAID.",
        "The Oste Trust (grant no. PAID) had no role in the design, and was not involved in the analysis.",
        "Supported by grant no PAID from the Oste Trust and grant no PAID from the Marrow Foundation.",
        "Supported by the Oste Trust (PAID); a patent is pending.",
    ],
)
def test_only_what_did_not_pay_is_denied(text):
    sentence = Sentence(text, Zone.FUNDING)
    marked = [(index, word.text) for index, word in enumerate(sentence.words) if word.text in ("DENIED", "PAID")]
    assert [is_denied(sentence, index) for index, _ in marked] == [mark == "DENIED" for _, mark in marked]
