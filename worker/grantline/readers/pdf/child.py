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
from collections.abc import Iterator
from typing import Any

import orjson
import pypdfium2 as pdfium
import pypdfium2.raw as raw

_HYPHENS_AT_LINE_END = "\x02\ufffe\xad"
_WORD = re.compile(r"[^\s\x02\ufffe][^\s\x02\ufffe\xad]*[\x02\ufffe\xad]?|[\x02\ufffe]")
_DIGITS = re.compile(r"[\d¹²³]+")
_BOLD_FONT = re.compile(rb"[Bb]old|Black|Demi|[.-]B|CMBX")
_WIDE_GAP_EMS = 1.2
_RAISED_EMS = 0.2
_FEW_PIECES = 50
# These two are called for each word. Without declared argument types, a call takes half the time.
_get_origin, _get_box = (
    ctypes.cast(function, ctypes.PYFUNCTYPE(ctypes.c_int))
    for function in (raw.FPDFText_GetCharOrigin, raw.FPDFText_GetLooseCharBox)
)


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
        pieces = list(_pieces(text_page.raw))
        drawn = raw.FPDFPage_CountObjects(page.raw) > 0
        covered = len(pieces) < _FEW_PIECES and _image_area(page) > math.prod(page.get_size()) / 2
        return {"box": page.get_bbox(), "drawn": drawn, "covered": covered, "pieces": pieces}


def _image_area(page: pdfium.PdfPage) -> float:
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return float(sum((right - left) * (top - bottom) for left, bottom, right, top in bounds))


def _pieces(text_page: Any) -> Iterator[list[Any]]:
    """Runs of words on one line, in the file's order: text, left, right, baseline, font size, boldness.

    Each question to PDFium costs more than it took to place the character, so most words get only two.
    """
    glyphs = _Glyphs(text_page)
    words: list[str] = []
    left = right = baseline = size = 0.0
    bold = False
    for word, first, last, x, y in _words(glyphs):
        goes_on = len(words) > 3 and y == baseline and 0 <= x - right < size / 2
        if not goes_on:
            own_size = glyphs.size(first)
            is_level = abs(y - baseline) < 0.6 * max(size, own_size)
            if words and not (is_level and -own_size < x - right < _WIDE_GAP_EMS * own_size):
                yield [" ".join(words), left, right, baseline, size, bold]
                words = []
            if not words:
                left, baseline, size, bold = x, y, own_size, True
            elif own_size > size and len(" ".join(words)) < 8:  # The line began with a footnote mark.
                baseline, size = y, own_size
        words.append(word)
        right = glyphs.right_edge(last)
        bold = bold and glyphs.is_bold(first)
    if words:
        yield [" ".join(words), left, right, baseline, size, bold]


def _words(glyphs: "_Glyphs") -> Iterator[tuple[str, int, int, float, float]]:
    """Each word, the indexes of its first and last character, and its origin. A raised digit starts a new one."""
    text = glyphs.text()
    for match in _WORD.finditer(text):
        word, (first, end) = match[0], match.span()
        x, y = glyphs.origin(first)
        if not word.isalpha():
            for digits in _DIGITS.finditer(text, first + 1, end):
                if glyphs.origin(digits.end() - 1)[1] != y:
                    for index in filter(glyphs.is_raised, range(*digits.span())):
                        yield text[first:index], first, index - 1, x, y
                        first, (x, y) = index, glyphs.origin(index)
            word = text[first : end - 1] + "-" if word[-1] in _HYPHENS_AT_LINE_END else text[first:end]
        yield word, first, end - 1, x, y


class _Glyphs:
    """Asks PDFium about the characters of one page, by their index."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._to_x, self._to_y, self._to_box = map(ctypes.byref, (self._x, self._y, self._box))
        self._font = ctypes.create_string_buffer(128)

    def text(self) -> str:
        """A character an index. PDFium's own text has that too, unless it has left out or joined some."""
        count = max(raw.FPDFText_CountChars(self._page), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._page, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(written, 0)].decode("utf-16-le", "replace")
        if len(text) != count or written != count:
            codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
            text = "".join("\0" if 0xD800 <= code < 0xE000 or code > 0x10FFFF else chr(code) for code in codes)
        return text.replace("\0", "\ufffd")

    def origin(self, index: int) -> tuple[float, float]:
        _get_origin(self._page, index, self._to_x, self._to_y)
        x, y = self._x.value, self._y.value
        return (x, y) if math.isfinite(x + y) else (0.0, 0.0)

    def size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._page, index, self._matrix)
        scale = math.hypot(self._matrix.a, self._matrix.b)
        return round(_finite(abs(raw.FPDFText_GetFontSize(self._page, index)) * scale), 1)

    def right_edge(self, index: int) -> float:
        _get_box(self._page, index, self._to_box)
        return _finite(self._box.right)

    def is_raised(self, index: int) -> bool:
        size = self.size(index - 1)
        return self.size(index) < size and self.origin(index)[1] - self.origin(index - 1)[1] > _RAISED_EMS * size

    def is_bold(self, index: int) -> bool:
        self._font.value = b""
        raw.FPDFText_GetFontInfo(self._page, index, self._font, len(self._font), None)
        return _BOLD_FONT.search(self._font.value) is not None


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
