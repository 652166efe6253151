"""A PDF → an Article."""

import re
from typing import Any

from grantline.article import Article, Metadata
from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.pdf import layout, process
from grantline.readers.pdf.pages import Page, without_furniture

# A scan often carries a line of real text: a download stamp or a page number.
_STAMP_CHARACTERS = 200
_OWN_DOI = re.compile(r"(?:doi\W{1,3}|doi\.org/)(10\.\d{4,9}/\S*\w)", re.IGNORECASE)


def read(content: bytes) -> Article:
    if content.rfind(b"%%EOF") <= content.rfind(b"endobj"):
        raise Refusal(Reason.MALFORMED, "the PDF is cut short: it has no end-of-file mark")
    extracted = process.shared.extract(content, limits.MAX_PDF_PAGES)
    pages = [Page(page) for page in extracted]
    metadata = _metadata(pages)
    blocks = layout.read_blocks(without_furniture(pages))
    unreadable = [str(number) for number, page in enumerate(extracted, 1) if _is_picture(page)]
    if len(unreadable) > 0.8 * len(pages):
        raise Refusal(
            Reason.SCANNED_PDF, "the PDF's pages are pictures, or their text cannot be decoded; run OCR on it"
        )
    if not blocks:
        raise Refusal(Reason.EMPTY_CONTENT, "the PDF's pages are blank")
    warnings = (
        [f"these pages of the PDF hold pictures but no text to read: {', '.join(unreadable[:20])}"]
        if unreadable
        else []
    )
    return Article("pdf", blocks, lambda: metadata, warnings=warnings)


def read_metadata(content: bytes) -> Metadata:
    return _metadata([Page(page) for page in process.shared.extract(content, 1)])


def _is_picture(page: dict[str, Any]) -> bool:
    text = "".join(piece[0] for piece in page["pieces"])
    if not text:
        return bool(page["drawn"])
    # A font without a character map gives control codes and private-use characters.
    undecodable = sum(not character.isprintable() or character == "\ufffd" for character in text) > len(text) / 4
    return undecodable or (page["covered"] and len(text) < _STAMP_CHARACTERS)


def _metadata(pages: list[Page]) -> Metadata:
    """The title is the largest type on the first page. A DOI is taken only if that page shows no other."""
    lines = pages[0].lines if pages else []
    largest = max((line.size for line in lines if len(line.text) > 20), default=None)
    dois = {doi.lower() for line in lines for doi in _OWN_DOI.findall(line.text)}
    return Metadata(
        title=" ".join(line.text for line in lines if line.size == largest)[:500],
        doi=dois.pop() if len(dois) == 1 else None,
    )
