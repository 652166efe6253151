from grantline.article import Metadata
from grantline.readers import read_article
from tests.readers.documents import STATEMENT, blocks


def test_pubmed():
    article = read_article("""<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>12</PMID><Article>
        <ArticleTitle>On <i>cells</i></ArticleTitle><Abstract><AbstractText>They grew.</AbstractText></Abstract>
        <GrantList><Grant><GrantID>R01 GM123456</GrantID><Agency>NIGMS NIH HHS</Agency></Grant>
        <Grant><Agency>Wellcome Trust</Agency></Grant></GrantList></Article>
        <MeshHeadingList><MeshHeading><DescriptorName>Mice</DescriptorName></MeshHeading></MeshHeadingList>
        </MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/own</ArticleId></ArticleIdList>
        <ReferenceList><Reference><ArticleIdList><ArticleId IdType="pmc">PMC9</ArticleId></ArticleIdList></Reference>
        </ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>""")
    assert article.awards == [("R01 GM123456", "NIGMS NIH HHS", None), (None, "Wellcome Trust", None)]
    assert article.metadata() == Metadata("On cells", "They grew.", ("Mice",), doi="10.5555/own", pmid="12")
    assert "no body text" in article.warnings[0]


def test_elsevier():
    content = """<full-text-retrieval-response xmlns:ce="urn:ce"><coredata><doi>10.5555/e</doi></coredata>
        <originalText><doc><meta><funding-id>999999</funding-id></meta><article><item-info/>
        <body><ce:acknowledgment><ce:section-title>Acknowledgements</ce:section-title><ce:para>Paid by
        <ce:grant-sponsor id="s" sponsor-id="10.13039/1">NSF</ce:grant-sponsor>
        (<ce:grant-number refid="s">1234567</ce:grant-number><ce:cross-ref><ce:sup>1</ce:sup></ce:cross-ref>).</ce:para>
        </ce:acknowledgment></body><tail><ce:bib-reference>Grant 7654321</ce:bib-reference></tail>
        </article></doc></originalText></full-text-retrieval-response>"""
    article = read_article(content)
    assert blocks(content) == [("acknowledgments", "Paid by NSF (1234567)."), ("references", "Grant 7654321")]
    assert article.awards == [("1234567", "NSF", "10.13039/1")]
    assert (article.metadata().doi, article.warnings) == ("10.5555/e", [])


def test_wiley():
    content = f"""<component xmlns="urn:wiley"><header>
        <publicationMeta level="product"><doi>10.5555/journal</doi></publicationMeta>
        <publicationMeta level="unit"><doi>10.5555/w</doi></publicationMeta><contentMeta><fundingInfo>
        <fundingAgency funderDoi="10.13039/1">NSF</fundingAgency><fundingNumber>1</fundingNumber>
        <fundingNumber>2</fundingNumber></fundingInfo></contentMeta></header>
        <body><section type="acknowledgments"><p>{STATEMENT}</p></section></body></component>"""
    article = read_article(content)
    assert blocks(content) == [("acknowledgments", STATEMENT)]
    assert article.awards == [("1", "NSF", "10.13039/1"), ("2", "NSF", "10.13039/1")]
    assert article.metadata().doi == "10.5555/w"


def test_tei():
    content = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Cells</title>
        <funder ref="#a"><orgName type="full">NSF</orgName></funder></titleStmt></fileDesc></teiHeader>
        <text><back><div type="acknowledgement"><p><s>Thanks.</s><s>By R01<hi rend="italic">GM</hi>123456<hi
        rend="superscript">2</hi>.</s></p></div>
        <listOrg><org xml:id="a"><idno type="grant-number">1234567</idno></org></listOrg></back></text></TEI>"""
    article = read_article(content)
    assert blocks(content)[-1] == ("acknowledgments", "Thanks. By R01GM123456.")
    assert article.awards == [("1234567", "NSF", None)]
    assert article.metadata().title == "Cells"
