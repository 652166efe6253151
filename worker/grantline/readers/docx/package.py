"""The zip around a Word document."""

import io
import re
import zipfile
import zlib

from grantline.errors import Reason, Refusal
from grantline.readers import limits
from grantline.readers.encoding import to_utf8
from grantline.readers.xml.parse import Element, parse

_PART = re.compile(
    r"word/(?:(document|footnotes|endnotes|styles|settings)\d?|((?:header|footer)\d*)|(_rels)/document\d?\.xml)"
    r"\.(?:xml|rels)"
)
_MOST_PARTS = 1_000


def read_parts(content: bytes, warnings: list[str]) -> dict[str, Element]:
    """By bare name: "document", "footnotes", "header2", "_rels" and so on."""
    unpacked = _unpack(content)
    limits.check(sum(part.count(b"<") for part in unpacked.values()), limits.MAX_TAGS, "tags")
    return {name: parse(to_utf8(part, warnings), warnings) for name, part in unpacked.items() if part}


def _unpack(content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            found = ((_PART.fullmatch(part.filename), part) for part in package.infolist())
            by_name = {name[1] or name[2] or name[3]: part for name, part in found if name}
            if "document" not in by_name or not by_name["document"].file_size:
                raise Refusal(Reason.UNSUPPORTED_FORMAT, "the content is a zip file, but not a Word document")
            parts = by_name.values()
            if any(part.flag_bits & 1 for part in parts):
                raise Refusal(Reason.ENCRYPTED, "the DOCX file needs a password; send a copy without one")
            limits.check(len(parts), _MOST_PARTS, "headers and footers")
            limits.check(sum(part.file_size for part in parts), limits.MAX_TEXT_BYTES, "bytes of text once unpacked")
            if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
                raise Refusal(Reason.MALFORMED, "the DOCX file is compressed in a way that Word does not allow")
            # With a size, zipfile inflates no more than that, whatever the stream holds.
            return {name: package.open(part).read(part.file_size + 1) for name, part in by_name.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError) as error:
        raise Refusal(Reason.MALFORMED, f"the DOCX or zip file is damaged or cut short: {error}") from error
