"""A grant number found in a sentence, with what its format says."""

import re
from typing import Final

from grantline.grants.numbers.candidates import Candidate
from grantline.grants.numbers.formats import FormatMatch, formats_of
from grantline.grants.numbers.institutes import HHS, INSTITUTES, NIH
from grantline.grants.numbers.nih import canonical_nih, is_unmistakable, parse_nih
from grantline.grants.text.spelling import count_digits, has_digit, letters_and_digits, shape
from grantline.grants.text.words import Sentence
from grantline.records import NihParts

_LEADING_LETTERS: Final = re.compile(r"\d*[^\W\d_]{2,}")
_DOI: Final = re.compile(r"10\.\d{4,5}/")
_NIH_WORDS: Final = frozenset({"nih", "phs", "usphs"})
_NIH_SERIAL_DIGITS: Final = 6
_DISTINCTIVE_DIGITS: Final = 4


class Number:
    """A number is a candidate that was chosen, with the log-odds that it is a grant's."""

    def __init__(self, sentence: Sentence, candidate: Candidate, log_odds: float, in_full: str = "") -> None:
        """`in_full` is for a number that its span only stands for, as a range does for each of its members."""
        self.sentence, self.log_odds = sentence, log_odds
        self.start, self.end = candidate.start, candidate.end
        self.first_word, self.stop_word = candidate.first_word, candidate.stop_word
        self.text = text = in_full or sentence.text[candidate.start : candidate.end]
        self.boundary_doubt = 0.0  # the chance that it starts or ends elsewhere
        self.is_doi = _DOI.match(text) is not None
        self.nih = nih = parse_nih(text)
        self.formats = formats = [_nih_match(nih, sentence), *formats_of(text)] if nih else formats_of(text)
        # The format that leaves no doubt about the funder.
        self.implied = next((match for match in formats if match.unmistakable), None)
        # Its leading letters, or else its shape: what numbers of one funder tend to share.
        letters = _LEADING_LETTERS.match(text)
        self.prefix: str = letters[0].lstrip("0123456789") if letters else shape(text)


def same_number(one: str, other: str) -> bool:
    """Equal but for case, punctuation and letters before a distinctive number: "NIH R01-NS029563" is "R01NS029563"."""
    short, long = sorted((letters_and_digits(one), letters_and_digits(other)), key=len)
    if short == long:
        return bool(short)
    return count_digits(short) >= _DISTINCTIVE_DIGITS and long.endswith(short) and not has_digit(long[: -len(short)])


def _nih_match(nih: NihParts, sentence: Sentence) -> FormatMatch:
    """Other departments use the codes that HHS keeps for itself. Where the NIH is named, a bare serial is its own."""
    institute = INSTITUTES[nih["institute"]]
    fundref = institute.fundref or (NIH if "NIH" in institute.agency else HHS)
    is_of_nih = "NIH" in institute.agency and len(nih["serial"]) == _NIH_SERIAL_DIGITS
    is_sure = is_unmistakable(nih) or (is_of_nih and not _NIH_WORDS.isdisjoint(sentence.vocabulary))
    return FormatMatch(fundref, canonical_nih(nih), is_sure and institute.acronym != "HHS")
