"""A Word document → an Article."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grantline.article import Article, Zone
from grantline.readers.blocks import GAP, NO_BODY, BlockWriter, is_note_mark, tidy
from grantline.readers.docx.package import read_parts
from grantline.readers.docx.visibility import HiddenText, attribute, is_removed, shown_margins, switch
from grantline.readers.text import metadata_from_blocks
from grantline.readers.xml.parse import Element, first_child, local_name

# Deleted and moved text; the copy of a text box kept for old versions of Word; properties; formulas.
_SKIPPED = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "oMath"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOTE_REFERENCES = ("footnoteReference", "endnoteReference")
_HEADING_STYLE = re.compile(r"(?:heading|berschrift|titre|t.?tulo|titolo|kop) ?([1-9])", re.IGNORECASE)
_LONGEST_BOLD_HEADING = 80


class _Paragraph(NamedTuple):
    """A paragraph's text, and its level if it is a heading."""

    text: str
    level: int | None = None


_Row = list[str]


def read(content: bytes) -> Article:
    warnings: list[str] = []
    parts = read_parts(content, warnings)
    walker, writer = _Walker(HiddenText(parts.get("styles"))), BlockWriter()
    _write(walker.walk(parts["document"]), Zone.BODY, writer)
    if not writer.blocks:
        warnings.append(NO_BODY)
    for root in [*_shown_notes(parts, walker.notes), *shown_margins(parts)]:
        _write(walker.walk(root), Zone.FOOTNOTE, writer)
    return Article("docx", writer.blocks, lambda: metadata_from_blocks(writer.blocks), warnings=warnings)


def _write(found: Iterator[_Paragraph | _Row], zone: Zone, writer: BlockWriter) -> None:
    writer.enter(Zone.BODY)  # Or a note would inherit the zone of the last heading.
    writer.enter(zone)
    for each in found:
        if isinstance(each, list):
            writer.add_row(each)
        elif each.level:
            writer.add_heading(each.text, each.level)
        else:
            writer.add_block(each.text)


def _shown_notes(parts: dict[str, Element], shown: set[tuple[str, str | None]]) -> Iterator[Element]:
    """A note is hidden or deleted with its mark."""
    for kind in ("footnote", "endnote"):
        reference = f"{kind}Reference"
        marked = {attribute(each, "id") for each in parts["document"].iter(f"{{*}}{reference}")}
        for note in parts.get(f"{kind}s", ()):
            if attribute(note, "id") not in marked or (reference, attribute(note, "id")) in shown:
                yield note


class _Walker:
    """Walks the parts of one document, and remembers the notes whose marks are shown."""

    def __init__(self, hidden: HiddenText) -> None:
        self._hidden = hidden
        self.notes: set[tuple[str, str | None]] = set()

    def walk(self, parent: Element) -> Iterator[_Paragraph | _Row]:
        pieces: list[str] = []
        boxes: list[Element] = []
        for element in _paragraphs_and_rows(parent):
            is_row = local_name(element.tag) == "tr"
            if not is_row:
                style = attribute(element.find("{*}pPr/{*}pStyle"), "val")
                pieces += self._pieces(element, style, boxes)
                if self._runs_on(element.find("{*}pPr/{*}rPr"), style):
                    continue
            if text := tidy("".join(pieces)):
                yield _Paragraph(text, None if is_row else _heading_level(element, style, text))
            pieces.clear()
            while boxes:
                yield from self.walk(boxes.pop(0))
            if is_row:
                yield [self._cell(cell) for cell in element if not is_removed(first_child(cell, "{*}tcPr"))]
        yield _Paragraph(tidy("".join(pieces)))
        for box in boxes:
            yield from self.walk(box)

    def _runs_on(self, mark: Element | None, style: str | None) -> bool:
        """Without its mark a paragraph is one with the next. `specVanish` only puts a heading on its text's line."""
        return is_removed(mark) or (self._hidden.includes(mark, style) and not switch(mark, "{*}specVanish"))

    def _cell(self, cell: Element) -> str:
        texts = (text for each in self.walk(cell) for text in (each if isinstance(each, list) else [each.text]))
        return " ".join(filter(None, texts))

    def _pieces(self, parent: Element, style: str | None, boxes: list[Element]) -> Iterator[str]:
        for element in parent:
            name = local_name(element.tag)
            if name == "t":
                is_raised = attribute(parent.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
                yield GAP if is_raised and is_note_mark(element.text or "") else element.text or ""
            elif name in _CHARACTERS:
                yield _CHARACTERS[name]
            elif name in _NOTE_REFERENCES:
                self.notes.add((name, attribute(element, "id")))
                yield GAP
            elif name == "txbxContent":
                boxes.append(element)
            elif name not in _SKIPPED and not (
                name == "r" and self._hidden.includes(first_child(element, "{*}rPr"), style)
            ):
                yield from self._pieces(element, style, boxes)


def _paragraphs_and_rows(parent: Element) -> Iterator[Element]:
    for element in parent:
        name = local_name(element.tag)
        if name in ("p", "tr"):
            if name == "p" or not is_removed(first_child(element, "{*}trPr")):
                yield element
        elif name not in _SKIPPED:
            yield from _paragraphs_and_rows(element)


def _heading_level(paragraph: Element, style: str | None, text: str) -> int | None:
    if numbered := _HEADING_STYLE.search(style or ""):
        return int(numbered[1])
    if len(text) > _LONGEST_BOLD_HEADING or any(map(str.isdigit, text[4:])):
        return None
    # Most authors make a heading by hand, in bold.
    runs = [run for run in paragraph.iterfind("{*}r") if run.findtext("{*}t", "").strip()]
    return 1 if runs and all(switch(run, "{*}rPr/{*}b") for run in runs) else None
