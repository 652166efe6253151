"""A page's body → blocks."""

from typing import Final

from selectolax.lexbor import LexborNode

from grantline.article import Block, Zone
from grantline.readers import limits
from grantline.readers.blocks import GAP, BlockWriter, is_note_mark
from grantline.readers.headings import CREDIT_CUES
from grantline.readers.html import landmarks
from grantline.readers.scan import Scanner

_STYLES: Final = landmarks.tags("b i u s em strong span font small big sub tt code abbr mark nobr wbr ins var")
_PARAGRAPHS: Final = landmarks.tags("p li dd dt pre hr summary caption figcaption legend address")
_CONTAINERS: Final = landmarks.tags(
    "div section article main aside header footer ul ol dl table thead tbody tfoot td th figure blockquote details "
    "form fieldset center"
)
_HEADING_LEVELS: Final = {f"h{level}": level for level in range(1, 7)}
_BLOCKS: Final = {*_PARAGRAPHS, *_CONTAINERS, *_HEADING_LEVELS, "tr"}
_LONGEST_CELL: Final = 1_000
_LONGEST_REFERENCE: Final = 2_000
_CREDITS: Final = Scanner(CREDIT_CUES)


def read_blocks(body: LexborNode) -> list[Block]:
    walker = _Walker()
    walker.walk(body, 0, in_line=False)
    walker.writer.end_block()
    return walker.writer.blocks


class _Walker:
    """Walks a page's nodes into a `BlockWriter`."""

    def __init__(self) -> None:
        self.writer = BlockWriter()
        self._open_articles = 0

    def walk(self, parent: LexborNode, depth: int, in_line: bool) -> None:
        """`in_line`: inside a cell or a heading, where paragraphs do not end the block."""
        if depth > limits.MAX_NESTING:
            raise limits.over_limit("levels of nesting", limits.MAX_NESTING)
        parts = self.writer.parts
        add = parts.append
        for node in parent.iter(include_text=True):
            if (text := node.text_content) is not None:
                if parts or not text.isspace():  # Most text only indents the markup between blocks.
                    add(text)
                continue
            if not node.is_element_node:
                continue
            tag, names = node.tag or "", landmarks.names_of(node)
            if landmarks.is_furniture(node, tag, names, self._open_articles > 0):
                if parts:
                    add(GAP)
            elif tag in ("sup", "a") and is_note_mark(node.text()) and node.first_child:
                add(GAP)
            elif tag in _STYLES or (tag == "sup" and not node.text().isdigit()):
                # Neighbouring spans with names of their own are fields, which a style sheet sets apart.
                if names and (previous := node.prev) and previous.tag == tag == "span":
                    add(GAP if landmarks.names_of(previous) != names else "")
                self.walk(node, depth + 1, in_line)
            elif tag == "br":
                self._break_line(in_line)
            elif tag in _BLOCKS and not in_line:
                self.writer.end_block()
                self._add_block(node, tag, names, depth + 1)
            else:
                border = " " if tag in _BLOCKS else GAP
                add(border)
                self.walk(node, depth + 1, in_line)
                add(border)

    def _break_line(self, in_line: bool) -> None:
        if in_line or not self.writer.end_if_heading():
            self.writer.parts.append(" ")

    def _line(self, node: LexborNode, depth: int) -> str:
        self.walk(node, depth, in_line=True)
        return self.writer.take_text()

    def _add_block(self, node: LexborNode, tag: str, names: str, depth: int) -> None:
        writer = self.writer
        if tag in _HEADING_LEVELS:
            writer.add_heading(self._line(node, depth), _HEADING_LEVELS[tag])
        elif tag == "tr" and not _lays_out_the_page(node):
            writer.add_row([self._line(cell, depth + 1) for cell in node.iter() if cell.tag in ("td", "th")])
        elif tag == "li" and writer.zone is Zone.REFERENCES and (reference := _as_reference(node)):
            writer.add_row([reference])
        else:
            zone = landmarks.zone_of(names)
            blocks_before = len(writer.blocks)
            outer = writer.enter(zone) if zone else writer.scope
            is_article = tag in ("article", "main", "section", "blockquote", "figure")
            self._open_articles += is_article
            self.walk(node, depth, in_line=False)
            self._open_articles -= is_article
            writer.end_block()
            # A wrapper round a heading alone does not end the heading's reach.
            if zone or (tag in _CONTAINERS and len(writer.blocks) > blocks_before):
                writer.leave(outer)


def _as_reference(item: LexborNode) -> str | None:
    """Half of a page's nodes are in its references, so an item is walked only if it could be a note on funding."""
    text = " ".join(item.text(separator=" ").split())
    return text if len(text) < _LONGEST_REFERENCE and not _CREDITS.matches(text + ".") else None


def _lays_out_the_page(row: LexborNode) -> bool:
    return row.css_first("table, h1, h2, h3, h4") is not None or any(
        len(cell.text()) > _LONGEST_CELL for cell in row.iter()
    )
