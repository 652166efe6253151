"""A PDF's pages as lines, without running heads, page numbers and a manuscript's line numbers."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Any

from grantline.readers.typesetting import without_line_numbers

_MARGIN_SHARE = 0.12
_GUTTER_SHARE = 0.04
_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"(?:page )?\W*#\W*(?:(?:of|/) #)?")
_FEWEST_NUMBERED_LINES = 8
_LIGATURE = re.compile("[ﬀ-ﬄ]")


@dataclass(slots=True)
class Line:
    """A run of text on one baseline. Lengths are in points, from the page's lower left corner."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool


class Page:
    """The lines of one page, in the order in which the file draws them."""

    def __init__(self, extracted: dict[str, Any]) -> None:
        self._left, self._bottom, self._right, self._top = (edge or 0.0 for edge in extracted["box"])
        pieces = [Line(_LIGATURE.sub(_spelled_out, text), *place) for text, *place in extracted["pieces"]]
        self.lines = self._joined(_without_line_numbers(pieces))

    def in_margin(self, line: Line) -> bool:
        across, down = _MARGIN_SHARE * (self._right - self._left) / 2, _MARGIN_SHARE * (self._top - self._bottom)
        inside = self._bottom + down < line.baseline < self._top - down
        return not inside or line.right < self._left + across or line.left > self._right - across

    def in_head(self, line: Line) -> bool:
        return line.baseline >= self._top - _MARGIN_SHARE * (self._top - self._bottom)

    def _joined(self, pieces: list[Line]) -> list[Line]:
        """Wide gaps occur in tables and in justified text; only one at the page's middle parts two columns."""
        middle, slack = (self._left + self._right) / 2, _GUTTER_SHARE * (self._right - self._left)
        lines: list[Line] = []
        for piece in pieces:
            last = lines[-1] if lines else None
            follows = last and abs(last.baseline - piece.baseline) < 0.3 * piece.size and last.right <= piece.left
            if last and follows and not (last.right < middle < piece.left < middle + slack):
                last.text += f" {piece.text}"
                last.right = piece.right
                last.bold &= piece.bold
            else:
                lines.append(piece)
        return lines


def _spelled_out(ligature: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", ligature[0])


def without_furniture(pages: list[Page]) -> list[list[Line]]:
    """Furniture stands in a margin and comes back, but for its digits, at the same height on other pages."""

    def pattern(line: Line) -> tuple[str, int]:
        return _DIGITS.sub("#", line.text.lower()), round(line.baseline / 4)

    seen = Counter(key for page in pages for key in {pattern(line) for line in page.lines if page.in_margin(line)})

    def is_furniture(line: Line) -> bool:
        key = pattern(line)
        return seen[key] > 1 or (
            len(line.text) < 16 and not re.search(r"\d{5}", line.text) and bool(_PAGE_NUMBER.fullmatch(key[0]))
        )

    return [[line for line in page.lines if not (page.in_margin(line) and is_furniture(line))] for page in pages]


def _without_line_numbers(pieces: list[Line]) -> list[Line]:
    texts = without_line_numbers([piece.text for piece in pieces], _FEWEST_NUMBERED_LINES)
    for piece, text in zip(pieces, texts, strict=True):
        piece.text = text
    return [piece for piece in pieces if piece.text]
