"""Every span of a sentence that could be a grant number, with each boundary that it could have."""

import re
from typing import Final, NamedTuple

from grantline.grants.numbers.formats import formats_of
from grantline.grants.numbers.nih import parse_nih
from grantline.grants.numbers.not_grants import (
    is_about_permission,
    is_other_identifier,
    is_something_else_here,
    masked,
)
from grantline.grants.text.lexicon import CONNECTIVES, Role
from grantline.grants.text.scripts import UNSPACED
from grantline.grants.text.spelling import DASHES, count_digits, has_digit, shape
from grantline.grants.text.words import SUPERSCRIPTS, Sentence, is_plain, word

MAX_PIECES: Final = 5
MAX_LENGTH: Final = 64
_LONG_RUN: Final = 20

_DASH: Final = f"[{re.escape(DASHES)}]"
_ATOM: Final = rf"[^\W_{UNSPACED}{SUPERSCRIPTS}]++"
_THOUSANDS: Final = r"(?<=\d),(?=\d{3}(?!\w))"  # typesetters take some numbers for amounts
# A piece is what stands between spaces; a line break after a dash or a slash does not end it.
_PIECE: Final = re.compile(rf"{_ATOM}(?>(?:(?:[{re.escape(DASHES)}/\\_]++\n?|[.:&+]/?|{_THOUSANDS}){_ATOM})*)")
_INNER_GAP: Final = re.compile(
    rf"\s{{1,2}}|\s?(?:{_DASH}|[/_#])\s?|\.\s|\s?[(\[〔]|[)\]〕](?:{_DASH}|/)?\s?|\(\w{{1,4}}\)(?:\s|/)?"
)
_LONGEST_INNER_GAP: Final = 7
_JOINER: Final = re.compile(rf"(?:{_DASH}|[/\\_.:&+,])+\n?")
_FUSED_LABEL: Final = re.compile(r"(?:[Nn]o|NO|[Nn]º|[Gg]rant|ID)(?=[A-Z\d]\w*\d)")
_BRACKETS: Final = (("(", ")"), ("[", "]"), ("〔", "〕"))
_LIST_SEPARATOR: Final = re.compile(r"[\s/&+]+")
_NEVER_IN_A_NUMBER: Final = frozenset({Role.GRANT, Role.SUPPORT, Role.AGENCY, Role.PROJECT})


class Candidate(NamedTuple):
    """A candidate is a span that could be a number, in characters and in words."""

    start: int
    end: int
    first_word: int
    stop_word: int
    run: int  # candidates of one run of code-like pieces compete for its characters

    def overlaps(self, other: "Candidate") -> bool:
        return self.start < other.end and other.start < self.end


def find_candidates(sentence: Sentence) -> list[Candidate]:
    if is_about_permission(sentence):
        return []
    text = masked(sentence.text)
    candidates = []
    for run, pieces in enumerate(_runs(text)):
        for start, end in _spans(text, pieces):
            number = text[start:end]
            if not _is_well_formed(number) or is_other_identifier(number):
                continue
            first_word, stop_word = sentence.word_range(start, end)
            if not is_something_else_here(sentence, first_word, stop_word):
                candidates.append(Candidate(start, end, first_word, stop_word, run))
    return candidates


def _runs(text: str) -> list[list[tuple[int, int]]]:
    """Neighbouring code-like pieces, at least one of them with a digit."""
    runs: list[list[tuple[int, int]]] = []
    previous_end = 0
    for start, end in _code_like_pieces(text):
        if runs and _is_inner_gap(text[previous_end:start]) and not _ends_a_long_list(runs[-1], text):
            runs[-1].append((start, end))
        else:
            runs.append([(start, end)])
        previous_end = end
    return [run for run in runs if has_digit(text[run[0][0] : run[-1][1]])]


def _ends_a_long_list(run: list[tuple[int, int]], text: str) -> bool:
    """Numbers with only spaces between them would make one run, whose candidates are all compared with each other."""
    return (len(run) >= _LONG_RUN and count_digits(text[run[-1][0] : run[-1][1]]) >= 5) or len(run) >= 4 * _LONG_RUN


def _is_inner_gap(gap: str) -> bool:
    return len(gap) <= _LONGEST_INNER_GAP and _INNER_GAP.fullmatch(gap) is not None


def _code_like_pieces(text: str) -> list[tuple[int, int]]:
    pieces = []
    position = 0
    for chunk in text.split(" "):
        end = 0
        for piece in _pieces_of(chunk):
            start = chunk.find(piece, end)
            end = start + len(piece)
            if _is_code_like(piece):
                pieces.append((position + start, position + end))
        position += len(chunk) + 1
    return pieces


def _pieces_of(chunk: str) -> list[str]:
    """Most chunks are one word, and are spared the search."""
    bare = chunk if chunk.isalnum() else chunk.strip("()[],;:.")
    return [bare] if is_plain(bare) else _PIECE.findall(chunk)


def _is_code_like(piece: str) -> bool:
    if has_digit(piece):
        return len(piece) <= 4 * MAX_LENGTH
    if len(piece) > 24 or piece.islower():
        return False
    if piece[1:].islower():  # an ordinary capitalized word, unless it is as short as the "Ka" of "Ka 502/7-1"
        return len(piece) <= 4 and piece.lower() not in CONNECTIVES and word(piece).role is Role.NONE
    return piece.upper() not in ("NO", "ID", "AND") and word(piece).role not in _NEVER_IN_A_NUMBER


def _spans(text: str, pieces: list[tuple[int, int]]) -> list[tuple[int, int]]:
    boundaries = [_boundaries(text, start, end) for start, end in pieces]
    return [
        _with_brackets(text, start, end)
        for first, (starts, _) in enumerate(boundaries)
        for _, ends in boundaries[first : first + MAX_PIECES]
        for start in starts
        for end in ends
        if start < end <= start + MAX_LENGTH
    ]


def _with_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """Takes in the bracket that pairs with one inside: "5(2)" and "[2015]02"."""
    for opening, closing in _BRACKETS:
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        if unclosed > 0 and text[end : end + 1] == closing:
            return start, end + 1
        if unclosed < 0 and text[start - 1 : start] == opening:
            return start - 1, end
    return start, end


def _boundaries(text: str, start: int, end: int) -> tuple[list[int], list[int]]:
    """Where a number could start and end in a piece: past a name or a label, before a name, or between two numbers."""
    starts, ends = [start], [end]
    if label := _FUSED_LABEL.match(text, start, end):
        starts.append(label.end())
    for joiner in _JOINER.finditer(text, start, end):
        left, right = text[start : joiner.start()], text[joiner.end() : end]
        digits_left, digits_right = count_digits(left), count_digits(right)
        divides = (joiner[0] in "/:&+—" and min(digits_left, digits_right) >= 4) or min(digits_left, digits_right) >= 6
        if divides or (digits_right and not digits_left and (len(left) > 1 or joiner[0] == ".")):
            starts.append(joiner.end())
        if divides or (digits_left and not digits_right and len(right) > 2):
            ends.append(joiner.start())
    return starts, ends


def _is_well_formed(number: str) -> bool:
    balanced = all(number.count(opening) == number.count(closing) for opening, closing in _BRACKETS)
    return len(number) > 2 and has_digit(number) and balanced and not _is_list(number)


def _is_list(text: str) -> bool:
    """Whole numbers of one kind, with only a slash or a space between them."""
    if len(text) < 11:
        return False
    pieces = [piece for piece in _LIST_SEPARATOR.split(text) if count_digits(piece) >= 5]
    if len(pieces) < 2 or formats_of(text):
        return False
    return len({shape(piece) for piece in pieces}) == 1 or all(
        parse_nih(piece) or piece.startswith("HHSN") for piece in pieces
    )
