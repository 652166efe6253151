"""Bytes as people save them → UTF-8."""

import codecs

from w3lib.encoding import html_body_declared_encoding, html_to_unicode

from grantline.errors import Reason, Refusal

_HEAD_CHARACTERS = 2048
_CONTROL_BYTES = bytes([*range(9), *range(14, 26), *range(28, 32)])


def to_utf8(content: str | bytes, warnings: list[str]) -> bytes:
    """Valid UTF-8 outranks a declaration, which editors leave behind when they save in another encoding."""
    if isinstance(content, str):
        return content.encode(errors="replace").removeprefix(codecs.BOM_UTF8)
    data = content.removeprefix(codecs.BOM_UTF8) if _is_utf8(content) else _recode(content, warnings)
    head = data[:_HEAD_CHARACTERS]
    if len(head) - len(head.translate(None, _CONTROL_BYTES)) > max(2, len(head) // 50):
        raise Refusal(
            Reason.UNSUPPORTED_FORMAT, "the content is binary data, UTF-32, or UTF-16 with no byte order mark"
        )
    return data


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


def _recode(content: bytes, warnings: list[str]) -> bytes:
    """As a browser does: by the byte order mark, else as declared, else as Windows-1252."""
    declared = html_body_declared_encoding(content)
    undeclared = declared is None or declared.startswith("utf")  # The bytes have just proved that wrong.
    try:
        encoding, text = html_to_unicode("charset=cp1252" if undeclared else None, content)
    except (UnicodeError, LookupError) as error:
        raise Refusal(Reason.BAD_ENCODING, f"the content cannot be read as {declared}; save it as UTF-8") from error
    if undeclared and encoding == "cp1252":
        warnings.append("the text is not UTF-8 and was read as Windows-1252")
    elif "\ufffd" in text:
        warnings.append(f"some bytes are not valid {encoding} and were replaced")
    return text.encode(errors="replace")
