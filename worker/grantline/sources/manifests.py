"""Lists of one article's files: the manifest of a MECA package (NISO RP-30), and the links in a JATS file."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from grantline.readers.encoding import to_utf8
from grantline.readers.xml.parse import local_name, parse

# The standard leaves the types open. These are the ones that systems give to the article itself.
_ARTICLE_TYPE = re.compile(
    r"(?:revised|main|anonymi[sz]ed|blinded)?(?:article|manuscript|maindocument|maintext)"
    r"(?:metadata|file|text|pdf|xml|source)?"
)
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
        kind = re.sub(r"[\W_]", "", item.get("item-type") or item.get("type") or "").lower()
        paths = manifest.renditions if _ARTICLE_TYPE.fullmatch(kind) else manifest.supplements
        for instance in item.iterchildren("{*}instance"):
            links = (str(value) for name, value in instance.items() if local_name(str(name)) == "href")
            paths += [path.parent / unquote(link) for link in links]
    return manifest if manifest.renditions else None
