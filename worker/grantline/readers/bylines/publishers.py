"""The bylines of PubMed's, Elsevier's and Wiley's XML, and of TEI."""

from collections.abc import Iterable

from grantline.article import Author, Byline
from grantline.readers.blocks import tidy
from grantline.readers.bylines.fields import author_named, byline_of, earliest_year, orcid_in
from grantline.readers.xml.parse import Element
from grantline.readers.xml.walk import plain_text


def pubmed_byline(record: Element) -> Byline:
    lists = [each for each in record.iter("{*}AuthorList") if each.get("Type", "authors") == "authors"]
    people = [person for each in lists for person in each if person.get("ValidYN") != "N"]
    authors = [
        Author(
            _text(person, "{*}LastName"),
            _text(person, "{*}ForeName") or _text(person, "{*}Initials"),
            orcid_in(_texts(person, "{*}Identifier[@Source='ORCID']")),
        )
        for person in people
    ]
    affiliations = [text for person in people for text in _texts(person, ".//{*}Affiliation")]
    dates = _texts(record, ".//{*}PubDate/*") + _texts(record, ".//{*}ArticleDate/{*}Year")
    return byline_of(authors, affiliations, earliest_year(dates))


def elsevier_byline(document: Element) -> Byline:
    """The API's own summary serves where it sends no marked-up article."""
    groups = document.findall(".//{*}author-group")
    authors: list[Author | None] = [
        Author(_text(person, "{*}surname"), _text(person, "{*}given-name"), orcid_in([person.get("orcid")]))
        for group in groups
        for person in group.iterfind("{*}author")
    ]
    authors = authors or [author_named(name) for name in _texts(document, "{*}coredata/{*}creator")]
    affiliations = [text for group in groups for text in _texts(group, "{*}affiliation/{*}textfn")]
    dates = [each.get("year") for each in document.iterfind(".//{*}item-info/{*}copyright")]
    return byline_of(authors, affiliations, earliest_year([*dates, *_texts(document, "{*}coredata/{*}coverDate")]))


def wiley_byline(component: Element) -> Byline:
    authors = [
        Author(
            " ".join(_texts(person, "*/{*}familyNamePrefix") + _texts(person, "*/{*}familyName")[:1]),
            _text(person, "*/{*}givenNames"),
            orcid_in(each.get("value") for each in person.iterfind(".//{*}id[@type='orcid']")),
        )
        for person in component.iterfind("*/{*}contentMeta/{*}creators/{*}creator")
        if person.get("creatorRole", "author") == "author"
    ]
    affiliations = _addresses(component.iterfind("*/{*}contentMeta/{*}affiliationGroup/{*}affiliation"))
    events = component.iterfind("*/{*}publicationMeta/{*}eventGroup/{*}event")
    dates = [event.get("date") for event in events if event.get("type", "").startswith(("firstOnline", "published"))]
    dates += [each.get("startDate") for each in component.iterfind("*/{*}publicationMeta/{*}coverDate")]
    return byline_of(authors, affiliations, earliest_year(dates))


def tei_byline(document: Element) -> Byline:
    people = document.findall("{*}teiHeader//{*}author")
    authors = [
        Author(
            _text(person, ".//{*}surname"),
            " ".join(_texts(person, ".//{*}forename")),
            orcid_in(_texts(person, "{*}idno[@type='ORCID']")),
        )
        for person in people
    ]
    affiliations = _addresses(each for person in people for each in person.iterfind("{*}affiliation"))
    dates = [each.get("when") or each.text for each in document.iterfind("{*}teiHeader//{*}date[@type='published']")]
    return byline_of(authors, affiliations, earliest_year(dates))


def _text(element: Element, path: str) -> str:
    return plain_text(element.find(path))


def _texts(element: Element, path: str) -> list[str]:
    return [plain_text(each) for each in element.iterfind(path)]


def _addresses(affiliations: Iterable[Element]) -> list[str]:
    """These formats give each part of an address an element, with nothing between them."""
    return [", ".join(filter(None, (tidy(str(part)).strip(" ,") for part in each.itertext()))) for each in affiliations]
