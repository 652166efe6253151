"""The byline of a JATS article."""

from typing import Any, Final

from grantline.article import Author, Byline
from grantline.readers.blocks import tidy
from grantline.readers.bylines.fields import author_named, byline_of, distinct_authors, earliest_year, orcid_in
from grantline.readers.xml.parse import Element, local_name, parse
from grantline.readers.xml.walk import plain_text

_OPENING: Final = b'<front xmlns:xlink="xlink" xmlns:mml="mml">'
_NAMES: Final = ("name", "string-name")
_NO_PART_OF_AN_ADDRESS: Final = frozenset({"label", "sup", "xref", "institution-id", "email", "ext-link", "uri"})


class UnparsedByline:
    """Keeps the authors' and affiliations' markup, and parses it only when asked, which most articles are spared."""

    def __init__(self, markup: bytes, year: int | None) -> None:
        self._markup, self.year = markup, year
        self._people: _People | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the parsed tree, which cannot be pickled."""
        return UnparsedByline, (self._markup, self.year)

    @property
    def authors(self) -> tuple[Author, ...]:
        return distinct_authors(self._parsed().authors())

    @property
    def affiliations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, self._parsed().affiliations())))

    def _parsed(self) -> "_People":
        if self._people is None:
            self._people = _People(parse(_OPENING + self._markup + b"</front>", []))
        return self._people


def read_byline(front: Element) -> Byline:
    people = _People(front)
    return byline_of(people.authors(), people.affiliations(), read_year(front))


def read_year(front: Element) -> int | None:
    return earliest_year([year.text for date in front.iter("{*}pub-date") for year in date.iterchildren("{*}year")])


class _People:
    """The people of the front matter. Editors are listed as authors are, and so are a consortium's members."""

    def __init__(self, front: Element) -> None:
        self._front = front
        self._authors: list[Element] = []
        self._others: list[Element] = []
        for group in front.iter("{*}contrib-group"):
            are_members = next(group.iterancestors("{*}collab"), None) is not None
            for contributor in group.iterchildren("{*}contrib"):
                kind = contributor.get("contrib-type")
                is_author = kind.lower().startswith("aut") if kind else "edit" not in group.get("content-type", "")
                (self._authors if is_author and not are_members else self._others).append(contributor)

    def authors(self) -> list[Author | None]:
        return [_author(contributor) for contributor in self._authors]

    def affiliations(self) -> list[str]:
        """Without those that only the others have."""
        others = set(self._others)
        left_out = _affiliations_of(self._others)
        if left_out:
            left_out -= _affiliations_of([each for each in self._front.iter("{*}contrib") if each not in others])
        return [
            tidy(" ".join(_address_parts(affiliation))).replace(" ,", ",").strip(" ,;")
            for affiliation in self._front.iter("{*}aff")
            if not others or (affiliation.get("id") not in left_out and affiliation.getparent() not in others)
        ]


def _author(contributor: Element) -> Author | None:
    names: list[Element] = []
    alternatives: list[Element] = []
    ids: list[str | None] = []
    for child in contributor:  # One pass costs less than a search for each kind.
        tag = local_name(child.tag)
        if tag in _NAMES:
            names.append(child)
        elif tag == "name-alternatives":
            alternatives.append(child)
        elif tag == "contrib-id" and _is_orcid(child):
            ids.append(child.text)
    if alternatives:
        names = [child for child in alternatives[0] if local_name(child.tag) in _NAMES]
    if not names:
        return None
    # Initials are in Latin letters, whichever script the name is first given in.
    name = names[0] if len(names) == 1 else max(names, key=lambda each: plain_text(each)[:1] < "\u0250")
    parts: dict[str, Element] = {}
    for part in name:
        parts.setdefault(local_name(part.tag), part)
    surname = plain_text(parts.get("surname"))
    author = Author(surname, plain_text(parts.get("given-names"))) if surname else author_named(plain_text(name))
    return Author(author.surname, author.given_names, orcid_in(ids)) if author and ids else author


def _is_orcid(identifier: Element) -> bool:
    """An ISNI has the same shape."""
    return "orcid" in f"{identifier.get('contrib-id-type')} {identifier.text}".lower()


def _affiliations_of(contributors: list[Element]) -> set[str]:
    return {
        rid for each in contributors for link in each.iterchildren("{*}xref") for rid in link.get("rid", "").split()
    }


def _address_parts(element: Element) -> list[str]:
    parts = [element.text or ""]
    for child in element if len(element) else ():
        if local_name(child.tag) not in _NO_PART_OF_AN_ADDRESS:
            parts += _address_parts(child)
        parts.append(child.tail or "")
    return parts
