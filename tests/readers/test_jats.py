import pytest

from grantline.article import Metadata
from grantline.readers import read_article, read_preview
from tests.readers.documents import STATEMENT, blocks, jats

P = f"<p>{STATEMENT}</p>"
NIH = "<funding-source>NIH</funding-source>"
NSF = "<funding-source>NSF</funding-source>"


@pytest.mark.parametrize(
    ("part", "markup", "zone"),
    [
        ("meta", f"<funding-group><funding-statement>{STATEMENT}</funding-statement></funding-group>", "funding"),
        ("meta", f"<author-notes><fn fn-type='supported-by'>{P}</fn></author-notes>", "funding"),
        ("meta", f"<author-notes><fn><label>*</label>{P}</fn></author-notes>", "footnote"),
        (
            "meta",
            f"<custom-meta><meta-name>Funding</meta-name><meta-value>{STATEMENT}</meta-value></custom-meta>",
            "funding",
        ),
        ("meta", f"<aff><label>1</label>{STATEMENT}</aff>", "affiliation"),
        ("body", f"<sec><title>7. Sources of Funding</title><sec><title>Phase one</title>{P}</sec></sec>", "funding"),
        ("body", f"<sec><title>Health financing</title>{P}</sec>", "body"),
        ("body", f"<sec><title>Funding</title><p>None.</p></sec><sec><title>Outlook</title>{P}</sec>", "body"),
        ("body", f"<sec><p><bold>Financiación</bold></p>{P}</sec>", "funding"),
        ("body", f"<table-wrap><table-wrap-foot>{P}</table-wrap-foot></table-wrap>", "footnote"),
        ("back", f"<ack><title>Thank you</title>{P}</ack>", "acknowledgments"),
        ("back", f"<ack><sec><title>Competing interests</title>{P}</sec></ack>", "disclosure"),
        ("back", f"<ack><title>{STATEMENT}</title></ack>", "acknowledgments"),
        ("back", f"<fn-group><title>Funding</title><fn>{P}</fn></fn-group>", "funding"),
        ("back", f"<notes notes-type='COI-statement'>{P}</notes>", "disclosure"),
        ("back", f"<app-group><app><title>Grant information</title>{P}</app></app-group>", "funding"),
        ("back", f"<ref-list><title>References</title><p>{STATEMENT}</p></ref-list>", "references"),
        (
            "after",
            f"<sub-article article-type='translation'><back><ack>{P}</ack></back></sub-article>",
            "acknowledgments",
        ),
    ],
)
def test_zone(part, markup, zone):
    assert [found for found, text in blocks(jats(**{part: markup})) if text == STATEMENT] == [zone]


def test_a_run_in_head_stays_in_its_block_and_rules_only_that():
    body = f"<p><bold>Funding:</bold> {STATEMENT}</p><p>Cells grew.</p>"
    assert blocks(jats(body=body)) == [("funding", f"Funding: {STATEMENT}"), ("body", "Cells grew.")]


@pytest.mark.parametrize(
    ("markup", "texts"),
    [
        ("R01 <italic>GM</italic>123456", ["R01 GM123456"]),
        ("R01GM123456<xref ref-type='fn'><sup>2</sup></xref>.", ["R01GM123456."]),
        ("R01GM123456<sup>2,3</sup>and more", ["R01GM123456 and more"]),
        ("R01GM123456<sup>" + " " * 50 + "<italic>2</italic></sup>.", ["R01GM123456."]),
        ("the 7<sup>th</sup> Framework, N<sup>o</sup> 12", ["the 7th Framework, No 12"]),
        ("grant <xref ref-type='award'>123456</xref>", ["grant 123456"]),
        ("A1<list><list-item>B2</list-item><list-item>C3</list-item></list>D4", ["A1", "B2", "C3", "D4"]),
        (
            "(<institution-wrap><institution>NIH</institution><institution-id>1</institution-id></institution-wrap>)",
            ["(NIH)"],
        ),
        (f"{NIH}<award-id>123456</award-id>", ["NIH 123456"]),
        ("U01&#160;CA12<!-- x -->3\u200b456\n   now", ["U01 CA123456 now"]),
        ("<table><tr><td>NIH</td><td/><td><p>A1</p><p>B2</p></td></tr></table>", ["NIH | A1 B2"]),
    ],
)
def test_markup_neither_splits_nor_fuses(markup, texts):
    assert [text for _, text in blocks(jats(body=f"<p>{markup}</p>"))] == texts


@pytest.mark.parametrize("fault", ["", "<ext-link xlink:href='undeclared'/>"])
def test_a_paragraph_with_thousands_of_styles_is_read_whole(fault):
    content = jats(body=f"<p>{'<italic>é</italic>a &lt; ' * 2000}{fault}end</p>")
    assert blocks(content) == [("body", "éa < " * 2000 + "end")]


@pytest.mark.parametrize(
    ("group", "awards"),
    [
        (f"{NIH}<award-id>1</award-id><award-id>2</award-id>", [("1", "NIH", None), ("2", "NIH", None)]),
        (f"{NIH}<award-id>1</award-id>{NSF}<award-id>2</award-id>", [("1", "NIH", None), ("2", "NSF", None)]),
        (f"{NIH}{NSF}<award-id>1</award-id>", [("1", None, None), (None, "NIH", None), (None, "NSF", None)]),
        (
            f"<funding-source id='a'>ERC</funding-source>{NSF}<award-id rid='a'>1</award-id>",
            [("1", "ERC", None), (None, "NSF", None)],
        ),
        (
            "<funding-source><institution-wrap><institution-id>ror</institution-id>"
            "<institution-id>10.13039/1</institution-id><institution>NSF</institution></institution-wrap></funding-source>",
            [(None, "NSF", "10.13039/1")],
        ),
    ],
)
def test_award_groups(group, awards):
    article = read_article(jats(meta=f"<funding-group><award-group>{group}</award-group></funding-group>"))
    assert article.awards == awards
    assert [block.text for block in article.blocks] == ["Cells grew."]


def test_old_nlm_contract_numbers():
    meta = "<contract-num rid='s'>1</contract-num><contract-sponsor id='s'>NIH</contract-sponsor>"
    assert read_article(jats(meta=meta)).awards == [("1", "NIH", None)]


def test_a_reviewers_grants_are_not_the_articles():
    review = (
        f"<sub-article article-type='referee-report'><body><p>{NIH} <award-id>9</award-id></p></body></sub-article>"
    )
    article = read_article(jats(after=review))
    assert (article.awards, [block.text for block in article.blocks]) == ([], ["Cells grew."])


@pytest.mark.parametrize(
    "wrapper",
    [
        "<pmc-articleset>{}</pmc-articleset>",
        "<OAI-PMH xmlns='urn:oai'><GetRecord><record><metadata>{}</metadata></record></GetRecord></OAI-PMH>",
        "<response><records>{}</records></response>",
    ],
)
def test_wrappers_and_namespaces(wrapper):
    article = jats(back=f"<ack>{P}</ack>")
    assert blocks(wrapper.format(article.replace("<article>", "<article xmlns='urn:jats'>"))) == blocks(article)


def test_metadata():
    content = jats(
        meta="<article-id pub-id-type='doi'>https://doi.org/10.5555/A</article-id>"
        "<article-id pub-id-type='pmc'>7</article-id>"
        "<title-group><article-title>On <italic>cells</italic></article-title></title-group>"
        "<abstract abstract-type='teaser'>No.</abstract><abstract><p>One.</p><p>Two.</p></abstract>"
    )
    expected = Metadata(title="On cells", abstract="One. Two.", doi="10.5555/A", pmcid="PMC7")
    assert read_article(content).metadata() == read_preview(content.encode()).metadata == expected


def test_no_body_gives_a_warning():
    assert read_article(jats()).warnings == []
    assert "no body text" in read_article(jats(body=" ")).warnings[0]
