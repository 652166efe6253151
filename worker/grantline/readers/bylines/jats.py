"""The byline of a JATS article."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from grantline.article import Author, Byline
from grantline.readers.blocks import tidy
from grantline.readers.bylines.fields import author_named, byline_of, distinct_authors, earliest_year, orcid_in
from grantline.readers.xml.parse import Element, first_child, local_name, parse
from grantline.readers.xml.walk import plain_text

_OPENING = b'<front xmlns:xlink="xlink" xmlns:mml="mml">'
_NAMES = ("{*}name", "{*}string-name")
_NO_PART_OF_AN_ADDRESS = frozenset({"label", "sup", "xref", "institution-id", "email", "ext-link", "uri"})


class UnparsedByline:
    """Keeps the authors' and affiliations' markup, and parses it only when asked, which most articles are spared."""

    def __init__(self, markup: bytes, year: int | None) -> None:
        self._markup, self.year = markup, year

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the parsed tree, which cannot be pickled."""
        return UnparsedByline, (self._markup, self.year)

    @cached_property
    def authors(self) -> tuple[Author, ...]:
        return distinct_authors(_authors(self._front))

    @cached_property
    def affiliations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, _affiliations(self._front))))

    @cached_property
    def _front(self) -> Element:
        return parse(_OPENING + self._markup + b"</front>", [])


def read_byline(front: Element) -> Byline:
    years = [year.text for date in front.iter("{*}pub-date") for year in date.iterchildren("{*}year")]
    return byline_of(_authors(front), _affiliations(front), earliest_year(years))


def _authors(front: Element) -> Iterator[Author | None]:
    for group in front.iter("{*}contrib-group"):
        for contributor in group.iterchildren("{*}contrib"):
            if _is_author(contributor, group):
                yield _author(contributor)


def _is_author(contributor: Element, group: Element) -> bool:
    """Editors are listed in the same way, and so are a consortium's members, within its name."""
    kind = contributor.get("contrib-type")
    is_author = kind.lower().startswith("aut") if kind else "edit" not in group.get("content-type", "")
    return is_author and next(group.iterancestors("{*}collab"), None) is None


def _author(contributor: Element) -> Author | None:
    alternatives = first_child(contributor, "{*}name-alternatives")
    names = list((contributor if alternatives is None else alternatives).iterchildren(*_NAMES))
    if not names:
        return None
    # Initials are in Latin letters, whichever script the name is first given in.
    name = names[0] if len(names) == 1 else max(names, key=lambda each: plain_text(each)[:1] < "\u0250")
    surname, given_names = (plain_text(first_child(name, part)) for part in ("{*}surname", "{*}given-names"))
    author = Author(surname, given_names) if surname else author_named(plain_text(name))
    ids = [each.text for each in contributor.iterchildren("{*}contrib-id") if _is_orcid(each)]
    return author._replace(orcid=orcid_in(ids)) if author and ids else author


def _is_orcid(identifier: Element) -> bool:
    """An ISNI has the same shape."""
    return "orcid" in f"{identifier.get('contrib-id-type')} {identifier.text}".lower()


def _affiliations(front: Element) -> Iterator[str]:
    others = [
        contributor
        for group in front.iter("{*}contrib-group")
        for contributor in group.iterchildren("{*}contrib")
        if not _is_author(contributor, group)
    ]
    left_out = _affiliations_of(others)
    if left_out:
        left_out -= _affiliations_of([each for each in front.iter("{*}contrib") if each not in others])
    for affiliation in front.iter("{*}aff"):
        if affiliation.get("id") not in left_out and affiliation.getparent() not in others:
            yield tidy(" ".join(_address_parts(affiliation))).replace(" ,", ",").strip(" ,;")


def _affiliations_of(contributors: list[Element]) -> set[str]:
    return {
        rid for each in contributors for link in each.iterchildren("{*}xref") for rid in link.get("rid", "").split()
    }


def _address_parts(element: Element) -> list[str]:
    parts = [element.text or ""]
    for child in element:
        if local_name(child.tag) not in _NO_PART_OF_AN_ADDRESS:
            parts += _address_parts(child)
        parts.append(child.tail or "")
    return parts
