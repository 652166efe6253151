"""A grant number found in a sentence, with what its format says."""

import re
from typing import Final

from grantline.grants.candidates import Candidate
from grantline.grants.formats import Fit, formats_of
from grantline.grants.institutes import HHS, INSTITUTES, NIH
from grantline.grants.nih import canonical_nih, is_unmistakable, parse_nih
from grantline.grants.spelling import shape
from grantline.grants.words import Sentence
from grantline.records import NihParts

_LEADING_LETTERS: Final = re.compile(r"\d*[^\W\d_]{2,}")


class Number:
    def __init__(self, sentence: Sentence, candidate: Candidate, log_odds: float) -> None:
        self.sentence, self.log_odds = sentence, log_odds
        self.start, self.end = candidate.start, candidate.end
        self.first_word, self.stop_word = candidate.first_word, candidate.stop_word
        self.text = text = sentence.text[candidate.start : candidate.end]
        self.nih = nih = parse_nih(text)
        self.fits = fits = [_nih_fit(nih), *formats_of(text)] if nih else formats_of(text)
        # The format that leaves no doubt about the funder.
        self.implied = next((fit for fit in fits if fit.unmistakable), None)
        # Its leading letters, or else its shape: what numbers of one funder tend to share.
        letters = _LEADING_LETTERS.match(text)
        self.prefix: str = letters[0].lstrip("0123456789") if letters else shape(text)


def _nih_fit(nih: NihParts) -> Fit:
    institute = INSTITUTES[nih["institute"]]
    fundref = institute.fundref or (NIH if "NIH" in institute.agency else HHS)
    return Fit(fundref, canonical_nih(nih), is_unmistakable(nih))
