"""Cuts from JATS, before it is parsed, the elements that hold no cue. That is most of an article.

The markup is known to be well-formed, so a cut hides no fault. One scan finds the cues and the tags of the elements
below. What holds a cue stays, with its ancestors and all that could be their headings, so the one walker gives it the
same text and zone as in the whole document. Each cut leaves a stub. Where the walker meets one in a place that is read
whatever it says, such as the acknowledgments, it has the cut part parsed after all.
"""

import re
from bisect import bisect
from functools import lru_cache
from typing import Final

from mypy_extensions import mypyc_attr

from grantline.readers.headings import CREDIT_CUES, CREDIT_TYPE_STEMS
from grantline.readers.scan import INDEX_BITS, INDEX_MASK, PatternSet, Scanner
from grantline.readers.xml.jats.awards import AWARD_TAGS
from grantline.readers.xml.jats.flattening import SEAMS, flatten, is_seam
from grantline.readers.xml.jats.markup_cues import ODDITIES, as_in_markup
from grantline.readers.xml.jats.reader import BLOCKS, STUB
from grantline.readers.xml.parse import Element, find_root, parse_well_formed

# Paragraphs and tables aside, each of these bounds the reach of a heading. From `journal-meta` on they are never read.
_ELEMENTS: Final = (
    *("p", "table", "array", "oasis:table", "ref-list", "body", "front", "back", "ack", "funding-group", "sec", "fn"),
    *("notes", "app", "abstract", "fig", "table-wrap", "supplementary-material", "sub-article", "contrib-group", "aff"),
    *("custom-meta-group", "custom-meta", "author-notes", "glossary", "def-list"),
    *("journal-meta", "article-categories", "history", "permissions", "kwd-group"),
)
_PARAGRAPH: Final = _ELEMENTS.index("p")
_LAST_TABLE: Final = _ELEMENTS.index("oasis:table")
_BODY: Final = _ELEMENTS.index("body")
_FRONT: Final = _ELEMENTS.index("front")
_CONTRIBUTORS: Final = _ELEMENTS.index("contrib-group")
_AFFILIATION: Final = _ELEMENTS.index("aff")
_FIRST_UNREAD: Final = _ELEMENTS.index("journal-meta")
_TAG_LENGTHS: Final = [len(name) + 2 for name in _ELEMENTS]

# A pattern's index says what was found: start tags come first, then end tags, then seams, then the cues.
_FIRST_END_TAG: Final = len(_ELEMENTS)
_FIRST_SEAM: Final = 2 * len(_ELEMENTS)
_FIRST_CUE: Final = _FIRST_SEAM + len(SEAMS)
_PATTERNS: Final = (
    *[rf"<{name}[\s>]" for name in _ELEMENTS],
    *[f"</{name}>" for name in _ELEMENTS],
    *SEAMS,
    *ODDITIES,
    r"<ack[\s>]|<funding-group|<funding-statement|<support-group",
    rf"""(?i)-type\s*=\s*["'](?:{"|".join(CREDIT_TYPE_STEMS)})""",
    f"<(?:{'|'.join(AWARD_TAGS)})",
    "<article-meta",  # for the title and the year
)

# A paragraph that could serve as a heading would set the zone of those after it. No heading has one of these words,
# and none can follow in a paragraph that holds no other block.
_PROSE: Final = re.compile(
    (
        r"<p[^>]*+>(?>[^< 的]++|<xref[^>]*+>[^<]*+</xref>|</?sup\b[^>]*+>|[^<])*?"
        r"(?: (?:a|an|as|at|be|in|is|it|we|are|has|was|from|that|were|with|que|der|die|в) |的)"
        rf"(?>[^<]++|<disp-formula[^>]*+>\s*+<label|<(?!(?:{'|'.join(BLOCKS)})[\s/>]))*+\Z"
    ).encode()
)
_HIDES_ROWS: Final = re.compile(rb"<(?:table[\s>]|trans)")
_FIRST_REFERENCE: Final = re.compile(rb"<ref[\s>]")
_LONG_LIST_BYTES: Final = 10_000
_MOST_LISTS: Final = 8
_STUB: Final = f'<{STUB} n="%d"/>'.encode()


class CutTooMuch(Exception):
    """A part that is needed cannot be parsed on its own, so the whole document must be."""


@mypyc_attr(acyclic=True)
class _Span:
    """An element in the document's bytes, or some rows of a table."""

    def __init__(self, kind: int, start: int, end: int) -> None:
        self.kind = kind
        self.start = start
        self.end = end


@mypyc_attr(acyclic=True)
class _OpenElement:
    """An element whose end tag is yet to come."""

    def __init__(self, kind: int, start: int, earlier_cuts: int) -> None:
        self.kind = kind
        self.start = start
        self.earlier_cuts = earlier_cuts


class Pruned:
    """A document less its cuts."""

    def __init__(self, data: bytes, cuts: list[_Span], byline: list[_Span]) -> None:
        self._data, self._cuts = data, cuts
        self._root_tag = data[: data.find(b">") + 1]
        self._root_name = find_root(self._root_tag)[1]
        self.byline = b"".join([data[part.start : part.end] for part in byline])
        kept, start = [], 0
        for number, cut in enumerate(cuts):
            kept.append(data[start : cut.start])
            kept.append(_STUB % number if cut.kind < _FIRST_UNREAD else b"<history/>")
            start = cut.end
        kept.append(data[start:])
        self.markup = b"".join(kept)

    def restore(self, stub: Element) -> Element:
        """What a stub stands for, inside a copy of the root, which declares the namespaces."""
        cut = self._cuts[int(stub.get("n", ""))]
        root = parse_well_formed(self._root_tag + self._data[cut.start : cut.end] + f"</{self._root_name}>".encode())
        if root is None:
            raise CutTooMuch
        return root


@lru_cache(maxsize=8)
def _patterns(scanner: Scanner) -> PatternSet:
    cues = [pattern for cue in (*scanner.cues, *CREDIT_CUES) for pattern in as_in_markup(cue)]
    return PatternSet([*_PATTERNS, *dict.fromkeys(cues)])


def without_references(data: bytes) -> bytes:
    """They are a third of an article, and are never searched for grants. The main list is the last long one."""
    closing = data.rfind(b"</ref-list>")
    for _ in range(_MOST_LISTS):
        opening = data.rfind(b"<ref-list", 0, max(closing, 0))
        if opening < 0:
            break
        first, last = _FIRST_REFERENCE.search(data, opening, closing), data.rfind(b"</ref>", opening, closing)
        # Half a comment must not be left behind.
        if first and last > 0 and b"<!" not in data[opening : first.start()] and b"-->" not in data[last:closing]:
            data = data[: first.start()] + data[last + len(b"</ref>") :]
        if closing - opening >= _LONG_LIST_BYTES:
            break
        closing = data.rfind(b"</ref-list>", 0, opening)
    return data


def prune(markup: bytes, scanner: Scanner) -> Pruned | None:
    """`markup` is well-formed, and starts at the root element. None when in doubt."""
    data = flatten(markup)
    if data is None:
        return None
    hits, cutter = _patterns(scanner).hits(data), _Cutter(data)
    if hits is None or not cutter.follow(hits):
        return None
    cuts = [cut for cut in cutter.cuts if cut.kind != _PARAGRAPH or _PROSE.match(data, cut.start, cut.end)]
    return Pruned(data, cuts, cutter.byline)


class _Cutter:
    """Follows the tags in the order of the document, and decides on each element at its end."""

    def __init__(self, data: bytes) -> None:
        self.cuts: list[_Span] = []
        self.byline: list[_Span] = []  # the authors and affiliations of the front matter
        self._data = data
        self._cues = [0]
        self._open: list[_OpenElement] = []
        self._last_start_tag = 0
        self._in_front = True

    def follow(self, hits: list[int]) -> bool:
        """False if the tags do not match, as when one is written `</p >`."""
        for hit in hits:
            end, kind = hit >> INDEX_BITS, hit & INDEX_MASK
            if kind < _FIRST_END_TAG:
                self._last_start_tag = end - _TAG_LENGTHS[kind]
                self._open.append(_OpenElement(kind, self._last_start_tag, len(self.cuts)))
            elif kind < _FIRST_SEAM:
                element = self._close(kind - _FIRST_END_TAG)
                if element is None:
                    return False
                if self._in_front:
                    self._note_byline(element, end)
                self._decide(element, end)
            elif kind >= _FIRST_CUE or is_seam(self._data, end, at_start=kind == _FIRST_SEAM):
                self._cues.append(end)
        return not self._open

    def _close(self, kind: int) -> _OpenElement | None:
        while self._open:
            element = self._open.pop()
            is_empty = element.kind != kind and self._data[self._data.find(b">", element.start) - 1] == ord("/")
            if not is_empty:
                return element if element.kind == kind else None
        return None

    def _note_byline(self, element: _OpenElement, end: int) -> None:
        if element.kind in (_CONTRIBUTORS, _AFFILIATION):
            while self.byline and self.byline[-1].start > element.start:
                self.byline.pop()
            self.byline.append(_Span(element.kind, element.start, end))
        self._in_front = element.kind != _FRONT

    def _decide(self, element: _OpenElement, end: int) -> None:
        kind, start, cues = element.kind, element.start, self._cues
        if cues[-1] <= start:
            if kind != _BODY and (kind != _PARAGRAPH or self._last_start_tag == start):
                del self.cuts[element.earlier_cuts :]
                self.cuts.append(_Span(kind, start, end))
        elif _PARAGRAPH < kind <= _LAST_TABLE:
            del self.cuts[element.earlier_cuts :]
            self.cuts += _around_cued_rows(self._data, _Span(kind, start, end), cues[bisect(cues, start) :])


def _around_cued_rows(data: bytes, table: _Span, cues: list[int]) -> list[_Span]:
    """A row is one block, so it stays whole. So does a table with a cue in its head, or with rows not plain to see."""
    start, end = table.start, table.end
    if cues[0] < max(data.find(b"</tr>", start, end), data.find(b"</thead>", start, end)):
        return []
    if _HIDES_ROWS.search(data, start + 1, end):
        return []
    cuts = []
    for cue in cues:
        if cue > start:
            row_start, row_end = data.rfind(b"<tr", start, cue), data.find(b"</tr>", cue - 1, end)
            if row_start < 0 or row_end < 0:
                return []
            cuts.append(_Span(table.kind, start, row_start))
            start = row_end + len(b"</tr>")
    return [*cuts, _Span(table.kind, start, end)]
