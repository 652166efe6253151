"""Lines → paragraphs, followed across columns and pages, and → blocks."""

import re
from collections import Counter
from typing import Final

from grantline.article import Block, Zone
from grantline.readers.blocks import BlockWriter, tidy
from grantline.readers.headings import zone_of_heading, zone_of_run_in_head
from grantline.readers.pdf.pages import Line
from grantline.readers.text import ends_sentence

_SIZE_TOLERANCE: Final = 0.35
_OPEN_PARAGRAPHS: Final = 3  # Some files draw their columns in turns, a line of each.
_FURTHEST_CONTINUATION: Final = 60
_LONGEST_HEADING: Final = 80
_CAPTION: Final = re.compile(r"(?:Fig(?:ure|\.)?|Table|FIG(?:URE|\.)?|TABLE) ?S?\d+")
# What only looks like a heading, when a sentence leaves it alone on a line.
_LAST_WORDS: Final = re.compile(r".*[.,)]|Grants?|Funds|Support")
# Each starts with the break itself, so that the search skips all else.
_BROKEN_WORD: Final = re.compile(r"-\n(?<=[^\W\dA-Z]{2}-\n)(?=[^\W\dA-Z]{2})")
_BROKEN_NUMBER: Final = re.compile(r"\n(?:(?<=\w[-‐‑–/_]\n)(?!(?:and|or)\b)|(?=[-‐‑/_]\w))")


class _Paragraph:
    """Lines that read on from one another."""

    def __init__(self, lines: list[Line], page: int, is_heading: bool) -> None:
        self.lines = lines
        self.page = page
        self.is_heading = is_heading

    @property
    def size(self) -> float:
        return self.lines[-1].size

    @property
    def text(self) -> str:
        text = "\n".join([line.text for line in self.lines])
        return tidy(_BROKEN_NUMBER.sub("", _BROKEN_WORD.sub("", text)))


def read_blocks(pages: list[list[Line]]) -> list[Block]:
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0.0)
    paragraphs = [each for number, lines in enumerate(pages) for each in _paragraphs(lines, number, body_size)]
    return _zoned(_rejoined(paragraphs), body_size)


def _same_size(one: float, other: float) -> bool:
    return abs(one - other) <= _SIZE_TOLERANCE


def _paragraphs(lines: list[Line], page: int, body_size: float) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    for line in lines:
        above = _paragraph_above(line, paragraphs)
        is_heading = _is_heading(line, body_size, above)
        if above and not is_heading and not above.is_heading and not _starts_paragraph(line, above.lines[-1]):
            above.lines.append(line)
        else:
            paragraphs.append(_Paragraph([line], page, is_heading))
    return paragraphs


def _paragraph_above(line: Line, paragraphs: list[_Paragraph]) -> _Paragraph | None:
    for paragraph in reversed(paragraphs[-_OPEN_PARAGRAPHS:]):
        if _lies_under(line, paragraph.lines[-1]):
            return paragraph
    return None


def _lies_under(line: Line, above: Line) -> bool:
    return 0 < above.baseline - line.baseline < 2.6 * line.size and line.left < above.right and above.left < line.right


def _runs_on(paragraph: _Paragraph, line: Line) -> bool:
    last = paragraph.lines[-1]
    same_font = _same_size(last.size, line.size) and last.bold == line.bold
    return (
        same_font
        and not paragraph.is_heading
        and not ends_sentence(last.text)
        and last.baseline - line.baseline < 1.5 * line.size
    )


def _is_heading(line: Line, body_size: float, above: _Paragraph | None) -> bool:
    if len(line.text) > _LONGEST_HEADING or line.text[0].islower():
        return False
    mid_sentence = above is not None and _runs_on(above, line)
    if zone_of_heading(line.text):
        return not (mid_sentence and _LAST_WORDS.fullmatch(line.text))
    stands_out = line.bold or line.size > body_size + 1
    return stands_out and not mid_sentence and line.text[-1].isalpha() and not zone_of_run_in_head(line.text)


def _starts_paragraph(line: Line, above: Line) -> bool:
    if abs(line.size - above.size) > 1 and not line.text[0].islower():
        return True
    after_short_line = above.right < line.right - 4 * line.size
    if line.text[0].isupper() and zone_of_run_in_head(line.text):
        return ends_sentence(above.text) or after_short_line or ":" in line.text[:30]
    indented = line.left > above.left + 0.6 * line.size
    spaced = above.baseline - line.baseline > 1.6 * line.size
    return (indented or spaced or after_short_line) and ends_sentence(above.text)


def _rejoined(paragraphs: list[_Paragraph]) -> list[_Paragraph]:
    """A sentence cut by the foot of a column goes on in the next paragraph of its size, past figures and notes."""
    taken: set[int] = set()
    whole = []
    for index, paragraph in enumerate(paragraphs):
        if index in taken:
            continue
        whole.append(paragraph)
        last = index
        while (rest := _continuation(paragraphs, last, taken)) is not None:
            taken.add(rest)
            paragraph.lines += paragraphs[rest].lines
            last = rest
    return whole


def _continuation(paragraphs: list[_Paragraph], index: int, taken: set[int]) -> int | None:
    cut = paragraphs[index]
    end = cut.lines[-1]
    if cut.is_heading or ends_sentence(end.text) or len(end.text) < 20:
        return None
    for later in range(index + 1, min(len(paragraphs), index + _FURTHEST_CONTINUATION)):
        candidate = paragraphs[later]
        start = candidate.lines[0]
        if candidate.page > cut.page + 1:
            break
        if later in taken or not _same_size(start.size, end.size) or _CAPTION.match(start.text):
            continue
        in_new_column = candidate.page > cut.page or (start.baseline > end.baseline and start.left > end.right)
        if in_new_column:
            return None if candidate.is_heading or zone_of_run_in_head(start.text) else later
        if _lies_under(start, end):
            break
    return None


def _zoned(paragraphs: list[_Paragraph], body_size: float) -> list[Block]:
    """A heading rules only text of the size that follows it, so a side note does not claim the column beside it."""
    writer = BlockWriter()
    ruled_size: float | None = body_size
    for paragraph in paragraphs:
        text = paragraph.text
        if paragraph.is_heading:
            # Bold words in a reference, or a figure's labels, end no reference list.
            if (
                writer.zone is not Zone.REFERENCES
                or zone_of_heading(text)
                or paragraph.size > (ruled_size or 0) + _SIZE_TOLERANCE
            ):
                writer.add_heading(text)
                ruled_size = None
            else:
                writer.add_block(text)
            continue
        ruled_size = ruled_size or paragraph.size
        if _same_size(paragraph.size, ruled_size):
            writer.add_block(text)
        else:
            outer = writer.enter(Zone.BODY)  # Not FOOTNOTE, which would inherit a funding zone.
            writer.zone = Zone.FOOTNOTE if paragraph.size < body_size - _SIZE_TOLERANCE else Zone.BODY
            writer.add_block(text)
            writer.leave(outer)
    return writer.blocks
