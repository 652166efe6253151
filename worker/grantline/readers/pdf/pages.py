"""A PDF's pages as lines, without running heads, page numbers and a manuscript's line numbers."""

import re
import unicodedata
from collections import Counter
from typing import Any, Final

from grantline.readers.typesetting import without_line_numbers

_MARGIN_SHARE: Final = 0.12
_GUTTER_SHARE: Final = 0.04
_DIGITS: Final = re.compile(r"\d+")
_PAGE_NUMBER: Final = re.compile(r"(?:page )?\W*#\W*(?:(?:of|/) #)?")
_FEWEST_NUMBERED_LINES: Final = 8
_LIGATURE: Final = re.compile("[ﬀ-ﬄ]")


class Line:
    """A run of text on one baseline. Lengths are in points, from the page's lower left corner."""

    def __init__(self, text: str, left: float, right: float, baseline: float, size: float, bold: bool) -> None:
        self.text = text
        self.left = left
        self.right = right
        self.baseline = baseline
        self.size = size
        self.bold = bold


class Page:
    """The lines of one page, in the order in which the file draws them."""

    def __init__(self, extracted: dict[str, Any]) -> None:
        self._left, self._bottom, self._right, self._top = [float(edge or 0) for edge in extracted["box"]]
        pieces = [Line(_without_ligatures(text), *place) for text, *place in extracted["pieces"]]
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


def _without_ligatures(text: str) -> str:
    return text if text.isascii() else _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def without_furniture(pages: list[Page]) -> list[list[Line]]:
    """Furniture stands in a margin and comes back, but for its digits, at the same height on other pages."""

    margins = [{line: _pattern(line) for line in page.lines if page.in_margin(line)} for page in pages]
    seen = Counter([pattern for margin in margins for pattern in set(margin.values())])
    furniture = {
        line
        for margin in margins
        for line, pattern in margin.items()
        if seen[pattern] > 1 or _is_page_number(line.text, pattern[0])
    }
    return [[line for line in page.lines if line not in furniture] for page in pages]


def _pattern(line: Line) -> tuple[str, int]:
    return _DIGITS.sub("#", line.text.lower()), round(line.baseline / 4)


def _is_page_number(text: str, pattern: str) -> bool:
    return len(text) < 16 and _PAGE_NUMBER.fullmatch(pattern) is not None and not re.search(r"\d{5}", text)


def _without_line_numbers(pieces: list[Line]) -> list[Line]:
    texts = without_line_numbers([piece.text for piece in pieces], _FEWEST_NUMBERED_LINES)
    for piece, text in zip(pieces, texts, strict=True):
        piece.text = text
    return [piece for piece in pieces if piece.text]
