"""Bytes as people save them → UTF-8."""

import codecs
import re

from grantline.errors import Reason, Refusal

# UTF-32 first, since its little-endian mark starts like UTF-16's.
_BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_HEAD_BYTES = 2048
_DECLARATION = re.compile(rb"""<(?:\?xml|meta)\b[^<>]*?(?:encoding|charset)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
# As in browsers, these labels mean Windows-1252.
_WESTERN = ("ascii", "iso8859-1", "cp1252")
# Western languages scatter their accents; a long run of high bytes is another script.
_OTHER_SCRIPT = re.compile(rb"[\xa1-\xff]{6}")
_CONTROL_BYTES = bytes([*range(9), *range(14, 26), *range(28, 32)])


def to_utf8(content: str | bytes, warnings: list[str]) -> bytes:
    """The bytes outrank a declaration, which editors leave behind when they save in another encoding."""
    if isinstance(content, str):
        return content.encode(errors="replace").removeprefix(codecs.BOM_UTF8)
    if wide := wide_encoding(content):
        return _recode(content, wide).removeprefix(codecs.BOM_UTF8)
    content = content.removeprefix(codecs.BOM_UTF8)
    head = content[:_HEAD_BYTES]
    if len(head) - len(head.translate(None, _CONTROL_BYTES)) > max(2, len(head) // 50):
        raise Refusal(Reason.UNSUPPORTED_FORMAT, "the content is binary data in no format that Grantline reads")
    try:
        content.decode()
    except UnicodeDecodeError:
        return _from_legacy(content, warnings)
    return content


def wide_encoding(content: bytes) -> str | None:
    """UTF-16 or UTF-32, known by a byte order mark or by the zero bytes in ASCII characters."""
    for marks, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(marks):
            return encoding
    head = content[:256]
    if b"\0" in head:
        for zeros, others, encoding in ((head[1::2], head[::2], "utf-16-le"), (head[::2], head[1::2], "utf-16-be")):
            if zeros.count(0) > 0.7 * len(zeros) and 0 not in others:
                return encoding
    return None


def _from_legacy(content: bytes, warnings: list[str]) -> bytes:
    declared = _declared_encoding(content)
    if declared and declared not in _WESTERN:
        return _recode(content, declared)
    text = content.decode(errors="replace")
    damaged = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * damaged:
        warnings.append(f"{damaged} byte sequences are not valid UTF-8 and were replaced")
        return text.encode()
    if not declared:
        if _OTHER_SCRIPT.search(content):
            raise Refusal(Reason.BAD_ENCODING, "the text is in an encoding that it does not declare; save it as UTF-8")
        warnings.append("the text is not UTF-8 and was read as Windows-1252")
    return content.decode("cp1252", "replace").encode()


def _declared_encoding(content: bytes) -> str | None:
    """None also for Unicode labels, which the bytes have already proved wrong."""
    if not (declaration := _DECLARATION.search(content, 0, _HEAD_BYTES)):
        return None
    try:
        name = codecs.lookup(declaration[1].decode()).name
    except LookupError:
        return None
    return None if name.startswith("utf") else name


def _recode(content: bytes, encoding: str) -> bytes:
    try:
        return content.decode(encoding).encode()
    except (UnicodeError, LookupError) as error:
        raise Refusal(Reason.BAD_ENCODING, f"the content is not valid {encoding}, or is cut short: {error}") from error
