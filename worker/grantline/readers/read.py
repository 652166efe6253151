"""Takes a document to the reader of its format."""

import codecs
import re

from grantline.article import Article, Block, Metadata, Preview, Zone
from grantline.errors import Reason, Refusal
from grantline.readers import limits, text
from grantline.readers.blocks import CREDIT_ZONES
from grantline.readers.bylines.prose import guess_byline
from grantline.readers.detect import NON_XML_FORMATS, binary_format, text_format
from grantline.readers.encoding import to_utf8
from grantline.readers.scan import Scanner
from grantline.readers.xml import document

_OTHER_NAMES = {
    "nxml": "jats",
    "nlm": "jats",
    "medline": "pubmed",
    "htm": "html",
    "xhtml": "html",
    "txt": "text",
    "plain": "text",
}
_TEXT_HEAD_BYTES = 4096
_DOI = re.compile(r"10\.\d{4,9}/\S+")


def read_article(
    content: str | bytes, declared_format: str | None = None, scanner: Scanner | None = None, utf8: bytes | None = None
) -> Article:
    """Reads one article, or raises a Refusal.

    With a scanner, references are left out, and so may be any block without a cue, unless it is in the funding or
    the acknowledgments zone. A caller that has already encoded a str gives the result as `utf8`.
    """
    article = _read(content, scanner, utf8)
    declared = (declared_format or article.format).strip().lower().rpartition("/")[2]
    is_xml = article.format not in NON_XML_FORMATS
    if article.format != _OTHER_NAMES.get(declared, declared) and not (is_xml and declared == "xml"):
        article.warnings.append(f"the format was given as {declared[:40]!r}, but the content is {article.format}")
    if article.format not in ("jats", "html"):  # whose readers have a cheaper way
        article.title = article.metadata().title
    if not is_xml and not article.byline.authors:
        article.byline = guess_byline(article.blocks, article.title)
    if scanner:
        article.blocks = [block for block in article.blocks if block.zone is not Zone.REFERENCES]
        if article.format != "jats":  # which has been pruned
            article.blocks = _that_can_matter(article.blocks, scanner)
    metadata = article.metadata
    article.metadata = lambda: _with_bare_doi(metadata())
    return article


def read_preview(content: bytes) -> Preview:
    """Reads only the front of a document where it can."""
    preview = _preview(content)
    _with_bare_doi(preview.metadata)
    return preview


def _preview(content: bytes) -> Preview:
    limits.check(len(content), limits.MAX_DOCUMENT_BYTES, "bytes")
    kind = binary_format(content)
    if kind == "pdf":
        from grantline.readers.pdf import reader

        return reader.read_preview(content)
    if kind == "docx":
        return Preview(kind, read_article(content).metadata())
    data = _as_text(content, [])
    if (text_kind := text_format(data)) == "xml":
        return document.read_preview(data)
    head_end = data.find(b"</head>") if text_kind == "html" else data.find(b"\n", _TEXT_HEAD_BYTES)
    head = data[:head_end] + b"</html>" * (text_kind == "html") if head_end > 0 else data
    return Preview(text_kind, _read_text(head, None).metadata())


def _read(content: str | bytes, scanner: Scanner | None, utf8: bytes | None) -> Article:
    limits.check(len(content), limits.MAX_DOCUMENT_BYTES, "bytes")
    if isinstance(content, str):
        if content.startswith(("%PDF-", "PK\x03\x04")):
            raise Refusal(Reason.BAD_ENCODING, "a PDF or DOCX file is damaged when sent as text; use content_base64")
    elif (kind := binary_format(content)) == "pdf":
        from grantline.readers.pdf import reader

        return reader.read(content)
    elif kind == "docx":
        from grantline.readers.docx import reader as docx

        return docx.read(content)
    warnings: list[str] = []
    article = _read_text(_as_text(content, warnings, utf8), scanner)
    article.warnings[:0] = warnings
    return article


def _as_text(content: str | bytes, warnings: list[str], utf8: bytes | None = None) -> bytes:
    limits.check(len(content), limits.MAX_TEXT_BYTES, "bytes of text")
    data = to_utf8(content, warnings) if utf8 is None else utf8.removeprefix(codecs.BOM_UTF8)
    if not data or data.isspace():
        raise Refusal(Reason.EMPTY_CONTENT, "the content is empty")
    return data


def _read_text(data: bytes, scanner: Scanner | None) -> Article:
    kind = text_format(data)
    if kind == "html":
        from grantline.readers.html import reader

        return reader.read(data)
    return document.read(data, scanner) if kind == "xml" else text.read(data)


def _that_can_matter(blocks: list[Block], scanner: Scanner) -> list[Block]:
    """One scan here spares each later stage its own over all the text."""
    cued = scanner.match_each([block.text for block in blocks])
    return [block for block, is_cued in zip(blocks, cued, strict=True) if is_cued or block.zone in CREDIT_ZONES]


def _with_bare_doi(metadata: Metadata) -> Metadata:
    doi = _DOI.search(metadata.doi or "")
    metadata.doi = doi[0] if doi else None
    return metadata
