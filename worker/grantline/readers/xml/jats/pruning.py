"""Cuts from JATS, before it is parsed, the elements that hold no cue. That is most of an article.

One scan finds the cues and the tags of the elements below. An element stays if it holds a cue, or if it lies
in a section that gives a funding or an acknowledgments zone. What stays keeps its ancestors and their headings,
so the one walker gives it the same text and zone as in the whole document.
"""

import html
import re
from bisect import bisect
from functools import lru_cache
from typing import Final

from mypy_extensions import mypyc_attr

from grantline.article import Zone
from grantline.readers import limits
from grantline.readers.blocks import tidy
from grantline.readers.headings import CREDIT_STEMS, CREDIT_TYPE_STEMS, zone_of_heading, zone_of_run_in_head
from grantline.readers.scan import INDEX_BITS, INDEX_MASK, PatternSet, Scanner
from grantline.readers.xml.jats.awards import AWARD_TAGS
from grantline.readers.xml.jats.markup_cues import as_in_markup

# Paragraphs and tables aside, each of these bounds the reach of a heading or is skipped by the walker.
_ELEMENTS: Final = (
    *("p", "table", "array", "oasis:table", "ref-list", "body", "front", "back", "ack", "funding-group", "sec", "fn"),
    *("notes", "app", "abstract", "fig", "table-wrap", "supplementary-material", "sub-article", "contrib-group", "aff"),
    *("journal-meta", "article-categories", "history", "permissions", "kwd-group", "custom-meta-group"),
    *("custom-meta", "author-notes", "glossary", "def-list"),
)
_PARAGRAPH: Final = _ELEMENTS.index("p")
_LAST_TABLE: Final = _ELEMENTS.index("oasis:table")
_REFERENCES: Final = _ELEMENTS.index("ref-list")
_BODY: Final = _ELEMENTS.index("body")
_FRONT: Final = _ELEMENTS.index("front")
_CONTRIBUTORS: Final = _ELEMENTS.index("contrib-group")
_AFFILIATION: Final = _ELEMENTS.index("aff")
_TAG_LENGTHS: Final = [len(name) + 2 for name in _ELEMENTS]

# A pattern's index says what was found: start tags come first, then end tags, then these, then the cues.
_FIRST_END_TAG: Final = len(_ELEMENTS)
_COMMENT: Final = 2 * len(_ELEMENTS)
_CDATA: Final = _COMMENT + 1
_CREDIT_MARKUP: Final = _COMMENT + 2
_CREDIT_WORD: Final = _COMMENT + 3
_STRUCTURE: Final = (
    *[rf"<{name}[\s>]" for name in _ELEMENTS],
    *[f"</{name}>" for name in _ELEMENTS],
    "<!--",
    r"<!\[CDATA\[",
    rf"""(?i)<ack[\s>]|<funding-group[\s>]|<funding-statement|<support-group|-type=["'](?:{"|".join(CREDIT_TYPE_STEMS)})""",
    f"(?i){'|'.join(CREDIT_STEMS)}",
    f"<(?:{'|'.join(AWARD_TAGS)})",
    "<article-meta",  # for the title and the year
)

_SHORT_BYTES: Final = 160  # A paragraph this short may serve as a heading for those after it.
_TEXT_HOLDERS: Final = rb"p|title|label|meta-name|meta-value|corresp|term|td|th|entry"
_OPENING: Final = re.compile(rb".*<(?:%b|list-item|fn)(?:\s[^<>]*)?>" % _TEXT_HOLDERS, re.DOTALL)
_BLOCK_END: Final = re.compile(rb"</(?:%b)>|<(?:list|def-list)[\s>]" % _TEXT_HOLDERS)
_TAG: Final = re.compile(rb"<[^>]*>?")
_HIDES_ROWS: Final = re.compile(rb"<(?:table[\s>]|!|trans)")


@mypyc_attr(acyclic=True)
class _Span:
    """A stretch of the document's bytes."""

    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end


@mypyc_attr(acyclic=True)
class _OpenElement:
    """An element whose end tag is yet to come."""

    def __init__(self, kind: int, start: int, earlier_cuts: int) -> None:
        self.kind = kind
        self.start = start
        self.earlier_cuts = earlier_cuts


@lru_cache(maxsize=8)
def _patterns(scanner: Scanner) -> PatternSet:
    return PatternSet([*_STRUCTURE, *[pattern for cue in scanner.cues for pattern in as_in_markup(cue)]])


def prune(data: bytes, start: int, scanner: Scanner) -> tuple[bytes, bytes] | None:
    """The root element, which begins at `start`, with an empty paragraph for each cut; and the byline's markup.

    None when in doubt.
    """
    limits.check_tags(data)
    hits = _patterns(scanner).hits(data)
    cutter = _Cutter(data)
    cuts = None if hits is None else cutter.find_cuts(start, hits)
    if cuts is None:
        return None
    kept = []
    for cut in cuts:
        if cut.start > start:
            kept.append(data[start : cut.start])
        start = cut.end
    kept.append(data[start:])
    return b"<p/>".join(kept), b"".join([data[part.start : part.end] for part in cutter.byline])


class _Cutter:
    """Follows the tags in the order of the document, and decides on each element at its end."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._cuts: list[_Span] = []
        self._cues = [0]
        self._open: list[_OpenElement] = []
        self._last_start_tag = 0
        self._credit_depth: int | None = None  # While set, nothing is cut but references.
        self.byline: list[_Span] = []  # the authors and affiliations of the front matter
        self._in_front = True

    def find_cuts(self, root_start: int, hits: list[int]) -> list[_Span] | None:
        hidden_until, deepest = root_start, limits.MAX_NESTING
        for hit in hits:
            end, kind = hit >> INDEX_BITS, hit & INDEX_MASK
            if kind > _CREDIT_WORD:
                self._cues.append(end)
            elif end <= hidden_until:
                continue
            elif kind < _FIRST_END_TAG:
                self._last_start_tag = end - _TAG_LENGTHS[kind]
                self._open.append(_OpenElement(kind, self._last_start_tag, len(self._cuts)))
                if len(self._open) > deepest:
                    return None
            elif kind < _COMMENT:
                element = self._close(kind - _FIRST_END_TAG)
                if element is None:
                    return None
                if self._in_front:
                    self._note_byline(element, end)
                self._decide(element, end)
            elif kind <= _CDATA:
                hidden_until = self._data.find(b"-->" if kind == _COMMENT else b"]]>", end)
                if hidden_until < 0:
                    return None
            elif self._credit_depth is None and (kind == _CREDIT_MARKUP or _opens_credit(self._data, end)):
                self._start_credit(end)
        return None if self._open else self._cuts

    def _close(self, kind: int) -> _OpenElement | None:
        """None if the tags do not match."""
        while self._open:
            element = self._open.pop()
            if element.kind == kind:
                return element
            if not _is_empty_element(self._data, element.start):
                break
        return None

    def _note_byline(self, element: _OpenElement, end: int) -> None:
        if element.kind in (_CONTRIBUTORS, _AFFILIATION):
            while self.byline and self.byline[-1].start > element.start:
                self.byline.pop()
            self.byline.append(_Span(element.start, end))
        self._in_front = element.kind != _FRONT

    def _decide(self, element: _OpenElement, end: int) -> None:
        kind, start = element.kind, element.start
        if kind == _REFERENCES and self._last_start_tag == start:
            self._cuts.append(_Span(start, end))
        elif self._credit_depth is not None:
            if len(self._open) < self._credit_depth:
                self._credit_depth = None
                self._cues.append(end)
        elif self._cues[-1] <= start:
            if kind != _BODY and (kind != _PARAGRAPH or end - start > _SHORT_BYTES):
                self._forget_cuts_in(element)
                self._cuts.append(_Span(start, end))
        elif _is_table(kind):
            self._forget_cuts_in(element)
            self._cuts += _around_cued_rows(self._data, start, end, self._cues[bisect(self._cues, start) :])

    def _forget_cuts_in(self, element: _OpenElement) -> None:
        while len(self._cuts) > element.earlier_cuts:
            self._cuts.pop()

    def _start_credit(self, position: int) -> None:
        self._cues.append(position)
        if not any(_is_table(element.kind) for element in self._open):  # A cell rules only its row.
            depth = len(self._open)
            while depth and self._open[depth - 1].kind == _PARAGRAPH:
                depth -= 1
            self._credit_depth = depth


def _is_table(kind: int) -> bool:
    return _PARAGRAPH < kind <= _LAST_TABLE


def _around_cued_rows(data: bytes, start: int, end: int, cues: list[int]) -> list[_Span]:
    """A row is one block, so it stays whole. So does a table whose rows are not plain to see."""
    if _HIDES_ROWS.search(data, start + 1, end):
        return []
    cuts = []
    for cue in cues:
        if cue > start:
            row_start, row_end = data.rfind(b"<tr", start, cue), data.find(b"</tr>", cue, end)
            if row_start < 0 or row_end < 0:
                return []
            cuts.append(_Span(start, row_start))
            start = row_end + len(b"</tr>")
    return [*cuts, _Span(start, end)]


def _is_empty_element(data: bytes, start: int) -> bool:
    return data[data.find(b">", start) - 1] == ord("/")


def _opens_credit(data: bytes, position: int) -> bool:
    """Whether the word that ends here is in a heading, of any kind, for funding or acknowledgments."""
    opening = _OPENING.match(data, max(0, position - _SHORT_BYTES), position)
    if not opening:
        return False
    markup = _BLOCK_END.split(data[opening.end() : position + _SHORT_BYTES], 1)[0]
    text = tidy(html.unescape(_TAG.sub(b"", markup).decode(errors="ignore")))
    zone = zone_of_heading(text.replace("-", " ")) or zone_of_run_in_head(text)
    return zone is Zone.FUNDING or zone is Zone.ACKNOWLEDGMENTS
