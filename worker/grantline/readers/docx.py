"""Word manuscripts, as they read with every tracked change accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from grantline.article import Article, Zone
from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.blocks import GAP, NO_BODY, BlockWriter, is_note_mark, tidy
from grantline.readers.encoding import to_utf8
from grantline.readers.text import metadata_from_blocks
from grantline.readers.xml.parse import Element, local_name, parse

_MAIN_PART = re.compile(r"word/document\d?\.xml")
_NOTE_PARTS = ("word/footnotes.xml", "word/endnotes.xml")
# Deleted and moved text; the copy of a text box kept for old versions of Word; properties; formulas.
_SKIPPED = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "oMath"})
_CHARACTERS = {
    "tab": " ",
    "br": " ",
    "cr": " ",
    "noBreakHyphen": "-",
    "footnoteReference": GAP,
    "endnoteReference": GAP,
}
_HEADING_STYLE = re.compile(r"(?:heading|berschrift|titre|t.?tulo|titolo|kop) ?([1-9])", re.IGNORECASE)
_LONGEST_BOLD_HEADING = 80


def read(content: bytes) -> Article:
    warnings: list[str] = []
    main, *notes = (parse(to_utf8(part, warnings), warnings) for part in _unpack(content))
    writer = BlockWriter()
    for root, zone in [(main, Zone.BODY), *((root, Zone.FOOTNOTE) for root in notes)]:
        outer = writer.enter(zone)
        _add_blocks(root, writer)
        writer.leave(outer)
    if not writer.blocks:
        warnings.append(NO_BODY)
    return Article("docx", writer.blocks, lambda: metadata_from_blocks(writer.blocks), warnings=warnings)


def _unpack(content: bytes) -> list[bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            names = package.namelist()
            main = next(filter(_MAIN_PART.fullmatch, names), None)
            if main is None:
                raise Refusal(Reason.UNSUPPORTED_FORMAT, "the content is a zip file, but not a Word document")
            parts = [package.getinfo(name) for name in (main, *_NOTE_PARTS) if name in names]
            if any(part.flag_bits & 1 for part in parts):
                raise Refusal(Reason.ENCRYPTED, "the DOCX file needs a password; send a copy without one")
            limits.check(sum(part.file_size for part in parts), limits.MAX_TEXT_BYTES, "bytes of text once unpacked")
            if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
                raise Refusal(Reason.MALFORMED, "the DOCX file is compressed in a way that Word does not allow")
            # With a size, zipfile inflates no more than that, whatever the stream holds.
            return [package.open(part).read(part.file_size + 1) for part in parts]
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError) as error:
        raise Refusal(Reason.MALFORMED, f"the DOCX or zip file is damaged or cut short: {error}") from error


def _add_blocks(parent: Element, writer: BlockWriter) -> None:
    for element in parent:
        name = local_name(element.tag)
        if name == "p":
            text = _text_of(element)
            if text and (level := _heading_level(element, text)):
                writer.add_heading(text, level)
            else:
                writer.add_block(text)
            _add_blocks(element, writer)  # Text boxes.
        elif name == "tr":
            writer.add_row([" ".join(filter(None, map(_text_of, cell.iter("{*}p")))) for cell in element])
        elif name not in _SKIPPED:
            _add_blocks(element, writer)


def _text_of(paragraph: Element) -> str:
    return tidy("".join(_pieces(paragraph)))


def _pieces(parent: Element) -> Iterator[str]:
    for element in parent:
        name = local_name(element.tag)
        if name == "t":
            raised = _value(parent, "{*}rPr/{*}vertAlign") == "superscript"
            yield GAP if raised and is_note_mark(element.text or "") else element.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name not in _SKIPPED and name != "txbxContent":
            yield from _pieces(element)


def _heading_level(paragraph: Element, text: str) -> int | None:
    if style := _HEADING_STYLE.search(_value(paragraph, "{*}pPr/{*}pStyle") or ""):
        return int(style[1])
    if len(text) > _LONGEST_BOLD_HEADING or any(map(str.isdigit, text[4:])):
        return None
    # Most authors make a heading by hand, in bold.
    runs = [run for run in paragraph.iterfind("{*}r") if run.findtext("{*}t", "").strip()]
    return 1 if runs and all(_value(run, "{*}rPr/{*}b") in ("", "1", "true") for run in runs) else None


def _value(parent: Element, path: str) -> str | None:
    """A property's `val`, in the namespace of either edition of the standard; empty if it has none."""
    element = parent.find(path)
    return None if element is None else element.get(element.tag.removesuffix(local_name(element.tag)) + "val", "")
