"""One file's bytes → a rendition of an article, withdrawals, or a notice where the file is a figure or the like."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from grantline.article import Preview
from grantline.errors import Reason, Refusal, Unavailable, internal_error
from grantline.events import Event
from grantline.readers import read_preview
from grantline.sources.articles.manifests import Manifest, read_manifest
from grantline.sources.entries import Entry, Notice
from grantline.sources.streams import printable

# Readers go by the content, and warn where it belies the name.
_FORMATS = {".nxml": "jats", ".html": "html", ".htm": "html", ".txt": "text", ".pdf": "pdf", ".docx": "docx"}
# A file named like this was meant to be read, so it is refused aloud if it cannot be.
_ARTICLE_SUFFIXES = {*_FORMATS, ".doc", ".rtf", ".odt", ".epub", ".7z", ".rar", ".zst"}
# Many of these are text, and would otherwise pass for an article without grants.
_COMPANION_SUFFIX = re.compile(
    r"\.(?:jpe?g|png|gif|tiff?|bmp|webp|svg|e?ps|mp[34]|mov|avi|wmv|mpe?g|wav|[ct]sv|xlsx?|pptx?|jsonl?|ndjson|ya?ml"
    r"|css|js|xslt?|xsd|dtd|ent|bib|ris|md5|sha\d+|log|fa|fas|fasta|fastq|gff3?|vcf|bed|nex|pdb|cif|mol|sdf|py|r|m|sh)"
)
_SURELY_AN_ARTICLE = re.compile(rb"^%PDF-|<(?:article|html|PubmedArticle)[\s>]")
JSON_START = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*(?:\[[\s\0]*)?\{[\s\0]*"')
_COMPRESSED_SUFFIX = re.compile(r"\.(?:gz|xz|bz2)$", re.IGNORECASE)


@dataclass(frozen=True)
class Location:
    """Where a document was found."""

    origin: str  # for messages, and to tell which files lie together
    name: str  # for its id; empty on standard input
    in_package: bool = False
    is_hidden: bool = False
    in_set: bool = False  # after the first in a file of many articles

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(_COMPRESSED_SUFFIX.sub("", self.origin))

    def decompressed(self) -> "Location":
        return replace(self, name=_COMPRESSED_SUFFIX.sub("", self.name))

    def member(self, path: str) -> "Location":
        parts = PurePosixPath(printable(path).lstrip("/")).parts
        name = "/".join((self.name, *parts) if self.name else parts)
        return Location("/".join((self.origin, *parts)), name, True, any(map(_is_hidden, parts)))

    def nth(self, number: int) -> "Location":
        return self if number == 1 else replace(self, origin=f"{self.origin}#{number}", in_set=True)

    def passed_over(self, why: str) -> Entry[Event]:
        return Entry(self.origin, Notice(f"passed over: {why}"))


def _is_hidden(name: str) -> bool:
    """Besides dot files: the forks that macOS adds to a zip, and Word's lock files."""
    return name != ".." and name.startswith((".", "__MACOSX", "~$"))


@dataclass(frozen=True)
class Document:
    """A file that can be read. It may be an article, another rendition of one, or a supplement."""

    location: Location
    content: bytes
    preview: Preview

    def event(self, identifier: str | None, publisher: str | None) -> Event:
        """Without an identifier the id holds a checksum, since many manuscripts have one name."""
        if identifier is None:
            name, checksum = self.location.name, hashlib.sha256(self.content).hexdigest()[:16]
            identifier = f"{name}@{checksum}" if name else f"stdin-{checksum}"
            identifier = f"{publisher}/{identifier}" if publisher else identifier
        return Event(identifier, self.content, format=_FORMATS.get(self.location.suffix), publisher=publisher)


Found = Document | Manifest | Entry[Event]


def screen(head: bytes, location: Location) -> Entry[Event] | None:
    """What to say of a file that is plainly no article, without reading the rest of it."""
    if location.in_package and not _SURELY_AN_ARTICLE.search(head):
        if _COMPANION_SUFFIX.fullmatch(location.suffix):
            return location.passed_over(f"a {location.suffix} file is not an article")
        if location.path.name == "mimetype":
            return location.passed_over("it only names the package's type")
    if JSON_START.match(head):
        detail = "this is JSON, not an article; a file of events is read with --events"
        return _excuse(Refusal(Reason.UNSUPPORTED_FORMAT, detail), location)
    return None


def identify(content: bytes, location: Location) -> Iterator[Found]:
    try:
        if location.in_package and (manifest := read_manifest(content, location.path)):
            yield manifest
            return
        preview = read_preview(content)
    except Refusal as refusal:
        yield _excuse(refusal, location)
    except Unavailable:
        raise
    except Exception as error:
        yield Entry(location.origin, internal_error(error))
    else:
        for pmid in preview.withdrawn or ():
            yield Entry(location.origin, Event(pmid, deleted=True))
        if preview.withdrawn is None:
            yield Document(location, content, preview)


def _excuse(refusal: Refusal, location: Location) -> Entry[Event]:
    if refusal.reason is Reason.UNSUPPORTED_FORMAT and location.in_package and location.suffix not in _ARTICLE_SUFFIXES:
        return location.passed_over(refusal.detail)
    return Entry(location.origin, refusal)
