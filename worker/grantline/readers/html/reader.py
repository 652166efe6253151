"""A web page → an Article."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from grantline.article import Article, Metadata, TaggedAward, Zone
from grantline.errors import Reason, Refusal
from grantline.readers.blocks import NO_BODY, tidy
from grantline.readers.bylines.html import read_byline
from grantline.readers.html.size import check_size
from grantline.readers.html.walk import read_body

_TAIL_BYTES = 1_000
_PAGE_START = re.compile(rb"<(?:html|body)[\s>]", re.IGNORECASE)
_PAGE_END = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)

_Meta = dict[str, list[str]]


def read(data: bytes) -> Article:
    check_size(data)
    page = LexborHTMLParser(data)
    blocks = read_body(page.body) if page.body else []
    tags = _named_values(page.tags("meta"))  # not only the head's, since a fault there pushes them anywhere
    meta: _Meta = {}
    for name, value in tags:
        meta.setdefault(name, []).append(value)
    article = Article("html", blocks, lambda: _read_metadata(page, meta), _read_awards(meta), byline=read_byline(tags))
    article.title = _title(page, meta)
    if _PAGE_START.search(data) and not (_PAGE_END.search(data[-_TAIL_BYTES:]) or _PAGE_END.search(data)):
        if not blocks:
            raise Refusal(Reason.MALFORMED, "the HTML is cut short before any text")
        # HTML allows these end tags to be left out, so this is no proof.
        article.warnings.append("the HTML has no closing </body> or </html>, so it may be cut short")
    if not any(block.zone is Zone.BODY for block in blocks):
        article.warnings.append(NO_BODY)
    return article


def _named_values(tags: list[LexborNode]) -> list[tuple[str, str]]:
    """Without the references, which are most of them."""
    named = [((tag.attrs.get("name") or "").lower(), tag) for tag in tags]
    return [
        (name, tidy(tag.attrs.get("content") or "")) for name, tag in named if name not in ("", "citation_reference")
    ]


def _read_awards(meta: _Meta) -> list[TaggedAward]:
    """Google Scholar's form: "citation_funder=…; citation_funder_id=…; citation_grant_number=…"."""
    awards = []
    for source in meta.get("citation_funding_source", []):
        fields = [(key.strip(), value.strip()) for key, _, value in (part.partition("=") for part in source.split(";"))]
        named = dict(fields)
        numbers = [value for key, value in fields if key == "citation_grant_number"] or [""]
        funder = named.get("citation_funder") or None, named.get("citation_funder_id") or None
        awards += [TaggedAward(number or None, *funder) for number in numbers]
    return [award for award in awards if any(award)]


def _read_metadata(page: LexborHTMLParser, meta: _Meta) -> Metadata:
    return Metadata(
        title=_title(page, meta),
        abstract=_first(meta, "citation_abstract")
        or _text_at(page, "#abstract, .abstract")
        or _first(meta, "dc.description", "description"),
        doi=_first(meta, "citation_doi", "prism.doi")
        or next((id_ for id_ in meta.get("dc.identifier", []) if "10." in id_), None),
        pmid=_first(meta, "citation_pmid") or None,
        publisher=_first(meta, "citation_publisher", "dc.publisher") or None,
    )


def _title(page: LexborHTMLParser, meta: _Meta) -> str:
    return _first(meta, "citation_title", "dc.title") or _text_at(page, "h1") or _text_at(page, "title")


def _first(meta: _Meta, *names: str) -> str:
    return next((value for name in names for value in meta.get(name, []) if value), "")


def _text_at(page: LexborHTMLParser, selector: str) -> str:
    node = page.css_first(selector)
    return tidy(node.text()) if node else ""
