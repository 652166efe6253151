import pytest

import grantline
from tests.grants.statements import quoted, record_of


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("Our survey had no outside funding.", "no outside funding"),
        ("The team did not obtain any financial support for it.", "not obtain any financial support"),
        ("The fieldwork was self-financed.", "self-financed"),
        ("Our audit wasn’t funded.", "’t funded"),
        ("We did not get support from any body.", "not get support"),
        ("There was no sizeable, earmarked grant.", "no sizeable, earmarked grant"),
        ("Nil.", "Nil."),
        ("Nothing to declare.", "Nothing to declare."),
        ("Este trabajo se hizo sin financiación.", "sin financiación"),
        ("Our survey had no external funding. The APC was funded by the University of Oslo.", "no external funding"),
    ],
)
def test_a_denial_is_quoted(statement, words):
    record = record_of(statement, heading="Funding")
    assert (quoted(record["no_funding"]), record["funders"]) == (words, [])


@pytest.mark.parametrize(
    "statement",
    [
        "We had no additional funding.",
        "No funder had a role in the survey.",
        "We accepted no funding from industry.",
        "The survey was not funded by any commercial body.",
        "The survey was not supported by NIH grant R01 GM123456.",
        "No Wellcome Trust funds went into the survey.",
        "None declared.",
        "No funding information was sent to us.",
        "N.E. was supported by the Wellcome Trust. The survey itself had no external funding.",
        "Supported by NIH grant R01GM123456. The second survey had no funding.",
    ],
)
def test_what_denies_less_is_no_denial(statement):
    assert record_of(statement, heading="Funding")["no_funding"] is None


def test_outside_a_statement_the_sentence_must_be_about_the_article():
    assert grantline.extract("We counted nests.\n\nThis study had no external\nfunding.")["no_funding"]
    assert grantline.extract("We counted clinics.\n\nMost rural clinics had no funding.")["no_funding"] is None


def test_a_denial_of_support_counts_among_the_acknowledgments():
    assert quoted(record_of("No support was received for the survey.")["no_funding"]) == "No support"
