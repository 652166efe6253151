import json
import pickle
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

from grantline.article import Author, ListedByline
from grantline.award_lists.matching import AwardLists
from grantline.award_lists.opening import open_awards
from grantline.events import Event
from grantline.loading import load_pipeline
from grantline.pipeline import Settings
from tests.award_lists.lists import EXPORTER, article, folder_of_lists
from tests.exports.records import funder, grant

SCHEMA = json.loads((Path(__file__).parents[2] / "schemas/grant-record.schema.json").read_text())
NSF = funder("National Science Foundation", "10.13039/100000001")


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    folder = folder_of_lists(tmp_path_factory.mktemp("awards") / "lists")
    return AwardLists([open_awards(path, pytest.fail) for path in sorted(folder.iterdir())])


@pytest.fixture(scope="module")
def find(lists):
    without = load_pipeline(None, None, Settings())
    listed = replace(without, settings=Settings(award_lists=lists))

    def grants(credit, **byline):
        """The first grant with the lists, and without."""
        event = Event("a", article(f"This work was supported by {credit}.", **byline))
        records = [pipeline.process(event).require_record() for pipeline in (listed, without)]
        jsonschema.validate(records[0], SCHEMA)
        return [record["grants"][0] for record in records]

    return grants


def test_support_years_supplements_and_subprojects_are_one_award(find):
    found, before = find("NIH grant 5P01GM123456-04")
    assert found["award"] == {
        "list": "NIH RePORTER",
        "number": "P01 GM123456",
        "title": "Gène <b>repair</b>",
        "investigators": ["Mara Quellin", "Wei Li", "Ben Okoro"],
        "start": "2015-07-01",
        "end": "2020-06-30",
    }
    assert "award" not in before


@pytest.mark.parametrize(
    ("credit", "number", "canonical"),
    [
        ("NIH grant", "GM123456", "P01 GM123456"),
        ("the Wellcome Trust, grant", "201234", "201234/Z/16/Z"),
        ("the European Research Council, grant", "612345", "612345"),
        ("NSF grant", "OCE-0912345", "0912345"),
        ("NIH grant", "R00 CA200100", "R00 CA200100"),
    ],
)
def test_a_match_completes_the_number_and_leaves_the_printed_one(find, credit, number, canonical):
    found, _ = find(f"{credit} {number}")
    assert (found["number"], found["canonical"], found["award"]["number"]) == (number, canonical, canonical)
    assert not found["nih"] or found["nih"]["activity"] == canonical[:3]


@pytest.mark.parametrize(
    "credit",
    ["the Academy of Finland (grant 612345)", "NIH grant CA200100", "NIH grant R01 GM123456", "NIH grant P01 GM123457"],
    ids=["another funder's", "two fit", "another activity", "one slip from a stranger's"],
)
def test_without_a_match_nothing_changes(find, credit):
    found, before = find(credit)
    assert found == before | {"award": None}


@pytest.mark.parametrize("serial", ["123457", "124356", "12356", "1234456"])
def test_a_slip_from_an_authors_award_goes_to_review(find, serial):
    found, before = find(f"NIH grant P01GM{serial}", author="Wei Li")
    assert (found["status"], found["reason"], found["award"]) == ("review", "near_listed_award", None)
    assert found["suggestion"]["number"] == "P01 GM123456"
    assert (found["number"], found["canonical"]) == (before["number"], before["canonical"])


def test_a_neighbour_that_is_cited_too_is_no_slip(find):
    found, before = find("NIH grants P01GM123457 and P01GM123456", author="Wei Li")
    assert found == before | {"award": None}


def test_an_award_that_began_later_is_doubted_but_a_renewal_is_not(find):
    late, before = find("NIH grant R21AI150300")
    assert (before["status"], late["status"], late["reason"]) == ("accepted", "review", "award_began_later")
    assert late["confidence"] < before["confidence"]
    assert find("NIH grant R01DK040500")[0]["status"] == "accepted"


def checked(lists, named, reason, author=("Abara", "Zed"), year=2018):
    doubted = grant("0912345", named, confidence=0.5, status="review", reason=reason, runners_up=[])
    lists.check([doubted], ListedByline((Author(*author),), (), year), 0.95)
    return doubted


def test_dates_and_an_investigator_add_to_the_evidence(lists):
    bylines = {"year": 2040}, {}, {"author": ("De Voss", "I.")}
    old, timely, held = (checked(lists, NSF, "uncertain_number", **byline) for byline in bylines)
    assert 0.5 < old["confidence"] < timely["confidence"] < held["confidence"]
    assert (timely["status"], held["status"]) == ("review", "accepted")
    assert "reason" not in held
    assert checked(lists, NSF, "in_disclosure", ("de Voss", "Ida"))["status"] == "review"


def test_only_an_authors_award_tells_the_funder(lists):
    assert checked(lists, None, "no_funder")["funder"] is None
    assert checked(lists, None, "no_funder", ("de Voss", "Ida"))["funder"]["fundref"] == NSF["fundref"]
    other = funder("Academy of Finland", "10.13039/501100002341")
    disputed = checked(lists, other, "uncertain_funder", ("de Voss", "Ida"))
    assert (disputed["funder"], disputed["award"]) == (other, None)
    assert disputed["runners_up"][0]["fundref"] == NSF["fundref"]


def test_the_lists_reach_a_spawned_job(lists):
    [listing] = pickle.loads(pickle.dumps(lists)).with_stem("612345")
    assert listing.title == "Tides; and more"


def test_a_listed_number_is_a_slip_only_if_no_activity_code_bears_it_out(tmp_path):
    rows = "".join(f'1,5,UM1AI06000{n},2017,"{name};",,,,,03\n' for n, name in enumerate(("VOSS, IDA", "LI, WEI")))
    (tmp_path / "nih.csv").write_text(EXPORTER + rows, "utf-8")
    pipeline = load_pipeline(None, None, Settings(award_lists=AwardLists([open_awards(tmp_path, pytest.fail)])))
    for number, reason in {"UM1AI060000": None, "AI060000": "near_listed_award"}.items():
        event = Event("a", article(f"This work was supported by NIH grant {number}.", author="Wei Li"))
        assert pipeline.process(event).require_record()["grants"][0].get("reason") == reason


def test_two_slips_are_not_taken_for_one(find):
    found, before = find("NIH grant P01GM0123457", author="Wei Li")
    assert found == before | {"award": None}
