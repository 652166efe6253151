import json

import pytest
from lxml import etree

from grantline.errors import UsageError
from grantline.exports import Export, export
from tests.exports.records import EXAMPLE, HOSTILE, METADATA, MIXED, NIH_GRANT, ODD, TRUST, funder, grant, record
from tests.scoring.exports.validate import DEPOSITS, check


def tree(records, to):
    return etree.fromstring(export(records, to).encode())


@pytest.mark.parametrize("to", DEPOSITS)
def test_deposits_validate_against_their_owners_schemas(to):
    results = list(check(export([MIXED, ODD, record(), record(grant("1", TRUST), grant("1", TRUST))], to), to))
    assert len(results) >= 3
    assert not any(results)


@pytest.mark.parametrize(
    ("to", "right", "wrong"),
    [
        ("medline", "Agency>", "Acronym>"),
        ("jats", "award-id>", "award>"),
        ("crossref", "award_number", "award"),
        ("datacite", "funderName", "name"),
    ],
)
def test_the_validation_can_fail(to, right, wrong):
    assert any(check(export(MIXED, to).replace(right, wrong), to))


@pytest.mark.parametrize("to", DEPOSITS)
def test_deposits_hold_back_what_cannot_be_loaded_unseen_and_say_so(to):
    document = Export(to)
    text = document.add(MIXED) + document.add(METADATA)
    assert not any(word in text for word in ("DOUBTFUL", "ORPHAN", "metadata-only"))
    assert 'held-back="2"' in text or '"held_back":2' in text
    assert document.summary() == (
        "Grants exported: 5; held back for review or for want of a funder: 2. "
        "Records left out for having no full text: 1."
    )


def medline_grants(records):
    return [[part.text for part in entry] for entry in tree(records, "medline").iter("Grant")]


def test_medline_spells_nih_its_own_way_and_others_as_printed():
    assert medline_grants(MIXED) == [
        ["R01 GM123456", "GM", "NIGMS NIH HHS", "United States"],
        ["0042", "Example Trust", "United Kingdom"],
        ["0043", "Example Trust", "United Kingdom"],
        ["R-1", "Only Ror", "France"],
        ["N-1", "Only Name"],
    ]
    assert [tree(each, "medline").find("*/GrantList").get("CompleteYN") for each in (MIXED, EXAMPLE)] == ["N", "Y"]


def test_medline_names_an_institute_only_where_number_and_funder_agree():
    nih = funder("National Institutes of Health", "10.13039/100000002", country="US")
    assert medline_grants(record(NIH_GRANT | {"funder": TRUST}, grant("75N9", nih))) == [
        ["5R01GM123456-02", "Example Trust", "United Kingdom"],
        ["75N9", "NIH HHS", "United States"],
    ]


def test_medline_groups_accessions_by_databank_and_marks_a_range_as_incomplete():
    sentence = "Deposited as AB000001–AB000009."
    ends = [
        {"name": "GENBANK", "accession": sentence[at : at + 8], "evidence": {"sentence": sentence, "end": at + 8}}
        for at in (13, 22)
    ]
    ranged, whole = tree([record(databanks=[ends[0], *EXAMPLE["databanks"], ends[1]]), EXAMPLE], "medline")
    assert [bank.xpath(".//*[not(*)]/text()") for bank in ranged.iter("DataBank")] == [
        ["GENBANK", "AB000001", "AB000009"],
        ["ClinicalTrials.gov", "NCT01234567"],
    ]
    assert [each.find("DataBankList").get("CompleteYN") for each in (ranged, whole)] == ["N", "Y"]


def test_jats_has_one_award_a_group_and_bare_dois():
    groups = [group.xpath(".//*[not(*)]/text()") for group in tree(MIXED, "jats").iter("award-group")]
    assert len(groups) == 5
    assert groups[1] == ["Example Trust", "10.13039/999999999", "https://ror.org/0example0", "0042"]


def test_crossref_has_a_group_a_funder_with_the_identifier_inside_the_name():
    _, trust, only_ror, only_name = tree(MIXED, "crossref")[0][0]
    assert [(each.get("name"), each.text) for each in trust] == [
        ("funder_name", "Example Trust"),
        ("award_number", "0042"),
        ("award_number", "0043"),
    ]
    assert (trust[0][0].get("name"), trust[0][0].text) == ("funder_identifier", "https://doi.org/10.13039/999999999")
    assert (only_ror[0].get("name"), only_name[0].get("name")) == ("ror", "funder_name")


def test_datacite_gives_the_best_identifier_that_a_funder_has():
    references = json.loads(export(MIXED, "datacite"))["fundingReferences"]
    assert [each.get("funderIdentifierType") for each in references[2:]] == ["Crossref Funder ID", "ROR", None]
    assert references[4] == {"funderName": "Only Name", "awardNumber": "N-1"}


@pytest.mark.parametrize("to", ["medline", "jats", "crossref"])
def test_text_stays_text_in_xml(to):
    [entry] = tree(ODD, to)
    expected = HOSTILE.replace("\x0b", "\ufffd")
    assert [entry.get("article-id"), *entry.xpath(".//*[not(*)]/text()")] == [expected] * 3


def test_an_unknown_target_lists_the_known_ones():
    with pytest.raises(UsageError, match="medline, jats"):
        export([], "bibtex")
