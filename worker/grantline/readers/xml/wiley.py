"""Wiley's own XML (WileyML 3G)."""

from grantline.article import Article, Metadata, TaggedAward, Zone
from grantline.readers.bylines.publishers import wiley_byline
from grantline.readers.headings import zone_of_type
from grantline.readers.xml.parse import Element
from grantline.readers.xml.walk import Vocabulary, plain_text, read_blocks, roles, text_of

_ZONES = {
    "affiliation": Zone.AFFILIATION,
    "bib": Zone.REFERENCES,
    "note": Zone.FOOTNOTE,
    "biographyInfo": Zone.FOOTNOTE,
}
_VOCABULARY = Vocabulary(
    roles(
        style="b i sc fc fi fr span sub",
        raised="sup",
        pointer="link",
        skipped="publicationMeta titleGroup personName contactDetails keywordGroup fundingInfo",
        formula="math",
        paragraph="p listItem",
        section="header body section abstract appendix bibliography noteGroup figure tabular list feature "
        + " ".join(_ZONES),
        heading="title label",
        row="row",
    ),
    lambda name, element: zone_of_type(element.get("type", "")) or _ZONES.get(name),
)


def read(component: Element) -> Article:
    awards = [award for group in component.iter("{*}fundingInfo") for award in _read_awards(group)]
    return Article(
        "wiley",
        read_blocks([component], _VOCABULARY),
        lambda: _read_metadata(component),
        awards,
        byline=wiley_byline(component),
    )


def has_body(component: Element) -> bool:
    return component.find("{*}body//{*}p") is not None


def _read_awards(group: Element) -> list[TaggedAward]:
    agency = group.find("{*}fundingAgency")
    funder_id = None if agency is None else agency.get("funderDoi")
    numbers = [plain_text(number) for number in group.iter("{*}fundingNumber")] or [""]
    return [TaggedAward(number or None, plain_text(agency) or None, funder_id) for number in numbers]


def _read_metadata(component: Element) -> Metadata:
    return Metadata(
        title=text_of(component.find("*/{*}contentMeta/{*}titleGroup/{*}title[@type='main']"), _VOCABULARY),
        abstract=text_of(component.find(".//{*}abstract[@type='main']"), _VOCABULARY),
        doi=plain_text(component.find("*/{*}publicationMeta[@level='unit']/{*}doi")) or None,
        publisher="Wiley",
    )
