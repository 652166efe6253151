"""TEI, as GROBID and Pub2TEI write it."""

from grantline.article import Article, Metadata, TaggedAward, Zone
from grantline.readers.bylines.publishers import tei_byline
from grantline.readers.headings import zone_of_type
from grantline.readers.xml.parse import Element, local_name
from grantline.readers.xml.walk import Vocabulary, plain_text, read_blocks, roles, text_of

_ZONES = {"affiliation": Zone.AFFILIATION, "funder": Zone.FUNDING, "listBibl": Zone.REFERENCES, "note": Zone.FOOTNOTE}
_VOCABULARY = Vocabulary(
    roles(
        style="styled",
        pointer="ref",
        raised="hi",
        skipped="publicationStmt encodingDesc revisionDesc textClass persName email imprint idno listOrg formula fw",
        paragraph="p item ab figDesc biblStruct bibl titleStmt",
        section="teiHeader sourceDesc front body back div abstract figure list " + " ".join(_ZONES),
        heading="head label",
        row="row",
    ),
    lambda name, element: zone_of_type(element.get("type", "")) or _ZONES.get(name),
)
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read(document: Element) -> Article:
    awards = _read_awards(document)
    for element in document.iter("{*}hi", "{*}s"):
        if local_name(element.tag) == "s":  # GROBID writes no space between sentences.
            element.tail = f" {element.tail or ''}"
        elif not element.get("rend", "").startswith("sup"):
            element.tag = "styled"
    return Article(
        "tei",
        read_blocks([document], _VOCABULARY),
        lambda: _read_metadata(document),
        awards,
        byline=tei_byline(document),
    )


def has_body(document: Element) -> bool:
    return bool(plain_text(document.find("{*}text/{*}body")))


def _read_awards(document: Element) -> list[TaggedAward]:
    """A <funder> in the header points to <org> entries at the back, which hold the numbers."""
    numbers = {
        f"#{org.get(_XML_ID)}": plain_text(org.find("{*}idno[@type='grant-number']")) for org in document.iter("{*}org")
    }
    awards = []
    for funder in document.iter("{*}funder"):
        name = plain_text(funder.find("{*}orgName"))
        funder_id = plain_text(funder.find("{*}idno"))
        if name:  # Without one it is prose, and is read as text.
            for reference in funder.get("ref", "").split() or [""]:
                awards.append(TaggedAward(numbers.get(reference) or None, name, funder_id or None))
    credited = {award.award_id for award in awards}
    return awards + [
        TaggedAward(number, None, None) for number in numbers.values() if number and number not in credited
    ]


def _read_metadata(document: Element) -> Metadata:
    ids = {each.get("type", "").lower(): plain_text(each) for each in document.iterfind("{*}teiHeader//{*}idno")}
    return Metadata(
        title=plain_text(document.find("{*}teiHeader//{*}titleStmt/{*}title")),
        abstract=text_of(document.find("{*}teiHeader//{*}abstract"), _VOCABULARY),
        doi=ids.get("doi") or None,
        pmid=ids.get("pmid") or None,
        pmcid=ids.get("pmcid") or None,
        publisher=plain_text(document.find("{*}teiHeader//{*}publisher")) or None,
    )
