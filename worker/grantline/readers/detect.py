"""Which reader a document needs, from its content alone."""

import re
from typing import Literal

from grantline.errors import Reason, Refusal
from grantline.readers.xml.parse import find_root

# Every other format is an XML vocabulary. From the worst to read to the best: a web page is often only the abstract.
NON_XML_FORMATS = ("text", "html", "pdf", "docx")

_HEAD_BYTES = 4096
_PDF = re.compile(rb"%PDF-\d\.\d\s*[%\d]|\A%PDF-")
_COMPRESSED = "a compressed file; unpack it, or give it to `grantline submit` or `grantline extract`"
_UNSUPPORTED = {
    b"\x1f\x8b": _COMPRESSED,
    b"\xfd7zXZ": _COMPRESSED,
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"II*\0": "an image",
    b"MM\0*": "an image",
    b"%!PS": "PostScript; convert it to PDF",
    b"{\\rtf": "RTF; save it as DOCX",
}
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"

_HTML_ROOTS = re.compile(
    r"html|head|body|meta|title|link|script|style|div|section|main|header|p|h[1-6]|[uo]l|table|span|[abi]|br|strong|em|font|center"
)
_JATS_PART = re.compile(
    rb"<(?:[\w-]+:)?(?:front|body|back|sec|ack|item-info|processing-meta)[\s/>]|dtd-version|article-type"
)
_HTML_DOCTYPE = re.compile(rb"<!doctype\s+html", re.IGNORECASE)
_HTML_PAGE = re.compile(rb"<html[\s>].*<(?:head|body)[\s>]", re.IGNORECASE | re.DOTALL)
_XML_PROLOG = re.compile(rb"\s*<(?:\?xml|!DOCTYPE)")


def binary_format(content: bytes) -> Literal["pdf", "docx"] | None:
    if _PDF.search(content, 0, 1024):
        return "pdf"
    if content.startswith(b"PK\x03\x04"):
        return "docx"
    if content.startswith(_OFFICE_CONTAINER):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise Refusal(Reason.ENCRYPTED, "the Office file needs a password; send a copy without one")
        raise Refusal(Reason.UNSUPPORTED_FORMAT, "the content is an old Office file, such as .doc; save it as DOCX")
    for signature, what in _UNSUPPORTED.items():
        if content.startswith(signature):
            raise Refusal(Reason.UNSUPPORTED_FORMAT, f"the content is {what}")
    return None


def text_format(data: bytes) -> Literal["xml", "html", "text"]:
    start, root_name = find_root(data)
    head_end = start + _HEAD_BYTES
    if root_name == "article":  # HTML has one too.
        return "xml" if _JATS_PART.search(data, 0, head_end) or _is_declared_xml(data, start) else "html"
    if _HTML_DOCTYPE.search(data, 0, start) or (root_name and _HTML_ROOTS.fullmatch(root_name.lower())):
        return "html"
    if _XML_PROLOG.match(data) or (root_name and (b"</" in data or data.rstrip().endswith(b"/>"))):
        return "xml"
    # Text may stand before the markup: a saved HTTP header, a server's notice.
    if _HTML_PAGE.search(data, 0, head_end):
        return "html"
    if b"<article-meta" in data[:head_end]:
        raise Refusal(Reason.MALFORMED, "the XML has other text before its first tag; remove that")
    return "text"


def _is_declared_xml(data: bytes, root_start: int) -> bool:
    return bool(_XML_PROLOG.match(data)) and not _HTML_DOCTYPE.search(data, 0, root_start)
