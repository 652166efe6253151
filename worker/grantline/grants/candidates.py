"""Every span of a sentence that could be a grant number, with each boundary that it could have."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from grantline.grants.lexicon import CONNECTIVES, Role
from grantline.grants.not_grants import is_introduced_as_something_else, is_other_identifier, without_addresses
from grantline.grants.spelling import DASHES
from grantline.grants.words import UNSPACED, Sentence, word

MAX_PIECES = 5
MAX_LENGTH = 64

_DASH = f"[{re.escape(DASHES)}]"
_ATOM = rf"[^\W_{UNSPACED}]++"
# A piece is what stands between spaces; a line break after a dash or a slash does not end it.
_PIECE = re.compile(rf"{_ATOM}(?:(?:(?:{_DASH}|[/_])++\n?|[.:&+]/?){_ATOM})*+")
_INNER_GAP = re.compile(rf"\s{{1,2}}|\s?(?:{_DASH}|[/_#])\s?|\.\s|\s?\(|\)(?:{_DASH}|/)?\s?|\(\w{{1,4}}\)\s?")
_JOINER = re.compile(rf"(?:{_DASH}|[/_.:&+])+\n?")
_FUSED_LABEL = re.compile(r"(?:[Nn]o|NO|[Nn]º|[Gg]rant|ID)(?=[A-Z\d]\w*\d)")
_DIGIT = re.compile(r"\d")
_NEVER_IN_A_NUMBER = frozenset({Role.GRANT, Role.SUPPORT, Role.AGENCY, Role.PROJECT})


class Candidate(NamedTuple):
    start: int
    end: int
    first_word: int
    stop_word: int
    run: int  # candidates of one run of code-like pieces compete for its characters

    def overlaps(self, other: "Candidate") -> bool:
        return self.start < other.end and other.start < self.end


def find_candidates(sentence: Sentence) -> list[Candidate]:
    text = without_addresses(sentence.text)
    candidates = []
    for run, pieces in enumerate(_runs(text)):
        for start, end in _spans(text, pieces):
            number = text[start:end]
            if not _is_well_formed(number) or is_other_identifier(number):
                continue
            first_word, stop_word = sentence.word_range(start, end)
            if not is_introduced_as_something_else(sentence, first_word):
                candidates.append(Candidate(start, end, first_word, stop_word, run))
    return candidates


def count_digits(text: str) -> int:
    return len(_DIGIT.findall(text))


def _runs(text: str) -> Iterator[list[tuple[int, int]]]:
    """Neighbouring code-like pieces, at least one of them with a digit."""
    run: list[tuple[int, int]] = []
    for piece in _PIECE.finditer(text):
        if not _is_code_like(piece[0]):
            continue
        if run and not _INNER_GAP.fullmatch(text, run[-1][1], piece.start()):
            if _DIGIT.search(text, run[0][0], run[-1][1]):
                yield run
            run = []
        run.append(piece.span())
    if run and _DIGIT.search(text, run[0][0], run[-1][1]):
        yield run


@lru_cache(maxsize=1 << 14)
def _is_code_like(piece: str) -> bool:
    if _DIGIT.search(piece):
        return len(piece) <= 4 * MAX_LENGTH
    if len(piece) > 24 or word(piece).role in _NEVER_IN_A_NUMBER or piece.islower():
        return False
    if piece[1:].islower():  # an ordinary capitalized word, unless it is as short as the "Ka" of "Ka 502/7-1"
        return len(piece) <= 4 and piece.lower() not in CONNECTIVES and word(piece).role is Role.NONE
    return piece.upper() not in ("NO", "ID", "AND")


def _spans(text: str, pieces: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    boundaries = [_boundaries(text, start, end) for start, end in pieces]
    for first, (starts, _) in enumerate(boundaries):
        for _, ends in boundaries[first : first + MAX_PIECES]:
            for start in starts:
                for end in ends:
                    if start < end <= start + MAX_LENGTH:
                        closes = (
                            text.count("(", start, end) > text.count(")", start, end) and text[end : end + 1] == ")"
                        )
                        yield start, end + closes


def _boundaries(text: str, start: int, end: int) -> tuple[list[int], list[int]]:
    """Where a number could start and end in a piece: past a name or a label, before a name, or between two numbers."""
    starts, ends = [start], [end]
    if label := _FUSED_LABEL.match(text, start, end):
        starts.append(label.end())
    for joiner in _JOINER.finditer(text, start, end):
        left, right = text[start : joiner.start()], text[joiner.end() : end]
        digits_left, digits_right = count_digits(left), count_digits(right)
        divides = (joiner[0] in "/:&+" and min(digits_left, digits_right) >= 4) or min(digits_left, digits_right) >= 6
        if divides or (digits_right and not digits_left and len(left) > 1):
            starts.append(joiner.end())
        if divides or (digits_left and not digits_right and len(right) > 2):
            ends.append(joiner.start())
    return starts, ends


def _is_well_formed(number: str) -> bool:
    return len(number) > 2 and _DIGIT.search(number) is not None and number.count("(") == number.count(")")
