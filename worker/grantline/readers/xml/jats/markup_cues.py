"""Rewrites cues meant for text so that they also match that text as raw XML spells it."""

import re

from grantline.readers.scan import alternatives

# Any other character class and an escape are matched only to be left alone.
_PART = re.compile(
    r"(?P<text>\[\^[^\]<]*<\])|(?P<or_space>\[ [^\]]*\])|\[(?:\\.|[^\]])*\]"
    r"|(?P<space>(?:\\s| )\+?)|(?P<letter>[^\0-\x7f]|(?:\\x[89a-f]\w){2,})|\\."
)
_SPACE = r"(?:(?:[\s\x80-\xff]|<[^>]*>|&[#\w]+;)+)"
_LETTER = r"(?:[\x80-\xff]+|&[#\w]+;)"
# "(?:in|to) (?:the )?": words this common would wake the matcher all through an article, and the rest is cue enough.
_LEADING_SMALL_WORDS = re.compile(r"^\(\?:[a-z]{1,4}(?:\|[a-z]{1,4})*\) (?:\(\?:[^()]*\)\?)*")
# "\b(under|by)\s+": as common, but the rest is no cue without them.
_LEADING_WORDS_AND_SPACE = re.compile(r"(?P<flags>\(\?i\))?(?P<words>\\b\((?:[a-z]+\|)*[a-z]{1,2}\))\\s\+(?P<rest>.+)")
_END_OF_ODD_SPACE = r"(?:[\x80-\xff>;]|[\s\x80-\xff>;]\s)"
_CHARACTER_REFERENCES = ("&#{:d};", "&#x{:x};", "&#x{:04x};", "&#x{:05x};")


def as_in_markup(cue: str) -> list[str]:
    """A cue is still missed where a tag stands inside one of its words."""
    patterns = []
    for part in alternatives(cue):
        if part.isalpha() and not any(map(str.isascii, part)):
            patterns += [part, *(_referenced(part, form) for form in _CHARACTER_REFERENCES)]
        elif lead := _LEADING_WORDS_AND_SPACE.fullmatch(part):
            # The words before a single space, or anything before any other space. Both start from the rest.
            flags, rest = lead["flags"] or "", _PART.sub(_widen, lead["rest"])
            patterns += [rf"{flags}{lead['words']}\s{rest}", flags + _END_OF_ODD_SPACE + rest]
        else:
            patterns.append(_PART.sub(_widen, _LEADING_SMALL_WORDS.sub("", part)))
    return list(dict.fromkeys(patterns))


def _referenced(word: str, form: str) -> str:
    return "(?i)" + "".join(form.format(ord(letter)) for letter in word)


def _widen(part: re.Match[str]) -> str:
    if part["text"]:  # "[^.<]"
        return f"(?:{part[0]}|<[^>]*>)"
    if part["or_space"]:  # "[ -]"
        return f"(?:{part[0]}|{_SPACE})"
    return _SPACE if part["space"] else _LETTER if part["letter"] else part[0]
