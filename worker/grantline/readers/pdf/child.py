"""The child process, and the only code that touches PDFium. It runs as a script and imports nothing of Grantline.

Each request on standard input is a header (the PDF's length, the most pages allowed, the pages wanted) and a PDF.
Each answer is a line of JSON. The process ends with its input, so it cannot outlive its parent.
"""

import contextlib
import ctypes
import math
import resource
import signal
import struct
import sys
from collections.abc import Iterator
from typing import Any

import orjson
import pypdfium2 as pdfium
import pypdfium2.raw as raw

_HYPHEN_AT_LINE_END = (2, 0xFFFE)
_WIDE_GAP_EMS = 1.2
_RAISED_EMS = 0.2
_FEW_PIECES = 50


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
    """Runs of words on one line, in the file's order: text, left, right, baseline, font size, boldness."""
    piece: list[Any] = []
    for word, first, last in _words(text_page):
        left, baseline, size = _origin(text_page, first)
        right = _right_edge(text_page, last)
        if (
            piece
            and abs(baseline - piece[3]) < 0.6 * max(size, piece[4])
            and -size < left - piece[2] < _WIDE_GAP_EMS * size
        ):
            if size > piece[4] and len(piece[0]) < 8:  # The line began with a footnote mark.
                piece[3:5] = baseline, size
            piece[0] += f" {word}"
            piece[2] = right
            piece[5] = piece[5] and _is_bold(text_page, first)
        else:
            if piece:
                yield piece
            piece = [word, left, right, baseline, size, _is_bold(text_page, first)]
    if piece:
        yield piece


def _words(text_page: Any) -> Iterator[tuple[str, int, int]]:
    """Each word, with the indexes of its first and last character."""
    count = raw.FPDFText_CountChars(text_page)
    word = ""
    for index in range(count + 1):
        code = raw.FPDFText_GetUnicode(text_page, index) if index < count else 32
        if code in _HYPHEN_AT_LINE_END or (code == 0xAD and word):
            yield word + "-", index - len(word), index
            word = ""
            continue
        character = "\ufffd" if 0xD800 <= code < 0xE000 or not 0 < code <= 0x10FFFF else chr(code)
        if word and (character.isspace() or (character.isdigit() and _is_raised(text_page, index))):
            yield word, index - len(word), index - 1
            word = ""
        if not character.isspace():
            word += character


def _is_raised(text_page: Any, index: int) -> bool:
    _, baseline, size = _origin(text_page, index - 1)
    _, own_baseline, own_size = _origin(text_page, index)
    return own_size < size and own_baseline - baseline > _RAISED_EMS * size


def _origin(text_page: Any, index: int) -> tuple[float, float, float]:
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    size = abs(raw.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.a, matrix.b)
    return _finite(x.value), _finite(y.value), round(_finite(size), 1)


def _right_edge(text_page: Any, index: int) -> float:
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(text_page, index, box)
    return _finite(box.right)


def _finite(number: float) -> float:
    return number if math.isfinite(number) else 0.0


def _is_bold(text_page: Any, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    return any(mark in name.value for mark in (b"Bold", b"bold", b"Black", b"Demi", b"-Bd", b".B", b"-B", b"CMBX"))


if __name__ == "__main__":
    header_format, memory_bytes, time_limit = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # A lower limit is in force already, or the system (macOS) has none.
        resource.setrlimit(resource.RLIMIT_AS, (int(memory_bytes), int(memory_bytes)))
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A worker that is told to stop still finishes its batch.
    print("ready", flush=True)
    serve(struct.Struct(header_format), int(time_limit))
