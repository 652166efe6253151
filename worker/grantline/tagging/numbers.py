"""Whether a tag and a text have the same grant number, however each spells it."""

import re
from functools import lru_cache

from grantline.article import TaggedAward
from grantline.grants.numbers.nih import nih_project, parse_nih
from grantline.grants.numbers.tags import tagged_numbers
from grantline.grants.text.spelling import count_digits, letters_and_digits, plain
from grantline.records import Grant

_DISTINCTIVE_DIGITS = 4  # With fewer, a number turns up inside others by chance.

# Every tag is held against every grant, and a consortium lists hundreds.
_key = lru_cache(maxsize=1 << 13)(letters_and_digits)


def numbers_in(award_id: str | None) -> list[str]:
    """A tag may hold none, or several."""
    found = tagged_numbers(TaggedAward(award_id, None, None))
    return [sentence.text[candidate.start : candidate.end] for sentence, candidate in found]


def is_exactly(award_id: str, grant: Grant) -> bool:
    return _key(award_id) in map(_key, _spellings(grant))


def held_by(award_id: str | None, grants: list[Grant]) -> list[Grant]:
    """Either side may have a prefix or a suffix that the other leaves out."""
    numbers = {award_id, *numbers_in(award_id)} if award_id else set()
    return [grant for grant in grants if any(_is_same(number, grant) for number in numbers)]


def occurs(number: str, plain_text: str) -> bool:
    """With any punctuation or spacing, but not as part of a longer run of digits."""
    spelt = r"[\W_]{0,3}".join(letters_and_digits(number))
    return re.search(rf"(?<!\d){spelt}(?!\d)", plain_text) is not None


def _spellings(grant: Grant) -> list[str]:
    return list(filter(None, {grant["number"], grant["canonical"], grant.get("doi")}))


def _is_same(number: str, grant: Grant) -> bool:
    if is_exactly(number, grant) or _is_same_project(number, grant):
        return True
    return any(_is_part(number, spelling) or _is_part(spelling, number) for spelling in _spellings(grant))


def _is_part(short: str, long: str) -> bool:
    return _key(short) in _key(long) and count_digits(short) >= _DISTINCTIVE_DIGITS and occurs(short, plain(long))


def _is_same_project(number: str, grant: Grant) -> bool:
    if not (written := grant["nih"]) or written["institute"] not in _key(number):
        return False
    if not (tagged := parse_nih(number)):
        return _is_part(nih_project(written), number)
    is_same_activity = len({tagged["activity"], written["activity"]} - {None}) < 2  # A K99 and its R00 are two awards.
    return is_same_activity and nih_project(tagged) == nih_project(written)
