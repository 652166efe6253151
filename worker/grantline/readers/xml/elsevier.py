"""Elsevier's journal article DTD, bare or as its full-text API wraps it."""

from grantline.article import Article, Metadata, TaggedAward, Zone
from grantline.readers.bylines.publishers import elsevier_byline
from grantline.readers.headings import zone_of_type
from grantline.readers.xml.parse import Element
from grantline.readers.xml.walk import Vocabulary, plain_text, read_blocks, roles, text_of

_ZONES = {
    "acknowledgment": Zone.ACKNOWLEDGMENTS,
    "affiliation": Zone.AFFILIATION,
    "article-footnote": Zone.FOOTNOTE,
    "bib-reference": Zone.REFERENCES,
    "biography": Zone.FOOTNOTE,
    "conflict-of-interest": Zone.DISCLOSURE,
    "footnote": Zone.FOOTNOTE,
    "table-footnote": Zone.FOOTNOTE,
}
_VOCABULARY = Vocabulary(
    roles(
        style="bold italic underline small-caps monospace sans-serif inf",
        raised="sup",
        pointer="cross-ref cross-refs",
        # "meta" holds funders that Elsevier mined from the text by machine: guesses, not the publisher's markup.
        skipped="coredata objects meta item-info author keywords formula alt-text dochead",
        formula="math",
        paragraph="para simple-para note-para list-item title textfn",
        section="head body tail section abstract abstract-sec appendices bibliography figure table list "
        + "textbox rawtext "
        + " ".join(_ZONES),
        heading="section-title label",
        row="row",
    ),
    lambda name, element: zone_of_type(element.get("role", "")) or _ZONES.get(name),
)


def read(document: Element) -> Article:
    blocks = read_blocks([document], _VOCABULARY)
    return Article(
        "elsevier", blocks, lambda: _read_metadata(document), _read_awards(document), byline=elsevier_byline(document)
    )


def has_body(document: Element) -> bool:
    return any(len(body) or plain_text(body) for body in document.iter("{*}body", "{*}rawtext"))


def _read_awards(document: Element) -> list[TaggedAward]:
    sponsors = [
        (sponsor.get("id"), plain_text(sponsor) or None, sponsor.get("sponsor-id"))
        for sponsor in document.iter("{*}grant-sponsor")
    ]
    funders = {key: (name, funder_id) for key, name, funder_id in sponsors if key}
    numbers = [(number.get("refid", ""), plain_text(number)) for number in document.iter("{*}grant-number")]
    credited = {key for key, _ in numbers}
    return [TaggedAward(number or None, *funders.get(key, (None, None))) for key, number in numbers] + [
        TaggedAward(None, name, funder_id) for key, name, funder_id in sponsors if key not in credited
    ]


def _read_metadata(document: Element) -> Metadata:
    abstracts = (each for each in document.iter("{*}abstract") if each.get("class", "author") == "author")
    return Metadata(
        title=text_of(document.find(".//{*}title"), _VOCABULARY),
        abstract=text_of(next(abstracts, None), _VOCABULARY) or plain_text(document.find("*/{*}description")),
        doi=plain_text(document.find("*/{*}doi")) or None,
        pmid=plain_text(document.find("{*}pubmed-id")) or None,
        publisher="Elsevier",
    )
