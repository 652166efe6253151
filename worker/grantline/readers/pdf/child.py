"""The child process, and the only code that touches PDFium. It runs as a script and imports nothing of Grantline.

Each request on standard input is a header (the PDF's length, the most pages allowed, the pages wanted) and a PDF.
Each answer is a line of JSON. The process ends with its input, so it cannot outlive its parent.
"""

import contextlib
import ctypes
import math
import re
import resource
import signal
import struct
import sys
from array import array
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

import orjson
import pypdfium2 as pdfium
import pypdfium2.raw as raw

_HYPHENS_AT_LINE_END = "\x02\ufffe\xad"
_WORD = re.compile(r"[^\s\x02\ufffe][^\s\x02\ufffe\xad]*[\x02\ufffe\xad]?|[\x02\ufffe]")
_LINE = re.compile(r"[^\r\n\x02\ufffe\xad]+[\x02\ufffe\xad]?|[\x02\ufffe\xad]")
_DIGITS = re.compile(r"[\d¹²³]+")
_BOLD_FONT = re.compile(rb"[Bb]old|Black|Demi|[.-]B|CMBX")
_WIDE_GAP_EMS = 1.2
_RAISED_EMS = 0.2
_NARROWEST_GUTTER_POINTS = 6
# A scan often carries a line of real text: a download stamp or a page number.
_STAMP_CHARACTERS = 200


def _quick(function: Any, result: Any = ctypes.c_int) -> Any:
    """Without declared argument types, a call takes half the time."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result))


_get_code = _quick(raw.FPDFText_GetUnicode, ctypes.c_uint)
_get_origin = _quick(raw.FPDFText_GetCharOrigin)
_get_box = _quick(raw.FPDFText_GetLooseCharBox)
_get_matrix = _quick(raw.FPDFText_GetMatrix)
_get_font = _quick(raw.FPDFText_GetFontInfo)
_get_font_size = _quick(raw.FPDFText_GetFontSize, ctypes.c_double)

# Some text, the indexes of its first and last character, and its origin.
_Run = tuple[str, int, int, float, float]


def serve(header: struct.Struct, seconds: int) -> None:
    while request := sys.stdin.buffer.read(header.size):
        length, most_pages, wanted_pages = header.unpack(request)
        content = sys.stdin.buffer.read(length)
        # Ends the process even inside native code. It counts CPU time, so a busy machine refuses no file.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        answer = orjson.dumps(_extract(content, most_pages, wanted_pages), option=orjson.OPT_APPEND_NEWLINE)
        signal.setitimer(signal.ITIMER_PROF, 0)
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()


def _extract(content: bytes, most_pages: int, wanted_pages: int) -> dict[str, Any]:
    try:
        with contextlib.closing(pdfium.PdfDocument(content)) as document:
            if len(document) > most_pages:
                return {"failure": "pages"}
            return {"pages": [_page(document[index]) for index in range(min(len(document), wanted_pages))]}
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"failure": "encrypted" if locked else "damaged"}


def _page(page: pdfium.PdfPage) -> dict[str, Any]:
    with contextlib.closing(page):
        text_page = page.get_textpage()
        box = page.get_bbox()
        pieces = list(_pieces(_Glyphs(text_page.raw), middle=(box[0] + box[2]) / 2))
        drawn = raw.FPDFPage_CountObjects(page.raw) > 0
        is_bare = sum(len(piece[0]) for piece in pieces) < _STAMP_CHARACTERS
        scanned = is_bare and _image_area(page) > math.prod(page.get_size()) / 2
        return {"box": box, "drawn": drawn, "scanned": scanned, "pieces": pieces}


def _image_area(page: pdfium.PdfPage) -> float:
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return float(sum((right - left) * (top - bottom) for left, bottom, right, top in bounds))


def _pieces(glyphs: "_Glyphs", middle: float) -> Iterator[list[Any]]:
    """Runs of words on one line, in the file's order: text, left, right, baseline, font size, boldness."""
    texts: list[str] = []
    left = right = baseline = size = 0.0
    bold = False
    for text, first, last, x, y in _runs(glyphs, middle):
        goes_on = len(texts) > 3 and y == baseline and 0 <= x - right < size / 2
        if not goes_on:
            own_size = glyphs.size(first)
            is_level = abs(y - baseline) < 0.6 * max(size, own_size)
            if texts and not (is_level and -own_size < x - right < _WIDE_GAP_EMS * own_size):
                yield [" ".join(texts), left, right, baseline, size, bold]
                texts = []
            if not texts:
                left, baseline, size, bold = x, y, own_size, True
            elif own_size > size and len(" ".join(texts)) < 8:  # The line began with a footnote mark.
                baseline, size = y, own_size
        texts.append(text)
        right = glyphs.right_edge(last)
        bold = bold and glyphs.is_bold(first)
    if texts:
        yield [" ".join(texts), left, right, baseline, size, bold]


def _runs(glyphs: "_Glyphs", middle: float) -> Iterator[_Run]:
    """A question to PDFium costs more than it took to place the character, so a plain line is not taken apart."""
    for line in _LINE.finditer(glyphs.text):
        if plain := _plain_line(glyphs, line, middle):
            yield plain
        else:
            yield from _words(glyphs, *line.span())


def _plain_line(glyphs: "_Glyphs", line: re.Match[str], middle: float) -> _Run | None:
    """None if it may be bold, start with a mark, have a line number, leave its baseline or span two columns."""
    words = line[0].split()
    if len(words) < 2 or words[-1].isdigit() or not (words[0][0].isalpha() or words[0][0] in "(["):
        return None
    first, last = line.end() - len(line[0].lstrip()), line.start() + len(line[0].rstrip()) - 1
    (left, y), (right, last_y) = glyphs.origin(first), glyphs.origin(last)
    if last_y != y or right <= left or glyphs.is_bold(first):
        return None
    for digits in _DIGITS.finditer(glyphs.text, first, last):
        if glyphs.origin(digits.end() - 1)[1] != y:
            return None
    if left < middle < right and _gap_at(glyphs, first, last, middle) > _NARROWEST_GUTTER_POINTS:
        return None
    return _hyphenated(" ".join(words)), first, last, left, y


def _gap_at(glyphs: "_Glyphs", first: int, last: int, x: float) -> float:
    """Between the characters of a line that start on either side of `x`."""
    after = bisect(range(last), x, first + 1, key=lambda index: glyphs.origin(index)[0])
    before = after - 1
    while glyphs.text[before].isspace():
        before -= 1
    while glyphs.text[after].isspace():
        after += 1
    return glyphs.origin(after)[0] - glyphs.right_edge(before)


def _words(glyphs: "_Glyphs", start: int, stop: int) -> Iterator[_Run]:
    """A raised digit starts a new one."""
    text = glyphs.text
    for match in _WORD.finditer(text, start, stop):
        word, (first, end) = match[0], match.span()
        x, y = glyphs.origin(first)
        if not word.isalpha():
            for digits in _DIGITS.finditer(text, first + 1, end):
                if glyphs.origin(digits.end() - 1)[1] != y:
                    for index in filter(glyphs.is_raised, range(*digits.span())):
                        yield text[first:index], first, index - 1, x, y
                        first, (x, y) = index, glyphs.origin(index)
            word = _hyphenated(text[first:end])
        yield word, first, end - 1, x, y


def _hyphenated(text: str) -> str:
    return text[:-1] + "-" if text[-1] in _HYPHENS_AT_LINE_END else text


class _Glyphs:
    """Asks PDFium about the characters of one page, by their index."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._to_x, self._to_y, self._to_box = map(ctypes.byref, (self._x, self._y, self._box))
        self._to_matrix = ctypes.byref(self._matrix)
        self._font = ctypes.create_string_buffer(128)
        self._font_length = ctypes.c_ulong(len(self._font))
        self.text = self._read_text()

    def _read_text(self) -> str:
        """A character an index. PDFium's own text has that too, unless it has left out or joined some."""
        count = max(raw.FPDFText_CountChars(self._page), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._page, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(written, 0)].decode("utf-16-le", "replace")
        if len(text) != count or written != count:
            codes = array("I", map(_get_code, repeat(self._page), range(count)))
            text = codes.tobytes().decode("utf-32-le", "replace")
        return text.replace("\0", "\ufffd")

    def origin(self, index: int) -> tuple[float, float]:
        _get_origin(self._page, index, self._to_x, self._to_y)
        x, y = self._x.value, self._y.value
        return (x, y) if math.isfinite(x + y) else (0.0, 0.0)

    def size(self, index: int) -> float:
        _get_matrix(self._page, index, self._to_matrix)
        scale = math.hypot(self._matrix.a, self._matrix.b)
        return round(_finite(abs(_get_font_size(self._page, index)) * scale), 1)

    def right_edge(self, index: int) -> float:
        _get_box(self._page, index, self._to_box)
        return _finite(self._box.right)

    def is_raised(self, index: int) -> bool:
        size = self.size(index - 1)
        return self.size(index) < size and self.origin(index)[1] - self.origin(index - 1)[1] > _RAISED_EMS * size

    def is_bold(self, index: int) -> bool:
        self._font.value = b""
        _get_font(self._page, index, self._font, self._font_length, None)
        return _is_bold_font(self._font.value)


@lru_cache(maxsize=256)
def _is_bold_font(name: bytes) -> bool:
    return _BOLD_FONT.search(name) is not None


def _finite(number: float) -> float:
    return number if math.isfinite(number) else 0.0


if __name__ == "__main__":
    header_format, memory_bytes, time_limit = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # A lower limit is in force already, or the system (macOS) has none.
        resource.setrlimit(resource.RLIMIT_AS, (int(memory_bytes), int(memory_bytes)))
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A worker that is told to stop still finishes its batch.
    print("ready", flush=True)
    serve(struct.Struct(header_format), int(time_limit))
