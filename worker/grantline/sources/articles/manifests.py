"""Lists of one article's files: the manifest of a MECA package (NISO RP-30), and the links in a JATS file."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from grantline.readers.encoding import to_utf8
from grantline.readers.xml.parse import local_name, parse

# The standard leaves the types open, and each journal words its own: "Revised Manuscript (clean copy)".
_ARTICLE_TYPE = re.compile(r"article|manuscript|main(?:document|text)")
_COMPANION_TYPE = re.compile(
    r"supp|appendix|figure|table|image|graphic|media|data(?<!metadata)|letter|re(?:sponse|ply|view|lated)|previous"
    r"|checklist|form(?!at)|agreement|highlight|abstract|summary"
)
# "Manuscript with figures and tables" is the article.
_ABOUT_THE_CONTENT = re.compile(r"\b(?:with(?:out)?|including|excluding|no)\b.*|\(.*")
_LINK = re.compile(rb"""<(self-uri|media|(?:inline-)?supplementary-material)\s[^<>]*?href=["']([^"'<>:]+)["']""")


class Manifest(NamedTuple):
    """The paths of an article's own files, and of those that only come with it."""

    renditions: list[PurePosixPath]
    supplements: list[PurePosixPath]


def linked_files(jats: bytes, path: PurePosixPath) -> Manifest | None:
    links = _LINK.findall(jats)
    manifest = Manifest([path], [])
    for element, link in links:
        paths = manifest.renditions if element == b"self-uri" else manifest.supplements
        paths.append(path.parent / unquote(link))
    return manifest if links else None


def read_manifest(content: bytes, path: PurePosixPath) -> Manifest | None:
    """None for any other file."""
    if not path.name.lower().endswith("manifest.xml"):
        return None
    manifest = Manifest([], [])
    for item in parse(to_utf8(content, []), []).iterchildren("{*}item"):
        is_article = _names_the_article(item.get("item-type") or item.get("type") or "")
        paths = manifest.renditions if is_article else manifest.supplements
        for instance in item.iterchildren("{*}instance"):
            links = (str(value) for name, value in instance.items() if local_name(str(name)) == "href")
            paths += [path.parent / unquote(link) for link in links]
    return manifest if manifest.renditions else None


def _names_the_article(item_type: str) -> bool:
    kind = re.sub(r"[\W_]", "", _ABOUT_THE_CONTENT.sub("", item_type.lower()))
    return bool(_ARTICLE_TYPE.search(kind)) and not _COMPANION_TYPE.search(kind)
