"""bytes → Article. The format is told from the content; each format's library loads when it is first needed."""

from grantline.readers.read import read_article, read_metadata
from grantline.readers.scan import Scanner
from grantline.readers.xml.split import split_articles

__all__ = ["Scanner", "read_article", "read_metadata", "split_articles"]
