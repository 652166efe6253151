"""Takes out of well-formed JATS the markup that could stand inside a word, so that a scan sees each word whole.

Styles (`fun<italic>d</italic>ed`), comments and instructions mean nothing to the reader, and go. Raised text has to
stay, since it may be a footnote mark. Where it is part of a word instead, that is a seam, and counts as a cue.
"""

import html
import re
from functools import cache
from typing import Final

from grantline.readers.blocks import is_note_mark
from grantline.readers.scan import INDEX_BITS, INDEX_MASK, PatternSet
from grantline.readers.xml.jats.reader import STYLES

# How each thing that goes starts. Nearly all are a style's bare tags, which also end there.
_TAGS: Final = [f"<{slash}{name}" for name in STYLES for slash in ("", "/")]
_OTHERS: Final = ["<!--", "<?", "<![CDATA["]
_LENGTHS: Final = [len(tag) + 1 for tag in _TAGS] + [len(other) for other in _OTHERS]
_UNSEEN: Final = re.compile(
    rb"""<(?:!--.*?-->|\?.*?\?>|!\[CDATA\[(?P<text>.*?)\]\]>|(?>[^>"']++|"[^"]*+"|'[^']*+')*+>)""", re.DOTALL
)
_END_OF_TAG: Final = ord(">")

_WORD_END: Final = r"(?:[A-Za-z0-9;\x80-\xbf]|</sup>)"
_LETTER_START: Final = r"[A-Za-z&\xc3-\xc5\xd0-\xd3\xe3-\xed]"
# What could be a seam, at the start of raised text and at its end. A raised number alone is a word of its own.
SEAMS: Final = (
    rf"{_WORD_END}<sup(?:\s|>{_LETTER_START}|><sup|>\d+(?:[^\d<]|<[^/]))",
    rf"{_WORD_END}</sup\s*>(?:{_LETTER_START}|\d)",
)
_RAISED: Final = re.compile(rb"<sup>([^<]*+)</sup>")


@cache
def _patterns() -> PatternSet:
    return PatternSet([rf"{tag}[\s/>]" for tag in _TAGS] + [re.escape(other) for other in _OTHERS])


def flatten(markup: bytes) -> bytes | None:
    """None if there is too much to take out."""
    hits = _patterns().hits(markup)
    if hits is None:
        return None
    kept: list[bytes] = []
    passed = 0
    for hit in hits:
        end = hit >> INDEX_BITS
        start = end - _LENGTHS[hit & INDEX_MASK]
        if start < passed:  # It is inside a comment.
            continue
        kept.append(markup[passed:start])
        passed = end
        if markup[end - 1] != _END_OF_TAG and (unseen := _UNSEEN.match(markup, start)):
            kept.append(_escaped(unseen["text"]) if unseen["text"] else b"")
            passed = unseen.end()
    kept.append(markup[passed:])
    return b"".join(kept)


def _escaped(cdata: bytes) -> bytes:
    return cdata.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")


def is_seam(markup: bytes, end: int, at_start: bool) -> bool:
    """For a match of `SEAMS`. Most are like `m<sup>−1</sup>`, or marks, which the walker sets apart."""
    raised = _RAISED.match(markup, markup.rfind(b"<sup", 0, end))
    if raised is None or raised.end() < end - 1 or raised.start(1) >= end:
        return True  # It has markup in it.
    text = html.unescape(raised[1].decode())
    return (text[:1] if at_start else text[-1:]).isalnum() and not text.isdigit() and not is_note_mark(text)
