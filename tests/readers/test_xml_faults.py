import pytest

from grantline.errors import Reason, Refusal
from grantline.readers import read_article
from tests.readers.documents import STATEMENT, blocks, jats

ACK = f"<ack><p>{STATEMENT}</p></ack>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>R&D at p < 0.05</p>", "R&D at p < 0.05"),
        ("<p>an <italic>open tag</p>", "an open tag"),
        ("<p>a stray</bold></sec></sec> end</p>", "a stray end"),
        ("<p id=a id='b'>bad\x0battributes&#1;</p>", "bad attributes"),
        ("<p>no <x:y>prefix</x:y> declared</p>", "no prefix declared"),
    ],
)
def test_slightly_broken_markup_loses_nothing(body, text):
    content = jats(body=body, back=ACK)
    assert blocks(content) == [("body", text), ("acknowledgments", STATEMENT)]
    assert read_article(content).warnings == ["the XML is not well-formed and was mended"]


def test_named_and_declared_entities():
    prolog = '\n<?xml version="1.0"?><!DOCTYPE article PUBLIC"x" "a.dtd" [<!-- it\'s --><!ENTITY nih "N&#73;H">]>'
    article = read_article(prolog + jats(body="<p>&nih; DBI&ndash;1 &amp;lt;</p>"))
    assert (article.blocks[0].text, article.warnings) == ("NIH DBI–1 &lt;", [])


def test_nothing_outside_the_document_is_loaded(tmp_path):
    (tmp_path / "outside.txt").write_text("OUTSIDE")
    (tmp_path / "outside.dtd").write_text('<!ENTITY b "OUTSIDE">')
    doctype = f'<!DOCTYPE article SYSTEM "{tmp_path}/outside.dtd" [<!ENTITY a SYSTEM "{tmp_path}/outside.txt">]>'
    article = read_article(doctype + jats(body="<p>&a; &b;</p>"))
    assert article.blocks[0].text == "\ufffd \ufffd"
    assert article.warnings == ["entities defined outside the document were not loaded: a, b"]


def test_every_truncation_is_refused():
    content = '<?xml version="1.0"?>' + jats(back=ACK)
    for length in range(len("<?xml"), len(content)):
        with pytest.raises(Refusal) as refusal:
            read_article(content[:length])
        assert refusal.value.reason is Reason.MALFORMED


@pytest.mark.parametrize(
    "template", ["<pmc-articleset>{0}{0}</pmc-articleset>", "{0}\n{0}", "{0}\n<?xml version='1.0'?>{0}"]
)
def test_several_articles_are_refused_with_the_cure(template):
    with pytest.raises(Refusal, match=r"several articles.*grantline submit"):
        read_article(template.format(jats()))


def test_text_after_the_root_is_passed_over():
    assert blocks(jats() + "\n0 <br> bytes sent") == [("body", "Cells grew.")]


def test_other_xml_is_not_an_article_without_grants():
    with pytest.raises(Refusal) as refusal:
        read_article("<manifest><component>a.pdf</component></manifest>")
    assert refusal.value.reason is Reason.UNSUPPORTED_FORMAT
