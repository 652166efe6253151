import copy

import msgspec
import pytest

from grantline.answers.answer import answer_of, apply_verdicts, as_record, doubts, in_force
from grantline.errors import Refusal
from grantline.exports import export
from grantline.records import Record
from tests.answers.examples import NIGMS, NIH, NSF, WELLCOME, evidence, funder, grant, label, record, verdict


def applied(published, *verdicts):
    before = copy.deepcopy(published)
    checked = apply_verdicts(published, in_force(verdicts))
    assert published == before
    msgspec.convert(checked.record, Record)
    return checked


def awards(checked):
    return [
        (each["number"], each["funder"] and each["funder"]["fundref"], each["status"])
        for each in checked.record["grants"]
    ]


def test_without_a_verdict_any_doubt_needs_a_person():
    doubtful = {"name": "GEO", "accession": "GSE1", "status": "review", "evidence": evidence("GSE1")}
    assert applied(record(grant())).state == applied(record()).state == "accepted"
    assert applied(record(grant(status="review"))).state == "review"
    assert applied(record(funders=[{**funder(NSF), "status": "review"}])).state == "review"
    assert applied(record(funders=[funder(NSF)])).state == "review"  # of the first release, which gave no status
    assert applied(record(databanks=[doubtful])).state == "review"


def test_a_verdict_confirms_strikes_corrects_and_adds():
    published = record(grant("AB-1", status="review"), grant("AB-2"), grant("AB-3"))
    checked = applied(
        published, verdict(published, label("AB-1"), label("AB-3", WELLCOME), label("5R01GM918273-02", NIGMS))
    )
    assert checked.state == "checked"
    assert awards(checked) == [
        ("AB-1", NSF, "accepted"),
        ("AB-3", WELLCOME, "accepted"),
        ("5R01GM918273-02", NIGMS, "accepted"),
    ]
    confirmed, corrected, added = checked.record["grants"]
    assert "reason" not in confirmed and confirmed["evidence"] == published["grants"][0]["evidence"]
    assert corrected["funder"]["country"] == "GB"
    assert NIH in [parent["fundref"] for parent in added["funder"]["parents"]]
    deposit = export(checked.record, "medline")
    assert "<GrantID>R01 GM918273</GrantID>" in deposit and "AB-2" not in deposit


@pytest.mark.parametrize(
    ("given", "name", "fundref"),
    [
        ({"funder": "the nsf"}, funder(NSF)["name"], NSF),
        ({"funder": "the NSF", "unregistered": True}, "the NSF", None),
        ({"funder": "Wellcome Trust", "fundref": f"https://doi.org/{WELLCOME}"}, funder(WELLCOME)["name"], WELLCOME),
        ({"ror": funder(NIGMS)["ror"]}, funder(NIGMS)["name"], NIGMS),
        ({"funder": funder(NIGMS)["name"]}, funder(NIGMS)["name"], NIGMS),
        ({"funder": "Ministry of Health"}, "Ministry of Health", None),
        ({"funder": "New Fund", "fundref": "10.13039/999999999"}, "New Fund", "10.13039/999999999"),
    ],
)
def test_the_funder_is_the_one_that_the_person_means(given, name, fundref):
    published = record(grant(funder=funder(NSF, "the NSF")))
    found = applied(published, verdict(published, {"number": "AB-1234", **given})).record["grants"][0]["funder"]
    assert (found["name"], found["fundref"]) == (name, fundref)


def test_the_grants_of_an_answer_serve_as_a_verdict_that_confirms_them():
    holder = {"as_written": "A.O.", "surname": "Okafor", "given_names": "Ada", "orcid": None}
    published = record(grant(co_funders=[funder(NIH, "NIH")], programme="Seed", recipients=[holder], confidence=1.0))
    assert applied(published, verdict(published, *published["grants"])).record["grants"] == published["grants"]


@pytest.mark.parametrize(("fundref", "canonical"), [(NIH, "R01 GM918273"), (WELLCOME, "5R01GM918273-02")])
def test_only_the_nihs_numbers_are_spelt_its_way(fundref, canonical):
    checked = applied(record(), verdict(record(), label("5R01GM918273-02", fundref)))
    assert checked.record["grants"][0]["canonical"] == canonical


def test_a_funder_that_cannot_be_told_is_not_deposited():
    published = record(grant())
    assert "AB-1234" not in export(applied(published, verdict(published, label(fundref=None))).record, "medline")


def test_one_number_can_have_two_funders():
    published = record(grant())
    checked = applied(published, verdict(published, label(fundref=WELLCOME), label(), label()))
    assert awards(checked) == [("AB-1234", WELLCOME, "accepted"), ("AB-1234", NSF, "accepted")]


@pytest.mark.parametrize("unjudged", [{"partial": True}, {"ignore": ["AB-2"]}])
def test_what_a_verdict_does_not_judge_keeps_its_status(unjudged):
    published = record(grant("AB-1", status="review"), grant("AB-2", status="review"))
    checked = applied(published, verdict(published, label("AB-1"), **unjudged))
    assert (checked.state, awards(checked)) == ("review", [("AB-1", NSF, "accepted"), ("AB-2", NSF, "review")])


def test_the_parts_of_a_grant_are_kept_unless_they_are_corrected():
    holder = {"as_written": "A.O.", "surname": "Okafor", "given_names": "Ada", "orcid": None}
    published = record(grant(co_funders=[funder(NIH)], programme="Seed", recipients=[holder]))
    kept = applied(published, verdict(published, label())).record["grants"][0]
    assert (kept["co_funders"], kept["programme"], kept["recipients"]) == ([funder(NIH)], "Seed", [holder])
    parts = label(co_funders=[{"fundref": WELLCOME}], programme=False, recipients=["Okafor", {"surname": "Lind"}])
    changed = applied(published, verdict(published, parts)).record["grants"][0]
    assert (changed["co_funders"], changed["programme"]) == ([funder(WELLCOME)], None)
    assert [(each["surname"], each["given_names"]) for each in changed["recipients"]] == [
        ("Okafor", "Ada"),
        ("Lind", None),
    ]


def test_funders_without_a_number_accessions_and_no_funding():
    false = {"name": "GEO", "accession": "GSE1", "status": "accepted", "evidence": evidence("GSE1")}
    published = record(funders=[funder(NSF), funder(NIH)], databanks=[false], no_funding=evidence("nothing"))
    right = {"funders": [{"fundref": NSF}, "Harbour Fund"], "databanks": [{"name": "GEO", "accession": "GSE2"}]}
    corrected = applied(published, verdict(published, **right)).record
    assert [(each["fundref"], each["status"]) for each in corrected["funders"]] == [
        (NSF, "accepted"),
        (None, "accepted"),
    ]
    assert corrected["no_funding"] is None
    deposit = export(corrected, "medline")
    assert "GSE2" in deposit and "GSE1" not in deposit
    unfunded = applied(published, verdict(published, no_funding=True)).record
    assert unfunded["funders"] == [] and unfunded["no_funding"]
    with pytest.raises(Refusal, match="no_funding"):
        verdict(published, label(), no_funding=True)


def test_a_later_verdict_wins_and_leaves_other_corrections_standing():
    published = record(grant("AB-1"), grant("AB-2"), funders=[funder(NIH)])
    first, second = verdict(published, label("AB-1"), funders=[]), verdict(published, label("AB-2"))
    checked = applied(published, first, second)
    assert (awards(checked), checked.record["funders"]) == ([("AB-2", NSF, "accepted")], [])
    assert checked.record["grants"][0]["evidence"] == evidence("AB-2")
    undo = verdict(published, partial=True, supersedes=second.feedback_id)
    assert applied(published, first, second, undo) == applied(published, first)


def test_a_verdict_on_triage_says_nothing_of_the_grants():
    published = record(grant(status="review"))
    on_triage = verdict(published, grants=None, categories=["Tumor"])
    assert applied(published, on_triage) == applied(published)
    assert applied(published, verdict(published), on_triage).record["grants"] == []


PASSAGE = [{"zone": "funding", "text": "We thank them for AB-1. We thank them for AB-2."}]


@pytest.mark.parametrize(
    "later",
    [
        record(grant("AB-1"), grant("AB-2"), grant("AB-9"), model="0000bbbb"),
        record(grant("AB-2"), content="a typo mended", revision=2, statements=PASSAGE, model="0000bbbb"),
    ],
    ids=["reprocessed", "revised elsewhere"],
)
def test_a_verdict_outlives(later):
    checked = applied(later, verdict(record(grant("AB-1"), grant("AB-2")), label("AB-1")))
    assert (checked.state, awards(checked)) == ("checked", [("AB-1", NSF, "accepted")])


@pytest.mark.parametrize(
    "change",
    [
        {"statements": [{"zone": "funding", "text": PASSAGE[0]["text"] + " And a prize."}]},
        {"statements": ...},
        {"statements": PASSAGE, "funders": [funder(WELLCOME, "Wellcome")]},
    ],
    ids=["another passage", "passages unknown", "another tag"],
)
def test_a_revision_of_the_funding_goes_back_to_review_and_what_was_wrong_is_held_back(change):
    old = verdict(record(grant("AB-1"), grant("AB-2")), label("AB-1"))
    checked = applied(record(grant("AB-1"), grant("AB-2"), content="second", **change), old)
    assert (checked.state, checked.verdict, checked.applies) == ("review", old, False)
    assert awards(checked) == [("AB-1", NSF, "accepted"), ("AB-2", NSF, "review")]


def test_feedback_may_repeat_only_a_part_of_the_record():
    published = record(grant())
    part = {name: published[name] for name in ("article_id", "record_id", "model")} | {"grants": [], "statements": 7}
    assert applied(published, verdict(part)).state == "checked"
    assert applied(record(grant(), content="second"), verdict(part)).state == "review"


@pytest.mark.parametrize("content", ["first", "second"], ids=["of the old text", "of the new"])
def test_a_later_verdict_on_a_part_does_not_bring_back_what_an_earlier_one_struck(content):
    first = record(grant("AB-1"), grant("AB-2"))
    second = record(grant("AB-1"), grant("AB-2"), grant("AB-3"), content="second")
    partial = verdict(first if content == "first" else second, label("AB-1"), partial=True)
    checked = applied(second, verdict(first, label("AB-1")), partial)
    assert (checked.state, awards(checked)[1]) == ("review", ("AB-2", NSF, "review"))


def test_an_article_that_is_back_in_review_is_not_deposited_as_if_it_were_whole():
    old = verdict(record(grant("AB-1"), article_id="10.5555/a"), label("AB-1"), label("AB-7"))
    revised = record(grant("AB-1"), grant("AB-2"), article_id="10.5555/a", content="second")
    exported = as_record(answer_of(revised, applied(revised, old), None))
    with pytest.warns(match="10.5555/a: left out for having funding in review"):
        assert export(exported, "datacite-update") == ""
    assert 'CompleteYN="N"' in export(exported, "medline")


def test_an_article_whose_funding_was_all_struck_is_named_since_it_may_have_been_deposited():
    published = record(grant(), article_id="10.5555/a")
    with pytest.warns(match="10.5555/a: left out for having no funding"):
        export(as_record(answer_of(published, applied(published, verdict(published)), None)), "datacite-update")


def test_a_verdict_on_grants_alone_checks_the_article_and_leaves_a_doubtful_funder_for_the_desk():
    published = record(grant(), article_id="10.5555/a", funders=[funder(WELLCOME) | {"status": "review"}])
    grants_alone = applied(published, verdict(published, label()))
    with pytest.warns(match="funding in review"):
        assert (grants_alone.state, export(grants_alone.record, "datacite-update")) == ("checked", "")
    assert doubts(grants_alone.record)
    whole = applied(published, verdict(published, label(), funders=[]))
    assert whole.state == "checked" and "AB-1234" in export(whole.record, "datacite-update")
    nameless = applied(published, verdict(published, label(fundref=None), funders=[]))
    with pytest.warns(match="a grant without a funder"):
        assert (nameless.state, export(nameless.record, "datacite-update")) == ("checked", "")
