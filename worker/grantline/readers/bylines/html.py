"""The byline of a web page, from the meta tags that Google Scholar and Dublin Core define."""

from collections.abc import Sequence

from grantline.article import Author, Byline
from grantline.readers.bylines.fields import author_named, byline_of, earliest_year, orcid_in

# In the order of trust. Some sites list their authors as Dublin Core's contributors.
_AUTHOR_TAGS = ("citation_author", "dc.creator", "citation_authors", "dc.contributor")
_AFFILIATION_TAGS = ("citation_author_institution", "citation_author_affiliation")
_DATE_TAGS = ("citation_publication_date", "citation_date", "citation_online_date", "citation_year", "dc.date")


def _separator(names: str) -> str:
    """One comma, or two with a suffix, is within a name."""
    return "," if ";" not in names and names.count(",") > 2 else ";"


def read_byline(tags: Sequence[tuple[str, str]]) -> Byline:
    """`tags` are names and values in the page's order, since an ORCID iD belongs to the author before it."""
    present = {name for name, _ in tags}
    author_tag = next((name for name in _AUTHOR_TAGS if name in present), None)
    authors: list[Author] = []
    for name, value in tags:
        if name == author_tag:
            authors += filter(None, map(author_named, value.split(_separator(value))))
        elif name == "citation_author_orcid" and authors and author_tag == "citation_author":
            authors[-1] = authors[-1]._replace(orcid=orcid_in([value]))
    affiliations = [value for name, value in tags if name in _AFFILIATION_TAGS]
    return byline_of(authors, affiliations, earliest_year(value for name, value in tags if name in _DATE_TAGS))
