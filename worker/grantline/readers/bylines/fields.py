"""A byline's values, from the many ways in which they are written."""

import re
from collections.abc import Iterable

from grantline.article import Author, Byline, ListedByline

_ORCID = re.compile(r"(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?=\d{4}\b|\D|$)")
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III|IV|MD|PhD|MSc|MPH)\b\.?")


def byline_of(authors: Iterable[Author | None], affiliations: Iterable[str], year: int | None) -> Byline:
    return ListedByline(distinct_authors(authors), tuple(dict.fromkeys(filter(None, affiliations))), year)


def distinct_authors(authors: Iterable[Author | None]) -> tuple[Author, ...]:
    return tuple(dict.fromkeys(author for author in authors if author and author.surname))


def author_named(name: str) -> Author | None:
    """From "van Dam, Ada", "Ada van Dam" or MEDLINE's "van Dam AB"."""
    surname, comma, given_names = _SUFFIX.sub("", name).partition(",")
    if comma:
        return Author(surname.strip(), given_names.strip())
    words = surname.split()
    if len(words) < 2:
        return Author(words[0], "") if words else None
    if words[-1].isupper() and len(words[-1]) <= 3 and not words[0].isupper():
        return Author(" ".join(words[:-1]), words[-1])
    # A surname starts at its particle.
    first = next((index for index, word in enumerate(words) if index and word.islower()), len(words) - 1)
    return Author(" ".join(words[first:]), " ".join(words[:first]))


def orcid_in(texts: Iterable[str | None]) -> str | None:
    """As ORCID asks that an iD be stored: the whole https address."""
    found = next(filter(None, (_ORCID.search(text) for text in texts if text)), None)
    return f"https://orcid.org/{'-'.join(found.groups()).upper()}" if found else None


def earliest_year(dates: Iterable[str | None]) -> int | None:
    """An article is often online in the year before its issue."""
    return min((int(found[0]) for date in dates if date and (found := _YEAR.search(date))), default=None)
