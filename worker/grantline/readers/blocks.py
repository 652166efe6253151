"""Gathers running text into blocks and keeps track of their zone, for every format."""

import re
import unicodedata
from typing import Final

from grantline.article import Block, Zone
from grantline.readers import limits
from grantline.readers.headings import heads_a_table_of_grants, zone_of_heading, zone_of_run_in_head

# Stands where markup parted two texts. It becomes a space only where words would otherwise fuse.
GAP: Final = "\0"
_CELL_BORDER: Final = " | "
NO_BODY: Final = "the article has no body text, so grants named only there are missed"

_FUSING_GAP: Final = re.compile(r"\0(?<=[\w).,;:\]]\0)\0*(?=[\w(\[])")
_INVISIBLE: Final = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
# "2", "3,4", "[5–7]", "*", "b"; not the "th" of "7th" or the "o" of "No".
_NOTE_MARK: Final = re.compile(r"(?:\d{1,3}(?!\d)|[a-df-np-z](?![a-z])|[\s,;–*∗†‡§¶#()\[\]-]){0,40}")
_STATEMENT: Final = re.compile(r"\d{4}|\b(?:supported|funded|financed) (?:in part )?by\b", re.IGNORECASE)
CREDIT_ZONES: Final = (Zone.FUNDING, Zone.ACKNOWLEDGMENTS)  # which are read with or without a cue
_STATEMENT_ZONES: Final = (*CREDIT_ZONES, Zone.DISCLOSURE)
_LOWEST_LEVEL: Final = 10

_Outline = tuple[tuple[int, Zone], ...]
_Scope = tuple[Zone, _Outline]


def tidy(text: str) -> str:
    if GAP in text:
        text = _FUSING_GAP.sub(" ", text).replace(GAP, "")
    text = unicodedata.normalize("NFC", text.strip())  # macOS and some PDFs store an accent apart from its letter.
    if text.isprintable() and "  " not in text:  # The usual case: no line break, odd space or invisible character.
        return text
    for character in _INVISIBLE:
        if character in text:
            text = text.replace(character, "")
    return " ".join(text.split())


def is_note_mark(text: str) -> bool:
    """Whether raised or linked text only points to a footnote or a citation."""
    return _NOTE_MARK.fullmatch(text) is not None


class BlockWriter:
    """A heading rules until the next one, or until the section around it is left."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.parts: list[str] = []
        self.zone = Zone.BODY
        # The section's own zone at level 0, then the headings that are still open.
        self._outline: _Outline = ((0, Zone.BODY),)
        self._grant_columns = 0  # of the table of grants that is being read

    @property
    def scope(self) -> _Scope:
        return self.zone, self._outline

    @property
    def section_zone(self) -> Zone:
        """The zone that markup gives, whatever headings have said since."""
        return self._outline[0][1]

    def enter(self, zone: Zone | None) -> _Scope:
        """Opens a section, which without a zone inherits one. Pass the result to `leave`."""
        self.end_block()
        outer = self.scope
        if zone is Zone.FOOTNOTE and self.zone in _STATEMENT_ZONES:  # A note under "Funding" is about funding.
            zone = None
        self.zone = zone or self.zone
        self._outline = ((0, self.zone),)
        return outer

    def leave(self, outer: _Scope) -> None:
        self.end_block()
        self.zone, self._outline = outer
        self._grant_columns = 0

    def take_text(self) -> str:
        text = tidy("".join(self.parts))
        self.parts.clear()
        return text

    def end_block(self) -> None:
        if self.parts and (text := self.take_text()):
            self.add_block(text)

    def end_if_heading(self) -> bool:
        """At a line break: ends the block if all that it holds is a known heading."""
        is_heading = len(self.parts) < 12 and zone_of_heading(tidy("".join(self.parts))) is not None
        if is_heading:
            self.end_block()
        return is_heading

    def add_block(self, text: str) -> None:
        self._grant_columns = 0 if text else self._grant_columns
        if zone_of_heading(text):  # A paragraph that serves as a heading.
            self.add_heading(text)
        elif text:
            # In a marked-up reference, "Grant." is an author.
            head = None if self.section_zone is Zone.REFERENCES else zone_of_run_in_head(text)
            self._append(text, head if head in _STATEMENT_ZONES else self.zone)

    def add_row(self, cells: list[str]) -> None:
        """Cells are data, so "Funding" in one opens no zone for the rows below. Only a table of grants has one."""
        if self.zone is not Zone.REFERENCES and heads_a_table_of_grants(cells):
            self._grant_columns = len(cells)
        elif len(cells) == self._grant_columns and any(cells):
            self._append(
                _CELL_BORDER.join([cell for cell in cells if cell]),
                Zone.DISCLOSURE if self.zone is Zone.DISCLOSURE else Zone.FUNDING,
            )
        elif cells := [cell for cell in cells if cell]:
            head = zone_of_heading(cells[0]) if len(cells) == 2 else None
            self._append(_CELL_BORDER.join(cells), head if head in _STATEMENT_ZONES else self.zone)

    def add_heading(self, text: str, level: int = _LOWEST_LEVEL) -> None:
        self._grant_columns = 0
        known = zone_of_heading(text)
        zone = known or zone_of_run_in_head(text)
        above = tuple(entry for entry in self._outline if entry[0] < level)
        if zone is None or zone is Zone.BODY:
            # A known ordinary heading, such as "Appendix", is never part of a reference list.
            zone = Zone.BODY if zone and above[-1][1] is Zone.REFERENCES else above[-1][1]
        self.zone, self._outline = zone, (*above, (level, zone))
        if not known and _STATEMENT.search(text):
            self._append(text, self.zone)

    def _append(self, text: str, zone: Zone) -> None:
        self.blocks.append(Block(text, zone))
        if len(self.blocks) > limits.MAX_BLOCKS:
            raise limits.over_limit("paragraphs and table rows", limits.MAX_BLOCKS)
