# ruff: noqa: E501
import pickle

import pytest

from grantline.article import Author
from grantline.pipeline import scanner
from grantline.readers import read_article
from tests.readers.documents import FILLER, docx, html, jats, pubmed, word_paragraph

ORCID = "https://orcid.org/0000-0002-1825-0097"
AUTHORS = (Author("van Oss", "Ada J.", ORCID), Author("Núñez", "Bo"))
ADDRESS = "Tide Institute, Bergen, Norway"

JATS_FRONT = """
<title-group><article-title>Kelp <italic>in situ</italic></article-title></title-group>
<contrib-group>
  <contrib contrib-type="author"><contrib-id contrib-id-type="orcid">0000-0002-1825-0097</contrib-id>
    <name><surname>van Oss</surname><given-names>Ada J.</given-names></name><xref rid="a1">1</xref></contrib>
  <contrib><contrib-id contrib-id-type="isni">0000 0001 2146 438X</contrib-id><name-alternatives>
    <name><surname>努</surname><given-names>波</given-names></name><string-name>Bo N&uacute;&#241;ez</string-name>
  </name-alternatives></contrib>
  <contrib contrib-type="author"><collab>The Kelp Group<contrib-group>
    <contrib contrib-type="author"><name><surname>Member</surname></name></contrib></contrib-group></collab></contrib>
</contrib-group>
<contrib-group><contrib contrib-type="editor"><name><surname>Editor</surname></name><xref rid="e1"/></contrib></contrib-group>
<aff id="a1"><label>1</label><institution>Tide Institute</institution>, Bergen, <country>Norway</country></aff>
<aff id="e1">Editorial Office, Peru</aff>
<pub-date><year>2022</year></pub-date><pub-date><year>2021</year></pub-date>"""
REVIEW = """<sub-article article-type="referee-report"><front-stub><contrib-group><contrib contrib-type="author">
<name><surname>Referee</surname></name></contrib></contrib-group></front-stub></sub-article>"""
JATS = jats(meta=JATS_FRONT, body=f"<p>{FILLER}</p>" * 40, after=REVIEW)

MARKED_UP = {
    "jats": JATS,
    "pubmed": pubmed(
        1,
        f"""<Journal><PubDate><MedlineDate>2021 Nov-Dec</MedlineDate></PubDate></Journal><AuthorList>
        <Author><LastName>van Oss</LastName><ForeName>Ada J.</ForeName><Identifier Source="ORCID">0000000218250097</Identifier>
        <AffiliationInfo><Affiliation>{ADDRESS}</Affiliation></AffiliationInfo></Author>
        <Author><LastName>Núñez</LastName><ForeName>Bo</ForeName></Author>
        <Author><CollectiveName>The Kelp Group</CollectiveName></Author></AuthorList>""",
    ).replace("Cells", "Kelp in situ"),
    "elsevier": f"""<article><item-info><copyright year="2021"/></item-info><head><title>Kelp in situ</title><author-group>
        <author orcid="0000-0002-1825-0097"><given-name>Ada J.</given-name><surname>van Oss</surname></author>
        <author><given-name>Bo</given-name><surname>Núñez</surname></author>
        <affiliation><textfn>{ADDRESS}</textfn></affiliation></author-group></head></article>""",
    "wiley": f"""<component><header><publicationMeta><eventGroup><event type="manuscriptReceived" date="2020-01-05"/>
        <event type="firstOnline" date="2021-03-01"/></eventGroup></publicationMeta><contentMeta>
        <titleGroup><title type="main">Kelp in situ</title></titleGroup><creators>
        <creator creatorRole="author"><personName><givenNames>Ada J.</givenNames><familyNamePrefix>van</familyNamePrefix>
        <familyName>Oss</familyName></personName><idGroup><id type="orcid" value="{ORCID}"/></idGroup></creator>
        <creator><personName><givenNames>Bo</givenNames><familyName>Núñez</familyName></personName></creator></creators>
        <affiliationGroup><affiliation><orgName>Tide Institute</orgName><address><city>Bergen</city><country>Norway</country>
        </address></affiliation></affiliationGroup></contentMeta></header></component>""",
    "tei": """<TEI><teiHeader><titleStmt><title>Kelp in situ</title></titleStmt><date type="published" when="2021-03"/>
        <author><persName><forename>Ada</forename><forename>J.</forename><surname>van Oss</surname></persName>
        <idno type="ORCID">0000-0002-1825-0097</idno><affiliation><orgName>Tide Institute</orgName>
        <address><settlement>Bergen</settlement><country>Norway</country></address></affiliation></author>
        <author><persName><forename>Bo</forename><surname>Núñez</surname></persName></author></teiHeader></TEI>""",
    "html": html(
        "<p>Kelp grew.</p>",
        f"""<meta name="citation_title" content="Kelp in situ"><meta name="citation_date" content="2021/03/01">
        <meta name="citation_author" content="van Oss, Ada J."><meta name="citation_author_orcid" content="{ORCID}">
        <meta name="citation_author_institution" content="{ADDRESS}"><meta name="citation_author" content="Bo Núñez">
        <meta name="DC.Creator" content="Bo Núñez">""",
    ),
}
OPENING = ["Kelp In Situ", "Ada J. van Oss 1,*, and Bo Núñez 2", ADDRESS, "© 2021 The authors", FILLER]


def byline_of(article):
    return article.byline.authors, article.byline.affiliations, article.byline.year


@pytest.mark.parametrize("skipping", [False, True])
@pytest.mark.parametrize("name", MARKED_UP)
def test_every_format_gives_the_same_title_and_byline(name, skipping):
    article = read_article(MARKED_UP[name], scanner=scanner() if skipping else None)
    assert (article.format, article.title) == (name, "Kelp in situ")
    assert byline_of(article) == (AUTHORS, (ADDRESS,), 2021)


@pytest.mark.parametrize("content", ["\n\n".join(OPENING), docx("".join(map(word_paragraph, OPENING)))])
def test_a_byline_without_markup_is_guessed_from_the_opening(content):
    authors = tuple(author._replace(orcid=None) for author in AUTHORS)
    assert byline_of(read_article(content)) == (authors, (ADDRESS,), 2021)


def test_prose_has_no_byline():
    assert byline_of(read_article(f"Kelp\n\nStudy Design\n\n{FILLER}")) == ((), (), None)


def test_a_byline_that_was_put_off_can_be_pickled_once_it_is_read():
    byline = read_article(JATS, scanner=scanner()).byline
    assert byline.authors == pickle.loads(pickle.dumps(byline)).authors == AUTHORS
