"""Undoes what a page's layout leaves in its text: a manuscript's line numbers, and accents set apart."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

_LINE_NUMBERS = re.compile(r"^(\d{1,4})(?: |$)"), re.compile(r"(?:^|(?<![#№]) )(\d{1,4})$")
_NUMBERED_EVERY = (1, 5, 10)

_COMBINING = dict(zip("´`ˆ˜¨¸ˇ˘˚˝˙", "\u0301\u0300\u0302\u0303\u0308\u0327\u030c\u0306\u030a\u030b\u0307", strict=True))
_ACCENT = re.compile(rf"[{''.join(_COMBINING)}]")
_LOOSE_CEDILLA = re.compile(r"([cC]) ?¸ ?(?=[˜aoeuAOEU])|¸ ?([cCsS])")
_LOOSE_ACCENT = re.compile(rf"([^\W\d_ˆˇ]?)({_ACCENT.pattern})( ?)([^\W\d_ˆˇ]?)")
_APOSTROPHE = re.compile(r"\b[dDlLO][´`]|[´`]s\b|(?<!\w)`|[´`](?![\w ])")
_VOWELS = frozenset("aeiouıAEIOU")


def without_line_numbers(lines: Sequence[str], fewest: int) -> list[str]:
    """A number at either end of a line is the line's if it rises as the lines do, at least `fewest` times."""
    lines = list(lines)
    filled = [index for index, line in enumerate(lines) if line]
    rows = [(row, index) for row, index in enumerate(filled) if lines[index][0].isdigit() or lines[index][-1].isdigit()]
    for pattern in _LINE_NUMBERS:
        found = [(int(match[1]), row) for row, index in rows if (match := pattern.search(lines[index]))]
        for every in _NUMBERED_EVERY:
            marks = [(number, row) for number, row in found if number % every == 0]
            steps = [
                (filled[row], filled[next_row])
                for (number, row), (next_number, next_row) in pairwise(marks)
                if next_number - number == every and (every == 1 or next_row - row == every)
            ]
            stripped = {index: pattern.sub("", lines[index]) for step in steps for index in step}
            # Lines that end alike but for their number are a list: "grant 101", "grant 102".
            endings = {line.rpartition(" ")[2] for line in stripped.values()}
            if len(steps) >= max(fewest, len(filled) // (4 * every)) and (len(endings) > 1 or endings == {""}):
                lines = [stripped.get(index, line) for index, line in enumerate(lines)]
                break
    return lines


def with_accents_attached(line: str) -> str:
    """TeX sets an accent before its letter, and other programs after it: "Ciˆencia", "Cieˆncia"."""
    if not _ACCENT.search(line):
        return line
    line = _LOOSE_CEDILLA.sub(lambda found: f"{found[1] or found[2]}\u0327", line)
    line = _APOSTROPHE.sub(lambda found: _ACCENT.sub("'", found[0]), line)
    return unicodedata.normalize("NFC", _LOOSE_ACCENT.sub(_attached, line))


def _attached(found: re.Match[str]) -> str:
    before, accent, space, after = found.groups()
    if before in _VOWELS and (after not in _VOWELS or before + accent + after in ("a˜o", "o˜e")):
        return before.replace("ı", "i") + _COMBINING[accent] + space + after
    return before + after.replace("ı", "i") + _COMBINING[accent] if after else found[0]
