"""Cuts from JATS, before it is parsed, the elements that hold no cue. That is most of an article.

One scan finds the cues and the tags of the elements below. An element stays if it holds a cue, or if it lies
in a section that gives a funding or an acknowledgments zone. What stays keeps its ancestors and their headings,
so the one walker gives it the same text and zone as in the whole document.
"""

import html
import re
from bisect import bisect
from functools import lru_cache

from grantline.article import Zone
from grantline.readers import limits
from grantline.readers.blocks import tidy
from grantline.readers.headings import CREDIT_STEMS, CREDIT_TYPE_STEMS, zone_of_heading, zone_of_run_in_head
from grantline.readers.scan import PatternSet, Scanner
from grantline.readers.xml.jats_awards import AWARD_TAGS
from grantline.readers.xml.markup_cues import as_in_markup

# Paragraphs and tables aside, each of these bounds the reach of a heading or is skipped by the walker.
_ELEMENTS = (
    *("p", "table", "array", "oasis:table", "ref-list", "body", "front", "back", "ack", "funding-group", "sec", "fn"),
    *("notes", "app", "abstract", "fig", "table-wrap", "supplementary-material", "sub-article", "contrib-group", "aff"),
    *("journal-meta", "article-categories", "history", "permissions", "kwd-group", "custom-meta-group"),
)
_PARAGRAPH, _LAST_TABLE, _REFERENCES, _BODY = map(_ELEMENTS.index, ("p", "oasis:table", "ref-list", "body"))
_TAG_LENGTHS = [len(name) + 2 for name in _ELEMENTS]

# A pattern's index says what was found: start tags come first, then end tags, then these, then the cues.
_FIRST_END_TAG = len(_ELEMENTS)
_COMMENT, _CDATA, _CREDIT_MARKUP, _CREDIT_WORD, _AWARD = range(2 * len(_ELEMENTS), 2 * len(_ELEMENTS) + 5)
_STRUCTURE = (
    *(rf"<{name}[\s>]" for name in _ELEMENTS),
    *(f"</{name}>" for name in _ELEMENTS),
    "<!--",
    r"<!\[CDATA\[",
    rf"""(?i)<ack[\s>]|<funding-group|<funding-statement|<support-group|-type=["'](?:{"|".join(CREDIT_TYPE_STEMS)})""",
    f"(?i){'|'.join(CREDIT_STEMS)}",
    f"<(?:{'|'.join(AWARD_TAGS)})",
)

_SHORT_BYTES = 160  # A paragraph this short may serve as a heading for those after it.
_OPENING = re.compile(rb".*<(?:p|title|label|meta-name|td|th|entry|list-item|fn)(?:\s[^<>]*)?>", re.DOTALL)
_BLOCK_END = re.compile(rb"</(?:p|title|label|meta-name|td|th|entry)>|<(?:list|def-list)[\s>]")
_TAG = re.compile(rb"<[^>]*>?")
_HIDES_ROWS = re.compile(rb"<(?:table[\s>]|!|trans)")

_Span = tuple[int, int]


@lru_cache(maxsize=8)
def _patterns(scanner: Scanner) -> PatternSet:
    return PatternSet([*_STRUCTURE, *(pattern for cue in scanner.cues for pattern in as_in_markup(cue))])


def prune(data: bytes, start: int, scanner: Scanner) -> bytes | None:
    """The root element, which begins at `start`, with an empty paragraph for each cut. None when in doubt."""
    limits.check_tags(data)
    found = _patterns(scanner).find(data)
    cuts = None if found is None else _find_cuts(data, start, found)
    if cuts is None:
        return None
    kept = []
    for cut_start, cut_end in cuts:
        if cut_start > start:
            kept.append(data[start:cut_start])
        start = cut_end
    kept.append(data[start:])
    return b"<p/>".join(kept)


def _find_cuts(data: bytes, root_start: int, found: list[tuple[int, int]]) -> list[_Span] | None:
    cuts: list[_Span] = []
    cues = [0]
    opened: list[tuple[int, int, int]] = []  # Element, its offset, and the number of cuts before it.
    last_start_tag = 0
    hidden_until = root_start
    credit_depth: int | None = None  # While set, nothing is cut but references.
    for end, kind in found:
        if kind > _CREDIT_WORD:
            cues.append(end)
        elif end <= hidden_until:
            continue
        elif kind < _FIRST_END_TAG:
            last_start_tag = end - _TAG_LENGTHS[kind]
            opened.append((kind, last_start_tag, len(cuts)))
            if len(opened) > limits.MAX_NESTING:
                return None
        elif kind < _COMMENT:
            element = kind - _FIRST_END_TAG
            while opened and opened[-1][0] != element and _is_empty_element(data, opened[-1][1]):
                opened.pop()
            if not opened:
                return None
            innermost, start, earlier_cuts = opened.pop()
            if innermost != element:
                return None
            if element == _REFERENCES and last_start_tag == start:
                cuts.append((start, end))
            elif credit_depth is not None:
                if len(opened) < credit_depth:
                    credit_depth = None
                    cues.append(end)
            elif cues[-1] <= start:
                if element != _BODY and (element != _PARAGRAPH or end - start > _SHORT_BYTES):
                    cuts[earlier_cuts:] = [(start, end)]
            elif _PARAGRAPH < element <= _LAST_TABLE:
                cuts[earlier_cuts:] = _around_cued_rows(data, start, end, cues[bisect(cues, start) :])
        elif kind <= _CDATA:
            hidden_until = data.find(b"-->" if kind == _COMMENT else b"]]>", end)
            if hidden_until < 0:
                return None
        elif credit_depth is None and (kind == _CREDIT_MARKUP or _opens_credit(data, end)):
            cues.append(end)
            if not any(_PARAGRAPH < element <= _LAST_TABLE for element, _, _ in opened):  # A cell rules only its row.
                credit_depth = len(opened)
                while credit_depth and opened[credit_depth - 1][0] == _PARAGRAPH:
                    credit_depth -= 1
    return None if opened else cuts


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
            cuts.append((start, row_start))
            start = row_end + len(b"</tr>")
    return [*cuts, (start, end)]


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
