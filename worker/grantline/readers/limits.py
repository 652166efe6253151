"""What one article may cost. Each limit is well above what publishers send; docs/formats.md lists them."""

from grantline.errors import Reason, Refusal

MEGABYTE = 1024 * 1024

MAX_DOCUMENT_BYTES = 128 * MEGABYTE
# XML, HTML and plain text, and the XML inside a DOCX file.
MAX_TEXT_BYTES = 48 * MEGABYTE
# A tree costs a few hundred bytes an element, however short the element is in the file.
MAX_TAGS = 1_000_000
MAX_LINES = 1_000_000
MAX_NESTING = 256
MAX_BLOCKS = 100_000
MAX_ATTRIBUTES = 10_000
# Tags and ampersands in XML that is not well-formed as it stands, since each is then handled in Python.
MAX_MARKS_TO_MEND = 1_000_000
MAX_ENTITY_BYTES = MEGABYTE

MAX_PDF_PAGES = 2_000
MAX_PDF_CPU_SECONDS = 30
MAX_PDF_MEMORY_BYTES = 768 * MEGABYTE


def over_limit(what: str, limit: int) -> Refusal:
    return Refusal(Reason.OVER_LIMIT, f"the article has more than {limit:,} {what}, which is the limit")


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise over_limit(what, limit)


def check_tags(markup: bytes) -> None:
    if len(markup) > MAX_TAGS:  # Ordinary articles are spared the count.
        check(markup.count(b"<"), MAX_TAGS, "tags")
