"""bytes → Article."""

from grantline.article import Article, Zone
from grantline.readers import text
from grantline.readers.encoding import to_utf8
from grantline.readers.scan import Scanner
from grantline.readers.xml import jats, parse

__all__ = ["Scanner", "read_article"]


def read_article(content: str | bytes, declared_format: str | None = None, scanner: Scanner | None = None) -> Article:
    """Reads one article, or raises a Refusal. Without a scanner, every block is returned."""
    warnings: list[str] = []
    data = to_utf8(content, warnings)
    if parse.find_root(data)[1]:
        root = parse.parse(data, warnings)
        article = jats.read(next(root.iter("{*}article"), root))
    else:
        article = text.read(data)
    if scanner:
        article.blocks = [block for block in article.blocks if block.zone is not Zone.REFERENCES]
    article.warnings += warnings
    return article
