"""Numbers that are not printed as numbers: the members of a range, those given by their endings, and DOIs."""

import re
from typing import Final

from grantline.grants.numbers.candidates import Candidate
from grantline.grants.numbers.formats import DOI_PREFIXES
from grantline.grants.numbers.number import Number
from grantline.grants.text.denial import is_denied
from grantline.grants.text.words import Sentence

_LONGEST_RANGE: Final = 12
# Fewer than five digits could be two years.
_RANGE: Final = re.compile(r"([\w/-]*?\D|)(\d{5,})(?: ?[-‐‑–—~] ?| to | through )\1?(\d{5,})")
_ENDING: Final = re.compile(r"(?:,? (?:and|&) |[,;] ?)([-‐‑–/] ?(\d+))(?![\w/-])")
_LAST_DIGITS: Final = re.compile(r"\d+$")
_DOI: Final = re.compile(r"\b(10\.\d{4,5})/[^\s,;()\[\]<>\"]*[^\W_]")
_CALLED_AN_AWARDS_DOI: Final = re.compile(
    r"(?:grant|award)[- ]DOI\W{1,3}(?:https?://(?:dx\.)?doi\.org/)?$", re.IGNORECASE
)
_DOI_LOG_ODDS: Final = 6.0


def written_out(numbers: list[Number]) -> list[Number]:
    """The numbers of one sentence, in order, with all that they stand for."""
    found: list[Number] = []
    for number in numbers:
        if not found or number.start >= found[-1].end:
            found += _members(number) or [number, *_endings(number)]
    return found


def grant_dois(sentence: Sentence) -> list[Number]:
    """An award's DOI is known by its funder's prefix, or by being called one."""
    text = sentence.text
    dois = [
        _number(sentence, found.start(), found.end(), _DOI_LOG_ODDS, "")
        for found in _DOI.finditer(text)
        if found[1] in DOI_PREFIXES or _CALLED_AN_AWARDS_DOI.search(text, max(0, found.start() - 40), found.start())
    ]
    return [doi for doi in dois if not is_denied(sentence, doi.first_word)]


def _members(number: Number) -> list[Number]:
    """Of "51870012–51870014", whether the number is all of it or its start."""
    found = _RANGE.match(number.sentence.text[number.start : number.end + 40])
    if not found or len(found[2]) != len(found[3]) or number.start + found.end() < number.end:
        return []
    first, last = int(found[2]), int(found[3])
    if not 0 < last - first < _LONGEST_RANGE:
        return []
    members = [found[1] + str(serial).zfill(len(found[2])) for serial in range(first, last + 1)]
    return [
        _number(number.sentence, number.start, number.start + found.end(), number.log_odds, each) for each in members
    ]


def _endings(number: Number) -> list[Number]:
    """In "CA-40112, -40356 and -41870", each ending takes the place of as many digits."""
    endings: list[Number] = []
    position = number.end
    while (found := _ENDING.match(number.sentence.text, position)) and (digits := _LAST_DIGITS.search(number.text)):
        if len(found[2]) != len(digits[0]) or not digits.start():
            break
        in_full = number.text[: digits.start()] + found[2]
        endings.append(_number(number.sentence, found.start(1), found.end(), number.log_odds, in_full))
        position = found.end()
    return endings


def _number(sentence: Sentence, start: int, end: int, log_odds: float, in_full: str) -> Number:
    first_word, stop_word = sentence.word_range(start, end)
    return Number(sentence, Candidate(start, end, first_word, stop_word, 0), log_odds, in_full)
