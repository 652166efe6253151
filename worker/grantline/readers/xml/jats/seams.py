"""Seams: markup that vanishes when it is read, so that the text on its two sides may join into a cue.

A style inside a word is one (`fun<italic>d</italic>ed`), and so is a comment. An article has some dozens,
nearly all like `CO<sub>2</sub>`, so the text around each is scanned again without them.
"""

import html
import re
from typing import Final

from mypy_extensions import i64

from grantline.readers.blocks import is_note_mark
from grantline.readers.scan import INDEX_BITS, INDEX_MASK, PatternSet
from grantline.readers.xml.jats.reader import STYLES

_STYLE: Final = f"(?:{'|'.join(STYLES)})"
_LETTER_END: Final = r"[A-Za-z0-9;\x80-\xbf]"
_LETTER_START: Final = r"[A-Za-z0-9&\xc3-\xc5\xd0-\xd3\xe3-\xed]"
# Tags inside a word start by opening, or end by closing, or close and then open. A raised number is no part of it.
SEAM: Final = (
    rf"{_LETTER_END}<{_STYLE}[\s/>]|{_LETTER_END}<sup(?:\s|>[^<\d]|><[^x]|>\d+(?:[^\d<,]|<[^/]))"
    rf"|</(?:{_STYLE}|sup)>{_LETTER_START}|</(?:{_STYLE}|sup)><(?:{_STYLE}|sup)[\s/>]"
)

_REACH: Final = 36  # bytes of text, which is more than any cue has
_BORDERS: Final = [b"<td", b"</td", b"<th", b"</th", b"<p>", b"<p ", b"</p>", b"<title", b"</title", b"<sec", b"</aff"]
_BEFORE_NO_TEXT: Final = [b"<mml:", b"<tex-", b"<alt-", b"<xref", b"<!["]
_WITHOUT_TEXT: Final = [b"<?", b"<tex-", b"<graphic", b"<inline-graphic"]
_INDENT: Final = [b">\n", b">\r", b">  "]
_OPENING: Final = ord("<")
_CLOSING: Final = ord(">")
_NEARBY: Final = 64  # bytes, within which a compiled loop ends a search sooner than a call of `find` starts one
_UNSEEN: Final = re.compile(
    rf"""<(?:/?{_STYLE}(?:\s(?>[^>"\0]++|"[^"\0]*+")*+)?/?>|!--[^\0]*?-->|\?[^\0]*?\?>|!\[CDATA\[)""".encode()
)
_RAISED: Final = re.compile(rb"<sup(?:\s[^>]*)?>((?>[^<\0]++|<(?!/?sup))*+)</sup>")


def seams_at_cues(data: bytes, seams: list[int], patterns: PatternSet, last_other: int) -> set[int]:
    """Of these hits, those with a cue around them. The cues are the patterns after `last_other`."""
    seams = [seam for seam in seams if not _is_outside_text(data, seam >> INDEX_BITS)]
    texts: list[bytes] = []
    text_of_seam: list[int] = []
    start = end = 0
    for index, seam in enumerate(seams):
        tag = _last(data, _OPENING, 0, seam >> INDEX_BITS)
        earliest = _reach_back(data, tag, end)
        if earliest > end:
            texts.append(data[start:end])
            start = earliest
        following = seams[index + 1] >> INDEX_BITS if index + 1 < len(seams) else len(data)
        end = max(end, _reach_on(data, tag, following))
        text_of_seam.append(len(texts))
    texts.append(data[start:end])
    joined = _flattened(b"\0".join(texts))
    found = patterns.hits(joined) if seams else []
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


def _is_outside_text(data: bytes, position: int) -> bool:
    """PubMed Central puts a run of instructions in each image. The first of any other run speaks for the rest."""
    tag = _last(data, _OPENING, 0, position)
    if _has_at(data, tag - 1, b"><?"):
        return _has_any_at(data, _last(data, _OPENING, 0, tag), _WITHOUT_TEXT)
    return _has_at(data, tag - 1, b"><![") and _has_at(data, _last(data, _OPENING, 0, tag), b"<tex-")


def _reach_back(data: bytes, tag: int, floor: int) -> int:
    """Where enough text before a tag starts, or `floor` if that comes first."""
    wanted = _REACH
    while tag > floor and not _has_any_at(data, tag, _BORDERS):
        earlier = _last(data, _OPENING, 0, tag)
        length = _text_length(data, earlier, tag)
        if length >= wanted:
            return max(tag - wanted, floor)
        tag, wanted = earlier, wanted - length
    return max(tag, floor)


def _reach_on(data: bytes, tag: int, ceiling: int) -> int:
    """Where enough text after a tag ends. From `ceiling` on, the next seam sees to it."""
    wanted = _REACH
    while tag < ceiling:
        later = data.find(b"<", tag + 1)
        if later < 0:
            return len(data)
        length = _text_length(data, tag, later)
        if length >= wanted:
            return later - length + wanted
        tag, wanted = later, wanted - length
        if _has_any_at(data, tag, _BORDERS):
            return tag + 1
    return tag


def _text_length(data: bytes, tag: int, following: int) -> int:
    """Of what is surely read between one tag and the next."""
    closing = _last(data, _CLOSING, tag, following) if tag >= 0 else -1
    if closing < 0 or _has_any_at(data, tag, _BEFORE_NO_TEXT) or _has_any_at(data, closing, _INDENT):
        return 0
    return following - closing - 1


def _last(data: bytes, byte: int, start: i64, end: i64) -> int:
    """As `data.rfind`."""
    nearby = max(start, end - _NEARBY)
    for position in range(end - 1, nearby - 1, -1):
        if data[position] == byte:
            return position
    return data.rfind(byte, start, nearby) if nearby > start else -1


def _has_any_at(data: bytes, position: i64, texts: list[bytes]) -> bool:
    return any(_has_at(data, position, text) for text in texts)


def _has_at(data: bytes, position: i64, text: bytes) -> bool:
    """As `data.startswith` from a position, which compiled code would leave to the interpreter."""
    length: i64 = len(text)
    if position < 0 or position + length > len(data):
        return False
    matched: i64 = 0
    while matched < length and data[position + matched] == text[matched]:
        matched += 1
    return matched == length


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
