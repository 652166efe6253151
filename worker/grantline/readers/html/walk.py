"""A page's body → blocks."""

import re
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from grantline.article import Block, Zone
from grantline.readers import limits
from grantline.readers.blocks import GAP, BlockWriter, is_note_mark, tidy
from grantline.readers.headings import CREDIT_CUES
from grantline.readers.html import landmarks
from grantline.readers.scan import Scanner

_NEVER_TEXT: Final = landmarks.tags(
    "script style noscript template nav select textarea svg math iframe object canvas video img"
)
_STYLES: Final = landmarks.tags("b i u s em strong span font small big sub tt code abbr mark nobr wbr ins var")
_PARAGRAPHS: Final = landmarks.tags("p li dd dt pre hr summary caption figcaption legend address")
_CONTAINERS: Final = landmarks.tags(
    "div section article main aside header footer ul ol dl table thead tbody tfoot td th figure blockquote details "
    "form fieldset center"
)
_ARTICLE_PARTS: Final = landmarks.tags("article main section blockquote figure")
_HEADING_LEVELS: Final = {f"h{level}": level for level in range(1, 7)}
_BLOCKS: Final = {*_PARAGRAPHS, *_CONTAINERS, *_HEADING_LEVELS, "tr"}
_LONGEST_CELL: Final = 1_000
_LONGEST_REFERENCE: Final = 2_000
_REFERENCES: Final = Zone.REFERENCES
_YEAR: Final = re.compile(r"19\d\d|20\d\d")
_CREDITS: Final = Scanner((*CREDIT_CUES, r"(?i)supported (by|in)"))

# A node gives its tag's number at half the cost of its name.
_TAG_BY_NUMBER: Final = {
    LexborHTMLParser("").create_node(tag).tag_id: tag for tag in (*_NEVER_TEXT, *_STYLES, *_BLOCKS, "a", "sup", "br")
}


def read_body(body: LexborNode) -> list[Block]:
    walker = _Walker()
    walker.walk(body.first_child, 0, in_line=False)
    walker.writer.end_block()
    return walker.writer.blocks


class _Walker:
    """Walks a page's nodes into a `BlockWriter`. It asks a node little, since asking is most of the cost."""

    def __init__(self) -> None:
        self.writer = BlockWriter()
        self._open_articles = 0

    def walk(self, node: LexborNode | None, depth: int, in_line: bool) -> None:
        """A node and those after it. `in_line`: inside a cell or a heading, where paragraphs do not end the block."""
        if depth > limits.MAX_NESTING:
            raise limits.over_limit("levels of nesting", limits.MAX_NESTING)
        parts = self.writer.parts
        span_before: str | None = None  # its names
        while node is not None:
            span: str | None = None
            if (text := node.text_content) is not None:
                if parts or not text.isspace():  # Most text only indents the markup between blocks.
                    parts.append(text)
            elif _is_only_a_gap(node, tag := _TAG_BY_NUMBER.get(node.tag_id, "")):
                self._add_gap()
            elif tag or node.is_element_node:
                names = landmarks.names_of(node)
                landmark = landmarks.landmark_of(names)
                span = names if tag == "span" else None
                if landmarks.is_furniture(node, tag, landmark, self._open_articles > 0):
                    self._add_gap()
                else:
                    # Neighbouring spans with names of their own are fields, which a style sheet sets apart.
                    if span and span_before is not None and span != span_before:
                        self._add_gap()
                    self._add_element(node, tag, landmark.zone, depth + 1, in_line)
            node, span_before = node.next, span

    def _add_element(self, node: LexborNode, tag: str, zone: Zone | None, depth: int, in_line: bool) -> None:
        parts = self.writer.parts
        if tag in _BLOCKS and not in_line:
            self.writer.end_block()
            self._add_block(node, tag, zone, depth)
        elif tag in _BLOCKS:
            parts.append(" ")
            self.walk(node.first_child, depth, in_line)
            parts.append(" ")
        elif tag in _STYLES or (tag == "sup" and not node.text().isdigit()):
            self.walk(node.first_child, depth, in_line)
        elif tag == "br":
            if in_line or not self.writer.end_if_heading():
                parts.append(" ")
        else:
            self._add_gap()
            self.walk(node.first_child, depth, in_line)
            self._add_gap()

    def _add_gap(self) -> None:
        if self.writer.parts:
            self.writer.parts.append(GAP)

    def _line(self, node: LexborNode, depth: int) -> str:
        self.walk(node.first_child, depth, in_line=True)
        return self.writer.take_text()

    def _add_block(self, node: LexborNode, tag: str, zone: Zone | None, depth: int) -> None:
        writer = self.writer
        if tag in _HEADING_LEVELS:
            writer.add_heading(self._line(node, depth), _HEADING_LEVELS[tag])
        elif tag == "tr" and not _lays_out_the_page(node):
            writer.add_row([self._line(cell, depth + 1) for cell in node.iter() if cell.tag in ("td", "th")])
        elif writer.zone is _REFERENCES and (reference := self._as_reference(node, tag, zone)):
            writer.add_row([reference])
        else:
            blocks_before = len(writer.blocks)
            outer = writer.enter(zone) if zone is not None else writer.scope
            is_article = tag in _ARTICLE_PARTS
            self._open_articles += is_article
            self.walk(node.first_child, depth, in_line=False)
            self._open_articles -= is_article
            writer.end_block()
            # A wrapper round a heading alone does not end the heading's reach.
            if zone is not None or (tag in _CONTAINERS and len(writer.blocks) > blocks_before):
                writer.leave(outer)

    def _as_reference(self, node: LexborNode, tag: str, zone: Zone | None) -> str | None:
        """Half of a page's nodes are in its references, so one is walked only if it could be a note on funding.

        A reference is an item of a list or, where the markup says that these are references, anything with a year.
        """
        if tag != "li" and (self.writer.section_zone is not _REFERENCES or zone is not None):
            return None
        text = node.text(separator=" ", skip_empty=True)
        if len(text) > _LONGEST_REFERENCE:
            return None
        if tag != "li" and (not _YEAR.search(text) or landmarks.may_hold_a_section(node)):
            return None
        text = tidy(text)
        return None if _CREDITS.matches(text + ".") else text


def _is_only_a_gap(node: LexborNode, tag: str) -> bool:
    """Whatever its names are: it has no text to read, or is a footnote mark."""
    if tag in ("sup", "a"):
        return bool(text := node.text()) and is_note_mark(text)
    return tag in _NEVER_TEXT


def _lays_out_the_page(row: LexborNode) -> bool:
    return row.css_first("table, h1, h2, h3, h4") is not None or any(
        len(cell.text()) > _LONGEST_CELL for cell in row.iter()
    )
