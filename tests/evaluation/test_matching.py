import pytest

from grantline.evaluation.labels import Label, Truth
from grantline.evaluation.matching import Pair, match_grants
from grantline.grants.numbers.number import same_number
from tests.feedback.examples import NSF, NSF_ID, funder, grant

NIH_ID, NCI_ID = "10.13039/100000002", "10.13039/100000054"


def summary(found, truth):
    matching = match_grants([grant(number) for number in found], truth)
    pairs = sorted((pair.found["number"], pair.label.number) for pair in matching.pairs)
    return pairs, [false["number"] for false in matching.false], [label.number for label in matching.missed]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("R01 GM123456", "r01-gm123456", True),
        ("AB–12", "ＡＢ12", True),
        ("NIH R01 GM123456", "R01GM123456", True),
        ("1234", "KAKENHI 1234", True),
        ("123", "AB123", False),
        ("1234", "1234-B", False),
        ("1234", "12345", False),
        ("0123", "123", False),
        ("R01 GM123456", "R01 CA123456", False),
        ("R01 GM123456", "GM123456", False),
        ("-", "AB", False),
    ],
)
def test_spellings_of_a_number(first, second, expected):
    assert same_number(first, second) == same_number(second, first) == expected


def test_grants_are_paired_false_or_missed():
    truth = Truth((Label("A-100"), Label("C-300")))
    assert summary(["A100", "B-200"], truth) == ([("A100", "A-100")], ["B-200"], ["C-300"])


def test_an_equal_spelling_is_not_taken_by_a_near_one():
    assert summary(["A-1000"], Truth((Label("1000"), Label("A-1000")))) == ([("A-1000", "A-1000")], [], ["1000"])


def test_a_second_spelling_of_one_award_is_false():
    assert summary(["NSF 1000", "1000"], Truth((Label("1000"),))) == ([("1000", "1000")], ["NSF 1000"], [])


def test_also_ignore_and_partial():
    labels = (Label("X-1/2020", also=("X-1",)),)
    assert summary(["X-1", "Y-2", "Z-3"], Truth(labels, ignore=("Y2",))) == ([("X-1", "X-1/2020")], ["Z-3"], [])
    assert summary(["Z-3"], Truth(labels, partial=True)) == ([], [], ["X-1/2020"])


def test_a_label_may_use_the_canonical_spelling():
    found = grant("5R01AI20451-18", canonical="R01 AI020451")
    assert match_grants([found], Truth((Label("R01 AI020451"),))).pairs == [Pair(found, Label("R01 AI020451"))]


@pytest.mark.parametrize(
    ("found", "name", "fundref", "expected"),
    [
        (funder(), None, None, None),
        (None, NSF, None, False),
        (funder(), "the national science foundation (NSF)", None, True),
        (funder(), "U.S. National Science Foundation", None, True),
        (funder(), "NSF", None, True),
        (funder(), "National Natural Science Foundation of China", None, False),
        (funder("Fundação Exemplo"), "Fundacao Exemplo", None, True),
        (funder("Deutsche Forschungsgemeinschaft", as_written="DFG"), "DFG", None, True),
        (funder("National Cancer Institute", NCI_ID), "NIH", None, True),
        (funder("National Cancer Institute", NCI_ID), None, NIH_ID, True),
        (funder("National Cancer Institute", NCI_ID), None, "10.13039/100000049", False),
        (funder(fundref=NSF_ID), "Another name", f"https://doi.org/{NSF_ID}", True),
        (funder(fundref=NSF_ID), NSF, "10.13039/501100008982", False),
        (funder(), NSF, NSF_ID, True),
        (funder(), None, NSF_ID, True),
        (funder("Fundação Exemplo"), None, NSF_ID, False),
    ],
)
def test_funders(found, name, fundref, expected):
    assert Pair(grant("1", found), Label("1", name, fundref)).funder_agrees is expected
