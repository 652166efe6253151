"""One file's bytes → an event, or a notice where the file is a figure or the like."""

import hashlib
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from grantline.errors import Reason, Refusal, internal_error
from grantline.events import Event
from grantline.readers import read_metadata
from grantline.sources.entries import Entry, Identity, Notice
from grantline.sources.ids import form_id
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
_JSON = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*(?:\[[\s\0]*)?\{[\s\0]*"')
_COMPRESSED_SUFFIX = re.compile(r"\.(?:gz|xz|bz2)$", re.IGNORECASE)


@dataclass(frozen=True)
class Location:
    """Where a document was found."""

    origin: str  # for messages
    name: str  # for its id; empty on standard input
    publisher: str | None
    in_package: bool = False
    is_hidden: bool = False
    number: int = 1  # within a file of many articles

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def decompressed(self) -> "Location":
        return replace(self, name=_COMPRESSED_SUFFIX.sub("", self.name))

    def member(self, path: str) -> "Location":
        parts = PurePosixPath(printable(path).lstrip("/")).parts
        name = "/".join((self.name, *parts) if self.name else parts)
        return Location("/".join((self.origin, *parts)), name, self.publisher, True, any(map(_is_hidden, parts)))

    def nth(self, number: int) -> "Location":
        return self if number == 1 else replace(self, origin=f"{self.origin}#{number}", number=number)

    def passed_over(self, why: str) -> Entry[Event]:
        return Entry(self.origin, Notice(f"passed over: {why}"))


def _is_hidden(name: str) -> bool:
    """Besides dot files: the forks that macOS adds to a zip, and Word's lock files."""
    return name != ".." and name.startswith((".", "__MACOSX", "~$"))


def screen(head: bytes, location: Location) -> Entry[Event] | None:
    """What to say of a file that is plainly no article, without reading the rest of it."""
    if location.in_package and _COMPANION_SUFFIX.fullmatch(location.suffix) and not _SURELY_AN_ARTICLE.search(head):
        return location.passed_over(f"a {location.suffix} file is not an article")
    if _JSON.match(head):
        detail = "this is JSON, not an article; a file of events is read with --events"
        return Entry(location.origin, _excuse(Refusal(Reason.UNSUPPORTED_FORMAT, detail), location))
    return None


def _excuse(refusal: Refusal, location: Location) -> Refusal | Notice:
    if refusal.reason is Reason.UNSUPPORTED_FORMAT and location.in_package and location.suffix not in _ARTICLE_SUFFIXES:
        return Notice(f"passed over: {refusal.detail}")
    return refusal


@dataclass(frozen=True)
class Document:
    """The bytes of what may be one article."""

    location: Location
    content: bytes

    @property
    def size(self) -> int:
        return len(self.content)

    def read(self) -> Iterator[Entry[Event]]:
        location = self.location
        try:
            metadata = read_metadata(self.content)
        except Refusal as refusal:
            yield Entry(location.origin, _excuse(refusal, location))
        except Exception as error:
            yield Entry(location.origin, internal_error(error))
        else:
            article_id = form_id(metadata, self._name(), location.publisher)
            event = Event(article_id, self.content, format=_FORMATS.get(location.suffix), publisher=location.publisher)
            yield Entry(location.origin, event, Identity(article_id, zlib.crc32(self.content)))

    def _name(self) -> str:
        if not self.location.name:
            return f"stdin-{hashlib.sha256(self.content).hexdigest()[:16]}"
        return self.location.name if self.location.number == 1 else f"{self.location.name}#{self.location.number}"
