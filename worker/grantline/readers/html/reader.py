"""A web page → an Article."""

import re

from selectolax.lexbor import LexborHTMLParser

from grantline.article import Article, Metadata, TaggedAward, Zone
from grantline.errors import Reason, Refusal
from grantline.readers.blocks import NO_BODY, tidy
from grantline.readers.bylines.html import read_byline
from grantline.readers.html.size import check_size
from grantline.readers.html.walk import read_blocks

_META = "meta[name][content]"
_TAIL_BYTES = 1_000
_PAGE_START = re.compile(rb"<(?:html|body)[\s>]", re.IGNORECASE)
_PAGE_END = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)


def read(data: bytes) -> Article:
    check_size(data)
    page = LexborHTMLParser(data)
    tags = [((tag.attrs["name"] or "").lower(), tidy(tag.attrs["content"] or "")) for tag in page.css(_META)]
    meta: dict[str, list[str]] = {}
    for name, value in tags:
        meta.setdefault(name, []).append(value)
    blocks = read_blocks(page.body) if page.body else []
    article = Article("html", blocks, lambda: _read_metadata(page, meta), _read_awards(meta), byline=read_byline(tags))
    if _PAGE_START.search(data) and not (_PAGE_END.search(data[-_TAIL_BYTES:]) or _PAGE_END.search(data)):
        if not blocks:
            raise Refusal(Reason.MALFORMED, "the HTML is cut short before any text")
        # HTML allows these end tags to be left out, so this is no proof.
        article.warnings.append("the HTML has no closing </body> or </html>, so it may be cut short")
    if not any(block.zone is Zone.BODY for block in blocks):
        article.warnings.append(NO_BODY)
    return article


def _read_awards(meta: dict[str, list[str]]) -> list[TaggedAward]:
    """Google Scholar's form: "citation_funder=…; citation_funder_id=…; citation_grant_number=…"."""
    awards = []
    for source in meta.get("citation_funding_source", []):
        fields = [(key.strip(), value.strip()) for key, _, value in (part.partition("=") for part in source.split(";"))]
        named = dict(fields)
        numbers = [value for key, value in fields if key == "citation_grant_number"] or [""]
        funder = named.get("citation_funder") or None, named.get("citation_funder_id") or None
        awards += [TaggedAward(number or None, *funder) for number in numbers]
    return [award for award in awards if any(award)]


def _read_metadata(page: LexborHTMLParser, meta: dict[str, list[str]]) -> Metadata:
    def first(*names: str) -> str:
        return next((value for name in names for value in meta.get(name, []) if value), "")

    def text_at(selector: str) -> str:
        node = page.css_first(selector)
        return tidy(node.text()) if node else ""

    return Metadata(
        title=first("citation_title", "dc.title") or text_at("h1") or text_at("title"),
        abstract=first("citation_abstract")
        or text_at("#abstract, .abstract")
        or first("dc.description", "description"),
        doi=first("citation_doi", "prism.doi")
        or next((id_ for id_ in meta.get("dc.identifier", []) if "10." in id_), None),
        pmid=first("citation_pmid") or None,
        publisher=first("citation_publisher", "dc.publisher") or None,
    )
