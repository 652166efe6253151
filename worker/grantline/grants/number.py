"""A grant number found in a sentence, with what its format says."""

import re
from dataclasses import dataclass

from grantline.grants.candidates import Candidate
from grantline.grants.formats import Fit, formats_of
from grantline.grants.institutes import HHS, INSTITUTES, NIH
from grantline.grants.nih import canonical_nih, is_unmistakable, parse_nih
from grantline.grants.spelling import shape
from grantline.grants.words import Sentence
from grantline.records import NihParts

_LEADING_LETTERS = re.compile(r"\d*[^\W\d_]{2,}")


@dataclass(slots=True)
class Number:
    sentence: Sentence
    text: str
    start: int
    end: int
    first_word: int
    stop_word: int
    log_odds: float
    nih: NihParts | None
    fits: list[Fit]
    implied: Fit | None  # the format that leaves no doubt about the funder
    prefix: str  # its leading letters, or else its shape: what numbers of one funder tend to share


def number_at(sentence: Sentence, candidate: Candidate, log_odds: float) -> Number:
    start, end, first_word, stop_word, _ = candidate
    text = sentence.text[start:end]
    fits = formats_of(text)
    if nih := parse_nih(text):
        institute = INSTITUTES[nih["institute"]]
        fundref = institute.fundref or (NIH if "NIH" in institute.agency else HHS)
        fits.insert(0, Fit(fundref, canonical_nih(nih), is_unmistakable(nih)))
    implied = next((fit for fit in fits if fit.unmistakable), None)
    letters = _LEADING_LETTERS.match(text)
    prefix = letters[0].lstrip("0123456789") if letters else shape(text)
    return Number(sentence, text, start, end, first_word, stop_word, log_odds, nih, fits, implied, prefix)
