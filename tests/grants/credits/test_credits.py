import pytest

import grantline
from grantline.errors import Reason, Refusal
from grantline.grants.credits.gathering import MAX_CREDITS
from tests.grants.statements import quoted, record_of


def credited(statement, **others):
    return [quoted(credit["evidence"]) for credit in record_of(statement, **others)["funders"]]


def tagged(*names):
    groups = "".join(f"<award-group><funding-source>{name}</funding-source></award-group>" for name in names)
    return f"<funding-group>{groups}</funding-group>"


def test_a_credit_has_every_field_of_the_contract():
    [credit] = record_of("N.E. was supported by the Wellcome Trust.")["funders"]
    assert (credit["as_written"], credit["status"]) == ("Wellcome Trust", "accepted")
    assert credit["fundref"] and credit["confidence"] > 0.9 and "reason" not in credit
    assert [person["surname"] for person in credit["recipients"]] == ["Ellingham"]
    assert (quoted(credit["evidence"]), credit["evidence"]["zone"]) == ("Wellcome Trust", "acknowledgments")


@pytest.mark.parametrize(
    ("statement", "names"),
    [
        (
            "The survey was funded by the Carlsberg Foundation and Novo Nordisk.",
            ["Carlsberg Foundation", "Novo Nordisk"],
        ),
        ("The Royal Society and Kidney Research UK funded this work.", ["Royal Society", "Kidney Research UK"]),
        ("This trial was funded by Orvexa Biotech, Lund, Sweden.", ["Orvexa Biotech"]),
        ("We thank the Tarnwick Foundation for financial support.", ["Tarnwick Foundation"]),
        ("N.E. is an Investigator of the Howard Hughes Medical Institute.", ["Howard Hughes Medical Institute"]),
        ("Supported by NIH grant R01GM123456 and by the Simons Foundation.", ["Simons Foundation"]),
        ("Supported by the NIH (R01GM123456). We thank the NIH for funding.", []),
        ("We thank Ida Brandt of the University of Oslo for technical support.", []),
        ("This work was not funded by the Wellcome Trust.", []),
        (
            "The work was funded by Imperial College London and the University of Leeds.",
            ["Imperial College London", "University of Leeds"],
        ),
        (
            "N.E. was supported by University College London and the University of Bath.",
            ["University College London", "University of Bath"],
        ),
        (
            "N.E. was supported by King's College London and the University of Bath.",
            ["King's College London", "University of Bath"],
        ),
        (
            "This work was supported by the Tarnwick Institute, which receives its core funding from "
            "Cancer Research UK, the Medical Research Council and the Wellcome Trust.",
            ["Tarnwick Institute", "Cancer Research UK", "Medical Research Council", "Wellcome Trust"],
        ),
        (
            "The trial was funded by the United States Department of Agriculture.",
            ["United States Department of Agriculture"],
        ),
    ],
)
def test_who_is_credited(statement, names):
    assert credited(statement) == names


def test_a_disclosure_credits_only_the_funder_of_the_work_itself():
    statement = "N.E. has received grants from Pfizer. This study was funded by AstraZeneca."
    assert credited(statement, heading="Competing interests") == ["AstraZeneca"]


def test_a_doubtful_credit_goes_to_review_with_a_reason():
    extractor = grantline.Extractor(accept_threshold=1.0)
    [credit] = extractor.extract("Funding: This work was funded by the Tarnwick Foundation.")["funders"]
    assert (credit["status"], credit["reason"]) == ("review", "uncertain_funder")


def test_tags_add_funders_and_repeat_none():
    record = record_of("This work was funded by the Wellcome Trust.", meta=tagged("Wellcome Trust", "Royal Society"))
    assert [(credit["as_written"], credit["evidence"] is None) for credit in record["funders"]] == [
        ("Wellcome Trust", False),
        ("Royal Society", True),
    ]


def test_a_long_list_of_funders_is_whole_or_refused():
    names = [f"Fund Q{number:x}z" for number in range(MAX_CREDITS + 1)]
    assert len(record_of("Thanks.", meta=tagged(*names[:250]))["funders"]) == 250
    with pytest.raises(Refusal) as refusal:
        record_of("Thanks.", meta=tagged(*names))
    assert refusal.value.reason is Reason.OVER_LIMIT
