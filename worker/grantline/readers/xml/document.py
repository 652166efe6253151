"""Finds the article in an XML document, whatever wraps it, and hands it to the reader of its format."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from grantline.article import Article, Metadata, Preview
from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.blocks import NO_BODY
from grantline.readers.scan import Scanner
from grantline.readers.xml import elsevier, pubmed, tei, wiley
from grantline.readers.xml.jats import pruning
from grantline.readers.xml.jats import reader as jats
from grantline.readers.xml.parse import (
    Element,
    find_root,
    first_child,
    local_name,
    parse,
    parse_well_formed,
    well_formed_markup,
)


class _Format(Protocol):
    """The module that reads one vocabulary."""

    def read(self, article: Element, /) -> Article: ...
    def has_body(self, article: Element, /) -> bool: ...


_FORMAT_BY_ELEMENT: dict[str, _Format] = {
    "article": jats,
    "book-part": jats,
    "PubmedArticle": pubmed,
    "PubmedBookArticle": pubmed,
    "MedlineCitation": pubmed,
    "full-text-retrieval-response": elsevier,
    "simple-article": elsevier,
    "converted-article": elsevier,
    "component": wiley,
    "TEI": tei,
    "TEI.2": tei,
}
ARTICLE_ELEMENTS = tuple(_FORMAT_BY_ELEMENT)
# A command run on one small file is spared the time to compile the patterns.
_WORTH_PRUNING_BYTES = 8_000
_JATS_TEXT = re.compile(rb"<(?:p|sec|ack)[\s>]")


def read(data: bytes, scanner: Scanner | None) -> Article:
    limits.check_tags(data)
    data = pruning.without_references(data)
    if scanner and (article := _read_pruned(data, scanner)):
        return article
    warnings: list[str] = []
    article = _read_element(*_only_article(parse(data, warnings)))
    article.warnings += warnings
    return article


def read_preview(data: bytes) -> Preview:
    """Parses only the front matter where it can."""
    start, root_name = find_root(data)
    front_end = data.find(b"</front>") if root_name == "article" else -1
    if 0 < front_end < limits.MEGABYTE:
        front = parse_well_formed(data[start:front_end] + b"</front></article>")
        if front is not None:
            has_text = _JATS_TEXT.search(data, front_end) is not None and data.rfind(b"</article") > front_end
            return Preview("jats", jats.read_metadata(front), has_text)
    root = parse(data, [])
    if (pmids := pubmed.deleted_pmids(root)) is not None and not any(_articles_in(root)):
        return Preview("pubmed", Metadata(), withdrawn=pmids)
    article = _read_element(*_only_article(root))
    return Preview(article.format, article.metadata(), NO_BODY not in article.warnings)


def _read_pruned(data: bytes, scanner: Scanner) -> Article | None:
    """None whenever there is a doubt, so that only the whole document is ever mended or refused."""
    start, _ = find_root(data)
    if len(data) < _WORTH_PRUNING_BYTES or data.find(b"<article-meta", start, start + _WORTH_PRUNING_BYTES) < 0:
        return None
    warnings: list[str] = []
    markup = well_formed_markup(data, warnings)
    pruned = pruning.prune(markup, scanner) if markup else None
    if pruned is None or (root := parse_well_formed(pruned.markup)) is None:
        return None
    element, reader = _only_article(root)
    try:
        article = _with_body_warning(jats.read_pruned(element, pruned.restore, pruned.byline), element, reader)
    except pruning.CutTooMuch:
        return None
    article.metadata = lambda: read_preview(data).metadata
    article.warnings += warnings
    return article


def _read_element(element: Element, reader: _Format) -> Article:
    return _with_body_warning(reader.read(element), element, reader)


def _with_body_warning(article: Article, element: Element, reader: _Format) -> Article:
    if not reader.has_body(element):
        article.warnings.append(NO_BODY)
    return article


def _only_article(root: Element) -> tuple[Element, _Format]:
    articles = list(islice(_articles_in(root), 2))
    if not articles:
        raise Refusal(
            Reason.UNSUPPORTED_FORMAT, f"the XML (<{local_name(root.tag)[:60]}>) holds no article in a known format"
        )
    if len(articles) > 1 or (articles[0][1] is pubmed and pubmed.deleted_pmids(root)):
        raise Refusal(
            Reason.MALFORMED,
            "the XML holds several articles or withdrawals; send each as an event of its own, "
            "or give the file to `grantline submit` or `grantline extract`, which split it",
        )
    return articles[0]


def _articles_in(element: Element) -> Iterator[tuple[Element, _Format]]:
    if reader := _format_of(element):
        yield element, reader
    else:
        for child in element:
            yield from _articles_in(child)


def _format_of(element: Element) -> _Format | None:
    reader = _FORMAT_BY_ELEMENT.get(local_name(element.tag))
    if reader is jats and first_child(element, "{*}item-info") is not None:  # Elsevier also calls it <article>.
        return elsevier
    if reader is wiley and first_child(element, "{*}header") is None:  # Many other vocabularies have a <component>.
        return None
    return reader
