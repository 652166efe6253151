"""JATS, and the NLM tag sets before it."""

from collections.abc import Callable
from typing import Final

from grantline.article import Article, Byline, Metadata, Zone
from grantline.readers.bylines.jats import UnparsedByline, read_byline, read_year
from grantline.readers.headings import zone_of_heading, zone_of_type
from grantline.readers.xml.jats.awards import read_awards
from grantline.readers.xml.parse import Element, first_child, without_tags
from grantline.readers.xml.walk import Role, Vocabulary, plain_text, read_blocks, roles, text_of

_ZONE_BY_NAME: Final = {
    "ack": Zone.ACKNOWLEDGMENTS,
    "aff": Zone.AFFILIATION,
    "author-notes": Zone.FOOTNOTE,
    "bio": Zone.FOOTNOTE,
    "fn": Zone.FOOTNOTE,
    "fn-group": Zone.FOOTNOTE,
    "funding-group": Zone.FUNDING,
    "funding-statement": Zone.FUNDING,
    "notes": Zone.FOOTNOTE,
    "ref": Zone.REFERENCES,
    "support-group": Zone.FUNDING,
    "table-wrap-foot": Zone.FOOTNOTE,
}
_TYPE_ATTRIBUTES: Final = ("fn-type", "sec-type", "notes-type", "content-type", "abstract-type", "custom-type")
_REVIEW_TYPES: Final = frozenset(
    {
        "aggregated-review-documents",
        "article-commentary",
        "author-comment",
        "community-comment",
        "decision-letter",
        "editor-report",
        "peer-review",
        "referee-report",
        "reply",
        "response",
        "reviewer-report",
    }
)


def _zone_of(name: str, element: Element) -> Zone | None:
    for attribute, value in element.items():
        if attribute in _TYPE_ATTRIBUTES and (zone := zone_of_type(str(value))):
            return zone
    if name == "custom-meta":
        return zone_of_heading(plain_text(first_child(element, "{*}meta-name")).replace("-", " ")) or Zone.FOOTNOTE
    return _ZONE_BY_NAME.get(name)


_VOCABULARY: Final = Vocabulary(
    roles(
        style="bold italic underline sc monospace roman sans-serif strike overline sub styled-content fixed-case x",
        raised="sup",
        pointer="xref",
        formula="math",
        skipped="""journal-meta article-id article-categories pub-date history pub-history volume issue fpage lpage
            elocation-id counts kwd-group permissions self-uri related-article award-group institution-id contrib-id
            object-id meta-name tex-math disp-formula alt-title alt-text processing-meta article-version
            principal-award-recipient issue-id issue-title volume-id conference product degrees address""",
        paragraph="p list-item def-item disp-quote preformat corresp meta-value title-group attrib verse-line "
        "table array",
        section="""front front-stub body back sec app app-group abstract trans-abstract boxed-text fig table-wrap list
            def-list supplementary-material glossary ref-list sub-article floats-group custom-meta caption
            author-comment open-access contrib-group custom-meta-group """
        + " ".join(_ZONE_BY_NAME),
        heading="title label",
        row="tr row",
    ),
    _zone_of,
)
STUB: Final = "grantline-cut"
STYLES: Final = [name for name, role in _VOCABULARY.roles.items() if role is Role.STYLE]
_BLOCK_ROLES: Final = (Role.PARAGRAPH, Role.SECTION, Role.HEADING, Role.ROW)
BLOCKS: Final = [name for name, role in _VOCABULARY.roles.items() if role in _BLOCK_ROLES]
_ROLES_WITH_STUB: Final = _VOCABULARY.roles | {STUB: Role.STUB}


def read(article: Element) -> Article:
    article = without_tags(article, STYLES)  # A pruned article has none, and must read alike.
    return _read(article, _VOCABULARY, read_byline(_front_or_all(article)))


def read_pruned(article: Element, restore: Callable[[Element], Element], byline: bytes) -> Article:
    """It comes with the function that restores its cuts, and with the markup of its authors and affiliations."""
    vocabulary = Vocabulary(_ROLES_WITH_STUB, _zone_of, lambda stub: _drop_what_others_wrote(restore(stub)))
    return _read(article, vocabulary, UnparsedByline(byline, read_year(_front_or_all(article))))


def _read(article: Element, vocabulary: Vocabulary, byline: Byline) -> Article:
    _drop_what_others_wrote(article)
    blocks, awards = read_blocks([article], vocabulary), read_awards(article)
    title = _title(first_child(article, "{*}front"), vocabulary)
    return Article("jats", blocks, lambda: read_metadata(article), awards, title=title, byline=byline)


def _front_or_all(article: Element) -> Element:
    front = first_child(article, "{*}front")
    return article if front is None else front


def has_body(article: Element) -> bool:
    body = first_child(article, "{*}body")
    return body is not None and bool(len(body) or plain_text(body))


def _drop_what_others_wrote(article: Element) -> Element:
    """Reviewers declare their own grants, and lists of authors hold no text but their notes."""
    for part in list(article.iterchildren("{*}sub-article", "{*}response")):
        if part.get("article-type", "response") in _REVIEW_TYPES:
            article.remove(part)
    for contributor in article.iter("{*}contrib"):
        for part in list(contributor.iterchildren("{*}name", "{*}string-name", "{*}email", "{*}role")):
            contributor.remove(part)
    return article


def _title(front: Element | None, vocabulary: Vocabulary = _VOCABULARY) -> str:
    """The journal's own title has another name, and a reviewed book's comes later."""
    return "" if front is None else text_of(next(front.iter("{*}article-title"), None), vocabulary)


def read_metadata(article: Element) -> Metadata:
    front = article.find("{*}front")
    if front is None:
        return Metadata()
    ids = {each.get("pub-id-type"): plain_text(each) for each in reversed(front.findall("*/{*}article-id"))}
    pmcid = ids.get("pmcid") or ids.get("pmc")
    abstracts = front.findall("*/{*}abstract")
    main_abstract = min(abstracts, key=lambda abstract: "abstract-type" in abstract.attrib, default=None)
    mesh = [group for group in front.iter("{*}kwd-group") if "mesh" in group.get("kwd-group-type", "").lower()]
    return Metadata(
        title=_title(front),
        abstract=text_of(main_abstract, _VOCABULARY),
        mesh=tuple(plain_text(keyword) for group in mesh for keyword in group.iter("{*}kwd")),
        doi=ids.get("doi") or None,
        pmid=ids.get("pmid") or None,
        pmcid=f"PMC{pmcid.removeprefix('PMC')}" if pmcid else None,
        publisher=plain_text(front.find(".//{*}publisher-name")) or None,
    )
