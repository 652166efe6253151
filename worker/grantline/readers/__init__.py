"""Bytes → an `Article`: blocks of text that know their zone.

`read` has `detect` tell the format from the content, and takes the document to its reader: `xml/`, `html/`, `pdf/`,
`docx/` or `text`. Each library loads when it is first needed. All readers write through `blocks` and ask `headings`
for zones, so the formats agree. `scan` finds the cues by which a reader may skip what cannot matter.
"""

from grantline.readers.read import read_article, read_preview
from grantline.readers.scan import Scanner
from grantline.readers.xml.split import split_articles

__all__ = ["Scanner", "read_article", "read_preview", "split_articles"]
