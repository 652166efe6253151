import json

import pytest
from lxml import etree

from grantline.errors import UsageError
from grantline.exports import Export, Options, export
from tests.exports.records import (
    COUNCIL,
    EXAMPLE,
    GROWN,
    HOSTILE,
    METADATA,
    MIXED,
    NIH_GRANT,
    ODD,
    TRIAL,
    TRUST,
    accepted,
    funder,
    grant,
    record,
)
from tests.scoring.exports.validate import DEPOSITOR, FRAGMENTS, WHOLE_DOCUMENTS, check


def tree(records, to, **options):
    return etree.fromstring(export(records, to, **options).encode())


def texts(element):
    return element.xpath(".//*[not(*)]/text()")


@pytest.mark.parametrize("to", FRAGMENTS)
def test_deposits_validate_against_their_owners_schemas(to):
    records = [MIXED, GROWN, record(), record(grant("1", TRUST), grant("1", TRUST))]
    apart = [each | {"article_id": f"10.5555/{count}"} for count, each in enumerate(records)]
    results = list(check(export([*apart, ODD], to), to))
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


@pytest.mark.parametrize("to", FRAGMENTS)
def test_deposits_hold_back_what_cannot_be_loaded_unseen_and_say_so(to):
    document = Export(to, Options())
    text = document.add(MIXED) + document.add(METADATA)
    assert not any(word in text for word in ("DOUBTFUL", "ORPHAN", "metadata-only"))
    assert 'held-back="2"' in text or '"held_back":2' in text
    assert document.summary().startswith("Grants exported: 5; held back: 2.")
    assert document.summary().endswith("Records left out for having no full text: 1.")


@pytest.mark.parametrize("to", FRAGMENTS)
@pytest.mark.parametrize("status", [{"status": "review"}, {}], ids=["in review", "of the first release"])
def test_only_accepted_funders_and_accessions_are_deposited(to, status):
    accession = {"name": "GENBANK", "accession": "DOUBTFUL", "evidence": TRIAL["evidence"]} | status
    text = export(
        GROWN | {"funders": [*GROWN["funders"], funder("DOUBTFUL") | status], "databanks": [TRIAL, accession]}, to
    )
    assert "Sure Fund" in text
    assert "DOUBTFUL" not in text
    assert text.count('CompleteYN="N"') == (2 if to == "medline" else 0)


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
        ["75N9", "NH", "NIH HHS", "United States"],
    ]


def test_medline_groups_accessions_by_databank_and_marks_a_range_as_incomplete():
    sentence = "Deposited as AB000001–AB000009."
    ends = [
        accepted(
            {"name": "GENBANK", "accession": sentence[at : at + 8]}, evidence={"sentence": sentence, "end": at + 8}
        )
        for at in (13, 22)
    ]
    ranged, whole = tree([record(databanks=[ends[0], TRIAL, ends[1]], article_id="ranged"), GROWN], "medline")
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
    assert entry.get("article-id") == expected
    assert set(texts(entry)) == {expected, " ".join(HOSTILE.split())}


@pytest.mark.parametrize(
    ("number", "fundref", "expected"),
    [
        ("MR/X000001/1", "501100000265", ["MRC_", "Medical Research Council", "United Kingdom"]),
        ("200001/Z/16/Z", "100004440", ["WT_", "Wellcome Trust", "United Kingdom"]),
        ("600001", "100010663", ["ERC_", "European Research Council", "International"]),
        ("PJT-100001", "501100000024", ["CAPMC", "CIHR", "Canada"]),
        ("600002", "501100000780", ["As Registered", "International"]),
        ("HHSN272209900001C", "100000002", ["AI", "NIAID NIH HHS", "United States"]),
        ("HHSN272209900001C", "100000054", ["CA", "NCI NIH HHS", "United States"]),
    ],
)
def test_medline_uses_nlms_own_strings(number, fundref, expected):
    body = funder("As Registered", f"10.13039/{fundref}", country="BE")
    assert medline_grants(record(grant(number, body))) == [[number, *expected]]
    assert medline_grants(record(funders=[accepted(body)]))[0][-1] == expected[-1]


def test_medline_lists_an_intramural_project_as_such():
    project = NIH_GRANT | {"canonical": "ZIA GM123456", "nih": NIH_GRANT["nih"] | {"activity": "ZIA"}}
    assert medline_grants(record(project)) == [["ZIA GM123456", "ImNIH", "Intramural NIH HHS", "United States"]]


def test_medline_has_co_funders_and_funders_without_a_number():
    assert medline_grants(GROWN) == [
        ["EX-19 A", "Example Trust", "United Kingdom"],
        ["EX-19 A", "Example Council", "France"],
        ["10.5555/only", "Example Trust", "United Kingdom"],
        ["Sure Fund"],
    ]


def test_jats_has_recipients_and_dois_in_the_markup_of_its_version():
    shared, of_co_funder, only_doi, unnumbered = tree(GROWN, "jats", jats_version="1.3").iter("award-group")
    people = ["https://orcid.org/0000-0002-1825-0097", "Lindqvist", "Ada", "Q.Z."]
    assert texts(shared)[3:] == texts(of_co_funder)[2:] == ["EX-19 A", "10.5555/award<1>", "Starting Grant", *people]
    assert [(each.text, each.get("award-id-type")) for each in only_doi.iter("award-id")] == [("10.5555/only", "doi")]
    assert texts(unnumbered) == ["Sure Fund", "Okoro"]
    assert tree(GROWN, "jats").xpath("//award-id[@specific-use='doi']/text()")[-1] == "10.5555/only"


def test_crossref_has_grant_dois_co_funders_and_funders_without_a_number():
    groups = [[(each.get("name"), each.text) for each in group] for group in tree(GROWN, "crossref")[0][0]]
    award = [("award_number", "EX-19 A"), ("grant_doi", "10.5555/award<1>")]
    assert groups == [
        [("funder_name", "Example Trust"), *award, ("grant_doi", "10.5555/only")],
        [("funder_name", "Example Council"), *award],
        [("funder_name", "Sure Fund")],
    ]


def test_datacite_has_grant_dois_co_funders_and_funders_without_a_number():
    _, shared, _, unnumbered = json.loads(export(GROWN, "datacite"))["fundingReferences"]
    assert (shared["funderName"], shared["awardNumber"]) == (COUNCIL["name"], "EX-19 A")
    assert shared["awardUri"] == "https://doi.org/10.5555/award%3C1%3E"
    assert unnumbered == {"funderName": "Sure Fund"}


@pytest.mark.parametrize("to", WHOLE_DOCUMENTS)
def test_a_whole_document_leaves_out_and_names_what_it_would_deposit_in_part(to):
    records = [
        GROWN | {"article_id": "10.5555/whole"},
        MIXED | {"article_id": "10.5555/grant-in-review"},
        GROWN | {"article_id": "10.5555/funder-in-review", "funders": [funder("Doubtful")]},
        GROWN | {"article_id": "PMC1"},
        record(article_id="10.5555/unfunded"),
    ]
    with pytest.warns(UserWarning) as named:
        text = export(records, to, **DEPOSITOR)
    assert [each["article_id"] for each in records if each["article_id"] in text] == ["10.5555/whole"]
    assert [str(each.message) for each in named] == [
        "10.5555/grant-in-review: left out for having funding in review",
        "10.5555/funder-in-review: left out for having funding in review",
        "PMC1: left out for having no DOI as its id",
    ]
    assert list(check(text, to)) == [[]]
    assert any(check(text.replace("fundref_data", "data").replace("funderName", "name"), to))


def test_the_head_of_a_crossref_deposit_names_the_depositor():
    head, _ = tree([], "crossref-deposit", **DEPOSITOR | {"depositor_name": "A & <B>"}, batch_id="issue-7")
    assert texts(head) == ["issue-7", "A & <B>", "deposits@example.org"]


@pytest.mark.parametrize(
    ("to", "options", "message"),
    [
        ("crossref-deposit", {}, "--depositor-name"),
        ("crossref-deposit", DEPOSITOR | {"depositor_email": "nobody"}, "not an e-mail address"),
        ("crossref-deposit", DEPOSITOR | {"batch_id": "7"}, "4 to 100 characters"),
        ("jats", {"jats_version": "new"}, "not a version"),
        ("jats", {"jats_version": "2.3"}, "no funding-group"),
    ],
)
def test_options_that_the_owner_would_reject_are_refused(to, options, message):
    with pytest.raises(UsageError, match=message):
        export([], to, **options)


def test_an_unknown_target_lists_the_known_ones():
    with pytest.raises(UsageError, match="medline, jats"):
        export([], "bibtex")


def test_a_listed_awards_title_goes_where_there_is_a_place_for_it():
    listed = [record(grant("0042", TRUST, award={"title": "Tides & eddies"}))]
    assert json.loads(export(listed, "datacite"))["fundingReferences"][0]["awardTitle"] == "Tides & eddies"
    assert tree(listed, "jats", jats_version="1.3").xpath("//award-desc/text()") == ["Tides & eddies"]
    assert "Tides" not in export(listed, "jats")
