"""What all who open packages share: telling a layer's kind, and refusing what cannot be unpacked safely."""

import tarfile
import tempfile
import zipfile
from typing import IO

from grantline.errors import Reason, Refusal

# A gzipped article in a zip in a gzipped tar has four.
MAX_LAYERS = 6

_SPOOL_BYTES = 1 << 20
# zipfile unpacks its other methods without a bound on memory.
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_ENCRYPTED = 0x1


def check_depth(layers: int) -> None:
    if layers > MAX_LAYERS:
        raise Refusal(Reason.OVER_LIMIT, f"it is packed in more than {MAX_LAYERS} layers, which is the limit")


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ")


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def new_spool() -> IO[bytes]:
    """A file that stays in memory while it is small."""
    return tempfile.SpooledTemporaryFile(_SPOOL_BYTES)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (ValueError, NotImplementedError) as error:
        raise zipfile.BadZipFile(error) from error


def open_zip_member(package: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ZIP_ENCRYPTED:
        raise Refusal(Reason.ENCRYPTED, "it needs a password; unpack the zip first")
    if member.compress_type not in _ZIP_METHODS:
        raise Refusal(Reason.UNSUPPORTED_FORMAT, "it is not packed with Deflate; unpack it first")
    try:
        return package.open(member)
    except (ValueError, NotImplementedError) as error:
        raise zipfile.BadZipFile(error) from error


class StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end of the package, and says nothing."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> "StrictHeader":
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if buf == bytes(tarfile.BLOCKSIZE):  # the true end
                raise
            raise tarfile.ReadError(f"tar: {error}") from error
