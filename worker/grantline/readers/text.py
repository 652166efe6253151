"""Plain text, and the lines of a PDF once they are in reading order."""

import re
from collections.abc import Iterable, Iterator

from grantline.article import Article, Block, Metadata, Zone
from grantline.readers import limits
from grantline.readers.blocks import BlockWriter, tidy
from grantline.readers.headings import zone_of_heading, zone_of_run_in_head
from grantline.readers.typesetting import with_accents_attached, without_line_numbers

_PAGE_NUMBER = r"(?:(?i:page) +\d{1,4}(?: +of +\d{1,4})?|\d{1,4} +of +\d{1,4}|- *\d{1,4} *-)"
_PAGE_NUMBER_LINE = re.compile(_PAGE_NUMBER)
_AT_PAGE_EDGE = re.compile(r"\d{1,4}")
_SENTENCE_END = re.compile(r"(?<!\b[Nn]o)(?<!\b[Nn]os)[.!?。][\"”’)\]]?$")
_PAGE_BREAK = "\f"
_FEWEST_NUMBERED_LINES = 2


def read(data: bytes) -> Article:
    limits.check(max(map(data.count, (b"\n", b"\r", b"\f"))), limits.MAX_LINES, "lines")
    text = data.decode().replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")
    blocks = blocks_from_lines(_without_page_breaks(text))
    return Article("text", blocks, lambda: metadata_from_blocks(blocks))


def metadata_from_blocks(blocks: list[Block]) -> Metadata:
    """A short first line with more after it is taken for the title."""
    first = blocks[0].text if len(blocks) > 1 and blocks[0].zone is Zone.BODY else ""
    return Metadata(title=" ".join(first.split()) if len(first) < 300 else "")


def ends_sentence(line: str) -> bool:
    return _SENTENCE_END.search(line[-8:]) is not None


def blocks_from_lines(lines: Iterable[str]) -> list[Block]:
    """An empty line or a heading ends a block. Other line breaks stay, since a number may be broken at one."""
    writer = BlockWriter()
    paragraph: list[str] = []

    def end_paragraph() -> None:
        writer.add_block("\n".join(paragraph))
        paragraph.clear()

    for line in map(with_accents_attached, lines):
        # A wrapped sentence can leave "funding." or "references" alone on a line.
        may_be_heading = not line[:1].islower() and (not paragraph or ends_sentence(paragraph[-1]) or line[-1:] != ".")
        if not line:
            end_paragraph()
        elif line[0] == line[-1] == "|":  # a row of a Markdown table
            end_paragraph()
            writer.add_row([cell.strip() for cell in line[1:-1].split("|")])
        elif may_be_heading and zone_of_heading(line):
            end_paragraph()
            writer.add_heading(line)
        else:
            if may_be_heading and (not paragraph or ends_sentence(paragraph[-1])) and zone_of_run_in_head(line):
                end_paragraph()
            paragraph.append(line)
    end_paragraph()
    return writer.blocks


def _without_page_breaks(text: str) -> Iterator[str]:
    """Drops page numbers, and joins a sentence that a page break has cut."""
    last, blank, page_turned = "", False, False
    for line in _marked_lines(text):
        if line == _PAGE_BREAK:
            page_turned = True
        elif not line:
            blank = True
        else:
            if ends_sentence(last) if page_turned else blank:
                yield ""
            yield line
            last, blank, page_turned = line, False, False


def _marked_lines(text: str) -> Iterator[str]:
    pages = text.split(_PAGE_BREAK)
    for page in pages:
        lines = without_line_numbers([tidy(line) for line in page.strip().split("\n")], _FEWEST_NUMBERED_LINES)
        if len(pages) > 1 and lines[-2:-1] == [""] and _AT_PAGE_EDGE.fullmatch(lines[-1]):
            lines.pop()
        yield from (_PAGE_BREAK if _PAGE_NUMBER_LINE.fullmatch(line) else line for line in lines)
        yield _PAGE_BREAK
