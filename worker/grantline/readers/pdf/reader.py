"""A PDF → an Article."""

from typing import Any

from grantline.article import Article, Metadata, Preview
from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.headings import is_supplement_title
from grantline.readers.pdf import layout, process
from grantline.readers.pdf.doi import own_doi
from grantline.readers.pdf.pages import Page, without_furniture

_TOP_LINES = 3


def read(content: bytes) -> Article:
    if _is_cut_short(content):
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


def read_preview(content: bytes) -> Preview:
    extracted = process.shared.extract(content, 1)
    has_text = not _is_cut_short(content) and not any(map(_is_picture, extracted))
    return Preview("pdf", _metadata([Page(page) for page in extracted]), has_text)


def _is_cut_short(content: bytes) -> bool:
    return content.rfind(b"%%EOF") <= content.rfind(b"endobj")


def _is_picture(page: dict[str, Any]) -> bool:
    text = "".join(piece[0] for piece in page["pieces"])
    if not text:
        return bool(page["drawn"])
    return page["scanned"] or _is_undecodable(text)


def _is_undecodable(text: str) -> bool:
    """A font without a character map gives control codes and private-use characters."""
    odd = text.count("\ufffd")
    if not text.isprintable():
        odd += sum(text.count(character) for character in set(text) if not character.isprintable())
    return odd > len(text) / 4


def _metadata(pages: list[Page]) -> Metadata:
    """The title is the largest type on the first page, unless the page starts by calling itself a supplement."""
    if not pages:
        return Metadata()
    lines = pages[0].lines
    largest = max((line.size for line in lines if len(line.text) > 20), default=None)
    title = " ".join(line.text for line in lines if line.size == largest)[:500]
    topmost = sorted(lines, key=lambda line: -line.baseline)[:_TOP_LINES]
    title = next((line.text for line in topmost if is_supplement_title(line.text)), title)
    return Metadata(title=title, doi=own_doi(pages[0]))
