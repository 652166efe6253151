import pytest

from grantline.readers.headings import zone_of_heading, zone_of_run_in_head
from tests.readers.documents import blocks


@pytest.mark.parametrize(
    ("heading", "zone"),
    [
        ("FUNDING/SUPPORT:", "funding"),
        ("VI. Acknowledgement(s)", "acknowledgments"),
        ("## Conflict of interest and funding", "funding"),
        ("Acknowledgments and dedication", "acknowledgments"),
        ("Declaration of Competing Interest", "disclosure"),
        ("Благодарности", "acknowledgments"),
        ("Supporting information", "body"),
        ("Social support", None),
        ("Staffing and funding", None),
    ],
)
def test_headings(heading, zone):
    assert zone_of_heading(heading) == zone


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("Funding. By the NSF.", "funding"),
        ("Funding information The NSF paid.", "funding"),
        ("Funding for hospitals fell: a study.", None),
        ("Support Vector Machines were used.", None),
        ("Grant no. 12 was used.", None),
    ],
)
def test_run_in_heads(text, zone):
    assert zone_of_run_in_head(text) == zone


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_keeps_single_line_breaks(newline):
    text = "Cells grew.\nFunding\nContract DE-AC02-\n05CH11231.\n\nReferences\n1. A book.".replace("\n", newline)
    assert blocks(text) == [
        ("body", "Cells grew."),
        ("funding", "Contract DE-AC02-\n05CH11231."),
        ("references", "1. A book."),
    ]


@pytest.mark.parametrize("page_break", ["\n\nPage 3 of 9\n\f", "\n\n3\n\f\n", "\n\n- 3 -\n\n"])
def test_a_statement_goes_on_past_a_page_break(page_break):
    assert blocks(f"Grants 111111 and{page_break}222222.") == [("body", "Grants 111111 and\n222222.")]


def test_a_wrapped_word_is_no_heading():
    assert blocks("We list the\nreferences\nbelow.") == [("body", "We list the\nreferences\nbelow.")]
