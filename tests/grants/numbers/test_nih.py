import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grantline.grants.numbers.institutes import INSTITUTES
from grantline.grants.numbers.nih import canonical_nih, parse_nih


def test_splits_a_number_into_the_six_parts_of_table_1():
    assert parse_nih("3 R01 CA 12329 04S1A1") == {
        "application_type": "3",
        "activity": "R01",
        "institute": "CA",
        "serial": "12329",
        "year": "04",
        "suffix": "S1A1",
    }


@pytest.mark.parametrize(
    ("printed", "canonical"),
    [
        ("GM70412", "GM070412"),
        ("RO1-HL-71234", "R01 HL071234"),
        ("1-T-32-GM-07441-02", "T32 GM007441"),
        ("I-RO-1-DK24411-01", "R01 DK024411"),
        ("ul1tr004471", "UL1 TR004471"),
        ("5K23HL14471204", "K23 HL144712"),
        ("P2C HD044712", "P2C HD044712"),
        ("ZIA AI004471", "ZIA AI004471"),
        ("ROO EY024471", "R00 EY024471"),
        ("1-D-P2-OD-04471-02", "DP2 OD004471"),
        ("K4AM-74471", "K04 AM074471"),
        ("R01\u00a0NS\u2011144712", "R01 NS144712"),
    ],
)
def test_spellings_have_one_canonical_form(printed, canonical):
    assert canonical_nih(parse_nih(printed)) == canonical


@pytest.mark.parametrize("text", ["", "R01", "R01 QQ123456", "81234567", "DEB-1234567", "R01GM123456/R21AI123456"])
def test_other_strings_do_not_parse(text):
    assert parse_nih(text) is None


@settings(derandomize=True)
@given(
    st.sampled_from(["", "1", "5"]),
    st.sampled_from(["R01", "U54", "K99", "UL1", "DP2", "P2C", "ZIA"]),
    st.sampled_from(sorted(INSTITUTES)),
    st.integers(1000, 999_999),
    st.sampled_from(["", "-03", "-01A1"]),
    st.sampled_from(["", " ", "-", "–"]),
)
def test_any_respelling_keeps_the_project(kind, activity, code, serial, ending, gap):
    printed = gap.join(filter(None, [kind, activity, code, f"{serial:05}"])) + ending
    assert canonical_nih(parse_nih(printed)) == f"{activity} {code}{serial:06}"
