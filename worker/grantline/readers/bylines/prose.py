"""The byline of a PDF, a Word file or plain text, guessed from its opening blocks."""

import re
from itertools import takewhile

from grantline.article import Block, Byline, Zone
from grantline.readers.bylines.fields import author_named, byline_of, earliest_year

_OPENING_BLOCKS = 12
_LONGEST_OPENING_BLOCK = 5_000
_PARTICLE = r"(?:van|von|de[rnl]?|del+[ae]|d[aiou]s?|l[ae]|te[rn]|bin|al|el|ul)"
_NAME_WORD = r"[A-ZÀ-ÞĀ-Ž][^\W\d_]*(?:[-'’.]{1,2}[^\W\d_]+)*\.?"
_PERSON = re.compile(rf"{_NAME_WORD}(?: (?:{_PARTICLE} )*{_NAME_WORD}){{1,3}}")
# Commas, "and", and the marks that point to affiliations and notes.
_BETWEEN_PEOPLE = re.compile(r"(?:[,;&·•|*∗†‡§¶#\d¹²³⁰-⁹\n]|\band\b|\b(?:MD|PhD|MSc|MPH|Jr)\b\.?)")
_INSTITUTION = re.compile(
    r"\b(?:Univers|Institut|Istitut|Depart|Départ|Dept\b|Faculty|School|College|Hospital|Laborator|Cent(?:er|re)\b)"
)
_PUBLISHED = re.compile(r"(?:©|Copyright|Published)[^;]{0,30}")


def guess_byline(blocks: list[Block], title: str) -> Byline:
    opening = [block for block in blocks[:_OPENING_BLOCKS] if len(block.text) < _LONGEST_OPENING_BLOCK]
    lists = (_people_in(block.text) for block in opening if not _is_part_of(block.text, title))
    names = next(filter(None, lists), [])
    affiliations = [block.text for block in opening if _is_address(block)]
    affiliations += [block.text for block in blocks if block.zone is Zone.AFFILIATION]
    dates = [date for block in opening for date in _PUBLISHED.findall(block.text)]
    return byline_of(map(author_named, names), (" ".join(text.split()) for text in affiliations), earliest_year(dates))


def _is_part_of(text: str, title: str) -> bool:
    return text.isupper() or " ".join(text.split()) in title


def _people_in(text: str) -> list[str]:
    """The names that a block opens with. One alone could be any heading, so it needs an initial or a mark."""
    pieces = [piece.strip() for piece in _BETWEEN_PEOPLE.split(text) if len(piece.strip()) > 1]
    names = list(takewhile(lambda piece: _PERSON.fullmatch(piece) and not _INSTITUTION.search(piece), pieces))
    is_signed = len(names) == len(pieces) == 1 and (names[0] != text or ". " in text)
    return names if len(names) > 1 or is_signed else []


def _is_address(block: Block) -> bool:
    """An institution's name early on, and the many capitals and commas that prose lacks."""
    words = block.text[:200].split()
    capitals = sum(word[0].isupper() for word in words)
    is_credit = block.zone in (Zone.FUNDING, Zone.ACKNOWLEDGMENTS)
    return (
        not is_credit
        and "," in block.text
        and 2 * capitals > len(words)
        and bool(_INSTITUTION.search(block.text, 0, 200))
    )
