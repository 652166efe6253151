import pytest

from grantline.article import Author, ListedByline
from grantline.grants.people.authors import AuthorIndex
from tests.grants.statements import ORCID, record_of

A, B = "R01GM123456", "R21NS654321"


def surnames(statement):
    return [[person["surname"] for person in grant["recipients"]] for grant in record_of(statement)["grants"]]


def test_initials_get_the_authors_name_and_orcid():
    [grant] = record_of(f"This work was supported by NIH grant {A} to N.E.")["grants"]
    assert grant["recipients"] == [
        {"as_written": "N.E.", "surname": "Ellingham", "given_names": "Noor", "orcid": ORCID}
    ]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (f"Funded by NIH grants {A} (to NE and J.-L.A.) and {B} (to PvD).", [["Ellingham", "Abara"], ["van Dalen"]]),
        (f"N.E. is funded by NIH grant {A}, and X.R. by NIH grant {B}.", [["Ellingham"], ["Ruan"]]),
        (f"Funded by NIH grant {A} to N.E., and X.R. is funded by NIH grant {B}.", [["Ellingham"], ["Ruan"]]),
        (f"Dr Abara was supported by the NIH ({A} and {B}).", [["Abara"], ["Abara"]]),
        (f"NE and XR were supported by NIH grants {A} and {B}, respectively.", [["Ellingham"], ["Ruan"]]),
        (f"Funded by NIH grant {A} to Dr. Oda Brightwell.", [["Brightwell"]]),
        (f"Funded by NIH grant {A} to the University of Iowa.", [[]]),
        (f"Funded by NIH grant {A}. We thank Noor Ellingham for her comments.", [[]]),
    ],
)
def test_who_holds_which_grant(statement, expected):
    assert surnames(statement) == expected


def test_initials_that_fit_two_authors_name_neither():
    [grant] = record_of(f"This work was supported by NIH grant {A} to S.M.")["grants"]
    assert grant["recipients"] == [{"as_written": "S.M.", "surname": None, "given_names": None, "orcid": None}]


@pytest.mark.parametrize(
    ("initials", "expected"),
    [
        ("ÉO", ["Ödman"]),
        ("X.-M.R.", ["Ruan"]),
        ("SMi", ["Mirel"]),
        ("SM", ["Mirel", "Moak"]),
        ("ATR", ["Reyes Gil"]),
        ("ARG", ["Reyes Gil"]),
        ("OE", []),
    ],
)
def test_initials_fit_as_authors_write_them(initials, expected):
    names = [("Ödman", "Élise"), ("Ruan", "Xiaoming"), ("Mirel", "Sam"), ("Moak", "Sara"), ("Reyes Gil", "Ana T")]
    index = AuthorIndex(ListedByline(tuple(Author(*name) for name in names)))
    assert [author.surname for author in index.with_initials(initials)] == expected
