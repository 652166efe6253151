import pytest

from grantline.errors import Reason, Refusal
from tests.readers.documents import STATEMENT, blocks, docx, word_paragraph, zipped


def test_headings_tables_and_footnotes():
    cells = "".join(f"<w:tc>{word_paragraph(text)}</w:tc>" for text in ("NSF", "123456"))
    body = word_paragraph("Funding", "Heading1") + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    body += "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Outlook</w:t></w:r></w:p>" + word_paragraph("Good.")
    expected = [("funding", "NSF | 123456"), ("body", "Good."), ("footnote", STATEMENT)]
    assert blocks(docx(body, footnotes=word_paragraph(STATEMENT))) == expected


def test_runs_and_tracked_changes():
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
def test_refusals(content, reason):
    with pytest.raises(Refusal) as refusal:
        blocks(content)
    assert refusal.value.reason is reason


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, mark="", style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/><w:rPr>{mark}</w:rPr></w:pPr>{"".join(runs)}</w:p>'


def row(cell, properties=""):
    return f"<w:tbl><w:tr><w:trPr>{properties}</w:trPr><w:tc>{cell}</w:tc></w:tr></w:tbl>"


STYLES = """<w:style w:styleId="Hint"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:styleId="Tip"><w:basedOn w:val="Hint"/></w:style>
    <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>"""
BOX = f"<w:r><w:rPr>{{}}</w:rPr><w:pict><w:txbxContent>{word_paragraph(STATEMENT)}</w:txbxContent></w:pict></w:r>"
NOTE_MARK = '<w:r><w:rPr>{}</w:rPr><w:footnoteReference w:id="2"/></w:r>'


@pytest.mark.parametrize(
    ("body", "is_shown"),
    [
        (paragraph(run(STATEMENT, "<w:vanish/>")), False),
        (paragraph(run(STATEMENT, '<w:vanish w:val="0"/>')), True),
        (paragraph(run(STATEMENT, '<w:rStyle w:val="Tip"/>')), False),
        (paragraph(run(STATEMENT), style="Tip"), False),
        (paragraph(run(STATEMENT, '<w:vanish w:val="false"/>'), style="Hint"), True),
        (paragraph(run(STATEMENT), style="Loop"), True),
        (paragraph(run(STATEMENT), mark="<w:vanish/>"), True),
        (paragraph(run(STATEMENT, "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")), True),
        (row(paragraph(run(STATEMENT, "<w:vanish/>"))), False),
        (row(word_paragraph(STATEMENT), "<w:del/>"), False),
        (row(word_paragraph(STATEMENT), "<w:ins/>"), True),
        (row(paragraph(BOX.format(""))), True),
        (paragraph(BOX.format("<w:vanish/>")), False),
    ],
)
def test_only_what_word_shows_is_read(body, is_shown):
    assert blocks(docx(body, styles=STYLES)) == [("body", STATEMENT)] * is_shown


@pytest.mark.parametrize("properties", ["", "<w:vanish/>"])
def test_a_note_is_hidden_with_its_mark(properties):
    content = docx(paragraph(NOTE_MARK.format(properties)), footnotes=word_paragraph(STATEMENT))
    assert blocks(content) == ([] if properties else [("footnote", STATEMENT)])


@pytest.mark.parametrize("wrap", [str, row])
@pytest.mark.parametrize("mark", ["<w:del/>", "<w:moveFrom/>"])
def test_a_deleted_paragraph_mark_joins_two_paragraphs(wrap, mark):
    body = paragraph(run("Grant R01GM"), mark=mark) + paragraph(mark=mark) + paragraph(run("123456."))
    assert blocks(docx(wrap(body + paragraph(mark=mark)))) == [("body", "Grant R01GM123456.")]


@pytest.mark.parametrize("part", ["header", "footer"])
@pytest.mark.parametrize(
    ("kind", "option", "is_shown"),
    [("default", "", True), ("first", "<w:titlePg/>", True), ("first", "", False), ("even", "", False)],
)
def test_headers_and_footers_are_read_where_they_are_shown(part, kind, option, is_shown):
    section = f'<w:sectPr><w:{part}Reference xmlns:r="urn:r" r:id="a" w:type="{kind}"/>{option}</w:sectPr>'
    others = {f"{part}1": word_paragraph(STATEMENT)}
    links = f'<Relationships><Relationship Id="a" Target="{part}1.xml"/></Relationships>'
    content = docx(word_paragraph("References", "Heading1") + section, links=links, **others)
    assert blocks(content) == [("footnote", STATEMENT)] * is_shown
