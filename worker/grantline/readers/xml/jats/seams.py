"""Seams: markup that vanishes when it is read, so that the text on its two sides may join into a cue.

A style inside a word is one (`fun<italic>d</italic>ed`), and so is a comment. An article has some dozens,
nearly all like `CO<sub>2</sub>`, so the text around each is scanned again without them.
"""

import html
import re
from typing import Final

from grantline.readers.blocks import is_note_mark
from grantline.readers.scan import INDEX_BITS, INDEX_MASK, PatternSet
from grantline.readers.xml.jats.reader import STYLES

_STYLE: Final = f"(?:{'|'.join(STYLES)})"
_LETTER_END: Final = r"[A-Za-z0-9;\x80-\xbf]"
_LETTER_START: Final = r"[A-Za-z0-9&\xc3-\xc5\xd0-\xd3\xe3-\xed]"
# Tags inside a word start by opening, or end by closing, or close and then open. A raised number is no part of it.
SEAM: Final = (
    rf"{_LETTER_END}<{_STYLE}[\s/>]|{_LETTER_END}<sup(?:\s|>[^<\d]|><[^x]|>\d+[^\d<,])"
    rf"|</(?:{_STYLE}|sup)>{_LETTER_START}|</(?:{_STYLE}|sup)><(?:{_STYLE}|sup)[\s/>]"
)

_REACH: Final = 40  # No cue reaches across this many bytes without a tag.
_BORDERS: Final = (b"<td", b"</td", b"<th", b"</th", b"<p>", b"<p ", b"</p>", b"<title", b"</title", b"<sec", b"</aff")
_UNSEEN: Final = re.compile(
    rf"""<(?:/?{_STYLE}(?:\s(?>[^>"\0]++|"[^"\0]*+")*+)?/?>|!--[^\0]*?-->|\?[^\0]*?\?>|!\[CDATA\[)""".encode()
)
_RAISED: Final = re.compile(rb"<sup(?:\s[^>]*)?>((?>[^<\0]++|<(?!/?sup))*+)</sup>")


def seams_at_cues(data: bytes, seams: list[int], patterns: PatternSet, last_other: int) -> set[int]:
    """Of these hits, those with a cue around them. The cues are the patterns after `last_other`."""
    texts: list[bytes] = []
    text_of_seam: list[int] = []
    end = 0
    for seam in seams:
        position = seam >> INDEX_BITS
        if position + _REACH > end or not texts:
            start, end = _reach_back(data, position), _reach_on(data, position)
            texts.append(data[start:end])
        text_of_seam.append(len(texts) - 1)
    joined = _flattened(b"\0".join(texts))
    found = patterns.hits(joined) if texts else []
    if found is None:
        return set(seams)
    cued: set[int] = set()
    number = passed = 0
    for hit in found:
        if hit & INDEX_MASK > last_other:
            last = (hit >> INDEX_BITS) - 1
            number += joined.count(b"\0", passed, last)
            passed = last
            cued.add(number)
    return {seam for index, seam in enumerate(seams) if text_of_seam[index] in cued}


def _reach_back(data: bytes, position: int) -> int:
    while True:
        position = data.rfind(b"<", 0, position)
        if position < 0 or data.startswith(_BORDERS, position):
            return max(position, 0)
        start = max(position - _REACH, 0)
        if data.find(b">", start, position) < 0:
            return start


def _reach_on(data: bytes, position: int) -> int:
    position = data.rfind(b"<", 0, position)
    while True:
        closing = data.find(b"-->" if data.startswith(b"<!--", position) else b">", position)
        if closing < 0:
            return len(data)
        position = data.find(b"<", closing, closing + _REACH)
        if position < 0 or data.startswith(_BORDERS, position):
            return closing + _REACH + 2


def _flattened(markup: bytes) -> bytes:
    markup = _UNSEEN.sub(b"", markup).replace(b"]]>", b"")
    lowered = 1
    while lowered:  # from the innermost outwards
        markup, lowered = _RAISED.subn(_lowered, markup)
    return markup


def _lowered(raised: re.Match[bytes]) -> bytes:
    """As the walker reads it, a raised mark or number parts two words, and other raised text is part of its word."""
    text = html.unescape(raised[1].decode(errors="replace"))
    return b"<a>%b</a>" % raised[1] if text.isdigit() or is_note_mark(text) else raised[1]
