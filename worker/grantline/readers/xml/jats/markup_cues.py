"""Finds in raw XML whatever could become a cue once it is text. It may find too much, and never too little.

Tags, entities and footnote marks may stand between a cue's words or at its dashes, so `as_in_markup` lets it match
across them. A letter may be written as a reference, or be invisible: these `ODDITIES` are so rare that each counts as
a cue itself. What stands inside a word is left to `flattening`.
"""

import re

from grantline.readers.scan import alternatives

# The letters of English, Russian, Chinese, Japanese and Korean, and what reading drops or composes.
_HEXADECIMAL = (
    *("3[0-9];", "[46][1-9a-f];", "[57][0-9a];"),  # digits and letters
    *("4[0-6].;", r"[3-9a-f]\w\w\w;"),  # Cyrillic, and the scripts of East Asia
    *("ad;", "200[bef];", "2060"),  # invisible
    *("3[0-6].;", "11..;", "212a"),  # combining accents, Korean jamo, and the Kelvin sign
)
_DECIMAL = (  # the same, line for line
    *("4[89];", "5[0-7];", "6[5-9];", r"[78]\d;", "9[0789];", r"1[01]\d;", "12[0-2];"),
    *(r"1[01]\d\d;", r"[1-6]\d{4};"),
    *("173;", "820[367]", "8288"),
    *(r"[78]\d\d;", r"4[3-6]\d\d;", "8490"),
)
ODDITIES = (
    # Each width of padding is spelled out, or every reference to a dash would wake the matcher.
    *(f"(?i)&#x{'0' * zeros}{code}" for zeros in range(4) for code in _HEXADECIMAL),
    *(f"&#{code}" for code in _DECIMAL),
    "&#x0000|&#0",
    # The last two lines of each, as UTF-8.
    r"\xc2\xad|\xe2\x80[\x8b\x8e\x8f]|\xe2\x81\xa0|\xef\xbb\xbf|[\xcc\xcd]|\xe1[\x84-\x87]|\xe2\x84\xaa|\xef[\xa4-\xab]",
)

# One part of a cue. A class of letters, an escape, a count and a group's start are matched only to be left alone.
_PART = re.compile(
    r"\[\^[^\]]*\]|\[(?:\w-\w|\w|\\s)+\]|\(\?[:i]|\{[\d,]+\}"
    r"|(?P<letter>[\x80-\u024f]|\\xc[3-9]\\x\w\w)|(?P<mark>\[[^\]]*\]|\\[s\W]|[ #,/:;-])\+?|\\."
)
# What follows a tag may be a footnote mark, with no capital but in a reference's digits, or part of a formula.
_MARKUP = r"[\s\x80-\xff]|&#?\w+;|<[^>]*>[^<G-Z]*|<(?:mml:|tex-|alt-)[^<]*"
_LETTER = r"(?:[\x80-\xff]{2}|&#\w{2,7};)"
# "support\b[^.<]*": the rest may be any way off, so it must do alone.
_OPEN_START = re.compile(r"(?:^(?!\(\?i\))|(?<=^\(\?i\))).*\[\^[^\]]*\]\*")
# "(?:in|to) (?:the )?": words this common would wake the matcher all through an article, and the rest is cue enough.
_LEADING_SMALL_WORDS = re.compile(r"^\(\?:[a-z]{1,4}(?:\|[a-z]{1,4})*\) (?:\(\?:[^()]*\)\?)*")
# "\b(under|by)\s+": as common, but the rest is no cue without them.
_LEADING_WORDS_AND_SPACE = re.compile(r"(?P<flags>\(\?i\))?(?P<words>\\b\((?:[a-z]+\|)*[a-z]{1,2}\))\\s\+(?P<rest>.+)")
_END_OF_ODD_SPACE = r"(?:[\x80-\xff>;]|[\s\x80-\xff>;]\s)"


def as_in_markup(cue: str) -> list[str]:
    patterns = []
    for whole in alternatives(cue):
        part = _OPEN_START.sub("", whole)
        if lead := _LEADING_WORDS_AND_SPACE.fullmatch(part):
            # The words before a single space, or anything before any other space. Both start from the rest.
            flags, rest = lead["flags"] or "", _PART.sub(_widen, lead["rest"])
            patterns += [rf"{flags}{lead['words']}\s{rest}", flags + _END_OF_ODD_SPACE + rest]
        else:
            patterns.append(_PART.sub(_widen, _LEADING_SMALL_WORDS.sub("", part)))
    return patterns


def _widen(part: re.Match[str]) -> str:
    if part["mark"] and part.end() == len(part.string):
        return rf"(?:{part['mark']}|[<&\s\x80-\xff])"
    if part["mark"]:
        return f"(?:(?:{part['mark']}|{_MARKUP})+)"
    return _LETTER if part["letter"] else part[0]
