import pytest

from grantline.readers import read_article, read_preview
from tests.readers.documents import STATEMENT, blocks, html

P = f"<p>{STATEMENT}</p>"


@pytest.mark.parametrize(
    ("body", "zone"),
    [
        (f"<h2>Funding</h2>{P}", "funding"),
        (f"<div><h2>Funding</h2></div><div>{P}</div>", "funding"),
        (f"<h2>Funding</h2><h3>Phase one</h3>{P}", "funding"),
        (f"<h2>Funding</h2><p>None.</p><h2>Outlook</h2>{P}", "body"),
        (f"<section><h2>References</h2><p>A book.</p></section>{P}", "body"),
        (f"<p><b>Acknowledgments</b><br>{STATEMENT}</p>", "acknowledgments"),
        (f"<div class='section ack'>{P}</div>", "acknowledgments"),
        (f"<ol class='ref-list'><li>{STATEMENT}</ol>", "references"),
        (f"<div class='contrib-group'>{P}</div>", "affiliation"),
        (f"<div class='has-references'>{P}</div>", "body"),
        (f"<h2>Related articles</h2>{P}", "references"),
        (f"<footer><ol class='footnotes'><li>{STATEMENT}</ol></footer>", "footnote"),
        (f"<article><footer>{P}</footer></article>", "body"),
        (f"<div class='menu-open'><h1>Cells</h1>{P}</div>", "body"),
        (f"<table><tr><td><h2>Funding</h2>{P}</table>", "funding"),
    ],
)
def test_zone(body, zone):
    assert [found for found, text in blocks(html(body)) if text == STATEMENT] == [zone]


@pytest.mark.parametrize(
    "furniture",
    [
        "<script>{}</script>",
        "<!-- {} -->",
        "<nav>{}</nav>",
        "<footer>{}</footer>",
        "<aside class='relatedArticles'>{}</aside>",
        "<div role='navigation'>{}</div>",
        "<div id='comments'>{}</div>",
    ],
)
def test_what_is_not_the_article_is_left_out(furniture):
    assert blocks(html("<p>Cells grew.</p>" + furniture.format(P))) == [("body", "Cells grew.")]


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("R01&nbsp;<i>GM</i><span>123</span><wbr>456", ["R01 GM123456"]),
        ("R01GM<sup></sup>123456", ["R01GM123456"]),
        ("123456<sup><a href='#n'>2</a></sup>.", ["123456."]),
        ("grant <a href='#g'>123456</a>", ["grant 123456"]),
        ("<span class='funder'>NSF</span><span class='award'>123456</span>", ["NSF 123456"]),
        ("<ul><li>A1<li>B2</ul>C3<br>D4", ["A1", "B2", "C3 D4"]),
        ("<table><tr><th>Source<th>Sample<tr><td>NSF<td>123456</table>", ["Source | Sample", "NSF | 123456"]),
    ],
)
def test_markup_neither_splits_nor_fuses(body, texts):
    assert [text for _, text in blocks(html(body))] == texts


def test_meta_tags():
    content = html(
        P,
        head="<title>Site</title><meta name='citation_title' content='Cells'><meta name='DC.Identifier' "
        "content='doi:10.5555/h'><meta name='citation_funding_source' "
        "content='citation_funder=NSF; citation_grant_number=1'>",
    )
    article = read_article(content)
    assert (article.metadata().title, read_preview(content.encode()).metadata.doi) == ("Cells", "10.5555/h")
    assert article.awards == [("1", "NSF", None)]


def test_meta_tags_that_a_fault_has_pushed_out_of_the_head():
    assert read_article(html(P, head="<div></div><meta name='citation_title' content='Cells'>")).title == "Cells"
    assert read_article(html(P, head="<nav><meta name='citation_title' content='Cells'></nav>")).title == "Cells"


def test_a_marked_up_reference_is_one_block_and_hides_no_note_on_funding():
    reference = "<div><div>Lark A.</div><div>Cells, 2019.</div></div>"
    content = html(f"<div class='ref-list'>{reference}<div><h3>Funding</h3><p>Since 2019, NIH.</p></div></div>")
    assert blocks(content) == [("references", "Lark A. Cells, 2019."), ("funding", "Since 2019, NIH.")]


@pytest.mark.parametrize("note", ["<h3>Notes</h3><p>{}</p>", "<p class='funding'>{}</p>"])
def test_a_section_among_marked_up_references_is_not_taken_for_one(note):
    text = "AL holds R01GM201912."
    *_, (zone, found) = blocks(html(f"<div class='ref-list'><p>Lark, 2019.</p><div>{note.format(text)}</div></div>"))
    assert found == text
    assert zone != "references"


def test_a_page_that_is_cut_short_or_empty_says_so():
    assert read_article(html(P)).warnings == []
    assert "cut short" in read_article(html(P)[:-30]).warnings[0]
    assert "no body text" in read_article(html("<script>load()</script>")).warnings[0]
