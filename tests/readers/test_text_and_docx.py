import pytest

from grantline.errors import Reason, Refusal
from grantline.readers.headings import zone_of_heading, zone_of_run_in_head
from tests.readers.documents import STATEMENT, blocks, docx, word_paragraph, zipped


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


def test_docx_headings_tables_and_footnotes():
    cells = "".join(f"<w:tc>{word_paragraph(text)}</w:tc>" for text in ("NSF", "123456"))
    body = word_paragraph("Funding", "Heading1") + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    body += "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Outlook</w:t></w:r></w:p>" + word_paragraph("Good.")
    expected = [("funding", "NSF | 123456"), ("body", "Good."), ("footnote", STATEMENT)]
    assert blocks(docx(body, footnotes=word_paragraph(STATEMENT))) == expected


def test_docx_runs_and_tracked_changes():
    runs = """<w:r><w:t>DE</w:t><w:noBreakHyphen/><w:t>12</w:t></w:r><w:del><w:r><w:delText>9</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>34</w:t></w:r></w:ins><w:r><w:instrText>PAGE</w:instrText></w:r>
        <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>"""
    assert blocks(docx(f"<w:p>{runs}</w:p>")) == [("body", "DE-1234")]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (docx(word_paragraph(STATEMENT))[:-30], Reason.MALFORMED),
        (zipped({"xl/workbook.xml": "<a/>"}), Reason.UNSUPPORTED_FORMAT),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), Reason.ENCRYPTED),
    ],
    ids=["cut short", "spreadsheet", "password"],
)
def test_docx_refusals(content, reason):
    with pytest.raises(Refusal) as refusal:
        blocks(content)
    assert refusal.value.reason is reason
