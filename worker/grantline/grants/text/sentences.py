"""Splits a block into sentences."""

import re
from typing import Final

# A stop after one of these ends no sentence, whatever follows.
_ABBREVIATIONS: Final = frozenset(
    "no nos nr nro num núm n° nº ref refs reg id cod proj proc exp contr agr gr dr drs dra prof profs mr mrs ms st "  # noqa: SIM905
    "jr sr co ltd inc corp pty pvt bros univ dept inst natl nat sci res fdn assoc gov govt tech med cat vol fig figs "
    "eq approx ca cf vs al viz acc ph e.g i.e ph.d m.sc b.sc d.phil fkz az dnr sec ing rer nih est int ext".split()
)
_STOPS: Final = ".!?。！？"
_POSSIBLE_END: Final = re.compile(r"""(?:[.!?][)\]"”’]*\s+|[。！？]\s*)(?=\S)""")
_INITIALS: Final = re.compile(r"(?:[^\W\d_]{1,2}[.-]{1,2})*[^\W\d_]")
# Initials and "Ltd." do end a sentence when a word follows that can only open one.
_OPENER: Final = re.compile(
    r"(?:The|This|These|We|Our|Their|It|In|All|Additional(?:ly)?|Further(?:more)?|Moreover|Funding|Work|Part|Some"
    r"|Also|Finally|Thanks|Any|None|There|Open|Financial|Special)\b(?! [A-Z])|The "
)
_LONGEST_ABBREVIATION: Final = 16
_BRACKET_REACH: Final = 80


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for stop in _stops(text):
        following = _following(text, stop)
        if following and (text[stop] != "." or _ends_sentence(text, stop, following)):
            sentences.append(text[start:following].strip())
            start = following
    if rest := text[start:].strip():
        sentences.append(rest)
    return sentences


def _stops(text: str) -> list[int]:
    """`find` is many times faster than a search for a class of characters."""
    stops = []
    for mark in _STOPS:
        stop = text.find(mark)
        while stop >= 0:
            stops.append(stop)
            stop = text.find(mark, stop + 1)
    return sorted(stops)


def _following(text: str, stop: int) -> int:
    """Where the next sentence would start, or 0."""
    if stop + 2 < len(text) and text[stop] == ".":  # nearly all are one of these two kinds
        if text[stop + 1].isalnum():
            return 0
        if text[stop + 1] == " " and not text[stop + 2].isspace():
            return stop + 2
    found = _POSSIBLE_END.match(text, stop)
    return found.end() if found else 0


def _ends_sentence(text: str, stop: int, following: int) -> bool:
    if text[following].islower() or _is_in_a_short_bracket(text, stop, following):
        return False
    word = _word_before(text, stop)
    if text[stop + 1] in ")]":
        goes_on = not text[following].isupper() or _is_initials(word)
    else:
        goes_on = (word.lower().rpartition("-")[2] in _ABBREVIATIONS and word != "NIH") or _is_initials(word)
    return not goes_on or _OPENER.match(text, following) is not None


def _is_in_a_short_bracket(text: str, stop: int, following: int) -> bool:
    """Any abbreviation may stand in "(Decr. Dir. 4471)"."""
    opening = text.rfind("(", max(0, stop - _BRACKET_REACH), stop)
    closing = text.find(")", opening, following + _BRACKET_REACH) if opening >= 0 else -1
    return closing >= following


def _word_before(text: str, stop: int) -> str:
    start = stop
    while start > max(0, stop - _LONGEST_ABBREVIATION) and (text[start - 1].isalnum() or text[start - 1] in "_.°-"):
        start -= 1
    return text[start:stop]


def _is_initials(word: str) -> bool:
    return not (len(word) > 1 and word.isalnum()) and _INITIALS.fullmatch(word) is not None
